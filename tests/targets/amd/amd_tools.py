"""Stand-ins for AMD's programs. They run the real Tcl under tclsh, record each command, and make up reports.

These environment variables steer them:

    STANDIN_FMAX_MHZ   the fastest clock that meets setup timing (default 300)
    STANDIN_BUS_FMAX_MHZ  the same for the rest of a design whose core has its own clock (default 340)
    STANDIN_LUTS       the core's LUTs (default 1500); the rest of an overlay adds 5000
    STANDIN_FAULT      one of the faults that standins/*.tcl ask `fault` about
    STANDIN_VERILOG    a file that Vitis HLS gives as its Verilog
    STANDIN_HEADERS    a folder with ap_int.h and its kin; C simulation then really compiles and runs
"""

import os
import shlex
from pathlib import Path

PROGRAMS = ("vivado", "vitis_hls", "v++", "platforminfo")
VERSION = "2024.1"
_MAIN = Path(__file__).parent / "standins" / "main.tcl"


def install(folder, programs=PROGRAMS):
    """Put the programs in `folder`, and return a PATH that finds them first. "vitis-run" is another choice."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in programs:
        (folder / name).write_text(f'#!/bin/sh\nexec tclsh {shlex.quote(str(_MAIN))} {name} "$@"\n')
        (folder / name).chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


def calls(build_folder, step):
    """The vendor commands of one step of a build, each as a list of words."""
    return [line.split("\t") for line in (build_folder / "work" / step / "calls.log").read_text().splitlines()]


def call(build_folder, step, name):
    """The arguments of the one call of a command."""
    (arguments,) = (words[1:] for words in calls(build_folder, step) if words[0] == name)
    return arguments


def properties(build_folder, cell):
    """What the overlay's script set on a cell of the block design."""
    settings = (c[2] for c in calls(build_folder, "overlay") if c[:2] == ["set_property", "-dict"] and c[3] == cell)
    words = " ".join(settings).split()
    return {name.removeprefix("CONFIG."): value for name, value in zip(words[::2], words[1::2], strict=True)}


def connections(build_folder, command):
    return {tuple(words[1:]) for words in calls(build_folder, "overlay") if words[0] == command}
