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
from bench.server import freshet
from bench.target import REGION, Target, WrongAnswer, count_records, headers_for
from bench.turns import Round, after_warming_up, in_turns, ratio_cells
from bench.workloads import KEYS, Workload

# The measured work's figure in each round, and its base's.
Sides = tuple[list[float], list[float]]

ACCOUNTS = [str(digit) * 12 for digit in range(1, 9)]
SIGNED_KEYS = 2_000


def rate_of(workload: Workload, server: Target, seconds: int) -> Callable[[], float]:
    """Fills a table for the workload, and returns a function that measures it once."""
    keys = ORDER_COUNT if isinstance(workload, prepared.Prepared) else KEYS
    table = compare.new_table(server, workload, keys)
    return lambda: workload.measure(server, table, seconds, keys).rate


def beside(work: Workload, base: Workload, server: Target, seconds: int) -> Round[float]:
    return in_turns(rate_of(work, server, seconds), rate_of(base, server, seconds))


def tail(server: Target, seconds: int) -> Round[float]:
    table = compare.new_table(server, workloads.PUT, KEYS)

    def measure(_number: int) -> tuple[float, float]:
        sample = workloads.PUT.measure(server, table, seconds)
        return sample.p99_ms or 0, sample.median_ms or 0

    return measure


def transact(tables: dict[str, Target], seconds: int, *, has_token: bool) -> float:
    requests = [
        prepared.transaction(table, key, has_token=has_token).as_http(
            account.url, headers_for("TransactWriteItems", access_key=account.access_key)
        )
        for key in range(0, 1000, 2)
        for table, account in tables.items()
    ]
    latest = {table: account.iterators(table, "LATEST") for table, account in tables.items()}
    server = next(iter(tables.values()))
    acknowledged, sample = prepared.send(server, requests, seconds)
    records = 0
    for table, account in tables.items():
        account.settle(table)
        records += count_records(account.pages(latest[table]))
        account.reconnect()
    if not 0 < 2 * acknowledged <= records:
        raise WrongAnswer(f"{server.name}: {acknowledged} pairs of puts made {records} records")
    return sample.rate


def tokens(server: Target, seconds: int) -> Round[float]:
    # The tables' names differ, since not every peer keeps accounts apart.
    tables = {uuid.uuid4().hex: Target(server.name, server.url, access_key=key) for key in ACCOUNTS}
    for table, account in tables.items():
        account.create(table, 1000)
        account.reconnect()
    measure = partial(transact, tables, seconds)
    return in_turns(partial(measure, has_token=True), partial(measure, has_token=False))


def signed(call: Call, url: str) -> str:
    headers = headers_for(call.operation)
    request = AWSRequest("POST", f"{url}/", headers, call.encoded())
    SigV4Auth(Credentials("bench", "secret"), "dynamodb", REGION).add_auth(request)
    return call.as_http(url, dict(request.headers.items()))


def check_verifies(server: Target) -> None:
    try:
        server.call("ListTables")
    except WrongAnswer:
        return
    raise WrongAnswer("a server with credentials took a false signature")


def signatures(folder: Path, rounds: int, seconds: int) -> Sides:
    """Both servers get signed requests, and one of them verifies the signatures."""
    profile = folder / "credentials.ini"
    profile.write_text("[bench]\naws_access_key_id = bench\naws_secret_access_key = secret\n")
    files = [folder / "verifying.db", folder / "trusting.db"]
    for file in files:
        with freshet(file) as server:
            server.create("bench", SIGNED_KEYS)
            server.check_filled("bench", SIGNED_KEYS)

    def measure_of(server: Target) -> Callable[[], float]:
        requests = [signed(prepared.get("bench", key), server.url) for key in range(SIGNED_KEYS)]
        return lambda: prepared.send(server, requests, seconds)[1].rate

    with freshet(files[0], f"--credentials={profile}") as verifying, freshet(files[1]) as trusting:
        check_verifies(verifying)
        return after_warming_up(in_turns(measure_of(verifying), measure_of(trusting)), rounds)


@dataclass(frozen=True)
class Row:
    title: str
    base: str
    prepare: Callable[[Target, int], Round[float]]
    # Freshet's own. A peer takes part as it does in the rows on a file.
    storage: str = "file"
    unit: str = "{:,.0f}/s"


ROWS = [
    Row(
        compare.PUT_ORDER_TITLE,
        "The 400-byte PutItem",
        partial(beside, prepared.PUT_ORDER, workloads.PUT),
    ),
    Row(
        compare.SCAN_ORDERS_TITLE,
        "Select COUNT, with no filter",
        partial(beside, prepared.SCAN_ORDERS, prepared.COUNT_ORDERS),
    ),
    Row(
        compare.QUERY_ORDERS_TITLE,
        "No filter or projection",
        partial(beside, prepared.QUERY_HALF_OF_ORDERS, prepared.QUERY_ORDERS),
    ),
    Row("Transactions with tokens, in eight accounts", "No tokens", tokens, "postgres"),
    Row("The p99 of PutItem on a file, 32 connections", "Its median", tail, unit="{:.1f} ms"),
]
SIGNED_TITLE = "GetItem with --credentials"


def measure_peer(row: Row, peer: Peer, folder: Path, rounds: int, seconds: int) -> Sides:
    """A peer may slow with each record that it stores, so only the side that goes first counts."""

    def on_new_peer(number: int) -> tuple[float, float]:
        with peer.started(folder) as server:
            return row.prepare(server, seconds)(number)

    pairs = [(on_new_peer(0)[0], on_new_peer(1)[1]) for _ in range(rounds)]
    return [work for work, _ in pairs], [base for _, base in pairs]


def print_sides(title: str, server: str, base_title: str, unit: str, sides: Sides) -> None:
    work, base = (unit.format(statistics.median(side)) for side in sides)
    report.print_row(title, server, work, f"{base_title}: {base}", *ratio_cells(*sides))


def run(folder: Path, peers: list[Peer], rounds: int, seconds: int, only: list[str]) -> None:
    report.print_heading("Real work", "Server", "Measured", "Base", "Ratio", "Range")
    for row in [row for row in ROWS if compare.is_chosen(row.title, only)]:
        with empty_database(row.storage, folder) as database, freshet(database) as server:
            sides = after_warming_up(row.prepare(server, seconds), rounds)
        print_sides(row.title, f"freshet, {row.storage}", row.base, row.unit, sides)
        for peer in [peer for peer in peers if peer.runs_on("file")]:
            try:
                sides = measure_peer(row, peer, folder, rounds, seconds)
            except WrongAnswer as wrong:
                print(f"No score for {row.title}: {wrong}", file=sys.stderr)
            else:
                print_sides("", peer.name, row.base, row.unit, sides)
    # Peers take no part, since every other row needs them to accept a false signature.
    if compare.is_chosen(SIGNED_TITLE, only):
        sides = signatures(folder, rounds, seconds)
        print_sides(SIGNED_TITLE, "freshet, file", "Without", Row.unit, sides)
