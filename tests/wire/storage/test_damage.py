"""Stored bytes that have changed: the answers, the log, `freshet check` and the way out."""

import json
import time

import pytest

from harness.checks import eventually
from harness.raw import assert_sound, call, run_freshet
from harness.tables import create_table, item


def cut(database, sql_table, containing):
    """Cuts 20 bytes off each value that has that text."""
    rows = database.sql(f"SELECT table_id, key, value FROM {sql_table}")
    for table_id, key, value in rows:
        if containing in bytes(value):
            statement = f"UPDATE {sql_table} SET value = ? WHERE table_id = ? AND key = ?"
            database.sql(statement, bytes(value)[:-20], table_id, key)


def zero_leaves_with(file, text, count):
    """Zeroes that many of the pages whose rows have the text, and returns what they held."""
    page_bytes, leaf_types = 4096, (10, 13)
    contents = bytearray(file.read_bytes())
    pages = (slice(start, start + page_bytes) for start in range(0, len(contents), page_bytes))
    leaves = [
        page for page in pages if contents[page.start] in leaf_types and text in contents[page]
    ]
    lost = b""
    for page in (leaves[number * len(leaves) // count] for number in range(count)):
        lost += contents[page]
        contents[page] = bytes(page_bytes)
    file.write_bytes(contents)
    return lost.decode("latin-1")


@pytest.fixture
def damaged(serve, database):
    """A server whose table `orders` has the items "sound" and "broken". The second is damaged."""
    server = serve("--shards", 1)
    table = create_table(server.account())
    table.put_many(["sound", "broken"], total=1)
    server.stop()
    cut(database, "items", b"broken")
    cut(database, "records", b"broken")
    server.start()
    return server, table


def test_every_way_to_a_damaged_row_is_a_500_that_the_log_explains(damaged):
    server, table = damaged
    key = {"TableName": "orders", "Key": item("broken")}
    values = {"ExpressionAttributeValues": {":id": {"S": "broken"}}}
    requests = [
        ("GetItem", key),
        ("GetItem", key | {"ProjectionExpression": "id"}),
        ("DeleteItem", key),
        ("UpdateItem", key),
        ("PutItem", {"TableName": "orders", "Item": item("broken")}),
        ("Query", {"TableName": "orders", "KeyConditionExpression": "id = :id"} | values),
        ("Scan", {"TableName": "orders", "FilterExpression": "absent = :id"} | values),
        ("Scan", {"TableName": "orders", "Select": "COUNT"}),
        ("BatchGetItem", {"RequestItems": {"orders": {"Keys": [item("broken")]}}}),
        ("TransactGetItems", {"TransactItems": [{"Get": key}]}),
        ("TransactWriteItems", {"TransactItems": [{"Delete": key}]}),
        ("ExecuteStatement", {"Statement": "SELECT * FROM orders"}),
        ("GetRecords", {"ShardIterator": table.stream().iterator()}),
    ]
    for operation, body in requests:
        answer = call(table.account, operation, body)
        assert (operation, answer.status, answer.error) == (operation, 500, "InternalServerError")
        (line,) = (
            each for each in server.log.splitlines() if answer.headers["x-amzn-RequestId"] in each
        )
        assert "table orders" in line

    table.put("sound", total=2)
    create_table(table.account, "other").put("a")


def test_check_names_the_table_and_changes_nothing(damaged, database):
    server, table = damaged
    owner = f"table orders ({table.describe()['TableId']}): "
    served = run_freshet("check", "--db", database.url)
    server.stop()
    before = database.contents()
    done = run_freshet("check", "--db", database.url)

    assert (done.returncode, done.stdout) == (served.returncode, served.stdout)
    *faults, summary = done.stdout.splitlines()
    assert done.returncode == 1
    assert [fault.startswith(owner) for fault in faults] == [True, True]
    assert summary == "Checked 1 table, 1 item and 1 stream record: 2 faults"
    assert database.contents() == before


def test_the_manuals_way_out_of_damage_works(damaged, database):
    _, table = damaged
    saved = run_freshet("salvage", "--db", database.url, table.describe()["TableId"])
    assert saved.stderr == "Printed 1 sound item, and passed over 1 damaged one\n"

    table.delete()
    create_table(table.account)
    for line in saved.stdout.splitlines():
        table.account.dynamodb.put_item(TableName="orders", **json.loads(line))
    table.account.sweep()

    assert table.items() == {"sound": item("sound", total=1)}
    assert_sound(database.url)


def test_a_damaged_item_does_not_keep_the_others_from_expiring(damaged):
    _, table = damaged
    now = int(time.time())
    table.put("sound", expires=now - 10)
    specification = {"Enabled": True, "AttributeName": "expires"}
    table.account.dynamodb.update_time_to_live(
        TableName="orders", TimeToLiveSpecification=specification
    )

    key = {"TableName": "orders", "Key": item("sound")}
    eventually(lambda: "Item" not in table.account.dynamodb.get_item(**key))


def test_a_damaged_page_is_reported_and_salvage_goes_round_it(launch, tmp_path):
    file = tmp_path / "freshet.db"
    server = launch("serve", "--db", file)
    table = create_table(server.account(), StreamSpecification=None)
    written = [f"key-{number}" for number in range(1000)]
    table.put_many(written, total=1)
    create_table(server.account(), "other").put("a")
    table_id = table.describe()["TableId"]
    server.stop()
    lost = zero_leaves_with(file, b'"key-', 1)
    server.start()

    assert call(table.account, "Scan", {"TableName": "orders"}).status == 500
    assert table_id in server.log
    server.stop()
    checked = run_freshet("check", "--db", file)
    assert checked.returncode == 1
    assert f"table orders ({table_id}): a page of items" in checked.stdout
    assert "Checked 2 tables" in checked.stdout

    saved = run_freshet("salvage", "--db", file, table_id)
    keys = [json.loads(line)["Item"]["id"]["S"] for line in saved.stdout.splitlines()]
    assert [key for key in written if f'"{key}"' not in lost and keys.count(key) != 1] == []
    assert len(keys) < 1000
    assert "More were lost" in saved.stderr


def test_salvage_finds_the_items_between_damaged_pages_of_one_partition(launch, tmp_path):
    file = tmp_path / "freshet.db"
    server = launch("serve", "--db", file)
    roles = {"id": "HASH", "sort": "RANGE"}
    table = create_table(
        server.account(),
        KeySchema=[{"AttributeName": name, "KeyType": role} for name, role in roles.items()],
        AttributeDefinitions=[{"AttributeName": name, "AttributeType": "S"} for name in roles],
        StreamSpecification=None,
    )
    with table.account.resource.Table("orders").batch_writer() as batch:
        for number in range(2000):
            batch.put_item({"id": "one", "sort": f"key-{number:05}", "text": "x" * 100})
    table_id = table.describe()["TableId"]
    server.stop()
    lost = zero_leaves_with(file, b'"key-', 4)

    saved = run_freshet("salvage", "--db", file, table_id).stdout
    keys = [f'"key-{number:05}"' for number in range(2000)]
    assert [key for key in keys if key not in lost and saved.count(key) != 1] == []


def test_a_table_with_a_damaged_definition_can_be_deleted(serve, database):
    server = serve()
    table = create_table(server.account())
    table.put("a")
    server.stop()
    database.sql("UPDATE tables SET value = ?", b"{")
    server.start()

    assert call(table.account, "DescribeTable", {"TableName": "orders"}).status == 500
    assert "table orders" in run_freshet("check", "--db", database.url).stdout
    table.delete()
    table.account.sweep()
    assert database.row_counts()["items"] == 0
    assert_sound(database.url)


def test_check_and_salvage_refuse_what_they_cannot_read(serve, database, tmp_path):
    (tmp_path / "notes").write_text("somebody's notes")
    refusals = [
        (run_freshet("check", "--db", tmp_path / "missing.db"), "unable to open"),
        (run_freshet("check", "--db", tmp_path / "notes"), "Freshet database"),
        (run_freshet("check", "--db", ":memory:"), "in memory"),
    ]
    serve()
    refusals.append((run_freshet("salvage", "--db", database.url, "orders"), "no table has the id"))

    for done, cause in refusals:
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
        assert cause in done.stderr
    assert not (tmp_path / "missing.db").exists()
