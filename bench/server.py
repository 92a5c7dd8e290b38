"""Starts Freshet, and reads what it costs from /proc."""

import os
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.databases import empty_database
from bench.target import Target

BINARY = os.environ.get("FRESHET_BINARY", "build/release/freshet")


@dataclass
class Freshet(Target):
    pid: int
    database: str
    start_ms: float = 0

    def memory_mb(self, field: str = "VmRSS") -> float:
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024

    def cpu_seconds(self) -> float:
        threads = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


@contextmanager
def freshet(database: object, *flags: str, binary: str = BINARY) -> Iterator[Freshet]:
    """Serves the database for the length of the block. `binary` may be a script that runs one."""
    command = [binary, "serve", "--port=0", "--sync=full", f"--db={database}", *flags]
    began = time.perf_counter()
    with subprocess.Popen(
        [*command, "--log-level=error"], stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        assert process.stdout is not None
        try:
            greeting = process.stdout.readline()
            if not greeting:
                raise ConnectionError(f"{binary} did not start")
            server = Freshet("freshet", greeting.split()[-1], process.pid, str(database))
            # A server with credentials would refuse these calls, which are not really signed.
            if not any(flag.startswith("--credentials") for flag in flags):
                server.call("ListTables")
            server.start_ms = (time.perf_counter() - began) * 1000
            yield server
        finally:
            # The server may be a script's child. Signal both, and wait until its output closes.
            os.killpg(process.pid, signal.SIGTERM)
            process.stdout.read()


@contextmanager
def new_freshet(storage: str, folder: Path, *flags: str, binary: str = BINARY) -> Iterator[Freshet]:
    """Serves an empty database, which goes when the block ends."""
    with (
        empty_database(storage, folder) as database,
        freshet(database, *flags, binary=binary) as server,
    ):
        yield server
