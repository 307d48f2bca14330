"""Finds the random generator by what it does, since other tools rename and copy its registers."""

from __future__ import annotations

import enum
from collections.abc import Collection, Sequence

import numpy as np

from ascon_hls.leakage.netlist import Netlist
from ascon_hls.leakage.stimulus import LANES, Role, Scenario, Sliced, in_every_lane
from ascon_hls.leakage.verdict import Refusal

# A generator with less state than its 80-bit seed cannot stand for ideal randomness.
_LEAST_STATE = 80


class Part(enum.IntFlag):
    DATAPATH = 0
    STATE = 1  # The stream cipher.
    BUFFER = 2  # Holds key stream.
    TAP = 4  # A buffer that reads the state. Each value that has not been seen before is an ideal random bit.
    OUTPUT = 8  # A buffer that the datapath reads.


def telling_values(scenario: Scenario) -> Sliced:
    """The lower half of the lanes differ in all but the seed, and the upper half in nothing else."""
    values, half = scenario.values.copy(), LANES // 128
    first_lane = in_every_lane(values[:, 0] & np.uint64(1))
    seed = scenario.roles == Role.SEED
    values[seed, :half] = first_lane[seed, :half]
    values[~seed, half:] = first_lane[~seed, half:]
    return values


def find(netlist: Netlist, varies: Sequence[int]) -> list[Part]:
    """The part of each port and register. Bit h of `varies` says that it differed within half h of those lanes."""
    seeded = {register for register in netlist.registers if varies[register] == 0b10}
    reads = {register: cone & seeded - {register} for register, cone in netlist.cones.items()}
    state = _on_loops(seeded, reads)
    state = _on_loops({register for register in state if _spreads(register, state, reads)}, reads)
    if len(state) < _LEAST_STATE:
        raise Refusal(
            f"cannot find the random generator: no feedback loop of at least {_LEAST_STATE} registers "
            "depends on the seed alone"
        )
    taps = {register for register, cone in reads.items() if register not in state and cone & state}
    if not taps or not taps <= seeded:
        readers = netlist.listed(taps - seeded, most=2) or "nothing"
        raise Refusal(
            "the random generator's state may only be read by registers that depend on the seed alone, "
            f"but it is read by {readers}"
        )
    generator = taps | _downstream(taps, seeded - state, reads)
    read_by_data = generator & frozenset().union(*(cone for net, cone in reads.items() if net not in seeded))
    # A register that only ever holds masks is still part of the datapath if it takes them from an output.
    beyond = _downstream(read_by_data, generator - taps, reads)
    parts = [Part.DATAPATH] * len(netlist.names)
    for part, registers in (
        (Part.STATE, state),
        (Part.BUFFER, generator - beyond),
        (Part.TAP, taps),
        (Part.OUTPUT, read_by_data - beyond),
    ):
        for register in registers:
            parts[register] |= part
    return parts


def _on_loops(registers: set[int], reads: dict[int, frozenset[int]]) -> set[int]:
    while True:
        read = frozenset().union(*(reads[register] for register in registers))
        kept = {register for register in registers & read if reads[register] & registers}
        if kept == registers:
            return kept
        registers = kept


def _spreads(register: int, loops: set[int], reads: dict[int, frozenset[int]]) -> bool:
    """Whether it reaches a generator's worth of registers. A share that is made of masks alone can turn in a ring."""
    found = latest = {register}
    while latest and len(found) < _LEAST_STATE:
        latest = {other for other in loops - found if not reads[other].isdisjoint(latest)}
        found = found | latest
    return len(found) >= _LEAST_STATE


def _downstream(sources: Collection[int], among: set[int], reads: dict[int, frozenset[int]]) -> set[int]:
    found: set[int] = set()
    while sources := {register for register in among - found if not reads[register].isdisjoint(sources)}:
        found.update(sources)
    return found
