"""The cores of the default sweep: their targets, each beside a peer's figure, and their published figures."""

from __future__ import annotations

import argparse
import dataclasses
import itertools
from collections.abc import Iterator
from pathlib import Path

from ascon_hls.config import PARTITIONS, Config, parse, presets_of
from ascon_hls.explore.report import hardware, peers
from ascon_hls.explore.report.document import Block, Picture, Section, Subheading
from ascon_hls.explore.report.study import SUSTAINED_BYTES, Study, efficiency
from ascon_hls.explore.report.tables import Cell, Table, markdown_table, number
from ascon_hls.explore.sweep import results, space
from ascon_hls.explore.sweep.results import LONG, MIX, Load, Operation, Size
from ascon_hls.toolchain import sources

from benchmarks import docs, stored_points, verdicts
from benchmarks.verdicts import Target

_PER_LUT = "bit/clock per 1000 LUTs"
_PER_LUT4 = "Mbit/s per LUT4, ECP5"
#: Before its tag comparator became a tree, which may cost 4% more.
_RELEASED_MASKED1_LUTS = 4846
#: Mbit/s per LUT4 without module boundaries. Saving LUTs may cost 3% of that.
_ROUTED = {"compact": 1.737, "fast": 1.423, "nist": 1.504}
_MASKED_RINGS = {"masked1,interleave=2": 2.4, "masked2,interleave=2": 1.1}


class _Core:
    """A configuration's figures in the open flow, or None for those that the sweep lacks."""

    def __init__(self, study: Study, config: Config | str) -> None:
        self.config = parse(config)
        mapped, routed = study.group("synthesis"), study.group("routed")
        self.mapped = mapped.find(self.config) if mapped else None
        self.routed = routed.find(self.config) if routed else None
        self.luts = self.mapped.luts if self.mapped else None

    def load(self, size: Size, *, batch: bool = False) -> Load | None:
        return self.mapped.point.load("aead", size, batch=batch) if self.mapped else None

    def per_block(self, operation: Operation = "aead") -> float | None:
        return hardware.clocks_per_block(self.mapped, operation) if self.mapped else None

    def bits(self, size: Size, *, batch: bool = False) -> float | None:
        load = self.load(size, batch=batch)
        return load.bits_per_clock if load else None

    def per_lut(self, size: Size = LONG, *, batch: bool = False) -> float | None:
        return efficiency(self.load(size, batch=batch), self.luts)

    def per_lut_without_generator(self) -> float | None:
        return efficiency(self.load(LONG), self.mapped.made.luts_without_generator) if self.mapped else None

    def per_lut4(self, size: Size = LONG, *, batch: bool = False) -> float | None:
        load = self.load(size, batch=batch)
        return self.routed.rate(load) / self.routed.area if self.routed and load else None


def _beside(peer: peers.Peer, value: float | None = None) -> str:
    return f"{number(value or peer.efficiency)} {peer.label}"


def _round_based(study: Study) -> Iterator[Target]:
    best = _beside(peers.BLUELIGHT)
    nist = _beside(peers.ASCON_VERILOG)
    for name, clocks, ratio, peer in (
        ("compact", 8, 12.3, best),
        ("fast", 4, 16, best),
        ("compact,unroll=4", 2, 20, best),
        ("nist", 8, 9.5, nist),
        ("nist,unroll=4", 2, 18.5, nist),
        ("all", 8, 0, None),
    ):
        core = _Core(study, name)
        yield Target(name, "clocks per block", core.per_block(), "at most", clocks)
        yield Target(name, _PER_LUT, core.per_lut(), "at least" if ratio else None, ratio, peer=peer)
        yield Target(name, "levels", core.mapped.made.levels if core.mapped else None)
        if name in _ROUTED:
            peer = _beside(peers.BLUELIGHT, peers.BLUELIGHT.mbit_per_s_per_lut4)
            yield Target(name, _PER_LUT4, core.per_lut4(), "at least", 0.97 * _ROUTED[name], peer=peer)
        if name == "compact":
            short = core.load(16)
            yield Target(name, "clocks for a 16-byte message", short.clocks if short else None, "at most", 40)
        if name == "nist":
            yield Target(name, "clocks per Hash256 block", core.per_block("hash"), "at most", 12)


def _line_rate(study: Study) -> Iterator[Target]:
    name, core = "line-rate", _Core(study, "line-rate")
    routed_peer = _beside(peers.BLUELIGHT, peers.BLUELIGHT.mbit_per_s_per_lut4)
    for figure, read, bound, peer in (
        ("bit/clock", core.bits, 110, None),
        (_PER_LUT, core.per_lut, 16, _beside(peers.BLUELIGHT)),
        (_PER_LUT4, core.per_lut4, 2.2, routed_peer),
    ):
        batch, single = read(SUSTAINED_BYTES, batch=True), read(SUSTAINED_BYTES)
        yield Target(name, f"256 x 1,536 B: {figure}", batch, "at least", bound, single, peer)
    yield Target(name, "1,200 mixed packets: bit/clock", core.bits(MIX, batch=True), "at least", 80, core.bits(LONG))


