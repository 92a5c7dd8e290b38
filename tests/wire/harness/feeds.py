"""Short ways to give a table replicas and a Kinesis destination, and to read what arrives."""

import json
from dataclasses import dataclass

from pytest_freshet import Account

from .checks import eventually
from .tables import Table

EUROPE = "eu-west-1"
ASIA = "ap-south-1"


def update_replicas(table, *updates, **arguments):
    return table.account.dynamodb.update_table(
        TableName=table.name, ReplicaUpdates=list(updates), **arguments
    )["TableDescription"]


def create(region, **overrides):
    return {"Create": {"RegionName": region, **overrides}}


def delete(region):
    return {"Delete": {"RegionName": region}}


def replica_in(table, region):
    return Table(table.account.in_region(region), table.name)


def add_replica(table, region=EUROPE, **overrides):
    update_replicas(table, create(region, **overrides))
    replica = replica_in(table, region)
    replica.wait_until_active()
    return replica


def replica_statuses(table):
    replicas = table.describe().get("Replicas", [])
    return {replica["RegionName"]: replica["ReplicaStatus"] for replica in replicas}


def values(records):
    """The number `n` that each of a table's records leaves, or None for a delete."""
    images = [record["dynamodb"].get("NewImage") for record in records]
    return [image and int(image["n"]["N"]) for image in images]


@dataclass
class Feed:
    """A Kinesis stream."""

    account: Account
    name: str = "feed"

    @property
    def arn(self):
        account = self.account
        return f"arn:aws:kinesis:{account.region}:{account.access_key}:stream/{self.name}"

    def summary(self):
        answer = self.account.kinesis.describe_stream_summary(StreamName=self.name)
        return answer["StreamDescriptionSummary"]

    def shards(self):
        return self.account.kinesis.list_shards(StreamName=self.name)["Shards"]

    def put(self, data, key="key", **arguments):
        return self.account.kinesis.put_record(
            StreamName=self.name, Data=data, PartitionKey=key, **arguments
        )

    def iterator(self, kind="TRIM_HORIZON", shard="shardId-000000000000", **arguments):
        return self.account.kinesis.get_shard_iterator(
            StreamName=self.name, ShardId=shard, ShardIteratorType=kind, **arguments
        )["ShardIterator"]

    def page(self, iterator, **arguments):
        return self.account.kinesis.get_records(ShardIterator=iterator, **arguments)

    def data_at(self, kind, **arguments):
        return [each["Data"] for each in self.page(self.iterator(kind, **arguments))["Records"]]

    def records(self):
        iterators = [self.iterator(shard=shard["ShardId"]) for shard in self.shards()]
        return [record for iterator in iterators for record in self.page(iterator)["Records"]]

    def changes(self):
        return [json.loads(record["Data"]) for record in self.records()]


def create_feed(account, name="feed", shards=1, **arguments):
    account.kinesis.create_stream(StreamName=name, ShardCount=shards, **arguments)
    feed = Feed(account, name)
    eventually(lambda: feed.summary()["StreamStatus"] == "ACTIVE")
    return feed


def enable_destination(table, feed, **arguments):
    return table.account.dynamodb.enable_kinesis_streaming_destination(
        TableName=table.name, StreamArn=feed.arn, **arguments
    )


def destinations(table):
    answer = table.account.dynamodb.describe_kinesis_streaming_destination(TableName=table.name)
    return answer["KinesisDataStreamDestinations"]


def destination_statuses(table):
    return [destination["DestinationStatus"] for destination in destinations(table)]
