"""Replicas and Kinesis streams in templates, `tail` and `trigger`."""

import base64
import json

import pytest

from harness.feeds import (
    ASIA,
    EUROPE,
    Feed,
    create_feed,
    destination_statuses,
    enable_destination,
    replica_in,
    replica_statuses,
)
from harness.projects import tools_environment, write_files
from harness.tables import Table, create_table, events
from harness.templates import attributes, key, tags, write

AT_ONCE = ("--from", "start", "--no-follow")
FEED = {"Type": "AWS::Kinesis::Stream", "Properties": {"Name": "feed", "ShardCount": 2}}
FED = {"KinesisStreamSpecification": {"StreamArn": {"Fn::GetAtt": ["Feed", "Arn"]}}}


def table_resource(kind, **properties):
    keyed = {"AttributeDefinitions": attributes(id="S"), "KeySchema": key("id")}
    properties = {"TableName": "orders", "BillingMode": "PAY_PER_REQUEST", **keyed, **properties}
    return {"Type": f"AWS::DynamoDB::{kind}", "Properties": properties}


def global_table(*others, here=None, **properties):
    replicas = [{"Region": "us-east-1", **(here or {})}, *others]
    return table_resource("GlobalTable", Replicas=replicas, **properties)


@pytest.fixture
def apply(run, tmp_path):
    def apply(account, refused=False, **resources):
        template = write(tmp_path / "template.json", json.dumps({"Resources": resources}))
        command = run(account, "apply", "--template", template)
        return command.refusal() if refused else command.finish()

    return apply


def test_a_templates_replicas_and_destination_follow_its_changes(freshet, apply):
    tagged = {"Region": EUROPE, "Tags": [{"Key": "site", "Value": "eu"}]}
    first = {"Feed": FEED, "Orders": global_table(tagged, here=FED)}
    command = apply(freshet, **first)
    assert (command.lines, command.errors) == (["orders: created", "kinesis:feed: created"], "")
    orders, feed = Table(freshet), Feed(freshet)
    europe = replica_in(orders, EUROPE)
    europe.put("a")
    freshet.sweep()
    assert (len(feed.shards()), events(feed.changes())) == (2, [("INSERT", "a")])
    assert (tags(europe.account, "orders"), tags(freshet, "orders")) == ({"site": "eu"}, {})
    assert apply(freshet, **first).lines == ["orders: unchanged", "kinesis:feed: unchanged"]

    apply(freshet, Feed=FEED, Orders=global_table({"Region": ASIA}))
    assert replica_statuses(orders) == {ASIA: "ACTIVE"}
    assert list(replica_in(orders, ASIA).items()) == ["a"]
    assert destination_statuses(orders) == ["DISABLED"]


def test_a_lone_replica_elsewhere_is_made_and_shares_seeds_and_changes(freshet, run, tmp_path):
    replica = {"Region": EUROPE, "Tags": [{"Key": "site", "Value": "eu"}]}
    stream = {"StreamViewType": "KEYS_ONLY"}
    orders = table_resource("GlobalTable", Replicas=[replica], StreamSpecification=stream)
    template = write(tmp_path / "template.json", json.dumps({"Resources": {"Orders": orders}}))
    seed = write(tmp_path / "orders.json", '[{"id": "seeded"}]')
    command = run(freshet, "apply", "--template", template, "--seed", seed).finish()
    assert "no replica of orders is in us-east-1, so it is made there too" in command.errors
    europe = replica_in(Table(freshet), EUROPE)
    europe.put("abroad")
    freshet.sweep()
    assert sorted(europe.items()) == ["abroad", "seeded"]
    assert tags(europe.account, "orders") == {"site": "eu"}
    # Handlers read the stream in the project's region.
    changes = run(freshet, "tail", "orders", *AT_ONCE).finish().lines
    assert sorted(line[20:].split()[1] for line in changes) == ['id="abroad"', 'id="seeded"']
    assert run(freshet, "apply", "--template", template).finish().lines == ["orders: unchanged"]


def test_a_template_makes_a_strong_table_with_a_witness(freshet, apply):
    strong = {"MultiRegionConsistency": "STRONG", "GlobalTableWitnesses": [{"Region": "us-east-2"}]}
    orders = global_table({"Region": "us-west-2"}, **strong)
    apply(freshet, Orders=orders)
    described = Table(freshet).describe()
    assert described["MultiRegionConsistency"] == "STRONG"
    assert described["GlobalTableWitnesses"][0]["RegionName"] == "us-east-2"
    assert apply(freshet, Orders=orders).lines == ["orders: unchanged"]


def test_a_change_that_would_fail_half_way_leaves_the_replicas(freshet, apply):
    apply(freshet, Orders=global_table({"Region": "us-west-2"}))
    Table(freshet).put("a")
    others = {"Region": "us-west-2"}, {"Region": "us-east-2"}
    strong = global_table(*others, MultiRegionConsistency="STRONG")
    assert "has items" in apply(freshet, refused=True, Orders=strong)
    keys_only = global_table(*others, StreamSpecification={"StreamViewType": "KEYS_ONLY"})
    assert "would refuse Orders: " in apply(freshet, refused=True, Orders=keys_only)
    assert replica_statuses(Table(freshet)) == {"us-west-2": "ACTIVE"}


