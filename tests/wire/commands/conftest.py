"""Runs the client commands as a user would, and plays the handler that a trigger calls."""

import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from harness.checks import eventually
from harness.tables import events
from harness.templates import write
from pytest_freshet import Server
from pytest_freshet.server import clean_environment, find_binary


class Command:
    def __init__(self, arguments, env, stem, terminal, cwd):
        self._out, self._err = stem.with_suffix(".out"), stem.with_suffix(".err")
        inherited = {
            name: value
            for name, value in clean_environment().items()
            if not name.startswith(("AWS_", "NO_COLOR"))
        }
        with self._out.open("w") as out, self._err.open("w") as err:
            self.process = subprocess.Popen(
                [find_binary(), *map(str, arguments)],
                env=inherited | env,
                cwd=cwd,
                stdin=subprocess.DEVNULL,
                stdout=terminal or out,
                stderr=terminal or err,
            )

    @property
    def lines(self):
        """The whole lines of its output so far."""
        return self._out.read_text().split("\n")[:-1]

    @property
    def errors(self):
        return self._err.read_text()

    def until(self, condition):
        def holds():
            running = self.process.poll() is None
            value = condition()
            assert value or running, self.errors
            return value

        return eventually(holds)

    def says(self, words):
        self.until(lambda: words in self.errors)
        return self

    def finish(self):
        assert self.process.wait(60) == 0, self.errors
        return self

    def stop(self):
        self.process.terminate()
        return self.finish()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def refusal(self):
        """Its one line of complaint."""
        assert self.process.wait(60) > 0
        (line,) = self.errors.splitlines()
        return line


@pytest.fixture
def run(tmp_path):
    """`run(account, *arguments)` starts the binary with that account's endpoint and keys."""
    commands = []

    def run(account, *arguments, env=None, terminal=None, cwd=None):
        env = (account.environment if account else {}) | (env or {})
        commands.append(Command(arguments, env, tmp_path / str(len(commands)), terminal, cwd))
        return commands[-1]

    yield run
    for command in commands:
        command.kill()
        print(command.errors)  # pytest shows this if the test failed


@pytest.fixture(scope="module")
def memory_server():
    server = Server.serve()
    yield server
    server.close()


@pytest.fixture
def apply(account, run, tmp_path):
    """`apply(text, *flags)` starts `freshet apply` on a template with that text."""

    def apply(text, *flags, env=None):
        path = write(tmp_path / "template.yaml", text)
        return run(account, "apply", "--template", path, *flags, env=env)

    return apply


@pytest.fixture
def terminal():
    """A pseudo-terminal to give `run`, and a function that reads what it was sent."""
    reader, writer = os.openpty()

    def read():
        os.write(writer, b"\0")
        shown = b""
        while not shown.endswith(b"\0"):
            shown += os.read(reader, 4096)
        return shown[:-1].decode()

    yield writer, read
    os.close(reader)
    os.close(writer)


class Handler(ThreadingHTTPServer):
    """`answer(records)` gives a status, a body and headers, or None to accept the records."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Call, bind_and_activate=False)
        self.server_bind()
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answer = lambda records: None
        self.calls = []
        self.accepted = []

    def listen(self):
        self.server_activate()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def batches(self):
        return [[key for _, key in events(records)] for records in self.calls]

    def keys(self):
        return [key for _, key in events(self.accepted)]


class Call(BaseHTTPRequestHandler):
    def do_POST(self):
        records = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["Records"]
        self.server.calls.append(records)
        answer = self.server.answer(records)
        if answer is None:
            self.server.accepted.extend(records)
        status, body, headers = answer or (200, "null", {})
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def absent_handler():
    """Has a port, but refuses connections until `listen()`, which the test must call."""
    with Handler() as handler:
        yield handler
        handler.shutdown()


@pytest.fixture
def handler(absent_handler):
    return absent_handler.listen()
