"""Who gets in: signatures, accounts, web origins and HTTPS."""

from datetime import timedelta

import boto3
import botocore.auth
import pytest
from botocore.exceptions import SSLError

from harness.certificates import make_certificate
from harness.checks import refused
from harness.feeds import EUROPE, add_replica
from harness.raw import call, fetch
from harness.tables import create_table, item, table_definition, tag_list
from harness.transfers import back_up, export, import_, set_recovery, start_bulk_put
from harness.vectors import vector_index
from pytest_freshet.account import CONFIG

CREDENTIALS = """
[alice]
aws_access_key_id = ALICE
aws_secret_access_key = secret-of-ALICE
aws_account_id = 111111111111

[bob]
aws_access_key_id = BOB
aws_secret_access_key = secret-of-BOB
aws_account_id = 222222222222

[root]
aws_access_key_id = ROOT
aws_secret_access_key = secret-of-ROOT
admin = true
"""
CONTROLS = ("clock", "sweep", "split", "rollover", "reset", "faults")


@pytest.fixture
def guarded(serve, tmp_path):
    path = tmp_path / "credentials"
    path.write_text(CREDENTIALS)
    server = serve("--credentials", path, "--log-level", "debug")
    yield server
    assert "secret-of" not in server.log


def user(server, key):
    return server.account(key, secret_key=f"secret-of-{key}")


def requests_for(table, stream):
    """A well-formed request for each operation that names a table, stream or iterator."""
    named = {"TableName": table}
    keyed = named | {"Key": item("a")}
    resource = {"ResourceArn": stream.arn.partition("/stream/")[0]}
    select = {"Statement": "SELECT * FROM orders WHERE id = 'a'"}
    delete = {"Statement": "DELETE FROM orders WHERE id = 'a'"}
    by_key = {"KeyConditionExpression": "id = :a", "ExpressionAttributeValues": {":a": {"S": "a"}}}
    expiry = {"TimeToLiveSpecification": {"AttributeName": "n", "Enabled": True}}
    recovery = {"PointInTimeRecoverySpecification": {"PointInTimeRecoveryEnabled": True}}
    shard = {"ShardId": stream.shards()[0]["ShardId"], "ShardIteratorType": "LATEST"}
    search = {"IndexName": "near", "SearchVector": [{"N": "1"}] * 3, "TopK": 1}
    feed = named | {"StreamArn": "arn:aws:kinesis:us-east-1:111111111111:stream/feed"}
    precise = {"ApproximateCreationDateTimePrecision": "MICROSECOND"}
    arn = resource["ResourceArn"]
    past = {"SourceTableArn": arn, "TargetTableName": "past", "UseLatestRestorableTime": True}
    source = {"S3Bucket": "bucket", "InputFormat": "DYNAMODB_JSON", "InputCompressionType": "NONE"}
    report = {"S3Bucket": "bucket", "OutputType": ["ERROR"]}
    bulk = {"InputS3Configuration": source, "OutputS3Configuration": report}
    return {
        "GetItem": keyed,
        "PutItem": named | {"Item": item("b")},
        "UpdateItem": keyed | {"UpdateExpression": "REMOVE n"},
        "DeleteItem": keyed,
        "Query": named | by_key,
        "Scan": named,
        "SearchVectors": named | search,
        "BatchGetItem": {"RequestItems": {table: {"Keys": [item("a")]}}},
        "BatchWriteItem": {"RequestItems": {table: [{"PutRequest": {"Item": item("b")}}]}},
        "TransactGetItems": {"TransactItems": [{"Get": keyed}]},
        "TransactWriteItems": {"TransactItems": [{"Delete": keyed}]},
        "ExecuteStatement": select,
        "BatchExecuteStatement": {"Statements": [delete]},
        "ExecuteTransaction": {"TransactStatements": [delete]},
        "DescribeTable": named,
        "DescribeTimeToLive": named,
        "UpdateTimeToLive": named | expiry,
        "DescribeContinuousBackups": named,
        "UpdateContinuousBackups": named | recovery,
        "CreateBackup": named | {"BackupName": "nightly"},
        "RestoreTableToPointInTime": past,
        "ExportTableToPointInTime": {"TableArn": arn, "S3Bucket": "bucket"},
        "StartBulkPutItems": named | bulk,
        "EnableKinesisStreamingDestination": feed,
        "UpdateKinesisStreamingDestination": feed
        | {"UpdateKinesisStreamingConfiguration": precise},
        "DescribeKinesisStreamingDestination": named,
        "DisableKinesisStreamingDestination": feed,
        "DescribeTableReplicaAutoScaling": named,
        "UpdateContributorInsights": named | {"ContributorInsightsAction": "ENABLE"},
        "DescribeContributorInsights": named,
        "ListContributorInsights": named,
        "TagResource": resource | {"Tags": tag_list({"new": "1"})},
        "UntagResource": resource | {"TagKeys": ["old"]},
        "ListTagsOfResource": resource,
        "PutResourcePolicy": resource | {"Policy": "{}"},
        "GetResourcePolicy": resource,
        "DeleteResourcePolicy": resource,
        "DescribeStream": {"StreamArn": stream.arn},
        "GetShardIterator": {"StreamArn": stream.arn} | shard,
        "GetRecords": {"ShardIterator": stream.iterator()},
        "UpdateTable": named | {"ReplicaUpdates": [{"Delete": {"RegionName": EUROPE}}]},
        "DeleteTable": named,
    }


