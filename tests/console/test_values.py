"""The console's logic that needs no browser."""

import subprocess
from pathlib import Path

import pytest


@pytest.mark.parametrize("script", ["console/values.test.mjs", "fuzz/console.mjs"])
def test_differences_json_csv_and_expressions(script):
    tests = Path(__file__).parents[1] / script
    run = subprocess.run(["node", tests], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
