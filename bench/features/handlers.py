"""How soon a write reaches a warm handler, in each language that Freshet runs by itself."""

import os
import statistics
import subprocess
import time
from pathlib import Path

from bench import report
from bench.datasets import item
from bench.server import BINARY, freshet
from bench.target import Target, WrongAnswer

WRITES = 100

# Each prints the time at which it was called.
HANDLERS = {
    "Python": ("app.py", "import time\ndef handle(event, context): print(time.time())"),
    "Node.js": ("app.mjs", "export async function handle() { console.log(Date.now() / 1000); }"),
}


def delays_ms(server: Target, code: Path) -> list[float]:
    table = code.name
    server.create(table)
    command = [BINARY, "trigger", table, f"--endpoint={server.url}"]
    handler = ["--handler=app.handle", f"--code={code}"]
    env = {"PATH": os.environ["PATH"], "AWS_ACCESS_KEY_ID": "bench"}
    delays = []
    with subprocess.Popen(
        [*command, *handler], env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as trigger:
        assert trigger.stdout is not None
        try:
            for number in range(WRITES + 1):
                # Uneven gaps, so that writes do not fall into step with the trigger's polls.
                time.sleep(0.001 * (number * 7 % 60))
                began = time.time()
                server.call("PutItem", TableName=table, Item=item(100 * number))
                if not (line := trigger.stdout.readline()):
                    raise WrongAnswer(f"the handler in {code} did not run")
                delays.append((float(line.split()[-1]) - began) * 1000)
        finally:
            trigger.terminate()
    # The first call may wait for the process to start.
    return delays[1:]


def run(folder: Path) -> None:
    report.print_heading("From a write to a warm handler", "Median", "90th percentile")
    with freshet(folder / "handlers.db") as server:
        for language, (file, source) in HANDLERS.items():
            code = folder / f"handler-{language}"
            code.mkdir()
            (code / file).write_text(source)
            deciles = statistics.quantiles(delays_ms(server, code), n=10)
            report.print_row(language, f"{deciles[4]:.0f} ms", f"{deciles[8]:.0f} ms")
