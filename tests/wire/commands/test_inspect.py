"""freshet requests, report and sql."""

import json
import subprocess

import pytest

from harness.data import data_table, index, typed, values
from harness.raw import call, run_freshet
from harness.tables import create_table
from harness.transfers import back_up, restore_backup
from pytest_freshet.server import find_binary


@pytest.fixture
def run(freshet):
    def run(*arguments, status=0, **options):
        done = run_freshet(*arguments, env=freshet.environment, **options)
        assert done.returncode == status, done.stderr
        return done.stdout if status == 0 else done.stderr

    return run


@pytest.fixture
def orders(freshet):
    return data_table(freshet, global_=[index("byState", "state"), index("byDay", "day")])


def test_requests_prints_a_harmless_line_for_each_call_and_can_follow(freshet, run, orders):
    orders.store({"id": "a", "note": "\u202e\x1b[2J"})
    delete = {"TableName": "orders", "Key": typed(id="a"), "ConditionExpression": "note = id"}
    call(freshet, "DeleteItem", delete)
    [line] = run("requests", "--failed").splitlines()
    assert line.split()[1:4] == ["DeleteItem", "orders", "ConditionalCheckFailedException"]
    assert line.endswith('note = id is false: note is "\\u202e\\u001b[2J", id is "a"')
    assert [
        json.loads(line) for line in run("requests", "--json").splitlines()
    ] == freshet.requests()

    command = [find_binary(), "requests", "--follow", "--operation", "DeleteItem"]
    with subprocess.Popen(command, env=freshet.environment, stdout=subprocess.PIPE) as follower:
        assert b"ConditionalCheckFailed" in follower.stdout.readline()
        orders.call("delete_item", Key=typed(id="a"))
        assert b" OK " in follower.stdout.readline()
        follower.terminate()
    assert follower.returncode == 0


def test_the_report_points_out_what_is_wasteful(run, orders):
    orders.store(*({"id": str(n), "state": "new", "n": n} for n in range(30)))
    assert "Worth a look:\n  orders/byDay: unused index" in run("report")
    orders.store({"id": "big", "body": "x" * 390_000})
    orders.scan(FilterExpression="n < :n", **values(n=3))
    orders.query(
        "#s = :s", {"s": "new"}, IndexName="byState", ExpressionAttributeNames={"#s": "state"}
    )
    for _ in range(40):
        orders.get(id="7")
    orders.account.reset()

    table, findings = run("report").split("\nWorth a look:\n")
    assert ["orders", "us-east-1", "Scan", "1", "0", "48", "0", "31", "3"] in [
        line.split() for line in table.splitlines()
    ]
    assert [line.strip().partition(" had at least")[0] for line in findings.splitlines()] == [
        "orders: Scan ran as a scan 1 time",
        "orders: the filter of Scan discarded 28 of the 31 items that it read",
        'orders: hot key "7"',
        'orders: the item {"id": "big"} has 380 KB, near the limit of 400 KB',
        "orders/byDay: unused index: nothing has read it",
    ]


def test_the_policy_allows_just_what_was_called(freshet, dynamodb, run, orders):
    data_table(freshet, name="stock")
    freshet.control("requests", {"Clear": True})
    check = {
        "TableName": "stock",
        "Key": typed(id="a"),
        "ConditionExpression": "attribute_exists(id)",
    }
    actions = [{"Put": {"TableName": "orders", "Item": typed(id="a")}}, {"ConditionCheck": check}]
    call(freshet, "TransactWriteItems", {"TransactItems": actions})
    dynamodb.batch_get_item(RequestItems={"stock": {"Keys": [typed(id="a")]}})
    dynamodb.execute_statement(Statement='SELECT * FROM "orders"."byState"')
    dynamodb.batch_execute_statement(Statements=[{"Statement": "delete from stock where id = 'a'"}])
    call(freshet, "GetItem", {"TableName": "*", "Key": typed(id="a")})
    foreign = "arn:aws:dynamodb:us-east-1:333333333333:table/foreign"
    call(freshet, "GetItem", {"TableName": foreign, "Key": typed(id="a")})
    call(freshet, "PutItem", {"TableName": "orders", "IndexName": "byDay", "Item": typed(id="a")})
    dynamodb.list_tables()
    orders.records()

    policy = json.loads(run("report", "--policy", "--account", "123456789012"))
    assert policy["Version"] == "2012-10-17"
    allowed = {
        resource.removeprefix("arn:aws:dynamodb:us-east-1:123456789012:table/"): " ".join(
            action.removeprefix("dynamodb:") for action in statement["Action"]
        )
        for statement in policy["Statement"]
        for resource in statement["Resource"]
    }
    assert allowed == {
        "*": "ListTables",
        "orders": "DescribeTable PutItem",
        "orders/index/byState": "PartiQLSelect",
        "orders/stream/*": "DescribeStream GetRecords GetShardIterator",
        "stock": "BatchGetItem ConditionCheckItem PartiQLDelete",
    }


def test_sql_follows_its_pages_and_keeps_every_digit(run, orders):
    orders.store(*({"id": f"big{n}", "body": "x" * 390_000} for n in range(4)))
    run("sql", f"INSERT INTO orders VALUE {{'id': 'a\n', 'n': {'9' * 38}}}")
    assert run("sql", "SELECT id, n FROM orders WHERE n > 0").splitlines() == [
        "id         n",
        f'"a\\u000a"  {"9" * 38}',
        "(1 item)",
    ]
    lines = run("sql", "SELECT id FROM orders", "--json").splitlines()
    assert sorted(json.loads(line)["id"]["S"] for line in lines) == ["a\n"] + [
        f"big{n}" for n in range(4)
    ]


def test_sql_reads_statements_from_its_input_and_stops_at_an_error(run, orders):
    script = "INSERT INTO orders\n VALUE {'id': 'a;\nb'};\n\nSELECT * FROM orders"
    assert run("sql", "--json", input=script) == '{"id":{"S":"a;\\u000ab"}}\n'
    script = "SELECT * FROM absent;\nINSERT INTO orders VALUE {'id': 'later'};\n"
    assert "ResourceNotFoundException" in run("sql", input=script, status=1)
    assert len(orders.scan()) == 1


def test_the_policy_covers_backups_and_what_a_restore_does_to_its_table(freshet, run):
    restore_backup(freshet, back_up(create_table(freshet, "saved")))
    allowed = {
        (action.removeprefix("dynamodb:"), resource.partition(":table/")[2])
        for statement in json.loads(run("report", "--policy"))["Statement"]
        for action in statement["Action"]
        for resource in statement["Resource"]
    }
    assert allowed >= {
        ("CreateBackup", "saved"),
        ("DescribeBackup", "saved/backup/*"),
        ("RestoreTableFromBackup", "saved/backup/*"),
        ("RestoreTableFromBackup", "restored"),
        ("BatchWriteItem", "restored"),
    }
    assert ("BatchWriteItem", "saved") not in allowed
