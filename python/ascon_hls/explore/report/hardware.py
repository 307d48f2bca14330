"""The sections on the core itself: area, speed by message size, and the cost of masking."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence

from ascon_hls.config import Config
from ascon_hls.explore.report import peers, plots, published, ranking
from ascon_hls.explore.report.document import Block, Picture, Section, Subheading
from ascon_hls.explore.report.plots import Other, Panel, Series
from ascon_hls.explore.report.study import SUSTAINED_BYTES, Entry, Group, Study, efficiency, pareto, ratio, size_name
from ascon_hls.explore.report.tables import Cell, Table
from ascon_hls.explore.sweep.results import LONG, MIX, Load, Operation

LONG_POSITION = 1 << 16
_MOST_LINES = 16
_MOST_BARS = 30


def simulation(entries: Sequence[Entry]) -> str:
    return f"RTL simulation ({', '.join(sorted({entry.point.simulator or '' for entry in entries} - {''})) or 'none'})"


def _source(group: Group) -> str:
    clock = " Mbit/s is those clocks at the clock shown, without the host." if group.clocked else ""
    noted: dict[str, list[str]] = {}
    for entry in group.entries:
        if entry.made.note:
            noted.setdefault(entry.made.note, []).append(entry.name)
    notes = "".join(f" {' and '.join(names)}: {note}." for note, names in noted.items())
    if any(entry.is_own for entry in group.entries):
        notes += " Your own cores were mapped here, but their clocks per block are yours: nothing simulated them."
    if _designs_of(group):
        notes += " Grey marks are their authors' figures, in other processes."
    elif group.clocked and peers_of(group):
        notes += " The other cores were routed with one seed, and their LUT4s are derived from their ratio."
    if any(entry.made.brams for entry in group.entries):
        notes += f" BRAMs are blocks of {group.target.block_ram_kbits} Kbit, and are not part of the {group.area_unit}."
    energy = f" {group.target.energy_method}" if group.target.energy_method else ""
    clocks = f"Clocks: {simulation(group.entries)}.{clock}"
    return f"Area: {group.source}. {clocks}{energy}{notes}{_packet_method(group.entries)}"


def _packet_method(entries: Sequence[Entry]) -> str:
    if all(entry.config.front != "packet" for entry in entries):
        return ""
    return " The packet engine takes no long message, and is counted at its ports, with TLAST and stored keys."


def _bits(load: Load | None) -> float | None:
    return load.bits_per_clock if load else None


def clocks_per_block(entry: Entry, operation: Operation) -> int | float | None:
    load = entry.point.load(operation, LONG)
    clocks = load.clocks_per_block if load else None
    return int(clocks) if clocks and clocks.is_integer() else clocks


def area(study: Study) -> Section:
    blocks: list[Block] = [
        f"Each point is plotted for one long message, and an interleaved core for a batch of {SUSTAINED_BYTES:,}-byte "
        "packets with their own keys, framing included. AEAD figures are the worse of encryption and decryption. "
        "Area covers the whole core, from port to port. Each tool and part has its own plot and table, "
        "since their figures cannot be compared."
    ]
    for number, group in enumerate(study.groups, 1):
        blocks += group_blocks(group, f"-{number}" if number > 1 else "")
    return Section("Throughput per area", blocks)


def peers_of(group: Group) -> list[peers.Peer]:
    """Other cores stand only beside the figures of the tool that measured them."""
    if group.operation != "aead":
        return []
    if group.tool.startswith(peers.ROUTER):
        return [peer for peer in peers.PEERS if peer.routed]
    return list(peers.PEERS) if group.tool == peers.TOOL else []


def pictures(group: Group, suffix: str = "") -> Iterator[Picture]:
    """Throughput over area, throughput against area, and energy, with the other designs that belong beside them."""
    others, designs, source = peers_of(group), _designs_of(group), _source(group)
    marks = [_mark(group, peer) for peer in others]
    marks += [Other(d.label, d.kge, d.mbit_per_s, d.paper.legend, d.order) for d in designs]
    if group.rates() and len(group.rates()) + len(marks) > 1:
        if group.entries[0].luts:
            unit = ratio(group.area_unit, clocked=group.clocked)[0]
            yield Picture(f"efficiency{suffix}", f"Cores ranked by {unit}", ranking.figure(group, others), source)
        figure = plots.throughput_area(group, marks, limit=bool(others) and not group.clocked)
        yield Picture(f"throughput-area{suffix}", f"Throughput against {group.area_unit}", figure, source)
    if sum(bool(entry.made.pj_per_bit) for entry in group.entries) > (0 if designs else 1):
        figure = plots.energy_area(group, [Other(d.label, d.kge, d.pj_per_bit, d.paper.legend) for d in designs])
        yield Picture(f"energy-area{suffix}", f"Energy against {group.area_unit}", figure, source)


def _mark(group: Group, peer: peers.Peer) -> Other:
    area, rate = peer.routed if group.clocked and peer.routed else (peer.luts, peer.bits_per_clock)
    return Other(peer.label, area, rate, "other cores", peer.order)


def _designs_of(group: Group) -> Sequence[published.Design]:
    return published.DESIGNS if group.operation == "aead" and group.target.name == published.TARGET else ()


def area_table(group: Group, suffix: str = "") -> Table:
    return Table.of(f"points{suffix}", _area_rows(group), _source(group))


def group_blocks(group: Group, suffix: str = "") -> Iterator[Block]:
    """One group's plots and table, and the table of the other people's designs in them."""
    yield Subheading(group.title)
    if group.target.caveat:
        yield group.target.caveat
    yield from pictures(group, suffix)
    yield area_table(group, suffix)
    if peers_of(group) and not group.clocked:
        yield from (Subheading("Other cores"), peer_table())
    if _designs_of(group):
        yield from (Subheading("Published designs"), published.table())


def _area_rows(group: Group) -> Iterator[dict[str, Cell]]:
    front = {entry.name for entry, _ in pareto(group.rates())}
    operation = group.operation
    variants = {load.variant for entry in group.entries if not entry.is_own and (load := entry.sustained(operation))}
    per_area, scale = ratio(group.area_unit, clocked=group.clocked)
    has_overlay = any(entry.made.overlay_luts for entry in group.entries)
    for entry in group.entries:
        made, long, sustained = entry.made, entry.point.load(operation, LONG), entry.sustained(operation)
        batch = entry.point.load(operation, SUSTAINED_BYTES, batch=True)
        yield {
            "Configuration": entry.name,
            "Variant": sustained.variant if sustained and variants - {"Ascon-AEAD128"} else None,
            "Core " * has_overlay + group.area_unit: entry.area,
            "Overlay LUTs": made.overlay_luts,
            "Flip-flops": made.flip_flops,
            "BRAMs": made.brams or None,
            "DSPs": made.dsps or None,
            "Levels": made.levels,
            "MHz": made.met_mhz,
            "pJ/bit": made.pj_per_bit,
            "Clocks per block": clocks_per_block(entry, operation),
            f"{group.unit}, one long message": entry.rate(long) if long else None,
            f"{group.unit}, {SUSTAINED_BYTES:,} B batch": entry.rate(batch) if batch else None,
            per_area: scale * entry.rate(sustained) / entry.area if sustained else None,
            "Pareto front": "yes" if entry.name in front else "",
        }


def peer_table() -> Table:
    rows: Iterator[dict[str, Cell]] = (
        {
            "Core": peer.label,
            "Source": peer.source,
            "Algorithms": peer.algorithms,
            "LUTs": peer.luts,
            "Levels": peer.levels,
            "Clocks per block": peer.clocks_per_block,
            "bit/clock per 1000 LUTs": peer.efficiency,
            "ECP5 MHz, one seed": peer.ecp5_mhz,
            "Mbit/s per LUT4": peer.mbit_per_s_per_lut4,
        }
        for peer in peers.PEERS
    )
    source = (
        "Register-level designs at these commits, recorded once with the same Yosys and nextpnr commands. They were "
        "measured as they ship, with no module boundaries, and routed with seed 1 only. r is rounds per clock and d "
        "the masking order. Ascon-128 has two thirds of AEAD128's rate. Other cores exist that were not measured. "
        "The limit in the plots is a bare round: 640 LUTs for 16 bits per clock."
    )
    return Table.of("peers", rows, source)


def _measured(study: Study) -> list[Entry]:
    """Each configuration once for each source of its RTL, which is all that its clocks depend on."""
    entries = (entry for group in reversed(study.groups) for entry in group.entries if not entry.is_own)
    return sorted(
        {(e.name, e.point.task.rtl): e for e in entries}.values(),
        key=lambda e: (e.point.task.rtl, e.made.area_unit, e.area),
    )


def rtl_name(entry: Entry) -> str:
    return entry.name + " (Vitis RTL)" * (entry.point.task.rtl == "vitis")


def size_curve(entry: Entry, operation: Operation, *, batch: bool, scale: float = 1) -> list[tuple[float, float]]:
    loads = (load for load in entry.point.loads if load.operation == operation and (load.messages > 1) == batch)
    positioned = ((LONG_POSITION if load.size == LONG else load.size, load) for load in loads)
    return sorted((size, scale * load.bits_per_clock) for size, load in positioned if isinstance(size, int))


def size_ticks(sizes: Sequence[int]) -> dict[float, str]:
    """Sizes that are too close for two labels get one."""
    ticks: dict[float, str] = {LONG_POSITION: "long"}
    for size in sorted(sizes, key=lambda size: size not in (16, 64, SUSTAINED_BYTES)):
        if all(max(size / other, other / size) > 2.2 for other in ticks):
            ticks[size] = f"{size:,}"
    return ticks


def _size_panels(entries: Sequence[Entry], operation: Operation) -> list[Panel]:
    """The presets if there are many points. Those whose lines would hide each other take turns along one."""
    presets = [entry for entry in entries if entry.is_preset]
    alike: list[list[Entry]] = []

    def rates(entry: Entry) -> list[float]:
        return [rate for batch in (False, True) for _, rate in size_curve(entry, operation, batch=batch)]

    def coincide(first: Entry, second: Entry) -> bool:
        return all(
            math.isclose(*pair, rel_tol=0.05)
            for pair in itertools.zip_longest(rates(first), rates(second), fillvalue=0)
        )

    chosen = presets if len(entries) > _MOST_LINES and len(presets) > 3 else entries
    for entry in chosen[:: math.ceil(len(chosen) / _MOST_LINES)]:
        if line := next((line for line in alike if coincide(line[0], entry)), None):
            line.append(entry)
        else:
            alike.append([entry])
    turns = [(entry, (turn, len(line))) for line in alike for turn, entry in enumerate(line)]
    return [
        Panel(title, [Series(rtl_name(e), size_curve(e, operation, batch=batch), e.style, turn=t) for e, t in turns])
        for title, batch in (("One message at a time", False), ("Batches", True))
    ]


def message_size(study: Study) -> Section | None:
    entries, sizes, operation = _measured(study), study.sizes(), study.groups[0].operation
    if not any(entry.sustained(operation) for entry in entries):
        return None
    parts = _size_panels([entry for entry in entries if entry.sustained(operation)], operation)
    source = (
        f"{simulation(entries)}, through the Python API, framing included and with no associated data. A batch is "
        "one call with 256 messages, and the mix is 1,200 packets of 64, 576 and 1,500 bytes in the ratio 7:4:1. "
        "A long message has 64 KiB. Slow cores get less work. Cores within 5% of each other share a line."
        f"{_packet_method(entries)}"
    )
    figure = plots.by_size(parts, f"{operation.upper()} payload, bit/clock", size_ticks(sizes))
    blocks: list[Block] = [Picture("throughput-size", "Throughput against message size", figure, source)]
    operations: tuple[tuple[Operation, str], ...] = (("aead", "AEAD"), ("hash", "Hash"))
    for kind, title in operations:
        rows = [_size_row(entry, kind, sizes) for entry in entries if entry.sustained(kind)]
        if rows:
            blocks += [Subheading(f"{title}, in bit/clock"), Table.of(f"sizes-{kind}", rows, source)]
    return Section("Throughput against message size", blocks)


def _size_row(entry: Entry, operation: Operation, sizes: Sequence[int]) -> dict[str, Cell]:
    point = entry.point
    shortest, long = point.load(operation, 16), point.load(operation, LONG)
    row: dict[str, Cell] = {"Configuration": rtl_name(entry)}
    if operation == "hash":
        row |= {
            "Variant": sustained.variant if (sustained := entry.sustained(operation)) else None,
            "Clocks per block": clocks_per_block(entry, operation),
        }
    row["Clocks for 16 B"] = shortest.clocks if shortest else None
    for size in sizes:
        row[f"{size_name(size)} single"] = _bits(point.load(operation, size))
        row[f"{size_name(size)} batch"] = _bits(point.load(operation, size, batch=True))
    return row | {"Long single": _bits(long), "Mix batch": _bits(point.load(operation, MIX, batch=True))}


def fresh_bits(config: Config) -> int | str:
    """What the construction draws in one masked round. It is a property of the design, not a measurement."""
    if config.masking == "ti":
        return "4 in each clock" if config.datapath == "serial" else 4
    return 0 if config.guards else 160 * config.order * (config.order + 1)


def masking_table(group: Group, entries: Sequence[Entry]) -> Table:
    def row(entry: Entry) -> dict[str, Cell]:
        load, verdict, bare = entry.sustained("aead"), entry.point.leakage, entry.made.luts_without_generator
        return {
            "Configuration": entry.name,
            "Order": entry.config.order,
            group.area_unit: entry.area,
            "LUTs without generator": bare,
            "Flip-flops": entry.made.flip_flops,
            "Levels": entry.made.levels,
            "Clocks per block": clocks_per_block(entry, "aead"),
            ratio(group.area_unit)[0]: efficiency(load, entry.area, group.area_unit),
            "The same without generator": efficiency(load, bare),
            "Fresh bits per round": fresh_bits(entry.config),
            "Leakage check": str(verdict or "not run"),
        }

    has_ring = any(entry.config.interleave > 1 for entry in entries)
    batch = f"The throughput of an interleaved core is for a batch of {SUSTAINED_BYTES:,}-byte packets. " * has_ring
    source = (
        f"Area: {group.source}. Clocks: {simulation(entries)}, for one long message. {batch}"
        "Without the generator, Trivium is "
        "replaced by a port. Fresh bits are the construction's, for a masked round; sharing the inputs takes more. "
        "The checks are those of ascon-hls leakage, on a netlist: nothing was measured on a device. "
        "Leveled cores do not mask the message blocks, and guards are experimental."
    )
    ordered = sorted(entries, key=lambda entry: (entry.config.order, entry.area))
    return Table.of("masking", map(row, ordered), source)


def gadget_table(group: Group) -> Table:
    unit, _ = ratio(group.area_unit)

    def rows() -> Iterator[dict[str, Cell]]:
        for entry in sorted(group.entries, key=lambda entry: entry.config.order):
            if entry.config.gadget and (separate := group.find(entry.config.replace(gadget=False))):
                ratios = [
                    efficiency(e.point.load("aead", LONG), e.area, group.area_unit) or 0 for e in (entry, separate)
                ]
                yield {
                    "Order": entry.config.order,
                    "Partition": entry.config.partition,
                    f"{group.area_unit}, gadget": entry.area,
                    f"{group.area_unit}, separate": separate.area,
                    f"{unit}, gadget": ratios[0],
                    f"{unit}, separate": ratios[1],
                    "Better": "gadget" if ratios[0] > ratios[1] else "separate",
                }

    source = f"Area: {group.source}, with the generator. Clocks: RTL simulation, for one long message."
    return Table.of("gadget", rows(), source)


def masking(study: Study) -> Section | None:
    group = max(study.groups, key=lambda group: sum(entry.config.shares > 1 for entry in group.entries))
    masked = sorted(
        (e for e in group.entries if e.config.shares > 1 and not e.is_own), key=lambda entry: entry.config.order
    )
    if not masked:
        return None
    plain = filter(None, [group.find(Config())])
    single = [entry for entry in masked if entry.config.interleave == 1] or masked  # One message cannot fill a ring.
    shown = single[:: math.ceil(len(single) / _MOST_BARS)]
    figure = plots.masking([*plain, *shown], group.area_unit)
    table = masking_table(group, masked)
    blocks: list[Block] = [Picture("masking", "The cost of masking by order", figure, table.source), table]
    if (gadgets := gadget_table(group)).rows:
        blocks += [Subheading("The reconfigurable gadget against a separate plain datapath"), gadgets]
    return Section("The cost of masking", blocks)
