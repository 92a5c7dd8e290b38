"""CreateTable, DescribeTable, UpdateTable, ListTables and DeleteTable."""

from harness.checks import eventually, refused
from harness.raw import call
from harness.tables import STREAM_ON, create_table, table_definition


def key(*names, partition=1):
    return [
        {"AttributeName": name, "KeyType": "HASH" if position < partition else "RANGE"}
        for position, name in enumerate(names)
    ]


def defined(*names, kind="S"):
    return [{"AttributeName": name, "AttributeType": kind} for name in names]


def units(read, write):
    return {"ReadCapacityUnits": read, "WriteCapacityUnits": write}


def index(name, schema, projection="ALL", included=None, **more):
    chosen = {"ProjectionType": projection, "NonKeyAttributes": included}
    return {"IndexName": name, "KeySchema": schema, "Projection": chosen, **more}


def with_globals(*indexes, names=("id", "a")):
    return {"AttributeDefinitions": defined(*names), "GlobalSecondaryIndexes": indexes}


def with_locals(*indexes):
    return {
        "KeySchema": key("id", "at"),
        "AttributeDefinitions": defined("id", "at", "a"),
        "LocalSecondaryIndexes": indexes,
    }


def index_update(action, body, definitions=None):
    return {"GlobalSecondaryIndexUpdates": [{action: body}], "AttributeDefinitions": definitions}


def provisioned(description):
    throughput = description["ProvisionedThroughput"]
    return throughput["ReadCapacityUnits"], throughput["WriteCapacityUnits"]


def update(table, **changes):
    answer = call(table.account, "UpdateTable", {"TableName": table.name, **changes})
    assert answer.error is None, answer.message
    return answer.json["TableDescription"]


def assert_refusals(account, operation, base, cases):
    for changes, text in cases:
        answer = call(account, operation, base | changes)
        assert answer.error == "ValidationException", (changes, answer.body)
        assert text in answer.message, changes


PROVISIONED = {"BillingMode": None, "ProvisionedThroughput": units(5, 6)}
BY_A = index("by-a", key("a"))
TWENTY = [f"n{n}" for n in range(20)]

