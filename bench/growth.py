"""Whether Freshet stays as quick, and as small, as its database grows."""

import mmap
import statistics
import time
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from bench import report
from bench.databases import empty_database
from bench.datasets import TABLE, item
from bench.footprint import start_ms
from bench.server import Freshet, freshet
from bench.target import Target
from bench.turns import after_warming_up, in_turns, ratio_cells
from bench.workloads import GET, KEYS, PUT, QUERY, REPLAY, Sample

# Each database's numbers of items and of tables. Every item has one stream record.
SIZES = [(100_000, 100), (1_000_000, 1_000)]
DELETED = {"no items": "other-1", "a million items": "large"}
# Linux's flag for mmap(2), which Python's module lacks.
MAP_LOCKED = 0x2000


def fill(database: Path | str, items: int, tables: int) -> None:
    with freshet(database) as server:
        server.create("large", items)
        for number in range(1, tables):
            server.create(f"other-{number}")


def create_tables(server: Target) -> Sample:
    began = time.perf_counter()
    for _ in range(20):
        server.call("CreateTable", TableName=f"new-{uuid.uuid4().hex}", **TABLE)
    return Sample(20 / (time.perf_counter() - began))


def print_growth(
    title: str, on_small: Callable[[], Sample], on_large: Callable[[], Sample], rounds: int
) -> None:
    samples = after_warming_up(in_turns(on_small, on_large), rounds)
    small, large = ([sample.rate for sample in side] for side in samples)
    cells = []
    for rate, spread, p99 in map(report.summary, samples):
        cells.append(f"{rate}/s {spread}" + (f", p99 {p99} ms" if p99 else ""))
    report.print_row(title, *cells, *ratio_cells(small, large))


def hold_in_page_cache(stack: ExitStack, database: Path) -> str:
    """Some virtual machines drop cached files within seconds, which would measure their disk."""
    with database.open("rb") as file:
        mapped = partial(mmap.mmap, file.fileno(), 0, prot=mmap.PROT_READ)
        try:
            stack.enter_context(mapped(mmap.MAP_SHARED | MAP_LOCKED))
        except OSError:
            stack.enter_context(mapped(mmap.MAP_SHARED | mmap.MAP_POPULATE))
            return "read once"
    return "locked"


def compare_sizes(databases: Sequence[Path | str], rounds: int, seconds: int) -> None:
    """A database is a file, or else a PostgreSQL URL."""
    files = [database for database in databases if isinstance(database, Path)]
    sizes = (f"{items:,} items, {tables:,} tables" for items, tables in SIZES)
    title = "Growth on a file" if files else "Growth on PostgreSQL"
    report.print_heading(title, *sizes, "Times as long", "Range")
    small, large = (start_ms(database) for database in databases)
    report.print_row(
        "Start to first answer", f"{small:.0f} ms", f"{large:.0f} ms", f"{large / small:.2f}", ""
    )

    with ExitStack() as stack:
        if held := [hold_in_page_cache(stack, file) for file in files]:
            report.print_row("The file in the kernel's page cache", *held, "", "")
        servers = [stack.enter_context(freshet(database)) for database in databases]
        for title, workload in {
            "GetRecords": REPLAY,
            "GetItem": GET,
            "Query": QUERY,
            "PutItem": PUT,
        }.items():
            on_small, on_large = (
                partial(workload.measure, server, "large", seconds, items)
                for server, (items, _) in zip(servers, SIZES, strict=True)
            )
            print_growth(title, on_small, on_large, rounds)
        on_small, on_large = (partial(create_tables, server) for server in servers)
        print_growth("CreateTable", on_small, on_large, rounds)
        report.print_row(
            "Peak memory", *(f"{each.memory_mb('VmHWM'):.0f} MB" for each in servers), "", ""
        )


def p99_while_sweeping(server: Freshet) -> float:
    """Runs the background jobs to their end, and returns the p99 of the writes made meanwhile."""
    latencies: list[float] = []
    with ThreadPoolExecutor() as pool:
        sweep = pool.submit(Target(server.name, server.url).post, "/_freshet/sweep", {})
        while not (sweep.done() and latencies):
            latencies.append(PUT.drive(server, "busy", 2)[1].p99_ms or 0)
        sweep.result()
    return statistics.median(latencies)


def disturb_writers(database: Path, seconds: int) -> None:
    report.print_heading("Writers' p99", "ms", "Of normal")
    with freshet(database, "--test-controls") as server:
        server.create("busy", KEYS)
        normal = statistics.median(
            PUT.drive(server, "busy", seconds)[1].p99_ms or 0 for _ in range(3)
        )
        report.print_row("Normal", f"{normal:.1f}", "")

        arn = server.call("DescribeTable", TableName="large")["Table"]["TableArn"]
        server.post(
            "/",
            {"ResourceArn": arn, "Tags": [{"Key": "freshet:retention", "Value": "1s"}]},
            "TagResource",
        )
        swept = p99_while_sweeping(server)
        report.print_row(
            "While a million records are trimmed", f"{swept:.1f}", f"{swept / normal:.1f}x"
        )

        server.reconnect()
        deletions = {name: delete_ms(server, table) for name, table in DELETED.items()}
        purged = p99_while_sweeping(server)
        report.print_row(
            "While a million items are purged", f"{purged:.1f}", f"{purged / normal:.1f}x"
        )
        peak_mb = server.memory_mb("VmHWM")

    report.print_heading("Lifecycle", "Takes")
    for name, elapsed in deletions.items():
        report.print_row(f"DeleteTable, {name}", f"{elapsed:.1f} ms")
    report.print_row("Memory, at its peak through that trim and purge", f"{peak_mb:.0f} MB")


def delete_ms(server: Target, table: str) -> float:
    began = time.perf_counter()
    server.call("DeleteTable", TableName=table)
    return (time.perf_counter() - began) * 1000


def expire_many(folder: Path) -> None:
    with freshet(folder / "expiry.db", "--ttl-interval=10ms") as server:
        server.create("due")
        due = {"expires": {"N": str(int(time.time()))}}
        for first in range(0, 100_000, 25):
            puts = [{"PutRequest": {"Item": item(key) | due}} for key in range(first, first + 25)]
            server.call("BatchWriteItem", RequestItems={"due": puts})
        began = time.perf_counter()
        expiry = {"AttributeName": "expires", "Enabled": True}
        server.call("UpdateTimeToLive", TableName="due", TimeToLiveSpecification=expiry)
        while server.call("DescribeTable", TableName="due")["Table"]["ItemCount"]:
            time.sleep(0.05)
        report.print_row(
            "Index and expire 100,000 due items", f"{time.perf_counter() - began:.1f} s"
        )


def write_steadily(folder: Path) -> None:
    report.print_heading("Steady writes, 2 s of retention", "File and WAL")
    with freshet(folder / "steady.db", "--retention=2s", "--sweep-interval=1s") as server:
        server.create("busy", KEYS)
        for elapsed in range(20, 121, 20):
            PUT.drive(server, "busy", 20)
            size = sum(file.stat().st_size for file in folder.glob("steady.db*"))
            report.print_row(f"After {elapsed} s", f"{size / 2**20:.0f} MB")


def run(folder: Path, rounds: int, seconds: int) -> None:
    databases = [folder / f"{items}.db" for items, _ in SIZES]
    for database, size in zip(databases, SIZES, strict=True):
        fill(database, *size)
    compare_sizes(databases, rounds, seconds)
    disturb_writers(databases[-1], seconds)
    expire_many(folder)
    write_steadily(folder)


def run_on_postgres(folder: Path, rounds: int, seconds: int) -> None:
    with empty_database("postgres", folder) as small, empty_database("postgres", folder) as large:
        for database, size in zip((small, large), SIZES, strict=True):
            fill(database, *size)
        compare_sizes([small, large], rounds, seconds)
