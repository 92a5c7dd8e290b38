"""A table's changes in a Kinesis stream."""

import base64
import json
import re
import uuid

import pytest

from harness.checks import refused
from harness.feeds import (
    EUROPE,
    Feed,
    add_replica,
    create_feed,
    destination_statuses,
    destinations,
    enable_destination,
    values,
)
from harness.tables import Table, create_table, events, item, table_definition

PRECISION = "ApproximateCreationDateTimePrecision"


def fed_table(account, **arguments):
    orders, feed = (
        create_table(account, StreamSpecification=None),
        create_feed(account, **arguments),
    )
    enable_destination(orders, feed)
    return orders, feed


def test_a_record_has_awss_form(freshet):
    orders, feed = fed_table(freshet)
    binary = {"b": {"L": [{"B": b"\xff"}, {"BS": [b"\xff"]}]}}
    orders.put("a", n=1)
    orders.put("a", n=1)
    freshet.dynamodb.put_item(TableName="orders", Item=item("a") | binary)
    orders.remove("a")

    records = feed.records()
    assert len({record["PartitionKey"] for record in records}) == 1
    assert re.fullmatch("[0-9A-F]{32}", records[0]["PartitionKey"])
    inserted, modified, removed = feed.changes()
    time = inserted["dynamodb"]["ApproximateCreationDateTime"]
    assert abs(time / 1000 - records[0]["ApproximateArrivalTimestamp"].timestamp()) < 60
    expected = {
        "awsRegion": "us-east-1",
        "eventID": str(uuid.UUID(inserted["eventID"])),
        "eventName": "INSERT",
        "userIdentity": None,
        "recordFormat": "application/json",
        "tableName": "orders",
        "dynamodb": {
            "ApproximateCreationDateTime": time,
            "Keys": item("a"),
            "NewImage": item("a", n=1),
            "SizeBytes": 9,
        },
        "eventSource": "aws:dynamodb",
    }
    assert records[0]["Data"].decode() == json.dumps(expected, separators=(",", ":"))

    twice = base64.b64encode(base64.b64encode(b"\xff")).decode()
    assert list(modified["dynamodb"])[2:4] == ["NewImage", "OldImage"]
    assert modified["dynamodb"]["NewImage"]["b"] == {"L": [{"B": twice}, {"BS": [twice]}]}
    assert (removed["eventName"], "NewImage" in removed["dynamodb"]) == ("REMOVE", False)


def test_a_destination_is_enabled_updated_and_disabled(freshet, dynamodb, orders):
    feed = create_feed(freshet)
    named = {"TableName": "orders", "StreamArn": feed.arn}
    update = {"UpdateKinesisStreamingConfiguration": {PRECISION: "MICROSECOND"}}
    with refused("ValidationException", "No streaming destination with streamArn"):
        dynamodb.update_kinesis_streaming_destination(**named, **update)
    orders.put("before")
    answer = enable_destination(orders, feed)
    assert answer["DestinationStatus"] == "ENABLING"
    assert answer["EnableKinesisStreamingConfiguration"] == {}
    assert destinations(orders) == [{"StreamArn": feed.arn, "DestinationStatus": "ACTIVE"}]
    with refused("ValidationException", "must be DISABLED or ENABLE_FAILED"):
        enable_destination(orders, create_feed(freshet, "second"))
    with refused("ValidationException", "cannot be null"):
        dynamodb.update_kinesis_streaming_destination(**named)

    answer = dynamodb.update_kinesis_streaming_destination(**named, **update)
    assert answer["DestinationStatus"] == "UPDATING"
    assert destinations(orders)[0][PRECISION] == "MICROSECOND"
    with refused("ValidationException", "already set to the desired value of MICROSECOND"):
        dynamodb.update_kinesis_streaming_destination(**named, **update)
    orders.put("during")

    answer = dynamodb.disable_kinesis_streaming_destination(**named)
    assert (answer["DestinationStatus"], destination_statuses(orders)) == (
        "DISABLING",
        ["DISABLED"],
    )
    with refused("ValidationException", "must be ACTIVE to perform DISABLE"):
        dynamodb.disable_kinesis_streaming_destination(**named)
    orders.put("after")
    (change,) = feed.changes()
    assert events([change]) == [("INSERT", "during")]
    assert list(change["dynamodb"].items())[-1] == (PRECISION, "MICROSECOND")
    assert change["dynamodb"]["ApproximateCreationDateTime"] > 10**15


def test_a_missing_or_foreign_stream_is_accepted_and_then_fails(freshet, orders):
    foreign = create_feed(freshet.in_region(EUROPE))
    for feed in (Feed(freshet, "absent"), foreign):
        assert enable_destination(orders, feed)["DestinationStatus"] == "ENABLING"
    assert destination_statuses(orders) == ["ENABLE_FAILED"] * 2
    assert "does not exist" in destinations(orders)[0]["DestinationStatusDescription"]
    orders.put("a")
    assert foreign.records() == []
    with refused("ResourceNotFoundException"):
        enable_destination(Table(freshet, "absent"), foreign)


