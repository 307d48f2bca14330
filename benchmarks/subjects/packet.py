"""The packet core from port to port: its targets, its rates on typical loads and on the worst one, and its latency."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from ascon_hls.config import parse
from ascon_hls.explore import measure
from ascon_hls.explore.packet_ports import PacketPorts
from ascon_hls.explore.report.document import Block, Section
from ascon_hls.explore.report.tables import Cell, Table
from ascon_hls.explore.sweep import results
from ascon_hls.rtl.verilate import verilator_version
from ascon_hls.targets import ecp5
from ascon_hls.targets.records import Implementation, Record, Task
from ascon_hls.toolchain import sources
from ascon_hls.toolchain.models import native_model
from pydantic import Field

from benchmarks import docs, packet_loads, stored_points, verdicts
from benchmarks.verdicts import Target

FILE_NAME, _POINTS_FILE = "packet.json", "packet-points.json"
VARIANT = "Ascon-AEAD128"
SINGLE, RING, JUMBO = "packet", "packet8", "packet8,max_packet=9216"
SHORT, SHORT_WITH_HEADER, MIX, LONG, LONGEST = "64 B", "16 B header and 64 B", "7:4:1 mix", "2,048 B", "9,000 B"
WORST = "Worst found"

#: The bytes of header, and of each payload.
_LOADS = {
    SHORT: (0, [64] * 2048),
    SHORT_WITH_HEADER: (16, [64] * 2048),
    MIX: (0, measure.shuffled(*measure.BATCHES["imix"])),
    LONG: (0, [2048] * 1024),
    LONGEST: (0, [9000] * 1024),
}
_TYPICAL = (SHORT, SHORT_WITH_HEADER, MIX, LONG)
_SEARCH_STEPS = {RING: 500, JUMBO: 100}
# For each byte of `max_packet`: own clocks in a trial of the search, and in the count of the load that it found.
_TRIAL_CLOCKS, _FINAL_CLOCKS = 15, 250
_ROUTING_SECONDS = 3 * 3600  # One of the five seeds can take over half an hour.


class Count(Record):
    packets: int
    header_bytes: int  # Of each packet.
    payload_bytes: int  # Of all.
    clocks: int
    own_clocks: int
    clocks_alone: int | None = None  # For one packet in an idle core.

    @property
    def per_packet(self) -> float:
        return self.clocks / self.packets

    @property
    def bits_per_clock(self) -> float:
        return 8 * self.payload_bytes / self.clocks

    @property
    def over_own(self) -> float:
        return self.clocks / self.own_clocks


class Measured(Record):
    version: int = 2
    simulator: str
    #: By configuration, and then by load.
    counts: dict[str, dict[str, Count]]
    #: What the load `WORST` is, by configuration.
    worst: dict[str, str]
    #: In a file of their own, since each is kept for as long as its logic stays.
    points: list[results.Point] = Field(default_factory=list, exclude=True)

    def built(self, preset: str, stage: str) -> Implementation | None:
        found = (made for point in self.points if point.task.config == preset for made in point.implementations)
        return next((made for made in found if made.stage == stage), None)


def _count(config: str, header: int, payloads: Sequence[int]) -> Count:
    with measure.meter(parse(config).front).open(parse(config)) as device:
        return Count(
            packets=len(payloads),
            header_bytes=header,
            payload_bytes=sum(payloads),
            clocks=measure.count(device, VARIANT, payloads, header),
            own_clocks=packet_loads.own_clocks(payloads, header),
            clocks_alone=measure.count(device, VARIANT, payloads[:1], header) if len(set(payloads)) == 1 else None,
        )


def _search(config: str) -> packet_loads.Load:
    """On the native model, which takes the same clocks as the RTL, and is faster."""
    longest = parse(config).max_packet
    with PacketPorts(native_model(config), "sim") as ports:
        count = partial(ports.count, VARIANT)
        return packet_loads.worst(count, longest, trial_clocks=_TRIAL_CLOCKS * longest, steps=_SEARCH_STEPS[config])


def count_clocks() -> Measured:
    loads = {RING: _TYPICAL, JUMBO: (LONGEST,), SINGLE: _TYPICAL, "compact": _TYPICAL}
    counts = {config: {name: _count(config, *_LOADS[name]) for name in names} for config, names in loads.items()}
    worst = {config: _search(config) for config in (RING, JUMBO)}
    for config, load in worst.items():
        counts[config][WORST] = _count(config, load.header, load.payloads(_FINAL_CLOCKS * parse(config).max_packet))
    names = {config: str(load) for config, load in worst.items()}
    return Measured(simulator=verilator_version(), counts=counts, worst=names)


def run(options: argparse.Namespace) -> Measured:
    tasks = [
        Task(config=SINGLE, target=("ultrascale",)),
        Task(config=RING, target=("ultrascale", "ecp5"), time_limit=_ROUTING_SECONDS),
    ]
    file = (options.docs or sources.root() / "docs") / docs.FOLDER / _POINTS_FILE
    measured = count_clocks()
    measured.points = stored_points.refresh(tasks, file, options.build / "packet", options)
    return measured


def targets(measured: Measured) -> list[Target]:
    def built(preset: str, stage: str, figure: str) -> float | None:
        return getattr(measured.built(preset, stage), figure, None)

    ring, jumbo, single, compact = (measured.counts[config] for config in (RING, JUMBO, SINGLE, "compact"))
    return [
        Target(RING, f"{SHORT}: clocks per packet", ring[SHORT].per_packet, "at most", 9.2),
        Target(RING, f"{SHORT_WITH_HEADER}: clocks per packet", ring[SHORT_WITH_HEADER].per_packet, "at most", 11.2),
        Target(RING, f"{MIX}: bit/clock", ring[MIX].bits_per_clock, "at least", 100),
        Target(RING, f"{LONG}: bit/clock", ring[LONG].bits_per_clock, "at least", 120),
        Target(RING, "worst load, over its own clocks", ring[WORST].over_own, "at most", 1.1),
        Target(JUMBO, f"{LONGEST}: bit/clock", jumbo[LONGEST].bits_per_clock, "at least", 115),
        Target(JUMBO, "worst load, over its own clocks", jumbo[WORST].over_own),
        Target(RING, "LUTs", built(RING, "synthesis", "luts"), "at most", 7900),
        Target(RING, "block RAMs of 36 Kbit", built(RING, "synthesis", "brams"), "at most", 24),
        Target(RING, "MHz on an ECP5", built(RING, "routed", "mhz"), "at least", 140),
        Target(SINGLE, "LUTs", built(SINGLE, "synthesis", "luts"), "at most", 2400),
        Target(SINGLE, "block RAMs of 36 Kbit", built(SINGLE, "synthesis", "brams")),
        *(
            Target(SINGLE, f"{load}: clocks, against compact", count.clocks, "at most", compact[load].clocks)
            for load, count in single.items()
        ),
    ]


def _method(measured: Measured) -> str:
    return (
        f"RTL simulation ({measured.simulator}) from the first beat in to the last beat out, as the worse of "
        "encryption and decryption. Each load has at least 1,024 packets, which use 16 keys in turn and never stall. "
        "The mix is of 64, 576 and 1,500 bytes. Bits are those of the payload, and latency is for one packet alone."
    )


def _rates(measured: Measured) -> Table:
    rows: Iterator[dict[str, Cell]] = (
        {
            "Configuration": config,
            "Packets": load,
            "Clocks per packet": count.per_packet,
            "bit/clock": count.bits_per_clock,
            "Over own clocks": None if config == SINGLE else count.over_own,
            "Latency in clocks": count.clocks_alone,
        }
        for config in (SINGLE, RING, JUMBO)
        for load, count in measured.counts[config].items()
    )
    return Table.of("packet-rates", rows, _method(measured))


def tables(measured: Measured) -> dict[str, Table]:
    tools = dict.fromkeys(made.tool for point in measured.points for made in point.implementations)
    source = f"{_method(measured)} Area and clock: {'; '.join(tools)}."
    return {"Targets of the packet core": verdicts.table(targets(measured), source), "Its rates": _rates(measured)}


def save(measured: Measured, folder: Path) -> None:
    results.write(folder / _POINTS_FILE, results.Results(points=measured.points))
    results.write(folder / FILE_NAME, measured.model_dump_json(indent=1, exclude_none=True) + "\n")


def stored(folder: Path) -> Measured:
    measured = Measured.model_validate_json((folder / FILE_NAME).read_text())
    measured.points = results.load(folder / _POINTS_FILE).points
    return measured


def _areas(measured: Measured) -> Iterator[str]:
    for preset in (SINGLE, RING):
        if made := measured.built(preset, "synthesis"):
            yield (
                f"{preset} takes {made.luts:,} LUTs, {made.flip_flops:,} flip-flops and {made.brams:g} block RAMs "
                f"of 36 Kbit ({made.tool})."
            )
    if made := measured.built(RING, "routed"):
        yield (
            f"On an {made.part}, {RING} takes {made.luts:,} LUT4s and {made.brams:g} block RAMs of "
            f"{ecp5.TARGET.block_ram_kbits} Kbit, and routes at {made.mhz:.0f} MHz ({made.tool}; {made.note})."
        )


def sections(folder: Path) -> list[Section]:
    measured = stored(folder)
    found = " ".join(f"For {config} it repeats {load}." for config, load in measured.worst.items())
    blocks: list[Block] = [
        " ".join(_areas(measured)),
        _rates(measured),
        "A packet's own clocks are the turns that it needs in the cipher: docs/cores/packet.md has the rule. "
        "Filling and draining the core adds up to one latency to a load, which shows most on the short mix. "
        "The worst load is the one that loses most once the core is full, in a seeded search over runs of packets from "
        f"{packet_loads.SHORTEST} bytes to max_packet. {found}",
    ]
    return [Section("The packet core", blocks)]


def readme(folder: Path) -> str:
    measured = stored(folder)
    counts, mapped = measured.counts[RING], measured.built(RING, "synthesis")
    area = (
        f"\nWith its buffers and keys it needs {mapped.luts:,} LUTs and {mapped.brams:g} block RAMs." if mapped else ""
    )
    return (
        f"The packet core `{RING}` takes {counts[SHORT].per_packet:.2f} clocks for each 64-byte packet, and reaches "
        f"{counts[LONG].bits_per_clock:.0f} bit/clock on 2,048-byte ones.\n"
        "In a long run, the worst mix that a search found "
        f"takes {counts[WORST].over_own - 1:.1%} more clocks than its packets need in the cipher.{area}"
    )
