"""How the commands find a server, prove who they are, and check who it is."""

import os
import subprocess
from pathlib import Path

import pytest

from harness.certificates import make_certificate
from harness.checkout import ROOT
from harness.tables import create_table
from pytest_freshet.server import find_binary

TAIL = ("tail", "orders", "--from", "start", "--no-follow")


@pytest.fixture
def tls(tmp_path):
    certificate, key = make_certificate(tmp_path)
    return {"FRESHET_TLS_CERT": certificate, "FRESHET_TLS_KEY": key}


def test_health_reads_the_servers_own_settings(serve, run, tls):
    server = serve(env=tls)
    env = {"FRESHET_HOST": "0.0.0.0", "FRESHET_PORT": str(server.port)}
    assert run(None, "health", env=env | tls).finish().lines == [f"{server.endpoint} is healthy"]
    refusal = run(None, "health", env=env).refusal()
    assert "no answer" in refusal
    assert "If it serves HTTPS, give --tls-cert" in refusal
    server.stop()
    assert "HTTPS" not in run(None, "health", env=env).refusal()
    assert "Connection refused" in run(None, "health", env=env | tls).refusal()


@pytest.mark.parametrize("secure", [False, True])
def test_the_images_health_check_reads_the_servers_command_line(serve, tls, secure):
    flags = ["--tls-cert", tls["FRESHET_TLS_CERT"], "--tls-key", tls["FRESHET_TLS_KEY"]]
    server = serve(*flags) if secure else serve()
    server.command += [f"--port={server.port}"] if secure else ["--port", str(server.port)]
    server.restart()

    # Port 0 reaches nobody, so only the command line can lead to the server.
    env = {"PATH": f"{Path(find_binary()).parent}:{os.environ['PATH']}", "FRESHET_PORT": "0"}

    def check(process_id):
        command = [ROOT / "docker/healthcheck", str(process_id)]
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)

    healthy = check(server.process.pid)
    assert (healthy.returncode, healthy.stdout) == (0, f"{server.endpoint} is healthy\n")
    with subprocess.Popen(["sh", "-c", "read _", *server.command], stdin=subprocess.PIPE) as twin:
        server.stop()
        unhealthy = check(twin.pid)
    assert unhealthy.returncode == 1
    assert f"cannot reach {server.endpoint}" in unhealthy.stderr


def test_health_fails_on_any_status_but_200(run, handler):
    assert "status 501" in run(None, "health", "--port", handler.server_port).refusal()


def test_with_no_variables_but_the_endpoint_it_is_key_local_in_us_east_1(serve, run):
    server = serve()
    create_table(server.account("local")).put("a")
    assert len(run(None, *TAIL, env={"AWS_ENDPOINT_URL": server.endpoint}).finish().lines) == 1


@pytest.mark.parametrize("command", ["tail", "trigger", "copy"])
def test_requests_are_signed_and_certificates_verified(
    serve, database, run, tls, tmp_path, command
):
    credentials = tmp_path / "credentials"
    credentials.write_text("[a]\naws_access_key_id = ANN\naws_secret_access_key = hers\n")
    plain = serve("--credentials", credentials)
    create_table(plain.account("ANN", secret_key="hers")).put("a")
    plain.stop()

    account = serve("--credentials", credentials, env=tls).account("ANN", secret_key="hers")
    url, event = account.endpoint, tmp_path / "event.json"
    arguments = {
        "tail": TAIL,
        "trigger": ("trigger", *TAIL[1:], "--exec", f"cat >{event}"),
        "copy": ("copy", "--from", url, "--to", url, "--to-region", "eu-west-1"),
    }[command]
    trusting = {"AWS_CA_BUNDLE": tls["FRESHET_TLS_CERT"]}
    assert "self-signed certificate" in run(account, *arguments).refusal()
    wrong = trusting | {"AWS_SECRET_ACCESS_KEY": "not hers"}
    assert "InvalidSignatureException" in run(account, *arguments, env=wrong).refusal()

    done = run(account, *arguments, env=trusting).finish()
    if command == "copy":
        assert database.row_counts()["items"] == 2
    else:
        assert (event.read_text() if command == "trigger" else str(done.lines)).count("INSERT") == 1