def test_neither_a_streams_successor_nor_a_tables_inherits_the_link(freshet):
    orders, feed = fed_table(freshet)
    freshet.kinesis.delete_stream(StreamName="feed")
    create_feed(freshet)
    orders.put("a")
    assert destination_statuses(orders) == ["ACTIVE"]
    orders.delete()
    create_table(freshet).put("b")
    assert (feed.records(), destinations(orders)) == ([], [])


def test_states_last_for_the_control_plane_delay(serve):
    account = serve("--control-plane-delay", "1h").account()
    account.dynamodb.create_table(**table_definition())
    account.kinesis.create_stream(StreamName="feed")
    orders, feed = Table(account), Feed(account)
    assert feed.summary()["StreamStatus"] == "CREATING"
    account.advance(3600)
    enable_destination(orders, feed)
    assert destination_statuses(orders) == ["ENABLING"]
    account.advance(3600)
    assert (feed.summary()["StreamStatus"], destination_statuses(orders)) == ("ACTIVE", ["ACTIVE"])

    account.dynamodb.create_table(**table_definition("late"))
    account.advance(3600)
    account.kinesis.delete_stream(StreamName="feed")
    enable_destination(Table(account, "late"), feed)
    account.advance(3600)
    assert destination_statuses(Table(account, "late")) == ["ENABLE_FAILED"]


def test_every_committed_change_has_a_record_and_no_other(server):
    account = server.account()
    orders, feed = fed_table(account, shards=2)
    never = {"TableName": "orders", "Key": item("z"), "ConditionExpression": "attribute_exists(n)"}
    put = {"Put": {"TableName": "orders", "Item": item("cancelled")}}
    with refused("TransactionCanceledException"):
        account.dynamodb.transact_write_items(TransactItems=[put, {"ConditionCheck": never}])
    add_replica(orders).put("abroad")
    orders.set_expiry("n")
    orders.put("expiring", n=int(account.advance(0)) + 100)
    account.advance(200)
    server.kill()
    server.start()
    assert sorted(events(feed.changes())) == sorted(orders.events())
    assert len(orders.events()) == 3


def test_an_expiry_is_marked_as_for_lambda(freshet):
    orders, feed = fed_table(freshet)
    orders.set_expiry("n")
    orders.put("a", n=int(feed.summary()["StreamCreationTimestamp"].timestamp()) - 5)
    freshet.sweep()
    identity = {"principalId": "dynamodb.amazonaws.com", "type": "Service"}
    assert [change["userIdentity"] for change in feed.changes()] == [None, identity]


def test_a_record_past_a_megabyte_is_dropped(freshet):
    _, feed = fed_table(freshet)
    for byte in (b"a", b"b"):
        freshet.dynamodb.put_item(TableName="orders", Item=item("a") | {"b": {"B": byte * 390_000}})
    assert events(feed.changes()) == [("INSERT", "a")]


@pytest.mark.parametrize(("fault", "arrivals"), [("Repeat", [1, 1, 2]), ("Reorder", [2, 1])])
def test_a_fault_repeats_or_reorders_a_record(server, fault, arrivals):
    account = server.account()
    orders, feed = fed_table(account)
    account.control("faults", {fault: True, "TableName": "orders"})
    for n in (1, 2):
        orders.put("a", n=n)
    account.sweep()
    assert values(feed.changes()) == arrivals


def test_realistic_repeats_and_reorders_but_loses_nothing(serve):
    account = serve("--realistic=1").account()
    orders, feed = fed_table(account)
    account.dynamodb = account.client("dynamodb", retries={"max_attempts": 10})
    for n in range(60):
        orders.put("a", n=n)
    account.sweep()
    iterator, changes = feed.iterator(), []
    for _ in range(20):
        page = feed.page(iterator)
        iterator = page["NextShardIterator"]
        changes += [json.loads(record["Data"]) for record in page["Records"]]
    arrivals = values(changes)
    assert set(arrivals) == set(range(60))
    assert len(arrivals) > 60 and arrivals != sorted(arrivals)


def test_a_snapshot_puts_back_an_empty_stream_that_is_fed(freshet):
    orders, feed = fed_table(freshet, shards=2)
    orders.put("saved")
    freshet.snapshot("base")
    freshet.kinesis.delete_stream(StreamName="feed")
    create_feed(freshet, "later")

    freshet.restore("base")
    orders.put("new")
    assert freshet.kinesis.list_streams()["StreamNames"] == ["feed"]
    assert (len(feed.shards()), events(feed.changes())) == (2, [("INSERT", "new")])
