"""Finds the files, the top and the clock of a user's own Verilog."""

from __future__ import annotations

import re
from pathlib import Path

from ascon_hls import rtl
from ascon_hls.spec.names import known
from ascon_hls.targets import synth
from ascon_hls.targets.records import OwnCore
from ascon_hls.text import read_text


def _code(file: Path) -> str:
    return re.sub(r"//[^\n]*|/\*.*?\*/", " ", read_text(file), flags=re.S)


def files(core: OwnCore) -> list[Path]:
    """Those to compile: none that another includes, and packages before the modules that use them."""
    texts = {file: _code(file) for file in rtl.verilog_files(Path(core.verilog))}
    included = {Path(name).name for text in texts.values() for name in re.findall(r'`include\s*"([^"]+)"', text)}
    compiled = (file for file in texts if file.name not in included)
    return sorted(compiled, key=lambda file: not re.search(r"\bendpackage\b", texts[file]))


def top(core: OwnCore) -> str:
    text = " ".join(map(_code, rtl.verilog_files(Path(core.verilog))))
    modules: list[str] = re.findall(r"\bmodule\s+(?:automatic\s+)?(\w+)", text)
    if not modules:
        raise ValueError(f"the Verilog in {core.verilog} has no module")
    return core.top if core.top in modules else known(core.top, modules, "top module")


def clock(core: OwnCore, timeout: float) -> str:
    """The port that the user named, or else the one input whose name says that it is a clock."""
    ports = synth.ports(files(core), top(core), timeout)
    inputs = [name for name, port in ports.items() if port["direction"] == "input" and len(port["bits"]) == 1]
    if core.clock:
        return core.clock if core.clock in inputs else known(core.clock, inputs, "clock port")
    likely: list[str] = [name for name in inputs if re.search("cl(oc)?k", name, re.I)]
    if len(likely) != 1:
        raise ValueError(f"name the clock port of {core.top}: it could be {', '.join(likely or inputs) or 'none'}")
    return likely[0]
