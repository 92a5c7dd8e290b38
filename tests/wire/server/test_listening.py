"""Which addresses the server answers on, and what a launcher can do to it."""

import socket
import subprocess
import sys

import pytest

from harness.raw import fetch, run_freshet
from pytest_freshet.server import clean_environment, find_binary

# Prints which loopback addresses reach a server. It runs in a network of its own, which has no
# other interface, so that "every address" lets nobody in.
PROBE = """
import socket, subprocess, sys
server = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE)
assert server.stdout.readline().startswith(b"Freshet is listening")
for address in ("127.0.0.1", "127.0.0.2", "::1"):
    try:
        socket.create_connection((address, 8000)).close()
        print(address)
    except OSError:
        pass
server.terminate()
sys.exit(server.wait())
"""


@pytest.mark.parametrize(
    ("host", "has_ipv6", "reached"),
    [
        (None, True, "127.0.0.1 ::1"),
        ("localhost", True, "127.0.0.1 ::1"),
        ("127.0.0.1", True, "127.0.0.1"),
        ("::1", True, "::1"),
        ("0.0.0.0", True, "127.0.0.1 127.0.0.2 ::1"),
        ("::", True, "127.0.0.1 127.0.0.2 ::1"),
        (None, False, "127.0.0.1"),
        ("0.0.0.0", False, "127.0.0.1 127.0.0.2"),
        ("::", False, "127.0.0.1 127.0.0.2"),
    ],
)
def test_a_host_means_the_addresses_that_the_manual_says(host, has_ipv6, reached):
    set_up = "ip link set lo up" + ("" if has_ipv6 else " && ip address delete ::1/128 dev lo")
    isolated = ["unshare", "--map-root-user", "--net", "sh", "-c", f'{set_up} && exec "$@"', "sh"]
    flags = ["--db", ":memory:", "--allow-anonymous", *(["--host", host] if host else [])]

    done = run_freshet("serve", *flags, wrapper=[*isolated, sys.executable, "-c", PROBE])
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.split() == reached.split()


def test_a_free_port_is_the_same_for_both_families(serve):
    port = serve().port
    assert fetch(f"http://[::1]:{port}", "/health").status == 200


def test_a_port_that_is_busy_for_ipv6_alone_draws_a_warning(launch):
    with socket.create_server(("::1", 0), family=socket.AF_INET6) as holder:
        server = launch("serve", "--db", ":memory:", "--port", holder.getsockname()[1])
    assert "serving IPv4 alone" in server.log
    assert fetch(server.endpoint, "/health").status == 200


def test_a_link_to_a_service_named_freshet_is_not_taken_for_a_port():
    link = {"FRESHET_PORT": "tcp://10.0.0.1:8001"}
    script = 'ip link set lo up; "$1" serve --db :memory: --stop-with-stdin'
    isolated = ["unshare", "--map-root-user", "--net", "sh", "-c", script, "sh"]

    served = run_freshet(env=link, wrapper=isolated, stdin=subprocess.DEVNULL)
    assert served.stdout == "Freshet is listening on http://127.0.0.1:8000\n"
    unwell = run_freshet("health", env=link, wrapper=isolated[:3])
    assert (unwell.returncode, "127.0.0.1:8000" in unwell.stderr) == (1, True)


def test_the_server_stops_cleanly_when_its_input_ends():
    command = [find_binary(), "serve", "--db", ":memory:", "--port", "0", "--stop-with-stdin"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=clean_environment(), bufsize=0, **pipes) as server:
        endpoint = server.stdout.readline().split()[-1].decode()
        server.stdin.write(b"this is not the end\n")
        assert fetch(endpoint, "/health").status == 200
        server.stdin.close()
        assert server.wait(60) == 0
