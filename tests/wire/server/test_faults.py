"""Crashes, a full disk and a database that goes away: nothing acknowledged is lost."""

import base64
import os
import resource
import signal

import pytest

from harness.checks import eventually
from harness.cluster import Cluster
from harness.load import Load
from harness.raw import assert_sound, call, fetch
from harness.tables import Table, create_table, item

FILE_SIZE_LIMIT = 2 << 20


@pytest.fixture
def cluster():
    with Cluster() as cluster:
        yield cluster


def health(server):
    return fetch(server.endpoint, "/health").status


@pytest.mark.concurrent
def test_a_live_reader_sees_each_write_of_eight_writers_once(serve):
    with Load(create_table(serve().account())) as load:
        load.wait_for_writes(800)
    load.check()
    assert len(load.table.records()) == len(load.acknowledged)


@pytest.mark.concurrent
@pytest.mark.parametrize("sync", ["full", "normal"])
def test_a_killed_server_loses_nothing_that_it_acknowledged(serve, database, sync):
    server = serve("--sync", sync)
    with Load(create_table(server.account()), faults=True) as load:
        for _ in range(3):
            load.wait_for_writes(120)
            server.kill()
            server.start()
        load.wait_for_writes(50)
    load.check()
    assert_sound(database.url)


def test_sqlite_refuses_writes_while_it_has_no_room(launch, tmp_path):
    server = launch("serve", "--db", tmp_path / "freshet.db")

    def limit_file_size(size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    check_running_out_of_room(server, limit_file_size)
    assert_sound(tmp_path / "freshet.db")


def test_postgres_refuses_writes_while_it_has_no_room(cluster, launch):
    check_running_out_of_room(launch("serve", "--db", cluster.url), cluster.limit_file_size)
    assert_sound(cluster.url)


def check_running_out_of_room(server, limit_file_size):
    """A limit on the size of files stands in for a full disk, which would take privileges."""
    table = create_table(server.account())

    def put(key):
        noise = {"noise": {"B": base64.b64encode(os.urandom(100_000)).decode()}}
        return call(table.account, "PutItem", {"TableName": table.name, "Item": item(key) | noise})

    limit_file_size(FILE_SIZE_LIMIT)
    statuses = {str(key): put(str(key)).status for key in range(40)}
    stored = [key for key, status in statuses.items() if status == 200]
    assert set(statuses.values()) in ({200, 500}, {200, 503})
    assert sorted(table.items()) == sorted(stored)

    limit_file_size(resource.RLIM_INFINITY)
    assert put("after").status == 200
    server.restart()
    assert table.events() == [("INSERT", key) for key in [*stored, "after"]]
    assert sorted(table.items()) == sorted([*stored, "after"])


@pytest.mark.concurrent
def test_cut_connections_are_replaced(cluster, launch):
    server = launch("serve", "--db", cluster.url)
    with Load(create_table(server.account()), faults=True) as load:
        for _ in range(5):
            load.wait_for_writes(60)
            assert cluster.sql(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                " WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()"
            )
        load.wait_for_writes(60)
    server.restart()
    load.check()
    assert_sound(cluster.url)


def test_an_outage_shows_in_health_and_ends_without_a_restart(cluster, launch):
    server = launch("serve", "--db", cluster.url.replace("@", ":hunter2@"))
    table = create_table(server.account())
    table.put("before")

    cluster.stop()
    assert health(server) == 503
    for operation, body in [
        ("PutItem", {"TableName": table.name, "Item": item("during")}),
        ("GetItem", {"TableName": table.name, "Key": item("before")}),
        ("ListStreams", {}),
    ]:
        answer = call(table.account, operation, body)
        assert answer.status in (500, 503)
        assert b"hunter2" not in answer.body

    cluster.start()
    eventually(lambda: health(server) == 200)
    table.put("after")
    assert table.events() == [("INSERT", "before"), ("INSERT", "after")]
    assert "hunter2" not in server.log


@pytest.mark.concurrent
def test_failing_over_to_a_synchronous_standby_loses_nothing(cluster, launch):
    with Cluster(primary=cluster) as standby:
        # The standby comes first, so that the server has to pass over it while it is read-only.
        hosts = f"{standby.address},{cluster.address}"
        server = launch("serve", "--db", f"postgresql://freshet@{hosts}/postgres")
        with Load(create_table(server.account()), faults=True) as load:
            load.wait_for_writes(200)
            cluster.crash()
            load.wait_for_failures(10)
            standby.promote()
            load.wait_for_writes(200)
        server.restart()
        load.check()
        assert_sound(standby.url)


def test_a_frozen_postgres_is_unhealthy_until_it_thaws(cluster, launch):
    server = launch("serve", "--db", cluster.url)
    with cluster.frozen():
        assert health(server) == 503
    eventually(lambda: health(server) == 200)


def test_a_definition_that_postgres_lost_is_never_taken_for_a_later_one(cluster, launch):
    first, second = (launch("serve", "--db", cluster.url, "--sync", "normal") for _ in range(2))
    table = create_table(first.account("key"))
    table.put("a")

    writer = cluster.stop_writing_the_log()
    table.set_stream(False)
    table.items()
    # PostgreSQL ends every other process without writing anything, and then restarts by itself.
    os.kill(writer, signal.SIGKILL)
    eventually(lambda: cluster.has_restarted_since(writer))
    elsewhere = Table(second.account("key"))
    assert "StreamSpecification" in elsewhere.describe(), "the change was not lost"
    elsewhere.tag({"team": "shop"})

    table.put("b")
    assert ("INSERT", "b") in table.events()
    assert_sound(cluster.url)


def test_a_role_that_cannot_create_tables_can_serve(cluster, launch):
    launch("serve", "--db", cluster.url).stop()
    cluster.sql("CREATE ROLE limited LOGIN")
    cluster.sql("REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    cluster.sql("GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO limited")

    url = cluster.url.replace("freshet@", "limited@")
    table = create_table(launch("serve", "--db", url).account())
    table.put("a")
    assert table.events() == [("INSERT", "a")]
    assert_sound(url)
