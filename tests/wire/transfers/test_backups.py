"""On-demand backups, and restores from them."""

import re

import pytest

from harness.checks import refused
from harness.data import data_table, index, key_schema
from harness.load import Load, replay
from harness.tables import Table, create_table, item
from harness.transfers import (
    DAY,
    HOUR,
    available,
    back_up,
    described_backup,
    restore_backup,
    set_recovery,
    start_backup,
)

THROUGHPUT = {"ReadCapacityUnits": 3, "WriteCapacityUnits": 4}


def listed(account, **arguments):
    pages = account.dynamodb.get_paginator("list_backups").paginate(**arguments)
    return [backup["BackupName"] for page in pages for backup in page["BackupSummaries"]]


def test_a_backup_describes_its_table_and_outlives_it(freshet):
    table = create_table(freshet, tags={"team": "a"}, SSESpecification={"Enabled": True})
    table.set_expiry("until")
    table.put_many("abc", n=1)
    source, items = table.describe(), table.items()
    details = freshet.dynamodb.create_backup(TableName="orders", BackupName="one")["BackupDetails"]
    assert (details["BackupStatus"], details["BackupType"]) == ("CREATING", "USER")
    arn = details["BackupArn"]
    assert re.fullmatch(re.escape(source["TableArn"]) + r"/backup/\d{14}-[0-9a-f]{8}", arn)
    table.put("later")
    table.delete()

    backup = described_backup(freshet, arn)
    assert backup["BackupDetails"]["BackupStatus"] == "AVAILABLE"
    for member in ("TableId", "TableArn", "KeySchema", "ItemCount", "TableSizeBytes"):
        assert backup["SourceTableDetails"][member] == source[member]
    features = backup["SourceTableFeatureDetails"]
    assert features["StreamDescription"] == source["StreamSpecification"]
    assert features["TimeToLiveDescription"]["AttributeName"] == "until"

    restored = restore_backup(freshet, arn, "orders")
    found = restored.describe()
    assert restored.items() == items
    assert found["TableId"] != source["TableId"]
    assert found["SSEDescription"]["Status"] == "ENABLED"
    assert not {"RestoreSummary", "StreamSpecification", "LatestStreamArn"} & found.keys()
    assert freshet.dynamodb.list_tags_of_resource(ResourceArn=found["TableArn"])["Tags"] == []
    expiry = freshet.dynamodb.describe_time_to_live(TableName="orders")["TimeToLiveDescription"]
    assert expiry == {"TimeToLiveStatus": "DISABLED"}

    deleted = freshet.dynamodb.delete_backup(BackupArn=arn)["BackupDescription"]
    assert deleted["BackupDetails"]["BackupStatus"] == "DELETED"
    with refused("BackupNotFoundException"):
        described_backup(freshet, arn)


@pytest.mark.concurrent
def test_a_backup_under_writes_is_the_table_at_one_point_of_its_stream(account):
    table = create_table(account, tags={"freshet:shards": "1"})
    with Load(table) as load:
        load.wait_for_writes(50)
        table.put_many(map(str, range(600)), serial=0)
        arn = back_up(table)
        load.wait_for_writes(50)
    restored, records = restore_backup(account, arn).items(), table.records()
    assert len(restored) > 600
    assert any(replay(records[:end]) == restored for end in range(600, len(records)))


def test_backups_are_listed_by_time_table_and_type(account):
    dynamodb = account.dynamodb
    first, second = create_table(account, "first"), create_table(account, "second")
    back_up(first, "same")
    account.advance(HOUR)
    middle = described_backup(account, back_up(second, "middle"))["BackupDetails"]
    account.advance(HOUR)
    back_up(first, "same")

    assert listed(account, PaginationConfig={"PageSize": 1}) == ["same", "middle", "same"]
    assert listed(account, TableName="second") == ["middle"]
    assert listed(account, TableName="unknown") == listed(account, BackupType="SYSTEM") == []
    time = middle["BackupCreationDateTime"]
    assert listed(account, TimeRangeLowerBound=time) == ["middle", "same"]
    assert listed(account, TimeRangeUpperBound=time) == ["same"]
    with refused("ValidationException", "less than or equal to 100"):
        dynamodb.list_backups(Limit=101)


def test_deleting_a_table_with_recovery_leaves_a_backup_for_35_days(account, orders, database):
    orders.put_many("ab")
    items = orders.items()
    orders.delete()
    assert listed(account) == []
    (backup,) = account.dynamodb.list_backups(BackupType="SYSTEM")["BackupSummaries"]
    assert backup["BackupName"] == "orders$DeletedTableBackup"
    assert (backup["BackupExpiryDateTime"] - backup["BackupCreationDateTime"]).days == 35
    arn = available(account, backup["BackupArn"])
    with refused("ValidationException", "not allowed to delete the system backup"):
        account.dynamodb.delete_backup(BackupArn=arn)

    account.advance(34 * DAY)
    restored = restore_backup(account, arn)
    assert restored.items() == items
    restored.delete()
    account.advance(2 * DAY)
    assert listed(account, BackupType="ALL") == []
    account.sweep()
    assert database.row_counts()["items"] == 0


