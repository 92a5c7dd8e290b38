"""What a replica and a Kinesis destination cost writers, and how far a replica is behind."""

import itertools
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench import report
from bench.server import Freshet, freshet
from bench.target import Target, WrongAnswer
from bench.workloads import KEYS, PUT

ABROAD = "eu-west-1"
STEADY_SECONDS = 20
probe_numbers = itertools.count()


def add_destination(server: Freshet, table: str) -> None:
    server.call("Kinesis_20131202.CreateStream", StreamName="feed")
    (stream,) = server.call("Kinesis_20131202.ListStreams")["StreamSummaries"]
    server.call("EnableKinesisStreamingDestination", TableName=table, StreamArn=stream["StreamARN"])


def delay_ms(home: Target, abroad: Target) -> float:
    """From the answer to a put until the replica gives that item."""
    key = {"pk": {"S": "probe"}, "sk": {"N": str(next(probe_numbers))}}
    home.call("PutItem", TableName="global", Item=key)
    began = time.perf_counter()
    while "Item" not in abroad.call("GetItem", TableName="global", Key=key):
        if time.perf_counter() - began > 60:
            raise WrongAnswer("a put did not reach the replica")
        time.sleep(0.002)
    return (time.perf_counter() - began) * 1000


def print_delays(server: Freshet) -> None:
    abroad = Target(server.name, server.url, region=ABROAD)
    report.print_heading("Median delay to a replica", "First half", "Second half")
    idle = [delay_ms(server, abroad) for _ in range(100)]
    busy = []
    with ThreadPoolExecutor() as pool:
        load = pool.submit(PUT.drive, server, "global", STEADY_SECONDS)
        while not load.done():
            busy.append(delay_ms(server, abroad))
        load.result()
    for title, delays in {"One writer": idle, f"{STEADY_SECONDS} s of 32 writers": busy}.items():
        halves = delays[: len(delays) // 2], delays[len(delays) // 2 :]
        report.print_row(title, *(f"{statistics.median(half):.0f} ms" for half in halves))


def run(folder: Path, rounds: int, seconds: int) -> None:
    with freshet(folder / "feeds.db", "--test-controls") as server:
        for table in ("plain", "global", "fed"):
            server.create(table, KEYS)
        replica = {"Create": {"RegionName": ABROAD}}
        server.call("UpdateTable", TableName="global", ReplicaUpdates=[replica])
        add_destination(server, "fed")
        server.post("/_freshet/sweep", {})

        report.print_heading("PutItem on a file, 32 connections", "With", "Without", "Share")
        for title, table in {"A replica": "global", "A Kinesis destination": "fed"}.items():
            turns = [
                [PUT.measure(server, name, seconds) for name in (table, "plain")]
                for _ in range(rounds)
            ]
            report.print_share(title, turns)
        print_delays(server)
