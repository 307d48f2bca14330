"""The sections that set the accelerator beside software, as a projection and as measured on a board."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from ascon_hls.explore.report import board, hardware, plots
from ascon_hls.explore.report.document import Block, Picture, Section, Subheading
from ascon_hls.explore.report.plots import Panel, Series
from ascon_hls.explore.report.software import A53_CYCLES_PER_BYTE, A53_MBIT_PER_S, A53_MHZ, LONG_BYTES, Software
from ascon_hls.explore.report.study import SUSTAINED_BYTES, Entry, Study, size_name
from ascon_hls.explore.report.tables import Cell, Table
from ascon_hls.explore.sweep.results import LONG, Size
from ascon_hls.targets.records import SIZES

_A53 = "C Ascon-128a, Cortex-A53"
_USUAL = ("compact", "line-rate", "packet8")
_WORKS = (*itertools.product((64, SUSTAINED_BYTES), (False, True)), (LONG_BYTES, False))
_PAYS = (
    "A call goes no faster than its host or its fabric. Offloading pays where the slower of the two is more than 1 "
    'times a library. The last column is the clock from which it beats the fastest; "never" means that the host is '
    "too slow."
)
_PAYS_SOURCE = (
    "A projection and an upper bound: host and fabric overlap fully, and the DMA takes no time. The host's rate is "
    "that of one whole encrypt or encrypt_many, less the time inside the core. A board's processor is slower, for host "
    "and libraries alike."
)


def _accelerators(study: Study, chosen: Sequence[Entry]) -> list[Entry]:
    """The designer's answer and a few presets, or failing those the fastest point."""
    group = study.groups[0]
    usual = [entry for name in _USUAL for entry in group.entries if entry.name == name]
    fastest = [entry for entry, _ in sorted(group.rates(), key=lambda pair: pair[1]) if not entry.is_own][-1:]
    entries = {entry.name: entry for entry in [*chosen[:1], *(usual or fastest)]}
    return [entry for entry in entries.values() if entry.sustained("aead")]


def _board_series(runs: Sequence[board.Run], study: Study) -> Iterator[Series]:
    styles = {entry.name: entry.style for group in study.groups for entry in group.entries}
    for run in (run for run in runs if run.made):
        name = run.document.build.config
        encrypting = [m for m in run.measurements if m.operation == "encrypt"]
        same = [m for m in encrypting if m.variant == encrypting[0].variant and m.message_bytes <= LONG_BYTES]
        for batch, work in ((True, "batches"), (False, "one message")):
            points = sorted((m.message_bytes, m.mbit_per_s) for m in same if m.mbit_per_s and (m.batch > 1) == batch)
            yield Series(f"{name}, {work} (board)", points, styles.get(name, len(styles)), dashed=not batch, heavy=True)


def beside_software(
    study: Study, chosen: Sequence[Entry], timed: Software | None, runs: Sequence[board.Run], mhz: float
) -> Section | None:
    entries = _accelerators(study, chosen)
    if not entries:
        return None
    sourced: list[tuple[Series, str]] = []
    for entry in entries:
        for batch, work in ((True, "batches"), (False, "one message")):
            curve = hardware.size_curve(entry, "aead", batch=batch, scale=mhz)
            origin = f"projection: counted clocks at an assumed {mhz:g} MHz, without the host"
            if host := _host_rates(timed, entry, batch):
                curve = [(size, min(rate, host[size])) for size, rate in curve if size in host]
                origin = f"projection: the slower of the measured host and counted clocks at an assumed {mhz:g} MHz"
            sourced.append((Series(f"{entry.name}, {work} (projected)", curve, entry.style, dashed=not batch), origin))
    libraries = timed.libraries if timed else []
    for style, library in enumerate(libraries, 1):
        series = Series(f"{library.name} (measured)", sorted(library.mbit_per_s.items()), style, foreign=True)
        sourced.append((series, f"measured: {library.version}"))
    published = f"published: {A53_CYCLES_PER_BYTE} cycles per byte, at an assumed {A53_MHZ:,} MHz"
    sourced.append((Series(f"{_A53} (published)", [(LONG_BYTES, A53_MBIT_PER_S)], 0), published))
    reference = len(sourced) - 1
    sourced += [(series, "measured on a board") for series in _board_series(runs, study) if series.points]

    source = (
        f"Projected lines are counted clocks at an assumed {mhz:g} MHz, with no time for the DMA; no board ran them. "
        "The Cortex-A53 figure is the Ascon designers', from eBACS, for optimized C on long messages."
    )
    if timed:
        source += f" Software was timed on one core of {timed.machine}, with one key and one call per message."
    if timed and timed.hosts:
        source += " Where our host is slower than the fabric, a projected line shows its rate."
    else:
        source += " Our host was not timed, so the projected lines are the core alone, and a whole call is slower."
    lines = [series for series, _ in sourced]
    across = [(size, A53_MBIT_PER_S) for size in (SIZES[0], LONG_BYTES)]
    lines[reference] = Series(f"{_A53}, long (published)", across, 0, bare=True, foreign=True)
    panel = Panel(f"Encryption, with the accelerator projected at {mhz:g} MHz", lines)
    figure = plots.by_size([panel], "Mbit/s", hardware.size_ticks(SIZES))
    columns = {**{size_name(size): size for size in SIZES}, "long": LONG_BYTES}
    rows: Iterator[dict[str, Cell]] = (
        {
            "Implementation": series.label.rpartition(" (")[0],
            **{f"Mbit/s, {title}": dict(series.points).get(size) for title, size in columns.items()},
            "Source": origin,
        }
        for series, origin in sourced
    )
    blocks: list[Block] = [
        Picture("software", "Software beside the accelerator", figure, source),
        Table.of("software", rows, source),
    ]
    if timed and (pays := Table.of("break-even", _break_even(entries, timed, mhz), _PAYS_SOURCE)).rows:
        blocks += [Subheading("Where offloading pays"), _PAYS, pays]
    return Section("Software beside hardware", blocks)


