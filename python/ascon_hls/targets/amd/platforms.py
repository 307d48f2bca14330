"""What a Vitis platform says about itself."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from ascon_hls.targets.amd import boards
from ascon_hls.targets.amd.workspace import BuildError, Workspace, program


@dataclass(frozen=True)
class Platform:
    part: str
    clocks_mhz: dict[int, float]  # By the clock's index.
    default_clock: int

    @property
    def is_kria(self) -> bool:
        return self.part.lower().startswith(("xck24", "xck26"))

    def clock(self, mhz: float | None) -> int:
        """The index of the fastest clock that is not above `mhz`, or of the default one."""
        if mhz is None:
            return self.default_clock
        chosen = boards.at_most(self.clocks_mhz.values(), mhz)
        if chosen is None:
            offered = ", ".join(f"{clock:.0f}" for clock in sorted(self.clocks_mhz.values()))
            raise ValueError(f"the platform has no clock at or below {mhz:g} MHz; it has {offered}")
        return next(index for index, clock in self.clocks_mhz.items() if clock == chosen)


def describe(space: Workspace, xpfm: Path, part: str | None) -> Platform:
    """Ask platforminfo. `part` is for a platform that does not name its own."""
    text = space.run("platform", [program("platforminfo"), "--platform", xpfm])
    named = re.search(r"^\s*Board Part:[ \t]*(x[acq]\w+-\S+)", text, re.MULTILINE | re.IGNORECASE)
    if part is None and named is None:
        raise BuildError(f"{xpfm.name} does not name its part; give it with {space.options.setting('part')}")
    found = re.findall(r"^\s*Clock Index:\s*(\d+)\s+Frequency:\s*([\d.]+)", text, re.MULTILINE)
    clocks = {int(index): float(mhz) for index, mhz in found}
    default = re.search(r"Default Clock Index:\s*(\d+)", text)
    if default is None or int(default[1]) not in clocks:
        raise BuildError(f"{xpfm.name} offers kernels no clock; it has to be an extensible platform")
    return Platform(part or (boards.part(named[1]) if named else ""), clocks, int(default[1]))
