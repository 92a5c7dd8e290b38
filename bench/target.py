"""A server under test, spoken to over plain HTTP so that no SDK is in the measurement."""

import http.client
import json
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from bench.datasets import FLAT, STREAM, Dataset

REGION = "us-east-1"
# The header is well formed, since some servers check that. None verifies its signature.
AUTHORIZATION = (
    f"AWS4-HMAC-SHA256 Credential=bench/20300101/{REGION}/dynamodb/aws4_request, "
    f"SignedHeaders=content-type;host;x-amz-date;x-amz-target, Signature={'0' * 64}"
)

STREAM_OPERATIONS = {"ListStreams", "DescribeStream", "GetShardIterator", "GetRecords"}
RECORD = b'"eventID"'
NEXT_ITERATOR = re.compile(rb'"NextShardIterator": ?("[^"]*")')


class WrongAnswer(Exception):
    """The server refused a request or lost a write, so it gets no score."""


def headers_for(operation: str, region: str = REGION, access_key: str = "bench") -> dict[str, str]:
    service = "DynamoDBStreams" if operation in STREAM_OPERATIONS else "DynamoDB"
    return {
        "Authorization": AUTHORIZATION.replace(REGION, region).replace("bench", access_key),
        "Content-Type": "application/x-amz-json-1.0",
        "X-Amz-Date": "20300101T000000Z",
        "X-Amz-Target": operation if "." in operation else f"{service}_20120810.{operation}",
    }


@dataclass
class Target:
    name: str
    url: str
    region: str = field(default=REGION, kw_only=True)
    access_key: str = field(default="bench", kw_only=True)

    def __post_init__(self) -> None:
        self._connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=300)

    def post(self, path: str, body: object, operation: str = "") -> bytes:
        headers = headers_for(operation, self.region, self.access_key)
        encoded = body if isinstance(body, bytes) else json.dumps(body).encode()
        self._connection.request("POST", path, encoded, headers)
        response = self._connection.getresponse()
        answer = response.read()
        if response.status != 200:
            raise WrongAnswer(f"{self.name}: {operation or path} gave {answer[:200]!r}")
        return answer

    def call(self, operation: str, **body: object) -> Any:
        return json.loads(self.post("/", body, operation))

    def reconnect(self) -> None:
        """Some servers close a connection that idles while another is measured."""
        self._connection.close()

    def settle(self, table: str) -> None:
        """Waits out the requests that a run left behind, which would slow the next server's."""
        self.reconnect()
        quick_answers = 0
        deadline = time.perf_counter() + 15
        while quick_answers < 5 and (began := time.perf_counter()) < deadline:
            self.call("GetItem", TableName=table, Key={"pk": {"S": "none"}, "sk": {"N": "0"}})
            quick_answers = quick_answers + 1 if time.perf_counter() - began < 0.02 else 0

    def create(
        self, table: str, keys: int = 0, *, with_stream: bool = True, dataset: Dataset = FLAT
    ) -> None:
        self.call(
            "CreateTable", TableName=table, **dataset.table, **(STREAM if with_stream else {})
        )
        while self.call("DescribeTable", TableName=table)["Table"]["TableStatus"] != "ACTIVE":
            pass
        if dataset.expiry_attribute:
            expiry = {"AttributeName": dataset.expiry_attribute, "Enabled": True}
            self.call("UpdateTimeToLive", TableName=table, TimeToLiveSpecification=expiry)
        for first in range(0, keys, 25):
            puts = [{"PutRequest": {"Item": dataset.item(key)}} for key in range(first, first + 25)]
            if self.call("BatchWriteItem", RequestItems={table: puts}).get("UnprocessedItems"):
                raise WrongAnswer(f"{self.name} left items unprocessed")

    def check_filled(self, table: str, keys: int) -> None:
        """Reads some items back. wrk sees only statuses, so it would count empty answers."""
        last = FLAT.item(keys - 1)
        got = self.call("GetItem", TableName=table, Key={"pk": last["pk"], "sk": last["sk"]})
        condition = {"KeyConditionExpression": "pk = :pk"}
        values = {"ExpressionAttributeValues": {":pk": last["pk"]}}
        page = self.call("Query", TableName=table, **condition, **values)["Items"]
        if got.get("Item") != last or len(page) != 100:
            raise WrongAnswer(f"{self.name} does not give back the items that it was filled with")

    def iterators(self, table: str, kind: str) -> list[str]:
        """An iterator for each shard, or none if the server has no streams."""
        arn = self.call("DescribeTable", TableName=table)["Table"].get("LatestStreamArn")
        return [] if arn is None else self.stream_iterators(arn, kind)

    def streams(self) -> set[str]:
        arns: set[str] = set()
        after: dict[str, str] = {}
        while True:
            page = self.call("ListStreams", **after)
            arns.update(stream["StreamArn"] for stream in page["Streams"])
            if "LastEvaluatedStreamArn" not in page:
                return arns
            after = {"ExclusiveStartStreamArn": page["LastEvaluatedStreamArn"]}

    def stream_iterators(self, arn: str, kind: str) -> list[str]:
        shards = self.call("DescribeStream", StreamArn=arn)["StreamDescription"]["Shards"]
        answers = (
            self.call(
                "GetShardIterator", StreamArn=arn, ShardId=s["ShardId"], ShardIteratorType=kind
            )
            for s in shards
        )
        return [answer["ShardIterator"] for answer in answers]

    def pages(self, iterators: list[str]) -> Iterator[bytes]:
        """Reads each shard to its end. Pages stay unparsed: that would outlast sending them."""
        for iterator in iterators:
            while True:
                page = self.post("/", {"ShardIterator": iterator, "Limit": 1000}, "GetRecords")
                yield page
                following = NEXT_ITERATOR.search(page[:4096]) or NEXT_ITERATOR.search(page[-4096:])
                if RECORD not in page or following is None:
                    break
                iterator = json.loads(following[1])


def count_records(pages: Iterable[bytes]) -> int:
    return sum(page.count(RECORD) for page in pages)
