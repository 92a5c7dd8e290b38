"""Deleting a table, with a crash at the worst moment."""

from harness.checks import eventually, refused
from harness.raw import assert_sound
from harness.tables import create_table, table_definition

INDEXED = {
    "AttributeDefinitions": [
        {"AttributeName": "id", "AttributeType": "S"},
        {"AttributeName": "rank", "AttributeType": "N"},
    ],
    "GlobalSecondaryIndexes": [
        {
            "IndexName": "by-rank",
            "KeySchema": [{"AttributeName": "rank", "KeyType": "HASH"}],
            "Projection": {"ProjectionType": "ALL"},
        }
    ],
}


def test_a_deleting_table_holds_its_name_across_a_crash(serve):
    server = serve("--control-plane-delay", "1h")
    account = server.account()
    account.dynamodb.create_table(**table_definition())
    account.advance(3601)
    account.dynamodb.delete_table(TableName="orders")
    server.kill()
    server.start()

    assert account.dynamodb.describe_table(TableName="orders")["Table"]["TableStatus"] == "DELETING"
    with refused("ResourceInUseException"):
        account.dynamodb.create_table(**table_definition())
    with refused("ResourceNotFoundException"):
        account.dynamodb.put_item(TableName="orders", Item={"id": {"S": "a"}})
    account.advance(3601)
    account.dynamodb.create_table(**table_definition())


def test_a_purge_resumes_after_a_crash_and_spares_the_namesake(serve, database):
    server = serve("--sync", "normal")
    table = create_table(server.account(), **INDEXED)
    table.put_many(map(str, range(2500)), rank=1)
    # Hiding some of its rows keeps the purge from finishing before the crash.
    database.sql("ALTER TABLE index_entries RENAME TO hidden")
    table.account.dynamodb.delete_table(TableName=table.name)
    server.kill()
    database.sql("ALTER TABLE hidden RENAME TO index_entries")
    assert database.row_counts()["index_entries"] == 2500

    server.start()
    create_table(table.account, **INDEXED).put("0", rank=2)
    eventually(lambda: [database.row_counts()[t] for t in ("items", "index_entries")] == [1, 1])
    assert table.items() == {"0": {"id": {"S": "0"}, "rank": {"N": "2"}}}
    assert table.events() == [("INSERT", "0")]
    assert_sound(database.url)
