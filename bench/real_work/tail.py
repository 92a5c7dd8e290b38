"""The p99 of PutItem, and the median of the same run."""

from collections.abc import Callable
from pathlib import Path

from bench import compare, workloads
from bench.peers import Peer
from bench.server import new_freshet
from bench.target import Target
from bench.turns import Sides, after_warming_up, sides_of
from bench.workloads import KEYS


def prepare(server: Target, seconds: int) -> Callable[[], tuple[float, float]]:
    table = compare.new_table(server, workloads.PUT, KEYS)

    def measure() -> tuple[float, float]:
        sample = workloads.PUT.measure(server, table, seconds)
        return sample.p99_ms or 0, sample.median_ms or 0

    return measure


class Tail:
    def on_freshet(self, storage: str, folder: Path, rounds: int, seconds: int) -> Sides[float]:
        with new_freshet(storage, folder) as server:
            measure = prepare(server, seconds)
            return after_warming_up(lambda _number: measure(), rounds)

    def on_peer(self, peer: Peer, folder: Path, rounds: int, seconds: int) -> Sides[float]:
        def measure(server: Target) -> tuple[float, float]:
            return prepare(server, seconds)()

        return sides_of([peer.measure_anew(folder, measure) for _ in range(rounds)])
