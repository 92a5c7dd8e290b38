"""Freshet beside its peers, in turns within one run."""

import sys
import uuid
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from bench import floors, report, workloads
from bench.server import Freshet, freshet
from bench.target import STREAM, Target, WrongAnswer
from bench.workloads import KEYS, Sample, Workload


@dataclass(frozen=True)
class Row:
    title: str
    workload: Workload
    storage: str = "file"
    floor: floors.Floor | None = None
    # How many items the table is filled with.
    keys: int = KEYS


REPLAYED_RECORDS = 5_000

# The rows that write most come last, since a peer may slow down with every record that it stores.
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
]


@dataclass(frozen=True)
class Entrant:
    target: Target
    # "file" or "memory" enters it only for the rows with that storage. Empty enters it for all.
    storage: str = ""


def is_chosen(title: str, only: list[str]) -> bool:
    return not only or any(text in title for text in only)


def new_table(target: Target, row: Row) -> str:
    """Creates and fills a table for the row. Its stream starts empty, unless the row replays it."""
    table = f"bench-{uuid.uuid4().hex[:8]}"
    target.reconnect()
    if row.workload is workloads.REPLAY:
        target.create(table, row.keys)
        return table
    target.create(table, row.keys, with_stream=False)
    try:
        target.call("UpdateTable", TableName=table, **STREAM)
    except WrongAnswer:
        if isinstance(target, Freshet):
            raise
        print(f"{target.name} runs without a stream, so its writes go unchecked", file=sys.stderr)
    return table


def measure_row(
    row: Row, targets: list[Target], folder: Path, rounds: int, seconds: int
) -> dict[str, list[Sample]]:
    """Returns each server's samples, by its name. Freshet must be the first target."""
    tables = {target.name: new_table(target, row) for target in targets}
    samples: dict[str, list[Sample]] = defaultdict(list)
    for _ in range(rounds):
        if row.floor:
            samples[row.floor.title].append(row.floor.measure(targets[0], folder, seconds))
        for target in [each for each in targets if each.name in tables]:
            try:
                sample = row.workload.measure(target, tables[target.name], seconds, row.keys)
                samples[target.name].append(sample)
            except WrongAnswer as wrong:
                if target is targets[0]:
                    raise
                print(f"No score for {row.title}: {wrong}", file=sys.stderr)
                del tables[target.name]
                samples.pop(target.name, None)
    return samples


def run(
    folder: Path, peers: list[Entrant], rounds: int, seconds: int, only: list[str]
) -> dict[str, dict[str, float]]:
    """Prints a table, and returns each server's median rate for each row."""
    rates = {}
    with freshet(folder / "compare.db") as on_file, freshet(":memory:") as in_memory:
        entrants = [Entrant(on_file, "file"), Entrant(in_memory, "memory"), *peers]
        report.print_heading(
            "Workload", "Server", "Per second", "Spread", "p99 ms", "Freshet's lead"
        )
        for row in [row for row in ROWS if is_chosen(row.title, only)]:
            targets = [each.target for each in entrants if each.storage in ("", row.storage)]
            samples = measure_row(row, targets, folder, rounds, seconds)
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
