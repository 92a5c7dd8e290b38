import pytest

from harness.raw import assert_sound
from harness.tables import create_table


@pytest.fixture
def orders(freshet):
    return create_table(freshet)


@pytest.fixture
def server(serve, database):
    """A server of the test's own, whose clock may be moved."""
    yield serve("--sync", "normal")
    assert_sound(database.url)
