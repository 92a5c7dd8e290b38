"""KCL 3, on DynamoDB Streams and on Kinesis, keeping its leases in Freshet too."""

import json

import pytest

from harness.checks import eventually
from harness.feeds import create_feed, enable_destination, values
from harness.tables import create_table, is_open

KEYS = [f"key{number}" for number in range(10)]

pytestmark = pytest.mark.timeout(900)


def versions_seen(worker, rounds):
    """Waits for that many writes of every key, and returns each key's versions as they came."""
    versions = {key: [] for key in KEYS}
    for key, version in map(str.split, worker.lines(rounds * len(KEYS))):
        versions[key].append(int(version))
    return versions


def each_key_has(*versions):
    return {key: list(versions) for key in KEYS}


def wait_for_checkpoints(table):
    """Waits until the lease table says that every record and every closed shard is done."""
    stream = table.stream()
    wanted = {}
    for shard in stream.shards():
        if not is_open(shard):
            wanted[shard["ShardId"]] = "SHARD_END"
        elif records := stream.page(stream.iterator(shard=shard))["Records"]:
            wanted[shard["ShardId"]] = records[-1]["dynamodb"]["SequenceNumber"]

    def reached():
        leases = table.account.resource.Table("leases").scan()["Items"]
        # KCL deletes a finished shard's lease in its own time.
        found = {lease["leaseKey"]: lease["checkpoint"] for lease in leases}
        return all(found.get(shard, "SHARD_END") == at for shard, at in wanted.items())

    eventually(reached)


@pytest.mark.parametrize("flags", [(), ("--shard-ids", "timestamp")], ids=["default", "timestamp"])
def test_a_worker_reads_through_a_split_and_a_rollover_and_resumes(serve, spawn, java, flags):
    account = serve("--shards", "1", *flags).account()
    table = create_table(account)

    table.put_many(KEYS, version=1)
    with spawn(account, *java, "KclWorker", table.stream_arn) as worker:
        assert versions_seen(worker, 1) == each_key_has(1)
        account.split(table.name)
        table.put_many(KEYS, version=2)
        account.rollover(table.name)
        table.put_many(KEYS, version=3)
        assert versions_seen(worker, 3) == each_key_has(1, 2, 3)
        wait_for_checkpoints(table)

    table.put_many(KEYS, version=4)
    with spawn(account, *java, "KclWorker", table.stream_arn) as worker:
        assert versions_seen(worker, 1) == each_key_has(4)


def test_old_leases_do_not_pass_for_a_recreated_tables(freshet, spawn, java):
    """This takes a minute: with leases in its table, KCL waits that long to look for shards."""
    for version in (1, 2):
        table = create_table(freshet)
        table.put_many(KEYS, version=version)
        with spawn(freshet, *java, "KclWorker", table.stream_arn) as worker:
            assert versions_seen(worker, 1) == each_key_has(version)
            wait_for_checkpoints(table)
        table.delete()


def test_a_polling_worker_reads_a_kinesis_destination_and_resumes(freshet, spawn, java):
    table = create_table(freshet, StreamSpecification=None)
    enable_destination(table, create_feed(freshet, shards=2))
    for n in (1, 2):
        table.put_many(KEYS, n=n)
        with spawn(freshet, *java, "KinesisWorker", freshet.endpoint) as worker:
            assert values(map(json.loads, worker.lines(len(KEYS)))) == [n] * len(KEYS)
