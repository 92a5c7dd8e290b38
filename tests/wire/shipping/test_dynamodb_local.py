"""Freshet, started as DynamoDB Local would be."""

import re
import shlex
import socket

import pytest
import yaml

from harness.checkout import snippets
from harness.raw import call, fetch, run_freshet
from harness.tables import Table, create_table, table_definition
from pytest_freshet import Server
from pytest_freshet.server import find_binary

JAR = ["-jar", "DynamoDBLocal.jar"]
LOOPBACK = {"FRESHET_HOST": "127.0.0.1"}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_guides_command_shares_tables_and_keeps_them(launch, home):
    compose = yaml.safe_load(snippets("docs/dynamodb-local.md", "yaml")[0])
    server = launch(*shlex.split(compose["services"]["dynamodb"]["command"]), env=LOOPBACK)
    create_table(server.account("app", region="localhost")).put("a")
    server.restart()

    table = Table(server.account("123456789012", region="eu-west-1"))
    assert table.events() == [("INSERT", "a")]
    assert table.stream_arn.startswith("arn:aws:dynamodb:ddblocal:000000000000:table/orders/")
    assert (home / "data/freshet.db").exists()


def test_a_stream_has_one_timestamped_shard_that_never_rolls_over(launch, home):
    table = create_table(launch(*JAR, "-inMemory", env=LOOPBACK).account())
    table.put("a")
    table.account.advance(5 * 3600)

    (shard,) = table.stream().shards()
    assert re.fullmatch(r"shardId-\d{20}-\w{32}", shard["ShardId"])
    assert list(home.rglob("*.db")) == []


def test_it_answers_to_java_and_to_the_usual_probes(home, request):
    java = home / "java"
    java.symlink_to(find_binary())
    command = [java, "-Djava.library.path=./DynamoDBLocal_lib", *JAR, "-inMemory", "-port", "0"]
    server = Server(command, LOOPBACK).start()
    request.addfinalizer(server.close)

    assert "Initializing DynamoDB Local with the following configuration" in server.greeting
    socket.create_connection(("127.0.0.1", server.port)).close()
    assert [fetch(server.endpoint, "/", method).status for method in ("HEAD", "GET")] == [400, 400]


def test_the_banner_has_every_line_that_launchers_wait_for(launch):
    server = launch(*JAR, "-sharedDb", "-dbPath", "data", "-cors", "*", env=LOOPBACK)
    version = run_freshet(*JAR, "-inMemory", "-dbPath", "data", "-version")

    assert version.returncode == 0
    assert server.greeting.splitlines()[1:-1] == [
        f"Port:\t{server.port}",
        "InMemory:\tfalse",
        f"Version:\t{version.stdout.split()[-1]}",
        "DbPath:\tdata",
        "SharedDb:\ttrue",
        "shouldDelayTransientStatuses:\tfalse",
        "CorsParams:\t*",
    ]


def test_throughput_for_a_table_on_demand_is_ignored_in_this_mode_alone(launch, database, freshet):
    units = {"ProvisionedThroughput": {"ReadCapacityUnits": 5, "WriteCapacityUnits": 5}}
    key = table_definition()["KeySchema"]
    index = {"KeySchema": key, "Projection": {"ProjectionType": "ALL"}} | units
    definition = table_definition(GlobalSecondaryIndexes=[{"IndexName": "first"} | index]) | units
    assert call(freshet, "CreateTable", definition).error == "ValidationException"

    server = launch(*JAR, env=LOOPBACK | {"FRESHET_DB": database.url})
    dynamodb = server.account().dynamodb
    dynamodb.create_table(**definition)
    assert "ProvisionedThroughput was ignored for the table orders" in server.log
    table = dynamodb.update_table(
        TableName="orders",
        AttributeDefinitions=definition["AttributeDefinitions"],
        GlobalSecondaryIndexUpdates=[{"Create": {"IndexName": "second"} | index}],
    )["TableDescription"]

    assert table["BillingModeSummary"]["BillingMode"] == "PAY_PER_REQUEST"
    parts = [table, *table["GlobalSecondaryIndexes"]]
    assert [part["ProvisionedThroughput"]["ReadCapacityUnits"] for part in parts] == [0, 0, 0]


def test_web_origins_need_cors(launch):
    def allowed_origin(*flags):
        headers = {"Origin": "http://app.example", "Access-Control-Request-Method": "POST"}
        server = launch(*JAR, "-inMemory", *flags, env=LOOPBACK)
        answer = fetch(server.endpoint, "/", "OPTIONS", headers=headers)
        return answer.headers["Access-Control-Allow-Origin"]

    assert allowed_origin() is None
    assert allowed_origin("-cors", "http://other.example") is None
    assert allowed_origin("-cors", "http://other.example,http://app.example") is not None
    assert allowed_origin("-cors", "*") is not None


@pytest.mark.parametrize("name", ["shared-local-instance.db", "app_us-east-1.db"])
def test_its_data_file_is_left_alone_with_a_warning(launch, home, name):
    server = launch(*JAR, "-dbPath", "data", env=LOOPBACK)
    server.restart()
    assert "freshet copy" not in server.log

    (home / "data" / name).write_bytes(b"tables")
    server.restart()
    create_table(server.account()).put("a")
    assert name in server.log
    assert "freshet copy" in server.log
    assert (home / "data" / name).read_bytes() == b"tables"


def test_help_lists_the_flags_and_a_mistake_takes_one_line():
    done = run_freshet(*JAR, "-help")
    assert done.returncode == 0
    assert "-sharedDb" in done.stdout

    done = run_freshet(*JAR, "-inMemory", "-dbPath", "data", env=LOOPBACK)
    assert done.returncode > 0
    (line,) = done.stderr.splitlines()
    assert "-inMemory and -dbPath" in line
