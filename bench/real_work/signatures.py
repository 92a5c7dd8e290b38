"""Two servers get signed requests, and one of them verifies the signatures."""

from pathlib import Path

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from bench import compare, prepared, workloads
from bench.databases import empty_database
from bench.peers import Peer
from bench.prepared import Call
from bench.real_work.pair import Measure
from bench.server import freshet, new_freshet
from bench.target import REGION, Target, WrongAnswer, headers_for
from bench.turns import Sides, after_warming_up, in_turns

SIGNED_KEYS = 2_000


def signed(call: Call, url: str) -> str:
    headers = headers_for(call.operation)
    request = AWSRequest("POST", f"{url}/", headers, call.encoded())
    SigV4Auth(Credentials("bench", "secret"), "dynamodb", REGION).add_auth(request)
    return call.as_http(url, dict(request.headers.items()))


def filled_table(server: Target) -> str:
    table = compare.new_table(server, workloads.GET, SIGNED_KEYS)
    server.check_filled(table, SIGNED_KEYS)
    return table


def signed_gets(server: Target, table: str, seconds: int) -> Measure:
    requests = [signed(prepared.get(table, key), server.url) for key in range(SIGNED_KEYS)]
    return lambda: prepared.send(server, requests, seconds)[1].rate


def check_verifies(server: Target) -> None:
    try:
        server.call("ListTables")
    except WrongAnswer:
        return
    raise WrongAnswer("a server with credentials took a false signature")


class Signatures:
    def on_freshet(self, storage: str, folder: Path, rounds: int, seconds: int) -> Sides[float]:
        profile = folder / "credentials.ini"
        profile.write_text("[bench]\naws_access_key_id = bench\naws_secret_access_key = secret\n")
        with empty_database(storage, folder) as database, new_freshet(storage, folder) as trusting:
            base = signed_gets(trusting, filled_table(trusting), seconds)
            with freshet(database) as filler:
                table = filled_table(filler)
            with freshet(database, f"--credentials={profile}") as verifying:
                check_verifies(verifying)
                work = signed_gets(verifying, table, seconds)
                return after_warming_up(in_turns(work, base), rounds)

    def on_peer(self, peer: Peer, folder: Path, rounds: int, seconds: int) -> Sides[float]:
        """Filling a peer takes false signatures, so one that gets this far has only the base."""

        def measure(server: Target) -> float:
            return signed_gets(server, filled_table(server), seconds)()

        return [], [peer.measure_anew(folder, measure) for _ in range(rounds)]
