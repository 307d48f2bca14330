"""The command behind `make bench` and `make results`. It exits with 1 if a target is missed."""

from __future__ import annotations

import argparse
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path

from ascon_hls.errors import Error
from ascon_hls.flow.report import hardware
from ascon_hls.flow.report.benchmark import docs, host, targets
from ascon_hls.flow.report.study import Study
from ascon_hls.flow.report.tables import Table


def _show(title: str, table: Table) -> None:
    if table.rows:
        print(title, table.text(), textwrap.fill(f"Source: {table.source}", 120), sep="\n\n", end="\n\n\n")


def judge(study: Study, measured: host.Host) -> int:
    """Print every target and the tables behind them, and return the number of misses."""
    _show("Targets of the core", targets.core_table(study))
    _show("Targets of the hosts", targets.host_table(measured))
    if group := study.group("synthesis"):
        masked = [entry for config in targets.masked_presets() if (entry := group.find(config))]
        _show("Masked presets", hardware.masking_table(group, masked))
        _show("The reconfigurable gadget against a separate plain datapath", hardware.gadget_table(group))
    missed = [target for target in (*targets.of_the_core(study), *targets.of_the_hosts(measured)) if target.missed]
    for target in missed:
        print(f"{target.verdict}: {target.subject}, {target.figure}")
    print(f"Targets missed: {len(missed)}." if missed else "Every target is met.")
    return len(missed)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m ascon_hls.flow.report.benchmark", description=__doc__)
    parser.add_argument("sweep", type=Path, help="the folder of the default sweep")
    parser.add_argument("--codec", type=Path, required=True, help="what bench-codec --json wrote")
    parser.add_argument("--application", type=Path, required=True, help="the C++ host program")
    parser.add_argument("--docs", type=Path, help="also write results.md and results/ in this folder")
    arguments = parser.parse_args(argv)
    try:
        study = Study.read([arguments.sweep])
        measured = host.measure(arguments.codec, arguments.application)
        misses = judge(study, measured)
        if arguments.docs:
            print(f"Wrote {docs.write(study, measured, arguments.docs)}")
    except (Error, ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
