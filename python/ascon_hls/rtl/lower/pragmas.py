"""Reads HLS pragmas, and refuses those that ask for other hardware than the translator builds.

clang ignores the pragmas, so each one that matters is replaced by a call. The compiler then evaluates its
numbers and finds its variable, and the translator meets it in its loop or function.
"""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from ascon_hls.rtl.lower.ir import Unsupported

MARKER = "__hls_pragma"
_DEFINITION = f'extern "C" constexpr void {MARKER}(int, const void*, long, long, long, long, long, long) {{}}\n'
_CHECKED = "PIPELINE|UNROLL|DATAFLOW|LATENCY|INTERFACE|AGGREGATE|ARRAY_PARTITION|BIND_STORAGE|DEPENDENCE|RESET"
# Vitis ignores `#pragma ascon_hls`, so what only the translator builds cannot disturb its schedule.
_PRAGMA = re.compile(rf"^[ \t]*#pragma[ \t]+(?:HLS[ \t]+({_CHECKED})|(ascon_hls[ \t]*\w*))\b(.*)$", re.I | re.M)
_OPTION = re.compile(r"(\w+)(?:\s*=\s*((?:[\w.:]|->|\s*[-+*/]\s*|\[.*?]|<.*?>|\((?:[^()]|\([^()]*\))*\))+))?")
_NUMBER = {
    "PIPELINE": "ii",
    "UNROLL": "factor",
    "LATENCY": "min",
    "ARRAY_PARTITION": "factor",
    "BIND_STORAGE": "latency",
}


class Pragma(NamedTuple):
    """An option without a value, such as `complete`, has an empty one."""

    name: str
    options: dict[str, str]

    def word(self, option: str, *choices: str) -> str:
        """A keyword in either spelling: `type=complete`, or just `complete`."""
        return self.options.get(option, "").lower() or next((word for word in choices if word in self.options), "")

    def flag(self, option: str) -> bool:
        return self.options.get(option, "false").lower() != "false"


class Use(NamedTuple):
    """A pragma where it is reached: the arguments of its call."""

    pragma: Pragma
    variable: Any  # its address
    size: int  # in bytes
    rank: int
    elements: int  # in all dimensions
    extent: int  # of the dimension `dim`
    dim: int
    number: int  # the factor, II or latency, and 0 if none is given


def as_calls(preprocessed: str) -> tuple[str, list[Pragma]]:
    pragmas: list[Pragma] = []

    def call(found: re.Match[str]) -> str:
        name = " ".join((found[1] or found[2]).upper().split())
        pragma = Pragma(name, {key.lower(): value for key, value in _OPTION.findall(found[3])})
        if pragma.name == "UNROLL" and not pragma.options:
            return ""
        pragmas.append(pragma)
        dim = pragma.options.get("dim") or "1"
        shape = "nullptr, 0, 0, 0, 0"
        if variable := pragma.options.get("variable"):
            of = f"__remove_reference_t(decltype(({variable})))"
            shape = (
                f"&({variable}), sizeof({of}), __array_rank({of}), sizeof({of}) / sizeof(__remove_all_extents({of})), "
                f"__array_extent({of}, ({dim}) > 0 ? ({dim}) - 1 : 0)"
            )
        number = pragma.options.get(_NUMBER.get(pragma.name, "")) or "0"
        return f"{MARKER}({len(pragmas) - 1}, {shape}, ({dim}), ({number}));"

    return _DEFINITION + _PRAGMA.sub(call, preprocessed), pragmas


def check_schedule(use: Use, in_loop: bool) -> None:
    """One call is one clock, so a pragma may not ask for a second one."""
    name, off = use.pragma.name, use.pragma.flag("off")
    if name == "PIPELINE" and (off or in_loop or use.number > 1):
        raise Unsupported("one call is one clock, so PIPELINE must have II=1 and belong to a function, not a loop")
    if name == "DATAFLOW" or (name == "LATENCY" and use.number):
        raise Unsupported(f"one call is one clock, which this {name} pragma does not allow")
    if name == "UNROLL" and (off or not in_loop):
        raise Unsupported("every loop is unrolled, so UNROLL must stand in a loop and cannot be off")


def is_boundary(pragma: Pragma) -> bool:
    if not pragma.name.startswith("ASCON_HLS"):
        return False
    if pragma.name != "ASCON_HLS BOUNDARY" or list(pragma.options) != ["variable"] or not pragma.options["variable"]:
        raise Unsupported("the translator's own pragma is `ascon_hls boundary variable = NAME`")
    return True


def check_unroll(use: Use, trips: int) -> None:
    if use.number not in (0, trips):
        raise Unsupported(f"UNROLL says factor={use.number}, but the loop's {trips} iterations all run in one clock")


def check_partition(use: Use) -> None:
    """An array outside a RAM is one register or wire for each element."""
    if use.rank and use.dim > use.rank:
        raise Unsupported(f"ARRAY_PARTITION says dim={use.dim}, but the array has only {use.rank}")
    if use.pragma.word("type", "block", "cyclic") in ("block", "cyclic"):
        parts = use.number ** (1 if use.dim else use.rank)
    else:
        parts = use.extent if use.dim and use.rank else use.elements
    if use.pragma.flag("off"):
        parts = 1
    if parts != use.elements:
        raise Unsupported(
            f"ARRAY_PARTITION splits {use.pragma.options.get('variable')} into {parts}, but each of its "
            f"{use.elements} elements is built apart; write `complete dim=0`"
        )
