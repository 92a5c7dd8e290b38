"""What nested items, indexes, filters, tokens and signatures cost, each beside a simpler base."""

import statistics
import sys
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from bench import compare, prepared, report, workloads
from bench.databases import empty_database
from bench.peers import Peer
from bench.prepared import ORDER_COUNT, Call
from bench.server import freshet, new_freshet
from bench.target import REGION, Target, WrongAnswer, count_records, headers_for
from bench.turns import after_warming_up, in_turns, ratio_cells, sides_of
from bench.workloads import KEYS, Workload

# The measured work's figure in each round, and its base's.
Sides = tuple[list[float], list[float]]
Measure = Callable[[], float]
# Fills a server's tables, and returns a function that measures it once for that many seconds.
Prepare = Callable[[Target, int], Measure]

ACCOUNTS = [str(digit) * 12 for digit in range(1, 9)]
SIGNED_KEYS = 2_000


def rate_of(workload: Workload, server: Target, seconds: int) -> Measure:
    keys = ORDER_COUNT if isinstance(workload, prepared.Prepared) else KEYS
    table = compare.new_table(server, workload, keys)
    return lambda: workload.measure(server, table, seconds, keys).rate


def transact(server: Target, tables: dict[str, Target], seconds: int, *, has_token: bool) -> float:
    requests = [
        prepared.transaction(table, key, has_token=has_token).as_http(
            account.url, headers_for("TransactWriteItems", access_key=account.access_key)
        )
        for key in range(0, 1000, 2)
        for table, account in tables.items()
    ]
    latest = {table: account.iterators(table, "LATEST") for table, account in tables.items()}
    acknowledged, sample = prepared.send(server, requests, seconds)
    records = 0
    for table, account in tables.items():
        account.settle(table)
        records += count_records(account.pages(latest[table]))
        account.reconnect()
    if not 0 < 2 * acknowledged <= records:
        raise WrongAnswer(f"{server.name}: {acknowledged} pairs of puts made {records} records")
    return sample.rate


def transactions(server: Target, seconds: int, *, has_token: bool) -> Measure:
    # The tables' names differ, since not every peer keeps accounts apart.
    tables = {uuid.uuid4().hex: Target(server.name, server.url, access_key=key) for key in ACCOUNTS}
    for table, account in tables.items():
        account.create(table, 1000)
        account.reconnect()
    return partial(transact, server, tables, seconds, has_token=has_token)


@dataclass(frozen=True)
class Pair:
    """Real work and its base, which are two workloads for one server."""

    work: Prepare
    base: Prepare

    def on_freshet(self, storage: str, folder: Path, rounds: int, seconds: int) -> Sides:
        with new_freshet(storage, folder) as server:
            turns = in_turns(self.work(server, seconds), self.base(server, seconds))
            return after_warming_up(turns, rounds)

    def on_peer(self, peer: Peer, folder: Path, rounds: int, seconds: int) -> Sides:
        def on_new_peer(side: Prepare) -> float:
            with peer.started(folder) as server:
                return side(server, seconds)()

        pairs = [(on_new_peer(self.work), on_new_peer(self.base)) for _ in range(rounds)]
        return sides_of(pairs)


class Tail:
    """The p99 and the median of one run."""

    def on_freshet(self, storage: str, folder: Path, rounds: int, seconds: int) -> Sides:
        with new_freshet(storage, folder) as server:
            measure = self._prepare(server, seconds)
            return after_warming_up(lambda _number: measure(), rounds)

    def on_peer(self, peer: Peer, folder: Path, rounds: int, seconds: int) -> Sides:
        pairs = []
        for _ in range(rounds):
            with peer.started(folder) as server:
                pairs.append(self._prepare(server, seconds)())
        return sides_of(pairs)

    @staticmethod
    def _prepare(server: Target, seconds: int) -> Callable[[], tuple[float, float]]:
        table = compare.new_table(server, workloads.PUT, KEYS)

        def measure() -> tuple[float, float]:
            sample = workloads.PUT.measure(server, table, seconds)
            return sample.p99_ms or 0, sample.median_ms or 0

        return measure


