"""Random pauses on the ports of a model."""

from __future__ import annotations

from dataclasses import astuple, dataclass


@dataclass(frozen=True)
class Stalls:
    """Seeded random gaps on the input ports and back-pressure on the output ports, in percent of clocks."""

    seed: int = 0
    input_percent: int = 30
    output_percent: int = 30

    def __post_init__(self) -> None:
        if not all(hasattr(value, "__index__") for value in astuple(self)):
            raise TypeError(f"stalls take whole numbers, not {astuple(self)}")
        if not 0 <= self.seed < 1 << 64:
            raise ValueError(f"the seed of stalls must be from 0 to 2**64 - 1, not {self.seed}")
        if not (0 <= self.input_percent <= 100 and 0 <= self.output_percent <= 100):
            raise ValueError(f"stalls are 0 to 100 percent, not {self.input_percent} and {self.output_percent}")