def _partitioned(study: Study) -> Iterator[Target]:
    tiny = _Core(study, "tiny")
    yield Target("tiny", "LUTs", tiny.luts, "at most", 700)
    yield Target("tiny", "clocks per block", tiny.per_block(), "at most", 1200, peer="512 per round, Gross et al.")
    cores = [_Core(study, Config(partition=depth)) for depth in PARTITIONS]
    for wider, deeper in itertools.pairwise(cores):
        figure = f"LUTs, against partition={wider.config.partition}"
        yield Target(
            f"partition={deeper.config.partition}", figure, wider.luts and deeper.luts, "under", wider.luts or 0
        )


def _masked(study: Study) -> Iterator[Target]:
    for order, whole, bare in ((1, 1.4, 1.65), (2, 0.8, 1.0)):
        name, peer = f"masked{order}", peers.SCA[order]
        core = _Core(study, name)
        scaled = f"{_beside(peer)} ({number(peer.efficiency * peers.ASCON_128_TO_AEAD128)} at AEAD128's rate)"
        yield Target(name, "clocks per block", core.per_block(), "at most", 16)
        yield Target(name, _PER_LUT, core.per_lut(), "at least", whole)
        yield Target(
            name, "the same without the generator", core.per_lut_without_generator(), "at least", bare, None, scaled
        )
    masked1 = _Core(study, "masked1")
    short = masked1.load(16)
    yield Target("masked1", "clocks for a 16-byte message", short.clocks if short else None, "at most", 105)
    yield Target("masked1", "LUTs", masked1.luts, "at most", int(1.04 * _RELEASED_MASKED1_LUTS))
    for name, bound in _MASKED_RINGS.items():
        ring = _Core(study, name)
        batch, single = ring.per_lut(SUSTAINED_BYTES, batch=True), ring.per_lut(SUSTAINED_BYTES)
        yield Target(name, f"a batch of 1,536 B: {_PER_LUT}", batch, "at least", bound, single)
    leveled = _Core(study, "leveled1")
    yield Target("leveled1", "clocks per block", leveled.per_block(), "at most", 8)
    peer_text = f"{_beside(peers.LEVELED)}, no generator"
    yield Target("leveled1", _PER_LUT, leveled.per_lut(), "at least", 2.5, peer=peer_text)
    if leveled.config.partition > 1:
        other = _Core(study, leveled.config.replace(gadget=not leveled.config.gadget))
        figure = f"the same, against gadget={str(other.config.gadget).lower()}"
        yield Target("leveled1", figure, other.per_lut() and leveled.per_lut(), "at least", other.per_lut() or 0)
    for config in masked_presets():
        entry = _Core(study, config).mapped
        verdict = entry.point.leakage if entry else None
        if entry and verdict and verdict.passed and entry.point.task.leakage == "short":
            verdict = None  # It is published under that name, but meets no target.
        yield Target(str(config), "leakage checks failed", int(not verdict.passed) if verdict else None, "at most", 0)


def masked_presets() -> list[Config]:
    presets = (config for config in presets_of("frames").values() if config.shares > 1)
    return [*presets, *map(parse, ("masked1,guards", *_MASKED_RINGS))]


def run(options: argparse.Namespace) -> Study:
    stored = (options.docs or sources.root() / "docs") / docs.FOLDER / results.FILE_NAME
    tasks = space.read(space.DEFAULT_SPACE).tasks
    return Study(stored_points.refresh(tasks, stored, options.build / "core", options), [])


def targets(study: Study) -> list[Target]:
    return [*_round_based(study), *_line_rate(study), *_partitioned(study), *_masked(study)]


def tables(study: Study) -> dict[str, Table]:
    entries = [entry for group in study.groups for entry in group.entries]
    source = (
        f"{'; '.join(group.tool for group in study.groups)}; {hardware.simulation(entries)}. Figures are for one long "
        "AEAD128 message unless stated. Beside a batch stands one message: of 1,536 bytes, or a long one for the mix."
    )
    found = {"Targets of the core": verdicts.table(targets(study), source)}
    if group := study.group("synthesis"):
        masked = [entry for config in masked_presets() if (entry := group.find(config))]
        found["Masked presets"] = hardware.masking_table(group, masked)
        found["The reconfigurable gadget against a separate plain datapath"] = hardware.gadget_table(group)
    return found


def save(study: Study, folder: Path) -> None:
    stored = results.Results(points=study.points)
    results.write(folder / results.FILE_NAME, stored.model_dump_json(indent=1, exclude_none=True) + "\n")


def _with_packet_cores(study: Study, folder: Path) -> Study:
    """Their figures stand in their own section, and join ours only in the pictures."""
    points = stored_points.published(folder).points
    return Study([*study.points, *(point for point in points if point.task.config in presets_of("packet"))], [])


