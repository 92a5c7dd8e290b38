"""What nested items, indexes, filters, tokens and signatures cost, each beside a simpler base."""

import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from bench import compare, prepared, report, workloads
from bench.baseline import ratio_cells, take_turns
from bench.databases import empty_database
from bench.prepared import ORDER_COUNT, Call
from bench.server import freshet
from bench.target import REGION, Target, WrongAnswer, count_records, headers_for
from bench.workloads import KEYS, Sample, Workload

Measure = Callable[[], Sample]
Turns = tuple[list[Sample], list[Sample]]

ACCOUNTS = [str(digit) * 12 for digit in range(1, 9)]
SIGNED_KEYS = 2_000


def beside(work: Workload, base: Workload, folder: Path, rounds: int, seconds: int) -> Turns:
    with empty_database("file", folder) as database, freshet(database) as server:
        measures: list[Measure] = []
        for table, workload in [("work", work), ("base", base)]:
            keys = ORDER_COUNT if isinstance(workload, prepared.Prepared) else KEYS
            server.create(table, keys, dataset=workload.dataset)
            measures.append(partial(workload.measure, server, table, seconds, keys))
        return take_turns(measures[0], measures[1], rounds)


def transact(accounts: list[Target], seconds: int, *, has_token: bool) -> Sample:
    requests = [
        prepared.transaction("bench", key, has_token=has_token).as_http(
            account.url, headers_for("TransactWriteItems", access_key=account.access_key)
        )
        for key in range(0, 1000, 2)
        for account in accounts
    ]
    latest = [account.iterators("bench", "LATEST") for account in accounts]
    acknowledged, sample = prepared.send(accounts[0], requests, seconds)
    records = sum(map(count_records, map(Target.pages, accounts, latest)))
    if records < 2 * acknowledged:
        raise WrongAnswer(f"{acknowledged} transactions of two puts made {records} records")
    return sample


def tokens(folder: Path, rounds: int, seconds: int) -> Turns:
    with empty_database("postgres", folder) as database, freshet(database) as server:
        accounts = [Target(server.name, server.url, access_key=key) for key in ACCOUNTS]
        for account in accounts:
            account.create("bench", 1000)
        measure = partial(transact, accounts, seconds)
        return take_turns(
            partial(measure, has_token=True), partial(measure, has_token=False), rounds
        )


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


def signatures(folder: Path, rounds: int, seconds: int) -> Turns:
    """Both servers get signed requests, and one of them verifies the signatures."""
    profile = folder / "credentials.ini"
    profile.write_text("[bench]\naws_access_key_id = bench\naws_secret_access_key = secret\n")
    files = [folder / "verifying.db", folder / "trusting.db"]
    for file in files:
        with freshet(file) as server:
            server.create("bench", SIGNED_KEYS)
            server.check_filled("bench", SIGNED_KEYS)

    def measure_of(server: Target) -> Measure:
        requests = [signed(prepared.get("bench", key), server.url) for key in range(SIGNED_KEYS)]
        return lambda: prepared.send(server, requests, seconds)[1]

    with freshet(files[0], f"--credentials={profile}") as verifying, freshet(files[1]) as trusting:
        check_verifies(verifying)
        return take_turns(measure_of(verifying), measure_of(trusting), rounds)


ROWS: list[tuple[str, str, Callable[[Path, int, int], Turns]]] = [
    (
        compare.PUT_ORDER_TITLE,
        "The 400-byte PutItem",
        partial(beside, prepared.PUT_ORDER, workloads.PUT),
    ),
    (
        compare.SCAN_ORDERS_TITLE,
        "Select COUNT, with no filter",
        partial(beside, prepared.SCAN_ORDERS, prepared.COUNT_ORDERS),
    ),
    (
        compare.QUERY_ORDERS_TITLE,
        "No filter or projection",
        partial(beside, prepared.QUERY_HALF_OF_ORDERS, prepared.QUERY_ORDERS),
    ),
    ("Transactions with tokens on PostgreSQL, in eight accounts", "No tokens", tokens),
    ("GetItem with --credentials", "Without", signatures),
]
TAIL = "The p99 of PutItem on a file, 32 connections"


def print_tail(folder: Path, rounds: int, seconds: int) -> None:
    with empty_database("file", folder) as database, freshet(database) as server:
        server.create("bench", KEYS)
        samples = [workloads.PUT.measure(server, "bench", seconds) for _ in range(rounds)]
    p99s = [sample.p99_ms or 0 for sample in samples]
    medians = [sample.median_ms or 0 for sample in samples]
    p99, median = (f"{statistics.median(times):.1f} ms" for times in (p99s, medians))
    report.print_row(TAIL, p99, f"Its median: {median}", *ratio_cells(p99s, medians))


def run(folder: Path, rounds: int, seconds: int, only: list[str]) -> None:
    report.print_heading("Real work", "Measured", "Base", "Ratio", "Range")
    for title, base_title, measure in ROWS:
        if compare.is_chosen(title, only):
            sides = measure(folder, rounds, seconds)
            work, base = (f"{report.median_rate(side):,.0f}/s" for side in sides)
            rates = ([sample.rate for sample in side] for side in sides)
            report.print_row(title, work, f"{base_title}: {base}", *ratio_cells(*rates))
    if compare.is_chosen(TAIL, only):
        print_tail(folder, rounds, seconds)
