"""Kills a user's test run, to see what it leaves behind."""

import os
import signal
import socket
import subprocess
from contextlib import suppress
from urllib.parse import urlsplit

from .checks import eventually


def is_listening(endpoint):
    url = urlsplit(endpoint)
    with socket.socket() as probe:
        return probe.connect_ex((url.hostname, url.port)) == 0


def check_that_killing_stops_servers(command, folder, env, servers):
    """The run's tests each write their server's URL to a file `NAME.arrived`, and then hang."""
    run = subprocess.Popen(
        command, cwd=folder, env=env, stdin=subprocess.DEVNULL, start_new_session=True
    )

    def all_endpoints():
        assert run.poll() is None, "the run ended by itself"
        endpoints = {file.read_text() for file in folder.glob("*.arrived")} - {""}
        return len(endpoints) == servers and endpoints

    try:
        endpoints = eventually(all_endpoints)
        assert all(map(is_listening, endpoints))
        # Killing the whole group would kill the servers too, and prove nothing.
        run.kill()
        eventually(lambda: not any(map(is_listening, endpoints)), seconds=30)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(run.pid, signal.SIGKILL)
        run.wait()