def test_a_stream_that_is_made_again_is_fed_again(freshet, apply):
    resources = {"Feed": FEED, "Orders": table_resource("Table", **FED)}
    apply(freshet, **resources)
    freshet.kinesis.delete_stream(StreamName="feed")
    apply(freshet, **resources)
    Table(freshet).put("a")
    assert events(Feed(freshet).changes()) == [("INSERT", "a")]


def test_cdks_custom_replica_is_made(freshet, apply):
    properties = {"TableName": {"Ref": "Orders"}, "Region": EUROPE}
    replica = {"Type": "Custom::DynamoDBReplica", "Properties": properties}
    apply(freshet, Orders=table_resource("Table"), Replica=replica)
    assert replica_statuses(Table(freshet)) == {EUROPE: "ACTIVE"}


def test_under_shared_the_table_is_made_without_its_replicas(serve, apply):
    account = serve("--shared").account()
    command = apply(account, Feed=FEED, Orders=global_table({"Region": EUROPE}, here=FED))
    assert "it gets no replicas, since with --shared" in command.errors
    assert replica_statuses(Table(account)) == {}
    assert destination_statuses(Table(account)) == ["ACTIVE"]


def test_what_stands_in_a_replicas_or_destinations_way_is_named(freshet, apply):
    create_table(freshet.in_region(EUROPE))
    missing = {"KinesisStreamSpecification": {"StreamArn": Feed(freshet).arn}}
    errors = apply(freshet, Orders=global_table({"Region": EUROPE}, here=missing)).errors
    assert f"no replica in {EUROPE}, where another table has its name" in errors
    assert "since there is no stream" in errors
    errors = apply(freshet, Feed=FEED, Orders=global_table({"Region": ASIA, **FED})).errors
    assert f"stream/feed in {ASIA}" in errors


def test_tail_prints_a_tables_changes_and_other_records(freshet, run):
    orders, feed = create_table(freshet), create_feed(freshet)
    enable_destination(orders, feed)
    orders.put("a", total=1)
    feed.put(b"plain \x1b[2J", "key")
    for source in ("kinesis:feed", feed.arn):
        change, other = run(freshet, "tail", source, *AT_ONCE).finish().lines
        assert change[20:] == 'INSERT id="a"  +total=1'
        assert other.isprintable() and "key  plain" in other

    tail = run(freshet, "tail", "kinesis:feed", "--json").says("from now on")
    feed.put(b"later")
    (line,) = tail.until(lambda: tail.lines)
    assert base64.b64decode(json.loads(line)["Data"]) == b"later"


def test_trigger_gives_lambdas_kinesis_event_and_resumes(freshet, run, handler, tmp_path):
    feed = create_feed(freshet)
    feed.put(b'{"kind":"skipped"}')
    number = feed.put(b'{"kind":"wanted"}')["SequenceNumber"]
    flags = ("--url", handler.url, "--no-follow", "--checkpoint", tmp_path / "places")
    flags += ("--filter", '{"data":{"kind":["wanted"]}}')
    for _ in range(2):
        run(freshet, "trigger", "kinesis:feed", *flags).finish()

    arrival = feed.records()[1]["ApproximateArrivalTimestamp"].timestamp()
    (record,) = handler.accepted
    assert record == {
        "kinesis": {
            "kinesisSchemaVersion": "1.0",
            "partitionKey": "key",
            "sequenceNumber": number,
            "data": base64.b64encode(b'{"kind":"wanted"}').decode(),
            "approximateArrivalTimestamp": pytest.approx(arrival, abs=0.001),
        },
        "eventSource": "aws:kinesis",
        "eventVersion": "1.0",
        "eventID": f"shardId-000000000000:{number}",
        "eventName": "aws:kinesis:record",
        "invokeIdentityArn": f"arn:aws:iam::{freshet.access_key}:role/freshet-trigger",
        "awsRegion": "us-east-1",
        "eventSourceARN": feed.arn,
    }


def test_a_templates_kinesis_handler_is_run(freshet, run, tmp_path):
    source = {"Stream": {"Fn::GetAtt": ["Feed", "Arn"]}, "StartingPosition": "TRIM_HORIZON"}
    function = {"Runtime": "python3.13", "CodeUri": "code", "Handler": "app.handle"}
    function["Events"] = {"Changes": {"Type": "Kinesis", "Properties": source}}
    resources = {
        "Feed": FEED,
        "Show": {"Type": "AWS::Serverless::Function", "Properties": function},
    }
    code = "def handle(event, _): print(event['Records'][0]['kinesis']['partitionKey'])"
    files = {"template.json": json.dumps({"Resources": resources}), "code/app.py": code}
    flags = ("--template", write_files(tmp_path, files) / "template.json")
    run(freshet, "apply", *flags).finish()
    Feed(freshet).put(b"x", "seen")
    command = run(freshet, "trigger", *flags, "--no-follow", env=tools_environment(tmp_path))
    assert command.finish().lines == ["[Show] seen"]
