"""No client holds up another, whether it waits for a lock or keeps a core busy."""

import http.client
import json
import select
import sqlite3
from contextlib import ExitStack, closing, contextmanager
from urllib.parse import urlsplit

import psycopg
import pytest

from harness.checks import eventually
from harness.databases import SqliteDatabase
from harness.tables import create_table, item

SCHEMA = {
    "KeySchema": [
        {"AttributeName": "id", "KeyType": "HASH"},
        {"AttributeName": "sort", "KeyType": "RANGE"},
    ],
    "AttributeDefinitions": [
        {"AttributeName": "id", "AttributeType": "S"},
        {"AttributeName": "sort", "AttributeType": "N"},
    ],
}
SMALL = item("small", sort=0)


class Connection:
    """One HTTP connection, on which sending a request and reading its answer are separate steps."""

    def __init__(self, table):
        self._table = table
        self._http = http.client.HTTPConnection(urlsplit(table.account.endpoint).netloc, timeout=90)
        # A server without credentials reads the key and the region, and ignores the signature.
        scope = f"{table.account.access_key}/20300101/{table.account.region}/dynamodb/aws4_request"
        self._headers = {
            "Authorization": f"AWS4-HMAC-SHA256 Credential={scope}, "
            f"SignedHeaders=host;x-amz-date, Signature={'0' * 64}",
            "Content-Type": "application/x-amz-json-1.0",
            "X-Amz-Date": "20300101T000000Z",
        }

    def send(self, operation, **members):
        body = json.dumps({"TableName": self._table.name, **members}).encode()
        target = {"X-Amz-Target": f"DynamoDB_20120810.{operation}"}
        self._http.request("POST", "/", body, self._headers | target)

    def is_answered(self):
        return bool(select.select([self._http.sock], [], [], 0)[0])

    def receive(self):
        response = self._http.getresponse()
        body = response.read()
        assert response.status == 200, body
        return json.loads(body)

    def call(self, operation, **members):
        self.send(operation, **members)
        return self.receive()

    def get(self, path):
        self._http.request("GET", path, headers=self._headers)
        return self.receive()

    def close(self):
        self._http.close()


@pytest.fixture
def connect(serve):
    """Opens connections to a table that holds SMALL. They all share the server's one I/O thread."""
    table = create_table(serve("--threads", 1).account(), **SCHEMA)
    table.account.dynamodb.put_item(TableName=table.name, Item=SMALL)
    with ExitStack() as connections:
        yield lambda: connections.enter_context(closing(Connection(table)))


@contextmanager
def writes_locked(database):
    """Holds the lock that a write needs, as another program might."""
    if isinstance(database, SqliteDatabase):
        with closing(sqlite3.connect(database.path, timeout=30, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            yield
    else:
        with psycopg.connect(database.url) as other:
            other.execute("SELECT 1 FROM heads FOR UPDATE")
            yield


def waits_for_lock(postgres):
    return postgres.sql(
        "SELECT 1 FROM pg_stat_activity"
        " WHERE datname = current_database() AND wait_event_type = 'Lock'"
    )


def partition(key, **values):
    """The members of a Query for that partition. Keywords give further placeholders."""
    placeholders = {f":{name}": value for name, value in values.items()}
    return {
        "KeyConditionExpression": "id = :id",
        "ExpressionAttributeValues": {":id": {"S": key}, **placeholders},
    }


def test_a_write_that_waits_for_a_lock_holds_up_no_reader(connect, database, backend):
    # A connection that has had the server to itself must not come to own its I/O thread.
    writer = connect()
    for number in range(50):
        writer.call("PutItem", Item=item("earlier", sort=number))

    waiting = item("waiting", sort=0)
    with writes_locked(database):
        writer.send("PutItem", Item=waiting)
        # SQLite does not show who waits. There, the write has reached the I/O thread first.
        if backend == "postgres":
            eventually(lambda: waits_for_lock(database))

        assert connect().call("GetItem", Key=SMALL) == {"Item": SMALL}
        assert connect().call("Query", **partition("small"))["Items"] == [SMALL]
        assert connect().get("/_freshet/status")
        assert not writer.is_answered(), "the reads were answered only once the write gave up"

    assert writer.receive() == {}
    assert connect().call("GetItem", Key=waiting) == {"Item": waiting}


def test_heavy_queries_hold_up_no_get_item(connect):
    # Both items fit one page, so each Query makes 20 million comparisons.
    long_list = {"v": {"L": [{"N": "1"}] * 100_000}}
    for number in range(2):
        connect().call("PutItem", Item=item("heavy", sort=number) | long_list)
    heavy = partition("heavy", x={"N": "2"})
    heavy["FilterExpression"] = " OR ".join(["contains(v, :x)"] * 100)

    # There are enough of them to fill any one pool of workers, too.
    queries = [connect() for _ in range(10)]
    for query in queries:
        query.send("Query", **heavy)
    for _ in range(5):
        assert connect().call("GetItem", Key=SMALL) == {"Item": SMALL}
    finished = sum(query.is_answered() for query in queries)
    assert finished == 0, "the GetItems were answered only after a Query had finished"

    for query in queries:
        assert query.receive() == {"Items": [], "Count": 0, "ScannedCount": 2}


@pytest.mark.parametrize("backend", ["postgres"], scope="session")
def test_reads_that_are_stuck_hold_up_no_other_kind_of_work(connect, database):
    # More of each than its lane has threads, all waiting for the table of items.
    with psycopg.connect(database.url) as other:
        other.execute("LOCK items")
        stuck = [connect() for _ in range(18)]
        for get, scan in zip(stuck[:9], stuck[9:], strict=True):
            get.send("GetItem", Key=SMALL)
            scan.send("Scan")
        eventually(lambda: len(waits_for_lock(database)) == 16)

        assert connect().get("/_freshet/status")
        query = connect()
        query.send("Query", **partition("small"))
        eventually(lambda: len(waits_for_lock(database)) == 17, seconds=5)
        assert not any(each.is_answered() for each in stuck)

    assert query.receive()["Items"] == [SMALL]
