"""A folder of buckets, and short ways to run the jobs that read and write it."""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path

from .checks import eventually
from .tables import Table, table_definition

BUCKET = "bucket"
HOUR = 3600
DAY = 24 * HOUR


@dataclass
class Bucket:
    path: Path

    def write(self, key, contents):
        file = self.path / key
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(contents if isinstance(contents, bytes) else contents.encode())

    def read(self, key):
        return (self.path / key).read_bytes()

    def lines(self, key):
        contents = gzip.decompress(self.read(key)) if key.endswith(".gz") else self.read(key)
        return [json.loads(line) for line in contents.splitlines()]

    def files(self):
        return sorted(str(f.relative_to(self.path)) for f in self.path.rglob("*") if f.is_file())

    def exported_lines(self, export):
        """Follows the manifests, as a reader would."""
        (summary,) = self.lines(export["ExportManifest"])
        files = self.lines(summary["manifestFilesS3Key"])
        return [line for file in files for line in self.lines(file["dataFileS3Key"])]

    def exported_items(self, export):
        lines = self.exported_lines(export)
        items = {line["Item"]["id"]["S"]: line["Item"] for line in lines}
        assert len(items) == len(lines)
        return items


def json_lines(items):
    return "".join(json.dumps({"Item": each}) + "\n" for each in items).encode()


def set_recovery(table, enabled=True, **settings):
    specification = {"PointInTimeRecoveryEnabled": enabled, **settings}
    table.account.dynamodb.update_continuous_backups(
        TableName=table.name, PointInTimeRecoverySpecification=specification
    )


def recovery_of(table):
    answer = table.account.dynamodb.describe_continuous_backups(TableName=table.name)
    return answer["ContinuousBackupsDescription"]["PointInTimeRecoveryDescription"]


def start_backup(table, name="nightly"):
    answer = table.account.dynamodb.create_backup(TableName=table.name, BackupName=name)
    return answer["BackupDetails"]["BackupArn"]


def described_backup(account, arn):
    return account.dynamodb.describe_backup(BackupArn=arn)["BackupDescription"]


def available(account, arn):
    eventually(
        lambda: described_backup(account, arn)["BackupDetails"]["BackupStatus"] == "AVAILABLE"
    )
    return arn


def back_up(table, name="nightly"):
    return available(table.account, start_backup(table, name))


def active(account, name):
    table = Table(account, name)
    table.wait_until_active()
    return table


def restore_backup(account, arn, name="restored", **overrides):
    account.dynamodb.restore_table_from_backup(BackupArn=arn, TargetTableName=name, **overrides)
    return active(account, name)


def restore_to(table, time=None, name="restored", **overrides):
    moment = {"UseLatestRestorableTime": True} if time is None else {"RestoreDateTime": time}
    table.account.dynamodb.restore_table_to_point_in_time(
        SourceTableName=table.name, TargetTableName=name, **moment, **overrides
    )
    return active(table.account, name)


def start_export(table, **arguments):
    arguments = {"TableArn": table.describe()["TableArn"], "S3Bucket": BUCKET} | arguments
    return table.account.dynamodb.export_table_to_point_in_time(**arguments)["ExportDescription"]


def start_import(account, name="imported", prefix="", table=None, **arguments):
    parameters = table_definition(name, StreamSpecification=None, **(table or {}))
    arguments = {
        "S3BucketSource": {"S3Bucket": BUCKET, "S3KeyPrefix": prefix},
        "InputFormat": "DYNAMODB_JSON",
        "TableCreationParameters": parameters,
    } | arguments
    return account.dynamodb.import_table(**arguments)["ImportTableDescription"]


def start_bulk_put(table, prefix="in/", compression="NONE", **arguments):
    source = {"S3Bucket": BUCKET, "S3KeyPrefix": prefix, "InputFormat": "DYNAMODB_JSON"}
    reports = ["ERROR", "CONDITION_CHECK_FAILURE"]
    arguments = {
        "TableName": table.name,
        "InputS3Configuration": source | {"InputCompressionType": compression},
        "OutputS3Configuration": {"S3Bucket": BUCKET, "S3KeyPrefix": "out", "OutputType": reports},
    } | arguments
    return table.account.dynamodb.start_bulk_put_items(**arguments)["BulkOperationDescription"]


def described(account, job):
    """The present description of an export, an import or a bulk put."""
    dynamodb = account.dynamodb
    if arn := job.get("ExportArn"):
        return dynamodb.describe_export(ExportArn=arn)["ExportDescription"]
    if arn := job.get("ImportArn"):
        return dynamodb.describe_import(ImportArn=arn)["ImportTableDescription"]
    answer = dynamodb.describe_bulk_operation(BulkOperationArn=job["BulkOperationArn"])
    return answer["BulkOperationDescription"]


def ended(account, job):
    return eventually(lambda: "EndTime" in (found := described(account, job)) and found)


def export(table, **arguments):
    return ended(table.account, start_export(table, **arguments))


def import_(account, *positional, **arguments):
    return ended(account, start_import(account, *positional, **arguments))


def bulk_put(table, **arguments):
    return ended(table.account, start_bulk_put(table, **arguments))
