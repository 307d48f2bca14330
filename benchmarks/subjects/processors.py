"""The C library on its simulated processors, beside AES-GCM, ascon-c and two studies. `make processors` runs it."""

from __future__ import annotations

import argparse
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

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
from ascon_hls.targets.interface import Design, Request
from ascon_hls.targets.records import Record, Task
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from firmware.rig import BACKENDS, Simulated, jobs, peers, simulated
from firmware.rig.cv32e40x import MASKS, UNITS, with_peripheral
from firmware.rig.script import Call, Script
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from pydantic import TypeAdapter

from benchmarks import verdicts
from benchmarks.verdicts import Target

SIZES = (16, 128, 1536)
AEAD, HASH = "Ascon-AEAD128", "Ascon-Hash256"
Unit = Literal["cycles", "instructions"]

_FILE, _POINTS_FILE = "processors.json", "coprocessors.json"
_MASKED = "mmio-masked1"
#: The library's back ends, and `mmio` once more with a masked peripheral.
_MEASURED = (*BACKENDS, _MASKED)
_COPROCESSORS = ("cvxif", "cvxif-bru")
_STUDY_JOB = "Ascon-128a, 16 B of associated data"
_LOADED_JOB = "Ascon-AEAD128, loaded key"
_V12 = {"avr": ("Ascon-128a", "Ascon-128", "Ascon-80pq"), "mmio": ()}
_PANELS = ("To encrypt, on a log scale", "Flash, bytes", "RAM, bytes", "LUTs")
_GREY = "#666666"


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
    _Bound(_MASKED, AEAD, "cycles", 600),
    _Bound(_MASKED, _LOADED_JOB, "cycles", 600),
)


class _Theirs(NamedTuple):
    """A figure that this benchmark does not measure, and our back end of the same kind."""

    whose: str
    backend: str
    algorithm: str
    size: int
    unit: Unit
    figure: int
    luts: int | None = None


_ASCON_C, _CHIMERA, _ARDUINO = "ascon-c, recorded once", "Dolmeta et al., published", "Sarasa Laborda et al., published"
_THEIRS = (
    _Theirs(_ASCON_C, "avr", AEAD, 128, "cycles", 67_110),
    _Theirs(_ASCON_C, "cortex-m3", AEAD, 128, "instructions", 7229),
    _Theirs(_ASCON_C, "rv32", AEAD, 128, "instructions", 10_671),
    _Theirs(_CHIMERA, "rv32", "Ascon-128a", 128, "cycles", 18_067),
    _Theirs(_CHIMERA, "cvxif-bru", "Ascon-128a", 128, "cycles", 12_705, 573),
    _Theirs(_CHIMERA, "cvxif", "Ascon-128a", 128, "cycles", 6072, 1321),
    _Theirs(_ARDUINO, "avr", "Ascon-128a, 8 or 16 B of associated data", 16, "cycles", 203_376),
)


def _units(backend: str) -> tuple[Unit, ...]:
    if backend == "cortex-m3":
        return ("instructions",)
    return ("cycles", "instructions") if backend == "rv32" else ("cycles",)


class Row(Record):
    """One size of one algorithm on one back end. A count is for encrypting or hashing unless its name says so."""

    backend: str
    algorithm: str
    bytes: int
    cycles: int | None
    decrypt_cycles: int | None = None
    instructions: int | None = None
    decrypt_instructions: int | None = None
    flash_bytes: int
    ram_bytes: int
    luts: int | None = None
    tools: str

    def count(self, unit: Unit) -> int | None:
        return self.cycles if unit == "cycles" else self.instructions

    def decrypt_count(self, unit: Unit) -> int | None:
        return self.decrypt_cycles if unit == "cycles" else self.decrypt_instructions


def _counts(backend: str, calls: list[Call]) -> dict[str, int | None]:
    """What the back end's simulator counts, for a call and any decryption after it."""
    return {"cycles": None} | {
        prefix + unit: getattr(call, unit)
        for prefix, call in zip(("", "decrypt_"), calls, strict=False)
        for unit in _units(backend)
    }


