"""Sorts measured points into groups that may be compared: one tool, one part, one kind of build."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ascon_hls import targets
from ascon_hls.config import PRESETS, Config
from ascon_hls.explore.sweep import results
from ascon_hls.explore.sweep.results import LONG, Load, Operation, Point, Size, Skipped
from ascon_hls.targets.interface import Target
from ascon_hls.targets.records import Implementation

SUSTAINED_BYTES = 1536
_MOST_FEATURED = 10


def ratio(area_unit: str, *, clocked: bool = False) -> tuple[str, int]:
    """The unit of throughput over area, and the factor in it. Cells, whose unit is a plural, count by the thousand."""
    if clocked:
        return f"Mbit/s per {area_unit.removesuffix('s')}", 1
    return (f"bit/clock per 1000 {area_unit}", 1000) if area_unit.endswith("s") else (f"bit/clock per {area_unit}", 1)


def efficiency(load: Load | None, area: float | None, area_unit: str = "LUTs") -> float | None:
    """In the unit that `ratio` names."""
    return ratio(area_unit)[1] * load.bits_per_clock / area if load and area else None


@dataclass(frozen=True)
class Entry:
    """A configuration as one tool built it."""

    point: Point
    made: Implementation
    area: float  # In `made.area_unit`.
    style: int = 0  # The same for a configuration in every group, and so in every picture.

    @property
    def luts(self) -> int | None:
        return self.made.luts

    @cached_property
    def config(self) -> Config:
        return self.point.config

    @property
    def name(self) -> str:
        return self.point.task.config + " (your figures)" * self.is_own

    @property
    def is_own(self) -> bool:
        """Whether it is a user's own core, whose clocks are stated and not counted."""
        return self.point.task.core is not None

    @property
    def label(self) -> str:
        """A short name for plots."""
        if self.is_own:
            return self.name
        return self.name.removeprefix("compact,").replace("=true", "")

    @property
    def is_preset(self) -> bool:
        return self.name in PRESETS

    def sustained(self, operation: Operation) -> Load | None:
        """A long message, or on a ring, which one message cannot fill, a batch of full-size packets.

        A core that takes no long message gets that batch too.
        """
        long = self.point.load(operation, LONG) if self.config.interleave == 1 else None
        return long or self.point.load(operation, SUSTAINED_BYTES, batch=True)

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
        return self.entries[0].made.mhz is not None

    @property
    def target(self) -> Target:
        """Results of a later release may name a target that this one lacks."""
        name = self.entries[0].made.target
        return targets.load(name) if name in targets.TARGETS else Target()

    @property
    def unit(self) -> str:
        return "Mbit/s" if self.clocked else "bit/clock"

    @property
    def area_unit(self) -> str:
        return self.entries[0].made.area_unit

    @property
    def title(self) -> str:
        return f"{self.part}, {self.target.stage_titles.get(self.stage, self.stage)}"

    @property
    def source(self) -> str:
        """The tool, and the stage too if no figure may be quoted without it."""
        return f"{self.tool}, {self.stage}" if self.target.provisional else self.tool

    @property
    def operation(self) -> Operation:
        """AEAD, unless no point has one."""
        return "aead" if any(entry.sustained("aead") for entry in self.entries) else "hash"

    def find(self, config: Config) -> Entry | None:
        return next((entry for entry in self.entries if entry.config == config and not entry.is_own), None)

    def rates(self) -> list[tuple[Entry, float]]:
        """Each point's sustained rate."""
        operation = self.operation
        return [(entry, entry.rate(load)) for entry in self.entries if (load := entry.sustained(operation))]


def pareto(rates: Iterable[tuple[Entry, float]]) -> list[tuple[Entry, float]]:
    """The points that are faster than every smaller one, by size."""
    front: list[tuple[Entry, float]] = []
    for entry, rate in sorted(rates, key=lambda pair: (pair[0].area, -pair[1])):
        if not front or rate > front[-1][1]:
            front.append((entry, rate))
    return front


def featured(rates: Sequence[tuple[Entry, float]]) -> list[tuple[Entry, float]]:
    """The points that a picture names: all of a few, or else presets, a user's cores and the leaders."""
    if len(rates) <= _MOST_FEATURED:
        return list(rates)
    chosen = [pair for pair in rates if pair[0].is_preset or pair[0].is_own]
    leaders = sorted(rates, key=lambda pair: -pair[1] / pair[0].area)
    if len(chosen) > 2:
        leaders = [pair for pair in leaders if pair[0].config.interleave == 1][:1]
    else:
        front = pareto(rates)
        leaders = [*leaders[:1], *front[:: math.ceil(len(front) / _MOST_FEATURED)]]
    return [pair for pair in rates if pair in chosen or pair in leaders]


def _has_speed(point: Point) -> bool:
    return bool(point.loads and (point.known_answers or point.task.core))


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
        names = sorted({point.task.config for point in self.points})
        presets = [name for name in PRESETS if name in names]
        styles = {name: style for style, name in enumerate(dict.fromkeys([*presets, *names]))}
        ranks = {name: rank for rank, name in enumerate(targets.TARGETS)}
        best: dict[tuple[str, str, str, int, str, bool], dict[str, Entry]] = {}
        for point in self.points:
            for made in point.implementations if _has_speed(point) else ():
                if made.area and not made.missed_timing:
                    rank = ranks.get(made.target, len(ranks))
                    entries = best.setdefault(
                        (made.stage, made.tool, made.part, rank, made.area_unit, not made.mhz), {}
                    )
                    rival = entries.get(name := point.task.name if point.task.core else point.task.config)
                    if rival is None or (made.mhz or 0) >= (rival.made.mhz or 0):
                        entries[name] = Entry(point, made, made.area, styles[point.task.config])
        return [
            Group(*key[:3], sorted(best[key].values(), key=lambda entry: (entry.area, entry.name)))
            for key in sorted(best, key=lambda key: (key[3], key))
        ]

    @cached_property
    def unplaced(self) -> list[tuple[Point, Implementation]]:
        """The runs that met timing and still are in no group, for want of an area or of counted clocks."""
        runs = ((point, made) for point in self.points for made in point.implementations if not made.missed_timing)
        return [(point, made) for point, made in runs if not (made.area and _has_speed(point))]

    def group(self, stage: str) -> Group | None:
        return next((group for group in self.groups if group.stage == stage), None)

    def sizes(self) -> list[int]:
        return sorted({load.size for point in self.points for load in point.loads if isinstance(load.size, int)})


def size_name(size: Size) -> str:
    return f"{size:,} B" if isinstance(size, int) else size.capitalize()
