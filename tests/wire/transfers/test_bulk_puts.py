"""StartBulkPutItems, which loads a table that exists."""

import gzip
import json

from harness.checks import refused
from harness.data import values
from harness.tables import create_table, item
from harness.transfers import HOUR, bulk_put, described, json_lines, start_bulk_put


def outcome(job):
    return job["BulkOperationStatus"], job["ProcessedItemCount"], job["FailedItemCount"]


def output(bucket, part):
    return [line for key in bucket.files() if part in key for line in bucket.lines(key)]


def statuses(bucket):
    return [line["fileProcessingStatus"] for line in output(bucket, "manifest-files.json")]


def test_writes_reach_the_stream_and_problems_are_reported(account, orders, bucket):
    orders.put_many(["kept", "replaced"], n=1)
    older = {"ConditionExpression": "n < :n"}
    lines = [
        {"Item": item("new")},
        {"Item": item("replaced", n=2), **older, **values(n=2)},
        {"Item": item("kept", n=0), **older, **values(n=0)},
        {"Item": {"no key": {"N": "1"}}},
    ]
    bucket.write("in/a", gzip.compress("\n".join(map(json.dumps, lines)).encode()))
    done = bulk_put(orders, compression="GZIP")

    assert outcome(done) == ("COMPLETED_WITH_ERRORS", 4, 1)
    assert done["ProcessedInputBytes"] == done["TotalInputBytes"] == len(bucket.read("in/a"))
    assert orders.items() == {
        "new": item("new"),
        "kept": item("kept", n=1),
        "replaced": item("replaced", n=2),
    }
    assert sorted(orders.events()[2:]) == [("INSERT", "new"), ("MODIFY", "replaced")]
    (error,), (failed,) = output(bucket, "/errors/"), output(bucket, "/condition-check-failures/")
    assert error["itemLocation"] == {"inputSourceArn": "arn:aws:s3:::bucket/in/a", "itemIndex": 3}
    assert (failed["newImage"], failed["oldImage"]) == (item("kept", n=0), item("kept", n=1))
    job_id = done["BulkOperationArn"].rpartition("/")[2]
    manifest = f"out/AWSDynamoDB/BulkOperation/{account.access_key}:{job_id}/manifest-files.json"
    assert bucket.lines(manifest)[0]["fileProcessingStatus"] == "FULLY_PROCESSED"


def test_bad_syntax_ends_its_object_and_fails_the_job(orders, bucket):
    bucket.write("in/a", json_lines([item("a")]) + b'{"Itme": {}}\n' + json_lines([item("lost")]))
    bucket.write("in/b", json_lines([item("b")]))
    done = bulk_put(orders)
    assert (*outcome(done), done["FailureCode"]) == ("FAILED", 3, 1, "ValidationException")
    assert "unknown member 'Itme'" in done["FailureMessage"]
    assert sorted(orders.items()) == ["a", "b"]
    assert statuses(bucket) == ["PARTIALLY_PROCESSED", "FULLY_PROCESSED"]


def test_a_table_has_one_job_at_a_time_which_can_be_cancelled(account, orders, delayed, bucket):
    bucket.write("in/a", json_lines([item("a")]))
    with delayed():
        job = start_bulk_put(orders, ClientToken="once")
    assert start_bulk_put(orders, ClientToken="once") == job
    with refused("IdempotentParameterMismatchException"):
        start_bulk_put(orders, "other/", ClientToken="once")
    with refused("ResourceInUseException", "a bulk operation in progress"):
        start_bulk_put(orders)
    answer = account.dynamodb.cancel_bulk_operation(BulkOperationArn=job["BulkOperationArn"])
    assert answer["BulkOperationStatus"] == "CANCELLING"

    account.advance(HOUR)
    done = described(account, job)
    assert (*outcome(done), done["FailureCode"]) == ("CANCELLED", 0, 0, "RequestCancelled")
    assert (orders.items(), statuses(bucket)) == ({}, ["NOT_PROCESSED"])
    assert outcome(bulk_put(orders)) == ("COMPLETED", 1, 0)
    summaries = account.dynamodb.list_bulk_operations()["BulkOperationsSummaryList"]
    assert [each["BulkOperationStatus"] for each in summaries] == ["COMPLETED", "CANCELLED"]
    with refused("ResourceNotFoundException"):
        described(account, {"BulkOperationArn": job["BulkOperationArn"][:-8] + "00000000"})


def test_a_job_for_a_deleted_table_leaves_its_successor_alone(account, orders, delayed, bucket):
    bucket.write("in/a", json_lines([item("a")]))
    with delayed():
        job = start_bulk_put(orders)
    orders.delete()
    successor = create_table(account)
    account.advance(HOUR)
    assert described(account, job)["FailureCode"] == "TableNotFound"
    assert successor.items() == {}


def test_an_object_that_fails_its_checksum_writes_nothing(orders, bucket):
    lines = json_lines(item(f"good {number}") for number in range(10_000))
    bucket.write("in/a", gzip.compress(lines, compresslevel=0).replace(b"good", b"gxod", 1))
    done = bulk_put(orders, compression="GZIP")
    assert (done["BulkOperationStatus"], orders.items()) == ("FAILED", {})


def test_short_lines_replace_large_items_over_several_steps(account, orders, bucket):
    keys = [str(number) for number in range(80)]
    for key in keys:
        account.dynamodb.put_item(TableName="orders", Item=item(key) | {"s": {"S": "x" * 390_000}})
    bucket.write("in/a", json_lines(map(item, keys)))
    assert outcome(bulk_put(orders)) == ("COMPLETED", 80, 0)
    assert orders.items() == {key: item(key) for key in keys}
