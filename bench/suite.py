"""A test suite's whole life: start with a template and seeds, then restore before each test."""

import json
import statistics
import time
from pathlib import Path

from bench import report
from bench.databases import empty_database
from bench.datasets import INDEXED_ORDERS, key_of, order
from bench.prepared import query
from bench.server import freshet
from bench.target import Target, WrongAnswer

TESTS = 200
ORDERS = 200


def write_project(folder: Path) -> list[str]:
    """Returns the flags that set a server up from it."""
    properties = INDEXED_ORDERS.table | {
        "TableName": "orders",
        "StreamSpecification": {"StreamViewType": "NEW_AND_OLD_IMAGES"},
        "TimeToLiveSpecification": {"AttributeName": "expires", "Enabled": True},
    }
    resources = {"Orders": {"Type": "AWS::DynamoDB::Table", "Properties": properties}}
    template, seed = folder / "template.json", folder / "orders.jsonl"
    template.write_text(json.dumps({"Resources": resources}))
    seed.write_text("".join(json.dumps({"Item": order(key)}) + "\n" for key in range(ORDERS)))
    return ["--test-controls", f"--template={template}", f"--seed={seed}"]


def run_test(server: Target, number: int) -> None:
    """It leaves the table changed, so it fails unless the next restore undoes that."""
    server.post("/_freshet/restore", {"Name": "seeded"})
    listed = server.call("Query", **query("orders", 0), Select="COUNT")["Count"]
    server.call("DeleteItem", TableName="orders", Key=key_of(number % 100))
    server.call("PutItem", TableName="orders", Item=order(ORDERS + number))
    got = server.call("GetItem", TableName="orders", Key=key_of(ORDERS + number))
    if listed != 100 or got.get("Item") != order(ORDERS + number):
        raise WrongAnswer(f"test {number} did not find what the snapshot held")


def live(database: str, flags: list[str]) -> tuple[float, float]:
    """The seconds until the first test, and in all."""
    began = time.perf_counter()
    with freshet(database, *flags) as server:
        server.post("/_freshet/snapshot", {"Name": "seeded"})
        ready = time.perf_counter() - began
        for number in range(TESTS):
            run_test(server, number)
    return ready, time.perf_counter() - began


def run(folder: Path, rounds: int) -> None:
    report.print_heading(f"A suite of {TESTS} tests", "Until the first test", "In all")
    flags = write_project(folder)
    for storage, title in [("memory", "In memory"), ("file", "On a file")]:
        lives = []
        for _ in range(rounds):
            with empty_database(storage, folder) as database:
                lives.append(live(database, flags))
        ready, whole = map(statistics.median, zip(*lives, strict=True))
        report.print_row(title, f"{ready * 1000:.0f} ms", f"{whole:.1f} s")
