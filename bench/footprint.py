"""What an idle server costs, and how soon a trigger's handler hears of a write."""

import queue
import statistics
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from bench import report
from bench.datasets import item
from bench.server import BINARY, freshet
from bench.target import Target
from bench.workloads import KEYS

IDLE_SECONDS = 5


def start_ms(database: Path | str) -> float:
    samples = []
    for _ in range(9):
        with freshet(database) as server:
            samples.append(server.start_ms)
    return statistics.median(samples)


def trigger_delay_ms(server: Target) -> float:
    arrivals: queue.Queue[float] = queue.Queue()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            arrivals.put(time.perf_counter())
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_: object) -> None:
            pass

    server.create("triggered")
    delays = []
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as handler:
        threading.Thread(target=handler.serve_forever, daemon=True).start()
        command = [
            BINARY,
            "trigger",
            "triggered",
            f"--endpoint={server.url}",
            f"--url=http://127.0.0.1:{handler.server_port}",
        ]
        keys = {"AWS_ACCESS_KEY_ID": "bench", "AWS_SECRET_ACCESS_KEY": "bench"}
        with subprocess.Popen(command, env=keys, stderr=subprocess.DEVNULL) as trigger:
            try:
                for number in range(50):
                    # Uneven gaps, so that writes do not fall into step with the trigger's polls.
                    time.sleep(0.002 * number)
                    began = time.perf_counter()
                    server.call("PutItem", TableName="triggered", Item=item(100 * number))
                    delays.append(arrivals.get(timeout=10) - began)
            finally:
                trigger.terminate()
        handler.shutdown()
    return statistics.median(delays) * 1000


def run(folder: Path) -> None:
    database = folder / "footprint.db"
    with freshet(database) as server:
        server.create("bench", KEYS)
    report.print_heading("Footprint", "Measured")
    report.print_row("Start to first answer, on an existing file", f"{start_ms(database):.0f} ms")

    with freshet(database) as server:
        time.sleep(1)
        report.print_row("Idle memory", f"{server.memory_mb():.1f} MB")
        for number in range(1000):
            server.create(f"idle-{number}")
        before = server.cpu_seconds()
        time.sleep(IDLE_SECONDS)
        share = (server.cpu_seconds() - before) / IDLE_SECONDS
        report.print_row("Idle CPU with 1,000 tables", f"{share:.2%} of a core")
        report.print_row(
            "Median delay from a write to a trigger's handler", f"{trigger_delay_ms(server):.0f} ms"
        )
