"""Measured cores, from the published results or from a user's sweeps."""

from __future__ import annotations

import bisect
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ascon_hls.config import Config, parse
from ascon_hls.spec.variants import AEAD_VARIANTS, variant
from ascon_hls.toolchain import sources

Json = dict[str, Any]


class Speed(NamedTuple):
    """What one message costs."""

    variant: str  # That was counted.
    message_bytes: float
    clocks: float
    basis: str


@dataclass(frozen=True)
class Candidate:
    """A point of a sweep, as one tool built it."""

    point: Json
    made: Json
    file: str

    @property
    def name(self) -> str:
        return str(self.point["task"]["config"])

    @cached_property
    def config(self) -> Config:
        return parse(self.name)

    @property
    def verdict(self) -> Json | None:
        return self.point.get("leakage")

    def speed(self, wanted: str, size: int | str, *, single: bool) -> Speed | None:
        """None if nothing that was counted says how fast this variant is on such messages."""
        loads = [load for load in self.point["loads"] if _pace(load["variant"]) == _pace(wanted)]
        if isinstance(size, str):
            load = next((load for load in loads if load["size"] == size), None)
            return _counted(load) if load else None
        batches = [load for load in loads if load["messages"] > 1 and isinstance(load["size"], int)]
        return self._between(
            [load for load in loads if load["messages"] == 1] if single or not batches else batches, size
        )

    def _between(self, loads: Sequence[Json], size: int) -> Speed | None:
        """Clocks grow evenly with the blocks of a message, so other sizes lie on a line between counted ones."""
        counts = sorted(map(_counted, loads), key=lambda count: count.message_bytes)
        if exact := next((count for count in counts if count.message_bytes == size), None):
            return exact
        if len(counts) < 2 or size > max(counts[-1].message_bytes, self._longest):
            return None
        above = min(max(bisect.bisect([count.message_bytes for count in counts], size), 1), len(counts) - 1)
        low, high = counts[above - 1], counts[above]
        rate = variant(low.variant).rate
        first, last, blocks = (length // rate for length in (low.message_bytes, high.message_bytes, size))
        clocks = low.clocks + (high.clocks - low.clocks) * max(blocks - first, 0) / max(last - first, 1)
        basis = f"projected from the counts at {low.message_bytes:,.0f} and {high.message_bytes:,.0f} bytes"
        return Speed(low.variant, size, clocks, basis)

    @property
    def _longest(self) -> float:
        if "max_packet" in self.config.front_end.parameters:
            return self.config.max_packet
        return float("inf") if any(load["size"] == "long" for load in self.point["loads"]) else 0


def _pace(name: str) -> tuple[object, ...]:
    """Variants that agree in this take the same clocks."""
    facts = variant(name)
    return name in AEAD_VARIANTS, facts.key_bytes, facts.rate, facts.rounds, facts.max_message


def _counted(load: Json) -> Speed:
    messages = load["messages"]
    basis = f"counted on a batch of {messages:,}" if messages > 1 else "counted on one message"
    return Speed(load["variant"], load["payload_bytes"] / messages, load["clocks"] / messages, basis)


def _of(points: Iterable[Json], file: str) -> Iterator[Candidate]:
    for point in points:
        if point.get("status") == "ok" and point.get("known_answers") and not point["task"].get("core"):
            for made in point["implementations"]:
                slacks = (made.get(key) or 0 for key in ("wns_ns", "whs_ns"))
                if made.get("area") and not made.get("timing_failure") and min(slacks) >= 0:
                    yield Candidate(point, made, file)


def published_points(folder: Path | None = None) -> dict[str, list[Json]]:
    """By file. Any subject of the benchmarks may store points beside its other figures."""
    files = sorted((folder or sources.root() / "docs" / "results").glob("*.json"))
    stored = {file.name: json.loads(file.read_bytes()) for file in files}
    return {name: document["points"] for name, document in stored.items() if "points" in document}


def published() -> list[Candidate]:
    return [each for name, points in published_points().items() for each in _of(points, f"the published {name}")]


def swept(paths: Iterable[Path]) -> list[Candidate]:
    from ascon_hls.explore.sweep import results

    stored = {str(results.file_of(path)): results.load(path).model_dump(mode="json") for path in paths}
    return [each for file, document in stored.items() for each in _of(document["points"], file)]
