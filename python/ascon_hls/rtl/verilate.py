"""Builds the RTL model: the kernel's Verilog in Verilator, behind the C interface of host/model/model.h."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import os
import re
from collections.abc import Sequence
from pathlib import Path

from ascon_hls import rtl
from ascon_hls.config import Config, ConfigError, parse
from ascon_hls.spec.fronts import FRONTS
from ascon_hls.text import read_text
from ascon_hls.toolchain import cache, models, sources, tools

_VERILATOR_OPTIONS = "--cc --prefix Vcore -DSYNTHESIS -Wno-fatal -Wno-lint -Wno-style --x-initial 0 --x-assign 0"
_CXX_OPTIONS = ("-std=c++17", "-w", "-Og", "-pthread", *models.LIBRARY_OPTIONS)
_RUNTIME_SOURCES = ("verilated.cpp", "verilated_threads.cpp")
_READ_ROM = re.compile(r'\$readmemh\s*\(\s*"([^"]+)"\s*,\s*(\w+)\s*\)\s*;')


def _verilator() -> str:
    return tools.program("verilator", "verilator")


@functools.cache
def _ask(verilator: str, *options: str) -> str:
    return tools.run("Verilator", [verilator, *options]).strip().splitlines()[-1]


def verilator_version() -> str:
    """Such as "Verilator 5.006"."""
    return " ".join(_ask(_verilator(), "--version").split()[:2])


def _compile_command() -> list[str]:
    include = Path(_ask(_verilator(), "--getenv", "VERILATOR_ROOT")) / "include"
    return [*tools.compiler(), *_CXX_OPTIONS, f"-I{include}", f"-I{include / 'vltstd'}"]


def _toolchain() -> list[str]:
    return [tools.identity([_verilator()]), tools.identity(tools.compiler()), _VERILATOR_OPTIONS, *_CXX_OPTIONS]


def _runtime() -> Path:
    """Verilator's library and its precompiled header, which take longer to compile than any model."""

    def build(folder: Path) -> None:
        names = _RUNTIME_SOURCES if verilator_version() >= "Verilator 5" else _RUNTIME_SOURCES[:1]
        (folder / "runtime.h").write_text("#include <verilated.h>\n")
        (folder / "runtime.cpp").write_text("".join(f"#include <{name}>\n" for name in names))
        for step in ("-x c++-header runtime.h -o runtime.h.gch", "-O0 -c runtime.cpp"):
            tools.run("the C++ compiler", [*_compile_command(), *step.split()], cwd=folder)

    return cache.entry("verilator-runtime", _toolchain(), build)


def _self_contained(file: Path) -> str:
    """The file's text, with ROM contents in place of $readmemh, which would look in the user's working folder."""

    def assignments(call: re.Match[str]) -> str:
        words = read_text(file.parent / call[1]).split()
        return "begin " + "".join(f"{call[2]}[{i}] = {4 * len(w)}'h{w}; " for i, w in enumerate(words)) + "end"

    return _READ_ROM.sub(assignments, read_text(file))


def front_of(design: Config | str | Path) -> str:
    """The front end of a configuration or, by its ports, of a folder (a Path) of Verilog."""
    if not isinstance(design, Path):
        return parse(design).front
    files = rtl.verilog_files(design)
    # A packet core has the ports of a frames core too. If nothing fits, the last one's error says what is missing.
    *others, last = sorted((front for front in FRONTS.values() if front.rtl_model), key=lambda front: -len(front.ports))
    for front in others:
        with contextlib.suppress(ValueError):
            rtl.top_module(files, front.ports)
            return front.name
    return last.name


def rtl_model(design: Config | str | Path, *, traced: bool = False) -> Path:
    """The cached shared library for a configuration, or for a folder (a Path) of Verilog such as Vitis writes."""
    _verilator()  # Before the time that lowering takes.
    front = FRONTS[front_of(design)]
    if not front.rtl_model:
        raise ConfigError(f"the engine rtl cannot drive the front end {front.name}")
    files = rtl.verilog_files(design)
    return library(files, rtl.top_module(files, front.ports), sources.root() / front.rtl_model, traced=traced)


def record_next(traced_library: Path, waveform: str | os.PathLike[str]) -> None:
    """Have the next model that this thread makes from the library write a VCD file."""
    record = ctypes.CDLL(os.fspath(traced_library)).ascon_model_record_next
    # It will hold keys and plaintext.
    record(os.open(waveform, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600))


def library(files: Sequence[Path], top: str, driver: Path, *, traced: bool = False) -> Path:
    """A cached shared library of the C++ file `driver`, which finds the module `top` as the class Vcore in Vcore.h.

    The cache follows every file in the driver's folder. If it is `traced`, a driver that is built on
    host/model/simulation.hpp writes a waveform: see `record_next`.
    """
    toolchain = _toolchain()
    headers = sorted(files[0].parent.glob("*.vh"))
    texts = {file.name: _self_contained(rtl.logic_only(file)) for file in [*files, *headers]}

    def build(folder: Path) -> None:
        for name, text in texts.items():
            (folder / name).write_text(text, encoding="utf-8")
        # Vitis writes delays of zero, which Verilator 5 has to be told to ignore.
        timing = ["--no-timing"] if verilator_version() >= "Verilator 5" else []
        options = [
            *_VERILATOR_OPTIONS.split(),
            *timing,
            *(["--trace"] if traced else []),
            "--top-module",
            top,
            "--Mdir",
            ".",
        ]
        tools.run("Verilator", [_verilator(), *options, *(f"./{file.name}" for file in files)], cwd=folder)
        # One translation unit reads Verilator's headers once.
        units = [*(path.name for path in sorted(folder.glob("Vcore*.cpp"))), driver]
        if traced:
            units.insert(0, "verilated_vcd_c.cpp")  # It specializes templates that the others use.
        (folder / "model.cpp").write_text("".join(f'#include "{unit}"\n' for unit in units))
        runtime = _runtime()
        inputs = ["-I.", "-include", str(runtime / "runtime.h"), "model.cpp", str(runtime / "runtime.o")]
        inputs += ["-DASCON_WAVEFORM"] if traced else []
        tools.run("the C++ compiler", [*_compile_command(), *inputs, "-shared", "-o", "libmodel.so"], cwd=folder)
        for generated in folder.glob("Vcore*"):
            generated.unlink()

    inputs: list[str | Path] = [*texts.values(), top, driver.name, driver.parent, Path(__file__), *toolchain]
    return cache.entry("rtl-traced" if traced else "rtl", inputs, build) / "libmodel.so"
