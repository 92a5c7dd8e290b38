"""Freshet beside its peers, in turns within one run."""

import sys
import uuid
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench import floors, prepared, report, workloads
from bench.datasets import STREAM
from bench.peers import Peer
from bench.prepared import ORDER_COUNT
from bench.server import Freshet, new_freshet
from bench.target import Target, WrongAnswer
from bench.workloads import KEYS, Sample, Workload


@dataclass(frozen=True)
class Row:
    title: str
    workload: Workload
    storage: str = "file"
    floor: floors.Floor | None = None
    # How many items the table is filled with.
    keys: int = KEYS


REPLAYED_RECORDS = 2_000
PUT_ORDER_TITLE = "PutItem of an order, with three ALL indexes and TTL"
SCAN_ORDERS_TITLE = "Scan of 400 orders, filtered on two nested paths"
QUERY_ORDERS_TITLE = "Query of 100 orders, keeping half and projecting"

# The rows that write most come last, for a peer that is not started anew and slows as it fills.
ROWS = [
    Row("GetItem, 32 connections", workloads.GET, floor=floors.NO_WORK),
    Row("Query of 100 items", workloads.QUERY),
    Row("Query with a filter and a projection", workloads.FILTERED_QUERY),
    Row(
        "Create a table, write, delete it, in memory",
        workloads.CYCLE,
        "memory",
        floors.CYCLE_IN_MEMORY,
        keys=0,
    ),
    Row(
        "Create a table, write, delete it, on a file",
        workloads.CYCLE,
        floor=floors.CYCLE_ON_FILE,
        keys=0,
    ),
    Row("PutItem, one connection, on a file", workloads.LONE_PUT),
    Row("PutItem, one connection, in memory", workloads.LONE_PUT, "memory"),
    Row("GetRecords, replaying a stream (records)", workloads.REPLAY, keys=REPLAYED_RECORDS),
    Row("PutItem, 32 connections, on a file", workloads.PUT),
    Row("PutItem, 32 connections, in memory", workloads.PUT, "memory"),
    Row("UpdateItem with a condition", workloads.UPDATE),
    Row("BatchWriteItem of 25 items", workloads.BATCH),
    Row(SCAN_ORDERS_TITLE, prepared.SCAN_ORDERS, keys=ORDER_COUNT),
    Row(QUERY_ORDERS_TITLE, prepared.QUERY_HALF_OF_ORDERS, keys=ORDER_COUNT),
    Row("Reads and writes of orders, four to one", prepared.MIX_OF_ORDERS, keys=ORDER_COUNT),
    Row(PUT_ORDER_TITLE, prepared.PUT_ORDER, keys=ORDER_COUNT),
]


def is_chosen(title: str, only: list[str]) -> bool:
    return not only or any(text in title for text in only)


def new_table(target: Target, workload: Workload, keys: int) -> str:
    """Creates and fills a table. Its stream starts empty, unless the workload replays it."""
    table = f"bench-{uuid.uuid4().hex[:8]}"
    target.reconnect()
    if workload is workloads.REPLAY:
        target.create(table, keys, dataset=workload.dataset)
        return table
    target.create(table, keys, with_stream=False, dataset=workload.dataset)
    try:
        target.call("UpdateTable", TableName=table, **STREAM)
    except WrongAnswer:
        if isinstance(target, Freshet):
            raise
        print(f"{target.name} runs without a stream, so its writes go unchecked", file=sys.stderr)
    return table


def measure_once(row: Row, target: Target, seconds: int) -> Sample:
    table = new_table(target, row.workload, row.keys)
    return row.workload.measure(target, table, seconds, row.keys)


def measure_row(
    row: Row, peers: list[Peer], folder: Path, rounds: int, seconds: int
) -> dict[str, list[Sample]]:
    """Returns each server's samples, by its name. Only one server runs at a time."""
    samples: dict[str, list[Sample]] = defaultdict(list)
    entrants = [peer for peer in peers if peer.runs_on(row.storage)]
    for _ in range(rounds):
        with new_freshet(row.storage, folder) as server:
            if row.floor:
                samples[row.floor.title].append(row.floor.measure(server, folder, seconds))
            samples[server.name].append(measure_once(row, server, seconds))
        for peer in list(entrants):
            try:
                sample = peer.measure_anew(folder, partial(measure_once, row, seconds=seconds))
                samples[peer.name].append(sample)
            except WrongAnswer as wrong:
                print(f"No score for {row.title}: {wrong}", file=sys.stderr)
                entrants.remove(peer)
                samples.pop(peer.name, None)
    return samples


def run(
    folder: Path, peers: list[Peer], rounds: int, seconds: int, only: list[str]
) -> dict[str, dict[str, float]]:
    """Prints a table, and returns each server's median rate for each row."""
    rates = {}
    report.print_heading("Workload", "Server", "Per second", "Spread", "p99 ms", "Freshet's lead")
    for row in [row for row in ROWS if is_chosen(row.title, only)]:
        samples = measure_row(row, peers, folder, rounds, seconds)
        print_samples(row, samples)
        if row.floor:
            del samples[row.floor.title]
        rates[row.title] = {name: report.median_rate(each) for name, each in samples.items()}
    return rates


def print_samples(row: Row, samples: dict[str, list[Sample]]) -> None:
    ours = report.median_rate(samples["freshet"])
    report.print_row(row.title, "freshet", *report.summary(samples["freshet"]), "")
    for name, each in samples.items():
        if name != "freshet":
            lead = ours / report.median_rate(each)
            shown = f"{lead:.0%}" if row.floor and name == row.floor.title else f"{lead:,.1f}x"
            report.print_row("", name, *report.summary(each), shown)