def without_repeats(section: Section) -> Section:
    """For a page that gives the cores' own rates elsewhere. Our rows and the fabric's rate follow from those."""
    blocks: list[Block] = []
    for block in section.blocks:
        if isinstance(block, Table) and block.name == "software":
            block = block.cut(rows=[row[0] for row in block.rows if not str(row[-1]).startswith("projection")])
        elif isinstance(block, Table):
            block = block.cut([title for title in block.columns if title.startswith(("Fabric", "Slower", "Times py"))])
        blocks.append(block)
    return Section(section.title, blocks)


def _host_rates(timed: Software | None, entry: Entry, batch: bool) -> dict[float, float]:
    host = timed.host(entry.config) if timed else None
    return dict((host.batch if batch else host.single).items()) if host else {}


def _break_even(entries: Sequence[Entry], timed: Software, mhz: float) -> Iterator[dict[str, Cell]]:
    for entry, (size, batch) in itertools.product(entries, _WORKS):
        work: Size = LONG if size == LONG_BYTES else size
        load, host = entry.point.load("aead", work, batch=batch), _host_rates(timed, entry, batch).get(size)
        if not (load and host and timed.libraries):
            continue
        fabric = mhz * load.bits_per_clock
        rivals = {library.name: library.mbit_per_s[size] for library in timed.libraries}
        fastest = max(rivals.values())
        yield {
            "Configuration": entry.name,
            "Work": f"{size_name(work)} {'batch' if batch else 'single'}",
            "Host, Mbit/s": host,
            f"Fabric at {mhz:g} MHz, Mbit/s": fabric,
            "Slower": "host" if host < fabric else "fabric",
            **{f"Times {name}": min(host, fabric) / rate for name, rate in rivals.items()},
            "Pays from, MHz": fastest / load.bits_per_clock if host > fastest else "never",
        }


def on_boards(runs: Sequence[board.Run]) -> Section | None:
    if not runs:
        return None
    blocks: list[Block] = []
    for number, run in enumerate(runs, 1):
        document, made = run.document, run.made
        if made is None:
            blocks.append(f"{run.name} is not merged: {run.refusal}.")
            continue
        rows: list[dict[str, Cell]] = [
            {
                "Variant": m.variant,
                "Operation": m.operation,
                "Message bytes": m.message_bytes,
                "Messages per call": m.batch,
                "Microseconds per call": m.seconds and 1e6 * m.seconds,
                "Mbit/s": m.mbit_per_s,
                "Mbit/s per core LUT": m.mbit_per_s / made.luts if m.mbit_per_s and made.luts else None,
                "Mbit/s per overlay LUT": m.mbit_per_s / made.overlay_luts
                if m.mbit_per_s and made.overlay_luts
                else None,
            }
            for m in sorted(run.measurements, key=lambda m: (m.variant, m.operation, m.message_bytes, m.batch))
        ]
        clock = f" at {document.clock_mhz:.1f} MHz" if document.clock_mhz else ""
        counts = {"core": made.luts, "whole overlay": made.overlay_luts}
        blocks += [
            Subheading(f"{document.build.config} on {document.host.board or made.part}{clock}"),
            f"Build {made.build_id}." + "".join(f" The {part} has {n:,} LUTs." for part, n in counts.items() if n),
            Table.of(f"board-{number}", rows, f"Wall time of the Python call ({run.name}). Area: {made.tool}."),
        ]
    return Section("Measured on a board", blocks)
