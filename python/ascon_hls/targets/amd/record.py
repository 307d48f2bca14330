"""What a build made and measured, and the JSON record that is kept beside it."""

from __future__ import annotations

import dataclasses
import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ascon_hls.config import Config
from ascon_hls.targets.amd.reports import Csynth, Power, Timing, Utilization
from ascon_hls.toolchain.build_record import FORMAT, VERSION

STEM = "ascon"
RECORD = f"{STEM}.json"


@dataclass(frozen=True)
class Leakage:
    passed: bool
    overridden: bool
    summary: str


@dataclass(frozen=True)
class Build:
    """A field is None where this kind of build has no such thing."""

    kind: str
    config: Config
    rtl: str
    part: str
    tools: dict[str, str]
    csynth: Csynth | None = None
    cosim: str | None = None
    leakage: Leakage | None = None
    sha256: str | None = None
    board: str | None = None
    platform: str | None = None
    requested_mhz: float | None = None
    clock_mhz: float | None = None
    suggested_mhz: float | None = None  # A clock to try, if timing is missed.
    timing: Timing | None = None
    power: Power | None = None
    core: Utilization | None = None
    overlay: Utilization | None = None  # The whole design, with the core.
    shared_lut_sites: int | None = None  # In a masked core, which should have none.
    csim: str | None = None
    known_answers: str | None = None  # From Vitis's Verilog, in Verilator.
    # These three are for a core on a clock of its own. The three clocks above are then those of the rest.
    requested_core_mhz: float | None = None
    core_clock_mhz: float | None = None
    suggested_core_mhz: float | None = None

    @property
    def failure(self) -> str | None:
        """Why timing is not met."""
        if self.timing is None:
            return "timing is unknown"
        if self.timing.met and self.core_clock_mhz:
            for mhz in (self.clock_mhz, self.core_clock_mhz):
                if self._wns_at(mhz) is None:
                    return f"no path was timed at {mhz:.1f} MHz"
        return self.timing.failure

    @property
    def met(self) -> bool:
        return self.failure is None

    @property
    def slack_mhz(self) -> float | None:
        """The core's clock at which its worst setup path would just fit. It is derived from slack, and was not run."""
        return self._fitting(self.core_clock_mhz or self.clock_mhz)

    def _wns_at(self, mhz: float | None) -> float | None:
        if mhz is None or self.timing is None:
            return None
        return self.timing.wns_at(mhz) if self.core_clock_mhz else self.timing.wns_ns

    def _fitting(self, mhz: float | None) -> float | None:
        slack = self._wns_at(mhz)
        return None if mhz is None or slack is None else 1000 / (1000 / mhz - slack)

    def suggesting(self, clocks: Iterable[float]) -> Build:
        """If timing is missed, add the fastest of `clocks` that is slower than this one and fits its slack.

        Of two clocks, only one that misses its own setup timing gets a suggestion.
        """
        offered = list(clocks)

        def slower(mhz: float | None) -> float | None:
            fitting = self._fitting(mhz)
            if self.met or mhz is None or fitting is None or (self.core_clock_mhz and fitting >= mhz):
                return None
            return max((clock for clock in offered if clock <= min(fitting, mhz * 0.995)), default=None)

        return dataclasses.replace(
            self, suggested_mhz=slower(self.clock_mhz), suggested_core_mhz=slower(self.core_clock_mhz)
        )

    def record(self) -> dict[str, Any]:
        values: dict[str, Any] = dataclasses.asdict(self) | {"config": str(self.config)}
        if self.timing:
            values["timing"]["met"] = self.met
        return {"format": FORMAT, "version": VERSION, "build_id": self.sha256 and self.sha256[:16], **values}

    def write(self, folder: Path) -> Path:
        path = folder / RECORD
        path.write_text(json.dumps(self.record(), indent=2) + "\n")
        return path


def sha256(*files: Path) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
