"""A model of a RISC-V processor with the CV32E40PX's hazards, which tests the adapters and the library's probe."""

from __future__ import annotations

from pathlib import Path

from firmware.rig.cv32e40x import CORE, Cv32e40x
from firmware.rig.machine import FIRMWARE, SIMULATORS

#: By their bits in `Conditions.hazards`.
HAZARDS = ("a late result", "two results due", "the same rd as before", "a misaligned load")
ALL_HAZARDS = (1 << len(HAZARDS)) - 1


class HazardModel(Cv32e40x):
    processor: tuple[Path, ...] = (
        CORE / "rtl" / "include" / "cv32e40x_pkg.sv",
        CORE / "rtl" / "if_xif.sv",
        SIMULATORS / "hazard_model.sv",
        *sorted(FIRMWARE.glob("*/*.sv")),
    )

    @property
    def compiler(self) -> list[str]:
        return [*super().compiler, "-march=rv32im_zicsr_zifencei"]
