"""The leakage command."""

from __future__ import annotations

import json
from pathlib import Path

import click
from tqdm import tqdm

from ascon_hls import leakage
from ascon_hls.cli import options
from ascon_hls.config import parse
from ascon_hls.toolchain.outputs import Outputs


@options.command("leakage")
@click.option("--config", required=True, help="A preset with optional overrides, such as masked1.")
@click.option(
    "--verilog",
    type=options.PATH,
    metavar="DIR",
    help="Examine the Verilog in this folder, built for that configuration.",
)
@click.option(
    "--effort",
    type=options.choice(*leakage.EFFORTS),
    default="standard",
    help="short has fewer scenarios and traces; standard proves all probes of its scenarios up to order 2; "
    "full adds a reset in every clock, and above order 2 takes days.",
)
@click.option(
    "-o",
    "--output",
    type=options.PATH,
    metavar="DIR",
    help="Where to write verdict.json and tvla.png.  [default: build/leakage/CONFIG]",
)
@click.option("--export", type=options.PATH, metavar="DIR", help="Also write the netlist for an outside checker.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def _leakage(
    config: str, verilog: Path | None, effort: str, output: Path | None, export: Path | None, as_json: bool
) -> int:
    """Check the kernel's netlist for side-channel leakage."""
    chosen = parse(config)
    if export and chosen.front != "frames":
        raise ValueError(f"--export covers the front end frames, but not {chosen.front}")
    folder = output or Path("build", "leakage", chosen.slug)
    # A folder that cannot be made should not be found out after the checks.
    for named in filter(None, (output, export)):
        named.mkdir(parents=True, exist_ok=True)
    results = Outputs(folder, "leakage")
    results.check("verdict.json", "tvla.png")
    if export:
        Outputs(export, "leakage-export").check("netlist.v", "netlist.json", "cells.v")
    layout = "{percentage:3.0f}%|{bar:20}| {elapsed} {desc}"
    with tqdm(**options.progress_style("leakage"), total=1, miniters=0, bar_format=layout) as bar:

        def show(step: str) -> None:
            bar.set_description_str(step, refresh=False)
            bar.update(getattr(step, "done", 0) - bar.n)

        verdict = leakage.check(chosen, verilog, effort=effort, progress=show)
    text = json.dumps(verdict.as_json())
    print(text if as_json else verdict.describe())

    from ascon_hls.leakage import checks, tvla
    from ascon_hls.leakage.export import write as write_export

    picture = {"tvla.png": tvla.plot(verdict.scores, verdict.config)} if verdict.scores else {}
    results.replace_all({"verdict.json": text.encode() + b"\n", **picture})
    if export:
        write_export(checks.open_bench(checks.synthesize(chosen, verilog), chosen), export)
    if not as_json:
        print(f"The verdict{' and the plot are' if verdict.scores else ' is'} in {folder}")
    return 0 if verdict.passed else 1
