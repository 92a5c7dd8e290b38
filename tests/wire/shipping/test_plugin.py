"""The pytest plugin, installed from a git URL and used in a project elsewhere."""

import os
import shutil
import sys

import pytest

from harness.checkout import snippets
from harness.killing import check_that_killing_stops_servers
from harness.tables import create_table, events
from pytest_freshet.server import clean_environment, find_binary

GUIDE_TESTS = snippets("docs/pytest.md", "python")[0]


def test_the_guides_tests_pass_in_parallel(run_pytest):
    assert "4 passed in" in run_pytest(GUIDE_TESTS, "--numprocesses=2")


def test_the_example_of_a_conflict_between_regions_passes(run_pytest):
    (example,) = snippets("docs/global-tables.md", "python")
    assert "1 passed" in run_pytest(f"{GUIDE_TESTS}\n{example}", "-k", "last_writer")


def test_a_server_is_reused_until_its_clock_moves(run_pytest, tmp_path):
    (tmp_path / "pytest.ini").write_text(snippets("docs/pytest.md", "ini")[-1])
    tests = """
seen = []

def test_first(freshet, orders):
    seen.append(freshet)
    assert len(freshet.reader("orders").shards()) == 1

def test_second(freshet):
    assert freshet.endpoint == seen[0].endpoint
    assert freshet.access_key != seen[0].access_key
    assert seen[0].dynamodb.list_tables()["TableNames"] == []
    freshet.advance(86400)

def test_third(freshet):
    assert freshet.advance(1) < time.time() + 3600
"""
    # The variable is meant for the user's own server, and would make the table's creation slow.
    assert "7 passed in" in run_pytest(GUIDE_TESTS + tests, FRESHET_CONTROL_PLANE_DELAY="1h")


def test_a_failed_test_prints_its_last_failed_calls(run_pytest):
    test = """
def test_fails(orders):
    orders.put_item(Item={"id": "a", "stage": "shipped"})
    orders.delete_item(Key={"id": "a"}, Expected={"stage": {"Value": "placed"}})
"""
    output = run_pytest(GUIDE_TESTS + test, "-k", "test_fails")
    assert "Freshet's last failed calls" in output
    assert 'FailedException: stage = "placed" is false: stage is "shipped"' in output


def test_a_running_server_is_used_but_its_clock_and_other_accounts_are_not(run_pytest, serve):
    server = serve()
    bystander = create_table(server.account())
    output = run_pytest(GUIDE_TESTS, FRESHET_ENDPOINT=server.endpoint, FRESHET_BINARY=os.devnull)

    assert "1 failed, 3 passed in" in output
    assert "FreshetError: Moving the clock would affect everyone" in output
    assert bystander.exists()


@pytest.mark.parametrize(
    ("flags", "advice"),
    [(["--test-controls", "--shared"], "without --shared"), ([], "with --test-controls")],
)
def test_an_unfit_server_is_refused_and_keeps_its_tables(
    run_pytest, launch, database, flags, advice
):
    server = launch("serve", "--db", database.url, *flags)
    bystander = create_table(server.account())
    output = run_pytest("def test(freshet): pass", FRESHET_ENDPOINT=server.endpoint)

    assert "1 error in" in output
    assert "passed" not in output
    assert f"Start it {advice}" in output
    assert bystander.exists()


def test_an_endpoint_that_gives_no_status_is_refused(run_pytest, freshet):
    output = run_pytest("def test(freshet): pass", FRESHET_ENDPOINT=f"{freshet.endpoint}/elsewhere")
    assert "must be Freshet, without --credentials" in output


def test_a_server_that_cannot_start_says_why(run_pytest):
    test = "def test(freshet): pass"
    assert "set FRESHET_BINARY to its path" in run_pytest(test, FRESHET_BINARY="no-such-program")
    output = run_pytest(test, "--override-ini=freshet_args=--retention soon")
    assert "Freshet did not start" in output
    assert "--retention" in output


def test_the_program_is_the_variables_or_else_the_packages_or_else_the_paths(
    run_pytest, site, tmp_path
):
    test = "def test(freshet): pass"
    (tmp_path / "freshet").symlink_to(find_binary())
    copy = shutil.copytree(site, tmp_path / "site")
    variables = {"PYTHONPATH": str(copy), "PATH": str(tmp_path)}
    assert "1 passed" in run_pytest(test, FRESHET_BINARY="", **variables)

    packaged = copy / "pytest_freshet/program/bin/freshet"
    packaged.parent.mkdir(parents=True)
    packaged.write_text("#!/bin/sh\necho the packaged program >&2")
    packaged.chmod(0o755)
    assert "the packaged program" in run_pytest(test, FRESHET_BINARY="", **variables)
    assert "1 passed" in run_pytest(test, **variables)


@pytest.mark.parametrize(("workers", "servers"), [(0, 1), (2, 2)])
def test_a_killed_run_leaves_no_server(site, tmp_path, workers, servers):
    (tmp_path / "test_user.py").write_text("""
import pathlib, time, pytest

@pytest.mark.parametrize("name", ["first", "second"])
def test(freshet, name):
    pathlib.Path(f"{name}.arrived").write_text(freshet.endpoint)
    time.sleep(120)
""")
    command = [sys.executable, "-m", "pytest", f"--numprocesses={workers}"]
    env = clean_environment() | {"PYTHONPATH": str(site), "FRESHET_BINARY": find_binary()}
    check_that_killing_stops_servers(command, tmp_path, env, servers)


def test_a_forked_child_does_not_keep_a_killed_runs_server(site, tmp_path):
    script = """
import os, pathlib, signal
from pytest_freshet import Server
server = Server.serve()
if os.fork() == 0:
    pathlib.Path("child.arrived").write_text(server.endpoint)
signal.pause()
"""
    env = clean_environment() | {"PYTHONPATH": str(site), "FRESHET_BINARY": find_binary()}
    check_that_killing_stops_servers([sys.executable, "-c", script], tmp_path, env, servers=1)


def test_records_reads_through_empty_pages(freshet):
    table = create_table(freshet, tags={"freshet:shards": "1"})
    table.put("a")
    freshet.control("faults", {"EmptyPages": 3})
    assert events(freshet.records("orders")) == [("INSERT", "a")]

    freshet.rollover("orders")
    table.put("b")
    freshet.control("faults", {"EmptyPages": 3})
    assert events(freshet.records("orders")) == [("INSERT", "a"), ("INSERT", "b")]


def test_a_reader_keeps_its_place_when_the_clock_moves(serve):
    account = serve("--shard-lifetime", "0s").account()
    table = create_table(account, tags={"freshet:shards": "1"})
    reader = account.reader("orders")
    assert reader.read() == []
    for key in "ab":
        table.put(key)
        account.advance(3600)
        assert events(reader.read()) == [("INSERT", key)]

    table.put("trimmed")
    account.advance(25 * 3600)
    table.put("kept")
    assert events(reader.read()) == [("INSERT", "kept")]