def succeeded(answer):
    return answer.status == 200 and b'"Error"' not in answer.body


def test_only_a_fresh_signature_by_a_known_key_gets_in(guarded, monkeypatch):
    alice = user(guarded, "ALICE")
    assert ":111111111111:" in create_table(alice).describe()["TableArn"]
    with refused("InvalidSignatureException", "does not match"):
        guarded.account("ALICE", secret_key="guess").dynamodb.list_tables()
    with refused("UnrecognizedClientException"):
        guarded.account("111111111111").dynamodb.list_tables()

    # Signatures go by the real clock, wherever the test clock is.
    user(guarded, "ROOT").advance(86400)
    assert alice.dynamodb.list_tables()["TableNames"] == ["orders"]
    earlier = botocore.auth.get_current_datetime() - timedelta(minutes=16)
    monkeypatch.setattr(botocore.auth, "get_current_datetime", lambda: earlier)
    with refused("InvalidSignatureException", "Signature expired"):
        alice.dynamodb.list_tables()


def test_every_route_but_health_needs_a_signature(guarded):
    assert fetch(guarded.endpoint, "/health").status == 200
    alice = user(guarded, "ALICE")
    for path in ("/metrics", "/_freshet/status"):
        assert fetch(guarded.endpoint, path).error == "MissingAuthenticationTokenException"
        assert guarded.account("ALICE").request("GET", path).status_code == 400
        assert alice.request("GET", path).status_code == 200
    for control in CONTROLS:
        answer = fetch(guarded.endpoint, f"/_freshet/{control}", "POST", "{}")
        assert answer.error == "MissingAuthenticationTokenException"


def test_the_clock_and_the_sweep_need_an_admin(guarded):
    for control, body in (("clock", {"AdvanceSeconds": 1}), ("sweep", {})):
        with refused("AccessDeniedException", "admin = true"):
            user(guarded, "ALICE").control(control, body)
        assert user(guarded, "ROOT").control(control, body)


@pytest.mark.parametrize("name", ["orders", "arn:aws:dynamodb:us-east-1:111111111111:table/orders"])
def test_no_operation_reaches_another_account(guarded, database, name):
    alice, bob = user(guarded, "ALICE"), user(guarded, "BOB")
    table = create_table(
        alice, tags={"old": "1"}, ResourcePolicy="{}", VectorIndexes=[vector_index()]
    )
    table.put("a", n=1)
    alice.kinesis.create_stream(StreamName="feed")
    add_replica(table)
    requests = requests_for(name, table.stream())
    before = database.contents()

    for stranger in (bob, user(guarded, "ROOT")):
        for operation, body in requests.items():
            answer = call(stranger, operation, body)
            assert answer.status < 500 and not succeeded(answer), operation
        assert stranger.dynamodb.list_tables()["TableNames"] == []
        after = {"ExclusiveStartStreamArn": table.stream_arn.replace("orders", "aaa")}
        for listing in ({}, {"TableName": name}, after):
            assert not call(stranger, "ListStreams", listing).json.get("Streams")
        for control in ("split", "rollover"):
            with refused("ResourceNotFoundException"):
                stranger.control(control, {"StreamArn": table.stream_arn})
    assert database.contents() == before
    bob.reset()

    # The same requests work for the owner, so it was not their form that stopped them.
    for operation, body in requests.items():
        answer = call(alice, operation, body)
        assert succeeded(answer), (operation, answer.body)
    assert call(bob, "CreateTable", table_definition(name)).error == (
        None if name == "orders" else "AccessDeniedException"
    )


def requests_for_transfers(table):
    """A request for each operation that names a backup or a job, or lists them."""
    set_recovery(table)
    backup = {"BackupArn": back_up(table)}
    bulk = {"BulkOperationArn": start_bulk_put(table)["BulkOperationArn"]}
    return {
        "ListBackups": {},
        "DescribeBackup": backup,
        "RestoreTableFromBackup": backup | {"TargetTableName": "restored"},
        "DeleteBackup": backup,
        "ListExports": {},
        "DescribeExport": {"ExportArn": export(table)["ExportArn"]},
        "ListImports": {},
        "DescribeImport": {"ImportArn": import_(table.account)["ImportArn"]},
        "ListBulkOperations": {},
        "DescribeBulkOperation": bulk,
        "CancelBulkOperation": bulk,
    }


