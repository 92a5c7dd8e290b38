"""Each folder here holds a database of one released format. Never edit or remove one.

A release that changes the format adds its own folder:

    FRESHET_NEW_FORMAT=2 scripts/test tests/wire/upgrade
"""

import json
import os
from pathlib import Path

import pytest

from harness.archive import ACCOUNT, TIMELESS, YEAR_2100, dump, populate, read_everything, restore
from harness.raw import assert_sound
from harness.tables import Table

HERE = Path(__file__).parent


@pytest.mark.parametrize("folder", sorted(HERE.glob("format-*")), ids=lambda folder: folder.name)
def test_a_released_format_opens_whole_and_goes_on(backend, database, serve, folder):
    restore(database, (folder / f"{backend}.sql").read_text())
    account = serve(*TIMELESS).account(ACCOUNT)
    assert read_everything(account) == json.loads((folder / f"{backend}.json").read_text())

    orders = Table(account)
    reader = account.reader("orders")
    highest = max(record["dynamodb"]["SequenceNumber"] for record in reader.read())
    orders.put("a", total=7)
    (record,) = reader.read()
    assert record["dynamodb"]["SequenceNumber"] > highest
    assert record["dynamodb"]["OldImage"]["total"] == {"N": "-2.5"}

    account.advance(YEAR_2100 - account.advance(0) + 1)
    assert orders.events()[-1] == ("REMOVE", "expiring")
    assert_sound(database.url)


def test_a_dump_of_a_running_database_restores_whole(
    backend, database, new_database, serve, launch
):
    account = serve(*TIMELESS).account(ACCOUNT)
    populate(account)
    script, contents = dump(database), read_everything(account)
    assert sum(len(part.get("records", [])) for part in contents.values()) == 8

    copy = new_database()
    restore(copy, script)
    restored = launch("serve", "--db", copy.url, *TIMELESS)
    assert read_everything(restored.account(ACCOUNT)) == contents
    restored.stop()
    copy.drop()

    if number := os.environ.get("FRESHET_NEW_FORMAT"):
        folder = HERE / f"format-{number}"
        folder.mkdir(exist_ok=True)
        for suffix, text in {"sql": script, "json": json.dumps(contents) + "\n"}.items():
            with open(folder / f"{backend}.{suffix}", "x") as file:
                file.write(text)
