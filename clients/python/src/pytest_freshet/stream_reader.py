from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from types_boto3_dynamodbstreams import DynamoDBStreamsClient
    from types_boto3_dynamodbstreams.type_defs import (
        GetRecordsOutputTypeDef,
        RecordTypeDef,
        ShardTypeDef,
    )


class StreamReader:
    """Reads a stream from its oldest record, finishing each shard before its children."""

    def __init__(self, client: DynamoDBStreamsClient, stream_arn: str) -> None:
        self.client = client
        self.stream_arn = stream_arn
        self._iterators: dict[str, str] = {}
        self._last_read: dict[str, str] = {}
        self._finished: set[str] = set()
        self._unreturned: list[RecordTypeDef] = []

    def shards(self) -> list[ShardTypeDef]:
        """Every shard of the stream, parents before their children."""
        shards: list[ShardTypeDef] = []
        start: dict[str, Any] = {}
        while True:
            page = self.client.describe_stream(StreamArn=self.stream_arn, **start)
            shards += page["StreamDescription"]["Shards"]
            if not (last := page["StreamDescription"].get("LastEvaluatedShardId")):
                return shards
            start = {"ExclusiveStartShardId": last}

    def read(self) -> list[RecordTypeDef]:
        """The records since the last call, oldest first. If it raises, the next call has them."""
        shards = self.shards()
        unfinished = {shard["ShardId"] for shard in shards} - self._finished
        for shard in shards:
            if shard["ShardId"] in unfinished and shard.get("ParentShardId") not in unfinished:
                self._catch_up(shard["ShardId"])
                unfinished -= self._finished
        records, self._unreturned = self._unreturned, []
        return sorted(records, key=lambda record: int(record["dynamodb"]["SequenceNumber"]))

    def _catch_up(self, shard_id: str) -> None:
        while True:
            page = self._next_page(shard_id)
            if records := page["Records"]:
                self._unreturned += records
                self._last_read[shard_id] = records[-1]["dynamodb"]["SequenceNumber"]
            if "NextShardIterator" not in page:
                self._finished.add(shard_id)
                return
            self._iterators[shard_id] = page["NextShardIterator"]
            # Unlike AWS's, Freshet's pages are empty only at the end, or by an injected fault.
            if not records and "x-freshet-fault" not in page["ResponseMetadata"]["HTTPHeaders"]:
                return

    def _next_page(self, shard_id: str) -> GetRecordsOutputTypeDef:
        errors = self.client.exceptions
        if shard_id in self._iterators:
            with suppress(errors.ExpiredIteratorException, errors.TrimmedDataAccessException):
                return self.client.get_records(ShardIterator=self._iterators[shard_id])
        return self.client.get_records(ShardIterator=self._seek(shard_id))

    def _seek(self, shard_id: str) -> str:
        """An iterator at the shard's oldest record that has not been read."""
        seek = partial(self.client.get_shard_iterator, StreamArn=self.stream_arn, ShardId=shard_id)
        if last := self._last_read.get(shard_id):
            with suppress(self.client.exceptions.TrimmedDataAccessException):
                after = seek(ShardIteratorType="AFTER_SEQUENCE_NUMBER", SequenceNumber=last)
                return after["ShardIterator"]
        return seek(ShardIteratorType="TRIM_HORIZON")["ShardIterator"]
