"""The packet engine from port to port: its targets, its rates and latency, and what Ethernet would ask of it."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path

from ascon_hls.config import parse
from ascon_hls.explore import measure
from ascon_hls.explore.report.build import DEFAULT_MHZ
from ascon_hls.explore.report.document import Block, Section, Subheading
from ascon_hls.explore.report.tables import Cell, Table
from ascon_hls.explore.sweep import results
from ascon_hls.rtl.verilate import verilator_version
from ascon_hls.targets import ecp5, ultrascale
from ascon_hls.targets.interface import Design, Request
from ascon_hls.targets.records import Implementation, Record, Task

from benchmarks import verdicts
from benchmarks.verdicts import Target

FILE_NAME = "packet.json"
VARIANT = "Ascon-AEAD128"
#: Each preset, with the `frames` preset that has its datapath.
PAIRS = {"packet8": "line-rate", "packet": "compact"}
SHORT, SHORT_WITH_HEADER, MIX, FULL = "64 B", "16 B header and 64 B", "7:4:1 mix", "1,536 B"
_PACKETS = 2048
_TAG_BYTES = 16
# The check sequence, the preamble and the gap between frames.
_ETHERNET_BYTES = 4 + 8 + 12


class Count(Record):
    packets: int
    header_bytes: int  # Of each packet.
    payload_bytes: int  # Of all.
    clocks: int
    clocks_alone: int | None = None  # For one packet in an idle core.

    @property
    def per_packet(self) -> float:
        return self.clocks / self.packets

    @property
    def bits_per_clock(self) -> float:
        return 8 * self.payload_bytes / self.clocks

    def mhz_for_ethernet(self, gbit_per_s: float) -> float:
        wire_bytes = self.payload_bytes + self.packets * (self.header_bytes + _TAG_BYTES + _ETHERNET_BYTES)
        return 1000 * gbit_per_s * self.clocks / (8 * wire_bytes)


class Measured(Record):
    version: int = 1
    simulator: str
    #: By preset, and then by load.
    counts: dict[str, dict[str, Count]]
    #: By preset, and then by stage.
    built: dict[str, dict[str, Implementation]]


def _loads() -> Iterator[tuple[str, int, list[int]]]:
    yield SHORT, 0, [64] * _PACKETS
    for header in (14, 16, 20, 28):
        yield f"{header} B header and 64 B", header, [64] * _PACKETS
    yield MIX, 0, measure.shuffled(*measure.BATCHES["imix"])
    yield FULL, 0, [1536] * _PACKETS


def _counts(preset: str) -> dict[str, Count]:
    config = parse(preset)
    with measure.meter(config.front).open(config) as device:
        return {
            name: Count(
                packets=len(sizes),
                header_bytes=header,
                payload_bytes=sum(sizes),
                clocks=measure.count(device, VARIANT, sizes, header),
                clocks_alone=None if name == MIX else measure.count(device, VARIANT, sizes[:1], header),
            )
            for name, header, sizes in _loads()
        }


def count_clocks() -> Measured:
    counts = {preset: _counts(preset) for pair in PAIRS.items() for preset in pair}
    return Measured(simulator=verilator_version(), counts=counts, built={})


def run(options: argparse.Namespace) -> Measured:
    measured = count_clocks()
    for preset, target in (("packet", ultrascale), ("packet8", ultrascale), ("packet8", ecp5)):
        for made in target.TARGET.measure(Design.of(preset), Request(Task(config=preset))):
            measured.built.setdefault(preset, {})[made.stage] = made
    return measured


def targets(measured: Measured) -> list[Target]:
    def built(preset: str, stage: str, figure: str) -> float | None:
        return getattr(measured.built.get(preset, {}).get(stage), figure, None)

    ring, single, compact = (measured.counts[preset] for preset in ("packet8", "packet", "compact"))
    return [
        Target("packet8", f"{SHORT}: clocks per packet", ring[SHORT].per_packet, "at most", 9.2),
        Target(
            "packet8", f"{SHORT_WITH_HEADER}: clocks per packet", ring[SHORT_WITH_HEADER].per_packet, "at most", 11.2
        ),
        Target("packet8", f"{MIX}: bit/clock", ring[MIX].bits_per_clock, "at least", 100),
        Target("packet8", f"{_PACKETS:,} x {FULL}: bit/clock", ring[FULL].bits_per_clock, "at least", 120),
        Target("packet8", "LUTs", built("packet8", "synthesis", "luts"), "at most", 8500),
        Target("packet8", "block RAMs of 36 Kbit", built("packet8", "synthesis", "brams"), "at most", 16),
        Target("packet8", "MHz on an ECP5", built("packet8", "routed", "mhz"), "at least", 140),
        Target("packet", "LUTs", built("packet", "synthesis", "luts"), "at most", 2400),
        Target("packet", "block RAMs of 36 Kbit", built("packet", "synthesis", "brams")),
        *(
            Target(
                "packet",
                f"{load}: clocks per packet, against compact",
                count.per_packet,
                "at most",
                compact[load].per_packet,
            )
            for load, count in single.items()
        ),
    ]


def _method(measured: Measured) -> str:
    return (
        f"RTL simulation ({measured.simulator}), as the worse of encryption and decryption. Each load has {_PACKETS:,} "
        "packets, and the mix 1,200 of 64, 576 and 1,500 bytes. They end in TLAST, use 16 stored keys in turn, and "
        "never stall. Clocks run from the first beat in to the last beat out, and bits are those of the payload."
    )


def _rates(measured: Measured, preset: str) -> Table:
    other = PAIRS[preset]
    rows: Iterator[dict[str, Cell]] = (
        {
            "Packets": load,
            "Clocks per packet": count.per_packet,
            f"The same on {other}": measured.counts[other][load].per_packet,
            "bit/clock": count.bits_per_clock,
            "Latency in clocks": count.clocks_alone,
            f"Million packets/s at {DEFAULT_MHZ} MHz, projected": DEFAULT_MHZ / count.per_packet,
        }
        for load, count in measured.counts[preset].items()
    )
    source = (
        f"{_method(measured)} Latency is that count for one packet alone. {other} gets the same loads through the "
        f"Python API, with a key in each job. Packets per second are these clocks at an assumed {DEFAULT_MHZ} MHz."
    )
    return Table.of(f"rates-{preset}", rows, source)


def _ethernet(measured: Measured) -> Table:
    rows: Iterator[dict[str, Cell]] = (
        {"Packets": load, **{f"MHz for {rate} Gbit/s": count.mhz_for_ethernet(rate) for rate in (10, 25)}}
        for load, count in measured.counts["packet8"].items()
    )
    source = (
        "A projection from the clocks of packet8, for one direction of a full link; nothing has run at these clocks. "
        f"On the wire a packet is its header, payload and tag, with {_ETHERNET_BYTES} more bytes for the check "
        "sequence, the preamble and the gap."
    )
    return Table.of("ethernet", rows, source)


def _figures(measured: Measured) -> dict[str, Table]:
    rates = {f"{preset}, from port to port": _rates(measured, preset) for preset in PAIRS}
    return rates | {"The clock that Ethernet would need, as a projection": _ethernet(measured)}


def tables(measured: Measured) -> dict[str, Table]:
    tools = dict.fromkeys(made.tool for stages in measured.built.values() for made in stages.values())
    source = f"{_method(measured)} Area and clock: {'; '.join(tools)}."
    return {"Targets of the packet engine": verdicts.table(targets(measured), source), **_figures(measured)}


def save(measured: Measured, folder: Path) -> None:
    results.write(folder / FILE_NAME, measured.model_dump_json(indent=1, exclude_none=True) + "\n")


def _stored(folder: Path) -> Measured:
    return Measured.model_validate_json((folder / FILE_NAME).read_text())


def sections(folder: Path) -> list[Section]:
    measured = _stored(folder)
    blocks: list[Block] = ["Its LUTs and block RAMs on UltraScale+ are in the first table of this page."]
    if routed := measured.built.get("packet8", {}).get("routed"):
        blocks.append(
            f"On an {routed.part}, packet8 takes {routed.luts:,} LUT4s and {routed.brams:g} block RAMs of "
            f"{ecp5.TARGET.block_ram_kbits} Kbit, and routes at {routed.mhz:.0f} MHz ({routed.tool}; {routed.note}). "
            f"{ecp5.TARGET.caveat}"
        )
    for title, table in _figures(measured).items():
        blocks += [Subheading(title), table]
    return [Section("The packet engine", blocks)]


def readme(folder: Path) -> str:
    measured = _stored(folder)
    counts, mapped = measured.counts["packet8"], measured.built["packet8"]["synthesis"]
    return (
        f"The packet engine `packet8` takes {counts[SHORT].per_packet:.2f} clocks for each 64-byte packet, and reaches "
        f"{counts[FULL].bits_per_clock:.0f} bit/clock on 1,536-byte ones.\nWith its buffers and keys it needs "
        f"{mapped.luts:,} LUTs and {mapped.brams:g} block RAMs."
    )
