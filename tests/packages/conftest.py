"""Fixtures for tests of what `scripts/package deb portable arm64` has left in dist."""

import os
import subprocess
import sys
import tarfile

import pytest

from harness.checkout import ROOT, snippets
from pytest_freshet import Server

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"


@pytest.fixture(scope="session")
def package():
    """`package(pattern)` is the one file of dist that matches."""

    def find(pattern):
        (file,) = (ROOT / "dist").glob(pattern)
        return file

    return find


@pytest.fixture(scope="session")
def unpacked(package, tmp_path_factory):
    """`unpacked(processor)` is the folder that its archive makes, under a name with a space."""

    def unpack(processor):
        folder = tmp_path_factory.mktemp("my tools")
        with tarfile.open(package(f"*-linux-{processor}.tar.gz")) as archive:
            archive.extractall(folder, filter="data")
        (top,) = folder.iterdir()
        return top

    return unpack


@pytest.fixture
def run_example():
    """`run_example(command, *flags)` serves with that command, and runs the README's example."""

    def run(command, *flags, python=sys.executable):
        serve = [*command, "serve", "--port", "0", *(flags or ("--db", ":memory:"))]
        server = Server(serve).start()
        try:
            example = snippets("README.md", "python")[0]
            script = example.replace("http://127.0.0.1:8000", server.endpoint)
            output = subprocess.check_output([python, "-I", "-c", script], text=True)
        finally:
            server.close()
        assert output == snippets("README.md", "text")[0]

    return run
