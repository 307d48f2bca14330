"""The boards of overlay/boards.toml and of a user's own file, and the clocks that their PLLs can make."""

from __future__ import annotations

import functools
import os
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ascon_hls import text
from ascon_hls.toolchain import sources, tools

if sys.version_info >= (3, 11):
    import tomllib
else:
    tools.package_version("tomli")
    import tomli as tomllib

DEFAULT = "kv260"
MIN_MHZ = 10
MAX_MHZ = 1000 / 3  # The limit of the processor's AXI ports.
MAX_CORE_MHZ = 750
MAX_FILE_BYTES = 1 << 20
_PART = re.compile(r"x[acq][a-z0-9_]+(-[a-z0-9]+)+", re.IGNORECASE)
_PLL_MHZ = (100, 3000)
_DIVISORS = range(1, 64)
# 333 stands for 333.333, and 250 for 249.998.
_TOLERANCE = 1.005


@dataclass(frozen=True)
class Board:
    name: str
    part: str
    board_part: str
    pll_mhz: float

    def clocks(self) -> list[float]:
        """Every fabric clock that the overlay can have, in MHz, slowest first."""
        return pll_clocks(self.pll_mhz)

    def clock(self, mhz: float) -> float:
        """The fastest of those clocks that is not above `mhz`."""
        return self._fastest(mhz, MAX_MHZ, "the overlay's clock")

    def core_clock(self, mhz: float) -> float:
        """The same for a core on a clock of its own, which the processor's ports do not limit."""
        return self._fastest(mhz, MAX_CORE_MHZ, "the core's clock")

    def _fastest(self, mhz: float, limit: float, what: str) -> float:
        clock = at_most(pll_clocks(self.pll_mhz, limit), mhz) if mhz <= limit * _TOLERANCE else None
        if clock is None:
            raise ValueError(f"{what} must be from {MIN_MHZ} to {limit:.0f} MHz, not {mhz:g}")
        return clock


@functools.cache
def pll_clocks(pll_mhz: float, limit: float = MAX_MHZ) -> list[float]:
    """What two 6-bit dividers make of a PLL's frequency."""
    clocks = {round(pll_mhz / (first * second), 3) for first in _DIVISORS for second in _DIVISORS}
    return sorted(clock for clock in clocks if MIN_MHZ <= clock <= limit)


def at_most(clocks: Iterable[float], mhz: float) -> float | None:
    """The fastest clock that is not above `mhz`, give or take rounding."""
    return max((clock for clock in clocks if clock <= mhz * _TOLERANCE), default=None)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _spelled_as_vivado_does(part: str) -> str:
    """Lower case, but for the letters of a speed grade such as 2LV."""
    return re.sub(r"-\d[a-z]+", lambda grade: grade[0].upper(), part.lower())


def _entry(name: str, table: object) -> Board:
    values = {key.strip().lower(): value for key, value in table.items()} if isinstance(table, dict) else {}
    kinds = {"part": str, "board_part": str, "pll_mhz": int | float}
    if values.keys() != kinds.keys() or not all(isinstance(values[key], kind) for key, kind in kinds.items()):
        raise ValueError(f"[{name}] needs part and board_part as text, pll_mhz as a number, and no more")
    if not re.fullmatch(r"[a-z0-9][\w.-]*", name, re.ASCII | re.IGNORECASE):
        raise ValueError(f"[{name}] names a folder, so it may hold only letters, digits, '.', '-' and '_'")
    if not _PART.fullmatch(values["part"].strip()):
        raise ValueError(f"[{name}] needs a full part name, such as xck26-sfvc784-2LV-c, not {values['part']!r}")
    if not _PLL_MHZ[0] <= values["pll_mhz"] <= _PLL_MHZ[1]:
        raise ValueError(f"[{name}] needs a pll_mhz from {_PLL_MHZ[0]} to {_PLL_MHZ[1]}, not {values['pll_mhz']}")
    return Board(name, _spelled_as_vivado_does(values["part"].strip()), values["board_part"].strip(), values["pll_mhz"])


def _read(path: Path) -> list[Board]:
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    try:
        if len(data) > MAX_FILE_BYTES:
            raise ValueError(f"a boards file may hold at most {MAX_FILE_BYTES >> 20} MiB")
        return list(_parse(data))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path}: {error}") from None


@functools.lru_cache(maxsize=4)
def _parse(data: bytes) -> tuple[Board, ...]:
    tables = tomllib.loads("\n".join(text.decode(data, "replace").splitlines()))
    return tuple(_entry(name, table) for name, table in tables.items())


def all_boards(file: Path | None = None) -> dict[str, Board]:
    """Our boards, with those of `file`, or else of the file that ASCON_HLS_BOARDS names. The user's entry wins."""
    found = _read(sources.root() / "overlay" / "boards.toml")
    if own := file or os.environ.get("ASCON_HLS_BOARDS"):
        found += _read(Path(own).expanduser())
    return {each.name: each for each in {_plain(each.name): each for each in found}.values()}


def board(name: str, file: Path | None = None) -> Board:
    """The board of that name, in any letter case and with any punctuation: Ultra96-V2 is ultra96v2."""
    boards = all_boards(file)
    for found in boards.values():
        if _plain(found.name) == _plain(name):
            return found
    raise ValueError(
        f"unknown board {name!r}; choose from {', '.join(boards)}, or see docs/build/boards.md to add your own"
    )


def part(name: str, file: Path | None = None) -> str:
    """A part's name, given as itself or as its board's."""
    name = name.strip()
    for found in all_boards(file).values():
        if _plain(found.name) == _plain(name):
            return found.part
    if not _PART.fullmatch(name):
        raise ValueError(f"{name!r} is neither a full part name, such as xck26-sfvc784-2LV-c, nor a board")
    return _spelled_as_vivado_does(name)