def test_no_account_reaches_anothers_backups_or_jobs(guarded):
    alice, bob = user(guarded, "ALICE"), user(guarded, "BOB")
    for operation, body in requests_for_transfers(create_table(alice)).items():
        answer = call(bob, operation, body)
        if operation.startswith("List"):
            assert b"arn:" not in answer.body and b"arn:" in call(alice, operation, body).body
        else:
            assert answer.error == "AccessDeniedException", operation


def test_no_operation_escapes_the_test_of_other_accounts(freshet):
    about_no_table = {"DescribeEndpoints", "DescribeLimits"}
    tested_apart = {"CreateTable", "ImportTable", "ListTables", "ListStreams"}
    table = create_table(freshet)
    tested = requests_for("orders", table.stream()) | requests_for_transfers(table)
    for client in (freshet.dynamodb, freshet.streams):
        names = set(client.meta.service_model.operation_names)
        left = names - tested.keys() - tested_apart - about_no_table
        never_work = {name for name in names if "GlobalTable" in name}
        assert left - never_work <= {"UpdateTableReplicaAutoScaling"}


def test_kinesis_takes_a_signature_for_its_own_service(guarded):
    user(guarded, "ALICE").kinesis.create_stream(StreamName="feed")
    assert user(guarded, "BOB").kinesis.list_streams()["StreamNames"] == []
    with refused("InvalidSignatureException", "does not match"):
        guarded.account("ALICE", secret_key="guess").kinesis.list_streams()


def test_faults_belong_to_one_account(guarded):
    alice, bob = user(guarded, "ALICE"), user(guarded, "BOB")
    alice.fail("ListTables", "ThrottlingException")
    assert call(bob, "ListTables", {}).status == 200
    assert call(guarded.account("ALICE"), "ListTables", {}).error == "InvalidSignatureException"
    bob.control("faults", {})
    bob.reset()
    assert call(alice, "ListTables", {}).error == "ThrottlingException"


def test_a_foreign_page_is_refused_before_anything_is_done(freshet):
    for origin in ("http://app.example", "http://127.0.0.1:1", "null"):
        answer = call(freshet, "CreateTable", table_definition(), {"Origin": origin})
        assert (answer.status, answer.error) == (403, "AccessDeniedException")
        assert ("--cors '*'" if origin == "null" else "add it to --cors") in answer.message
        assert "Access-Control-Allow-Origin" not in answer.headers
        reset = fetch(freshet.endpoint, "/_freshet/reset", "POST", "{}", {"Origin": origin})
        assert reset.status == 403
    assert call(freshet, "ListTables", {}, {"Origin": freshet.endpoint}).json == {"TableNames": []}


def test_a_loopback_server_answers_only_to_names_of_this_machine(freshet):
    def status(host):
        return fetch(freshet.endpoint, "/_freshet/status", headers={"Host": host}).status

    for host in ("localhost:1", "LOCALHOST.", "[::1]:8000", "db.localhost", "host.docker.internal"):
        assert status(host) == 200, host
    for host in ("app.example:8000", "localhost.example", "127.0.0.1.example"):
        assert status(host) == 403, host


def test_listed_origins_get_through_and_can_read_errors(serve):
    server = serve("--cors", "http://app.example:3000,https://two.example/")
    page = {"Origin": "http://app.example:3000"}
    asked = {"Access-Control-Request-Headers": "authorization,x-amz-target"}
    preflight = fetch(server.endpoint, "/", "OPTIONS", headers=page | asked)
    assert preflight.status == 200
    assert preflight.headers["Access-Control-Allow-Headers"] == "authorization,x-amz-target"

    error = call(server.account(), "DescribeTable", {"TableName": "absent"}, page)
    assert error.error == "ResourceNotFoundException"
    assert "x-amz-crc32" in error.headers["Access-Control-Expose-Headers"]
    for answer in (preflight, error):
        assert answer.headers["Access-Control-Allow-Origin"] == page["Origin"]

    for header, status in [
        ({"Origin": "https://two.example"}, 200),
        ({"Host": "two.example:8000"}, 200),
        ({"Origin": "http://two.example"}, 403),
        ({"Origin": "http://app.example"}, 403),
    ]:
        assert fetch(server.endpoint, "/health", headers=header).status == status, header


def test_https_serves_clients_that_trust_the_certificate(serve, tmp_path):
    certificate, key = make_certificate(tmp_path)
    server = serve("--tls-cert", certificate, "--tls-key", key)
    assert server.endpoint.startswith("https://")

    dynamodb = boto3.Session("key", "secret", region_name="us-east-1").client(
        "dynamodb", endpoint_url=server.endpoint, verify=certificate, config=CONFIG
    )
    dynamodb.create_table(**table_definition())
    large = item("a") | {"text": {"S": "x" * 300_000}}
    dynamodb.put_item(TableName="orders", Item=large)
    assert dynamodb.get_item(TableName="orders", Key=item("a"))["Item"] == large
    with pytest.raises(SSLError):
        server.account().dynamodb.list_tables()
