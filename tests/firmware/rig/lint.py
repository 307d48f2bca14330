"""Runs clang-tidy on the library, its test programs and the simulators, each with its own target and back end."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from ascon_hls.toolchain import tools

from firmware.rig import cv32e40x
from firmware.rig.machine import FIRMWARE, RIG, RUNNER, SIMULATORS


def _runs(folder: Path) -> Iterator[tuple[list[Path], list[str]]]:
    source = FIRMWARE / "src"
    backends, programs = source / "backends", sorted((RIG.parents[1] / "front/cvxif").glob("*.c"))
    c99 = ["-std=c99", f"-I{source}"]
    yield [*source.glob("*.c"), backends / "portable.c", RUNNER, SIMULATORS / "simavr.c"], c99
    yield [backends / "avr.c"], [*c99, "--target=avr", "-mmcu=atmega2560", "-ffreestanding"]
    yield [backends / "cortex_m3.c"], [*c99, "--target=thumbv7m-none-eabi", "-ffreestanding"]
    rv32 = [*c99, *cv32e40x.OPTIONS, "-DSAVES=1", "-DEMPTY_DIGEST=0", "-DZEROS_DIGEST=0"]
    yield [backends / "rv32.c"], rv32
    yield [backends / "rv32.c", backends / "cvxif_probe.c"], [*rv32, "-DASCON_BACKEND=ASCON_BACKEND_CVXIF_BRU"]
    on_mmio = [*sorted(backends.glob("mmio*.c")), *RIG.parent.glob("*.c"), RIG / "masks.c"]
    settings = ["-DASCON_MMIO_BASE=0x100", "-DASCON_MMIO_RANDOM=next_mask", "-DHANDLER=HASHES"]
    yield on_mmio, [*rv32, "-DASCON_BACKEND=ASCON_BACKEND_MMIO", *settings]
    on_cvxif = [*backends.glob("cvxif*.c"), *(RIG / "rv32").glob("*.c"), *programs]
    yield on_cvxif, [*rv32, "-DASCON_BACKEND=ASCON_BACKEND_CVXIF"]

    verilator = tools.program("verilator", "verilator")
    options = ["--cc", "--prefix", "Vcore", "-Wno-fatal", "--no-timing", "--top-module", "soc", "--Mdir"]
    tools.run("Verilator", [verilator, *options, folder, *cv32e40x.design(cv32e40x.Cv32e40x.processor)])
    include = Path(tools.run("Verilator", [verilator, "--getenv", "VERILATOR_ROOT"]).strip()) / "include"
    yield [SIMULATORS / "soc.cpp"], ["-std=c++17", f"-isystem{folder}", f"-isystem{include}"]


def main(clang_tidy: str, folder: Path) -> int:
    folder.mkdir(parents=True, exist_ok=True)
    commands = ([clang_tidy, "--quiet", *map(str, files), "--", *options] for files, options in _runs(folder))
    return max(subprocess.run(command).returncode for command in commands)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
