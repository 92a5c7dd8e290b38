"""The rows of real work, each on both backends and on every peer."""

import statistics
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench import compare, prepared, report, workloads
from bench.peers import Peer
from bench.real_work.pair import Pair, rates
from bench.real_work.signatures import Signatures
from bench.real_work.tail import Tail
from bench.real_work.tokens import transactions
from bench.target import WrongAnswer
from bench.turns import Sides, ratio_cells


@dataclass(frozen=True)
class Row:
    title: str
    base: str
    comparison: Pair | Tail | Signatures
    unit: str = "{:,.0f}/s"


ROWS = [
    Row(compare.PUT_ORDER_TITLE, "The 400-byte PutItem", rates(prepared.PUT_ORDER, workloads.PUT)),
    Row(
        compare.SCAN_ORDERS_TITLE,
        "Select COUNT, with no filter",
        rates(prepared.SCAN_ORDERS, prepared.COUNT_ORDERS),
    ),
    Row(
        compare.QUERY_ORDERS_TITLE,
        "No filter or projection",
        rates(prepared.QUERY_HALF_OF_ORDERS, prepared.QUERY_ORDERS),
    ),
    Row(
        "Transactions with tokens, in eight accounts",
        "No tokens",
        Pair(partial(transactions, has_token=True), partial(transactions, has_token=False)),
    ),
    Row("The p99 of PutItem, 32 connections", "Its median", Tail(), "{:.1f} ms"),
    Row("GetItem with --credentials", "Without", Signatures()),
]


def print_sides(row: Row, server: str, sides: Sides[float]) -> None:
    work, base = sides
    base_cell = f"{row.base}: {row.unit.format(statistics.median(base))}"
    if work:
        cells = [row.unit.format(statistics.median(work)), base_cell, *ratio_cells(work, base)]
    else:
        cells = ["It takes a false signature", base_cell, "", ""]
    report.print_row(row.title, server, *cells)


def run(folder: Path, peers: list[Peer], rounds: int, seconds: int, only: list[str]) -> None:
    report.print_heading("Real work", "Server", "Measured", "Base", "Ratio", "Range")
    for row in [row for row in ROWS if compare.is_chosen(row.title, only)]:
        for storage in ("file", "postgres"):
            sides = row.comparison.on_freshet(storage, folder, rounds, seconds)
            print_sides(row, f"freshet, {storage}", sides)
        for peer in [peer for peer in peers if peer.runs_on("file")]:
            try:
                print_sides(row, peer.name, row.comparison.on_peer(peer, folder, rounds, seconds))
            except WrongAnswer as wrong:
                print(f"No score for {row.title}: {wrong}", file=sys.stderr)
