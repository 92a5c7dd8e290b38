"""Adding, changing and removing a global table's replicas."""

import pytest

from harness.checks import refused
from harness.feeds import (
    ASIA,
    EUROPE,
    add_replica,
    create,
    delete,
    replica_in,
    replica_statuses,
    update_replicas,
)
from harness.tables import Table, create_table, item, table_definition
from harness.templates import attributes, index, tags, units

GLOBAL_MEMBERS = {"GlobalTableVersion", "GlobalTableSettingsReplicationMode", "Replicas"}
STRONG = {"MultiRegionConsistency": "STRONG"}
ONE_UNIT = {"ReadCapacityUnits": 1, "WriteCapacityUnits": 1}


def update(table, **arguments):
    table.account.dynamodb.update_table(TableName=table.name, **arguments)


def test_each_member_lists_the_others_until_the_last_goes(freshet):
    orders = create_table(freshet, StreamSpecification=None, tags={"team": "shop"})
    answer = update_replicas(orders, create(EUROPE))
    assert answer["TableStatus"] == "UPDATING"
    assert answer["Replicas"] == [{"RegionName": EUROPE, "ReplicaStatus": "CREATING"}]
    europe = replica_in(orders, EUROPE)
    asia = add_replica(europe, ASIA)

    assert replica_statuses(orders) == {EUROPE: "ACTIVE", ASIA: "ACTIVE"}
    assert replica_statuses(asia) == {"us-east-1": "ACTIVE", EUROPE: "ACTIVE"}
    described = asia.describe()
    assert described["GlobalTableVersion"] == "2019.11.21"
    assert described["GlobalTableSettingsReplicationMode"] == "ENABLED_WITH_OVERRIDES"
    assert described["StreamSpecification"]["StreamViewType"] == "NEW_AND_OLD_IMAGES"
    assert f":{ASIA}:" in described["LatestStreamArn"]
    assert "MultiRegionConsistency" not in described
    assert tags(asia.account, "orders") == {}

    asia.delete()
    update_replicas(orders, delete(EUROPE))
    assert not europe.exists()
    assert not GLOBAL_MEMBERS & orders.describe().keys()
    assert orders.describe()["StreamSpecification"]["StreamEnabled"]


def test_settings_are_synced_overridden_or_kept_apart(orders):
    europe = add_replica(orders, OnDemandThroughputOverride={"MaxReadRequestUnits": 7})
    assert orders.describe()["Replicas"][0]["OnDemandThroughputOverride"] == {
        "MaxReadRequestUnits": 7
    }
    europe.put("a", n=1)
    europe.set_expiry("expires")
    by_n = {"Create": index("byN", "n")}
    update(europe, AttributeDefinitions=attributes(n="N"), GlobalSecondaryIndexUpdates=[by_n])
    orders.account.sweep()
    update(europe, DeletionProtectionEnabled=True)
    update(orders, OnDemandThroughput={"MaxWriteRequestUnits": 50})

    dynamodb = orders.account.dynamodb
    assert dynamodb.scan(TableName="orders", IndexName="byN")["Items"] == [item("a", n=1)]
    expiry = dynamodb.describe_time_to_live(TableName="orders")["TimeToLiveDescription"]
    assert expiry["AttributeName"] == "expires"
    assert not orders.describe()["DeletionProtectionEnabled"]
    ceilings = {"MaxReadRequestUnits": 7, "MaxWriteRequestUnits": 50}
    assert europe.describe()["OnDemandThroughput"] == ceilings

    update(orders, OnDemandThroughput={"MaxReadRequestUnits": 9})
    assert europe.describe()["OnDemandThroughput"]["MaxReadRequestUnits"] == 9

    rare = "STANDARD_INFREQUENT_ACCESS"
    update_replicas(orders, {"Update": {"RegionName": EUROPE, "TableClassOverride": rare}})
    assert europe.describe()["TableClassSummary"]["TableClass"] == rare
    assert orders.describe()["Replicas"][0]["ReplicaTableClassSummary"]["TableClass"] == rare


def test_billing_is_synced(orders):
    europe = add_replica(orders)
    update(orders, BillingMode="PROVISIONED", ProvisionedThroughput=ONE_UNIT)
    reads = {"ProvisionedThroughputOverride": {"ReadCapacityUnits": 8}}
    update_replicas(orders, {"Update": {"RegionName": EUROPE, **reads}})
    update(orders, ProvisionedThroughput=ONE_UNIT | {"WriteCapacityUnits": 3})
    assert (units(orders.describe()), units(europe.describe())) == ((1, 3), (8, 3))


