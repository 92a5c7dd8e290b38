"""How writes travel between replicas, and what each region's stream then shows."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.checks import eventually, refused
from harness.feeds import (
    ASIA,
    EUROPE,
    add_replica,
    create,
    delete,
    replica_in,
    replica_statuses,
    update_replicas,
    values,
)
from harness.tables import create_table, item


@pytest.fixture
def europe(orders):
    return add_replica(orders)


def hold(table, held=True):
    table.account.control("lag", {"TableName": table.name, "Of": "replicas", "Hold": held})


@pytest.mark.concurrent
def test_writes_travel_both_ways_unasked_and_unmarked(orders, europe):
    orders.put("a", n=1)
    eventually(lambda: europe.items() == {"a": item("a", n=1)})
    europe.remove("a")
    eventually(lambda: orders.items() == {})
    assert orders.events() == europe.events() == [("INSERT", "a"), ("REMOVE", "a")]
    assert {record["awsRegion"] for record in europe.records()} == {EUROPE}


def test_the_last_writer_wins_and_the_loser_makes_no_record_abroad(freshet, orders, europe):
    with freshet.lag("orders", "replicas"):
        orders.put("a", n=1)
        europe.put("a", n=2)
        freshet.sweep()
        assert (orders.items(), europe.items()) == ({"a": item("a", n=1)}, {"a": item("a", n=2)})
    freshet.sweep()
    assert orders.items() == europe.items() == {"a": item("a", n=2)}
    assert (values(orders.records()), values(europe.records())) == ([1, 2], [2])


def test_a_delete_wins_or_loses_like_any_write(freshet, orders, europe):
    orders.put_many(["deleted", "revived"], n=1)
    freshet.sweep()
    with europe.account.lag("orders", "replicas"):
        orders.put("deleted", n=2)
        europe.remove("deleted")
        europe.remove("revived")
        orders.put("revived", n=2)
    freshet.sweep()
    assert orders.items() == europe.items() == {"revived": item("revived", n=2)}


def test_conditions_and_transactions_see_only_their_own_region(freshet, orders, europe):
    put = {"TableName": "orders", "ConditionExpression": "attribute_not_exists(id)"}
    with freshet.lag("orders", "replicas"):
        for n, table, keys in [(1, orders, "ab"), (2, europe, "bc")]:
            puts = [{"Put": put | {"Item": item(key, n=n)}} for key in keys]
            table.account.dynamodb.transact_write_items(TransactItems=puts)
    freshet.sweep()
    mixed = {"a": item("a", n=1), "b": item("b", n=2), "c": item("c", n=2)}
    assert orders.items() == europe.items() == mixed


def test_an_expiry_is_marked_in_one_region_alone(server):
    orders = create_table(server.account())
    europe = add_replica(orders)
    orders.set_expiry("n")
    orders.put("a", n=int(orders.account.advance(0)) + 100)
    orders.account.sweep()
    orders.account.advance(200)
    removals = [table.records()[1:] for table in (orders, europe)]
    assert sorted("userIdentity" in removal for (removal,) in removals) == [False, True]


def test_a_renewal_that_is_due_abroad_beats_the_old_expiry(server):
    orders = create_table(server.account())
    account, europe = orders.account, add_replica(orders)
    orders.set_expiry("n")
    now = int(account.advance(0))
    orders.put("a", n=now + 600)
    account.sweep()
    with account.lag("orders", "replicas", delay=300):
        orders.put("a", n=now + 10**6)
        account.advance(3600)
    account.sweep()
    assert orders.items() == europe.items() == {"a": item("a", n=now + 10**6)}


def test_a_delay_ends_by_the_clock_and_a_hold_outlives_a_crash(server, database):
    orders = create_table(server.account())
    account, europe = orders.account, add_replica(orders)
    with account.lag("orders", "replicas", delay=600):
        orders.put("delayed")
        account.advance(500)
        assert europe.items() == {}
        account.advance(100)
        assert list(europe.items()) == ["delayed"]

    hold(orders)
    europe.remove("delayed")
    server.kill()
    server.start()
    account.advance(3 * 24 * 3600)
    assert list(orders.items()) == ["delayed"]
    hold(europe, False)
    account.sweep()
    assert orders.items() == {}
    assert database.row_counts()["outbox"] == 0


def test_a_change_for_a_deleted_replica_never_reaches_its_successor(freshet, orders, europe):
    asia = add_replica(orders, ASIA)
    hold(orders)
    europe.put("from europe")
    orders.put("for europe")
    update_replicas(orders, delete(EUROPE))
    successor = create_table(europe.account)
    hold(orders, False)
    freshet.sweep()
    assert (successor.items(), successor.records()) == ({}, [])
    assert asia.items().keys() == orders.items().keys() == {"from europe", "for europe"}


@pytest.mark.concurrent
def test_a_replica_is_filled_while_writes_go_on(freshet, orders):
    keys = [str(number) for number in range(1500)]
    orders.put_many(keys, n=0)
    with ThreadPoolExecutor() as pool:
        writes = [pool.submit(orders.put, key, n=1) for key in keys[::10]]
        writes += [pool.submit(orders.remove, key) for key in keys[5::50]]
        update_replicas(orders, create(EUROPE))
        assert [write.result() for write in writes]
    freshet.sweep()
    assert replica_in(orders, EUROPE).items() == orders.items()


def test_a_snapshot_puts_back_every_replica(freshet, orders, europe):
    with freshet.lag("orders", "replicas"):
        europe.put("saved")
        with refused("ValidationException", "lag"):
            freshet.snapshot("early")
    freshet.snapshot("base")
    orders.remove("saved")
    update_replicas(orders, delete(EUROPE))

    freshet.restore("base")
    assert replica_statuses(orders) == {EUROPE: "ACTIVE"}
    europe.put("new")
    freshet.sweep()
    assert orders.items().keys() == europe.items().keys() == {"saved", "new"}


def test_reset_takes_every_replica_with_what_it_had_yet_to_send(server, database):
    orders = create_table(server.account())
    europe = add_replica(orders)
    hold(orders)
    europe.put("a")
    orders.account.reset()
    orders.account.sweep()
    assert not orders.exists() and not europe.exists()
    assert database.row_counts()["outbox"] == 0
