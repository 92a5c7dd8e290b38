"""What is measured, and the check that it was really done."""

import itertools
import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from bench.databases import recycle_log
from bench.datasets import FLAT, FLAT_ON_ONE_SHARD, TABLE, Dataset
from bench.server import Freshet
from bench.target import AUTHORIZATION, Target, WrongAnswer, count_records

KEYS = 20_000
run_numbers = itertools.count(1)


@dataclass(frozen=True)
class Sample:
    rate: float
    p99_ms: float | None = None
    median_ms: float | None = None


def p99_ms(seconds: list[float]) -> float:
    return sorted(seconds)[len(seconds) * 99 // 100] * 1000


@dataclass(frozen=True)
class Workload:
    """`script` names one of load.lua's workloads, or is "replay"."""

    script: str
    connections: int = 32
    records_per_request: int = 0
    requests_per_unit: int = 1
    # Sends the same bodies to a route that does no work, which measures a floor.
    unserved: bool = False
    dataset: Dataset = FLAT

    def measure(self, target: Target, table: str, seconds: int, keys: int = KEYS) -> Sample:
        target.reconnect()
        if self.script == "replay":
            return replay(target, table, seconds, keys)
        if self.script in ("get", "query", "filtered_query"):
            target.check_filled(table, keys)
        latest = target.iterators(table, "LATEST") if self.records_per_request else []
        # Only Freshet's cycles are checked, since not every peer keeps a deleted table's stream.
        checks_cycles = self.script == "cycle" and isinstance(target, Freshet)
        earlier_streams = target.streams() if checks_cycles else set()
        requests, sample = self.drive(target, table, seconds, keys)
        target.settle(table)
        if requests == 0:
            raise WrongAnswer(f"{target.name} answered no request in {seconds} s")
        if latest:
            records = count_records(target.pages(latest))
            self._check_records(target, requests, self.records_per_request, records)
        if checks_cycles:
            streams = target.streams() - earlier_streams
            starts = [
                each for arn in streams for each in target.stream_iterators(arn, "TRIM_HORIZON")
            ]
            # The second request of every three is the write.
            self._check_records(target, (requests + 1) // 3, 1, count_records(target.pages(starts)))
        return sample

    def drive(
        self, target: Target, table: str, seconds: int, keys: int = KEYS
    ) -> tuple[int, Sample]:
        """Runs wrk, and returns the number of requests acknowledged, with the sample."""
        if isinstance(target, Freshet):
            recycle_log(target.database)
        command = [
            *("wrk", "--threads=1", f"--connections={self.connections}", f"--duration={seconds}s"),
            *("--timeout=60s", f"--header=Authorization: {AUTHORIZATION}"),
            *(f"--script={Path(__file__).with_name('load.lua')}", target.url),
            *("--", self.script, table, str(keys), str(next(run_numbers))),
        ]
        environment = os.environ | {"TABLE_MEMBERS": json.dumps(TABLE)[1:-1]}
        if self.unserved:
            environment["ONLY_OPERATION"] = "DescribeLimits"
        output = subprocess.check_output(command, env=environment, text=True)
        result = json.loads(output.splitlines()[-1])
        # A peer's new table may be CREATING for a moment, whatever delay it was told to have.
        may_refuse = self.script == "cycle" and not isinstance(target, Freshet)
        if failed := result["lost"] + (0 if may_refuse else result["refused"]):
            raise WrongAnswer(f"{target.name}: {failed} {self.script} requests failed")
        rate = result["requests"] / result["seconds"] / self.requests_per_unit
        return result["requests"], Sample(rate, result["p99_ms"], result["median_ms"])

    def _check_records(self, target: Target, acknowledged: int, each: int, records: int) -> None:
        # When a run ends, each connection may have one request that is done but not acknowledged.
        least = acknowledged * each
        most = least + self.connections * each
        if not least <= records <= most:
            raise WrongAnswer(
                f"{target.name}: {least} writes were acknowledged, but made {records} records"
            )


def replay(target: Target, table: str, seconds: int, records: int) -> Sample:
    """Reads a stream that holds just the table's first filling, from its start, over and over."""
    replays = 0
    waits: list[float] = []
    while sum(waits) < seconds:
        iterators = target.iterators(table, "TRIM_HORIZON")
        if not iterators:
            raise WrongAnswer(f"{target.name} has no streams")
        pages = []
        began = time.perf_counter()
        for page in target.pages(iterators):
            pages.append(page)
            waits.append(time.perf_counter() - began)
            began += waits[-1]
        if (count := count_records(pages)) != records:
            raise WrongAnswer(f"{target.name}: replayed {count} of {records} records")
        replays += 1
    return Sample(replays * records / sum(waits), p99_ms(waits))


PUT = Workload("put", records_per_request=1)
LONE_PUT = Workload("put", connections=1, records_per_request=1)
GET = Workload("get")
UPDATE = Workload("update", records_per_request=1)
QUERY = Workload("query")
FILTERED_QUERY = Workload("filtered_query")
BATCH = Workload("batch", records_per_request=25)
REPLAY = Workload("replay", dataset=FLAT_ON_ONE_SHARD)
CYCLE = Workload("cycle", connections=1, requests_per_unit=3)