def signed(call: Call, url: str) -> str:
    headers = headers_for(call.operation)
    request = AWSRequest("POST", f"{url}/", headers, call.encoded())
    SigV4Auth(Credentials("bench", "secret"), "dynamodb", REGION).add_auth(request)
    return call.as_http(url, dict(request.headers.items()))


def fill_for_signed_gets(server: Target) -> None:
    server.create("bench", SIGNED_KEYS)
    server.check_filled("bench", SIGNED_KEYS)


def signed_gets(server: Target, seconds: int) -> Measure:
    requests = [signed(prepared.get("bench", key), server.url) for key in range(SIGNED_KEYS)]
    return lambda: prepared.send(server, requests, seconds)[1].rate


def check_verifies(server: Target) -> None:
    try:
        server.call("ListTables")
    except WrongAnswer:
        return
    raise WrongAnswer("a server with credentials took a false signature")


class Signatures:
    """Two servers get signed requests, and one of them verifies the signatures."""

    def on_freshet(self, storage: str, folder: Path, rounds: int, seconds: int) -> Sides:
        profile = folder / "credentials.ini"
        profile.write_text("[bench]\naws_access_key_id = bench\naws_secret_access_key = secret\n")
        with empty_database(storage, folder) as database, new_freshet(storage, folder) as trusting:
            fill_for_signed_gets(trusting)
            with freshet(database) as filler:
                fill_for_signed_gets(filler)
            with freshet(database, f"--credentials={profile}") as verifying:
                check_verifies(verifying)
                turns = in_turns(signed_gets(verifying, seconds), signed_gets(trusting, seconds))
                return after_warming_up(turns, rounds)

    def on_peer(self, peer: Peer, folder: Path, rounds: int, seconds: int) -> Sides:
        """Filling a peer takes false signatures, so one that gets this far has only the base."""
        rates = []
        for _ in range(rounds):
            with peer.started(folder) as server:
                fill_for_signed_gets(server)
                rates.append(signed_gets(server, seconds)())
        return [], rates


@dataclass(frozen=True)
class Row:
    title: str
    base: str
    comparison: Pair | Tail | Signatures
    unit: str = "{:,.0f}/s"


def rates(work: Workload, base: Workload) -> Pair:
    return Pair(partial(rate_of, work), partial(rate_of, base))


ROWS = [
    Row(compare.PUT_ORDER_TITLE, "The 400-byte PutItem", rates(prepared.PUT_ORDER, workloads.PUT)),
    Row(
        compare.SCAN_ORDERS_TITLE,
        "Select COUNT, with no filter",
        rates(prepared.SCAN_ORDERS, prepared.COUNT_ORDERS),
    ),
    Row(
        compare.QUERY_ORDERS_TITLE,
        "No filter or projection",
        rates(prepared.QUERY_HALF_OF_ORDERS, prepared.QUERY_ORDERS),
    ),
    Row(
        "Transactions with tokens, in eight accounts",
        "No tokens",
        Pair(partial(transactions, has_token=True), partial(transactions, has_token=False)),
    ),
    Row("The p99 of PutItem, 32 connections", "Its median", Tail(), "{:.1f} ms"),
    Row("GetItem with --credentials", "Without", Signatures()),
]


def print_sides(row: Row, server: str, sides: Sides) -> None:
    work, base = sides
    base_cell = f"{row.base}: {row.unit.format(statistics.median(base))}"
    if work:
        cells = [row.unit.format(statistics.median(work)), base_cell, *ratio_cells(work, base)]
    else:
        cells = ["It takes a false signature", base_cell, "", ""]
    report.print_row(row.title, server, *cells)


def run(folder: Path, peers: list[Peer], rounds: int, seconds: int, only: list[str]) -> None:
    report.print_heading("Real work", "Server", "Measured", "Base", "Ratio", "Range")
    for row in [row for row in ROWS if compare.is_chosen(row.title, only)]:
        for storage in ("file", "postgres"):
            sides = row.comparison.on_freshet(storage, folder, rounds, seconds)
            print_sides(row, f"freshet, {storage}", sides)
        for peer in [peer for peer in peers if peer.runs_on("file")]:
            try:
                print_sides(row, peer.name, row.comparison.on_peer(peer, folder, rounds, seconds))
            except WrongAnswer as wrong:
                print(f"No score for {row.title}: {wrong}", file=sys.stderr)
