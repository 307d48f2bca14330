"""Compares the PL clocks with those that the design was timed for.

PYNQ up to 3.1 copies the design's divisors without looking at the PLL behind them, which differs between boot images.
"""

from __future__ import annotations

import warnings

from pynq import Clocks

from ascon_hls.errors import SetupError
from ascon_hls.pynq.design import Clock, Design

_TOLERANCE = 1e-3  # PYNQ and Vivado round the 33.333 MHz reference differently.
_DIVISORS = range(1, 64)


def running_mhz(index: int) -> float:
    return float(getattr(Clocks, f"fclk{index}_mhz"))


def read_mhz(design: Design) -> float:
    """The core's clock."""
    return running_mhz(design.clock_index)


def correct(design: Design) -> None:
    """Choose the divisors that come closest to each of the design's frequencies without passing it."""
    for clock in design.clocks:
        if abs(running_mhz(clock.number) / clock.mhz - 1) > _TOLERANCE:
            _set_nearest(clock)


def check(design: Design, name: str) -> None:
    """Refuse a clock that is too fast for the design, and warn of one that is too slow."""
    for index, built in design.clocks:
        actual = running_mhz(index)
        facts = f"PL clock {index} runs at {actual:.1f} MHz, but {name} was built for {built:.1f}"
        if actual > built * (1 + _TOLERANCE):
            raise SetupError(f"{facts}; lower pynq.Clocks.fclk{index}_mhz to that or less")
        if actual < built * (1 - _TOLERANCE):
            warnings.warn(f"{facts}; the core will be slower than it could be", stacklevel=2)


def _set_nearest(clock: Clock) -> None:
    # The source is found from the slowest setting, which is safe for any design.
    slowest = _DIVISORS[-1]
    Clocks.set_pl_clk(clock.number, slowest, slowest)
    least = running_mhz(clock.number) * slowest**2 / (clock.mhz * (1 + _TOLERANCE))
    pairs = ((a * b, b, a) for a in _DIVISORS for b in _DIVISORS if a * b >= least)
    _, second, first = min(pairs, default=(0, slowest, slowest))
    Clocks.set_pl_clk(clock.number, first, second)
