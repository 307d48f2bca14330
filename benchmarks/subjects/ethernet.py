"""The Ethernet encryptor: whether it keeps the line rate, its latency, and its area."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path

from ascon_hls import ethernet
from ascon_hls.config import Config, parse
from ascon_hls.explore.report.document import Block, Section, Subheading
from ascon_hls.explore.report.tables import Cell, Table
from ascon_hls.explore.sweep import results
from ascon_hls.explore.sweep.results import Load, Point
from ascon_hls.rtl.export import ethernet as known
from ascon_hls.rtl.verilate import verilator_version
from ascon_hls.targets import ecp5, ultrascale
from ascon_hls.targets.interface import Design, Request
from ascon_hls.targets.records import Implementation, Record, Task

from benchmarks import ethernet_loads as loads
from benchmarks import verdicts
from benchmarks.ethernet_loads import Outcome
from benchmarks.verdicts import Target

FILE_NAME = "ethernet.json"
#: The line of each preset, and the clock that it needs.
LINES = {"eth1": ("1G", 125), "eth25": ("25G", 390.625), "eth100": ("100G", 322.265625)}
#: LUTs and block RAMs.
BUDGETS = {"eth1": (4500, 8), "eth25": (18_000, 24), "eth100": (54_000, 72)}
JUMBO = ",max_frame=9216"
ROUTED = "eth25"
SHORT, LONGEST = "One frame of 60 B", "One longest frame"
_SEARCH_CLOCKS = 2e6
_BATCH = 200


class Measured(Record):
    version: int = 1
    simulator: str
    #: By configuration, and then by load.
    outcomes: dict[str, dict[str, Outcome]]
    points: list[Point]
    routed: Implementation | None = None

    def mapped(self, preset: str) -> Implementation:
        return next(point.implementations[0] for point in self.points if point.task.config == preset)

    def worst_latency(self, config: str) -> int | None:
        latencies = [outcome.latency for outcome in self.outcomes[config].values()]
        return None if None in latencies else max(filter(None, latencies))


def _outcomes(config: Config) -> dict[str, Outcome]:
    sequences = {
        SHORT: [60],
        LONGEST: [config.max_frame],
        "A run of each size": loads.every_size(config),
        "The sizes shuffled": loads.shuffled(config),
        "IMIX": loads.imix(),
        "A longest frame among short ones": loads.longest_among_runts(config),
        "Waves of long and short frames": loads.ending(config, loads.waves(config)),
        "The worst that a search found": loads.search(config, _SEARCH_CLOCKS),
    }
    with loads.keyed("rtl", config) as end:
        return {name: loads.carry(end, sizes) for name, sizes in sequences.items()}


def _knows_the_answer(preset: str) -> bool:
    with ethernet.open("rtl", preset) as end:
        end.load_stored_key(ethernet.Key(known.KEY, known.SALT, known.SCI, known.ASSOCIATION), 1)
        end.switch()
        return end.protect(known.PLAIN) == list(known.LINE)


def _point(preset: str) -> Point:
    """For `ascon-hls choose`: one direction's rate on a full line, and the area of both."""
    config, task = parse(preset), Task(config=preset)
    with loads.keyed("rtl", config) as end:
        batches = [
            Load(
                operation="aead",
                variant=config.algorithms[0],
                size=size,
                messages=_BATCH,
                payload_bytes=_BATCH * size,
                clocks=loads.carry(end, [size] * (_BATCH + 1)).clocks,
            )
            for size in (64, config.max_frame)
        ]
    return Point(
        task=task,
        status="ok",
        known_answers=_knows_the_answer(preset),
        simulator=verilator_version(),
        loads=batches,
        implementations=list(ultrascale.TARGET.measure(Design.of(preset), Request(task))),
    )


def route() -> Implementation:
    return next(ecp5.TARGET.measure(Design.of(ROUTED), Request(Task(config=ROUTED))))


def run(options: argparse.Namespace) -> Measured:
    names = [preset + frames for frames in ("", JUMBO) for preset in LINES]
    outcomes = {name: _outcomes(parse(name)) for name in names}
    return Measured(simulator=verilator_version(), outcomes=outcomes, points=[*map(_point, LINES)], routed=route())


