"""What backups, restores, exports and imports of a large table take, and what they cost writers."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bench import report
from bench.datasets import PLAIN_TABLE
from bench.server import Freshet, freshet
from bench.target import WrongAnswer
from bench.workloads import BATCH, KEYS, PUT

ITEMS = 1_000_000
RECOVERY = {"PointInTimeRecoverySpecification": {"PointInTimeRecoveryEnabled": True}}

# Says whether a job has ended.
Poll = Callable[[], bool]


class Jobs:
    """Starts each kind of job. Some read what an earlier one has made."""

    def __init__(self) -> None:
        self._backup = self._export = ""

    def back_up(self, server: Freshet) -> Poll:
        details = server.call("CreateBackup", TableName="large", BackupName="bench")
        arn = self._backup = details["BackupDetails"]["BackupArn"]
        return lambda: b'"AVAILABLE"' in server.post("/", {"BackupArn": arn}, "DescribeBackup")

    def restore_backup(self, server: Freshet) -> Poll:
        server.call("RestoreTableFromBackup", BackupArn=self._backup, TargetTableName="copy")
        return lambda: is_filled(server)

    def restore_to_time(self, server: Freshet) -> Poll:
        names = {"SourceTableName": "large", "TargetTableName": "copy"}
        server.call("RestoreTableToPointInTime", **names, UseLatestRestorableTime=True)
        return lambda: is_filled(server)

    def export(self, server: Freshet) -> Poll:
        table = described(server, "large")["TableArn"]
        export = server.call("ExportTableToPointInTime", TableArn=table, S3Bucket="bucket")
        arn = self._export = export["ExportDescription"]["ExportArn"]
        return lambda: has_ended(server, "DescribeExport", {"ExportArn": arn})

    def import_(self, server: Freshet) -> Poll:
        description = server.call(
            "ImportTable",
            S3BucketSource=self._exported(),
            InputFormat="DYNAMODB_JSON",
            InputCompressionType="GZIP",
            TableCreationParameters={"TableName": "copy", **PLAIN_TABLE},
        )["ImportTableDescription"]
        request = {"ImportArn": description["ImportArn"]}
        return lambda: has_ended(server, "DescribeImport", request) and is_filled(server)

    def bulk_put(self, server: Freshet) -> Poll:
        server.create("copy", with_stream=False)
        form = {"InputFormat": "DYNAMODB_JSON", "InputCompressionType": "GZIP"}
        description = server.call(
            "StartBulkPutItems",
            TableName="copy",
            InputS3Configuration=self._exported() | form,
            OutputS3Configuration={"S3Bucket": "bucket", "OutputType": ["ERROR"]},
        )["BulkOperationDescription"]
        request = {"BulkOperationArn": description["BulkOperationArn"]}
        return lambda: has_ended(server, "DescribeBulkOperation", request) and is_filled(server)

    def _exported(self) -> dict[str, str]:
        folder = self._export.rpartition("/")[2]
        return {"S3Bucket": "bucket", "S3KeyPrefix": f"AWSDynamoDB/{folder}/data/"}


def described(server: Freshet, table: str) -> Any:
    return server.call("DescribeTable", TableName=table)["Table"]


def is_filled(server: Freshet) -> bool:
    copy = described(server, "copy")
    if copy["TableStatus"] != "ACTIVE":
        return False
    if copy["ItemCount"] != described(server, "large")["ItemCount"]:
        raise WrongAnswer(f"a copy has {copy['ItemCount']} items")
    return True


def has_ended(server: Freshet, operation: str, request: dict[str, str]) -> bool:
    answer = server.post("/", request, operation)
    if b'"FAILED"' in answer:
        raise WrongAnswer(f"{operation} gave {answer!r}")
    return b'"EndTime"' in answer


def writers_p99(server: Freshet, items: int) -> float:
    return PUT.drive(server, "large", 2, items)[1].p99_ms or 0


def time_job(
    server: Freshet, start: Callable[[Freshet], Poll], items: int, rounds: int
) -> list[str]:
    """The table's writers run for the job's first seconds, and then leave it alone."""
    normal = statistics.median(writers_p99(server, items) for _ in range(rounds))
    began = time.perf_counter()
    is_done = start(server)
    latencies: list[float] = []
    while len(latencies) < rounds and not (latencies and is_done()):
        latencies.append(writers_p99(server, items))
    while not is_done():
        time.sleep(0.05)
    return [
        f"{items / (time.perf_counter() - began):,.0f}",
        f"{statistics.median(latencies) / normal:.1f}x",
        f"{server.memory_mb('VmHWM'):.0f} MB",
    ]


def compare_recovery(folder: Path, rounds: int, seconds: int) -> None:
    with freshet(folder / "recovery.db") as server:
        for table in ("plain", "recoverable"):
            server.create(table, KEYS)
        server.call("UpdateContinuousBackups", TableName="recoverable", **RECOVERY)
        turns = [
            [PUT.measure(server, table, seconds) for table in ("recoverable", "plain")]
            for _ in range(rounds)
        ]
    report.print_heading("On a file, 32 connections", "With recovery", "Without", "Share")
    report.print_share("PutItem", turns)


def run(folder: Path, rounds: int, seconds: int, items: int = ITEMS) -> None:
    compare_recovery(folder, rounds, seconds)

    database = folder / "transfers.db"
    (folder / "s3/bucket").mkdir(parents=True)
    report.print_heading(f"{items:,} items", "Items/s", "Writers' p99, of normal", "Peak memory")
    with freshet(database) as server:
        server.create("large", items, with_stream=False)
        samples = [BATCH.drive(server, "large", seconds, items)[1] for _ in range(rounds)]
        batch_rate = report.median_rate(samples) * BATCH.records_per_request
        report.print_row("BatchWriteItem, 32 connections", f"{batch_rate:,.0f}", "", "")
        server.call("UpdateContinuousBackups", TableName="large", **RECOVERY)

    jobs = Jobs()
    for title, start in {
        "Backup": jobs.back_up,
        "Restore from it": jobs.restore_backup,
        "Restore to a point in time": jobs.restore_to_time,
        "Export": jobs.export,
        "Import of that": jobs.import_,
        "Bulk put of that": jobs.bulk_put,
    }.items():
        # Each job has a new server, so that the peak memory is its own.
        with freshet(database, "--test-controls", f"--s3-dir={folder / 's3'}") as server:
            report.print_row(title, *time_job(server, start, items, rounds))
            if "copy" in server.call("ListTables")["TableNames"]:
                server.call("DeleteTable", TableName="copy")
                server.post("/_freshet/sweep", {})
