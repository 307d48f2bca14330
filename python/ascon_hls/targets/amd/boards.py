"""The boards of overlay/boards.toml and of a user's own file, and the clocks that their PLLs can make."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Iterable
from pathlib import Path

import pydantic
from pydantic import Field

from ascon_hls.text import user_path
from ascon_hls.toolchain import sources
from ascon_hls.toolchain.toml import read_toml

MIN_MHZ = 10
MAX_MHZ = 1000 / 3  # The limit of the processor's AXI ports.
MAX_CORE_MHZ = 750
MAX_FILE_BYTES = 1 << 20
_PART = re.compile(r"x[acq][a-z0-9_]+(-[a-z0-9]+)+", re.IGNORECASE)
_DIVISORS = range(1, 64)
# 333 stands for 333.333, and 250 for 249.998.
_TOLERANCE = 1.005


class Board(pydantic.BaseModel, frozen=True, extra="forbid", str_strip_whitespace=True):
    name: str
    part: str
    board_part: str
    pll_mhz: float = Field(ge=100, le=3000)

    @pydantic.field_validator("name")
    @classmethod
    def _check_name(cls, name: str) -> str:
        if not re.fullmatch(r"[a-z0-9][\w.-]*", name, re.ASCII | re.IGNORECASE):
            raise ValueError("it names a folder, so it may hold only letters, digits, '.', '-' and '_'")
        return name

    @pydantic.field_validator("part")
    @classmethod
    def _check_part(cls, name: str) -> str:
        return _part(name, "is not a full part name, such as xck26-sfvc784-2LV-c")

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


def _part(name: str, complaint: str) -> str:
    """As Vivado spells it: in lower case, but for the letters of a speed grade such as 2LV."""
    if not _PART.fullmatch(name):
        raise ValueError(f"{name!r} {complaint}")
    return re.sub(r"-\d[a-z]+", lambda grade: grade[0].upper(), name.lower())


def _entry(name: str, table: object) -> Board:
    if not isinstance(table, dict):
        raise ValueError(f"{name} must stand below a line that names its board, such as [mine]")
    try:
        return Board.model_validate({key.strip().lower(): value for key, value in table.items()} | {"name": name})
    except pydantic.ValidationError as error:
        faults = (f"{fault['loc'][0]}: {fault['msg'].removeprefix('Value error, ')}" for fault in error.errors()[:3])
        raise ValueError(f"[{name}] {'; '.join(faults)}") from None


def _read(path: Path) -> list[Board]:
    try:
        return [_entry(name, table) for name, table in read_toml(path, MAX_FILE_BYTES).items()]
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def all_boards(file: Path | None = None) -> dict[str, Board]:
    """Our boards, with those of `file`, or else of the file that ASCON_HLS_BOARDS names. The user's entry wins."""
    found = _read(sources.root() / "overlay" / "boards.toml")
    if own := file or os.environ.get("ASCON_HLS_BOARDS"):
        found += _read(user_path(own))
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
    return _part(name, "is neither a full part name, such as xck26-sfvc784-2LV-c, nor a board")
