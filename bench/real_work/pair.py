"""Real work and its base, as two workloads that take turns on one server."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench import compare, prepared
from bench.peers import Peer
from bench.prepared import ORDER_COUNT
from bench.server import new_freshet
from bench.target import Target
from bench.turns import Sides, after_warming_up, in_turns, sides_of
from bench.workloads import KEYS, Workload

Measure = Callable[[], float]
# Fills a server's tables, and returns a function that measures it once for that many seconds.
Prepare = Callable[[Target, int], Measure]


@dataclass(frozen=True)
class Pair:
    work: Prepare
    base: Prepare

    def on_freshet(self, storage: str, folder: Path, rounds: int, seconds: int) -> Sides[float]:
        with new_freshet(storage, folder) as server:
            turns = in_turns(self.work(server, seconds), self.base(server, seconds))
            return after_warming_up(turns, rounds)

    def on_peer(self, peer: Peer, folder: Path, rounds: int, seconds: int) -> Sides[float]:
        def on_new_peer(side: Prepare) -> float:
            return peer.measure_anew(folder, lambda server: side(server, seconds)())

        pairs = [(on_new_peer(self.work), on_new_peer(self.base)) for _ in range(rounds)]
        return sides_of(pairs)


def rate_of(workload: Workload, server: Target, seconds: int) -> Measure:
    keys = ORDER_COUNT if isinstance(workload, prepared.Prepared) else KEYS
    table = compare.new_table(server, workload, keys)
    return lambda: workload.measure(server, table, seconds, keys).rate


def rates(work: Workload, base: Workload) -> Pair:
    return Pair(partial(rate_of, work), partial(rate_of, base))
