"""Exports, as their readers find them."""

import base64
import hashlib
import json
import re
import shutil

import duckdb
import pytest

from harness.archive import EVERY_TYPE
from harness.checks import refused
from harness.data import data_table, plain, values
from harness.raw import call, run_freshet
from harness.tables import Table, create_table, item
from harness.transfers import (
    HOUR,
    described,
    ended,
    export,
    import_,
    set_recovery,
    start_export,
)

SUMMARY = """version exportArn startTime endTime tableArn tableId exportTime s3Bucket s3Prefix
    s3SseAlgorithm s3SseKmsKeyId manifestFilesS3Key billedSizeBytes itemCount outputFormat
    exportType"""


def md5(contents):
    return base64.b64encode(hashlib.md5(contents).digest()).decode()


def incremental(start, end=None, **settings):
    span = {"ExportFromTime": start, **({"ExportToTime": end} if end else {}), **settings}
    return {"ExportType": "INCREMENTAL_EXPORT", "IncrementalExportSpecification": span}


def load(table, folder):
    return run_freshet("load", table.name, folder, env=table.account.environment)


def test_a_full_export_has_the_layout_and_the_checksums_of_aws(account, orders, bucket):
    orders.put_many("abc", n=1)
    account.dynamodb.put_item(TableName="orders", Item=EVERY_TYPE | item("rich"))
    started = start_export(orders, S3Prefix="a/b")
    assert (started["ExportStatus"], started["S3SseAlgorithm"]) == ("IN_PROGRESS", "AES256")
    done = ended(account, started)
    assert (done["ExportStatus"], done["ItemCount"]) == ("COMPLETED", 4)
    assert done["BilledSizeBytes"] == orders.describe()["TableSizeBytes"]

    folder = f"a/b/AWSDynamoDB/{done['ExportArn'].rpartition('/')[2]}/"
    assert done["ExportManifest"] == folder + "manifest-summary.json"
    (summary,) = bucket.lines(done["ExportManifest"])
    assert list(summary) == SUMMARY.split()
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", summary["exportTime"])
    assert (summary["version"], summary["s3SseKmsKeyId"]) == ("2020-06-30", None)
    (file,) = bucket.lines(summary["manifestFilesS3Key"])
    assert re.fullmatch(folder + r"data/[a-z0-9]{26}\.json\.gz", file["dataFileS3Key"])
    assert (file["itemCount"], file["md5Checksum"]) == (4, md5(bucket.read(file["dataFileS3Key"])))
    manifests = [f"{folder}manifest-{name}" for name in ("files", "summary")]
    for name in manifests:
        assert bucket.read(f"{name}.md5").decode() == md5(bucket.read(f"{name}.json"))
    beside = [name + ending for name in manifests for ending in (".json", ".md5")]
    assert bucket.files() == [folder + "_started", file["dataFileS3Key"], *beside]
    scanned = call(orders.account, "Scan", {"TableName": "orders"}).json["Items"]
    assert bucket.exported_items(done) == {found["id"]["S"]: found for found in scanned}


def test_a_large_export_is_read_by_duckdb_an_import_and_freshet_load(account, orders, bucket):
    padding = {"padding": {"S": "x" * 100_000}}
    for number in range(60):
        account.dynamodb.put_item(TableName="orders", Item=item(str(number), n=number) | padding)
    done = export(orders)
    data = done["ExportManifest"].replace("manifest-summary.json", "data/")
    assert len(list((bucket.path / data).iterdir())) > 1

    offline = duckdb.connect(config={"autoinstall_known_extensions": False})
    query = "SELECT count(*), sum(Item.n.N::INTEGER) FROM read_ndjson(?)"
    assert offline.execute(query, [f"{bucket.path / data}/*.json.gz"]).fetchall() == [(60, 1770)]

    import_(account, prefix=data, InputCompressionType="GZIP")
    assert Table(account, "imported").items() == orders.items()
    loaded = create_table(account, "loaded")
    result = load(loaded, bucket.path)
    assert (result.returncode, result.stderr) == (0, "")
    assert loaded.items() == orders.items()


