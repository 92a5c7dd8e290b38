"""Requests that no SDK would send, and answers as they come off the wire."""

import http.client
import json
import subprocess
from contextlib import closing
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from pytest_freshet.server import clean_environment, find_binary

STREAM_OPERATIONS = {"ListStreams", "DescribeStream", "GetShardIterator", "GetRecords"}


@dataclass
class Answer:
    status: int
    headers: Any
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def error(self):
        """The AWS error code, or None after a success."""
        return None if self.status == 200 else self.json["__type"].rpartition("#")[2]

    @property
    def message(self):
        return self.json.get("message", self.json.get("Message"))


def call(account, operation, body, headers=None):
    """Calls an operation as the account, with a body of bytes or of anything JSON can hold."""
    service = "DynamoDBStreams" if operation in STREAM_OPERATIONS else "DynamoDB"
    headers = {"X-Amz-Target": f"{service}_20120810.{operation}", **(headers or {})}
    payload = body if isinstance(body, bytes) else json.dumps(body).encode()
    response = account.request("POST", "/", payload, headers)
    return Answer(response.status_code, response.headers, response.content)


def fetch(endpoint, path, method="GET", body=None, headers=None):
    """Sends one unsigned request on a connection of its own."""
    with closing(http.client.HTTPConnection(urlsplit(endpoint).netloc, timeout=60)) as connection:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read())


def run_freshet(*arguments, env=None, wrapper=(), **options):
    """Runs the binary to its end, and returns the CompletedProcess with its output as text."""
    return subprocess.run(
        [*wrapper, find_binary(), *map(str, arguments)],
        env=clean_environment() | (env or {}),
        capture_output=True,
        text=True,
        timeout=60,
        **options,
    )


def assert_sound(database_url):
    """Expects `freshet check` to find no fault."""
    done = run_freshet("check", "--db", database_url)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert done.stdout.endswith(": no faults\n")


def refusal_to_start(*flags, env=None, **options):
    """Expects `freshet serve` to fail with one line on standard error, and returns that line."""
    done = run_freshet("serve", *flags, env={"FRESHET_PORT": "0"} | (env or {}), **options)
    assert done.returncode > 0, done.stderr
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr
