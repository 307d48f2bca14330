"""The C library on its simulated processors, beside AES-GCM, ascon-c and two studies. `make processors` runs it."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import NamedTuple

from ascon_hls.explore.report import build, plots
from ascon_hls.explore.report.document import Picture, Section
from ascon_hls.explore.report.tables import Table, number
from ascon_hls.explore.sweep import results
from ascon_hls.targets import ultrascale
from ascon_hls.targets.interface import Design, Request
from ascon_hls.targets.records import Task
from firmware.rig import BACKENDS
from pydantic import TypeAdapter

from benchmarks import verdicts
from benchmarks.subjects.processors.chart import plot
from benchmarks.subjects.processors.measuring import measure
from benchmarks.subjects.processors.rows import AEAD, COPROCESSORS, HASH, LOADED_JOB, MASKED, SIZES, Row, Unit, find
from benchmarks.subjects.processors.table import full_table, short_table
from benchmarks.verdicts import Target

_FILE, _POINTS_FILE = "processors.json", "coprocessors.json"


class _Bound(NamedTuple):
    """For 128 bytes."""

    backend: str
    algorithm: str
    unit: Unit
    most: int
    luts: int | None = None
    flash: int | None = None


_BOUNDS = (
    _Bound("avr", AEAD, "cycles", 67_110, flash=5000),
    _Bound("cortex-m3", AEAD, "instructions", 6700, flash=2500),
    _Bound("rv32", AEAD, "instructions", 10_671),
    _Bound("cvxif-bru", AEAD, "cycles", 6500, luts=230),
    _Bound("cvxif", AEAD, "cycles", 280, luts=1150),
    _Bound("cvxif", HASH, "cycles", 360),
    _Bound("mmio", AEAD, "cycles", 380, luts=1300),
    _Bound(MASKED, AEAD, "cycles", 600),
    _Bound(MASKED, LOADED_JOB, "cycles", 600),
)


def run(options: argparse.Namespace) -> list[Row]:
    rows = measure()
    save(rows, options.build)
    with plots.style():
        parts = sections(options.build)
        for name, svg in build.draw(parts).items():
            results.write(options.build / f"{name}.svg", svg)
    whole = Section(parts[0].title, [full_table(rows), *parts[0].blocks[1:]])
    results.write(options.build / "processors.md", build.markdown([whole]))
    return rows


def targets(rows: list[Row]) -> list[Target]:
    found = []
    for backend, algorithm, unit, most, luts, flash in _BOUNDS:
        row = find(rows, backend, algorithm)
        counts = [count for count in (row.count(unit), row.decrypt_count(unit)) if count]
        figure = f"{algorithm}, {unit} on 128 B{', the slower direction' * (len(counts) > 1)}"
        found.append(Target(backend, figure, max(counts, default=None), "at most", most))
        found += [Target(backend, "LUTs", row.luts, "at most", luts)] if luts else []
        found += [Target(backend, f"{algorithm}, bytes of flash", row.flash_bytes, "at most", flash)] if flash else []
    return found


def tables(rows: list[Row]) -> dict[str, Table]:
    judged = verdicts.table(targets(rows), "The table above.")
    return {"Small processors": full_table(rows), "Targets of the small processors": judged}


def _point(rows: list[Row], config: str) -> results.Point:
    """A coprocessor's figures as `ascon-hls choose` reads them."""
    task = Task(config=config)
    operations: dict[results.Operation, str] = {"aead": AEAD, "hash": HASH}
    loads = [
        results.Load(operation=operation, variant=name, size=size, messages=1, payload_bytes=size, clocks=cycles)
        for operation, name in operations.items()
        for size in SIZES
        if (cycles := find(rows, config, name, size).cycles)
    ]
    return results.Point(
        task=task,
        status="ok",
        known_answers=True,
        simulator=f"{find(rows, config, AEAD).tools.partition(',')[0]}, whole calls on a CV32E40X",
        loads=loads,
        implementations=[*ultrascale.UltraScale().measure(Design.of(config), Request(task))],
    )


def save(rows: list[Row], folder: Path) -> None:
    results.write(folder / _FILE, json.dumps([row.model_dump() for row in rows], indent=1) + "\n")
    points = [_point(rows, config) for config in COPROCESSORS]
    results.write(folder / _POINTS_FILE, results.Results(points=points).model_dump_json(indent=1) + "\n")


def load(folder: Path) -> list[Row]:
    return TypeAdapter(list[Row]).validate_json((folder / _FILE).read_bytes())


def sections(folder: Path) -> list[Section]:
    rows = load(folder)
    picture = Picture(
        "processors", "Speed, flash, RAM and LUTs; hatched bars are the figures of others", plot(rows), "As above."
    )
    return [Section("Small processors", [short_table(rows), picture])]


def readme(folder: Path) -> str:
    rows = load(folder)
    cycles = {backend: number(find(rows, backend, AEAD).cycles) for backend in BACKENDS}
    return (
        f"On a simulated CV32E40X, the C library encrypts 128 bytes in {cycles['rv32']} cycles in software, in "
        f"{cycles['cvxif']} with the\ncoprocessor, and in {cycles['mmio']} with the peripheral."
    )
