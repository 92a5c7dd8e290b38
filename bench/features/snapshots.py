"""How long restoring a snapshot takes, beside creating and seeding its tables through boto3."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import boto3
from botocore.config import Config

from bench import report
from bench.datasets import TABLE, item
from bench.server import freshet
from bench.target import Target, WrongAnswer

TABLES = [f"table-{number}" for number in range(5)]
ITEMS = 200
# One measurement lasts only milliseconds, so a round has several.
REPEATS = 5


def create_and_seed(dynamodb: Any) -> None:
    """The quickest way that boto3 offers: one client, full batches and no waiter."""
    for table in TABLES:
        status = dynamodb.create_table(TableName=table, **TABLE)["TableDescription"]["TableStatus"]
        while status != "ACTIVE":
            status = dynamodb.describe_table(TableName=table)["Table"]["TableStatus"]
        for first in range(0, ITEMS, 25):
            puts = [{"PutRequest": {"Item": item(key)}} for key in range(first, first + 25)]
            dynamodb.batch_write_item(RequestItems={table: puts})


def milliseconds(server: Target, fill: Callable[[], object]) -> float:
    # The tables of the last measurement are erased in the background, which would slow this one.
    server.post("/_freshet/sweep", {})
    began = time.perf_counter()
    fill()
    elapsed = time.perf_counter() - began
    for table in TABLES:
        if (count := server.call("Scan", TableName=table, Select="COUNT")["Count"]) != ITEMS:
            raise WrongAnswer(f"{table} has {count} items in place of {ITEMS}")
    return elapsed * 1000


def measure(server: Target, rounds: int) -> tuple[float, float]:
    """The median milliseconds of a restore over full tables, and of seeding an empty account."""
    dynamodb = boto3.client(
        "dynamodb",
        endpoint_url=server.url,
        region_name="us-east-1",
        aws_access_key_id="bench",
        aws_secret_access_key="bench",
        config=Config(proxies={}),
    )
    name = {"Name": "seeded"}
    create_and_seed(dynamodb)
    server.post("/_freshet/snapshot", name)
    restores, seedings = [], []
    for _ in range(rounds * REPEATS):
        server.post("/_freshet/reset", {})
        seedings.append(milliseconds(server, lambda: create_and_seed(dynamodb)))
        restores.append(milliseconds(server, lambda: server.post("/_freshet/restore", name)))
    return statistics.median(restores), statistics.median(seedings)


def run(folder: Path, rounds: int) -> None:
    title = f"{len(TABLES)} tables of {ITEMS} items"
    report.print_heading(title, "Restore, ms", "Create and seed through boto3, ms", "Share")
    for storage, database in [("In memory", ":memory:"), ("SQLite file", folder / "snapshots.db")]:
        with freshet(database, "--test-controls") as server:
            restore, seeding = measure(server, rounds)
        report.print_row(storage, f"{restore:.1f}", f"{seeding:.1f}", f"{restore / seeding:.0%}")
