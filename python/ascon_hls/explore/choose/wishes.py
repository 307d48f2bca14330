"""What a designer asks for, and how far a core is from it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ascon_hls.config import AEAD_VARIANTS
from ascon_hls.explore.choose.candidates import Candidate, Speed

ASSUMED_MHZ = 100
#: Its LUTs leave out the processor that it needs, so it does not compete with whole cores unless it is asked for.
COPROCESSOR = "cvxif"
#: Kinds of masking that protect less than their order says, and what they give up.
WEAKER_MASKING = {
    "leveled": "It is leveled: the key and the tag check are masked, and the message blocks are not.",
    "guards": "Guards are experimental: the evidence for them is statistical.",
}


@dataclass(frozen=True)
class Wishes:
    """Each field is the option of that name."""

    min_mbit: float | None = None
    min_packets: float | None = None
    mhz: float | None = None
    message_bytes: int | str = 1536
    single: bool = False
    max_luts: int | None = None
    max_kge: float | None = None
    max_flip_flops: int | None = None
    max_brams: float | None = None
    algorithms: tuple[str, ...] = ("Ascon-AEAD128",)
    order: int = 0
    allow: tuple[str, ...] = ()
    front: str | None = None

    @property
    def variant(self) -> str:
        """The one whose rate counts."""
        return next((name for name in self.algorithms if name in AEAD_VARIANTS), self.algorithms[0])

    @property
    def work(self) -> str:
        if isinstance(self.message_bytes, int):
            return f"{self.message_bytes:,}-byte messages" + " one at a time" * self.single
        return "one long message" if self.message_bytes == "long" else "a mix of packet sizes"


class Miss(NamedTuple):
    option: str
    #: What would let this core through.
    remedy: str
    #: How many times too large or too slow it is.
    factor: float = 1


@dataclass(frozen=True)
class Trial:
    """A core set against the wishes."""

    core: Candidate
    wishes: Wishes

    @cached_property
    def speed(self) -> Speed | None:
        return self.core.speed(self.wishes.variant, self.wishes.message_bytes, single=self.wishes.single)

    @property
    def mhz(self) -> float:
        return float(self.wishes.mhz or self.core.made.get("mhz") or ASSUMED_MHZ)

    @property
    def packets_per_s(self) -> float | None:
        return 1e6 * self.mhz / self.speed.clocks if self.speed else None

    @property
    def mbit_per_s(self) -> float | None:
        return 8 * self.speed.message_bytes * self.mhz / self.speed.clocks if self.speed else None

    @cached_property
    def misses(self) -> list[Miss]:
        return [*self._kind(), *self._size(), *self._rate()]

    def _kind(self) -> Iterator[Miss]:
        wishes, config = self.wishes, self.core.config
        if config.front != wishes.front and (wishes.front or config.front == COPROCESSOR):
            yield Miss("--front", f"--front {config.front}")
        if lacking := [name for name in wishes.algorithms if name not in config.algorithms]:
            rest = [name for name in wishes.algorithms if name not in lacking] or config.algorithms[:1]
            yield Miss("--algorithms", f"--algorithms {'+'.join(rest)}", 1 + len(lacking))
        verdict = self.core.verdict
        order = 0 if verdict and not verdict["passed"] else config.order
        if order < wishes.order:
            yield Miss("--order", f"--order {order}", 1 + wishes.order - order)
        for kind in WEAKER_MASKING:
            if wishes.order and getattr(config, kind) and kind not in wishes.allow:
                yield Miss("--allow", f"--allow {kind}")

    def _size(self) -> Iterator[Miss]:
        wishes, made = self.wishes, self.core.made
        for option, most, used in (
            ("--max-luts", wishes.max_luts, made.get("luts")),
            ("--max-kge", wishes.max_kge, made["area"] if made["area_unit"] == "kGE" else None),
            ("--max-flip-flops", wishes.max_flip_flops, made.get("flip_flops")),
            ("--max-brams", wishes.max_brams, made.get("brams") or 0),
        ):
            if most is None:
                continue
            if used is None:
                yield Miss(option, f"no {option}, since its tool did not count that", math.inf)
            elif used > most:
                yield Miss(option, f"{option} {used:g}", (used + 1) / (most + 1))

    def _rate(self) -> Iterator[Miss]:
        wishes, routed = self.wishes, self.core.made.get("mhz")
        if routed and self.mhz > routed:
            yield Miss("--mhz", f"--mhz {math.floor(routed)}", self.mhz / routed)
        # A core with buffers takes only the sizes that it has a speed for.
        if self.speed is None and (wishes.min_mbit or wishes.min_packets or self.core.config.front_end.block_ram):
            yield Miss("--message-bytes", f"work other than {wishes.variant} on {wishes.work}", math.inf)
        for option, least, rate in (
            ("--min-mbit", wishes.min_mbit, self.mbit_per_s),
            ("--min-packets", wishes.min_packets, self.packets_per_s),
        ):
            if least and rate and rate < least:
                clock = "" if routed else f", or --mhz {math.ceil(self.mhz * least / rate)}"
                yield Miss(option, f"{option} {_rounded_down(rate):.10g}{clock}", least / rate)


def _rounded_down(value: float) -> float:
    """To three significant digits."""
    step = 10.0 ** (math.floor(math.log10(value)) - 2)
    return math.floor(value / step) * step
