"""Other servers that speak DynamoDB's protocol, as the command line names them."""

import argparse
import os
import shlex
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from bench.target import Target
from bench.turns import Result

START_SECONDS = 60


@dataclass(frozen=True)
class Peer:
    name: str
    # "file" or "memory" enters it only for the rows with that storage. Empty enters it for both.
    storage: str
    # The URL of one that is running, or else a command that starts one.
    source: str

    def runs_on(self, storage: str) -> bool:
        return storage != "postgres" and self.storage in ("", storage)

    def measure_anew(self, folder: Path, measure: Callable[[Target], Result]) -> Result:
        """A peer may slow with each record that it stores, so none is measured twice."""
        with self.started(folder) as server:
            return measure(server)

    @contextmanager
    def started(self, folder: Path) -> Iterator[Target]:
        if self.source.startswith("http://"):
            yield Target(self.name, self.source)
            return
        port = free_port()
        with tempfile.TemporaryDirectory(dir=folder.resolve()) as own_folder:
            command = [
                word.replace("{port}", str(port)).replace("{folder}", own_folder)
                for word in shlex.split(self.source)
            ]
            with subprocess.Popen(
                command,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            ) as process:
                try:
                    wait_for_port(self.name, process, port)
                    yield Target(self.name, f"http://127.0.0.1:{port}")
                finally:
                    with suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def wait_for_port(name: str, process: subprocess.Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.002)
    raise ConnectionError(f"{name} did not start. Run its command by hand to see why")


def peer(text: str) -> Peer:
    label, _, source = text.partition("=")
    name, _, storage = label.partition(":")
    if name in ("", "freshet") or storage not in ("", "file", "memory"):
        raise argparse.ArgumentTypeError("expected NAME, NAME:file or NAME:memory before the =")
    if "{port}" in source and not source.startswith("http://"):
        if not shutil.which(program := shlex.split(source)[0]):
            raise argparse.ArgumentTypeError(f"{program} is not a program")
    elif not source.startswith("http://") or urlsplit(source).hostname not in (
        "127.0.0.1",
        "localhost",
        "::1",
    ):
        raise argparse.ArgumentTypeError(
            "a peer needs a command with {port} in it, or an http:// URL on loopback"
        )
    return Peer(name, storage, source)
