"""What the commands have in common: types of values, shared options, and messages."""

from __future__ import annotations

import contextlib
import math
import os
import re
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import click

from ascon_hls.api import roles
from ascon_hls.api.opening import ENGINES
from ascon_hls.config import DEFAULT, variant_name
from ascon_hls.text import parse_hex

_PROGRESS_DELAY_SECONDS = 0.5

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _Command(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        _protect_inputs({name: value for name, value in ctx.params.items() if value})
        return super().invoke(ctx)


def command(name: str, **settings: Any) -> Callable[[Callable[..., int | None]], click.Command]:
    """Make a function a command. It returns the exit code, or None for success. List the name in `cli._MODULES`."""
    return click.command(name, cls=_Command, **settings)


def _protect_inputs(given: Mapping[str, Any]) -> None:
    """Refuse a command whose output, named or standard, is a design or a record that it reads."""
    inputs = [Path(path) for path in given.get("bench", [])]
    inputs += [Path(path, "results.json") if Path(path).is_dir() else Path(path) for path in given.get("results", [])]
    if "space" in given:
        inputs.append(Path(given["space"]))
    if "bitstream" in given:
        bitstream = Path(given["bitstream"])
        inputs += [bitstream, *(bitstream.parent / (bitstream.stem + suffix) for suffix in (".hwh", ".json"))]
    if "verilog" in given:
        inputs += [path for kind in ("*.v", "*.sv", "*.vh", "*.dat") for path in Path(given["verilog"]).glob(kind)]
        roles.protect(given.get("export"), {"the folder of --verilog": given["verilog"]})
    for output in (given.get("output"), sys.stdout):
        if output != "-":
            roles.protect(output, {f"also the input {path}": path for path in inputs})


class Count(click.IntRange):
    """A whole number, which may have commas between its thousands."""

    name = "whole number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        value = re.sub(r"(?<=\d),(?=\d{3}\b)", "", str(value))
        return super().convert(value, param, ctx)


class Amount(click.FloatRange):
    """A number, which may be followed by its unit."""

    def __init__(self, unit: str, least: float, most: float, *, min_open: bool = False) -> None:
        super().__init__(least, most, min_open=min_open)
        self.name, self._unit = f"number of {unit}", unit.lower()

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        value = str(value).lower().strip().removesuffix(self._unit)
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail(f"{value!r} is not a valid {self.name}.", param, ctx)
        return number


class Parsed(click.types.StringParamType):
    """What a function makes of the text. Its ValueError is shown as wrong usage."""

    def __init__(self, name: str, parse: Callable[[str], object]) -> None:
        self.name, self._parse = name, parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value) if isinstance(value, str) else value
        except ValueError as error:
            self.fail(str(error), param, ctx)


PATH = click.Path(path_type=Path, readable=False)
HEX = Parsed("hex", parse_hex)
VARIANT = Parsed("name", variant_name)


def choice(*names: str) -> click.Choice[str]:
    """One of the names, in any letter case."""
    return click.Choice(names, case_sensitive=False)


def together(*decorators: Callable[[Any], Any]) -> Callable[[_Function], _Function]:
    """Several options as one decorator."""

    def decorate(function: _Function) -> _Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def at_most_one(**given: object) -> None:
    """Refuse two options that exclude each other."""
    if len(names := [f"--{name.replace('_', '-')}" for name, value in given.items() if value is not None]) > 1:
        raise click.UsageError(f"{' and '.join(names)} cannot both be given")


#: The arguments of `ascon_hls.open`.
device = together(
    click.option("--engine", type=choice(*ENGINES), default="sim", help="What runs the core."),
    click.option("--config", help=f"A preset with optional overrides, as in nist,unroll=2.  [default: {DEFAULT}]"),
    click.option("--bitstream", metavar="FILE", help="The overlay, for --engine pynq."),
    click.option("--verilog", metavar="DIR", help="A folder of Vitis's Verilog, for --engine rtl."),
)


def report(problem: object) -> None:
    """Show a problem on standard error, with no traceback."""
    if isinstance(problem, OSError) and problem.strerror:
        problem = problem.strerror if problem.filename is None else f"{problem.filename}: {problem.strerror}"
    if sys.stderr:
        print(f"ascon-hls: {problem}", file=sys.stderr)


def progress_style(label: str) -> dict[str, Any]:
    """Arguments for a tqdm bar that shows only on a terminal, and only once the work has taken a while."""
    style = {"desc": label, "disable": None, "delay": _PROGRESS_DELAY_SECONDS, "leave": False}
    # A serial console reports no size, and tqdm would then draw nothing.
    with contextlib.suppress(OSError, AttributeError):
        if not all(os.get_terminal_size(sys.stderr.fileno())):
            style |= {"ncols": 79, "nrows": 24}
    return style
