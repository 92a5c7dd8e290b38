"""Workloads whose requests are written out beforehand, for wrk to send in order and over again."""

import json
import random
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from bench.datasets import CITIES, INDEXED_ORDERS, ORDERS, SERIAL, Item, item, key_of, order
from bench.target import Target, WrongAnswer, count_records, headers_for
from bench.workloads import KEYS, Sample, Workload

ORDER_COUNT = 2_000
WRITES = ("PutItem", "UpdateItem", "TransactWriteItems")


@dataclass(frozen=True)
class Call:
    operation: str
    body: dict[str, Any]
    # Members that its answer must have. wrk sees only statuses, so it would count empty answers.
    expected: dict[str, Any] = field(default_factory=dict)

    def encoded(self) -> str:
        return json.dumps(self.body, separators=(",", ":"))

    def as_http(self, url: str, headers: dict[str, str]) -> str:
        body = self.encoded()
        fields = {"Host": urlsplit(url).netloc, **headers, "Content-Length": len(body)}
        lines = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
        return f"POST / HTTP/1.1\r\n{lines}\r\n{body}"

    def check(self, target: Target) -> None:
        answer = target.call(self.operation, **self.body)
        if any(answer.get(name) != value for name, value in self.expected.items()):
            raise WrongAnswer(f"{target.name} gives a wrong answer to {self.operation}")


def send(target: Target, requests: Iterable[str], seconds: int) -> tuple[int, Sample]:
    """Returns the number of requests acknowledged, with the sample."""
    with tempfile.NamedTemporaryFile("w", newline="") as file:
        file.write("\0".join(requests))
        file.flush()
        return Workload("prepared").drive(target, file.name, seconds)


@dataclass(frozen=True, kw_only=True)
class Prepared(Workload):
    script: str = "prepared"
    # Gives the calls for a table's name and its number of items. Any writes are evenly spread.
    calls: Callable[[str, int], list[Call]]

    def measure(self, target: Target, table: str, seconds: int, keys: int = KEYS) -> Sample:
        target.reconnect()
        calls = self.calls(table, keys)
        for call in calls[:10]:
            if call.expected:
                call.check(target)
        share = sum(call.operation in WRITES for call in calls) / len(calls)
        latest = target.iterators(table, "LATEST") if share else []
        requests = (call.as_http(target.url, headers_for(call.operation)) for call in calls)
        acknowledged, sample = send(target, requests, seconds)
        target.settle(table)
        if acknowledged == 0:
            raise WrongAnswer(f"{target.name} answered no request in {seconds} s")
        records = count_records(target.pages(latest))
        # When a run ends, each connection may have one request that is done but not acknowledged.
        if latest and abs(records - share * acknowledged) > self.connections + 1:
            raise WrongAnswer(f"{target.name}: {acknowledged} requests made {records} records")
        return sample


def shuffled(count: int) -> list[int]:
    return random.Random(count).sample(range(count), count)


def put_orders(table: str, keys: int) -> list[Call]:
    """Each put has a new status, which moves an index entry, and a new expiry."""
    # This is a time in 2096, which is later for a higher serial.
    changes = {"status": {"S": SERIAL}, "expires": {"N": f"4{SERIAL}E-7"}}
    return [
        Call("PutItem", {"TableName": table, "Item": order(key) | changes})
        for key in shuffled(keys)
    ]


def count_orders(table: str, _keys: int) -> list[Call]:
    body = {"TableName": table, "Select": "COUNT", "Limit": 400}
    return [Call("Scan", body, {"Count": 400})]


def scan_orders(table: str, _keys: int) -> list[Call]:
    """One order in 20 passes. The 400 that it reads are four whole partitions."""
    body = {
        "TableName": table,
        "Limit": 400,
        "FilterExpression": "#lines[0].qty > :three AND shipping.city = :city",
        "ExpressionAttributeNames": {"#lines": "lines"},
        "ExpressionAttributeValues": {":three": {"N": "3"}, ":city": {"S": CITIES[0]}},
    }
    return [Call("Scan", body, {"Count": 20, "ScannedCount": 400})]


def query(table: str, key: int) -> dict[str, Any]:
    return {
        "TableName": table,
        "KeyConditionExpression": "pk = :pk",
        "ExpressionAttributeValues": {":pk": key_of(key)["pk"]},
    }


def query_orders(table: str, keys: int) -> list[Call]:
    return [Call("Query", query(table, key), {"Count": 100}) for key in range(0, keys, 100)]


def query_half_of_orders(table: str, keys: int) -> list[Call]:
    calls = []
    for first in range(0, keys, 100):
        body: dict[str, Any] = query(table, first) | {
            "FilterExpression": "#status = :status",
            "ProjectionExpression": "shipping, payment, #lines",
            "ExpressionAttributeNames": {"#status": "status", "#lines": "lines"},
        }
        body["ExpressionAttributeValues"][":status"] = order(first)["status"]
        kept = map(order, range(first, first + 100, 2))
        items = [{name: each[name] for name in ("shipping", "payment", "lines")} for each in kept]
        calls.append(Call("Query", body, {"Items": items}))
    return calls


def get(table: str, key: int, holds: Item | None = None) -> Call:
    return Call(
        "GetItem", {"TableName": table, "Key": key_of(key)}, {"Item": holds} if holds else {}
    )


def mix_orders(table: str, keys: int) -> list[Call]:
    """Of every ten calls, seven get an order, one lists ten, one puts one and one updates one."""
    calls = []
    puts = put_orders(table, keys)
    order_of_keys = shuffled(keys)
    for turn in range(0, keys - 8, 8):
        changed, *read = order_of_keys[turn : turn + 8]
        # The first of these is the one that is put.
        reads = [get(table, key, None if key == read[0] else order(key)) for key in read]
        update = {
            "TableName": table,
            "Key": key_of(changed),
            "UpdateExpression": "SET serial = :serial",
            "ConditionExpression": "attribute_exists(pk)",
            "ExpressionAttributeValues": {":serial": {"S": SERIAL}},
        }
        calls += [
            puts[turn + 1],
            *reads[:4],
            Call("UpdateItem", update),
            Call("Query", query(table, changed) | {"Limit": 10}, {"Count": 10}),
            *reads[4:],
        ]
    return calls


def transaction(table: str, key: int, *, has_token: bool) -> Call:
    puts = [
        {"Put": {"TableName": table, "Item": item(each) | {"serial": {"S": SERIAL}}}}
        for each in (key, key + 1)
    ]
    token = {"ClientRequestToken": SERIAL} if has_token else {}
    return Call("TransactWriteItems", {"TransactItems": puts, **token})


PUT_ORDER = Prepared(calls=put_orders, dataset=INDEXED_ORDERS)
COUNT_ORDERS = Prepared(calls=count_orders, dataset=ORDERS)
SCAN_ORDERS = Prepared(calls=scan_orders, dataset=ORDERS)
QUERY_ORDERS = Prepared(calls=query_orders, dataset=ORDERS)
QUERY_HALF_OF_ORDERS = Prepared(calls=query_half_of_orders, dataset=ORDERS)
MIX_OF_ORDERS = Prepared(calls=mix_orders, dataset=INDEXED_ORDERS)
