"""The target `asic`."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import Any

from tabulate import tabulate

from ascon_hls.targets import given_files, refusal, synth
from ascon_hls.targets.asic import breakdown, circuit, energy, library, lookup_tables, mapping, simulation, timing
from ascon_hls.targets.interface import Design, Gates, Ratio, Request, Target
from ascon_hls.targets.records import Implementation, Task
from ascon_hls.toolchain import tools

STAGE = "before layout"
UNIT = "kGE"

_REGISTERS_SHOWN = 16
_SIMULATED = """\
  The gates gave the known answers after each of {power_ups} power-ups with random contents.
  Energy is for {messages} x {message_bytes:,} bytes of {variant}, in {clocks:,} clocks of the gates."""


def _library(task: Task) -> library.Library:
    return library.load(*given_files(task.files, "liberty"))


def _mapped(design: Design, task: Task) -> tuple[library.Library, mapping.Mapped]:
    if design.config and (reason := refusal(["asic"], design.config.front_end)):
        raise ValueError(reason)
    cells = _library(task)
    return cells, mapping.map_to_cells(design.files, design.top, cells, timeout=task.time_limit)


class Asic(Target):
    name = "asic"
    caveat = (
        "These figures are before layout: wires are the library's estimate, and there is no clock tree. "
        "Energy leaves out glitches and static power."
    )
    provisional = True
    energy_method = f"Energy: a simulation of the gates, for whole jobs of {energy.MESSAGE_BYTES:,} bytes."

    def versions(self, task: Task) -> dict[str, str]:
        versions = {"pyosys": tools.package_version("pyosys"), "opensta": timing.version()}
        return versions | {"cells": " ".join(path.parent.name for path in _library(task).files)}

    def sections(self, design: Design, request: Request) -> dict[str, Any]:
        tool = f"{synth.yosys_version()}, OpenSTA {timing.version()}"
        cells, mapped = _mapped(design, request.task)
        netlist = circuit.read(mapped, cells, design.clock)
        timed = timing.analyze(mapped, cells, design.clock, timeout=request.task.time_limit)
        unit = cells.nand.area
        notes = [] if netlist.gated_clocks else ["no clock is gated"]
        found: dict[str, Any] = {
            "target": self.name,
            "stage": STAGE,
            "tool": tool,
            "part": cells.name,
            "area": round(netlist.area / unit / 1000, 3),
            "area_unit": UNIT,
            "flip_flops": len(netlist.flip_flops),
            "mhz": timed.mhz,
            "cell_area": round(netlist.area, 1),
            "gate_equivalent": {"cell": cells.nand.name, "area": unit},
            "kinds": breakdown.by_kind(netlist, unit),
            "registers": breakdown.by_register(netlist, unit),
            "netlist": str(mapped.verilog),
            "timing_report": str(timed.log),
        }
        if design.config is None:
            notes.append("no energy, since nothing here drives a core of your own")
        elif not simulation.can_drive(design.config.front):
            notes.append(f"no energy, since nothing here drives the front end {design.config.front}")
        elif request.simulate:
            found["simulation"] = energy.simulate(mapped, netlist, cells, design.config)
            if (pj_per_bit := found["simulation"].pop("pj_per_bit")) > 0 and cells.volts:
                found["pj_per_bit"] = pj_per_bit
            else:
                notes.append("no energy, since the library gives no voltage or no capacitances")
        return {self.name: found | ({"note": "; ".join(notes)} if notes else {})}

    def measure(self, design: Design, request: Request) -> Iterator[Implementation]:
        yield Implementation.model_validate(self.sections(design, request)[self.name])

    def gates(self, design: Design, request: Request) -> Gates:
        cells, mapped = _mapped(design, request.task)
        tables = lookup_tables.write(mapped, circuit.read(mapped, cells, design.clock))
        return Gates(tables, design.top, f"the netlist of {cells.name} cells")

    def commands(self, task: Task, made: Implementation) -> list[list[str]]:
        liberty = [word for path in given_files(task.files, "liberty") for word in ("--liberty", path)]
        return [
            *super().commands(task, made),
            ["ascon-hls", "synth", "--config", task.config, "--target", self.name, *liberty],
        ]

    def ratios(self, found: dict[str, Any]) -> dict[str, Ratio]:
        return {key: Ratio(factor, f"{unit}, {STAGE}") for key, (factor, unit) in super().ratios(found).items()}

    def describe(self, found: dict[str, Any]) -> list[str]:
        if (made := found.get(self.name)) is None:
            return []
        kinds = [(kind, *figures.values()) for kind, figures in made["kinds"].items()]
        registers = [(name, *figures.values()) for name, figures in made["registers"].items()]
        if rest := registers[_REGISTERS_SHOWN:]:
            registers[_REGISTERS_SHOWN:] = [(f"{len(rest)} more", *map(sum, list(zip(*rest, strict=True))[1:]))]
        return [
            *super().describe(found),
            *([_SIMULATED.format(**made["simulation"])] if "simulation" in made else []),
            "  One gate equivalent (GE) is the area of {cell}, {area:g}.".format(**made["gate_equivalent"]),
            f"  Netlist: {made['netlist']}",
            f"  Critical path: {made['timing_report']}",
            _table(kinds, "cells by kind", "count", "GE"),
            _table(registers, "register", "flip-flops", "gated", "their GE", "GE of the logic before them"),
        ]


def _table(rows: list[tuple[Any, ...]], *headers: str) -> str:
    return "\n" + textwrap.indent(tabulate(rows, headers, "plain", intfmt=","), "  ")


TARGET = Asic()
