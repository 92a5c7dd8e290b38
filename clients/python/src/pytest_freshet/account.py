from __future__ import annotations

import json
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, Literal, cast

import boto3
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest, AWSResponse
from botocore.config import Config
from botocore.credentials import Credentials
from botocore.exceptions import ClientError
from botocore.httpsession import URLLib3Session

from .errors import FreshetError
from .stream_reader import StreamReader

if TYPE_CHECKING:
    from types_boto3_dynamodb import DynamoDBClient, DynamoDBServiceResource
    from types_boto3_dynamodbstreams import DynamoDBStreamsClient
    from types_boto3_dynamodbstreams.type_defs import RecordTypeDef

# Without retries, an injected fault reaches the test.
CONFIG = Config(retries={"total_max_attempts": 1}, proxies={}, max_pool_connections=64)
GONE_OR_GOING = ("ResourceNotFoundException", "ResourceInUseException")


@cache
def _session() -> boto3.Session:
    """All accounts share a session, because each new one parses the service models again."""
    return boto3.Session()


class Account:
    """One account and region on a Freshet server: boto3 clients, and the test controls."""

    def __init__(
        self,
        endpoint: str,
        access_key: str | None = None,
        *,
        secret_key: str = "local",
        region: str = "us-east-1",
        may_move_clock: bool = True,
    ) -> None:
        self.endpoint = endpoint.rstrip("/")
        # Freshet takes a key of 12 digits as the account's id.
        self.access_key = access_key or str(10**11 + secrets.randbelow(9 * 10**11))
        self.secret_key = secret_key
        self.region = region
        self.moved_clock = False
        self._took_snapshot = False
        self._may_move_clock = may_move_clock

    @cached_property
    def dynamodb(self) -> DynamoDBClient:
        return cast("DynamoDBClient", self.client("dynamodb"))

    @cached_property
    def streams(self) -> DynamoDBStreamsClient:
        return cast("DynamoDBStreamsClient", self.client("dynamodbstreams"))

    @cached_property
    def kinesis(self) -> Any:
        return self.client("kinesis")

    @cached_property
    def resource(self) -> DynamoDBServiceResource:
        resource = _session().resource("dynamodb", config=CONFIG, **self._client_arguments)
        return cast("DynamoDBServiceResource", resource)

    @property
    def environment(self) -> dict[str, str]:
        """The variables that point any AWS SDK or tool at this account."""
        return {
            "AWS_ENDPOINT_URL_DYNAMODB": self.endpoint,
            "AWS_ENDPOINT_URL_DYNAMODB_STREAMS": self.endpoint,
            "AWS_ACCESS_KEY_ID": self.access_key,
            "AWS_SECRET_ACCESS_KEY": self.secret_key,
            "AWS_REGION": self.region,
            "AWS_DEFAULT_REGION": self.region,
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def client(self, service: str, **config: Any) -> Any:
        """A new boto3 client. The keywords are those of botocore's Config."""
        merged = CONFIG.merge(Config(**config))
        return _session().client(service, config=merged, **self._client_arguments)

    def in_region(self, region: str) -> Account:
        """The same account in another region, to reach a replica. It cannot move the clock."""
        return Account(
            self.endpoint,
            self.access_key,
            secret_key=self.secret_key,
            region=region,
            may_move_clock=False,
        )

    def stream_arn(self, table: str) -> str:
        """The ARN of the table's latest stream."""
        description = self.dynamodb.describe_table(TableName=table)["Table"]
        if "LatestStreamArn" not in description:
            raise FreshetError(f"Table {table} has no stream. Give it a StreamSpecification.")
        return description["LatestStreamArn"]

    def reader(self, table: str) -> StreamReader:
        """A reader at the start of the table's latest stream."""
        return StreamReader(self.streams, self.stream_arn(table))

    def records(self, table: str) -> list[RecordTypeDef]:
        """Every record in the table's latest stream, oldest first."""
        return self.reader(table).read()

    def advance(self, seconds: float) -> float:
        """Moves the server's clock forward, runs the jobs that fell due, and returns its time."""
        return float(self.control("clock", {"AdvanceSeconds": seconds})["Now"])

    def sweep(self) -> dict[str, int]:
        """Runs every background job now, and returns counts of what they did."""
        return self.control("sweep")

    def split(self, table: str, shard_id: str | None = None) -> None:
        """Splits a shard of the table's stream in two. Without an id, it splits every open one."""
        self._change_shards("split", table, shard_id)

    def rollover(self, table: str, shard_id: str | None = None) -> None:
        """Closes a shard and opens one child. Without an id, it does so for every open shard."""
        self._change_shards("rollover", table, shard_id)

    def fail(
        self,
        operation: str | None,
        error: str,
        count: int = 1,
        *,
        table: str | None = None,
        after_commit: bool = False,
    ) -> None:
        """Makes the next `count` calls of the operation, or of any, fail with that AWS error."""
        self._add_fault(
            operation, table, Count=count, Error=error, AfterCommit=after_commit or None
        )

    def disconnect(
        self,
        operation: str | None = None,
        count: int = 1,
        *,
        table: str | None = None,
        after_commit: bool = False,
    ) -> None:
        """Closes the next calls' connections with no answer."""
        self._add_fault(
            operation, table, Count=count, Disconnect=True, AfterCommit=after_commit or None
        )

    def delay(
        self,
        operation: str | None,
        seconds: float,
        count: int = 1,
        *,
        table: str | None = None,
        after_commit: bool = False,
    ) -> None:
        """Makes the next calls wait before they are served, or else after their commit."""
        self._add_fault(
            operation,
            table,
            Count=count,
            DelayMs=round(seconds * 1000),
            AfterCommit=after_commit or None,
        )

    def unprocessed(
        self,
        entries: int,
        count: int = 1,
        *,
        operation: str | None = None,
        table: str | None = None,
    ) -> None:
        """Makes the next `count` batches each leave their last entries undone, and return them."""
        self._add_fault(operation, table, Count=count, Unprocessed=entries)

    def cancel(
        self, *reasons: str, count: int = 1, operation: str | None = None, table: str | None = None
    ) -> None:
        """Cancels the next transactions, with a code for each action, or else with a conflict."""
        self._add_fault(
            operation,
            table,
            Count=count,
            Error="TransactionCanceledException",
            CancellationReasons=reasons or None,
        )

    def empty_pages(self, count: int = 1, *, table: str | None = None) -> None:
        """Gives the next `count` GetRecords calls no records, though there may be some."""
        self._add_fault(None, table, EmptyPages=count)

    def clear_faults(self) -> None:
        self.control("faults")

    @contextmanager
    def lag(
        self,
        table: str,
        of: Literal["reads", "indexes", "stream", "replicas"],
        delay: float | None = None,
    ) -> Iterator[None]:
        """Hides the table's changes until the block ends, or each for at most `delay` seconds."""
        target = {"TableName": table, "Of": of}
        lag = {"Hold": True} if delay is None else {"DelayMs": round(delay * 1000)}
        self.control("lag", {**target, **lag})
        try:
            yield
        finally:
            try:
                self.control("lag", {**target, "Hold": False})
            except ClientError as error:
                # Deleting a table ends its lag.
                if error.response["Error"]["Code"] not in GONE_OR_GOING:
                    raise

    def enforce_capacity(self, table: str, enforced: bool = True) -> None:
        """Throttles the table at its capacity, or stops doing so."""
        self.dynamodb.tag_resource(
            ResourceArn=self.dynamodb.describe_table(TableName=table)["Table"]["TableArn"],
            Tags=[{"Key": "freshet:enforce-capacity", "Value": "true" if enforced else "false"}],
        )

    def snapshot(self, name: str) -> dict[str, Any]:
        """Saves this account's tables and items under that name, and describes what it saved."""
        return self.control("snapshot", {"Name": name})

    def restore(self, name: str) -> dict[str, Any]:
        """Replaces this account's tables with the snapshot's. Their streams are new and empty."""
        return self.control("restore", {"Name": name})

    def snapshots(self) -> list[dict[str, Any]]:
        """The Name, CreationDateTime, TableCount and ItemCount of each snapshot."""
        return list(self.control("snapshots")["Snapshots"])

    def drop_snapshot(self, name: str) -> None:
        self.control("drop-snapshot", {"Name": name})

    def requests(
        self,
        table: str | None = None,
        *,
        operation: str | None = None,
        failed: bool | None = None,
        last: int | None = None,
    ) -> list[dict[str, Any]]:
        """This account's latest calls, oldest first. Each failure has an Explanation."""
        filters = {"TableName": table, "Operation": operation, "Failed": failed, "Last": last}
        given = {name: value for name, value in filters.items() if value is not None}
        return list(self.control("requests", given)["Requests"])

    def reset(self) -> None:
        """Deletes this account's tables and streams."""
        self.control("reset")

    def clean_up(self) -> None:
        """Resets the account, and drops its snapshots too if this object took any."""
        self.reset()
        if self._took_snapshot:
            for snapshot in self.snapshots():
                self.drop_snapshot(snapshot["Name"])

    def control(self, route: str, body: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Posts to /_freshet/ROUTE. A refusal raises botocore's ClientError."""
        if route == "clock":
            if not self._may_move_clock:
                raise FreshetError(
                    "Moving the clock would affect everyone who uses the server at "
                    "FRESHET_ENDPOINT, for good. Unset it, and the test gets a server of its own."
                )
            self.moved_clock = True
        self._took_snapshot |= route == "snapshot"
        response = self.request("POST", f"/_freshet/{route}", json.dumps(body or {}).encode())
        answer: dict[str, Any] = json.loads(response.content)
        if response.status_code != 200:
            code = answer["__type"].rpartition("#")[2]
            raise ClientError(
                {"Error": {"Code": code, "Message": answer.get("message", "")}}, route
            )
        return answer

    def request(
        self, method: str, path: str, body: bytes = b"", headers: Mapping[str, str] | None = None
    ) -> AWSResponse:
        """Sends one HTTP request, signed as this account."""
        headers = {"Content-Type": "application/x-amz-json-1.0", **(headers or {})}
        request = AWSRequest(method, self.endpoint + path, headers, body)
        credentials = Credentials(self.access_key, self.secret_key)
        SigV4Auth(credentials, "dynamodb", self.region).add_auth(request)
        return self._http.send(request.prepare())

    @cached_property
    def _http(self) -> URLLib3Session:
        return URLLib3Session(timeout=60)

    @property
    def _client_arguments(self) -> dict[str, Any]:
        return {
            "endpoint_url": self.endpoint,
            "region_name": self.region,
            "aws_access_key_id": self.access_key,
            "aws_secret_access_key": self.secret_key,
        }

    def _add_fault(self, operation: str | None, table: str | None, **effect: object) -> None:
        fault = {"Operation": operation, "TableName": table, **effect}
        self.control("faults", {name: value for name, value in fault.items() if value is not None})

    def _change_shards(self, route: str, table: str, shard_id: str | None) -> None:
        shard = {"ShardId": shard_id} if shard_id else {}
        self.control(route, {"StreamArn": self.stream_arn(table), **shard})
