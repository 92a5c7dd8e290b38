"""What the request journal costs: the same load on a server with and without test controls."""

from pathlib import Path

from bench import report
from bench.server import freshet
from bench.workloads import GET, KEYS, PUT


def run(folder: Path, rounds: int, seconds: int) -> None:
    report.print_heading("In memory, 32 connections", "With the journal", "Without", "Share")
    with freshet(":memory:", "--test-controls") as journaled, freshet(":memory:") as plain:
        for server in (journaled, plain):
            server.create("bench", KEYS)
        # The reads go first, since they check the items that the table was filled with.
        for name, workload in [("GetItem", GET), ("PutItem", PUT)]:
            turns = [
                [workload.measure(server, "bench", seconds) for server in (journaled, plain)]
                for _ in range(rounds)
            ]
            report.print_share(name, turns)
