"""The command behind `make bench` and `make results`. It exits with 1 if a target is missed."""

from __future__ import annotations

import argparse
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path

from ascon_hls.errors import Error
from ascon_hls.leakage import EFFORTS

from benchmarks import docs, subjects


def _judge(options: argparse.Namespace) -> int:
    """Measure and print each subject, and return the number of misses."""
    missed = []
    for name in options.subjects:
        subject = subjects.load(name)
        measured = subject.run(options)
        for title, table in subject.tables(measured).items():
            if table.rows:
                print(title, table.text(), textwrap.fill(f"Source: {table.source}", 120), sep="\n\n", end="\n\n\n")
        missed += [target for target in subject.targets(measured) if target.missed]
        if options.docs:
            subject.save(measured, options.docs / docs.FOLDER)
    for target in missed:
        print(f"{target.verdict}: {target.subject}, {target.figure}")
    print(f"Targets missed: {len(missed)}." if missed else "Every target is met.")
    return len(missed)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--subjects", nargs="+", choices=subjects.names(), default=subjects.names())
    parser.add_argument("--build", type=Path, default=Path("build"), help="where Make has built what is measured")
    parser.add_argument("--points", nargs="*", help="of the subject core, measure just these; * matches any text")
    parser.add_argument("--effort", choices=(*EFFORTS, "none"), help="of their leakage checks, if not the space's")
    parser.add_argument("--jobs", type=int, help="points at once (default: one per core)")
    parser.add_argument("--docs", type=Path, help="also write results.md and results/ here, and the README beside it")
    parser.add_argument("--stored", action="store_true", help="measure nothing, and write the docs from results/")
    options = parser.parse_args(argv)
    try:
        misses = 0 if options.stored else _judge(options)
        if options.docs:
            docs.update(options.docs, options.subjects)
    except (Error, ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
