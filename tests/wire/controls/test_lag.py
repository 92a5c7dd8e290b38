"""Reads, indexes and streams that stand still, or trail behind."""

from harness.checks import refused
from harness.data import data_table, typed, values
from harness.raw import assert_sound
from harness.tables import create_table, events
from harness.vectors import create_vector_table, vector_index

KEY = {"id": "a", "at": "1"}


def lag(account, of, **members):
    account.control("lag", {"TableName": "orders", "Of": of} | (members or {"Hold": True}))


def order(state, **key):
    return KEY | {"state": state, "bay": state} | key


def states(table, **arguments):
    return sorted(found["state"] for found in table.scan(**arguments))


def test_held_reads_see_the_past_and_all_else_the_present(freshet, dynamodb, orders):
    orders.store(order("placed"), order("gone", at="2"))
    lag(freshet, "reads")
    orders.store(order("paid"), order("new", at="3"))
    orders.call("delete_item", Key=typed(id="a", at="2"))
    lag(freshet, "reads")
    freshet.sweep()

    def by_each_route(consistent):
        keys = [typed(id="a", at=at) for at in "123"]
        mode = {"ConsistentRead": consistent}
        batch = dynamodb.batch_get_item(RequestItems={"orders": {"Keys": keys} | mode})
        answers = [orders.call("get_item", Key=key, **mode) for key in keys]
        partition = {"KeyConditionExpression": "id = :a", **values(a="a"), **mode}
        return [
            sorted(found["state"]["S"] for found in items)
            for items in [
                [answer["Item"] for answer in answers if "Item" in answer],
                batch["Responses"]["orders"],
                orders.call("scan", **mode)["Items"],
                orders.call("query", ScanIndexForward=False, **partition)["Items"],
                orders.call("query", IndexName="byBay", **partition)["Items"],
                dynamodb.execute_statement(Statement="SELECT * FROM orders", **mode)["Items"],
            ]
        ]

    assert by_each_route(consistent=False) == [["gone", "placed"]] * 6
    assert by_each_route(consistent=True) == [["new", "paid"]] * 6
    get = {"Get": {"TableName": "orders", "Key": typed(**KEY)}}
    [response] = dynamodb.transact_get_items(TransactItems=[get])["Responses"]
    assert response["Item"] == typed(**order("paid"))
    orders.call("update_item", Key=typed(**KEY), ConditionExpression="bay = :b", **values(b="paid"))

    lag(freshet, "reads", Hold=False)
    assert by_each_route(consistent=False) == [["new", "paid"]] * 6


def test_held_indexes_stand_still_but_local_ones_do_not(freshet, orders):
    orders.store(order("placed"))
    lag(freshet, "indexes")
    orders.store(order("paid"), order("new", at="2"))
    assert states(orders, IndexName="byState") == ["placed"]
    assert states(orders) == states(orders, IndexName="byBay") == ["new", "paid"]
    lag(freshet, "indexes", Hold=False)
    assert states(orders, IndexName="byState") == ["new", "paid"]


def test_a_held_vector_index_stands_still(freshet, dynamodb):
    create_vector_table(freshet, vector_index())

    def put(key, *vector):
        dynamodb.put_item(TableName="orders", Item=typed(id=key, v=list(vector)))

    def nearest():
        query = [{"N": n} for n in "100"]
        found = dynamodb.search_vectors(
            TableName="orders", IndexName="near", SearchVector=query, TopK=9
        )
        return [(each["Item"]["id"]["S"], each["Score"]) for each in found["SearchResults"]]

    put("a", 1, 0, 0)
    lag(freshet, "indexes")
    put("a", 0, 1, 0)
    put("b", 1, 0, 0)
    assert nearest() == [("a", 0)]
    lag(freshet, "indexes", Hold=False)
    assert nearest() == [("b", 0), ("a", 1)]


def test_a_held_stream_catches_up_in_order_through_a_split(freshet):
    table = create_table(freshet, tags={"freshet:shards": "1", "freshet:hot-tier": "1MB"})
    table.put("a")
    lag(freshet, "stream")
    table.put("b")
    stream = table.stream()
    latest = stream.iterator("LATEST")
    freshet.split("orders")
    table.put("c")
    freshet.sweep()
    reader = stream.reader()
    assert events(reader.read()) == [("INSERT", "a")]

    lag(freshet, "stream", Hold=False)
    assert events(reader.read()) == [("INSERT", "b"), ("INSERT", "c")]
    assert events(stream.page(latest)["Records"]) == [("INSERT", "b")]


def test_a_delay_runs_on_the_databases_clock(freshet, orders):
    for of in ["reads", "indexes", "stream"]:
        lag(freshet, of, DelayMs=3_600_000)
    orders.store(order("placed"))
    freshet.advance(2000)
    orders.store(order("paid"))

    def seen():
        return states(orders), states(orders, IndexName="byState"), len(orders.records())

    assert seen() == ([], [], 0)
    freshet.advance(2000)
    assert seen() == (["placed"], ["placed"], 1)
    freshet.advance(2000)
    assert seen() == (["paid"], ["paid"], 2)


def test_a_lag_holds_on_every_server_and_through_a_crash_but_ends_with_its_table(serve, database):
    server = serve()
    table = create_table(server.account())
    table.put("a")
    key = table.account.access_key
    lag(table.account, "reads")
    lag(table.account, "stream")
    table.put("b")
    server.kill()
    server.start()
    other = serve() if "://" in database.url else server
    for account in (table.account, other.account(key)):
        assert len(account.dynamodb.scan(TableName="orders")["Items"]) == 1
        assert len(account.records("orders")) == 1
    assert_sound(database.url)

    stream = table.stream()
    table.delete()
    assert len(stream.events()) == 2
    table = create_table(table.account)
    table.put("c")
    assert (list(table.items()), table.events()) == (["c"], [("INSERT", "c")])


def test_a_bad_lag_is_refused(freshet):
    with refused("ResourceNotFoundException"):
        lag(freshet, "reads")
    data_table(freshet)
    for of, members, reason in [
        ("writes", {"Hold": True}, "[reads, indexes, stream, replicas]"),
        ("reads", {"Hold": True, "DelayMs": 5}, "either Hold or DelayMs"),
        ("reads", {"DelayMs": -1}, "greater than or equal to 0"),
        ("reads", {"Held": True}, "no member 'Held'"),
    ]:
        with refused("ValidationException", reason):
            lag(freshet, of, **members)
