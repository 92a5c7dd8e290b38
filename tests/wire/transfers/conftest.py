from contextlib import contextmanager

import pytest

from harness.raw import assert_sound
from harness.tables import create_table
from harness.transfers import BUCKET, Bucket, set_recovery


@pytest.fixture
def bucket(tmp_path):
    path = tmp_path / "s3" / BUCKET
    path.mkdir(parents=True)
    return Bucket(path)


@pytest.fixture
def serve_buckets(serve, bucket):
    return lambda *flags: serve("--sync", "normal", "--s3-dir", bucket.path.parent, *flags)


@pytest.fixture
def server(serve_buckets, database):
    yield serve_buckets()
    assert_sound(database.url)


@pytest.fixture
def account(server):
    return server.account("123456789012")


@pytest.fixture
def orders(account):
    """A table with recovery on."""
    table = create_table(account)
    set_recovery(table)
    return table


@pytest.fixture
def delayed(server):
    """Jobs that are started within `with delayed():` begin once the clock has moved an hour."""

    @contextmanager
    def delayed():
        server.env["FRESHET_CONTROL_PLANE_DELAY"] = "1h"
        server.restart()
        yield
        del server.env["FRESHET_CONTROL_PLANE_DELAY"]
        server.restart()

    return delayed
