"""The part of Kinesis's API that a consumer needs."""

import hashlib
import socket

import pytest

from harness.checks import refused
from harness.feeds import EUROPE, Feed, create_feed
from harness.raw import call, fetch

HOUR = 3600


@pytest.fixture
def kinesis(freshet):
    return freshet.kinesis


@pytest.fixture
def feed(freshet):
    return create_feed(freshet)


def test_a_stream_is_created_described_listed_and_deleted(freshet, kinesis):
    kinesis.create_stream(StreamName="b")
    kinesis.get_waiter("stream_exists").wait(StreamName="b")
    first = create_feed(freshet, "a", shards=3)
    with refused("ResourceInUseException", f"Stream a under account {freshet.access_key}"):
        create_feed(freshet, "a")

    summary = Feed(freshet, "b").summary()
    assert (summary["OpenShardCount"], summary["RetentionPeriodHours"]) == (4, 24)
    described = kinesis.describe_stream(StreamARN=first.arn, Limit=2)["StreamDescription"]
    assert described["StreamModeDetails"] == {"StreamMode": "PROVISIONED"}
    assert (described["Shards"], described["HasMoreShards"]) == (first.shards()[:2], True)
    page = kinesis.list_shards(StreamName="a", MaxResults=2)
    assert kinesis.list_shards(NextToken=page["NextToken"])["Shards"] == first.shards()[2:]
    after = {"Type": "AFTER_SHARD_ID", "ShardId": "shardId-000000000000"}
    assert kinesis.list_shards(StreamName="a", ShardFilter=after)["Shards"] == first.shards()[1:]
    pages = kinesis.get_paginator("list_streams").paginate(PaginationConfig={"PageSize": 1})
    assert [page["StreamNames"] for page in pages] == [["a"], ["b"]]
    assert kinesis.describe_limits()["OpenShardCount"] == 3
    assert freshet.dynamodb.list_tables()["TableNames"] == []

    kinesis.delete_stream(StreamName="a")
    with refused("ResourceNotFoundException", "not found"):
        first.summary()


def test_shards_divide_the_hashes_and_a_key_goes_by_its_md5(freshet):
    feed = create_feed(freshet, shards=3)
    ranges = {
        shard["ShardId"]: [
            int(shard["HashKeyRange"][f"{end}ingHashKey"]) for end in ("Start", "End")
        ]
        for shard in feed.shards()
    }
    firsts, lasts = zip(*ranges.values(), strict=True)
    assert [*firsts, 2**128] == [0, *(last + 1 for last in lasts)]
    for key in "abcdefghé":
        first, last = ranges[feed.put(b"x", key)["ShardId"]]
        assert first <= int(hashlib.md5(key.encode()).hexdigest(), 16) <= last
    for shard, ends in ranges.items():
        assert {feed.put(b"x", ExplicitHashKey=str(end))["ShardId"] for end in ends} == {shard}
    with refused("InvalidArgumentException", "ExplicitHashKey"):
        feed.put(b"x", ExplicitHashKey=str(2**128))


def test_an_iterator_starts_where_it_is_told(kinesis, feed):
    puts = [{"Data": data, "PartitionKey": "key"} for data in (b"\0\xff", b"", b"third")]
    answer = kinesis.put_records(StreamARN=feed.arn, Records=puts)
    numbers = [record["SequenceNumber"] for record in answer["Records"]]
    assert numbers == sorted(set(numbers)) and {len(number) for number in numbers} == {56}
    latest = feed.iterator("LATEST")
    feed.put(b"last")

    second = {"StartingSequenceNumber": numbers[1]}
    assert feed.data_at("TRIM_HORIZON") == [b"\0\xff", b"", b"third", b"last"]
    assert feed.data_at("AT_SEQUENCE_NUMBER", **second) == [b"", b"third", b"last"]
    assert feed.data_at("AFTER_SEQUENCE_NUMBER", **second) == [b"third", b"last"]
    page = feed.page(latest)
    assert [record["Data"] for record in page["Records"]] == [b"last"]
    assert page["MillisBehindLatest"] == 0
    assert feed.page(page["NextShardIterator"])["Records"] == []
    assert feed.page(feed.iterator(), Limit=1)["MillisBehindLatest"] > 0


def test_the_clock_expires_iterators_and_records(server, database):
    account = server.account()
    feed, period = create_feed(account), {"StreamName": "feed", "RetentionPeriodHours": 48}
    account.kinesis.increase_stream_retention_period(StreamName="feed", RetentionPeriodHours=24)
    account.kinesis.increase_stream_retention_period(**period)
    with refused("InvalidArgumentException", "can not be longer"):
        account.kinesis.decrease_stream_retention_period(**period | {"RetentionPeriodHours": 49})
    feed.put(b"old")
    iterator = feed.iterator()
    later = account.advance(301)
    with refused("ExpiredIteratorException"):
        feed.page(iterator)

    account.advance(30 * HOUR)
    feed.put(b"new")
    server.kill()
    server.start()
    assert feed.data_at("TRIM_HORIZON") == [b"old", b"new"]
    assert feed.data_at("AT_TIMESTAMP", Timestamp=later) == [b"new"]
    account.advance(20 * HOUR)
    assert feed.data_at("TRIM_HORIZON") == [b"new"]
    account.advance(50 * HOUR)
    assert database.row_counts()["records"] == 0


