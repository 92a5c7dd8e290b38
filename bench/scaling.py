"""Whether a request's time and memory grow in line with its size."""

import json
import statistics
import time
from collections.abc import Callable
from typing import Any

from bench import report
from bench.datasets import item
from bench.server import freshet

TABLE = "scaled"
KEY = {name: item(0)[name] for name in ("pk", "sk")}
# Each request replaces this word with a number of its own, so that it changes its items.
SERIAL = "SERIAL"
ONE = {"N": "1"}
# At 100, each request is close to one of DynamoDB's own limits.
SCALES = (1, 10, 100)
REQUESTS = 25

Body = dict[str, Any]


def put(attributes: Body) -> Body:
    return {"TableName": TABLE, "Item": KEY | {"n": {"N": SERIAL}} | attributes}


def members(count: int) -> list[str]:
    """Distinct numbers, out of order, so that the server has to sort them."""
    return [str(100_000 + n * 7919 % count) for n in range(count)]


def update(count: int) -> Body:
    actions = ",".join(f"a{n}=:v" for n in range(count))
    values = {"ExpressionAttributeValues": {":v": {"N": SERIAL}}}
    return {"TableName": TABLE, "Key": KEY, "UpdateExpression": f"SET {actions}", **values}


def transaction(count: int) -> Body:
    return {"TransactItems": [{"Put": put(item(n))} for n in range(count)]}


def statement(count: int) -> Body:
    pairs = "".join(f",'a{n:03}':1" for n in range(count))
    where = f"pk = '{KEY['pk']['S']}' AND sk = 0"
    return {"Statement": f"UPDATE {TABLE} SET m = {{'n':{SERIAL}{pairs}}} WHERE {where}"}


def batch_get(count: int) -> Body:
    keys = [KEY | {"sk": {"N": str(n)}} for n in range(count)]
    return {"RequestItems": {TABLE: {"Keys": keys}}}


# The operation, what it holds at scale 1, and its body at any scale.
CASES: list[tuple[str, str, Callable[[int], Body]]] = [
    ("PutItem", "a 4 KB string", lambda k: put({"s": {"S": "x" * 4000 * k}})),
    ("PutItem", "400 attributes", lambda k: put(dict.fromkeys(members(400 * k), ONE))),
    ("PutItem", "a list of 1,000", lambda k: put({"l": {"L": [ONE] * 1000 * k}})),
    ("PutItem", "a set of 800", lambda k: put({"ns": {"NS": members(800 * k)}})),
    ("UpdateItem", "5 actions", lambda k: update(5 * k)),
    ("ExecuteStatement", "a map of 8", lambda k: statement(8 * k)),
    ("TransactWriteItems", "1 item", transaction),
    ("BatchGetItem", "1 key", batch_get),
]


def cost(operation: str, body: Body) -> tuple[float, float]:
    """The median milliseconds, and how many MB a new server's peak memory rose by."""
    template = json.dumps(body).encode()
    samples = []
    with freshet(":memory:") as server:
        server.create(TABLE, 100)
        idle = server.memory_mb("VmHWM")
        for serial in range(10, 10 + REQUESTS):
            encoded = template.replace(SERIAL.encode(), b"%d" % serial)
            began = time.perf_counter()
            server.post("/", encoded, operation)
            samples.append(time.perf_counter() - began)
        return statistics.median(samples) * 1000, server.memory_mb("VmHWM") - idle


def run() -> None:
    report.print_heading("Request", *(f"At {scale}x" for scale in SCALES))
    for operation, holding, body_at in CASES:
        costs = (cost(operation, body_at(scale)) for scale in SCALES)
        report.print_row(
            f"{operation}, {holding}", *(f"{ms:.2f} ms, {mb:.1f} MB" for ms, mb in costs)
        )
