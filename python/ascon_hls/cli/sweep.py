"""The commands that explore the design space: sweep and report."""

from __future__ import annotations

import contextlib
import re
import signal
import sys
from pathlib import Path
from typing import Any

import click

from ascon_hls.cli import options
from ascon_hls.config import MAX_ORDER

_SKIPS_SHOWN = 20


def _area(text: str) -> tuple[float, str]:
    if found := re.fullmatch(r"(\d{1,3}(?:,\d{3}){1,3}|\d{1,12}(?:\.\d+)?)\s*([^\W\d].*)", text.strip()):
        return float(found[1].replace(",", "")), found[2]
    raise ValueError(f"expected a number and its unit, such as 6.5kGE, not {text!r}")


def _size(text: str) -> int | str:
    return text.lower() if text.lower() in ("long", "mix") else int(options.Count(1, 1 << 40).convert(text, None, None))


MESSAGE_SIZE = options.Parsed("size", _size)


@options.command("sweep")
@click.argument("space", required=False, type=options.PATH, metavar="[SPACE.toml]")
@click.option("-o", "--output", type=options.PATH, metavar="DIR", help="Where results are kept and resumed from.")
@click.option(
    "-j", "--jobs", type=options.Count(1, 1024), metavar="N", help="Points at once; by default, one per core."
)
@click.option("--scheduler", metavar="ADDRESS", help="Run the points on this Dask cluster.")
@click.option("--retry-failed", is_flag=True, help="Run the points that failed earlier again.")
@click.option("--list", "only_list", is_flag=True, help="Print the points and the skipped combinations, and stop.")
def _sweep(
    space: Path | None,
    output: Path | None,
    jobs: int | None,
    scheduler: str | None,
    retry_failed: bool,
    only_list: bool,
) -> int:
    """Check, count and synthesize every point of a design space.

    The default space is that of `make sweep`.
    """
    from ascon_hls.explore.sweep import pools, runner
    from ascon_hls.explore.sweep.space import DEFAULT_SPACE, describe, read

    options.at_most_one(jobs=jobs, scheduler=scheduler)
    if not output and not only_list:
        raise click.UsageError("give the folder for the results, as -o DIR")
    wanted = read(space or DEFAULT_SPACE)
    skips = [f"skipped {skip.parameters}: {skip.reason}" for skip in wanted.skipped]
    if only_list or not output:
        print(*map(describe, wanted.tasks), *skips, sep="\n")
        return 0
    for line in skips[:_SKIPS_SHOWN]:
        print(line, file=sys.stderr)
    if len(skips) > _SKIPS_SHOWN:
        print(f"skipped {len(skips) - _SKIPS_SHOWN} more; --list shows them all", file=sys.stderr)

    local = contextlib.nullcontext(pools.Local(jobs))
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with local if scheduler is None else pools.cluster(scheduler) as pool:
            found = runner.run(wanted, output, pool, retry_failed=retry_failed)
    finally:
        signal.signal(signal.SIGTERM, previous)
    print(runner.summary(found, output))
    return int(any(point.status != "ok" for point in found.points))


@options.command("report")
@click.argument("results", nargs=-1, required=True, type=options.PATH, metavar="DIR...")
@click.option(
    "-o", "--output", type=options.PATH, metavar="DIR", help="By default, report/ in the first sweep's folder."
)
@click.option(
    "--bench", multiple=True, type=options.PATH, metavar="FILE", help="A board's `bench --json`; can be repeated."
)
@click.option(
    "--project-mhz",
    type=options.Amount("MHz", 1, 1000),
    default=100,
    metavar="MHZ",
    help="The clock that is assumed beside software.",
)
@click.option("--no-software", is_flag=True, help="Do not time pyascon and AES-GCM.")
@click.option("--max-luts", type=options.Count(1, 10**9), metavar="N", help="The budget for the core.")
@click.option("--max-area", type=options.Parsed("area", _area), help="The same in any unit, such as 6.5kGE.")
@click.option("--message-bytes", type=MESSAGE_SIZE, help="A measured size, long or mix.  [default: 1536]")
@click.option("--order", type=options.Count(0, MAX_ORDER), metavar="D", help="The least masking order.")
@click.option("--operation", type=options.choice("aead", "hash"), help="[default: aead]")
@click.option("--single", is_flag=True, default=None, help="One message at a time, not batches.")
def _report(
    results: tuple[Path, ...],
    output: Path | None,
    bench: tuple[Path, ...],
    project_mhz: float,
    no_software: bool,
    **question: Any,
) -> int:
    """Write the plots and tables of sweeps, and pick the best point.

    Any option from --max-luts on prints the best point, and puts it in the report.
    """
    from ascon_hls.explore.report import best, board, build, software, study
    from ascon_hls.explore.sweep.results import file_of

    found = study.Study.read(results)
    asked = {key: value for key, value in question.items() if value is not None}
    choice = best.choose(found, best.Question(**asked)) if asked else None
    bench_files = dict.fromkeys(path.resolve() for path in [*board.files_in(results), *bench])
    boards = [board.read(path, found) for path in bench_files]
    for run in boards:
        if run.refusal:
            print(f"warning: {run.name} is not merged: {run.refusal}", file=sys.stderr)
    timed = None if no_software else software.measure()
    first = results[0]
    folder = output or (first if first.is_dir() else first.parent) / "report"
    inputs = [*map(file_of, results), *bench_files]
    page = build.write(build.Report(found, choice, boards, timed, project_mhz), folder, inputs)
    if choice:
        print(choice.describe(), end="\n\n")
    print(f"The report is {page}")
    return int(choice is not None and not choice.answers)
