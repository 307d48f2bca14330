"""What the commands that run jobs have in common."""

from __future__ import annotations

import argparse
import contextlib
import os
import stat
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import ascon_hls
from ascon_hls.config import DEFAULT, variant_name
from ascon_hls.engines import ENGINES
from ascon_hls.text import parse_hex

_PROGRESS_DELAY_SECONDS = 0.5


def add_device_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("device")
    group.add_argument("--engine", type=str.lower, choices=ENGINES, default="sim", help="default: %(default)s")
    group.add_argument("--config", help=f"a preset with optional overrides, as in nist,unroll=2 (default: {DEFAULT})")
    group.add_argument("--bitstream", metavar="FILE", help="the overlay, for --engine pynq")
    group.add_argument("--verilog", metavar="DIR", help="a folder of Vitis's Verilog, for --engine rtl")


def open_device(arguments: argparse.Namespace) -> ascon_hls.Device:
    return ascon_hls.open(arguments.engine, arguments.config, bitstream=arguments.bitstream, verilog=arguments.verilog)


def variant_argument(text: str) -> str:
    try:
        return variant_name(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def hex_argument(text: str) -> bytes:
    try:
        return parse_hex(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def report(problem: object) -> None:
    """Show a problem on standard error, with no traceback."""
    if isinstance(problem, OSError) and problem.strerror:
        problem = problem.strerror if problem.filename is None else f"{problem.filename}: {problem.strerror}"
    if sys.stderr:
        print(f"ascon-hls: {problem}", file=sys.stderr)


@contextlib.contextmanager
def open_input(name: str) -> Iterator[BinaryIO]:
    """A file by name, or standard input for "-"."""
    if name != "-":
        with Path(name).open("rb") as file:
            yield file
    elif sys.stdin is None:
        raise ValueError("standard input is closed")
    else:
        yield sys.stdin.buffer


def standard_output() -> BinaryIO:
    if sys.stdout is None:
        raise ValueError("standard output is closed")
    return sys.stdout.buffer


def progress_style(label: str) -> dict[str, Any]:
    """Arguments for a tqdm bar that shows only on a terminal, and only once the work has taken a while."""
    style = {"desc": label, "disable": None, "delay": _PROGRESS_DELAY_SECONDS, "leave": False}
    # A serial console reports no size, and tqdm would then draw nothing.
    with contextlib.suppress(OSError, AttributeError):
        if not all(os.get_terminal_size(sys.stderr.fileno())):
            style |= {"ncols": 79, "nrows": 24}
    return style


@contextlib.contextmanager
def showing_progress(file: BinaryIO, label: str) -> Iterator[BinaryIO]:
    """The file, with a progress bar that follows its reads."""
    if not (sys.stderr and sys.stderr.isatty()) or file.isatty():
        yield file
        return
    from tqdm import tqdm

    status = os.fstat(file.fileno())
    total = status.st_size if stat.S_ISREG(status.st_mode) else None
    with tqdm.wrapattr(file, "read", total=total, **progress_style(label)) as followed:
        yield followed
