"""OpenTofu and the AWS provider, on the configuration in docs/terraform.md."""

import pytest

from harness.checkout import snippets
from harness.feeds import EUROPE, Feed, replica_in
from harness.tables import Table, create_table, events, item
from harness.transfers import BUCKET, Bucket, json_lines, set_recovery

pytestmark = pytest.mark.timeout(1800)

# This takes the place of `tofu init`, and spares each command a checksum of the 1.3 GB provider.
OVERRIDE = """
provider_installation {
  dev_overrides { "hashicorp/aws" = "%s" }
}
"""
SETTINGS = """
  table_class = "STANDARD_INFREQUENT_ACCESS"
  point_in_time_recovery { enabled = true }
  server_side_encryption { enabled = true }
  on_demand_throughput { max_read_request_units = 100 }
"""
CHANGES = {
    '"NEW_AND_OLD_IMAGES"': '"KEYS_ONLY"',
    '"by-customer"': '"by-state"',
    '"customer"': '"state"',
    'team = "shop"': 'owner = "billing"',
    "  tags = ": f"{SETTINGS}  tags = ",
}

TRANSFERS = """
resource "aws_dynamodb_table" "restored" {
  name                   = "restored"
  billing_mode           = "PAY_PER_REQUEST"
  restore_source_name    = "orders"
  restore_to_latest_time = true
}

resource "aws_dynamodb_table" "imported" {
  name         = "imported"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  attribute {
    name = "id"
    type = "S"
  }
  import_table {
    input_format = "DYNAMODB_JSON"
    s3_bucket_source {
      bucket     = "bucket"
      key_prefix = "in/"
    }
  }
}

resource "aws_dynamodb_table_export" "orders" {
  table_arn = "arn:aws:dynamodb:us-east-1:000000000000:table/orders"
  s3_bucket = "bucket"
}
"""

FEEDS = """
resource "aws_dynamodb_table" "orders" {
  name             = "orders"
  billing_mode     = "PAY_PER_REQUEST"
  hash_key         = "id"
  stream_enabled   = true
  stream_view_type = "NEW_AND_OLD_IMAGES"
  attribute {
    name = "id"
    type = "S"
  }
  replica {
    region_name            = "eu-west-1"
    point_in_time_recovery = true
    propagate_tags         = true
  }
  tags = { team = "shop" }
}

resource "aws_kinesis_stream" "feed" {
  name        = "feed"
  shard_count = 2
  tags        = { team = "shop" }
}

resource "aws_dynamodb_kinesis_streaming_destination" "feed" {
  table_name = aws_dynamodb_table.orders.name
  stream_arn = aws_kinesis_stream.feed.arn
}
"""


def guide(account):
    configuration = snippets("docs/terraform.md", "hcl")[0]
    return configuration.replace("http://127.0.0.1:8000", account.endpoint)


def provider(account):
    return guide(account).partition("resource ")[0]


class Workspace:
    def __init__(self, account, run, folder, conda):
        self._account, self._run, self._folder, self._conda = account, run, folder, conda
        (plugin,) = conda.glob("plugins/**/terraform-provider-aws*")
        (folder / ".tofurc").write_text(OVERRIDE % plugin.parent)

    def apply(self, configuration):
        """Applies it, and expects a second plan to be empty."""
        (self._folder / "main.tf").write_text(configuration)
        self.tofu("apply", "-auto-approve")
        self.tofu("plan", "-detailed-exitcode")

    def tofu(self, *arguments):
        program = self._conda / "bin/tofu"
        self._run(self._account, program, *arguments, "-no-color", CHECKPOINT_DISABLE="1")


def summary(table):
    description, dynamodb = table.describe(), table.account.dynamodb
    tags = dynamodb.list_tags_of_resource(ResourceArn=description["TableArn"])["Tags"]
    return {
        "view": description["StreamSpecification"]["StreamViewType"],
        "indexes": [index["IndexName"] for index in description["GlobalSecondaryIndexes"]],
        "tags": {tag["Key"]: tag["Value"] for tag in tags},
        "expiry": dynamodb.describe_time_to_live(TableName=table.name)["TimeToLiveDescription"],
    }


def test_the_guides_table_is_applied_changed_replaced_and_destroyed(
    serve, run, tmp_path, installed
):
    account = serve().account("local")
    workspace = Workspace(account, run, tmp_path, installed("opentofu/conda"))
    configuration = guide(account)
    table = Table(account)
    expiry = {"TimeToLiveStatus": "ENABLED", "AttributeName": "expires"}

    workspace.apply(configuration)
    assert summary(table) == {
        "view": "NEW_AND_OLD_IMAGES",
        "indexes": ["by-customer"],
        "tags": {"team": "shop"},
        "expiry": expiry,
    }
    table.put("a")
    assert table.events() == [("INSERT", "a")]

    for old, new in CHANGES.items():
        configuration = configuration.replace(old, new)
    workspace.apply(configuration)
    assert summary(table) == {
        "view": "KEYS_ONLY",
        "indexes": ["by-state"],
        "tags": {"owner": "billing"},
        "expiry": expiry,
    }
    assert list(table.items()) == ["a"]

    workspace.tofu("apply", "-auto-approve", "-replace=aws_dynamodb_table.orders")
    table.put("b")
    assert list(table.items()) == ["b"]
    assert table.events() == [("INSERT", "b")]

    workspace.tofu("destroy", "-auto-approve")
    assert not table.exists()


def test_a_table_is_restored_imported_and_exported(serve, run, tmp_path, installed):
    bucket = Bucket(tmp_path / "s3" / BUCKET)
    bucket.write("in/items.json", json_lines([item("b")]))
    account = serve("--s3-dir", bucket.path.parent).account("local")
    orders = create_table(account)
    set_recovery(orders)
    orders.put("a")
    workspace = Workspace(account, run, tmp_path, installed("opentofu/conda"))

    workspace.apply(provider(account) + TRANSFERS)

    assert list(Table(account, "restored").items()) == ["a"]
    assert list(Table(account, "imported").items()) == ["b"]
    (export,) = account.dynamodb.list_exports()["ExportSummaries"]
    export = account.dynamodb.describe_export(ExportArn=export["ExportArn"])["ExportDescription"]
    assert bucket.exported_items(export) == orders.items()

    workspace.tofu("destroy", "-auto-approve")
    assert account.dynamodb.list_tables()["TableNames"] == ["orders"]


def test_a_table_gets_a_replica_and_a_kinesis_destination(serve, run, tmp_path, installed):
    account = serve().account("local")
    workspace = Workspace(account, run, tmp_path, installed("opentofu/conda"))
    workspace.apply(provider(account) + FEEDS)

    europe = replica_in(Table(account), EUROPE)
    europe.put("a")
    account.sweep()
    assert events(Feed(account).changes()) == [("INSERT", "a")]

    workspace.tofu("destroy", "-auto-approve")
    assert not europe.exists() and not Table(account).exists()
    assert account.kinesis.list_streams()["StreamNames"] == []
