"""Restoring a table to a point in time."""

import math
import random
from datetime import timedelta

from harness.archive import dump, restore
from harness.checks import refused
from harness.data import definitions, index
from harness.databases import SqliteDatabase
from harness.raw import run_freshet
from harness.tables import Table, create_table, item
from harness.transfers import (
    DAY,
    HOUR,
    back_up,
    recovery_of,
    restore_backup,
    restore_to,
    set_recovery,
)


def next_second(account):
    """Moves the clock on, and returns a whole second that lies between earlier and later writes."""
    return math.floor(account.advance(2))


def test_a_table_is_restored_to_any_second_long_after_its_stream_is_trimmed(account, orders):
    chance = random.Random(7)
    moments = {next_second(account): {}}
    for serial in range(12):
        for key in chance.sample("abcdef", 3):
            orders.remove(key) if chance.random() < 0.3 else orders.put(key, serial=serial)
        moments[next_second(account)] = orders.items()
        account.advance(chance.choice([0, HOUR, 2 * DAY]))
    account.advance(3 * DAY)
    assert orders.records() == []

    for time, items in moments.items():
        assert restore_to(orders, time, f"at-{time}").items() == items
    assert restore_to(orders).items() == orders.items()


def test_the_window_moves_on_and_history_is_trimmed_behind_it(account, orders, database):
    set_recovery(orders, RecoveryPeriodInDays=2)
    orders.put("a", n=1)
    early = next_second(account)
    orders.put("a", n=2)
    account.advance(DAY)
    later = next_second(account)
    orders.put("a", n=3)
    rows = database.row_counts()["history"]

    account.advance(DAY + HOUR)
    window = recovery_of(orders)
    span = window["LatestRestorableDateTime"] - window["EarliestRestorableDateTime"]
    assert span == timedelta(days=2)
    assert database.row_counts()["history"] == rows / 3
    assert restore_to(orders, later).items() == {"a": item("a", n=2)}
    set_recovery(orders, RecoveryPeriodInDays=35)
    for time in (early, later + 100 * DAY):
        with refused("InvalidRestoreTimeException", "must be within EarliestRestorableDateTime"):
            restore_to(orders, time, "refused")

    set_recovery(orders, False)
    account.sweep()
    assert database.row_counts()["history"] == 0
    set_recovery(orders)
    with refused("InvalidRestoreTimeException"):
        restore_to(orders, later, "refused")


def test_a_restore_has_the_indexes_of_today_and_the_items_that_have_expired(account, orders):
    orders.set_expiry("until")
    orders.put("a", rank=1, until=int(account.advance(0)) + HOUR)
    before = next_second(account)
    account.advance(2 * HOUR)
    assert orders.items() == {}
    account.dynamodb.update_table(
        TableName="orders",
        AttributeDefinitions=definitions(["rank"], {"rank": "N"}),
        GlobalSecondaryIndexUpdates=[{"Create": index("by-rank", "rank")}],
    )
    restored = restore_to(orders, before)
    account.sweep()
    assert account.dynamodb.scan(TableName="restored", IndexName="by-rank")["Count"] == 1
    assert recovery_of(restored) == {"PointInTimeRecoveryStatus": "DISABLED"}


def test_a_successor_does_not_inherit_its_names_past(account, orders):
    orders.put("old")
    before = next_second(account)
    account.advance(HOUR)
    orders.delete()
    successor = create_table(account)
    with refused("PointInTimeRecoveryUnavailableException", "not enabled for table 'orders'"):
        restore_to(successor, before)
    set_recovery(successor)
    with refused("InvalidRestoreTimeException"):
        restore_to(successor, before)


def test_a_bad_restore_is_refused(freshet):
    table = create_table(freshet)
    set_recovery(table)
    source, latest = {"SourceTableName": "orders"}, {"UseLatestRestorableTime": True}
    both_sources = source | {"SourceTableArn": table.describe()["TableArn"]}
    for arguments, code, message in [
        (both_sources | latest, "ValidationException", "Must provide exactly one of"),
        (source, "ValidationException", "Either one of RestoreDateTime"),
        (source | latest | {"RestoreDateTime": 1}, "ValidationException", "Both RestoreDateTime"),
        ({"SourceTableName": "absent"} | latest, "TableNotFoundException", "not found: absent"),
        (source | latest, "TableAlreadyExistsException", "Table already exists: orders"),
    ]:
        with refused(code, message):
            freshet.dynamodb.restore_table_to_point_in_time(TargetTableName="orders", **arguments)


def test_a_copy_of_the_database_carries_backups_and_history(orders, database, new_database, launch):
    orders.put("a", n=1)
    arn = back_up(orders)
    orders.put("a", n=2)
    middle = next_second(orders.account)
    orders.remove("a")
    copy = new_database()
    if isinstance(database, SqliteDatabase):
        assert run_freshet("backup", "--db", database.url, copy.url).returncode == 0
    else:
        restore(copy, dump(database))

    server = launch("serve", "--db", copy.url)
    account = server.account(orders.account.access_key)
    assert restore_backup(account, arn, "first").items() == {"a": item("a", n=1)}
    assert restore_to(Table(account), middle, "second").items() == {"a": item("a", n=2)}
    server.stop()
    copy.drop()