def targets(measured: Measured) -> list[Target]:
    found = []
    for name, outcomes in measured.outcomes.items():
        found += [
            Target(name, "frames lost", sum(outcome.lost for outcome in outcomes.values()), "at most", 0),
            Target(name, "least load, % of the line", 100 * min(o.load for o in outcomes.values()), "at least", 99.9),
        ]
    for preset, (luts, brams) in BUDGETS.items():
        mapped = measured.mapped(preset)
        found += [
            Target(preset, "LUTs", mapped.luts, "at most", luts),
            Target(preset, "block RAMs", mapped.brams, "at most", brams),
            Target(preset, "levels", mapped.levels, "at most", 5),
        ]
    return [
        *found,
        Target("eth100", "worst latency, clocks", measured.worst_latency("eth100"), "at most", 1100),
        Target(ROUTED, "receiver on an ECP5, MHz", measured.routed.mhz if measured.routed else None),
    ]


def _area(measured: Measured) -> Table:
    rows: Iterator[dict[str, Cell]] = (
        {
            "Preset": preset,
            "Line": line,
            "MHz that it needs": f"{mhz:.6g}",
            "LUTs": measured.mapped(preset).luts,
            "Flip-flops": measured.mapped(preset).flip_flops,
            "Block RAMs": measured.mapped(preset).brams,
            "Levels": measured.mapped(preset).levels,
        }
        for preset, (line, mhz) in LINES.items()
    )
    source = (
        f"{measured.mapped('eth1').tool}, for both directions with their registers and the wrapper. The clocks are "
        "what the line needs, not what was reached: nothing was routed for UltraScale+."
    )
    return Table.of("ethernet-area", rows, source)


def _latency(measured: Measured) -> Table:
    names = dict.fromkeys(load for outcomes in measured.outcomes.values() for load in outcomes)
    columns = {name.replace(JUMBO, ", jumbo"): outcomes for name, outcomes in measured.outcomes.items()}
    rows: list[dict[str, Cell]] = [
        {"Load": load, **{name: outcomes[load].latency for name, outcomes in columns.items()}} for load in names
    ]
    for title, figure in (("Frames offered", "frames"), ("Frames lost", "lost")):
        totals = {name: sum(getattr(o, figure) for o in outcomes.values()) for name, outcomes in columns.items()}
        rows.append({"Load": title, **totals})
    source = (
        f"{measured.simulator}. The most clocks from a frame's first beat in to its first beat out, in the slower "
        "direction. Frames come back to back at the line rate, a MAC's pace takes them, and no input can stall. Sizes "
        "are every one from 14 to 1,518 bytes. Jumbo is max_frame=9216, with every 141st size. IMIX is 60, 590 and "
        "1,514 bytes in the ratio 7:4:1. The search climbs from the waves on the native model, and proves no bound."
    )
    return Table.of("ethernet-latency", rows, source)


def _figures(measured: Measured) -> dict[str, Table]:
    return {"Area": _area(measured), "Latency in clocks, at the line rate": _latency(measured)}


def tables(measured: Measured) -> dict[str, Table]:
    source = f"{measured.simulator} and {measured.mapped('eth1').tool}."
    return {"Targets of the Ethernet encryptor": verdicts.table(targets(measured), source), **_figures(measured)}


def save(measured: Measured, folder: Path) -> None:
    results.write(folder / FILE_NAME, measured.model_dump_json(indent=1, exclude_none=True) + "\n")


def _stored(folder: Path) -> Measured:
    return Measured.model_validate_json((folder / FILE_NAME).read_text())


def sections(folder: Path) -> list[Section]:
    measured = _stored(folder)
    blocks: list[Block] = []
    for title, table in _figures(measured).items():
        blocks += [Subheading(title), table]
    blocks.append("Ascon is serial within a frame. AES-GCM is not, so expect it to have less latency.")
    if routed := measured.routed:
        blocks.append(
            f"On an {routed.part}, the receiver of {ROUTED} takes {routed.luts:,} LUT4s and {routed.brams:g} block "
            f"RAMs of {ecp5.TARGET.block_ram_kbits} Kbit, and routes at {routed.mhz:.0f} MHz ({routed.tool}; "
            f"{routed.note}). {ecp5.TARGET.caveat}"
        )
    return [Section("The Ethernet encryptor", blocks)]


def readme(folder: Path) -> str:
    measured = _stored(folder)
    areas = ", ".join(f"{measured.mapped(preset).luts:,} at {line}" for preset, (line, _) in LINES.items())
    return (
        "In simulation, the Ethernet encryptor keeps the line rate at every frame size, given the MAC's clock.\n"
        f"Its LUTs for both directions are {areas}."
    )
