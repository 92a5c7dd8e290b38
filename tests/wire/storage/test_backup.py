"""`freshet backup`: a copy is whole, or absent."""

import resource
import subprocess

from harness.archive import ACCOUNT, populate, read_everything
from harness.raw import assert_sound
from harness.tables import Table
from pytest_freshet.server import find_binary


def back_up(source, destination, **options):
    command = [find_binary(), "backup", "--db", source, destination]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def test_backup_copies_a_running_sqlite_database(launch, tmp_path):
    source, copy = tmp_path / "source.db", tmp_path / "it's a copy.db"
    account = launch("serve", "--db", source, "--test-controls").account(ACCOUNT)
    populate(account)
    contents = read_everything(account)
    assert back_up(source, copy).returncode == 0
    Table(account).put("after the backup")

    assert copy.stat().st_mode & 0o777 == 0o600
    assert read_everything(launch("serve", "--db", copy).account(ACCOUNT)) == contents


def test_backup_overwrites_nothing_and_invents_nothing(launch, tmp_path):
    source, taken, unused = (tmp_path / name for name in ("source.db", "taken", "unused"))
    launch("serve", "--db", source)
    taken.write_text("somebody's notes")
    for arguments, cause in [
        ((source, taken), "exists already"),
        ((source, source), "exists already"),
        ((tmp_path / "missing.db", unused), "unable to open"),
        ((taken, unused), "Freshet database"),
        (("postgresql://user:secret@127.0.0.1/db", unused), "pg_dump"),
    ]:
        result = back_up(*arguments)
        assert (result.returncode, result.stderr.count("\n")) == (1, 1)
        assert cause in result.stderr
        assert "secret" not in result.stderr
    assert taken.read_text() == "somebody's notes"
    assert not unused.exists()
    assert not (tmp_path / "missing.db").exists()


def test_a_backup_that_is_killed_leaves_no_copy_and_does_not_hinder_the_next(launch, tmp_path):
    source, copies = tmp_path / "source.db", tmp_path / "copies"
    copies.mkdir()
    populate(launch("serve", "--db", source, "--test-controls").account(ACCOUNT))

    # The kernel kills a process that writes past this limit.
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    assert back_up(source, copies / "copy.db", preexec_fn=limit_file_size).returncode < 0
    assert not (copies / "copy.db").exists()

    assert back_up(source, copies / "copy.db").returncode == 0
    assert [file.name for file in copies.iterdir()] == ["copy.db"]
    assert_sound(copies / "copy.db")
