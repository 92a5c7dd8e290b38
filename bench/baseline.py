"""Two builds of Freshet, taking turns on each row within one run."""

import statistics
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from bench import compare, report, workloads
from bench.compare import REPLAYED_RECORDS, Row
from bench.databases import empty_database
from bench.server import BINARY, freshet, new_freshet
from bench.turns import after_warming_up, in_turns, ratio_cells
from bench.workloads import KEYS, Sample

BACKENDS = ["file", "memory", "postgres"]
START_UP = "Start to first answer, on an existing file"

ROWS = [
    *compare.ROWS,
    # These outgrow the cache of rows, so most of their reads reach SQLite.
    Row("GetItem over 100,000 items", workloads.GET, keys=100_000),
    Row("Query over 100,000 items", workloads.QUERY, keys=100_000),
    Row("Create, write, delete, beside 100,000 items", workloads.CYCLE, "memory", keys=100_000),
    Row("GetItem, on PostgreSQL", workloads.GET, "postgres"),
    Row("Query of 100 items, on PostgreSQL", workloads.QUERY, "postgres"),
    Row("Create a table, write, delete it, on PostgreSQL", workloads.CYCLE, "postgres", keys=0),
    Row("GetRecords, on PostgreSQL (records)", workloads.REPLAY, "postgres", keys=REPLAYED_RECORDS),
    Row("PutItem, one connection, on PostgreSQL", workloads.LONE_PUT, "postgres"),
    Row("PutItem, 32 connections, on PostgreSQL", workloads.PUT, "postgres"),
    Row("BatchWriteItem of 25 items, on PostgreSQL", workloads.BATCH, "postgres"),
]


@contextmanager
def prepared(row: Row, binary: str, folder: Path, seconds: int) -> Iterator[Callable[[], Sample]]:
    """Starts a server for this row alone, fills its table, and yields a function to measure it."""
    with new_freshet(row.storage, folder, binary=binary) as server:
        table = compare.new_table(server, row.workload, row.keys)
        yield partial(row.workload.measure, server, table, seconds, row.keys)


def compare_row(row: Row, baseline: str, folder: Path, rounds: int, seconds: int) -> None:
    with (
        prepared(row, BINARY, folder, seconds) as measure_ours,
        prepared(row, baseline, folder, seconds) as measure_theirs,
    ):
        sides = after_warming_up(in_turns(measure_ours, measure_theirs), rounds)
    ours, theirs = ([sample.rate for sample in side] for side in sides)
    medians = (f"{report.median_rate(side):,.0f}/s" for side in sides)
    report.print_row(row.title, *medians, *ratio_cells(ours, theirs))


def start_ms(binary: str, database: str) -> float:
    with freshet(database, binary=binary) as server:
        return server.start_ms


def compare_start_up(baseline: str, folder: Path) -> None:
    with empty_database("file", folder) as our_file, empty_database("file", folder) as their_file:
        for binary, file in [(BINARY, our_file), (baseline, their_file)]:
            with freshet(file, binary=binary) as server:
                server.create("bench", KEYS)
        starts = partial(start_ms, BINARY, our_file), partial(start_ms, baseline, their_file)
        ours, theirs = after_warming_up(in_turns(*starts), rounds=15)
    medians = (f"{statistics.median(side):.1f} ms" for side in (ours, theirs))
    # A shorter time is a higher speed, so the ratio is the other way up.
    report.print_row(START_UP, *medians, *ratio_cells(theirs, ours))


def run(
    folder: Path, baseline: str, rounds: int, seconds: int, only: list[str], backends: list[str]
) -> None:
    report.print_heading("Workload", "This build", "Baseline", "Relative speed", "Range")
    if "file" in backends and compare.is_chosen(START_UP, only):
        compare_start_up(baseline, folder)
    for row in ROWS:
        if row.storage in backends and compare.is_chosen(row.title, only):
            compare_row(row, baseline, folder, rounds, seconds)
