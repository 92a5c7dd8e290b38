"""Changing the schema takes a new file and nothing else."""

import subprocess
from pathlib import Path

import pytest

from harness.checkout import copy_checkout
from harness.databases import PostgresDatabase, SqliteDatabase
from harness.raw import refusal_to_start
from harness.tables import create_table
from pytest_freshet.server import find_binary


def test_a_database_from_a_newer_version_is_refused_untouched(serve, database):
    server = serve()
    create_table(server.account()).put("a")
    server.stop()
    database.sql("INSERT INTO schema_migrations (name) VALUES ('9999_from_the_future')")
    before = database.contents()

    assert "newer" in refusal_to_start("--db", database.url)
    assert database.contents() == before


# The compiler's cache makes this quick, unless it has been emptied.
@pytest.mark.timeout(3600)
def test_a_new_file_is_applied_once_after_a_rebuild(launch, tmp_path, monkeypatch, request):
    preset = Path(find_binary()).parent.name
    copy = copy_checkout(tmp_path / "checkout")
    monkeypatch.setenv("FRESHET_BINARY", str(copy / "build" / preset / "freshet"))
    databases = [SqliteDatabase(tmp_path), PostgresDatabase()]
    request.addfinalizer(databases[1].drop)

    def build_and_start():
        build = ["cmake", "--build", "--preset", preset, "--target", "freshet"]
        subprocess.run(build, cwd=copy, check=True)
        for database in databases:
            server = launch("serve", "--db", database.url)
            server.restart()
            assert server.stop() == 0

    # With the flags that scripts/test used, the compiler's cache has every object.
    configure = ["cmake", "--preset", preset, "-DFRESHET_TESTS=OFF", "-DFRESHET_WERROR=ON"]
    subprocess.run(configure, cwd=copy, check=True)
    build_and_start()
    (copy / "migrations/9997_notes.sql").write_text("CREATE TABLE notes (text TEXT);")
    for dialect in ("sqlite", "postgres"):
        insert = f"INSERT INTO notes VALUES ('{dialect}');"
        (copy / f"data_migrations/9998_first_note.{dialect}.sql").write_text(insert)
    (copy / "migrations/9999_emphasis.sql").write_text("UPDATE notes SET text = text || '!';")
    build_and_start()

    notes = [database.sql("SELECT text FROM notes") for database in databases]
    assert notes == [[("sqlite!",)], [("postgres!",)]]
