"""Empty databases to measure on."""

import os
import subprocess
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def psql(url: str, sql: str) -> str:
    command = ["psql", "--quiet", "--tuples-only", f"--command={sql}", url]
    return subprocess.check_output(command, text=True).strip()


def turn_on_syncs(url: str) -> None:
    """scripts/with-postgres sets its server up for tests, which need no syncs."""
    psql(url, "ALTER SYSTEM SET fsync = on")
    psql(url, "SELECT pg_reload_conf()")


def recycle_log(database: str) -> None:
    """Frees PostgreSQL's log files for reuse, since creating new ones would stall the writes."""
    if database.startswith("postgres"):
        psql(database, "CHECKPOINT")


@contextmanager
def empty_database(storage: str, folder: Path) -> Iterator[str]:
    """Yields a value for --db."""
    if storage == "memory":
        yield ":memory:"
    elif storage == "file":
        with tempfile.TemporaryDirectory(dir=folder) as name:
            yield f"{name}/freshet.db"
    else:
        cluster, name = os.environ["FRESHET_TEST_POSTGRES"], f"bench_{uuid.uuid4().hex}"
        turn_on_syncs(cluster)
        psql(cluster, f"CREATE DATABASE {name}")
        yield f"{cluster.rpartition('/')[0]}/{name}"
        psql(cluster, f"DROP DATABASE {name} WITH (FORCE)")
