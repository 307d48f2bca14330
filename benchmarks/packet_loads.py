"""Searches for the mix of packet sizes on which an interleaved packet core loses the most clocks."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

#: Counts the clocks for packets with these payloads, and that many bytes of header each.
Counter = Callable[[Sequence[int], int], int]

SHORTEST = 60
_HEADERS = (0, 14, 16)
_MOST_RUNS = 6
_MOST_PACKETS_IN_A_RUN = 1200
_CLIMBERS = 6


class Run(NamedTuple):
    packets: int
    size: int  # With the header.


class Load(NamedTuple):
    """Runs of equal packets, which repeat."""

    header: int
    runs: tuple[Run, ...]

    def payloads(self, least_clocks: int) -> list[int]:
        period = [run.size - self.header for run in self.runs for _ in range(run.packets)]
        return period * -(-least_clocks // own_clocks(period, self.header))

    def __str__(self) -> str:
        runs = ", then ".join(f"{run.packets:,} of {run.size:,} B" for run in self.runs)
        return f"{runs}, with {self.header} B as header" if self.header else runs


def own_clocks(payloads: Sequence[int], header: int) -> int:
    """The turns that the packets take in a ring of eight, which gives one turn in each clock."""
    return sum(4 + (header // 16 + 1 if header else 0) + payload // 16 for payload in payloads)


def worst(count: Counter, longest: int, *, trial_clocks: int, steps: int) -> Load:
    """Tries a grid of long packets among short ones, and then climbs from the worst of them by random changes."""
    pick = random.Random(0)

    def loss(load: Load) -> float:
        # The difference leaves out the clocks that fill and drain the core, which would hide a small steady loss.
        payloads = load.payloads(trial_clocks)
        steady = count(2 * payloads, load.header) - count(payloads, load.header)
        return steady / own_clocks(payloads, load.header)

    found = sorted(((loss(load), load) for load in _grid(longest)), reverse=True)[:_CLIMBERS]
    for _ in range(steps):
        climber = pick.randrange(len(found))
        load = _changed(found[climber][1], longest, pick)
        found[climber] = max(found[climber], (loss(load), load))
    return max(found)[1]


def _grid(longest: int) -> Iterator[Load]:
    for long, short, size in itertools.product((1, 2, 4, 8, 16), (8, 32, 64, 128, 256, 512, 1024), (SHORTEST, 200)):
        yield Load(0, (Run(long, longest), Run(short, min(size, longest))))


def _changed(load: Load, longest: int, pick: random.Random) -> Load:
    def scaled(value: int, least: int, most: int) -> int:
        return min(max(round(value * pick.lognormvariate(0, 0.4)) + pick.randint(-1, 1), least), most)

    runs, at = list(load.runs), pick.randrange(len(load.runs))
    match pick.choice(("packets", "packets", "size", "size", "insert", "remove", "header")):
        case "header":
            return load._replace(header=pick.choice(_HEADERS))
        case "size":
            runs[at] = runs[at]._replace(size=scaled(runs[at].size, SHORTEST, longest))
        case "insert" if len(runs) < _MOST_RUNS:
            size = pick.choice((SHORTEST, longest, pick.randint(SHORTEST, longest)))
            runs.insert(at, Run(pick.randint(1, 4 * longest // size), size))
        case "remove" if len(runs) > 1:
            del runs[at]
        case _:
            runs[at] = runs[at]._replace(packets=scaled(runs[at].packets, 1, _MOST_PACKETS_IN_A_RUN))
    return load._replace(runs=tuple(runs))
