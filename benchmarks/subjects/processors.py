"""The C library on its simulated processors, beside AES-GCM and two published studies. `make processors` runs it."""

from __future__ import annotations

import argparse
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ascon_hls import Decrypt, Encrypt, Hash
from ascon_hls import open as open_device
from ascon_hls.errors import Error
from ascon_hls.explore.report import build, plots
from ascon_hls.explore.report.document import Picture, Section
from ascon_hls.explore.report.tables import Cell, Table, number
from ascon_hls.explore.sweep import results
from ascon_hls.spec.firmware import c_name
from ascon_hls.spec.variants import key_size, variant
from ascon_hls.targets import ultrascale
from ascon_hls.targets.records import Record
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from firmware.rig import BACKENDS, jobs, peers, simulated
from firmware.rig.atmega import Atmega
from firmware.rig.cv32e40x import UNITS, Cv32e40x
from firmware.rig.script import Call, Script
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from pydantic import TypeAdapter

from benchmarks import verdicts
from benchmarks.verdicts import Target

SIZES = (16, 128, 1536)
AEAD, HASH = "Ascon-AEAD128", "Ascon-Hash256"
_FILE = "processors.json"
_STUDY_JOB = "Ascon-128a, 16 B of associated data"
_V12 = {"avr": ("Ascon-128a", "Ascon-128", "Ascon-80pq"), "mmio": ()}
_PANELS = ("Cycles to encrypt, on a log scale", "Flash, bytes", "RAM, bytes", "LUTs")
_GREY = "#666666"

# Back end, algorithm, cycles on 128 bytes, and LUTs.
_BOUNDS = (
    ("cvxif", AEAD, 280, 1150),
    ("cvxif", HASH, 360, None),
    ("cvxif-bru", AEAD, 6500, 230),
    ("mmio", AEAD, 380, 1300),
    ("avr", AEAD, 115_000, None),
)
_AVR_FLASH = 3000

_CHIMERA = "Published: Dolmeta et al., on X-HEEP; Vivado"
_ARDUINO = "Published: Sarasa Laborda et al., on a Mega 2560"
# Whose figure it is, our back end of the same kind, the algorithm, bytes, cycles and LUTs.
_PUBLISHED = (
    (_CHIMERA, "rv32", "Ascon-128a", 128, 18_067, None),
    (_CHIMERA, "cvxif-bru", "Ascon-128a", 128, 12_705, 573),
    (_CHIMERA, "cvxif", "Ascon-128a", 128, 6_072, 1_321),
    (_ARDUINO, "avr", "Ascon-128a, 8 or 16 B of associated data", 16, 203_376, None),
)


class Row(Record):
    """One size of one algorithm on one back end. `cycles` is for encrypting or hashing."""

    backend: str
    algorithm: str
    bytes: int
    cycles: int
    decrypt_cycles: int | None = None
    flash_bytes: int
    ram_bytes: int
    luts: int | None = None
    tools: str


def _calls(machine: Atmega | Cv32e40x, cases: list[tuple[jobs.Job, bytes]], peer: str = "") -> list[Call]:
    """No figure counts unless its result is right."""
    script = Script(machine)
    outcomes = [jobs.whole(script, job, in_place=bool(peer), name=peer) for job, _ in cases]
    script.run()
    if [outcome.result() for outcome in outcomes] != [right for _, right in cases]:
        raise Error(f"{peer or cases[0][0].variant} gave a wrong result on the back end {machine.backend}")
    return [outcome.calls[0] for outcome in outcomes]


def _area(backend: str, name: str) -> ultrascale.Area | None:
    if backend == "mmio":
        return ultrascale.area(backend if name == AEAD else UNITS["peripheral"])
    return ultrascale.area(backend) if backend in UNITS.values() else None