def test_a_recreated_stream_takes_nothing_of_its_predecessor(freshet, kinesis, feed):
    number, iterator = feed.put(b"old")["SequenceNumber"], feed.iterator()
    kinesis.delete_stream(StreamName="feed")
    assert create_feed(freshet).records() == []
    with refused("ResourceNotFoundException"):
        feed.page(iterator)
    with refused("InvalidArgumentException", "did not come from this stream"):
        feed.iterator("AT_SEQUENCE_NUMBER", StartingSequenceNumber=number)


def test_tags_are_added_and_removed(freshet, kinesis):
    feed = create_feed(freshet, Tags={"a": "1", "b": "2"})
    kinesis.add_tags_to_stream(StreamName="feed", Tags={"c": "3"})
    kinesis.tag_resource(ResourceARN=feed.arn, Tags={"d": "4"})
    kinesis.remove_tags_from_stream(StreamName="feed", TagKeys=["a"])
    kinesis.untag_resource(ResourceARN=feed.arn, TagKeys=["d"])
    left = [{"Key": "b", "Value": "2"}, {"Key": "c", "Value": "3"}]
    assert kinesis.list_tags_for_stream(StreamName="feed")["Tags"] == left
    assert kinesis.list_tags_for_resource(ResourceARN=feed.arn)["Tags"] == left
    with refused("InvalidArgumentException", "more than 50 tags"):
        kinesis.add_tags_to_stream(StreamName="feed", Tags={str(n): "" for n in range(49)})


def test_a_stream_belongs_to_its_account_and_region_until_a_reset(server):
    feed = create_feed(server.account())
    iterator = feed.iterator()
    for stranger in (server.account(), feed.account.in_region(EUROPE)):
        assert stranger.kinesis.list_streams()["StreamNames"] == []
        with refused("ResourceNotFoundException"):
            stranger.kinesis.put_record(StreamARN=feed.arn, Data=b"x", PartitionKey="key")
        with refused("ResourceNotFoundException"):
            stranger.kinesis.get_records(ShardIterator=iterator)
    feed.account.reset()
    assert feed.account.kinesis.list_streams()["StreamNames"] == []


def test_faults_apply_to_kinesis(freshet, kinesis, feed):
    freshet.fail("PutRecord", "ProvisionedThroughputExceededException", table="feed")
    with refused("ProvisionedThroughputExceededException"):
        feed.put(b"refused")
    freshet.control("faults", {"Operation": "PutRecords", "Unprocessed": 1})
    puts = [{"Data": data, "PartitionKey": "key"} for data in (b"taken", b"left")]
    answer = kinesis.put_records(StreamName="feed", Records=puts)
    assert answer["FailedRecordCount"] == 1
    assert answer["Records"][1]["ErrorCode"] == "ProvisionedThroughputExceededException"
    freshet.empty_pages()
    empty = feed.page(feed.iterator())
    assert empty["Records"] == [] and empty["MillisBehindLatest"] > 0
    assert [each["Data"] for each in feed.page(empty["NextShardIterator"])["Records"]] == [b"taken"]


def test_bad_input_is_refused(freshet, kinesis, feed):
    with refused("InvalidArgumentException", "1 MB"):
        feed.put(b"x" * 2**20)
    with refused("InvalidArgumentException", "Invalid ShardIterator"):
        feed.page("made up")
    with refused("InvalidArgumentException", "StartingSequenceNumber"):
        feed.iterator("AT_SEQUENCE_NUMBER")
    with refused("ResourceNotFoundException", "Shard shardId-000000000001"):
        feed.iterator(shard="shardId-000000000001")
    with refused("LimitExceededException"):
        create_feed(freshet, "wide", shards=501)
    with refused("ValidationException", "streamName"):
        create_feed(freshet, "a/b")
    assert feed.records() == []


def test_every_other_operation_says_that_it_is_not_built(freshet, kinesis):
    unbuilt = {}
    for name in kinesis.meta.service_model.operation_names:
        answer = call(freshet, name, {}, {"X-Amz-Target": f"Kinesis_20131202.{name}"})
        assert answer.status < 500
        if answer.error == "UnknownOperationException":
            unbuilt[name] = answer.message
    assert "Set ShardCount" in unbuilt["SplitShard"]
    assert "PollingConfig" in unbuilt["SubscribeToShard"]
    assert "PollingConfig" in unbuilt["RegisterStreamConsumer"]


def test_cbor_and_http2_are_told_what_to_set(server):
    headers = {
        "X-Amz-Target": "Kinesis_20131202.ListStreams",
        "Content-Type": "application/x-amz-cbor-1.1",
    }
    answer = fetch(server.endpoint, "/", "POST", b"\xa0", headers)
    assert (answer.status, answer.headers["Content-Type"]) == (400, headers["Content-Type"])
    assert b"-Daws.cborEnabled=false" in answer.body

    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")
        frames = connection.makefile("rb").read()
    settings, go_away = 4, 7
    assert (frames[3], frames[12]) == (settings, go_away)
    assert b"HTTP1_1" in frames
    assert "NodeHttpHandler" in server.log
