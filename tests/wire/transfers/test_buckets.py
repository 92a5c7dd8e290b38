"""What --s3-dir lets a job reach, and jobs that outlive their server."""

import pytest

from harness.checks import eventually, refused
from harness.raw import assert_sound
from harness.tables import Table, create_table, item
from harness.transfers import (
    BUCKET,
    Bucket,
    active,
    available,
    bulk_put,
    described,
    ended,
    export,
    import_,
    json_lines,
    restore_backup,
    set_recovery,
    start_backup,
    start_bulk_put,
    start_export,
    start_import,
)

CREDENTIALS = "".join(
    f"[{key}]\naws_access_key_id = {key}\naws_secret_access_key = local\naws_account_id = {key}\n"
    for key in ("111111111111", "222222222222")
)


def test_without_the_flag_no_bucket_exists(freshet):
    table = create_table(freshet)
    set_recovery(table)
    for job in (export(table), import_(freshet), bulk_put(table)):
        assert job["FailureCode"] == "S3NoSuchBucket"
        assert "--s3-dir" in job["FailureMessage"]
    assert not Table(freshet, "imported").exists()


def test_nothing_leads_out_of_the_folder(account, orders, bucket, tmp_path):
    outside = Bucket(tmp_path / "outside")
    outside.write("secret", json_lines([item("secret")]))
    (bucket.path / "folder-link").symlink_to(outside.path)
    (bucket.path / "file-link").symlink_to(outside.path / "secret")
    (bucket.path.parent / "bucket-link").symlink_to(outside.path)

    for prefix in ("../../outside", "folder-link", str(outside.path), "a/../../../outside"):
        assert export(orders, S3Prefix=prefix)["FailureCode"] == "S3AccessDenied"
    assert export(orders, S3Bucket="bucket-link")["FailureCode"] == "S3AccessDenied"
    assert export(orders, S3Bucket="absent")["FailureCode"] == "S3NoSuchBucket"
    for name in ("..", "../outside", "bucket/../../outside"):
        with refused("ValidationException", "s3Bucket"):
            start_export(orders, S3Bucket=name)

    for prefix in ("folder-link/", "file-link"):
        job = import_(account, prefix=prefix)
        assert job["FailureCode"] == "S3AccessDenied"
        assert str(tmp_path) not in job["FailureMessage"]
    linked = import_(account, S3BucketSource={"S3Bucket": "bucket-link"})
    assert linked["FailureCode"] == "S3AccessDenied"
    assert import_(account, prefix="../../outside/")["ProcessedItemCount"] == 0
    assert outside.files() == ["secret"]
    assert not list(bucket.path.glob(".*"))


def test_with_credentials_each_account_has_its_own_buckets(serve_buckets, bucket, tmp_path):
    (tmp_path / "credentials").write_text(CREDENTIALS)
    server = serve_buckets("--credentials", tmp_path / "credentials")
    owner, stranger = server.account("111111111111"), server.account("222222222222")
    Bucket(bucket.path.parent / owner.access_key / BUCKET).write("a", json_lines([item("a")]))

    assert import_(owner)["ImportedItemCount"] == 1
    assert import_(stranger)["FailureCode"] == "S3NoSuchBucket"
    theirs = {"S3Bucket": BUCKET, "S3BucketOwner": owner.access_key}
    assert import_(stranger, S3BucketSource=theirs)["FailureCode"] == "S3AccessDenied"
    folder = {"S3Bucket": owner.access_key}
    assert import_(stranger, S3BucketSource=folder)["FailureCode"] == "S3NoSuchBucket"


@pytest.mark.concurrent
def test_every_job_goes_on_after_its_server_is_killed(serve_buckets, bucket, database):
    items = {str(number): item(str(number), n=number) for number in range(5000)}
    bucket.write("in/a", json_lines(items.values()))
    server = serve_buckets()
    account = server.account()

    def take_over():
        nonlocal server, account
        server.kill()
        server = serve_buckets()
        account = server.account(account.access_key)
        account.sweep()

    loading = start_bulk_put(create_table(account), "in/")
    importing = start_import(account, prefix="in/")
    eventually(lambda: described(account, loading)["ProcessedItemCount"])
    take_over()
    assert [ended(account, job)["ProcessedItemCount"] for job in (loading, importing)] == [5000] * 2
    assert len(Table(account).records()) == 5000

    table = active(account, "imported")
    set_recovery(table)
    exporting, backup = start_export(table), start_backup(table)
    account.dynamodb.restore_table_to_point_in_time(
        SourceTableName=table.name, TargetTableName="rewound", UseLatestRestorableTime=True
    )
    table.put("too late")
    take_over()
    assert bucket.exported_items(ended(account, exporting)) == items
    assert active(account, "rewound").items() == items
    assert restore_backup(account, available(account, backup)).items() == items
    eventually(lambda: not list(bucket.path.glob(".*")))
    assert_sound(database.url)
