"""What a workload costs before any work is done for it: the client, TCP, HTTP, JSON and syncs."""

import os
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

from bench.target import Target
from bench.workloads import CYCLE, Sample, Workload

PAGE = bytes(4096)


def seconds_per_sync(folder: Path) -> float:
    """Times the cheapest sync: one page, written over blocks that the file already has."""
    count = 500
    with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
        file.write(PAGE * count)
        os.fsync(file.fileno())
        began = time.perf_counter()
        for number in range(count):
            os.pwrite(file.fileno(), PAGE, number * len(PAGE))
            os.fdatasync(file.fileno())
        return (time.perf_counter() - began) / count


@dataclass(frozen=True)
class Floor:
    """The best rate that a row could reach: that of its requests, to a route that does no work."""

    title: str
    workload: Workload
    # Adds the time of a sync to each request, which is right only for one connection.
    syncs: bool = False

    def measure(self, freshet: Target, folder: Path, seconds: int) -> Sample:
        sample = self.workload.drive(freshet, "none", seconds)[1]
        if not self.syncs:
            return sample
        syncing = self.workload.requests_per_unit * seconds_per_sync(folder)
        return Sample(1 / (1 / sample.rate + syncing))


UNSERVED_CYCLE = replace(CYCLE, unserved=True)
NO_WORK = Floor("freshet, a route that does no work", Workload("nothing"))
CYCLE_IN_MEMORY = Floor("floor: the same requests to that route", UNSERVED_CYCLE)
CYCLE_ON_FILE = Floor("floor: the same, and a sync for each", UNSERVED_CYCLE, syncs=True)
