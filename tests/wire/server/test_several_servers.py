"""Servers that share one PostgreSQL act as one."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from harness.checks import eventually, refused
from harness.cluster import Cluster
from harness.databases import PostgresDatabase
from harness.load import Load
from harness.raw import assert_sound, call, fetch
from harness.tables import Table, create_table, events, item, table_definition


@pytest.fixture
def database():
    database = PostgresDatabase()
    yield database
    database.drop()


@pytest.fixture
def accounts(serve):
    """One account, as reached through each of two servers."""
    first = serve().account()
    return first, serve().account(first.access_key)


@pytest.mark.concurrent
def test_servers_that_start_together_on_an_empty_database_get_different_numbers(serve):
    with ThreadPoolExecutor(5) as pool:
        servers = list(pool.map(lambda _: serve(), range(5)))
    numbers = {fetch(server.endpoint, "/_freshet/status").json["Incarnation"] for server in servers}
    assert len(numbers) == 5


def test_a_change_on_one_is_at_once_so_on_the_other(accounts):
    here, there = map(Table, accounts)
    with refused("ResourceNotFoundException"):
        there.put("too early")
    create_table(here.account)
    there.put("a")
    assert here.events() == [("INSERT", "a")]

    here.set_stream(False)
    there.put("unrecorded")
    here.set_stream(True)
    here.account.split(here.name)
    there.put("b")
    assert here.events() == there.events() == [("INSERT", "b")]

    here.delete()
    with refused("ResourceNotFoundException"):
        there.account.dynamodb.get_item(TableName=there.name, Key=item("a"))
    with refused("ResourceNotFoundException"):
        there.put("too late")


@pytest.mark.parametrize("first_call", ["PutItem", "GetItem"])
def test_a_table_recreated_elsewhere_is_judged_by_its_new_key(accounts, first_call):
    here, there = map(Table, accounts)
    create_table(here.account)
    there.put("old")
    assert list(there.items()) == ["old"]
    here.delete()
    create_table(here.account, AttributeDefinitions=[{"AttributeName": "id", "AttributeType": "N"}])

    member = "Item" if first_call == "PutItem" else "Key"
    answer = call(there.account, first_call, {"TableName": "orders", member: {"id": {"N": "1"}}})
    assert (answer.status, answer.json) == (200, {})
    with refused("ValidationException"):
        there.put("old")


@pytest.mark.parametrize("tags", [None, {"freshet:hot-tier": "16MB"}], ids=["plain", "hot"])
def test_iterators_work_on_any_server_and_miss_no_ones_writes(accounts, tags):
    create_table(accounts[0], tags={"freshet:shards": "1"} | (tags or {}))
    tables = list(map(Table, accounts))
    iterator = start = tables[0].stream().iterator()
    for turn in range(6):
        writer, reader = tables[turn % 2], tables[turn // 3]
        writer.put(str(turn))
        page = reader.stream().page(iterator)
        assert events(page["Records"]) == [("INSERT", str(turn))]
        iterator = page["NextShardIterator"]
    for table in tables:
        assert events(table.stream().page(start)["Records"]) == [("INSERT", n) for n in "012345"]


def test_the_clock_is_shared(accounts):
    here, there = accounts
    stream = create_table(there).stream()
    iterator = stream.iterator()
    here.advance(16 * 60)
    with refused("ExpiredIteratorException"):
        stream.page(iterator)


@pytest.mark.concurrent
def test_one_of_many_racing_creates_wins(accounts):
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda a: call(a, "CreateTable", table_definition()), accounts * 4)
    assert sorted(answer.error or "" for answer in answers) == [""] + ["ResourceInUseException"] * 7
    assert len(accounts[0].streams.list_streams()["Streams"]) == 1


@pytest.mark.concurrent
def test_three_servers_lose_nothing_to_kills_freezes_and_a_database_restart(launch):
    with Cluster() as cluster:
        flags = ["--db", cluster.url, "--ttl-interval", "50ms", "--shard-lifetime", "2s"]
        servers = first, second, _ = [launch("serve", *flags) for _ in range(3)]
        table = create_table(first.account(), tags={"freshet:hot-tier": "1MB"})
        sessions = create_table(table.account, "sessions")
        sessions.set_expiry("expires")

        def assert_jobs_go_on():
            sessions.put("a", expires=int(time.time()) - 1)
            eventually(lambda: not sessions.items())

        with Load(table, servers, faults=True) as load:
            for server in servers:
                load.wait_for_writes(60)
                server.kill()
                load.wait_for_writes(30)
                server.start()

            with frozen_while_holding_a_lock(second, cluster):
                load.wait_for_writes(30)
                assert_jobs_go_on()

            load.wait_for_writes(60)
            cluster.crash()
            cluster.start()
            load.wait_for_writes(150)

        # A write that its client gave up on may still be queued; stopping settles it.
        for server in servers:
            server.restart()
        assert_jobs_go_on()
        load.check()
        assert len(table.stream().shards()) > 4, "no shard rolled over"
        assert_sound(cluster.url)


@contextmanager
def frozen_while_holding_a_lock(server, cluster):
    def freeze():
        server.process.send_signal(signal.SIGCONT)
        time.sleep(0.01)
        server.process.send_signal(signal.SIGSTOP)
        time.sleep(0.1)
        return cluster.sql(
            "SELECT 1 FROM pg_stat_activity WHERE state = 'idle in transaction'"
            " AND backend_xid IS NOT NULL AND state_change < now() - interval '90 ms'"
        )

    try:
        eventually(freeze)
        yield
    finally:
        server.process.send_signal(signal.SIGCONT)
