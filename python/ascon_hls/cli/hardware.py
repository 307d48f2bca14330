"""The commands that lead to AMD's tools: overlay, ip, xclbin, vitis-rtl and sources."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ascon_hls.cli import options
from ascon_hls.config import DEFAULT

# Each option's value and help. They stay text here, since Make passes an unset variable as an empty value.
_OPTIONS = {
    "config": ("CONFIG", f"a preset with optional overrides (default: {DEFAULT})"),
    "board": ("NAME", "the board (default: kv260)"),
    "part": ("NAME", "a part or a board (default: kv260, or the platform's part)"),
    "platform": ("FILE", "the Vitis platform's .xpfm file"),
    "freq": ("MHZ", "the clock (default: 100, or the platform's default clock)"),
    "core-freq": ("MHZ", "run the core on a clock of its own, behind asynchronous FIFOs"),
    "rtl": ("vitis|open", "where the core's Verilog comes from (default: vitis)"),
    "boards": ("FILE", "a TOML file of more boards (default: $ASCON_HLS_BOARDS)"),
    "board-files": ("DIR", "a folder of Vivado board files from the board's maker"),
    "dtbo": ("FILE", "a device tree overlay for the platform"),
    "cosim": ("SECONDS", "run Vitis's co-simulation for at most this long"),
}


def _settings(names: str) -> Callable[[Any], Any]:
    return options.together(
        *(click.option(f"--{name}", metavar=_OPTIONS[name][0], help=_OPTIONS[name][1]) for name in names.split())
    )


_allow_leakage = click.option(
    "--allow-leakage",
    is_flag=False,
    flag_value="1",
    metavar="[1|0]",
    help="build a masked core that fails the leakage check",
)
_build_options = options.together(
    click.option("--csim", hidden=True),
    click.option("--no-csim", is_flag=True, help="skip C simulation"),
    click.option("-o", "--output", "--out", "out", metavar="DIR", help="where the results go (default: in build/)"),
    click.option("--builds", hidden=True),
)


def _build(target: str, settings: dict[str, Any]) -> None:
    from ascon_hls.targets.amd import commands, wording

    if settings.pop("no_csim"):
        settings["csim"] = "0"
    commands.run(target, settings, wording.CommandLineWording())


@options.command("overlay")
@_settings("config board freq core-freq rtl boards board-files cosim")
@_allow_leakage
@_build_options
def _overlay(**settings: Any) -> None:
    """Build the PYNQ overlay with Vivado."""
    _build("overlay", settings)


@options.command("ip")
@_settings("config part rtl boards cosim")
@_allow_leakage
@_build_options
def _ip(**settings: Any) -> None:
    """Export the core as Vivado IP."""
    _build("ip", settings)


@options.command("xclbin")
@_settings("config platform freq core-freq rtl part boards dtbo cosim")
@_allow_leakage
@_build_options
def _xclbin(**settings: Any) -> None:
    """Link the XRT binary and Kria firmware."""
    _build("xclbin", settings)


@options.command("vitis-rtl")
@_settings("config part boards cosim")
@_build_options
def _vitis_rtl(**settings: Any) -> None:
    """Stop at the Verilog that Vitis HLS makes."""
    _build("vitis-rtl", settings)


@options.command("sources")
@_settings("config part")
@click.option("-o", "--output", type=options.PATH, required=True, metavar="DIR", help="where to write them")
def _sources(config: str | None, part: str | None, output: Path) -> None:
    """Write the HLS sources, for a Vitis project of your own."""
    from ascon_hls.targets.amd import boards, project

    written = project.write_sources(config or DEFAULT, output, part or boards.DEFAULT)
    print(f"Wrote {len(written)} files. Compile with -std=c++14 -I{output}, or run {project.SCRIPT} in that folder.")
