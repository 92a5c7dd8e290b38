"""The upgrade from format 1, of a database that was in use, is large, or is damaged.

The last release of that format wrote `unfinished-1`. Its table `building` has 150 items and an
index whose backfill has entered 128 of them, and its deleted table `purging` has 22 items left to
purge. The token, the iterator and the trigger's checkpoint belong to `orders`, and were issued with
the clock set decades ahead, so that they are still good.
"""

import json
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness.archive import ACCOUNT, TIMELESS, restore
from harness.raw import assert_sound, call, run_freshet
from harness.tables import Table, events, item
from harness.transfers import recovery_of, restore_to
from pytest_freshet.server import find_binary

UNFINISHED = Path(__file__).with_name("unfinished-1")


@pytest.fixture
def given_out(backend, database):
    """Restores the database, and returns what its clients hold."""
    restore(database, (UNFINISHED / f"{backend}.sql").read_text())
    return json.loads((UNFINISHED / f"{backend}.json").read_text())


def test_jobs_in_mid_run_go_on(given_out, serve, database):
    assert database.row_counts()["index_entries"] == 128
    account = serve(*TIMELESS).account(ACCOUNT)
    account.sweep()

    assert account.dynamodb.scan(TableName="building", IndexName="by-rank")["Count"] == 150
    assert database.row_counts()["items"] == 150 + len(Table(account).items())
    assert_sound(database.url)


def test_tokens_iterators_and_checkpoints_stay_good(given_out, serve, tmp_path):
    server = serve(*TIMELESS)
    orders = Table(server.account(ACCOUNT))
    orders.put("token", total=2)

    assert call(orders.account, "TransactWriteItems", given_out["transaction"]).status == 200
    assert orders.items()["token"] == item("token", total=2)
    unread = [("INSERT", "unread"), ("MODIFY", "token")]
    assert events(orders.stream().page(given_out["iterator"])["Records"]) == unread

    (tmp_path / "checkpoint").write_text(given_out["checkpoint"])
    flags = ["--endpoint", server.endpoint, "--checkpoint", tmp_path / "checkpoint", "--no-follow"]
    keys = {"AWS_ACCESS_KEY_ID": ACCOUNT, "AWS_SECRET_ACCESS_KEY": "x", "AWS_REGION": "us-east-1"}
    done = run_freshet("trigger", "orders", "--exec", "cat", *flags, env=keys)
    assert events(json.loads(done.stdout)["Records"]) == unread


def test_a_table_that_had_recovery_on_starts_its_window_at_the_upgrade(given_out, serve, database):
    for key, value in database.sql("SELECT key, value FROM tables"):
        table = json.loads(bytes(value))
        table["spec"]["inert"] |= {"recovery_since": 1_000_000, "recovery_days": 7}
        database.sql("UPDATE tables SET value = ? WHERE key = ?", json.dumps(table).encode(), key)
    ((offset,),) = database.sql("SELECT value FROM counters WHERE key = ?", b"clock_offset")
    before = time.time() + int(bytes(offset)) / 1e6
    orders = Table(serve(*TIMELESS).account(ACCOUNT))

    window = recovery_of(orders)
    assert window["RecoveryPeriodInDays"] == 7
    assert window["EarliestRestorableDateTime"].timestamp() >= before - 1
    items = orders.items()
    orders.put("later")
    assert restore_to(orders, window["EarliestRestorableDateTime"]).items() == items


def test_check_does_not_upgrade(given_out, database):
    before = database.contents()
    done = run_freshet("check", "--db", database.url)
    assert done.returncode == 1
    assert "older format" in done.stderr
    assert database.contents() == before


def test_an_item_that_was_damaged_before_gets_no_checksum(given_out, serve, database):
    for key, value in database.sql("SELECT key, value FROM items"):
        if b"unread" in bytes(value):
            database.sql("UPDATE items SET value = ? WHERE key = ?", bytes(value)[:-3], key)
    server = serve(*TIMELESS)
    account = server.account(ACCOUNT)

    assert "table orders" in server.log
    assert call(account, "GetItem", {"TableName": "orders", "Key": item("unread")}).status == 500
    assert call(account, "GetItem", {"TableName": "orders", "Key": item("token")}).status == 200


@pytest.mark.parametrize("line", ["Upgrading the database", "rows so far"])
def test_an_upgrade_that_is_killed_changes_nothing(given_out, backend, serve, database, line):
    as_key = "CAST(n AS BLOB)" if backend == "sqlite" else "int8send(n)"
    database.sql(
        "WITH RECURSIVE numbers (n) AS"
        " (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 200000)"
        f" INSERT INTO tokens SELECT '', {as_key}, value FROM numbers, tokens"
    )
    before = database.contents()

    command = [find_binary(), "serve", "--db", database.url, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as upgrading:
        assert any(line in logged for logged in upgrading.stderr)
        upgrading.send_signal(signal.SIGKILL)
    assert database.contents() == before

    server = serve(*TIMELESS)
    assert "Rewrote all" in server.log
    assert len(Table(server.account(ACCOUNT)).items()) == 3
    assert_sound(database.url)
