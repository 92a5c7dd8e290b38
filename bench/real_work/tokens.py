"""Transactions in eight accounts, with and without idempotency tokens."""

from functools import partial

from bench import prepared
from bench.real_work.pair import Measure
from bench.target import Target, WrongAnswer, count_records, headers_for

ACCOUNTS = [str(digit) * 12 for digit in range(1, 9)]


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
    """Both sides share the tables, since a table's name decides which committer it gets."""
    # The tables' names differ, since not every peer keeps accounts apart.
    tables = {f"account-{key}": Target(server.name, server.url, access_key=key) for key in ACCOUNTS}
    for table, account in tables.items():
        if table not in account.call("ListTables")["TableNames"]:
            account.create(table, 1000)
        account.reconnect()
    return partial(transact, server, tables, seconds, has_token=has_token)
