"""ImportTable: its formats, its counts, and input that is wrong or hostile."""

import gzip
import re
from pathlib import Path

import pytest
import zstandard

from harness.checks import refused
from harness.data import DataTable, definitions, index, key_schema
from harness.tables import Table, create_table, item
from harness.transfers import HOUR, described, ended, import_, json_lines, start_import

COMPRESSORS = {"NONE": bytes, "GZIP": gzip.compress, "ZSTD": zstandard.compress}
TEN = [item(str(number), n=number) for number in range(10)]


def outcome(job):
    counts = job["ProcessedItemCount"], job["ImportedItemCount"], job["ErrorCount"]
    return job.get("FailureCode", job["ImportStatus"]), *counts


def import_csv(account, name="imported", table=None, prefix="", **options):
    formats = {"InputFormatOptions": {"Csv": options}} if options else {}
    return import_(account, name, prefix, table, InputFormat="CSV", **formats)


def test_each_compression_gives_the_same_table(account, bucket):
    for name, compress in COMPRESSORS.items():
        # Files that were joined have several members, or frames.
        bucket.write(f"{name}/one", compress(json_lines(TEN[:3])) + compress(json_lines(TEN[3:6])))
        bucket.write(f"{name}-too/two.csv", compress(json_lines(TEN[5:])))
        bucket.write(f"{name}/empty", b"")
        done = import_(account, name, prefix=name, InputCompressionType=name)
        assert outcome(done) == ("COMPLETED", 11, 11, 0)
        table = Table(account, name)
        assert table.items() == {each["id"]["S"]: each for each in TEN}
        found = table.describe()
        assert (found["TableStatus"], found["TableId"]) == ("ACTIVE", done["TableId"])
    assert outcome(import_(account, "nothing", prefix="nowhere")) == ("COMPLETED", 0, 0, 0)


def test_csv_keys_take_their_declared_types_and_the_rest_is_text(account, bucket):
    bucket.write("a", 'id,n,raw,note\n1,2,AAE=,"say ""hi"",\ntwice"\n2,3,,007\n')
    table = {
        "KeySchema": key_schema("id / n"),
        "AttributeDefinitions": definitions(["id", "n", "raw"], {"n": "N", "raw": "B"}),
        "GlobalSecondaryIndexes": [index("by-raw", "raw")],
    }
    assert outcome(import_csv(account, table=table)) == ("COMPLETED", 2, 2, 0)
    imported = DataTable(account, "imported")
    first = {"id": "1", "n": 2, "raw": b"\0\1", "note": 'say "hi",\ntwice'}
    assert imported.scan(IndexName="by-raw") == [first]
    assert imported.get(id="2", n=3) == {"id": "2", "n": 3, "note": "007"}


def test_csv_as_spreadsheets_save_it_gives_the_same_table_or_names_the_cause(
    server, account, bucket
):
    clean = "id,city\na,Köln\n"
    for name, (text, options) in {
        "windows": ("\ufeff" + clean.replace("\n", "\r\n\r\n"), {}),
        "unended": (clean.rstrip(), {}),
        "tabs": (clean.replace(",", "\t"), {"Delimiter": "\t"}),
        "blank-rows": (",\r\nid,city\r\n,\r\n \r\n\ufeffa,Köln\r\n,\r\n", {}),
        "spaces": ('"id" city\n"a" "Köln"\n', {"Delimiter": " "}),
        "headless": ("a;Köln\n", {"Delimiter": ";", "HeaderList": ["id", "city"]}),
    }.items():
        bucket.write(name, text)
        import_csv(account, name, prefix=name, **options)
        assert DataTable(account, name).scan() == [{"id": "a", "city": "Köln"}]
    for name, (text, cause) in {
        "semicolons": (clean.replace(",", ";"), "check the Delimiter"),
        "titled": ("Cities\n" + clean, "the header has no column 'id'"),
        "latin": (clean.encode("latin-1"), "not UTF-8"),
        "indexed": (",id\n0,a\n", "gives column 1 no name"),
        "wide": ("id\n" + "," * 40_000, "more than 32768 cells"),
        "ragged": ("id,city\na\n", "has 1 cells, but the header has 2"),
    }.items():
        bucket.write(name, text)
        assert outcome(import_csv(account, name, prefix=name)) == ("ItemValidationError", 1, 0, 1)
        assert re.search(f"of {name} is left out.*{cause}", server.log)


