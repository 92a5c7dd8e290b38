import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from bench import (
    baseline,
    compare,
    footprint,
    growth,
    postgres,
    report,
    scaling,
    suite,
)
from bench.features import feeds, handlers, journal, loading, snapshots, transfers, vectors
from bench.peers import peer
from bench.real_work import rows as real_work
from bench.target import WrongAnswer

PARTS = [
    "compare",
    "real-work",
    "suite",
    "postgres",
    "footprint",
    "growth",
    "postgres-growth",
    "scaling",
    "vectors",
    "loading",
    "handlers",
    "snapshots",
    "journal",
    "transfers",
    "feeds",
]


def program(text: str) -> str:
    if not shutil.which(text):
        raise argparse.ArgumentTypeError(f"{text} is not a program")
    return text


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "scripts/bench",
        description="Measures Freshet, beside any peers or beside another build.",
        epilog="FRESHET_BINARY names a program to measure in place of the release build.",
    )
    parser.add_argument(
        "peers",
        nargs="*",
        type=peer,
        metavar="NAME[:file|:memory]=COMMAND|URL",
        help="for compare, real-work and suite; "
        "a command is run anew for each round, with {port} and {folder} filled in",
    )
    parser.add_argument(
        "--part",
        action="append",
        choices=PARTS,
        help="run only these; postgres sets PutItem beside pgbench storing the same rows",
    )
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="TEXT",
        help="in compare, real-work and --baseline, only titles that have this; may be repeated",
    )
    parser.add_argument(
        "--baseline",
        type=program,
        metavar="BINARY",
        help="only compare with this build of Freshet, or a script that runs one; "
        "a relative path starts at the repository's root",
    )
    parser.add_argument(
        "--backend",
        action="append",
        choices=baseline.BACKENDS,
        help="with --baseline, compare only the rows on this; may be repeated",
    )
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=int, default=3, help="of each measurement")
    parser.add_argument("--chart", type=Path, help="where to draw the comparison, as SVG")
    options = parser.parse_args()
    if options.baseline and (options.peers or options.part or options.chart):
        parser.error("--baseline cannot be combined with peers, --part or --chart")
    if options.backend and not options.baseline:
        parser.error("--backend needs --baseline")
    return options


def main() -> None:
    options = parse_options()
    parts = options.part or PARTS

    # The databases stay out of /tmp, which is often in memory, where a sync costs nothing.
    with tempfile.TemporaryDirectory(prefix="bench-", dir="build") as name:
        folder = Path(name)
        if options.baseline:
            backends = options.backend or baseline.BACKENDS
            baseline.run(
                folder, options.baseline, options.rounds, options.seconds, options.only, backends
            )
            return
        if "compare" in parts:
            rates = compare.run(
                folder, options.peers, options.rounds, options.seconds, options.only
            )
            if options.chart:
                options.chart.write_text(report.chart(rates))
        if "real-work" in parts:
            real_work.run(folder, options.peers, options.rounds, options.seconds, options.only)
        if "suite" in parts:
            suite.run(folder, options.peers, options.rounds)
        if "postgres" in parts:
            postgres.run(folder, options.rounds, options.seconds)
        if "footprint" in parts:
            footprint.run(folder)
        if "growth" in parts:
            growth.run(folder, options.rounds, options.seconds)
        if "postgres-growth" in parts:
            growth.run_on_postgres(folder, options.rounds, options.seconds)
        if "scaling" in parts:
            scaling.run()
        if "vectors" in parts:
            vectors.run(folder, options.rounds, options.seconds)
        if "loading" in parts:
            loading.run(folder, options.rounds, options.seconds)
        if "handlers" in parts:
            handlers.run(folder)
        if "snapshots" in parts:
            snapshots.run(folder, options.rounds)
        if "journal" in parts:
            journal.run(folder, options.rounds, options.seconds)
        if "transfers" in parts:
            transfers.run(folder, options.rounds, options.seconds)
        if "feeds" in parts:
            feeds.run(folder, options.rounds, options.seconds)


try:
    main()
except (WrongAnswer, ConnectionError) as failure:
    sys.exit(f"bench: {failure}")
