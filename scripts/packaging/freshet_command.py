"""The command `freshet` of the platform wheel.

It lives outside pytest_freshet, whose import of boto3 would take longer than the server's start.
"""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "pytest_freshet/program/bin/freshet")
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(program, sys.argv)
