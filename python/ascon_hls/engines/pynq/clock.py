"""Compares the PL clock with the one that the design was timed for.

PYNQ up to 3.1 copies the design's divisors without looking at the PLL behind them, which differs between boot images.
"""

from __future__ import annotations

import warnings

from pynq import Clocks

from ascon_hls.engines.pynq.design import Design
from ascon_hls.errors import SetupError

_TOLERANCE = 1e-3  # PYNQ and Vivado round the 33.333 MHz reference differently.
_DIVISORS = range(1, 64)


def read_mhz(design: Design) -> float:
    return float(getattr(Clocks, f"fclk{design.clock_index}_mhz"))


def correct(design: Design) -> None:
    """Choose the divisors that come closest to the design's frequency without passing it."""
    if abs(read_mhz(design) / design.clock_mhz - 1) <= _TOLERANCE:
        return
    # The source is found from the slowest setting, which is safe for any design.
    slowest = _DIVISORS[-1]
    Clocks.set_pl_clk(design.clock_index, slowest, slowest)
    least = read_mhz(design) * slowest**2 / (design.clock_mhz * (1 + _TOLERANCE))
    pairs = ((a * b, b, a) for a in _DIVISORS for b in _DIVISORS if a * b >= least)
    _, second, first = min(pairs, default=(0, slowest, slowest))
    Clocks.set_pl_clk(design.clock_index, first, second)


def check(design: Design, name: str) -> None:
    """Refuse a clock that is too fast for the design, and warn of one that is too slow."""
    actual = read_mhz(design)
    facts = f"PL clock {design.clock_index} runs at {actual:.1f} MHz, but {name} was built for {design.clock_mhz:.1f}"
    if actual > design.clock_mhz * (1 + _TOLERANCE):
        raise SetupError(f"{facts}; lower pynq.Clocks.fclk{design.clock_index}_mhz to that or less")
    if actual < design.clock_mhz * (1 - _TOLERANCE):
        warnings.warn(f"{facts}; the core will be slower than it could be", stacklevel=2)
