"""What a target is asked for and what it answers. Sweep results store both, so a field is never renamed."""

from __future__ import annotations

import re
from typing import Literal

from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt, ValidationInfo, field_validator, model_validator

from ascon_hls.config import parse

SIZES = (16, 64, 1536)

Backend = Literal["open", "vivado", "bitstream"]

# The first release named no target and no unit. Its `backend`, `route` and `stage` imply them.
_BACKENDS = {"open": "ultrascale", "vivado": "amd", "bitstream": "amd"}
_ROUTER = "ecp5"
_STAGES = {"synthesis": "ultrascale", "routed": _ROUTER, "out-of-context": "amd", "overlay": "amd"}


class Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class OwnCore(Record):
    """A user's Verilog. Nothing here simulates it, so its speed is what the user states."""

    verilog: str  # A folder.
    top: str
    clock: str | None = None
    mfs: bool = True  # Whether ABC's step &mfs runs, which can stall on deep logic.
    clocks_per_block: PositiveFloat | None = None
    block_bytes: PositiveInt = 16
    order: int = 0  # Of its masking.

    @property
    def bits_per_clock(self) -> float | None:
        return self.clocks_per_block and 8 * self.block_bytes / self.clocks_per_block


class Task(Record):
    """One point of a space: what to build, with which tools, and at which clock."""

    core: OwnCore | None = None
    config: str  # A configuration, or the name of `core`.
    backend: Backend = "open"
    message_bytes: tuple[int, ...] = SIZES
    route: bool = False
    leakage: str | None = None  # The effort of the leakage check.
    rtl: str = "open"
    part: str | None = None
    board: str | None = None
    mhz: float | None = None
    search: tuple[float, float] | None = None
    allow_leakage: bool = False
    board_files: str | None = None
    time_limit: float = 1800
    target: tuple[str, ...] = ()
    files: dict[str, str] = {}  # See Listing.files.

    @field_validator("config")
    @classmethod
    def _legal(cls, config: str, info: ValidationInfo) -> str:
        if not info.data.get("core"):
            parse(config)
        return config

    @property
    def targets(self) -> tuple[str, ...]:
        """Every target that measures this point."""
        return tuple(dict.fromkeys([*(self.target or [_BACKENDS[self.backend]]), *[_ROUTER] * self.route]))

    @property
    def clocks(self) -> tuple[float, ...]:
        """The clock to meet, or the ends of the range to search. Most targets just report one, and have none here."""
        return self.search or ((self.mhz,) if self.mhz else ())

    @property
    def name(self) -> str:
        """A file name that no other point of the space has."""
        if self.core:
            return "own-" + re.sub(r"\W", "_", self.config.lower())
        parts = [parse(self.config).slug]
        if self.clocks:
            parts += [str(self.board or self.part), self.rtl, "to".join(f"{mhz:g}" for mhz in self.clocks) + "mhz"]
        return "-".join(parts)


class Leakage(Record):
    passed: bool
    summary: str
    method: str | None = None

    def __str__(self) -> str:
        if not self.passed:
            return f"FAILED: {self.summary}"
        return f"passed {self.method}" if self.method else self.summary


class Implementation(Record):
    """What one run of one tool made of the core."""

    stage: str
    tool: str
    part: str
    luts: PositiveInt | None = None  # Of the core alone, if its area is a count of LUTs. On an ECP5 they are LUT4s.
    flip_flops: int | None = None
    brams: float | None = None
    dsps: int | None = None
    levels: int | None = None
    luts_without_generator: PositiveInt | None = None
    overlay_luts: int | None = None
    hls_estimate_luts: int | None = None
    mhz: PositiveFloat | None = None
    timing_failure: str | None = None
    wns_ns: float | None = None
    whs_ns: float | None = None
    slack_mhz: float | None = None  # Derived from slack: nothing was routed for this clock.
    power_w: float | None = None
    build_id: str | None = None
    note: str | None = None
    target: str = ""
    area: PositiveInt | PositiveFloat | None = None  # Of the core alone. `luts`, unless given.
    area_unit: str = ""  # Such as "LUTs" or "kGE".
    pj_per_bit: PositiveFloat | None = None

    @model_validator(mode="after")
    def _complete(self) -> Implementation:
        if self.area and not self.luts and not self.area_unit:
            raise ValueError("an area needs its area_unit")
        self.target = self.target or _STAGES.get(self.stage, "")
        self.area = self.luts or self.area
        self.area_unit = self.area_unit or ("LUT4s" if self.target == _ROUTER else "LUTs")
        return self

    @property
    def missed_timing(self) -> bool:
        return bool(self.timing_failure) or any(slack and slack < 0 for slack in (self.wns_ns, self.whs_ns))

    @property
    def met_mhz(self) -> float | None:
        """The routed clock, unless timing failed."""
        return None if self.missed_timing else self.mhz
