"""What lies between a server and PostgreSQL."""

import ssl
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.certificates import make_certificate
from harness.checks import eventually
from harness.databases import PostgresDatabase
from harness.raw import call
from harness.relay import Relay
from harness.tables import create_table, item

LOCKED = "SELECT 1 FROM pg_locks WHERE relation = 'heads'::regclass AND mode = 'RowShareLock'"


@pytest.fixture
def database():
    database = PostgresDatabase()
    yield database
    database.drop()


def batch_of(items):
    return {"RequestItems": {"orders": [{"PutRequest": {"Item": each}} for each in items]}}


def test_answers_of_any_length_arrive_over_tls(database, launch, tmp_path):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*make_certificate(tmp_path))
    with Relay(database.url, tls=tls) as relay:
        server = launch("serve", "--db", relay.url)
        table = create_table(server.account())
        # The old items are read under the lock, so a stall would cost the write its connection.
        for count in range(1, 13):
            large = [item(str(n), count=count) | {"text": {"S": "x" * 6000}} for n in range(count)]
            assert call(table.account, "BatchWriteItem", batch_of(large)).status == 200
        assert len(table.items()) == 12


def test_a_server_that_stalls_within_a_request_loses_its_lock(database, launch):
    schema = {
        "KeySchema": [
            {"AttributeName": "id", "KeyType": "HASH"},
            {"AttributeName": "sort", "KeyType": "RANGE"},
        ],
        "AttributeDefinitions": [
            {"AttributeName": name, "AttributeType": "S"} for name in ("id", "sort")
        ],
    }
    table = create_table(launch("serve", "--db", database.url).account("key"), **schema)
    items = [item("a") | {"sort": {"S": f"{n:0500}"}, "note": {"S": "stall"}} for n in range(25)]
    batch = batch_of(items)

    # The notes come partway through the write that follows the lock, in hexadecimal.
    with (
        Relay(database.url, stall_at=b"stall".hex().encode()) as relay,
        ThreadPoolExecutor() as pool,
    ):
        stalling = launch("serve", "--db", relay.url)
        pool.submit(call, stalling.account("key"), "BatchWriteItem", batch)
        try:
            assert relay.stalled.wait(60)
            eventually(lambda: database.sql(LOCKED))
            assert call(table.account, "BatchWriteItem", batch).status == 200
        finally:
            stalling.kill()
