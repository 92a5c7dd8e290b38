"""Starting and stopping, and every start that must be refused."""

import json
import os
import re
import socket
import sqlite3
import stat
from contextlib import closing

import pytest

from harness.cluster import free_port
from harness.load import Load
from harness.raw import fetch, refusal_to_start, run_freshet
from harness.tables import create_table


def test_status_describes_the_server_and_controls_are_off_by_default(launch, database, backend):
    server = launch("serve", "--db", database.url)
    assert server.endpoint.startswith("http://127.0.0.1:")
    assert fetch(server.endpoint, "/health").status == 200

    status = fetch(server.endpoint, "/_freshet/status").json
    assert status.keys() >= {"Version", "Backend", "Incarnation", "Now"}
    assert status["Backend"].lower().startswith(backend)
    assert status["Version"] in run_freshet("--version").stdout
    for route in ("clock", "sweep", "split", "rollover", "reset", "faults"):
        answer = server.account().request("POST", f"/_freshet/{route}", b"{}")
        assert 400 <= answer.status_code < 500
        assert "--test-controls" in json.loads(answer.content)["message"]


def test_the_environment_sets_flags_and_the_command_line_wins(launch, database):
    env = {"FRESHET_DB": database.url, "FRESHET_SHARDS": "2", "FRESHET_TEST_CONTROLS": "true"}
    server = launch("serve", env=env)
    assert len(create_table(server.account()).stream().shards()) == 2
    server.account().sweep()
    server.stop()
    assert database.row_counts()["shards"] == 2

    server = launch("serve", "--shards", 3, env=env)
    assert len(create_table(server.account()).stream().shards()) == 3


def test_the_default_database_is_a_private_file_in_the_working_folder(
    launch, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    create_table(launch("serve").account())
    modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()}
    assert "freshet.db" in modes
    assert set(modes.values()) == {0o600}


def test_a_database_in_memory_leaves_nothing(launch, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    server = launch("serve", "--db", ":memory:")
    table = create_table(server.account())
    table.put("a")
    assert table.events() == [("INSERT", "a")]
    server.restart()
    assert not table.exists()
    assert list(tmp_path.iterdir()) == []


def test_help_has_examples():
    for arguments in (["--help"], ["serve", "--help"]):
        done = run_freshet(*arguments)
        assert done.returncode == 0
        assert "freshet serve --" in done.stdout


def test_up_shows_no_default_for_what_a_template_sets():
    assert "--timeout DURATION=15m" in run_freshet("trigger", "--help").stdout
    assert "--timeout DURATION " in run_freshet("up", "--help").stdout


@pytest.mark.concurrent
def test_sigterm_answers_every_write_that_it_commits(serve):
    server = serve()
    table = create_table(server.account())
    with Load(table, faults=True) as load:
        load.wait_for_writes(100)
        assert server.stop() == 0
    server.start()
    load.check()
    assert len(table.records()) == len(load.acknowledged)


def test_sigterm_does_not_wait_for_idle_connections(serve):
    server = serve()
    server.account().dynamodb.list_tables()
    with socket.create_connection(("127.0.0.1", server.port)):
        assert server.stop() == 0


@pytest.mark.parametrize(
    ("flag", "value"),
    [
        ("--colour", "blue"),
        ("--port", "65536"),
        ("--port", "eighty"),
        ("--shards", "0"),
        ("--shards", "257"),
        ("--retention", "24"),
        ("--retention", "-1h"),
        ("--sweep-interval", "0s"),
        ("--ttl-interval", "0s"),
        ("--control-plane-delay", "1y"),
        ("--recreated-streams", "show"),
        ("--shard-ids", "random"),
        ("--sync", "off"),
    ],
)
def test_a_bad_flag_is_named_before_any_file_is_made(tmp_path, flag, value):
    assert flag in refusal_to_start(f"{flag}={value}", cwd=tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("flag", ["--credentials", "--tls-cert", "--tls-key"])
def test_an_empty_path_does_not_turn_a_protection_off(flag):
    assert flag in refusal_to_start("--db", ":memory:", flag, "")


def test_listening_beyond_loopback_needs_credentials_or_consent(tmp_path):
    # The database's folder is missing, so a server that passes the check stops before it listens.
    flags = ("--host", "0.0.0.0", "--db", tmp_path / "missing/freshet.db")
    credentials = tmp_path / "credentials"
    credentials.write_text("[a]\naws_access_key_id = ANN\naws_secret_access_key = hers\n")
    assert "--allow-anonymous" in refusal_to_start(*flags)
    assert "No such file" in refusal_to_start(*flags, "--allow-anonymous")
    assert "No such file" in refusal_to_start(*flags, "--credentials", credentials)


def test_a_bad_variable_is_refused_too():
    line = refusal_to_start("--db", ":memory:", env={"FRESHET_RETENTION": "soon"})
    assert "retention" in line.lower()


def test_a_busy_port_is_named(database):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        line = refusal_to_start("--db", database.url, "--port", port)
    assert str(port) in line
    assert "in use" in line


def test_each_postgres_host_gives_its_reason():
    ports = [free_port(), free_port()]
    hosts = ",".join(f"127.0.0.1:{port}" for port in ports)
    line = refusal_to_start("--db", f"postgresql://someone@{hosts}/shop")
    assert re.findall(r"port (\d+) failed", line) == [str(port) for port in ports]
    assert "Is the server running" not in line


def test_a_missing_folder_is_named(tmp_path):
    line = refusal_to_start("--db", tmp_path / "missing/freshet.db")
    assert str(tmp_path / "missing") in line
    assert "No such file or directory" in line


def test_an_unwritable_folder_is_named(tmp_path):
    tmp_path.chmod(0o500)
    without_privilege = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    line = refusal_to_start("--db", tmp_path / "freshet.db", wrapper=without_privilege)
    assert str(tmp_path) in line
    assert "Permission denied" in line


@pytest.mark.parametrize("kind", ["text", "another program's database"])
def test_a_foreign_file_is_refused_and_untouched(tmp_path, kind):
    file = tmp_path / "precious"
    if kind == "text":
        file.write_text("Dear diary,\n" * 500)
    else:
        with closing(sqlite3.connect(file)) as connection:
            connection.execute("CREATE TABLE recipes (name TEXT)")
    before = file.read_bytes()

    line = refusal_to_start("--db", file)
    assert str(file) in line
    assert re.search("not a (usable )?Freshet database", line)
    assert file.read_bytes() == before
    assert list(tmp_path.iterdir()) == [file]


def test_a_file_has_one_server_by_any_of_its_names(launch, tmp_path):
    file, link = tmp_path / "freshet.db", tmp_path / "link.db"
    table = create_table(launch("serve", "--db", file).account())
    link.symlink_to(file)
    for name in (file, link):
        assert "another" in refusal_to_start("--db", name).lower()
    table.put("a")
    assert table.events() == [("INSERT", "a")]


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://someone:hunter2@127.0.0.1:{port}/shop",
        "postgres://127.0.0.1:{port}/shop?password=hunter2",
        "postgresql://someone:hunter2%zz@127.0.0.1:{port}/shop",
        "postgresql://someone:hunter2@[::1:{port}/shop",
        "mysql://someone:hunter2@127.0.0.1:{port}/shop",
    ],
)
def test_an_unusable_database_url_is_refused_without_its_password(url):
    line = refusal_to_start("--db", url.format(port=free_port()))
    assert "postgresql" in line.lower()
    assert "hunter2" not in line
    assert "***" not in line
