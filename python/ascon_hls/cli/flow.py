"""The commands of the open flow: rtl and synth."""

from __future__ import annotations

import json
from pathlib import Path

import click

from ascon_hls import leakage, targets
from ascon_hls.cli import options
from ascon_hls.config import DEFAULT

_config = click.option("--config", default=DEFAULT, help="A preset with optional overrides.")
_target_files = options.together(
    *(
        click.option(f"--{key.replace('_', '-')}", type=options.PATH, multiple=True, metavar="FILE", help=text)
        for key, text in targets.file_options().items()
    )
)


@options.command("rtl")
@_config
@click.option("-o", "--output", type=options.PATH, required=True, metavar="DIR", help="Where to write the files.")
@click.option("--name", metavar="TOP", help="Name the module and its files, so that two exports can share a design.")
def _rtl(config: str, output: Path, name: str | None) -> None:
    """Write a core as Verilog, with a template and a bench."""
    from ascon_hls.rtl import export

    print(export.write(config, output, name))


@options.command("synth")
@click.option("--config", help=f"A preset with optional overrides.  [default: {DEFAULT}]")
@click.option("--verilog", type=options.PATH, metavar="DIR", help="Measure a core of your own instead.")
@click.option("--top", metavar="NAME", help="Its top module.")
@click.option("--clock", metavar="PORT", help="Its clock port, if the name does not show it.")
@click.option(
    "--clocks-per-block", type=options.Amount("clocks", 0.01, 1e6), metavar="N", help="Its speed, as you state it."
)
@click.option("--block-bytes", type=options.Count(1, 4096), metavar="N", help="The size of that block.  [default: 16]")
@click.option("--no-mfs", is_flag=True, help="Skip the step of ABC that can stall on its deep logic.")
@click.option(
    "--target",
    multiple=True,
    type=options.choice(*targets.selectable()),
    help=f"What to build for; can be repeated.  [default: {targets.selectable()[0]}]",
)
@_target_files
@click.option("--route", is_flag=True, help="Also place and route on an ECP5, for a clock.")
@click.option("--no-clocks", is_flag=True, help="Skip the simulations that count clocks and energy.")
@click.option(
    "--leakage",
    "effort",
    type=options.choice(*leakage.EFFORTS, "none"),
    help="The effort of a masked core's leakage check on the target asic.  [default: short; none with --no-clocks]",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option(
    "--timeout",
    type=options.Amount("seconds", 0, 1e6, min_open=True),
    default=1800,
    metavar="SECONDS",
    help="For each tool.",
)
def _synth(
    config: str | None,
    verilog: Path | None,
    top: str | None,
    clock: str | None,
    clocks_per_block: float | None,
    block_bytes: int | None,
    no_mfs: bool,
    target: tuple[str, ...],
    route: bool,
    no_clocks: bool,
    effort: str | None,
    as_json: bool,
    timeout: float,
    **files: tuple[Path, ...],
) -> int:
    """Report a core's area, depth and measured clocks."""
    from ascon_hls.explore import figures
    from ascon_hls.targets.records import OwnCore

    options.at_most_one(config=config, verilog=verilog)
    options.at_most_one(verilog=verilog, leakage=effort)
    core = None
    if verilog and top:
        speed = {"clocks_per_block": clocks_per_block, "block_bytes": block_bytes or 16}
        core = OwnCore.model_validate({"verilog": str(verilog), "top": top, "clock": clock, "mfs": not no_mfs, **speed})
    elif verilog or top or clock or clocks_per_block or block_bytes or no_mfs:
        raise click.UsageError("a core of your own needs both --verilog DIR and --top NAME")
    effort = effort or ("none" if no_clocks else "short")
    found = figures.collect(
        core or (DEFAULT if config is None else config),
        clocks=not no_clocks,
        route=route,
        timeout=timeout,
        target=target,
        files={key: path for option in files for key, path in targets.file_keys(option, files[option]).items()},
        leakage=None if effort == "none" else effort,
    )
    print(json.dumps(found, indent=2) if as_json else figures.describe(found))
    return 0 if all(verdict["passed"] for verdict in found.get("leakage", {}).values()) else 1
