"""Headers, error bodies, compression and the routes that are not operations."""

import gzip
import json
import re
import zlib
from pathlib import Path

from harness.raw import call, fetch
from harness.tables import create_table, item

SERVICE = "com.amazon.coral.service#"
LIST_TABLES = {"X-Amz-Target": "DynamoDB_20120810.ListTables"}


def signed_for(region):
    credential = f"Credential=key/20260101/{region}/dynamodb/aws4_request"
    return {"Authorization": f"AWS4-HMAC-SHA256 {credential}, SignedHeaders=host, Signature=0"}


def test_every_answer_has_its_own_id_and_a_checksum(freshet):
    answers = [
        call(freshet, "ListTables", {}),
        call(freshet, "ListTables", {}),
        call(freshet, "DescribeTable", {"TableName": "absent"}),
        fetch(freshet.endpoint, "/", "POST", headers={"Content-Length": 17 << 20}),
    ]
    assert [answer.status for answer in answers] == [200, 200, 400, 413]
    assert len({answer.headers["x-amzn-RequestId"] for answer in answers}) == len(answers)
    for answer in answers:
        assert re.fullmatch("[0-9A-Z]{52}", answer.headers["x-amzn-RequestId"])
        assert answer.headers["x-amz-crc32"] == str(zlib.crc32(answer.body))
        assert answer.headers["Content-Type"] == "application/x-amz-json-1.0"


def test_the_json_is_judged_first_then_the_target_then_the_signature(freshet):
    def post(body, headers=None):
        answer = fetch(freshet.endpoint, "/", "POST", body, headers)
        assert answer.status == 400
        return answer.json

    assert post("{") == post("", LIST_TABLES) == {"__type": SERVICE + "SerializationException"}
    for target in ("", "ListTables", "DynamoDBStreams_20120810.ListTables"):
        unknown = post("{}", {"X-Amz-Target": target})
        assert unknown == {"__type": SERVICE + "UnknownOperationException"}
    assert post("{}", LIST_TABLES) == {
        "__type": SERVICE + "MissingAuthenticationTokenException",
        "message": "Request is missing Authentication Token",
    }
    for region in ("a:b", "x" * 65):
        bad_region = post("{}", LIST_TABLES | signed_for(region))
        assert bad_region["__type"] == SERVICE + "InvalidSignatureException"


def test_an_errors_type_has_its_prefix(freshet):
    def type_of(name):
        return call(freshet, "DescribeTable", {"TableName": name}).json["__type"]

    assert type_of("absent") == "com.amazonaws.dynamodb.v20120810#ResourceNotFoundException"
    assert type_of("?") == "com.amazon.coral.validate#ValidationException"
    for wrong in (1, True, [], {}):
        assert type_of(wrong) == SERVICE + "SerializationException"
    for limit in ("1", 1e30):
        assert call(freshet, "ListTables", {"Limit": limit}).error == "SerializationException"


def test_an_error_stays_small_however_large_the_request(freshet):
    definition = {"TableName": "orders", "AttributeDefinitions": [{}] * 5000}
    for body in (definition, {"TableName": "?" * 10**6}, definition | {"KeySchema": [{}] * 10**5}):
        answer = call(freshet, "CreateTable", body)
        assert answer.error == "ValidationException"
        assert len(answer.body) < 20_000


def test_gzip_goes_both_ways(freshet):
    create_table(freshet)
    large = item("a") | {"text": {"S": "x" * 300_000}}
    put = gzip.compress(json.dumps({"TableName": "orders", "Item": large}).encode())
    compressed = {"Content-Encoding": "gzip"}
    assert call(freshet, "PutItem", put, compressed).status == 200
    assert call(freshet, "PutItem", put[:-9] + put[-8:], compressed).status == 400
    assert call(freshet, "PutItem", gzip.compress(b" " * (17 << 20)), compressed).status == 413

    def get(key, encoding):
        body = {"TableName": "orders", "Key": item(key)}
        return call(freshet, "GetItem", body, {"Accept-Encoding": encoding})

    answer = get("a", "gzip")
    assert answer.headers["Content-Encoding"] == "gzip"
    assert answer.headers["x-amz-crc32"] == str(zlib.crc32(answer.body))
    assert json.loads(gzip.decompress(answer.body)) == get("a", "identity").json == {"Item": large}
    assert get("absent", "gzip").body == b"{}"


def test_probes_get_what_they_wait_for(freshet):
    for method in ("GET", "HEAD"):
        assert fetch(freshet.endpoint, "/", method).status == 400
        assert fetch(freshet.endpoint, "/health?probe", method).status == 200
    assert fetch(freshet.endpoint, "/elsewhere").status == 404
    assert fetch(freshet.endpoint, "/_freshet/absent", "POST", "{}").status == 404


def test_every_operation_is_known_and_in_the_manual(freshet):
    manual = (Path(__file__).parents[3] / "docs/api.md").read_text()
    rows = re.findall(r"^\| (.+?) \| (?:Built|No effect|Refused) \|", manual, re.MULTILINE)
    listed = re.findall(r"\w+", " ".join(rows))
    for client in (freshet.dynamodb, freshet.streams):
        for name in client.meta.service_model.operation_names:
            answer = call(freshet, name, {})
            assert answer.status < 500 and answer.error != "UnknownOperationException", name
            assert name in listed


def test_a_shared_server_has_one_set_of_tables(serve):
    server = serve("--shared")
    table = create_table(server.account(region="eu-west-1"))
    table.put("a")
    assert table.describe()["TableArn"] == "arn:aws:dynamodb:ddblocal:000000000000:table/orders"
    assert [record["awsRegion"] for record in server.account("key").records("orders")] == [
        "ddblocal"
    ]
