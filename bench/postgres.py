"""PutItem on PostgreSQL, beside pgbench storing the same rows one transaction at a time."""

import os
import subprocess
from pathlib import Path

from bench import report
from bench.databases import psql, recycle_log, turn_on_syncs
from bench.server import freshet
from bench.workloads import BATCH, KEYS, PUT, Sample, p99_ms

SCHEMA = f"""
CREATE TABLE plain_items (key int PRIMARY KEY, value bytea NOT NULL);
CREATE TABLE plain_records (position bigserial PRIMARY KEY, value bytea NOT NULL);
INSERT INTO plain_items SELECT generate_series(1, {KEYS}), '{"x" * 475}';
"""

# The values have the sizes of the item and the record that Freshet stores.
TRANSACTION = f"""
\\set key random(1, {KEYS})
BEGIN;
INSERT INTO plain_items VALUES (:key, '{"x" * 475}')
  ON CONFLICT (key) DO UPDATE SET value = excluded.value;
INSERT INTO plain_records (value) VALUES ('{"x" * 1020}');
COMMIT;
"""


def pgbench(url: str, script: Path, seconds: int) -> Sample:
    """Leaves out a first second, in which its new connections warm up."""
    log = script.with_name("transactions")
    command = ["pgbench", "--no-vacuum", "--protocol=prepared", "--client=32", "--log"]
    options = [f"--time={1 + seconds}", f"--file={script}", f"--log-prefix={log}"]
    subprocess.run([*command, *options, url], stdout=subprocess.DEVNULL, check=True)
    (written,) = log.parent.glob(f"{log.name}.*")
    # A line has: client, number, microseconds taken, script, and the end's second and microsecond.
    lines = [list(map(int, line.split())) for line in written.read_text().splitlines()]
    written.unlink()
    ends = [line[4] + line[5] / 1e6 for line in lines]
    counted = [line[2] / 1e6 for line, end in zip(lines, ends, strict=True) if end > ends[0] + 1]
    return Sample(len(counted) / (ends[-1] - ends[0] - 1), p99_ms(counted))


def has_unused_buffers(url: str) -> bool:
    buffers = "pg_size_bytes(current_setting('shared_buffers'))"
    return psql(url, f"SELECT pg_database_size(current_database()) < {buffers}") == "t"


def run(folder: Path, rounds: int, seconds: int) -> None:
    url = os.environ["FRESHET_TEST_POSTGRES"]
    turn_on_syncs(url)
    psql(url, SCHEMA)
    script = folder / "transaction.sql"
    script.write_text(TRANSACTION)

    ours, theirs = [], []
    with freshet(url) as server:
        server.create("bench", KEYS)
        # A new cluster stalls to create each WAL file and to touch each of its buffers, where one
        # in service reuses both. So it is filled first, a first round is not counted, and a
        # checkpoint frees the files for each run.
        while has_unused_buffers(url):
            BATCH.drive(server, "bench", 1)
        for _ in range(1 + rounds):
            ours.append(PUT.measure(server, "bench", seconds))
            recycle_log(url)
            theirs.append(pgbench(url, script, seconds))
    del ours[0], theirs[0]

    lead = report.median_rate(ours) / report.median_rate(theirs)
    report.print_heading(
        "On PostgreSQL, 32 connections", "Per second", "Spread", "p99 ms", "Freshet's lead"
    )
    report.print_row("PutItem", *report.summary(ours), "")
    report.print_row("pgbench: an upsert and an insert", *report.summary(theirs), f"{lead:.1f}x")