def test_a_bad_change_is_refused_and_changes_nothing(freshet, orders):
    europe = add_replica(orders)
    update(europe, DeletionProtectionEnabled=True)
    create_table(freshet.in_region(ASIA))
    for updates, arguments, message in [
        ([create("us-west-2")], {"DeletionProtectionEnabled": True}, "must be the only operation"),
        ([create("us-west-2"), create("us-east-2")], {}, "more than one create or delete"),
        ([create("us-east-1")], {}, "Cannot add or delete the local region"),
        ([create(ASIA)], {}, "already existed as tables"),
        ([create(EUROPE)], {}, "already existed as tables"),
        ([delete(ASIA)], {}, f"without these replicas: [{ASIA}]"),
        ([{"Update": {"RegionName": EUROPE}}], {}, "no actions specified"),
        ([delete(EUROPE)], {}, f"in region {EUROPE} because it has deletion protection"),
        ([create("us-west-2"), create("us-east-2")], STRONG, "Unsupported replica count"),
        ([delete(EUROPE)], STRONG, "Unsupported replica count"),
    ]:
        with refused("ValidationException", message):
            update_replicas(orders, *updates, **arguments)
    with refused("ValidationException", "Disabling Stream is not allowed"):
        europe.set_stream(False)
    with refused("ValidationException", "acted as a source region"):
        orders.delete()
    assert replica_statuses(orders) == {EUROPE: "ACTIVE"}

    fixed = create_table(freshet, "fixed", BillingMode=None, ProvisionedThroughput=ONE_UNIT)
    with refused("ValidationException", "Pay-Per-Request or AutoScaled"):
        add_replica(fixed)


def test_a_source_can_be_deleted_a_day_later(server):
    orders = create_table(server.account())
    europe = add_replica(orders)
    orders.account.advance(24 * 3600)
    with orders.account.lag("orders", "replicas"):
        orders.put("a")
        orders.delete()
    assert list(europe.items()) == ["a"]
    assert replica_statuses(europe) == {}


def test_a_disassociated_replica_is_an_ordinary_table_with_every_change(orders):
    europe = add_replica(orders)
    leave = {"Disassociate": {"RegionName": EUROPE, "DisassociationMode": "WAIT_FOR_REPLICATION"}}
    with refused("ValidationException", "disassociation protection"):
        update_replicas(europe, leave)
    update(europe, DisassociationProtectionEnabled=False)
    orders.account.control("lag", {"TableName": "orders", "Of": "replicas", "Hold": True})
    orders.put("before")
    update_replicas(europe, leave)
    orders.put("after")
    orders.account.sweep()
    assert list(europe.items()) == ["before"]
    assert replica_statuses(orders) == replica_statuses(europe) == {}


def test_a_delayed_replica_is_filled_with_the_writes_made_meanwhile(serve):
    account = serve("--control-plane-delay", "1h").account()
    account.dynamodb.create_table(**table_definition())
    account.advance(3600)
    orders = Table(account)
    orders.put_many(map(str, range(600)), n=1)
    update_replicas(orders, create(EUROPE))
    assert replica_statuses(orders) == {EUROPE: "CREATING"}
    with refused("ResourceInUseException"):
        update_replicas(orders, create(ASIA))
    europe = replica_in(orders, EUROPE)
    with refused("ResourceNotFoundException"):
        europe.put("early")

    orders.put("7", n=2)
    orders.remove("8")
    account.advance(3600)
    assert replica_statuses(orders) == {EUROPE: "ACTIVE"}
    assert europe.items() == orders.items()
    assert europe.records() == []


