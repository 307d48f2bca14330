"""The command that measures a device: bench."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import click

import ascon_hls
from ascon_hls.api import bench, files
from ascon_hls.cli import options
from ascon_hls.errors import DeviceError


@options.command("bench")
@options.device
@click.option(
    "--variant",
    "variants",
    type=options.VARIANT,
    multiple=True,
    help="A variant to measure; can be repeated.  [default: the core's first cipher and first hash]",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
@click.option("-o", "--output", type=options.PATH, metavar="FILE", help="Also write the JSON to this file.")
def _bench(variants: tuple[str, ...], as_json: bool, output: Path | None, **where: Any) -> None:
    """Check known answers, then measure throughput and latency."""
    with ascon_hls.open(**where) as device:
        report = bench.report(device, variants)
    text = json.dumps(report, indent=2)
    print(text if as_json else _table(report))
    if output:
        with files.writing(output, withhold=False) as write:
            write(f"{text}\n".encode())
    wrong = [variant for variant, right in report["known_answers"]["variants"].items() if not right]
    if wrong:
        raise DeviceError(f"the core fails the known-answer test of {', '.join(wrong)}")


def _table(report: dict[str, Any]) -> str:
    build, simulated = report["build"], report["simulated"]
    answers = report["known_answers"]["variants"]
    facts = [f"engine {report['engine']}{' (simulated)' if simulated else ''}", f"configuration {build['config']}"]
    if build["build_id"]:
        facts.append(f"build {build['build_id']}")
    if report["clock_mhz"]:
        facts.append(f"{report['clock_mhz']:.1f} MHz")
    lines = [", ".join(facts), f"known answers: {sum(answers.values())} of {len(answers)} variants right"]
    row = "{:<16}{:<10}{:>10}{:>7}{:>12}{:>12}".format
    units = ("clocks", "bit/clock") if simulated else ("microsec", "Mbit/s")
    for section in ("throughput", "latency"):
        if report[section]:
            lines += ["", row(section, "", "bytes", "batch", *units)]
        for point in report[section]:
            if simulated:
                figures = f"{point['clocks']:,}", f"{point['bits_per_clock']:.2f}"
            else:
                figures = f"{point['seconds'] * 1e6:,.0f}", f"{point['mbit_per_s']:,.1f}"
            lines.append(row(point["variant"], point["operation"], point["message_bytes"], point["batch"], *figures))
    return "\n".join(lines)
