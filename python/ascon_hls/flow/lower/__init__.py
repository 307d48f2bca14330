"""Lowers an HLS top function, of which one call is one clock, to a Verilog module.

clang compiles the source without optimization, and the translator runs the result once on symbolic bits.
Calls and loops unfold as it runs, branches become multiplexers, and what is left in the static variables is
their next value. Nothing is scheduled or restructured, so synthesis sees the logic that the source states.
"""

from __future__ import annotations

import importlib.util
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from ascon_hls import tools
from ascon_hls.flow.lower.ir import LoweringError, Program
from ascon_hls.flow.lower.module import build_module

__all__ = ["LoweringError", "clang_version", "lower"]

# WebAssembly passes every struct through memory, and a fixed target gives the same Verilog on every host.
_CLANG_OPTIONS = (
    "--target=wasm64 -std=c++14 -O0 -g -fstandalone-debug -S -emit-llvm -ffreestanding -nostdinc -fno-exceptions "
    "-fno-rtti -fno-threadsafe-statics -fno-discard-value-names -Werror=return-type -D__SYNTHESIS__"
)
_RESET_PRAGMA = re.compile(r"^\s*#\s*pragma\s+HLS\s+RESET\s+variable\s*=\s*(\w+)\s*(?://.*)?$", re.I | re.M)


def clang_version() -> str:
    """The version of the package that supplies clang."""
    return f"ziglang {tools.package_version('ziglang')}"


def lower(source: Path, top: str, *, include: Iterable[Path] = ()) -> str:
    """The Verilog for the extern "C" function `top`, whose arguments are streams of ap_axiu.

    Every static variable becomes registers. Those named by a RESET pragma in `source` are reset by ap_rst_n.
    """
    reset = _RESET_PRAGMA.findall(source.read_text(errors="replace"))
    options = [f"-I{folder}" for folder in include]
    return build_module(Program(_compile(source, options)), top, reset)


def _compile(source: Path, options: list[str]) -> str:
    clang_version()
    spec = importlib.util.find_spec("ziglang")
    assert spec and spec.origin
    zig = Path(spec.origin).parent
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "top.ll"
        headers = ["-isystem", str(zig / "lib" / "include")]
        tools.run("clang", [zig / "zig", "clang", *_CLANG_OPTIONS.split(), *headers, *options, source, "-o", output])
        return output.read_text()
