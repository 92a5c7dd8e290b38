from __future__ import annotations

import json
import secrets
from collections.abc import Mapping
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, cast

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
        self._may_move_clock = may_move_clock

    @cached_property
    def dynamodb(self) -> DynamoDBClient:
        return cast("DynamoDBClient", self.client("dynamodb"))

    @cached_property
    def streams(self) -> DynamoDBStreamsClient:
        return cast("DynamoDBStreamsClient", self.client("dynamodbstreams"))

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

    def fail(self, operation: str, error: str, count: int = 1) -> None:
        """Makes this account's next `count` calls of the operation fail with that AWS error."""
        self.control("faults", {"Operation": operation, "Error": error, "Count": count})

    def reset(self) -> None:
        """Deletes this account's tables and streams."""
        self.control("reset")

    def control(self, route: str, body: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Posts to /_freshet/ROUTE. A refusal raises botocore's ClientError."""
        if route == "clock":
            if not self._may_move_clock:
                raise FreshetError(
                    "Moving the clock would affect everyone who uses the server at "
                    "FRESHET_ENDPOINT, for good. Unset it, and the test gets a server of its own."
                )
            self.moved_clock = True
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

    def _change_shards(self, route: str, table: str, shard_id: str | None) -> None:
        shard = {"ShardId": shard_id} if shard_id else {}
        self.control(route, {"StreamArn": self.stream_arn(table), **shard})
