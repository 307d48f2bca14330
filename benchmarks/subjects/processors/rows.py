"""The processors' figures: the rows that we measure, and those of others."""

from __future__ import annotations

from typing import Literal, NamedTuple

from ascon_hls.targets.records import Record
from firmware.rig import BACKENDS

SIZES = (16, 128, 1536)
AEAD, HASH = "Ascon-AEAD128", "Ascon-Hash256"
Unit = Literal["cycles", "instructions"]

MASKED = "mmio-masked1"
#: The library's back ends, and `mmio` once more with a masked peripheral.
MEASURED = (*BACKENDS, MASKED)
COPROCESSORS = ("cvxif", "cvxif-bru")
STUDY_JOB = "Ascon-128a, 16 B of associated data"
LOADED_JOB = "Ascon-AEAD128, loaded key"


class _Theirs(NamedTuple):
    """A figure that this benchmark does not measure, and our back end of the same kind."""

    whose: str
    backend: str
    algorithm: str
    size: int
    unit: Unit
    figure: int
    luts: int | None = None


_ASCON_C, CHIMERA, _ARDUINO = "ascon-c, recorded once", "Dolmeta et al., published", "Sarasa Laborda et al., published"
THEIRS = (
    _Theirs(_ASCON_C, "avr", AEAD, 128, "cycles", 67_110),
    _Theirs(_ASCON_C, "cortex-m3", AEAD, 128, "instructions", 7229),
    _Theirs(_ASCON_C, "rv32", AEAD, 128, "instructions", 10_671),
    _Theirs(CHIMERA, "rv32", "Ascon-128a", 128, "cycles", 18_067),
    _Theirs(CHIMERA, "cvxif-bru", "Ascon-128a", 128, "cycles", 12_705, 573),
    _Theirs(CHIMERA, "cvxif", "Ascon-128a", 128, "cycles", 6072, 1321),
    _Theirs(_ARDUINO, "avr", "Ascon-128a, 8 or 16 B of associated data", 16, "cycles", 203_376),
)


def units_of(backend: str) -> tuple[Unit, ...]:
    if backend == "cortex-m3":
        return ("instructions",)
    return ("cycles", "instructions") if backend == "rv32" else ("cycles",)


class Row(Record):
    """One size of one algorithm on one back end. A count is for encrypting or hashing unless its name says so."""

    backend: str
    algorithm: str
    bytes: int
    cycles: int | None
    decrypt_cycles: int | None = None
    instructions: int | None = None
    decrypt_instructions: int | None = None
    flash_bytes: int
    ram_bytes: int
    luts: int | None = None
    tools: str

    def count(self, unit: Unit) -> int | None:
        return self.cycles if unit == "cycles" else self.instructions

    def decrypt_count(self, unit: Unit) -> int | None:
        return self.decrypt_cycles if unit == "cycles" else self.decrypt_instructions


def find(rows: list[Row], backend: str, algorithm: str, size: int = 128) -> Row:
    return next(row for row in rows if (row.backend, row.algorithm, row.bytes) == (backend, algorithm, size))