BAD_TABLES = [
    ({"TableName": None}, "The parameter 'TableName' is required"),
    ({"TableName": "ab"}, "Value 'ab' at 'tableName' failed to satisfy constraint: Member must"),
    ({"TableName": "a" * 256}, "length less than or equal to 255"),
    ({"TableName": "a b c"}, "regular expression pattern: [a-zA-Z0-9_.-]+"),
    ({"KeySchema": None}, "Value null at 'keySchema' failed to satisfy constraint: Member must no"),
    ({"KeySchema": [], "BillingMode": "FREE"}, "2 validation errors detected: Value '[]' at"),
    ({"KeySchema": key("id", "a", "b")}, "[KeySchemaElement(attributeName=id, keyType=HASH), Key"),
    ({"AttributeDefinitions": defined("id", kind="L")}, "Definitions.1.member.attributeType'"),
    ({"AttributeDefinitions": []}, "Some index key attribute have no definition"),
    ({"AttributeDefinitions": defined("a")}, "Keys: [id], AttributeDefinitions: [a]"),
    ({"AttributeDefinitions": defined("id", "a")}, "does not exactly match"),
    ({"AttributeDefinitions": defined("id", "id")}, "two attributes with the same name"),
    ({"KeySchema": key("id", partition=0)}, "first KeySchemaElement is not a HASH"),
    (with_locals(BY_A) | {"KeySchema": key("id", "at", partition=2)}, "is not a RANGE key"),
    (with_locals(BY_A) | {"KeySchema": key("id", "id")}, "have the same name"),
    (with_locals(BY_A) | {"KeySchema": key("id")}, "Table KeySchema does not have a range key"),
    (with_locals(), "List of LocalSecondaryIndexes is empty"),
    (with_locals(index("one", key("id"))), "does not have a range key for index: one"),
    (with_locals(index("one", key("at", "a"))), "index hash key: at, table hash key: id"),
    (with_locals(*(index(f"by-{n}", key("id", "a")) for n in range(6))), "limit of 5"),
    (with_globals(*(index(f"by-{n}", key("a")) for n in range(21))), "limit of 20"),
    (with_globals(BY_A, BY_A), "Duplicate index name: by-a"),
    (with_globals(BY_A, names=("id", "a", "b")), "Some AttributeDefinitions are not used"),
    (with_globals(index("no", key("a"))), "globalSecondaryIndexes.1.member.indexName"),
    (with_globals(index("one", key("a"), None)), "Unknown ProjectionType: null"),
    (with_globals(index("one", key("a"), "INCLUDE")), "NonKeyAttributes is not specified"),
    (with_globals(index("one", key("a"), "ALL", ["x"])), "ALL, but NonKeyAttributes is specified"),
    (with_globals(index("one", key("a"), "INCLUDE", ["x", "x"])), "Duplicate element"),
    (with_globals(*(index(f"by-{n}", key("a"), "INCLUDE", TWENTY) for n in range(6))), "of 100"),
    (with_globals(index("one", key(*"abcde", partition=5)), names=("id", *"abcde")), "At most 4"),
    (with_globals(index("one", key("a", "id") + key("b")), names=("id", *"ab")), "must precede"),
    (with_globals(BY_A | {"ProvisionedThroughput": units(1, 1)}), "should not be specified for"),
    (with_globals(BY_A) | PROVISIONED, "ProvisionedThroughput must be specified for index: by-a"),
    ({"BillingMode": None}, "must both be specified when BillingMode is PROVISIONED"),
    ({"ProvisionedThroughput": units(1, 1)}, "Neither ReadCapacityUnits nor WriteCapacityUnits"),
    (PROVISIONED | {"ProvisionedThroughput": units(0, 1)}, "Throughput.readCapacityUnits'"),
    (PROVISIONED | {"ProvisionedThroughput": units(1, 10**13)}, "WriteCapacityUnits is out of"),
    (PROVISIONED | {"OnDemandThroughput": {"MaxReadRequestUnits": 5}}, "cannot be specified"),
    ({"OnDemandThroughput": {"MaxWriteRequestUnits": 0}}, "outside of valid range"),
    ({"StreamSpecification": {"StreamEnabled": True}}, "UpdateViewType is required"),
    ({"StreamSpecification": STREAM_ON | {"StreamEnabled": False}}, "should not be specified"),
    ({"StreamSpecification": {"StreamViewType": "KEYS_ONLY"}}, "Specification.streamEnabled'"),
    ({"SSESpecification": {"Enabled": True, "SSEType": "AES256"}}, "AES256 is not supported"),
    ({"SSESpecification": {"Enabled": False, "SSEType": "KMS"}}, "if Enabled is false"),
    ({"TableClass": "GOLD"}, "[STANDARD, STANDARD_INFREQUENT_ACCESS]"),
    ({"ResourcePolicy": "allow"}, "Invalid policy document"),
]

BAD_CHANGES = [
    ({}, "At least one of ProvisionedThroughput"),
    ({"ProvisionedThroughput": units(5, 6)}, "throughput for the table will not change"),
    ({"BillingMode": "PAY_PER_REQUEST", "ProvisionedThroughput": units(1, 1)}, "Neither Read"),
    ({"StreamSpecification": STREAM_ON}, "Table already has an enabled stream: TableName: orders"),
    ({"StreamSpecification": {"StreamEnabled": True}}, "then UpdateViewType is required"),
    ({"StreamSpecification": STREAM_ON | {"StreamEnabled": False}}, "must not be specified"),
    ({"GlobalSecondaryIndexUpdates": [{}]}, "One of GlobalSecondaryIndexUpdate.Update"),
    ({"GlobalSecondaryIndexUpdates": [{"Delete": BY_A}] * 2}, "Only one global secondary index"),
    (index_update("Update", {"IndexName": "by-a"}), "must be specified for index: by-a"),
    (index_update("Update", BY_A | {"ProvisionedThroughput": units(1, 2)}), "index by-a will not"),
    (index_update("Create", BY_A, defined("a")), "an index which already exists"),
    (index_update("Create", index("by-b", key("b"))), "not defined in AttributeDefinitions"),
    (index_update("Create", index("by-b", key("b")), defined("b")), "specified for index: by-b"),
    (
        index_update(
            "Create",
            index("again", key("a"), ProvisionedThroughput=units(1, 1)),
            defined("a", kind="N"),
        ),
        "Attribute a is already defined",
    ),
    (
        {"ReplicaUpdates": [{"Create": {"RegionName": "eu-west-1"}}]},
        "Pay-Per-Request or AutoScaled",
    ),
]


