"""Changes how the flip-flops of a design are treated, and leaves its logic as it is."""

from __future__ import annotations

import re
from pathlib import Path

from ascon_hls.toolchain import sources

_REGISTER = re.compile(
    r"^([ \t]*)((?:\(\*.*?\*\)\s*)*(?:output\s+)?reg\b\s*(?:signed\s*)?(?:\[[^\]]*\]\s*)?(\w+))"
    r"(?=\s*\[([^:\]]*):([^\]]*)\]|)",
    re.MULTILINE,
)
# From the C library: some bits of $urandom are the same for every small seed.
_NOISE = '{128{$c32("(random() ^ random() << 1)")}}'


def _clocked(text: str) -> set[str]:
    return set(re.findall(r"(\w+)\s*(?:\[(?:[^\[\]]|\[[^\]]*\])*\]\s*)*<=", text))


def keep_shares_apart(text: str) -> str:
    """Forbid synthesis to retime, merge or absorb any flip-flop, or to mix the core with its neighbours.

    Every masked core that leaves this package gets this, with `shares_constraints`.
    """
    clocked = _clocked(text)

    def mark(declared: re.Match[str]) -> str:
        indent, declaration, name = declared.group(1, 2, 3)
        return (
            f'{indent}(* keep = "true" *) (* DONT_TOUCH = "true" *) {declaration}' if name in clocked else declared[0]
        )

    return re.sub(r"^module\b", '(* KEEP_HIERARCHY = "yes" *) module', _REGISTER.sub(mark, text), flags=re.MULTILINE)


def shares_constraints() -> Path:
    return sources.root() / "overlay" / "shares.xdc"


def scramble(text: str) -> str:
    """For Verilator: every flip-flop and RAM starts with random contents, so only the reset can put them in order."""

    def with_noise(module: re.Match[str]) -> str:
        clocked = _clocked(module[0])
        steps = [
            f"for (scrambled = {a} < {b} ? {a} : {b}; scrambled <= {a} || scrambled <= {b}; scrambled = scrambled + 1)"
            f" {name}[scrambled] = {_NOISE};"
            if a
            else f"{name} = {_NOISE};"
            for _, _, name, a, b in _REGISTER.findall(module[0])
            if name in clocked
        ]
        return "\n".join([module[0], "integer scrambled;", "initial begin", *steps, "end", ""])

    return re.sub(r"(?ms)^[^\n/]*\bmodule\b.*?(?=\bendmodule\b)", with_noise, text)
