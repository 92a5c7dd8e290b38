"""Small templates to test with."""

import json
from textwrap import dedent, indent

KEYED = """\
BillingMode: PAY_PER_REQUEST
AttributeDefinitions: [{AttributeName: pk, AttributeType: S}]
KeySchema: [{AttributeName: pk, KeyType: HASH}]
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dedent(text).lstrip("\n"))
    return path


def resources(properties="", logical_id="Orders"):
    """A Resources section in YAML, with one table. The given properties start on line 5."""
    body = indent(dedent(properties).strip("\n") + "\n" + KEYED, " " * 6)
    return f"Resources:\n  {logical_id}:\n    Type: AWS::DynamoDB::Table\n    Properties:\n{body}"


def key(*names):
    return [
        {"AttributeName": name, "KeyType": role}
        for name, role in zip(names, ["HASH", "RANGE"], strict=False)
    ]


def attributes(**types):
    return [{"AttributeName": name, "AttributeType": kind} for name, kind in types.items()]


def index(name, *names, projection="ALL", **more):
    return {
        "IndexName": name,
        "KeySchema": key(*names),
        "Projection": {"ProjectionType": projection},
    } | more


def write_tables(path, **tables):
    """A JSON template. Each table is on demand and keyed by pk, unless its properties differ."""
    plain = {
        "BillingMode": "PAY_PER_REQUEST",
        "AttributeDefinitions": attributes(pk="S"),
        "KeySchema": key("pk"),
    }
    declared = {
        logical_id: {"Type": "AWS::DynamoDB::Table", "Properties": plain | properties}
        for logical_id, properties in tables.items()
    }
    return write(path, json.dumps({"Resources": declared}, indent="\t"))


def names(account):
    return account.dynamodb.list_tables()["TableNames"]


def describe(account, name):
    return account.dynamodb.describe_table(TableName=name)["Table"]


def tags(account, name):
    arn = describe(account, name)["TableArn"]
    listed = account.dynamodb.list_tags_of_resource(ResourceArn=arn)["Tags"]
    return {tag["Key"]: tag["Value"] for tag in listed}


def units(holder):
    throughput = holder["ProvisionedThroughput"]
    return throughput["ReadCapacityUnits"], throughput["WriteCapacityUnits"]


def created(command):
    return [line.removesuffix(": created") for line in command.finish().lines]


def doubling(first, step, count=60):
    return "".join([f"  a0: {first}\n", *(f"  a{i + 1}: {step(i)}\n" for i in range(count))])