def provisioned_table(account):
    by_a = BY_A | {"ProvisionedThroughput": units(1, 2), "Projection": {"ProjectionType": "ALL"}}
    return create_table(account, **PROVISIONED, **with_globals(by_a))


def test_a_bad_table_is_refused_and_not_made(freshet):
    assert_refusals(freshet, "CreateTable", table_definition(), BAD_TABLES)
    assert freshet.dynamodb.list_tables()["TableNames"] == []


def test_a_bad_change_is_refused_whole(freshet):
    table = provisioned_table(freshet)
    before = table.describe()
    assert_refusals(freshet, "UpdateTable", {"TableName": "orders"}, BAD_CHANGES)
    with refused("ResourceNotFoundException", "by-z"):
        freshet.dynamodb.update_table(
            TableName="orders",
            DeletionProtectionEnabled=True,
            GlobalSecondaryIndexUpdates=[{"Delete": {"IndexName": "by-z"}}],
        )
    with refused("LimitExceededException", "Only 1 online index"):
        freshet.dynamodb.update_table(
            TableName="orders",
            GlobalSecondaryIndexUpdates=[{"Delete": {"IndexName": n}} for n in ("by-a", "by-z")],
        )
    assert table.describe() == before


def test_answers_say_that_work_has_begun_and_the_next_look_finds_it_done(freshet):
    dynamodb = freshet.dynamodb
    created = dynamodb.create_table(**table_definition())["TableDescription"]
    assert created["TableStatus"] == "CREATING"
    assert dynamodb.describe_table(TableName="orders")["Table"]["TableStatus"] == "ACTIVE"
    with refused("ResourceInUseException", "orders"):
        dynamodb.create_table(**table_definition())

    deleted = dynamodb.delete_table(TableName="orders")["TableDescription"]
    assert (deleted["TableStatus"], deleted["TableId"]) == ("DELETING", created["TableId"])
    for operation in (dynamodb.describe_table, dynamodb.delete_table):
        with refused("ResourceNotFoundException", "Requested resource not found: Table: orders"):
            operation(TableName="orders")


def test_a_description_has_the_schema_as_given_and_the_counts(freshet):
    local = index("local", key("id", "a"), "INCLUDE", ["x", "y"])
    wide = index("wide", key("a", "id", "at", partition=2), "INCLUDE", ["z"])
    schema = with_locals(local) | {"GlobalSecondaryIndexes": [wide]}
    table = create_table(freshet, **schema)
    freshet.dynamodb.put_item(TableName="orders", Item={"id": {"S": "1"}, "at": {"S": "2"}})

    found = table.describe()
    assert found["TableArn"] == f"arn:aws:dynamodb:us-east-1:{freshet.access_key}:table/orders"
    assert found["KeySchema"] == schema["KeySchema"]
    assert found["AttributeDefinitions"] == schema["AttributeDefinitions"]
    assert (found["ItemCount"], found["TableSizeBytes"]) == (1, 6)
    for given, kind in ((local, "Local"), (wide, "Global")):
        (described,) = found[f"{kind}SecondaryIndexes"]
        assert described.items() >= given.items()
        assert described["IndexArn"] == f"{found['TableArn']}/index/{given['IndexName']}"
        assert described["ItemCount"] == 0
        assert described.get("IndexStatus") == ("ACTIVE" if kind == "Global" else None)


def test_an_arn_serves_as_a_name_in_its_own_account_and_region_only(freshet):
    arn = create_table(freshet).describe()["TableArn"]
    assert freshet.dynamodb.describe_table(TableName=arn)["Table"]["TableName"] == "orders"
    with refused("ValidationException", "Invalid AWS region"):
        freshet.dynamodb.describe_table(TableName=arn.replace("us-east-1", "eu-west-1"))
    with refused("AccessDeniedException"):
        freshet.dynamodb.describe_table(TableName=arn.replace(freshet.access_key, "0" * 12))


