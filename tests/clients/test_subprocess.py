"""The set-ups of docs/go-and-java.md that start a server as a subprocess."""

import os
import re
import socket

import pytest

from harness.checkout import ROOT, snippets
from pytest_freshet import Account
from pytest_freshet.server import find_binary

SOURCES = {"go": "go/subprocess/freshet_test.go", "java": "java/Freshet.java"}


@pytest.mark.parametrize("language", SOURCES)
def test_the_guides_set_up_starts_and_stops_its_servers(
    language, installed, request, run, tmp_path
):
    source = (ROOT / "tests/clients" / SOURCES[language]).read_text()
    assert snippets("docs/go-and-java.md", language)[0] in source

    if language == "go":
        command = [installed("go/subprocess"), "-test.v"]
    else:
        command = [*request.getfixturevalue("java"), "Subprocess"]
    (tmp_path / "freshet").symlink_to(find_binary())
    # Nothing listens there, so the programs pass only by finding their own servers.
    nowhere = Account("http://127.0.0.1:0")
    done = run(nowhere, *command, PATH=f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    ports = set(re.findall(r"created orders at http://127.0.0.1:(\d+)", done.stdout))
    assert len(ports) == 2
    for port in ports:
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", int(port)))
