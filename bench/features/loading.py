"""How fast `freshet load` writes a large file, beside BatchWriteItem, and in how much memory."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from bench import report
from bench.datasets import item
from bench.server import BINARY, freshet
from bench.target import Target, WrongAnswer, count_records
from bench.workloads import BATCH, KEYS

ROWS = 1_000_000


def typed_lines(rows: int) -> Iterator[str]:
    for key in range(rows):
        yield json.dumps(item(key)) + "\n"


def plain_array(rows: int) -> Iterator[str]:
    for key in range(rows):
        plain = {name: value.get("S") or int(value["N"]) for name, value in item(key).items()}
        yield ("[" if key == 0 else ",\n") + json.dumps(plain)
    yield "]"


def csv_rows(rows: int) -> Iterator[str]:
    yield ",".join(f"{name}:{kind}" for name, value in item(0).items() for kind in value) + "\n"
    for key in range(rows):
        yield ",".join(text for value in item(key).values() for text in value.values()) + "\n"


FORMS: dict[str, Callable[[int], Iterator[str]]] = {
    "typed JSON lines": typed_lines,
    "a plain JSON array": plain_array,
    "CSV": csv_rows,
}


def load(server: Target, file: Path, rows: int) -> tuple[float, float]:
    """The rows loaded in a second, checking included, and the command's peak memory in MB."""
    server.create("loaded")
    command = [BINARY, "load", "loaded", str(file), f"--endpoint={server.url}"]
    keys = {"AWS_ACCESS_KEY_ID": "bench", "AWS_SECRET_ACCESS_KEY": "bench"}
    began = time.perf_counter()
    with subprocess.Popen(command, env=keys, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    if status != 0:
        raise WrongAnswer("freshet load failed")
    server.reconnect()
    server.check_filled("loaded", rows)
    if (records := count_records(server.pages(server.iterators("loaded", "TRIM_HORIZON")))) != rows:
        raise WrongAnswer(f"{rows} rows were loaded, but made {records} records")
    return rows / seconds, usage.ru_maxrss / 1024


def run(folder: Path, rounds: int, seconds: int, rows: int = ROWS) -> None:
    report.print_heading(
        f"Loading {rows:,} rows", "Rows/s", "BatchWriteItem, items/s", "Share", "Peak memory"
    )
    file = folder / "rows"
    for form, text in FORMS.items():
        with file.open("w") as out:
            out.writelines(text(rows))
        # Writing the file back to disk would slow the server's syncs.
        os.sync()
        with freshet(folder / "loading.db") as server:
            server.create("bench", KEYS)
            samples = [BATCH.measure(server, "bench", seconds) for _ in range(rounds)]
            batch_rate = report.median_rate(samples) * BATCH.records_per_request
            rate, memory = load(server, file, rows)
        figures = f"{rate:,.0f}", f"{batch_rate:,.0f}", f"{rate / batch_rate:.0%}"
        report.print_row(f"From {form}", *figures, f"{memory:.0f} MB")
        for used in (file, *folder.glob("loading.db*")):
            used.unlink()