def _ours(backend: str, name: str, associated: int = 0) -> Iterator[Row]:
    machine, facts, data = simulated(backend), variant(name), random.Random(0).randbytes
    inputs = data(key_size(name)), data(16), data(associated)
    prefix = c_name(facts)
    size = machine.footprint([f"{prefix}_encrypt", f"{prefix}_decrypt"] if facts.key_bytes else [prefix])
    area = _area(backend, name)
    with open_device("sim", "all") as reference:
        for message in map(data, SIZES):
            cases: list[tuple[jobs.Job, bytes]]
            if facts.key_bytes:
                cases = [(Encrypt(*inputs, message, name), sealed := reference.encrypt(*inputs, message, name))]
                cases += [(Decrypt(*inputs, sealed), message)] * (name == AEAD)
            else:
                cases = [(Hash(message, name), reference.hash(message, name))]
            calls = _calls(machine, cases)
            yield Row(
                backend=backend,
                algorithm=_STUDY_JOB if associated else name,
                bytes=len(message),
                cycles=calls[0].cycles,
                decrypt_cycles=calls[1].cycles if calls[1:] else None,
                flash_bytes=size.flash,
                ram_bytes=size.static_ram + max(call.stack for call in calls),
                luts=area.luts if area else None,
                tools="; ".join([machine.versions(), *([area.tool] if area else [])]),
            )


def _aes(backend: str, kind: str) -> Iterator[Row]:
    machine, data = peers.machine_with_aes(backend, kind), random.Random(0).randbytes
    key, nonce, size = data(16), data(16), machine.footprint(["aes_gcm_encrypt"])
    for message in map(data, SIZES):
        sealed = AESGCM(key).encrypt(nonce[:12], message, None)
        [call] = _calls(machine, [(Encrypt(key, nonce, b"", message), sealed)], "aes_gcm")
        yield Row(
            backend=backend,
            algorithm=f"AES-128-GCM, {kind}",
            bytes=len(message),
            cycles=call.cycles,
            flash_bytes=size.flash,
            ram_bytes=size.static_ram + call.stack,
            tools=f"{machine.versions()}; BearSSL {peers.bearssl()[0]}",
        )


def run(options: argparse.Namespace) -> list[Row]:
    rows: list[Row] = []
    for backend in BACKENDS:
        for name in (AEAD, HASH, *_V12.get(backend, ("Ascon-128a",))):
            rows += _ours(backend, name)
        if backend == "avr":
            rows += _ours(backend, "Ascon-128a", associated=16)
        if backend in ("rv32", "avr"):
            rows += (row for kind in peers.KINDS for row in _aes(backend, kind))
    save(rows, options.build)
    with plots.style():
        parts = sections(options.build)
        for name, svg in build.draw(parts).items():
            results.write(options.build / f"{name}.svg", svg)
    results.write(options.build / "processors.md", build.markdown(parts))
    return rows


def find(rows: list[Row], backend: str, algorithm: str, size: int = 128) -> Row:
    return next(row for row in rows if (row.backend, row.algorithm, row.bytes) == (backend, algorithm, size))


def targets(rows: list[Row]) -> list[Target]:
    found = []
    for backend, algorithm, cycles, luts in _BOUNDS:
        row = find(rows, backend, algorithm)
        figure = f"{algorithm}, cycles on 128 B{', the slower direction' * bool(row.decrypt_cycles)}"
        found.append(Target(backend, figure, max(row.cycles, row.decrypt_cycles or 0), "at most", cycles))
        found += [Target(backend, "LUTs", row.luts, "at most", luts)] if luts else []
    return [
        *found,
        Target("avr", f"{AEAD}, bytes of flash", find(rows, "avr", AEAD).flash_bytes, "at most", _AVR_FLASH),
    ]


def _records(rows: list[Row]) -> Iterator[dict[str, Cell]]:
    for backend in BACKENDS:
        for algorithm in dict.fromkeys(row.algorithm for row in rows if row.backend == backend):
            sized = [find(rows, backend, algorithm, size) for size in SIZES]
            yield {
                "Back end": backend,
                "Algorithm": algorithm,
                **{f"Cycles, {row.bytes:,} B": row.cycles for row in sized},
                "To decrypt 128 B": find(rows, backend, algorithm).decrypt_cycles,
                "Flash, B": sized[0].flash_bytes,
                "RAM, B": max(row.ram_bytes for row in sized),
                "LUTs": sized[0].luts,
                "Figures": "Measured, BearSSL" if algorithm.startswith("AES") else "Measured",
            }
        for whose, kind, algorithm, size, cycles, luts in _PUBLISHED:
            if kind == backend:
                cells = {f"Cycles, {size:,} B": cycles, "LUTs": luts, "Figures": whose}
                yield {"Back end": f"theirs, like {backend}", "Algorithm": algorithm, **cells}


def _table(rows: list[Row]) -> Table:
    used = "; ".join(dict.fromkeys(tool for row in rows for tool in row.tools.split("; ")))
    source = (
        f"{used}. A figure is for one whole call, with aligned buffers and no wait states. "
        "avr is an ATmega2560, and the others are a CV32E40X. Published figures are the papers' own, from other "
        "systems and tools. docs/use/firmware.md has the method."
    )
    return Table.of("processors", _records(rows), source)


