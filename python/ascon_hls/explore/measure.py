"""Counts clocks in RTL simulation, by default through the API that users call, so that all framing is included."""

from __future__ import annotations

import math
import pkgutil
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ascon_hls
from ascon_hls.api import bench
from ascon_hls.config import AEAD_VARIANTS, Config, parse
from ascon_hls.explore.packet_ports import PacketPorts
from ascon_hls.rtl.verilate import front_of, rtl_model, verilator_version
from ascon_hls.spec import variants as spec
from ascon_hls.spec.fronts import FRONTS
from ascon_hls.targets.records import SIZES

LONG_MESSAGE = 65536
#: Each batch is a pattern of packet sizes, and how often it is repeated before shuffling.
BATCHES = {"mtu": ((1536,), 256), "imix": ((64,) * 7 + (576,) * 4 + (1500,), 100)}
#: A core that would need more clocks than this gets a shorter long message, and smaller batches.
CLOCK_BUDGET = 600_000
NO_METER = "its speed depends on what surrounds it, and is in docs/results.md"


class Meter:
    """How a front end's clocks are counted. One that needs another way names a subclass in spec/fronts.py."""

    def open(self, config: Config | None, verilog: Path | None = None) -> ascon_hls.Device:
        """The core in RTL simulation. Of a device, only `config`, `run`, `cycles` and `with` are used."""
        return ascon_hls.open("rtl", config, verilog=verilog) if verilog else ascon_hls.open("rtl", config)

    def longest(self, config: Config, variant: str) -> float:
        """The most bytes in one message. Work that does not fit is left out."""
        return spec.variant(variant).max_message or math.inf


class PacketMeter(Meter):
    def open(self, config: Config | None, verilog: Path | None = None) -> ascon_hls.Device:
        device = PacketPorts(rtl_model(verilog or config or "packet"))
        if config is not None and config.as_reported != device.config:
            device.close()
            raise ascon_hls.SetupError(f"the core was built as {device.config}, not as {config}")
        return device

    def longest(self, config: Config, variant: str) -> float:
        return config.max_packet


def meter(front: str) -> Meter:
    if (name := FRONTS[front].meter) is None:
        raise ValueError(f"the front end {front} has no clock counts: {NO_METER}")
    made: Meter = pkgutil.resolve_name(name)()
    return made


def fits(device: ascon_hls.Device, variant: str, size: int) -> bool:
    return size <= meter(device.config.front).longest(device.config, variant)


def count(device: ascon_hls.Device, variant: str, sizes: Sequence[int], header: int = 0) -> int:
    """Clocks for one batch of messages, each with its own key. For an AEAD, the worse of the two directions.

    `header` is the size of each message's associated data.
    """
    if isinstance(device, PacketPorts):
        return device.count(variant, sizes, header)
    if device.cycles is None:
        raise ValueError(f"the engine {device.engine} does not count clocks")
    return max(done.clocks or 0 for done in bench.passes(device, variant, sizes, own_keys=True, header=header))


def _shrink(units: int, unit_bytes: int, clocks_per_byte: float) -> int:
    return max(1, min(units, int(CLOCK_BUDGET / (clocks_per_byte * unit_bytes))))


def single_messages(device: ascon_hls.Device, variant: str) -> dict[str, Any]:
    """One message at a time: whole short jobs, a whole long job, and what one more block costs."""
    short = {str(size): count(device, variant, [size]) for size in SIZES if fits(device, variant, size)}
    if not fits(device, variant, LONG_MESSAGE):
        return {"message_clocks": short}
    base, block = SIZES[-1], spec.variant(variant).rate
    size = max(2, _shrink(LONG_MESSAGE // 2048, 2048, short[str(base)] / base)) * 2048
    clocks = count(device, variant, [size])
    return {
        "message_clocks": short,
        "block_bytes": block,
        "clocks_per_block": round((clocks - short[str(base)]) * block / (size - base), 2),
        "long_bytes": size,
        "long_clocks": clocks,
        "bits_per_clock": round(8 * size / clocks, 4),
    }


def pace(device: ascon_hls.Device, single: dict[str, Any]) -> float | None:
    """Clocks per byte of a full core, from what `single_messages` found for a long message, if it had one."""
    return single["long_clocks"] / single["long_bytes"] / device.config.interleave if "long_bytes" in single else None


def shuffled(pattern: Sequence[int], repeats: int) -> list[int]:
    sizes = list(pattern) * repeats
    random.Random(0).shuffle(sizes)
    return sizes


def batches(
    device: ascon_hls.Device, variant: str, clocks_per_byte: float | None = None, *, only: str | None = None
) -> dict[str, Any]:
    """The packet mixes of `BATCHES`, each as one call. `clocks_per_byte` is an estimate, for `CLOCK_BUDGET`."""
    found = {}
    for name, (pattern, repeats) in BATCHES.items():
        if not fits(device, variant, largest := max(pattern)) or only not in (None, name):
            continue
        clocks_per_byte = clocks_per_byte or count(device, variant, [largest]) / largest / device.config.interleave
        sizes = shuffled(pattern, _shrink(repeats, sum(pattern), clocks_per_byte))
        clocks = count(device, variant, sizes)
        bits_per_clock = round(8 * sum(sizes) / clocks, 4)
        found[name] = {"packets": len(sizes), "bytes": sum(sizes), "clocks": clocks, "bits_per_clock": bits_per_clock}
    return found


def clocks(design: Config | str | Path) -> dict[str, Any]:
    """Every count, as JSON values, for a configuration or a folder (a Path) of Verilog.

    `variant`, which the batches use, is the build's first AEAD, or failing that its first variant.
    """
    if isinstance(design, Path):
        device = meter(front_of(design)).open(None, design)
    else:
        device = meter(parse(design).front).open(parse(design))
    with device:
        names = device.config.algorithms
        main = next((name for name in names if name in AEAD_VARIANTS), names[0])
        # A masked core is seeded before its first keyed job, which is not part of any figure.
        count(device, main, [16])
        variants = {name: single_messages(device, name) for name in names}
        mixes = batches(device, main, pace(device, variants[main]))
    return {"tool": f"RTL simulation, {verilator_version()}", "variant": main, "variants": variants, "batches": mixes}