def _calls(
    machine: Simulated, cases: list[tuple[jobs.Job, bytes]], peer: str = "", loads_key: bool = False
) -> list[Call]:
    """No figure counts unless its result is right."""
    script = Script(machine)
    script.probe_first()
    if machine.program is MASKS:
        jobs.whole(script, cases[0][0])  # The first job also seeds the peripheral.
    outcomes = [jobs.whole(script, job, in_place=bool(peer), name=peer, loads_key=loads_key) for job, _ in cases]
    script.run()
    if [outcome.result() for outcome in outcomes] != [right for _, right in cases]:
        raise Error(f"{peer or cases[0][0].variant} gave a wrong result on the back end {machine.backend}")
    return [outcome.calls[0] for outcome in outcomes]


def _area(backend: str, name: str) -> ultrascale.Area | None:
    if backend == "mmio":
        return ultrascale.area(backend if name == AEAD else UNITS["peripheral"])
    return ultrascale.area(backend) if backend in (*_COPROCESSORS, _MASKED) else None


def _ours(backend: str, name: str, associated: int = 0, loads_key: bool = False) -> Iterator[Row]:
    machine = with_peripheral(backend, MASKS) if backend == _MASKED else simulated(backend)
    facts, data = variant(name), random.Random(0).randbytes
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
            calls = _calls(machine, cases, loads_key=loads_key)
            yield Row(
                backend=backend,
                algorithm=_STUDY_JOB if associated else _LOADED_JOB if loads_key else name,
                bytes=len(message),
                **_counts(backend, calls),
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
            **_counts(backend, [call]),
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
    rows += (*_ours(_MASKED, AEAD), *_ours(_MASKED, AEAD, loads_key=True))
    save(rows, options.build)
    with plots.style():
        parts = sections(options.build)
        for name, svg in build.draw(parts).items():
            results.write(options.build / f"{name}.svg", svg)
    whole = Section(parts[0].title, [_table(rows), *parts[0].blocks[1:]])
    results.write(options.build / "processors.md", build.markdown([whole]))
    return rows


def find(rows: list[Row], backend: str, algorithm: str, size: int = 128) -> Row:
    return next(row for row in rows if (row.backend, row.algorithm, row.bytes) == (backend, algorithm, size))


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


# ---- Tables


def _record(rows: list[Row], backend: str, algorithm: str, unit: Unit) -> dict[str, Cell]:
    sized = [find(rows, backend, algorithm, size) for size in SIZES]
    return {
        "Code": f"BearSSL, like {backend}" if algorithm.startswith("AES") else backend,
        "Algorithm": algorithm,
        "Unit": unit,
        **{f"{row.bytes:,} B": row.count(unit) for row in sized},
        "To decrypt 128 B": find(rows, backend, algorithm).decrypt_count(unit),
        "Flash": sized[0].flash_bytes,
        "RAM": max(row.ram_bytes for row in sized),
        "LUTs": sized[0].luts,
    }


def _records(rows: list[Row]) -> Iterator[dict[str, Cell]]:
    for backend in _MEASURED:
        for unit in _units(backend):
            algorithms = dict.fromkeys(row.algorithm for row in rows if row.backend == backend)
            yield from (_record(rows, backend, algorithm, unit) for algorithm in algorithms)
            for theirs in _THEIRS:
                if (theirs.backend, theirs.unit) == (backend, unit):
                    cells = {"Unit": unit, f"{theirs.size:,} B": theirs.figure, "LUTs": theirs.luts}
                    yield {"Code": theirs.whose, "Algorithm": theirs.algorithm, **cells}


def _source(rows: list[Row]) -> str:
    used = "; ".join(dict.fromkeys(tool for row in rows for tool in row.tools.split("; ")))
    return (
        f"{used}. One whole call, on an ATmega2560, a Cortex-M3 or a CV32E40X. Others' figures follow our back end of "
        "the same kind. docs/use/firmware.md has the method."
    )


def _table(rows: list[Row]) -> Table:
    return Table.of("processors", _records(rows), _source(rows))


def _short_table(rows: list[Row]) -> Table:
    """Ascon-AEAD128 on 128 bytes, and what it is compared with. The plot has more."""
    shown = ("Code", "Algorithm", "Unit", "128 B", "1,536 B", "Flash", "RAM", "LUTs")
    records = (
        {column: record.get(column) for column in shown}
        for record in _records(rows)
        if record["Algorithm"] in (AEAD, _LOADED_JOB)
        or (record["Algorithm"], record["Unit"]) == ("AES-128-GCM, tables", "cycles")
        or (record["Algorithm"], record["Unit"]) == ("Ascon-128a", "cycles")
    )
    return Table.of("processors", records, _source(rows))


# ---- The plot


@dataclass(frozen=True)
class _Bar:
    label: str
    color: str
    figures: tuple[int | None, ...]  # By _PANELS.
    is_theirs: bool = False


def _measured(row: Row, unit: Unit) -> _Bar:
    is_aes = row.algorithm.startswith("AES")
    figures = row.count(unit), row.flash_bytes, row.ram_bytes, row.luts
    color = _GREY if is_aes else plots.color(_MEASURED.index(row.backend))
    return _Bar(f"{'BearSSL' if is_aes else row.backend}: {row.algorithm}", color, figures)


def _bars(rows: list[Row], backends: tuple[str, ...], unit: Unit, size: int = 128) -> Iterator[_Bar]:
    """Their figure follows ours for the same job."""
    for backend in backends:
        ours = [row for row in rows if (row.backend, row.bytes) == (backend, size)]
        yield _measured(find(rows, backend, AEAD if size == 128 else _STUDY_JOB, size), unit)
        for theirs in _THEIRS:
            if (theirs.backend, theirs.size, theirs.unit) == (backend, size, unit):
                if theirs.whose == _CHIMERA:
                    yield _measured(find(rows, backend, theirs.algorithm), unit)
                color = plots.color(_MEASURED.index(backend))
                yield _Bar(theirs.whose, color, (theirs.figure, None, None, theirs.luts), is_theirs=True)
        if (unit, size) == ("cycles", 128):
            yield from (_measured(row, unit) for row in ours if row.algorithm.startswith("AES"))


def _plot(rows: list[Row]) -> Figure:
    groups = {
        "ATmega2560, cycles for 128 bytes": list(_bars(rows, ("avr",), "cycles")),
        "ATmega2560, cycles for 16 bytes": list(_bars(rows, ("avr",), "cycles", 16)),
        "Cortex-M3, instructions for 128 bytes": list(_bars(rows, ("cortex-m3",), "instructions")),
        "RV32IMC, instructions for 128 bytes": list(_bars(rows, ("rv32",), "instructions")),
        "CV32E40X, cycles for 128 bytes": list(_bars(rows, ("rv32", "cvxif-bru", "cvxif", "mmio", _MASKED), "cycles")),
    }
    figure = Figure(figsize=(11, 8), layout="constrained")
    heights = [len(bars) for bars in groups.values()]
    grid = figure.subplots(
        len(groups), len(_PANELS), sharex="col", sharey="row", height_ratios=heights, width_ratios=(2, 1, 1, 1)
    )
    for panels, (title, bars) in zip(grid, groups.items(), strict=True):
        for column, axes in enumerate(panels):
            for place, bar in enumerate(bars):
                if (value := bar.figures[column]) is not None:
                    style = {"facecolor": "white", "hatch": "////"} if bar.is_theirs else {"facecolor": bar.color}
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
    points = [_point(rows, config) for config in _COPROCESSORS]
    results.write(folder / _POINTS_FILE, results.Results(points=points).model_dump_json(indent=1) + "\n")


def load(folder: Path) -> list[Row]:
    return TypeAdapter(list[Row]).validate_json((folder / _FILE).read_bytes())


def sections(folder: Path) -> list[Section]:
    rows = load(folder)
    picture = Picture(
        "processors", "Speed, flash, RAM and LUTs; hatched bars are the figures of others", _plot(rows), "As above."
    )
    return [Section("Small processors", [_short_table(rows), picture])]


def readme(folder: Path) -> str:
    rows = load(folder)
    cycles = {backend: number(find(rows, backend, AEAD).cycles) for backend in BACKENDS}
    return (
        f"On a simulated CV32E40X, the C library encrypts 128 bytes in {cycles['rv32']} cycles in software, in "
        f"{cycles['cvxif']} with the\ncoprocessor, and in {cycles['mmio']} with the peripheral."
    )