@dataclass(frozen=True)
class _Bar:
    label: str
    color: str
    figures: tuple[int | None, ...]  # By _PANELS.
    published: bool = False


def _measured(row: Row) -> _Bar:
    color = _GREY if row.algorithm.startswith("AES") else plots.color(BACKENDS.index(row.backend))
    return _Bar(f"{row.backend}: {row.algorithm}", color, (row.cycles, row.flash_bytes, row.ram_bytes, row.luts))


def _bars(rows: list[Row], backends: tuple[str, ...], size: int) -> Iterator[_Bar]:
    """A published figure follows ours for the same job."""
    for backend in backends:
        shown = (_STUDY_JOB,) if size == 16 else (AEAD, "AES")
        yield from (
            _measured(row)
            for row in rows
            if (row.backend, row.bytes) == (backend, size) and row.algorithm.startswith(shown)
        )
        for whose, kind, _, published_size, cycles, luts in _PUBLISHED:
            if (kind, published_size) == (backend, size):
                if size != 16:
                    yield _measured(find(rows, backend, "Ascon-128a"))
                label = f"{whose.partition(',')[0]}, Ascon-128a"
                yield _Bar(label, plots.color(BACKENDS.index(backend)), (cycles, None, None, luts), published=True)


def _plot(rows: list[Row]) -> Figure:
    groups = {
        "CV32E40X, 128 bytes": list(_bars(rows, ("rv32", "cvxif-bru", "cvxif", "mmio"), 128)),
        "ATmega2560, 128 bytes": list(_bars(rows, ("avr",), 128)),
        "ATmega2560, 16 bytes": list(_bars(rows, ("avr",), 16)),
    }
    figure = Figure(figsize=(11, 6), layout="constrained")
    heights = [len(bars) for bars in groups.values()]
    grid = figure.subplots(
        len(groups), len(_PANELS), sharex="col", sharey="row", height_ratios=heights, width_ratios=(2, 1, 1, 1)
    )
    for panels, (title, bars) in zip(grid, groups.items(), strict=True):
        for column, axes in enumerate(panels):
            for place, bar in enumerate(bars):
                if (value := bar.figures[column]) is not None:
                    style = {"facecolor": "white", "hatch": "////"} if bar.published else {"facecolor": bar.color}
                    axes.bar_label(
                        axes.barh(place, value, 0.7, edgecolor=bar.color, **style), [number(value)], padding=3
                    )
            axes.grid(visible=False)
            axes.tick_params(left=False)
        panels[0].set_title(title, loc="left")
        panels[0].set_yticks(range(len(bars)), [bar.label for bar in bars])
        panels[0].set_ylim(len(bars) - 0.4, -0.6)
    for column, (axes, name) in enumerate(zip(grid[-1], _PANELS, strict=True)):
        most = max(bar.figures[column] or 0 for bars in groups.values() for bar in bars)
        axes.set(
            xlabel=name, xscale="linear" if column else "log", xlim=(0, 1.4 * most) if column else (100, 10 * most)
        )
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.minorticks_off()
    return figure


def tables(rows: list[Row]) -> dict[str, Table]:
    judged = verdicts.table(targets(rows), "The table above.")
    return {"Small processors": _table(rows), "Targets of the small processors": judged}


def save(rows: list[Row], folder: Path) -> None:
    results.write(folder / _FILE, json.dumps([row.model_dump() for row in rows], indent=1) + "\n")


def load(folder: Path) -> list[Row]:
    return TypeAdapter(list[Row]).validate_json((folder / _FILE).read_bytes())


def sections(folder: Path) -> list[Section]:
    rows = load(folder)
    picture = Picture(
        "processors", "Cycles, flash, RAM and LUTs; hatched bars are published figures", _plot(rows), "The table above."
    )
    return [Section("Small processors", [_table(rows), picture])]


def readme(folder: Path) -> str:
    rows = load(folder)
    cycles = {backend: number(find(rows, backend, AEAD).cycles) for backend in BACKENDS}
    return (
        f"On a simulated CV32E40X, the C library encrypts 128 bytes in {cycles['rv32']} cycles in software, in "
        f"{cycles['cvxif']} with the\ncoprocessor, and in {cycles['mmio']} with the peripheral."
    )
