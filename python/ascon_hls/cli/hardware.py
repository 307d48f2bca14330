"""The commands that lead to AMD's tools: overlay, ip, xclbin, vitis-rtl and sources."""

from __future__ import annotations

import dataclasses
import functools
from pathlib import Path
from typing import Any

import click

from ascon_hls.cli import options
from ascon_hls.config import DEFAULT, parse
from ascon_hls.text import user_path

_DEFAULT_BOARD = "kv260"
_MHZ = options.Amount("MHz", 0, 1e6)
_PATH = options.Parsed("path", user_path)  # Make passes a ~ on as it is.

_config = click.option("--config", default=DEFAULT, help="A preset with optional overrides.")
_part = click.option("--part", default=_DEFAULT_BOARD, metavar="NAME", help="A part or a board.")
_core_freq = click.option("--core-freq", type=_MHZ, metavar="MHZ", help="Run the core on a clock of its own.")
_core = options.together(
    click.option(
        "--rtl",
        type=options.choice("vitis", "open"),
        help="Where the core's Verilog comes from.  [default: vitis, or open for packet and ethernet]",
    ),
    click.option("--allow-leakage", is_flag=True, help="Build a masked core that fails the leakage check."),
)
_any_build = options.together(
    _config,
    click.option("--boards", type=_PATH, metavar="FILE", help="More boards, in TOML.  [default: $ASCON_HLS_BOARDS]"),
    click.option("--no-csim", is_flag=True, help="Skip C simulation."),
    click.option(
        "--cosim",
        type=options.Amount("seconds", 0, 1e6),
        default=0,
        metavar="SECONDS",
        help="Run Vitis's co-simulation for at most this long.",
    ),
    click.option("-o", "--output", type=_PATH, metavar="DIR", help="Where the results go.  [default: in build/]"),
)


def _build(command: str, config: str, output: Path | None, no_csim: bool, rtl: str | None, **given: Any) -> None:
    from ascon_hls.targets.amd import Options, commands

    chosen = parse(config)
    shared = {field.name: given.pop(field.name) for field in dataclasses.fields(Options) if field.name in given}
    say = functools.partial(print, flush=True)
    settings = Options(rtl=rtl or chosen.front_end.default_rtl, csim=not no_csim, progress=say, **shared)
    print(getattr(commands, command)(chosen, settings, output, **given))


@options.command("overlay")
@click.option("--board", default=_DEFAULT_BOARD, metavar="NAME", help="The board.")
@click.option("--board-files", type=_PATH, metavar="DIR", help="Vivado board files from the board's maker.")
@click.option("--freq", type=_MHZ, default=100, metavar="MHZ", help="The clock.")
@_core_freq
@_core
@_any_build
def _overlay(**given: Any) -> None:
    """Build the PYNQ overlay with Vivado."""
    _build("overlay", **given)


@options.command("ip")
@_part
@_core
@_any_build
def _ip(**given: Any) -> None:
    """Export the core as Vivado IP."""
    _build("ip", **given)


@options.command("xclbin")
@click.option("--platform", type=_PATH, metavar="FILE", help="The Vitis platform's .xpfm file.")
@click.option("--part", metavar="NAME", help="A part or a board.  [default: the platform's part]")
@click.option("--dtbo", type=_PATH, metavar="FILE", help="A device tree overlay for the platform.")
@click.option("--freq", type=_MHZ, metavar="MHZ", help="The clock.  [default: the platform's]")
@_core_freq
@_core
@_any_build
def _xclbin(**given: Any) -> None:
    """Link the XRT binary and Kria firmware."""
    _build("xclbin", **given)


@options.command("vitis-rtl")
@_part
@_any_build
def _vitis_rtl(**given: Any) -> None:
    """Stop at the Verilog that Vitis HLS makes."""
    _build("vitis_rtl", rtl="vitis", **given)


@options.command("sources")
@_config
@_part
@click.option("-o", "--output", type=_PATH, required=True, metavar="DIR", help="Where to write them.")
def _sources(config: str, part: str, output: Path) -> None:
    """Write the HLS sources, for a Vitis project of your own."""
    from ascon_hls.targets.amd import project

    written = project.write_sources(config, output, part)
    places = " and ".join(str(path.parent) for path in written if path.name == project.SCRIPT)
    print(f"Wrote {len(written)} files. Compile with -std=c++14 -I{output}, or run {project.SCRIPT} in {places}.")
