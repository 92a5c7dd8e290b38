"""A PostgreSQL of a test's own, for tests that stop, starve or replace it."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg

from .checks import eventually
from .databases import run_sql

WAL_WRITER = "SELECT pid FROM pg_stat_activity WHERE backend_type = 'walwriter'"


class Cluster:
    """An empty cluster, or else a synchronous standby of `primary`."""

    def __init__(self, primary=None):
        self.folder = Path(tempfile.mkdtemp(prefix="freshet-cluster."))
        # PostgreSQL refuses to run as root.
        self._owner = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
        os.chown(self.folder, self._owner.pw_uid, -1)
        self.address = f"127.0.0.1:{free_port()}"
        self.url = f"postgresql://freshet@{self.address}/postgres"
        self._primary = primary

    def __enter__(self):
        if self._primary:
            source = f"--dbname={self._primary.url}"
            self._run("pg_basebackup", source, "--write-recovery-conf", "-cfast", "--no-sync")
        else:
            self._run("initdb", "-Ufreshet", "-Atrust", "-EUTF8", "--wal-segsize=1", "--no-sync")
        self.start()
        if self._primary:
            self._primary.sql("ALTER SYSTEM SET synchronous_standby_names = '*'")
            self._primary.sql("SELECT pg_reload_conf()")
            query = "SELECT 1 FROM pg_stat_replication WHERE sync_state = 'sync'"
            eventually(lambda: self._primary.sql(query))
        return self

    def __exit__(self, *_):
        if (self.folder / "data/postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        host, port = self.address.split(":")
        options = f"-h {host} -p {port} -k '' -c fsync=off -c max_connections=200"
        self._run("pg_ctl", "start", "--log=log", f"--options={options}")

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=fast")

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    @contextmanager
    def frozen(self):
        """Stops every process of the cluster, as `docker pause` would."""
        postmaster = self._postmaster()
        self._signal([postmaster], signal.SIGSTOP)
        # Until it has stopped, it may fork a child that the list would miss.
        eventually(lambda: state_and_parent(postmaster)[0] == "T")
        pids = [postmaster, *children_of(postmaster)]
        self._signal(pids, signal.SIGSTOP)
        try:
            yield
        finally:
            self._signal(pids, signal.SIGCONT)

    def stop_writing_the_log(self):
        """Leaves commits that do not wait for their sync in memory. Returns the writer's pid."""
        ((writer,),) = self.sql(WAL_WRITER)
        os.kill(writer, signal.SIGSTOP)
        return writer

    def has_restarted_since(self, writer):
        with suppress(psycopg.OperationalError):
            return self.sql(WAL_WRITER) not in ([], [(writer,)])
        return False

    def promote(self):
        self._run("pg_ctl", "promote")

    def sql(self, statement):
        return run_sql(self.url, statement)

    def limit_file_size(self, size):
        """Lets no file grow past `size`, a number of bytes or RLIM_INFINITY."""
        self._as_owner("prlimit", f"--pid={self._postmaster()}", f"--fsize={size}:")
        for (child,) in self.sql("SELECT pid FROM pg_stat_activity"):
            # It may have ended since.
            self._as_owner("prlimit", f"--pid={child}", f"--fsize={size}:", check=False)

    def _postmaster(self):
        return int((self.folder / "data/postmaster.pid").read_text().split()[0])

    def _signal(self, pids, number):
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    def _run(self, program, *arguments):
        self._as_owner(postgres_program(program), "--pgdata=data", *arguments)

    def _as_owner(self, *command, check=True):
        done = subprocess.run(
            command,
            cwd=self.folder,
            user=self._owner.pw_uid,
            group=self._owner.pw_gid,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0 or not check, done.stderr


def state_and_parent(pid):
    with suppress(OSError):
        state, parent, *_ = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return state, int(parent)
    return None, None


def children_of(parent):
    pids = (int(name) for name in os.listdir("/proc") if name.isdecimal())
    return [pid for pid in pids if state_and_parent(pid)[1] == parent]


def postgres_program(name):
    return max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=name)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