def test_freshet_load_refuses_a_folder_that_would_give_a_wrong_table(account, orders, bucket):
    orders.put("a")
    start = account.advance(0)
    account.advance(HOUR)
    jobs = export(orders), export(orders), export(orders, **incremental(start))
    first, second, changes = ((bucket.path / job["ExportManifest"]).parent for job in jobs)
    shutil.rmtree(first / "data")
    (second / "manifest-summary.json").unlink()
    emptied, unlisted = ((bucket.path / export(orders)["ExportManifest"]).parent for _ in range(2))
    next((emptied / "data").iterdir()).write_bytes(b"")
    (unlisted / "manifest-files.json").unlink()
    loaded = create_table(account, "loaded")
    for folder, cause in [
        (bucket.path, "are both exports"),
        (first.parent, "are both exports"),
        (first, "which its manifest lists"),
        (emptied, "which its manifest lists"),
        (second, "unfinished"),
        (unlisted, "unfinished"),
        (changes, "is incremental"),
    ]:
        result = load(loaded, folder)
        assert (result.returncode, cause in result.stderr) == (1, True), result.stderr
    assert loaded.items() == {}


def test_freshet_load_refuses_a_damaged_manifest(account, orders, bucket):
    orders.put("a")
    summary = bucket.path / export(orders)["ExportManifest"]
    files = summary.with_name("manifest-files.json")
    # An editor's layout is no damage.
    summary.write_text(json.dumps(json.loads(summary.read_text()), indent=2))
    files.write_text(files.read_text().strip() + "\r\n\r\n")
    loaded = create_table(account, "loaded")
    for manifest, text, place in [
        (files, files.read_text()[:20], ":1"),
        (files, files.read_text() + "<Error>", ":3"),
        (files, "{}", ":1"),
        (files, '{"dataFileS3Key": "a", "itemCount": "many"}', ":1"),
        (summary, summary.read_text()[:20], ""),
        (summary, "", ""),
    ]:
        whole = manifest.read_bytes()
        manifest.write_text(text)
        result = load(loaded, summary.parent)
        assert f"{manifest.name}{place}: the manifest is damaged" in result.stderr
        assert (result.returncode, loaded.items()) == (1, {})
        manifest.write_bytes(whole)
    assert load(loaded, summary.parent).returncode == 0
    assert loaded.items() == orders.items()


def test_an_export_is_as_of_its_time_even_once_the_table_is_gone(account, orders, bucket, delayed):
    empty = account.advance(1)
    orders.put("a", n=1)
    middle = account.advance(1)
    orders.put("a", n=2)
    with delayed():
        jobs = [start_export(orders, ExportTime=time) for time in (empty, middle)]
        jobs.append(start_export(orders))
    orders.put("a", n=3)
    orders.delete()
    create_table(account).put("successor")
    account.sweep()
    assert (described(account, jobs[0])["ExportStatus"], bucket.files()) == ("IN_PROGRESS", [])

    account.advance(HOUR)
    found = [bucket.exported_items(ended(account, job)) for job in jobs]
    assert found == [{}, {"a": item("a", n=1)}, {"a": item("a", n=2)}]
    assert account.dynamodb.list_exports(TableArn=jobs[0]["TableArn"])["ExportSummaries"] == []