def _area(study: Study, folder: Path) -> Iterator[Block]:
    yield (
        "Area covers the whole core. Throughput is for one long AEAD128 message, the worse of both directions; on an "
        f"interleaved or a packet core it is for a batch of {SUSTAINED_BYTES:,}-byte packets. Bits per clock flatter "
        "an unrolled core, so read the levels beside them."
    )
    pictured = _with_packet_cores(study, folder)
    for stage, suffix in (("synthesis", ""), ("routed", "-ecp5")):
        if group := study.group(stage):
            rates = [f"{group.unit}, one long message", f"{group.unit}, {SUSTAINED_BYTES:,} B batch"]
            dropped = ["Pareto front", *(["Clocks per block"] if group.clocked else []), *rates]
            unmasked = [entry.name for entry in group.entries if entry.config.shares == 1]
            table = hardware.area_table(group).cut(dropped, unmasked)
            yield from filter(None, (Subheading(group.title), group.target.caveat))
            for picture in hardware.pictures(pictured.group(stage) or group, suffix):
                yield dataclasses.replace(picture, source=table.source)
            yield table
    yield from (Subheading("Other cores"), hardware.peer_table())


def _by_size(study: Study) -> Iterator[Block]:
    """Cores that differ only in their algorithms take the same clocks, and the data has the others."""
    shown = {*presets_of("frames"), "compact,unroll=4", *_MASKED_RINGS} - {"nist", "all"}
    for block in section.blocks if (section := hardware.message_size(study)) else ():
        if isinstance(block, Table) and block.name == "sizes-aead":
            yield block.cut(["16 B single", "16 B batch", "64 B single"], shown)
        elif isinstance(block, Table):
            yield block.cut([title for title in block.columns if " B " in title or title.startswith("Mix")])
        else:
            yield block


def _masking(study: Study) -> Iterator[Block]:
    for block in section.blocks if (section := hardware.masking(study)) else ():
        if isinstance(block, Picture):
            yield block
        elif isinstance(block, Table) and block.name == "masking":
            yield block.cut(["The same without generator"])


def _provenance(study: Study) -> Iterator[Block]:
    yield (
        "Each point gave its known answers in RTL simulation. Its record names the tools that measured it and has a "
        "digest of its logic, and is dropped when either changes. No figure here comes from a board."
    )
    if pending := [point.task.config for point in study.points if point.status != "ok"]:
        yield f"Not measured on today's logic: {'; '.join(pending)}."


def sections(folder: Path) -> list[Section]:
    study = Study.read([folder])
    return [
        Section("Throughput per LUT", [*_provenance(study), *_area(study, folder)]),
        Section("Throughput against message size", [*_by_size(study)]),
        Section("The cost of masking", [*_masking(study)]),
    ]


def readme(folder: Path) -> str:
    study = Study.read([folder])

    def row(name: str, remark: str = "") -> dict[str, Cell]:
        core = _Core(study, name)
        cells: dict[str, tuple[float | None, float | None]] = {}
        for title, read in (("bit/clock", core.bits), (_PER_LUT, core.per_lut), ("Mbit/s per LUT4", core.per_lut4)):
            cells[title] = read(LONG), None
            if core.config.interleave > 1:
                cells[title] = read(SUSTAINED_BYTES, batch=True), read(SUSTAINED_BYTES)
        spelled = {title: number(one) + f" ({number(alone)})" * bool(alone) for title, (one, alone) in cells.items()}
        levels = core.mapped.made.levels if core.mapped else None
        return {"Core": f"`{name}`{remark}", "LUTs": number(core.luts), "Levels": number(levels), **spelled}

    peer = peers.BLUELIGHT
    rows = [
        row("compact"),
        row("nist", ", all of SP 800-232"),
        row("fast"),
        row("compact,unroll=4"),
        row("line-rate", ", a batch of 1,536-byte packets (one alone)"),
    ]
    routed_ratio = f"{peer.mbit_per_s_per_lut4:.2f}"
    theirs: tuple[Cell, ...] = peer.luts, peer.levels, peer.bits_per_clock, peer.efficiency, routed_ratio
    cells = [*(each.values() for each in rows), ["bluelight, the leader of that table", *map(number, theirs)]]
    routed = study.group("routed")
    seeds = f"Our last column is from {routed.tool}.\nbluelight was routed with one seed.\n\n" if routed else ""
    ratios = {name: _Core(study, name).per_lut() for name in ("masked1", "masked2", "leveled1")}
    masked = ", ".join(f"`{name}` {number(ratio)}" for name, ratio in ratios.items() if ratio)
    return (
        f"{markdown_table(list(rows[0]), cells, ['left', *['right'] * 5])}\n\n"
        f"{seeds}"
        f"`tiny` takes {number(_Core(study, 'tiny').luts)} LUTs."
        + f" The masked cores, with their random generator, reach these {_PER_LUT}:\n{masked}."
        * bool(masked)
    )
