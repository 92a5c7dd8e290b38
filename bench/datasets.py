"""The tables that are measured, and their items. A partition holds 100 items."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Item = dict[str, dict[str, Any]]

PLAIN_TABLE: dict[str, Any] = {
    "KeySchema": [
        {"AttributeName": "pk", "KeyType": "HASH"},
        {"AttributeName": "sk", "KeyType": "RANGE"},
    ],
    "AttributeDefinitions": [
        {"AttributeName": "pk", "AttributeType": "S"},
        {"AttributeName": "sk", "AttributeType": "N"},
    ],
    "BillingMode": "PAY_PER_REQUEST",
}
STREAM = {"StreamSpecification": {"StreamEnabled": True, "StreamViewType": "NEW_AND_OLD_IMAGES"}}
TABLE = {**PLAIN_TABLE, **STREAM}

# load.lua puts a new number of 16 digits in this text's place, in each request that it sends.
SERIAL = "<<<<<serial>>>>>"
CITIES = ["Lisbon", "Osaka", "Nairobi", "Quito", "Tartu"]
STATUSES = ["placed", "shipped"]
ORDER_INDEXES = ["customer", "status", "warehouse"]


def key_of(key: int) -> Item:
    return {"pk": {"S": f"user-{key // 100:06}"}, "sk": {"N": str(key % 100)}}


def item(key: int) -> Item:
    """400 bytes, as DynamoDB counts them. The same shape as load.lua's."""
    return {
        **key_of(key),
        "serial": {"S": "0" * 16},
        "hits": {"N": "1"},
        "state": {"S": "active"},
        "notes": {"S": "x" * 334},
    }


def typed(value: object) -> dict[str, Any]:
    if isinstance(value, dict):
        return {"M": {name: typed(member) for name, member in value.items()}}
    if isinstance(value, list):
        return {"L": [typed(element) for element in value]}
    if isinstance(value, bool):
        return {"BOOL": value}
    return {"S": value} if isinstance(value, str) else {"N": str(value)}


def address(key: int) -> dict[str, object]:
    return {
        "name": f"Customer {key % 997}",
        "street": f"{key % 300} Harbour Road, second floor",
        "city": CITIES[key % len(CITIES)],
        "postcode": f"{key % 90_000 + 10_000}",
        "country": "PT",
    }


def order_line(key: int, line: int) -> dict[str, object]:
    return {
        "sku": f"SKU-{(key * 8 + line) % 100_000:05}-BLUE",
        "title": "Insulated steel bottle with a bamboo lid, 750 ml, in a recycled gift box",
        "qty": (key + line) % 4 + 1,
        "price": f"{(key + line) % 90 + 9}.95",
        "gift": line == 0,
        "tax": {"code": "standard", "rate": 23},
    }


def order(key: int) -> Item:
    """A nested item of 2 KB."""
    attributes = {
        "customer": f"customer-{key % 997:04}",
        "status": STATUSES[key % 2],
        "warehouse": f"warehouse-{key % 12:02}",
        "placed": 1_700_000_000 + key,
        "expires": 4_000_000_000 + key,
        "serial": "0" * 16,
        "lines": [order_line(key, line) for line in range(8)],
        "shipping": address(key),
        "billing": address(key + 1),
        "payment": {"method": "card", "reference": f"pay_{key:024}", "captured": True},
        "notes": "Leave the parcel with the neighbour. " * 11,
    }
    return key_of(key) | {name: typed(value) for name, value in attributes.items()}


@dataclass(frozen=True)
class Dataset:
    item: Callable[[int], Item]
    # CreateTable's members, but for the name and the stream.
    table: dict[str, Any] = field(default_factory=lambda: PLAIN_TABLE)
    expiry_attribute: str | None = None


FLAT = Dataset(item)
FLAT_ON_ONE_SHARD = Dataset(
    item,
    PLAIN_TABLE
    | {
        "BillingMode": "PROVISIONED",
        "ProvisionedThroughput": {"ReadCapacityUnits": 1000, "WriteCapacityUnits": 500},
    },
)
ORDERS = Dataset(order)
INDEXED_ORDERS = Dataset(
    order,
    PLAIN_TABLE
    | {
        "AttributeDefinitions": [
            *PLAIN_TABLE["AttributeDefinitions"],
            *({"AttributeName": name, "AttributeType": "S"} for name in ORDER_INDEXES),
            {"AttributeName": "placed", "AttributeType": "N"},
        ],
        "GlobalSecondaryIndexes": [
            {
                "IndexName": f"by-{name}",
                "KeySchema": [
                    {"AttributeName": name, "KeyType": "HASH"},
                    {"AttributeName": "placed", "KeyType": "RANGE"},
                ],
                "Projection": {"ProjectionType": "ALL"},
            }
            for name in ORDER_INDEXES
        ],
    },
    "expires",
)