@pytest.mark.parametrize("third", ["replica", "witness"])
def test_a_strong_table_is_the_same_everywhere_at_once(orders, third):
    if third == "replica":
        creation, removal = [create("us-east-2")], [delete("us-east-2")]
        creating, removing = {}, {}
    else:
        creation, removal = [], []
        creating = {"GlobalTableWitnessUpdates": [create("us-east-2")]}
        removing = {"GlobalTableWitnessUpdates": [delete("us-east-2")]}
    update_replicas(orders, create("us-west-2"), *creation, **creating, **STRONG)
    west = replica_in(orders, "us-west-2")
    assert west.describe()["MultiRegionConsistency"] == "STRONG"
    witnesses = [{"RegionName": "us-east-2", "WitnessStatus": "ACTIVE"}] if creating else None
    assert west.describe().get("GlobalTableWitnesses") == witnesses

    orders.put("a", n=1)
    with refused("ConditionalCheckFailedException"):
        west.account.dynamodb.put_item(
            TableName="orders", Item=item("a"), ConditionExpression="attribute_not_exists(id)"
        )
    west.remove("a")
    assert west.events() == orders.events() == [("INSERT", "a"), ("REMOVE", "a")]

    dynamodb, keyed = west.account.dynamodb, {"TableName": "orders", "Key": item("a")}
    with refused("ValidationException", "Transactions are not supported"):
        dynamodb.transact_write_items(TransactItems=[{"Delete": keyed}])
    with refused("ValidationException", "Transactions are not supported"):
        dynamodb.transact_get_items(TransactItems=[{"Get": keyed}])
    with refused("ValidationException", "Time To Live is not supported"):
        west.set_expiry("expires")
    with refused("ValidationException", "Deletion of only one table replica"):
        update_replicas(orders, delete("us-west-2"))
    with refused("ValidationException"):
        orders.account.control("lag", {"TableName": "orders", "Of": "replicas", "Hold": True})

    west.account.fail("PutItem", "ReplicatedWriteConflictException")
    with refused("ReplicatedWriteConflictException") as caught:
        west.put("a")
    assert caught.value.response["ResponseMetadata"]["HTTPStatusCode"] == 409

    update_replicas(orders, delete("us-west-2"), *removal, **removing)
    assert not west.exists()
    assert "MultiRegionConsistency" not in orders.describe()


@pytest.mark.parametrize("consistency", ["EVENTUAL", "STRONG"])
def test_a_consistency_alone_is_no_change(freshet, consistency):
    plain, strong = create_table(freshet, "plain"), create_table(freshet, "strong")
    update_replicas(strong, create("us-west-2"), create("us-east-2"), **STRONG)
    for table in (plain, strong):
        with refused("ValidationException", "or ReplicaUpdates is required"):
            update(table, MultiRegionConsistency=consistency)
    update_replicas(plain, create(EUROPE), MultiRegionConsistency="EVENTUAL")
    assert replica_statuses(plain) == {EUROPE: "ACTIVE"}


def test_a_strong_table_needs_three_near_regions_and_no_items(orders):
    for regions, message in [
        (["us-west-2"], "Unsupported replica count"),
        (["us-west-2", EUROPE], "not all in the US, EU or AP set"),
    ]:
        with refused("ValidationException", message):
            update_replicas(orders, *map(create, regions), **STRONG)
    with refused("ValidationException", "more than one create or delete"):
        update_replicas(orders, create("us-west-2"), create("us-east-2"), delete(ASIA), **STRONG)
    orders.put("a")
    with refused("ValidationException", "A source table that has items"):
        update_replicas(orders, create("us-west-2"), create("us-east-2"), **STRONG)


def test_replicas_are_refused_under_shared_and_in_another_account(serve):
    account = serve("--shared").account()
    orders = create_table(account)
    with refused("ValidationException", "With --shared"):
        add_replica(orders)
    with refused("ValidationException", "no replicas in other accounts"):
        create_table(account, "copy", GlobalTableSourceArn=orders.describe()["TableArn"])


def test_the_operations_of_2017_are_dead(dynamodb, orders):
    with refused("ResourceNotFoundException", "Global table with name: orders does not exist."):
        dynamodb.describe_table_replica_auto_scaling(TableName="orders")
    add_replica(orders)
    named = {"GlobalTableName": "orders"}
    with refused("ValidationException", "version 2017.11.29 is not supported"):
        dynamodb.create_global_table(**named, ReplicationGroup=[{"RegionName": EUROPE}])
    assert dynamodb.list_global_tables()["GlobalTables"] == []
    for operation, arguments in [
        (dynamodb.describe_global_table, {}),
        (dynamodb.describe_global_table_settings, {}),
        (dynamodb.update_global_table_settings, {}),
        (dynamodb.update_global_table, {"ReplicaUpdates": [create(ASIA)]}),
    ]:
        with refused("GlobalTableNotFoundException"):
            operation(**named, **arguments)

    scaling = dynamodb.describe_table_replica_auto_scaling(TableName="orders")
    regions = [each["RegionName"] for each in scaling["TableAutoScalingDescription"]["Replicas"]]
    assert regions == ["us-east-1", EUROPE]
    with refused("ValidationException", "does not scale"):
        dynamodb.update_table_replica_auto_scaling(TableName="orders")
