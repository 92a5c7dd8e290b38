"""Memory and disk: what is refused, what is freed, and what happens when they run out."""

import sqlite3
from contextlib import closing
from itertools import count

import pytest

from harness.checks import eventually
from harness.raw import call
from harness.tables import create_table, item
from pytest_freshet import Server
from pytest_freshet.server import find_binary


def put_text(table, keys, length):
    puts = [{"PutRequest": {"Item": item(key) | {"text": {"S": "x" * length}}}} for key in keys]
    return call(table.account, "BatchWriteItem", {"RequestItems": {table.name: puts}})


def huge_numbers(how_many):
    return {"L": [{"N": "1E125"}] * how_many}


def table_with_20_indexes(account, projection="ALL"):
    key = [{"AttributeName": "id", "KeyType": "HASH"}]
    indexes = [
        {"IndexName": f"index{n}", "KeySchema": key, "Projection": {"ProjectionType": projection}}
        for n in range(20)
    ]
    return create_table(account, GlobalSecondaryIndexes=indexes)


def test_text_that_grows_when_stored_is_taken(freshet):
    puts = [
        {"PutRequest": {"Item": item(key) | {"text": {"S": "\n" * 390_000}}}}
        for key in "abcdefghijklmno"
    ]
    table_with_20_indexes(freshet, "KEYS_ONLY")
    assert call(freshet, "BatchWriteItem", {"RequestItems": {"orders": puts}}).status == 200


def test_numbers_that_would_swell_past_the_limits_are_refused(freshet):
    table = table_with_20_indexes(freshet)

    def put(keys, how_many):
        items = [item(key) | {"list": huge_numbers(how_many)} for key in keys]
        puts = [{"PutRequest": {"Item": each}} for each in items]
        return call(freshet, "BatchWriteItem", {"RequestItems": {"orders": puts}})

    update = {
        "TableName": "orders",
        "Key": item("a"),
        "UpdateExpression": "SET more = :more",
        "ExpressionAttributeValues": {":more": huge_numbers(2_000)},
    }
    assert put("a", 30_000).status == 200
    for answer, limit in [
        (put("bcde", 130_000), "4 MB"),
        (call(freshet, "UpdateItem", update), "4 MB"),
        (put("bcde", 30_000), "256 MB"),
    ]:
        assert answer.error == "ValidationException"
        assert f"limit of {limit}" in answer.message
    assert table.describe()["ItemCount"] == 1


def test_reset_frees_the_records_too(serve, database):
    account = serve("--sweep-interval", "1d").account()
    empty = database.row_counts()
    assert put_text(create_table(account), "abc", 80_000).status == 200
    account.reset()
    eventually(lambda: database.row_counts() == empty)


@pytest.fixture
def capped_account():
    """An account on a server in memory, under a real limit of 500 MB."""
    command = ["prlimit", "--as=524288000", find_binary(), "serve", "--db", ":memory:"]
    server = Server([*command, "--test-controls"], {"FRESHET_PORT": "0"}).start()
    yield server, server.account()
    server.close()


def test_a_suite_that_resets_can_write_far_more_than_fits_in_memory(capped_account):
    _, account = capped_account
    for _ in range(150):
        assert put_text(create_table(account), map(str, range(25)), 80_000).status == 200
        account.reset()


def test_a_request_that_used_up_memory_leaves_room_for_the_next(capped_account):
    _, account = capped_account
    assert put_text(table_with_20_indexes(account), map(str, range(25)), 390_000).status == 500
    account.reset()

    table = create_table(account)
    for batch in range(25):
        assert put_text(table, (f"{batch}-{n}" for n in range(2)), 390_000).status == 200


@pytest.mark.parametrize("length", [20_000, 390_000])
def test_a_full_memory_refuses_writes_and_still_reads_and_deletes(capped_account, length):
    server, account = capped_account
    table = create_table(account)
    for batch in count():
        answer = put_text(table, (f"{batch}-{number}" for number in range(25)), length)
        if answer.status != 200:
            break
    assert answer.error == "InternalServerError"
    assert "out of memory" in server.log
    assert batch * 25 * length > 50 << 20

    key = {"TableName": "orders", "Key": item("0-0")}
    for operation, body in [
        ("GetItem", key),
        ("Scan", {"TableName": "orders"}),
        ("Scan", {"TableName": "orders", "FilterExpression": "attribute_exists(id)"}),
        ("BatchGetItem", {"RequestItems": {"orders": {"Keys": [item("0-1"), item("0-2")]}}}),
        ("GetRecords", {"ShardIterator": table.stream().iterator()}),
        ("DeleteItem", key),
    ]:
        assert (operation, call(account, operation, body).status) == (operation, 200)
    assert table.describe()["ItemCount"] == batch * 25 - 1

    account.reset()
    table = create_table(account)
    eventually(lambda: put_text(table, "abc", length).status == 200)


def test_the_server_warns_of_a_log_that_another_program_keeps_from_being_reset(launch, tmp_path):
    server = launch("serve", "--db", tmp_path / "freshet.db", "--sync", "normal")
    table = create_table(server.account())

    def write_80_megabytes():
        for batch in range(8):
            assert put_text(table, (f"{batch}-{n}" for n in range(25)), next(lengths)).status == 200

    lengths = count(200_000)
    write_80_megabytes()
    assert "WAL" not in server.log
    assert (tmp_path / "freshet.db-wal").stat().st_size < 50 << 20

    with closing(sqlite3.connect(f"file:{tmp_path}/freshet.db?mode=ro", uri=True)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM items").fetchall()
        write_80_megabytes()
    assert 1 <= server.log.count("cannot be reset") <= 2
