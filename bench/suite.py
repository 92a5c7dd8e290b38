"""A test suite's whole life: start, set a table up, and put it back before each test."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from bench import report
from bench.datasets import INDEXED_ORDERS, key_of, order
from bench.peers import Peer
from bench.prepared import query
from bench.server import new_freshet
from bench.target import Target, WrongAnswer

Start = Callable[[], AbstractContextManager[Target]]
Step = Callable[[Target], object]

# This sorts before the other rows' tables, so it is on the first page that a peer lists.
TABLE = "all-orders"
TESTS = 200
ORDERS = 200


def write_project(folder: Path) -> list[str]:
    """Returns the flags that set a server up from it."""
    properties = INDEXED_ORDERS.table | {
        "TableName": TABLE,
        "StreamSpecification": {"StreamViewType": "NEW_AND_OLD_IMAGES"},
        "TimeToLiveSpecification": {"AttributeName": "expires", "Enabled": True},
    }
    resources = {"Orders": {"Type": "AWS::DynamoDB::Table", "Properties": properties}}
    template, seed = folder / "template.json", folder / f"{TABLE}.jsonl"
    template.write_text(json.dumps({"Resources": resources}))
    seed.write_text("".join(json.dumps({"Item": order(key)}) + "\n" for key in range(ORDERS)))
    return ["--test-controls", f"--template={template}", f"--seed={seed}"]


def snapshot(server: Target) -> None:
    server.post("/_freshet/snapshot", {"Name": "seeded"})


def restore(server: Target) -> None:
    server.post("/_freshet/restore", {"Name": "seeded"})


def has_table(server: Target) -> bool:
    return TABLE in server.call("ListTables")["TableNames"]


def recreate(server: Target) -> None:
    """What a suite does on a server that has no snapshots."""
    if has_table(server):
        server.call("DeleteTable", TableName=TABLE)
    deadline = time.monotonic() + 60
    while has_table(server):
        if time.monotonic() > deadline:
            raise WrongAnswer(f"{server.name} still lists a table a minute after its deletion")
    server.create(TABLE, ORDERS, dataset=INDEXED_ORDERS)


def run_test(server: Target, number: int) -> None:
    """It leaves the table changed, so the next test fails unless that is undone."""
    listed = server.call("Query", **query(TABLE, 0), Select="COUNT")["Count"]
    server.call("DeleteItem", TableName=TABLE, Key=key_of(number % 100))
    server.call("PutItem", TableName=TABLE, Item=order(ORDERS + number))
    got = server.call("GetItem", TableName=TABLE, Key=key_of(ORDERS + number))
    if listed != 100 or got.get("Item") != order(ORDERS + number):
        raise WrongAnswer(f"{server.name}: test {number} did not find the seeded table")


def live(start: Start, set_up: Step, put_back: Step) -> tuple[float, float]:
    """The seconds until the first test, and until the last has ended."""
    began = time.perf_counter()
    with start() as server:
        set_up(server)
        ready = time.perf_counter() - began
        for number in range(TESTS):
            put_back(server)
            run_test(server, number)
        return ready, time.perf_counter() - began


def print_lives(titles: list[str], start: Start, set_up: Step, put_back: Step, rounds: int) -> None:
    lives = [live(start, set_up, put_back) for _ in range(rounds)]
    ready, whole = map(statistics.median, zip(*lives, strict=True))
    report.print_row(*titles, f"{ready * 1000:,.0f} ms", f"{whole:.1f} s")


def run(folder: Path, peers: list[Peer], rounds: int) -> None:
    report.print_heading(f"A suite of {TESTS} tests", "Server", "Until the first test", "In all")
    flags = write_project(folder)
    for storage in ("memory", "file", "postgres"):
        start = partial(new_freshet, storage, folder)
        restoring = [f"Restoring a snapshot, {storage}", "freshet"]
        print_lives(restoring, partial(start, *flags), snapshot, restore, rounds)
        recreating = f"Recreating the table, {storage}"
        print_lives([recreating, "freshet"], start, recreate, recreate, rounds)
        for peer in [peer for peer in peers if peer.runs_on(storage)]:
            try:
                print_lives(
                    ["", peer.name], partial(peer.started, folder), recreate, recreate, rounds
                )
            except WrongAnswer as wrong:
                print(f"No score for {recreating}: {wrong}", file=sys.stderr)
