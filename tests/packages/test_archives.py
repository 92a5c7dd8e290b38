"""The archives run wherever they are unpacked: on other systems, and on ARM64."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from harness.certificates import make_certificate
from harness.checkout import ROOT
from harness.databases import PostgresDatabase
from pytest_freshet import Server

pytestmark = pytest.mark.timeout(1800)

MAIN_PATH = [
    "test_batches.py",
    "test_indexes.py",
    "test_items.py",
    "test_partiql.py",
    "test_query_and_scan.py",
    "test_transactions.py",
    "lifecycle/test_deletion.py",
    "lifecycle/test_reading.py",
    "api/test_access.py",
]


def run_wire_tests(command, folder, files):
    program = folder / "freshet"
    program.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    program.chmod(0o755)
    paths = [f"tests/wire/{file}" for file in files]
    subprocess.run(
        [sys.executable, "-m", "pytest", "--quiet", "--numprocesses=2", *paths],
        cwd=ROOT,
        env=os.environ | {"FRESHET_BINARY": str(program)},
        check=True,
    )


def test_the_archive_for_x86_64_passes_the_main_wire_tests(unpacked, tmp_path):
    # Its libraries are not Debian's, so this adds the tests that lean on them most.
    others = ["commands", "server/test_postgres_link.py", "storage", "upgrade"]
    run_wire_tests([unpacked("x86_64") / "bin/freshet"], tmp_path, MAIN_PATH + others)


def test_the_archive_for_arm64_passes_the_main_wire_tests(unpacked, tmp_path, run_example):
    # This root has glibc and the compiler's libraries, and none of the others.
    emulated = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", unpacked("aarch64") / "bin/freshet"]
    run_example(emulated)
    run_wire_tests(emulated, tmp_path, MAIN_PATH)


@pytest.mark.parametrize(("processor", "glibc"), [("x86_64", 28), ("aarch64", 36)])
def test_an_archive_needs_no_newer_glibc_and_nothing_of_the_checkout(unpacked, processor, glibc):
    folder = unpacked(processor)
    binaries = [folder / "bin/freshet", *folder.glob("lib/*")]
    versions = subprocess.check_output(["readelf", "--version-info", *binaries], text=True)
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", versions))) <= glibc
    assert [each.name for each in binaries if bytes(ROOT) in each.read_bytes()] == []

    carried = {path.parent.name for path in folder.glob("licenses/*/*")}
    assert all(any(name in each for each in carried) for name in ("pqxx", "ssl", "cli11", "boost"))


def make_root(system, folder):
    if system == "only glibc 2.28":
        (sysroot,) = ROOT.glob("build/conda-portable/*/sysroot")
        shutil.copytree(sysroot / "lib64", folder / "lib64", symlinks=True)
    else:
        bootstrap = ["mmdebstrap", "--quiet", "--variant=extract", "--include=libc6"]
        subprocess.run([*bootstrap, system, folder], check=True)
        # Debian 13 leaves these links to a package that is not extracted.
        for name in ("lib", "lib64"):
            if not (folder / name).exists():
                (folder / name).symlink_to(f"usr/{name}")
    for name in ("proc", "dev", "etc/ssl", "tmp"):
        (folder / name).mkdir(parents=True, exist_ok=True)


@pytest.mark.parametrize("system", ["only glibc 2.28", "bullseye", "trixie"])
def test_the_archive_runs_in_another_systems_root(system, unpacked, run_example, tmp_path, request):
    root = tmp_path / "root"
    make_root(system, root)
    shutil.move(unpacked("x86_64"), root / "freshet")
    enter = 'mount --rbind /proc "$0/proc" && mount --rbind /dev "$0/dev" && exec chroot "$0" "$@"'
    freshet = ["unshare", "--map-root-user", "--mount", "sh", "-c", enter, root]
    freshet.append("/freshet/bin/freshet")
    database = PostgresDatabase()
    request.addfinalizer(database.drop)

    run_example(freshet, "--db", "/tmp/freshet.db")
    run_example(freshet, "--db", database.url)

    certificate, _ = make_certificate(root)
    tls = ["--tls-cert", "/certificate.pem", "--tls-key", "/key.pem"]
    server = Server([*freshet, "serve", "--db", ":memory:", "--port", "0", *tls]).start()
    request.addfinalizer(server.close)

    def complaint():
        tail = [*freshet, "tail", "absent", "--endpoint", server.endpoint, "--no-follow"]
        return subprocess.run(tail, env={"PATH": os.environ["PATH"]}, capture_output=True).stderr

    assert b"certificate" in complaint()
    shutil.copy(certificate, root / "etc/ssl/cert.pem")
    assert b"absent" in complaint()