def test_tables_are_listed_in_byte_order_a_page_at_a_time(freshet):
    names = ["Orders", "a" * 255, "orders", "orders.2"]
    for name in reversed(names):
        create_table(freshet, name, StreamSpecification=None)
    first = freshet.dynamodb.list_tables(Limit=2)
    assert (first["TableNames"], first["LastEvaluatedTableName"]) == (names[:2], names[1])
    last = freshet.dynamodb.list_tables(Limit=2, ExclusiveStartTableName=names[1])
    assert last["TableNames"] == names[2:]
    assert "LastEvaluatedTableName" not in last
    cases = [({"Limit": 0}, "greater than or equal to 1"), ({"Limit": 101}, "equal to 100")]
    assert_refusals(freshet, "ListTables", {}, cases)


def test_throughput_changes_are_dated_and_decreases_counted_by_the_day(freshet):
    table = provisioned_table(freshet)
    assert "BillingModeSummary" not in table.describe()
    assert update(table, ProvisionedThroughput=units(9, 6))["TableStatus"] == "UPDATING"
    update(table, ProvisionedThroughput=units(9, 1))
    throughput = table.describe()["ProvisionedThroughput"]
    assert provisioned(table.describe()) == (9, 1)
    assert throughput["LastIncreaseDateTime"] <= throughput["LastDecreaseDateTime"]
    assert throughput["NumberOfDecreasesToday"] == 1
    freshet.advance(86400)
    assert table.describe()["ProvisionedThroughput"]["NumberOfDecreasesToday"] == 0


def test_switching_billing_takes_the_indexes_along(freshet):
    table = provisioned_table(freshet)
    update(table, BillingMode="PAY_PER_REQUEST")
    found = table.describe()
    assert found["BillingModeSummary"]["BillingMode"] == "PAY_PER_REQUEST"
    assert provisioned(found) == provisioned(found["GlobalSecondaryIndexes"][0]) == (0, 0)

    back = {"BillingMode": "PROVISIONED", "ProvisionedThroughput": units(3, 4)}
    cases = [({"ProvisionedThroughput": None}, "BillingMode is PROVISIONED"), ({}, "index: by-a")]
    assert_refusals(freshet, "UpdateTable", {"TableName": "orders"} | back, cases)
    update(table, **back, **index_update("Update", BY_A | {"ProvisionedThroughput": units(7, 8)}))
    found = table.describe()
    assert found["BillingModeSummary"]["BillingMode"] == "PROVISIONED"
    assert (provisioned(found), provisioned(found["GlobalSecondaryIndexes"][0])) == ((3, 4), (7, 8))


def test_an_index_brings_its_attributes_and_takes_them_away(freshet):
    table = create_table(freshet)
    answer = update(table, **index_update("Create", BY_A, defined("a", "unused")))
    assert answer["GlobalSecondaryIndexes"][0]["IndexStatus"] == "CREATING"
    eventually(lambda: table.describe()["GlobalSecondaryIndexes"][0]["IndexStatus"] == "ACTIVE")
    assert table.describe()["AttributeDefinitions"] == defined("id", "a")

    answer = update(table, **index_update("Delete", {"IndexName": "by-a"}))
    assert answer["GlobalSecondaryIndexes"][0]["IndexStatus"] == "DELETING"
    assert "GlobalSecondaryIndexes" not in table.describe()
    assert table.describe()["AttributeDefinitions"] == defined("id")


def test_a_stream_that_is_off_keeps_its_arn_and_cannot_be_turned_off(freshet):
    table = create_table(freshet)
    before = table.describe()
    table.set_stream(False)
    after = table.describe()
    assert before["StreamSpecification"] == STREAM_ON
    assert "StreamSpecification" not in after
    assert after["LatestStreamArn"] == f"{before['TableArn']}/stream/{before['LatestStreamLabel']}"
    with refused("ValidationException", "Table has no stream to disable: TableName: orders"):
        table.set_stream(False)


def test_protection_keeps_a_table_until_it_is_lifted(freshet):
    table = create_table(freshet, DeletionProtectionEnabled=True)
    with refused("ValidationException", "protected against deletion"):
        table.delete()
    assert update(table, DeletionProtectionEnabled=False)["DeletionProtectionEnabled"] is False
    table.delete()
