"""Reads the modules and ports of Verilog, whoever wrote it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ascon_hls.text import read_text

_DIRECTION = r"(?:input|output|inout)\b"
_DECLARATION = re.compile(
    rf"\b({_DIRECTION})\s*(?:(?:wire|reg|logic|bit|var|signed)\b\s*)*((?:\[[^\]]*\]\s*)*)"
    rf"(\w+(?:\s*,\s*(?!{_DIRECTION})\w+)*)"
)


class Port(NamedTuple):
    direction: str
    #: Such as "[15:0] ", or empty for one bit.
    range: str
    name: str


def _bodies(text: str) -> dict[str, str]:
    code = re.sub(r"//[^\n]*|/\*.*?\*/", " ", text, flags=re.S)
    return dict(re.findall(r"\bmodule\s+(\w+)(.*?)\bendmodule\b", code, re.S))


def ports(text: str) -> dict[str, list[Port]]:
    """The ports of each module, in the order of their declarations."""
    return {
        module: [
            Port(direction, bits, name.strip())
            for direction, bits, names in _DECLARATION.findall(re.sub(r"(?s)\b(function|task)\b.*?\bend\1", "", body))
            for name in names.split(",")
        ]
        for module, body in _bodies(text).items()
    }


def joined(files: Iterable[Path]) -> str:
    return "\n".join(map(read_text, files))


def top_module(files: Iterable[Path], wanted: Sequence[str] = ("ap_clk",)) -> str:
    """The module that has a port for each of these patterns, and that no other module instantiates."""
    text = joined(files)
    code = "\n".join(_bodies(text).values())
    tops = [
        name
        for name, found in ports(text).items()
        if all(any(re.fullmatch(pattern, port.name) for port in found) for pattern in wanted)
        and not re.search(rf"\b{name}\s+(?:#|\w+\s*\()", code)
    ]
    if len(tops) != 1:
        several = f"several: {', '.join(tops)}" if tops else "none"
        raise ValueError(f"the Verilog needs one top module with the ports {', '.join(wanted)}, but has {several}")
    return tops[0]