def test_an_invalid_item_is_skipped_and_a_broken_line_ends_its_object(account, bucket):
    bucket.write("invalid", json_lines([*TEN[:5], {"id": {"N": "5"}}, *TEN[6:]]))
    done = import_(account, "invalid", prefix="invalid")
    assert (done["ImportStatus"], *outcome(done)) == ("FAILED", "ItemValidationError", 10, 9, 1)
    assert done["FailureMessage"].startswith("Some of the items failed validation checks")
    assert len(Table(account, "invalid").items()) == 9

    bucket.write("broken", json_lines(TEN[:5]) + b"{oops\n" + json_lines(TEN[6:]))
    assert outcome(import_(account, "broken", prefix="broken")) == ("ItemValidationError", 6, 5, 1)
    bucket.write("spaced", json_lines(TEN[:5]) + b" \t\n" + json_lines(TEN[5:]) + b" ")
    assert outcome(import_(account, "spaced", prefix="spaced")) == ("COMPLETED", 10, 10, 0)
    bucket.write("cut", gzip.compress(json_lines(TEN))[:-9])
    cut = import_(account, "cut", prefix="cut", InputCompressionType="GZIP")
    assert (cut["ImportStatus"], cut["ErrorCount"]) == ("FAILED", 1)


@pytest.mark.parametrize("compression", ["GZIP", "ZSTD"])
def test_endless_input_fails_its_job_within_bounded_memory(server, account, bucket, compression):
    for name, unit in [("line", b"x"), ("blank", b"\n"), ("items", json_lines(TEN[:1]))]:
        member = COMPRESSORS[compression](unit * (2**24 // len(unit)))
        bucket.write(name, member * 256)
        done = import_(account, name, prefix=name, InputCompressionType=compression)
        assert outcome(done) == ("ItemValidationError", 1, 0, 1)
    bucket.write("long", b'{"Item": "' + b"x" * 2**24)
    assert outcome(import_(account, "long", prefix="long")) == ("ItemValidationError", 1, 0, 1)
    assert "inflates to over 200 times" in server.log
    assert "a line is longer than 8 MB" in server.log
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    assert int(re.search(r"VmHWM:\s*(\d+)", status)[1]) < 256 * 1024


@pytest.mark.parametrize("input_format", ["DYNAMODB_JSON", "CSV"])
def test_megabytes_of_lines_with_only_spaces_fail_the_job(server, account, bucket, input_format):
    bucket.write("spaces", (b" " * 1000 + b"\t\r\n") * 10_000)
    logged = len(server.log)
    assert outcome(import_(account, InputFormat=input_format)) == ("ItemValidationError", 1, 0, 1)
    assert "megabytes of empty lines" in server.log[logged:]


def test_spaces_that_begin_a_row_belong_to_its_first_cell(account, bucket):
    bucket.write("a", "id\n \n  a\n\t")
    assert outcome(import_csv(account)) == ("COMPLETED", 1, 1, 0)
    assert list(Table(account, "imported").items()) == ["  a"]


def test_a_running_import_keeps_its_token_and_can_lose_its_name(account, delayed, bucket):
    bucket.write("a", json_lines(TEN))
    with delayed():
        started = start_import(account, ClientToken="once")
        loser = start_import(account, "taken")
    assert (started["ImportStatus"], started["InputCompressionType"]) == ("IN_PROGRESS", "NONE")
    assert started["S3BucketSource"]["S3BucketOwner"] == account.access_key
    assert start_import(account, ClientToken="once") == started
    with refused("ImportConflictException"):
        start_import(account, "another", ClientToken="once")
    create_table(account, "taken").put("mine")
    page = account.dynamodb.list_imports(PageSize=1)
    rest = account.dynamodb.list_imports(NextToken=page["NextToken"])
    arns = [each["ImportArn"] for each in page["ImportSummaryList"] + rest["ImportSummaryList"]]
    assert arns == [loser["ImportArn"], started["ImportArn"]]

    account.advance(HOUR)
    assert outcome(described(account, started)) == ("COMPLETED", 10, 10, 0)
    assert ended(account, loser)["FailureCode"] == "TableAlreadyExists"
    assert list(Table(account, "taken").items()) == ["mine"]
    with refused("ResourceInUseException", "Table already exists: imported"):
        start_import(account, ClientToken="once")


def test_a_bad_import_is_refused(freshet):
    for arguments, message in [
        ({"InputFormat": "ION"}, "does not read or write the ION format"),
        ({"InputFormatOptions": {"Csv": {"Delimiter": ","}}}, "Unsupported InputFormatOptions"),
        ({"InputFormat": "CSV", "InputFormatOptions": {"Csv": {"Delimiter": "x"}}}, "pattern"),
        ({"table": {"BillingMode": "PROVISIONED"}}, "ReadCapacityUnits"),
    ]:
        with refused("ValidationException", message):
            start_import(freshet, **arguments)
    assert freshet.dynamodb.list_imports()["ImportSummaryList"] == []
