"""Standard cells: the small cores' targets beside the published designs, and the figures of other presets too."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ascon_hls.config import parse
from ascon_hls.explore.report import hardware, published
from ascon_hls.explore.report.document import Block, Picture, Section
from ascon_hls.explore.report.study import Entry, Study
from ascon_hls.explore.report.tables import Table
from ascon_hls.explore.sweep import results
from ascon_hls.targets.asic.target import STAGE
from ascon_hls.targets.records import Task
from ascon_hls.toolchain import sources

from benchmarks import docs, stored_points, verdicts
from benchmarks.verdicts import Target

#: The most kGE for each preset, and the published design of its kind if there is one.
GOALS = {
    "mmio": (11, published.ONE_ROUND),
    "mmio-alu": (6.5, published.ALU),
    "mmio-serial": (4.5, published.SERIAL),
    "mmio-ti-serial": (12, published.THRESHOLD_SERIAL),
    "mmio-masked1": (40, None),
    "mmio-masked1,guards=true": (29, None),
}
#: Plotted beside them. Larger cores take minutes to map and to check.
OTHERS = ("masked1", "fast", "compact", "tiny")

_FILE = "asic.json"
_FEWEST_LUTS = "mmio-serial"
# A block has eight rounds, and eight APB accesses of two clocks each.
_ROUNDS, _BUS_CLOCKS = 8, 16


def _tasks() -> Iterator[Task]:
    for name in (*OTHERS, *GOALS):
        chosen = ("asic", "ultrascale") if name in GOALS else ("asic",)
        yield Task(config=name, target=chosen, leakage="short" if parse(name).shares > 1 else None)


def run(options: argparse.Namespace) -> Study:
    stored = (options.docs or sources.root() / "docs") / docs.FOLDER / _FILE
    return Study(stored_points.refresh([*_tasks()], stored, options.build / "asic", options), [])


def _entry(study: Study, name: str, stage: str = STAGE) -> Entry | None:
    group = study.group(stage)
    return next((entry for entry in group.entries if entry.name == name), None) if group else None


def targets(study: Study) -> list[Target]:
    found = []
    for name, (bound, design) in GOALS.items():
        entry = _entry(study, name)
        peer = f"{design.kge} {design.paper.name}, {design.label}" if design else None
        found.append(Target(name, f"kGE, {STAGE}", entry.area if entry else None, "at most", bound, peer=peer))
        per_block = hardware.clocks_per_block(entry, "aead") if entry else None
        if name == "mmio":
            found.append(Target(name, "clocks per block, with the bus", per_block, "at most", _ROUNDS + _BUS_CLOCKS))
            energy = entry.made.pj_per_bit if entry else None
            found.append(Target(name, f"pJ/bit on 1,536 bytes, {STAGE}", energy, "at most", 1.1))
        elif design and design.clocks_per_round:
            per_round = per_block and per_block / _ROUNDS
            found.append(Target(name, "clocks per round, with the bus", per_round, "at most", design.clocks_per_round))
        if name == _FEWEST_LUTS:
            mapped = _entry(study, name, "synthesis")
            found.append(Target(name, "LUTs on UltraScale+", mapped.luts if mapped else None, "at most", 300))
    for point in study.points:
        if point.task.leakage:
            failed = int(not point.leakage.passed) if point.leakage else None
            found.append(Target(point.task.config, "leakage checks failed on the cells", failed, "at most", 0))
    return found


def tables(study: Study) -> dict[str, Table]:
    source = "; ".join(f"{group.title}: {group.tool}" for group in study.groups)
    source += ". The peers' figures are their own, from another library."
    return {"Targets in standard cells": verdicts.table(targets(study), source)}


def save(study: Study, folder: Path) -> None:
    results.write(folder / _FILE, results.Results(points=study.points))


def sections(folder: Path) -> list[Section]:
    study = Study.read([folder / _FILE])
    blocks: list[Block] = ["These come from the target asic, whose method is in docs/build/measuring.md."]
    if group := study.group(STAGE):
        for block in hardware.group_blocks(group):
            blocks.append(replace(block, name=f"asic-{block.name}") if isinstance(block, Picture | Table) else block)
    blocks.append("Masked cores include their generator, except mmio-ti-serial, which has a port in its place.")
    blocks += [f"Leakage check of {point.task.config}: {point.leakage}." for point in study.points if point.leakage]
    if mapped := [entry for name in GOALS if (entry := _entry(study, name, "synthesis"))]:
        counts = ", ".join(f"{entry.luts:,} for {entry.name}" for entry in mapped)
        blocks.append(f"LUTs on UltraScale+: {counts} ({mapped[0].made.tool}).")
    return [Section("Standard cells", blocks)]


def readme(folder: Path) -> str:
    study = Study.read([folder / _FILE])
    areas = [f"{entry.area:.2f} for `{name}`" for name in GOALS if (entry := _entry(study, name))]
    return f"In Nangate45 cells, before layout, the peripheral's area in kGE is\n{', '.join(areas)}."