def test_overrides_choose_the_indexes_and_the_billing(freshet):
    by_a, by_b, local = (
        index("by-a", "a"),
        index("by-b", "b", "KEYS_ONLY"),
        index("local", "id / a"),
    )
    table = data_table(freshet, "id / n", global_=[by_a, by_b], local=[local])
    table.store({"id": "1", "n": "1", "a": "x", "b": "y"})
    arn = back_up(table)

    def indexes(name, **overrides):
        found = restore_backup(freshet, arn, name, **overrides).describe()
        lists = (found.get(f"{kind}SecondaryIndexes", []) for kind in ("Global", "Local"))
        return {each["IndexName"]: each["ItemCount"] for kind in lists for each in kind}

    assert indexes("all") == {"by-a": 1, "by-b": 1, "local": 1}
    assert indexes("none", GlobalSecondaryIndexOverride=[], LocalSecondaryIndexOverride=[]) == {}
    renamed = [by_b | {"IndexName": "renamed"}]
    assert indexes("some", GlobalSecondaryIndexOverride=renamed) == {"renamed": 1, "local": 1}
    provisioned = {"BillingModeOverride": "PROVISIONED", "GlobalSecondaryIndexOverride": []}
    found = restore_backup(
        freshet, arn, "fixed", **provisioned, ProvisionedThroughputOverride=THROUGHPUT
    ).describe()
    assert THROUGHPUT.items() <= found["ProvisionedThroughput"].items()

    for overrides, message in [
        ({"GlobalSecondaryIndexOverride": [by_a | {"KeySchema": key_schema("n")}]}, "not match"),
        ({"GlobalSecondaryIndexOverride": [index("by-b", "b")]}, "Index by-b does not match"),
        (provisioned, "Must override ProvisionedThroughput"),
        ({"ProvisionedThroughputOverride": THROUGHPUT}, "unless BillingMode is PROVISIONED"),
    ]:
        with refused("ValidationException", message):
            restore_backup(freshet, arn, "refused", **overrides)
    assert not Table(freshet, "refused").exists()


def test_a_table_that_is_being_restored_and_its_backup_are_in_use(account, orders, delayed):
    orders.put("a")
    arn = back_up(orders)
    dynamodb = account.dynamodb
    target = {"TableName": "restored"}
    with delayed():
        answer = dynamodb.restore_table_from_backup(BackupArn=arn, TargetTableName="restored")
    summary = answer["TableDescription"]["RestoreSummary"]
    assert (summary["SourceBackupArn"], summary["RestoreInProgress"]) == (arn, True)
    assert Table(account, "restored").describe()["TableStatus"] == "CREATING"

    with refused("BackupInUseException", "Backup is being used to restore table"):
        dynamodb.delete_backup(BackupArn=arn)
    with refused("BackupInUseException"):
        dynamodb.restore_table_from_backup(BackupArn=arn, TargetTableName="another")
    with refused("TableInUseException", "restored is already being restored from backup"):
        dynamodb.restore_table_from_backup(BackupArn=arn, TargetTableName="restored")
    with refused("TableAlreadyExistsException", "Table already exists: orders"):
        dynamodb.restore_table_from_backup(BackupArn=arn, TargetTableName="orders")
    with refused("ResourceInUseException"):
        dynamodb.delete_table(**target)
    with refused("ResourceNotFoundException"):
        dynamodb.update_table(**target, DeletionProtectionEnabled=True)
    with refused("ResourceNotFoundException"):
        dynamodb.put_item(**target, Item=item("early"))

    account.advance(HOUR)
    assert Table(account, "restored").items() == {"a": item("a")}


def test_a_backup_is_of_its_own_table_though_the_name_gets_a_successor(account, orders, delayed):
    set_recovery(orders, False)
    orders.put("old")
    with delayed():
        arn = start_backup(orders)
    orders.put("too late")
    orders.delete()
    create_table(account).put("new")
    account.sweep()
    account.advance(HOUR)
    assert list(restore_backup(account, arn).items()) == ["old"]
    assert list(orders.items()) == ["new"]


def test_backups_stay_in_their_account_but_can_be_restored_in_another_region(server, orders):
    account, arn = orders.account, back_up(orders)
    with refused("ValidationException", "Invalid Backup ARN"):
        described_backup(account, orders.describe()["TableArn"])
    with refused("TableNotFoundException", "Table not found: absent"):
        start_backup(Table(account, "absent"))
    stranger = server.account()
    for attempt in (described_backup, restore_backup):
        with refused("AccessDeniedException"):
            attempt(stranger, arn)
    assert listed(stranger) == []

    abroad = server.account(account.access_key, region="eu-west-1")
    with refused("ValidationException", "must be provided for cross-region restores"):
        restore_backup(abroad, arn)
    restored = restore_backup(abroad, arn, SSESpecificationOverride={"Enabled": False})
    assert ":eu-west-1:" in restored.describe()["TableArn"]


def test_reset_drops_the_accounts_backups_and_history(server, account, orders, delayed, database):
    other = create_table(server.account())
    other.put("kept")
    back_up(other, "kept")
    orders.put_many("abc")
    back_up(orders)
    with delayed():
        start_backup(orders)

    account.reset()
    account.sweep()
    assert listed(account, BackupType="ALL") == []
    assert listed(other.account) == ["kept"]
    counts = database.row_counts()
    assert (counts["items"], counts["history"], counts["transfers"]) == (2, 0, 1)
