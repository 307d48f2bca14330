"""Sorts measured points into groups that may be compared: one tool, one part, one kind of build."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ascon_hls.config import PRESETS, Config
from ascon_hls.flow.sweep import results
from ascon_hls.flow.sweep.results import LONG, Implementation, Load, Operation, Point, Size, Skipped

SUSTAINED_BYTES = 1536
_STAGES = {
    "synthesis": "synthesis",
    "routed": "routed",
    "out-of-context": "routed out of context",
    "overlay": "routed in the overlay",
}


def efficiency(load: Load | None, luts: int | None) -> float | None:
    """In bit/clock per 1000 LUTs."""
    return 1000 * load.bits_per_clock / luts if load and luts else None


@dataclass(frozen=True)
class Entry:
    """A configuration as one tool built it."""

    point: Point
    made: Implementation
    luts: int

    @cached_property
    def config(self) -> Config:
        return self.point.config

    @property
    def name(self) -> str:
        return self.point.task.config

    @property
    def label(self) -> str:
        """A short name for plots."""
        return self.name.removeprefix("compact,").replace("=true", "")

    @property
    def is_preset(self) -> bool:
        return self.name in PRESETS

    def sustained(self, operation: Operation) -> Load | None:
        """A long message, or on a ring, which one message cannot fill, a batch of full-size packets."""
        if self.config.interleave > 1:
            return self.point.load(operation, SUSTAINED_BYTES, batch=True)
        return self.point.load(operation, LONG)

    def rate(self, load: Load) -> float:
        """In Mbit/s if there is a routed clock, and otherwise in bit/clock."""
        return load.bits_per_clock * (self.made.met_mhz or 1)


@dataclass(frozen=True)
class Group:
    stage: str
    tool: str
    part: str
    entries: list[Entry]

    @property
    def clocked(self) -> bool:
        return self.stage != "synthesis"

    @property
    def unit(self) -> str:
        return "Mbit/s" if self.clocked else "bit/clock"

    @property
    def lut_name(self) -> str:
        return "LUT4s" if self.stage == "routed" else "LUTs"

    @property
    def title(self) -> str:
        return f"{self.part}, {_STAGES[self.stage]}"

    @property
    def operation(self) -> Operation:
        """AEAD, unless no point has one."""
        return "aead" if any(entry.sustained("aead") for entry in self.entries) else "hash"

    def find(self, config: Config) -> Entry | None:
        return next((entry for entry in self.entries if entry.config == config), None)

    def rates(self) -> list[tuple[Entry, float]]:
        """Each point's sustained rate."""
        operation = self.operation
        return [(entry, entry.rate(load)) for entry in self.entries if (load := entry.sustained(operation))]


def pareto(rates: Iterable[tuple[Entry, float]]) -> list[tuple[Entry, float]]:
    """The points that are faster than every smaller one, by size."""
    front: list[tuple[Entry, float]] = []
    for entry, rate in sorted(rates, key=lambda pair: (pair[0].luts, -pair[1])):
        if not front or rate > front[-1][1]:
            front.append((entry, rate))
    return front


@dataclass(frozen=True)
class Study:
    points: list[Point]
    skipped: list[Skipped]

    @classmethod
    def read(cls, paths: Sequence[Path]) -> Study:
        sweeps = [results.load(path) for path in dict.fromkeys(path.resolve() for path in paths)]
        skipped = {skip.parameters: skip for sweep in sweeps for skip in sweep.skipped}
        return cls([point for sweep in sweeps for point in sweep.points], list(skipped.values()))

    @cached_property
    def groups(self) -> list[Group]:
        """Each configuration once per group, at its highest met clock. What missed timing is in none."""
        best: dict[tuple[str, str, str], dict[str, Entry]] = {}
        for point in self.points:
            for made in point.implementations if point.known_answers and point.loads else ():
                if made.luts and (made.stage == "synthesis" or made.met_mhz):
                    entries = best.setdefault((made.stage, made.tool, made.part), {})
                    rival = entries.get(point.task.config)
                    if rival is None or (made.met_mhz or 0) >= (rival.made.met_mhz or 0):
                        entries[point.task.config] = Entry(point, made, made.luts)
        order = sorted(best, key=lambda key: (list(_STAGES).index(key[0]), key))
        return [Group(*key, sorted(best[key].values(), key=lambda entry: (entry.luts, entry.name))) for key in order]

    def group(self, stage: str) -> Group | None:
        return next((group for group in self.groups if group.stage == stage), None)

    def sizes(self) -> list[int]:
        return sorted({load.size for point in self.points for load in point.loads if isinstance(load.size, int)})


def size_name(size: Size) -> str:
    return f"{size:,} B" if isinstance(size, int) else size.capitalize()