@pytest.mark.parametrize("view", ["NEW_AND_OLD_IMAGES", "NEW_IMAGE"])
def test_an_incremental_export_has_each_items_net_change(account, orders, bucket, view):
    orders.put_many(["changed", "deleted", "untouched"], n=1)
    start = account.advance(1)
    for n in (2, 3):
        orders.put_many(["changed", "inserted", "fleeting"], n=n)
    orders.remove("deleted")
    orders.remove("fleeting")
    end = account.advance(HOUR)
    orders.put_many(["changed", "deleted", "late"], n=4)

    done = export(orders, **incremental(start, end, ExportViewType=view))
    (summary,) = bucket.lines(done["ExportManifest"])
    assert (summary["version"], summary["outputView"]) == ("2023-08-01", view)
    assert any(key.startswith("AWSDynamoDB/data/") for key in bucket.files())
    lines = {line.pop("Keys")["id"]["S"]: line for line in bucket.exported_lines(done)}
    for line in lines.values():
        assert start <= int(line.pop("Metadata")["WriteTimestampMicros"]["N"]) / 1e6 < end

    def old(key):
        return {"OldImage": item(key, n=1)} if view == "NEW_AND_OLD_IMAGES" else {}

    assert lines == {
        "changed": old("changed") | {"NewImage": item("changed", n=3)},
        "inserted": {"NewImage": item("inserted", n=3)},
        "deleted": old("deleted"),
    }


def test_a_filter_picks_items_and_attributes(account, bucket):
    table = data_table(account, "id / n", n="N")
    set_recovery(table)
    table.store(*({"id": key, "n": n, "odd": n % 2, "x": 0} for key in "ab" for n in range(6)))
    specification = {
        "KeyConditionExpression": "id = :a AND n > :one",
        "FilterExpression": "#odd = :one",
        "ProjectionExpression": "id, n",
        "ExpressionAttributeNames": {"#odd": "odd"},
        **values(a="a", one=1),
    }
    done = export(table, FilterSpecification=specification)
    found = [plain(line["Item"]) for line in bucket.exported_lines(done)]
    assert (done["ItemCount"], found) == (2, [{"id": "a", "n": 3}, {"id": "a", "n": 5}])
    with refused("ValidationException", "missed key schema element"):
        export(table, FilterSpecification={"KeyConditionExpression": "x = :a", **values(a=1)})


def test_a_token_gives_the_same_export_for_eight_hours(account, orders):
    first = export(orders, ClientToken="once")
    assert start_export(orders, ClientToken="once") == first
    with refused("ExportConflictException", "Duplicate request detected"):
        start_export(orders, ClientToken="once", S3Prefix="other")
    account.advance(9 * HOUR)
    second = export(orders, ClientToken="once")

    page = account.dynamodb.list_exports(TableArn=first["TableArn"], MaxResults=1)
    rest = account.dynamodb.list_exports(NextToken=page["NextToken"])
    arns = [each["ExportArn"] for each in page["ExportSummaries"] + rest["ExportSummaries"]]
    assert (arns, "NextToken" in rest) == ([second["ExportArn"], first["ExportArn"]], False)


def test_a_bad_export_is_refused(account, orders):
    start = account.advance(1)
    now = account.advance(30 * HOUR)
    for arguments, code, message in [
        ({"ExportFormat": "ION"}, "ValidationException", "ION format; use DYNAMODB_JSON"),
        ({"TableArn": "orders"}, "ValidationException", "Invalid TableArn"),
        ({"ExportTime": now + HOUR}, "InvalidExportTimeException", "must be within"),
        (incremental(start - HOUR), "InvalidExportTimeException", "the table creation time"),
        (incremental(now - 60), "InvalidExportTimeException", "less than 15 minutes"),
        (incremental(start), "InvalidExportTimeException", "more than 24 hours"),
    ]:
        with refused(code, message):
            start_export(orders, **arguments)
    with refused("PointInTimeRecoveryUnavailableException"):
        start_export(create_table(account, "plain"), S3Bucket="absent")
    unknown = orders.describe()["TableArn"] + "/export/01234567890123-0123abcd"
    with refused("ExportNotFoundException"):
        account.dynamodb.describe_export(ExportArn=unknown)
    assert account.dynamodb.list_exports()["ExportSummaries"] == []
