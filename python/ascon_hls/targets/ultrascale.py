"""LUTs, flip-flops and levels on UltraScale+, from Yosys. No open tool routes that family, so there is no clock."""

from __future__ import annotations

import graphlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ascon_hls.config import Config
from ascon_hls.targets import synth
from ascon_hls.targets.interface import Design, Ratio, Request, Target, section
from ascon_hls.targets.records import Implementation, Task
from ascon_hls.targets.synth import TIME_LIMIT
from ascon_hls.toolchain import tools

PART = "UltraScale+"
GENERATOR_REGISTERS = "data_*generator_*random_"

_XILINX = "synth_xilinx -family xcup -flatten -noiopad -noclkbuf -nowidelut"
_LOGIC_CELLS = ("LUT1", "LUT2", "LUT3", "LUT4", "LUT5", "LUT6", "INV")
_FLIP_FLOPS = ("FDRE", "FDSE", "FDCE", "FDPE")
_FREE_CELLS = ("CARRY4", "CARRY8", "MUXF7", "MUXF8", "MUXF9", "GND", "VCC", "$scopeinfo")
# LUTs inside each shift-register and distributed-RAM cell, from AMD's UG574.
_STORAGE_CELLS = {
    **{"SRL16E": 1, "SRLC16E": 1, "SRLC32E": 1},
    **{"RAM32X1S": 1, "RAM64X1S": 1, "RAM128X1S": 2, "RAM256X1S": 4, "RAM512X1S": 8},
    **{"RAM32X1D": 2, "RAM64X1D": 2, "RAM128X1D": 4, "RAM256X1D": 8},
    **{"RAM32M": 4, "RAM64M": 4, "RAM32M16": 8, "RAM64M8": 8, "RAM32X16DR8": 8, "RAM64X8SW": 8},
}
_BLOCK_RAMS = {"RAMB18E2": 0.5, "RAMB36E2": 1}


@dataclass(frozen=True)
class Area:
    """A design mapped to UltraScale+ cells. Yosys's log lies beside the JSON netlist."""

    luts: int
    flip_flops: int
    levels: int
    cells: dict[str, int]
    netlist: Path
    tool: str
    brams: float = 0  # In blocks of 36 Kbit.


def synthesize(
    files: Sequence[Path],
    top: str,
    *,
    as_inputs: str | None = None,
    mfs: bool = True,
    timeout: float = TIME_LIMIT,
    block_ram: bool = False,
    first: Sequence[str] = (),
) -> Area:
    """Map a design to UltraScale+ LUTs. Registers keep their names in the netlist's `netnames`.

    Registers whose names start with `as_inputs`, where * stands for any text, become input ports. That removes
    the logic that only feeds them.
    `mfs=False` skips the step of ABC that can stall on very deep logic.
    Block RAM is refused unless `block_ram` is set, and is then counted apart.
    `first` are Yosys commands that run before the mapping.
    """
    commands = [*first, *synth.preparation(top, as_inputs, mfs), f"{_XILINX} -top {top}"]
    try:
        netlist = synth.yosys(files, commands, timeout=timeout, boundaries=True)
    except tools.ToolError as error:
        if as_inputs and "selection is empty" in str(error):
            raise ValueError(f"no register of {top} has a name that starts with {as_inputs}") from None
        raise
    module = synth.module(netlist, top)
    cells = Counter(cell["type"] for cell in module["cells"].values())
    unknown = cells.keys() - {
        *_LOGIC_CELLS,
        *_FLIP_FLOPS,
        *_FREE_CELLS,
        *_STORAGE_CELLS,
        *(_BLOCK_RAMS if block_ram else ()),
    }
    if unknown:
        raise tools.ToolError(f"{top} maps to {', '.join(sorted(unknown))}, which a count of LUTs would leave out")
    luts = sum(cells[kind] * size for kind, size in {**dict.fromkeys(_LOGIC_CELLS, 1), **_STORAGE_CELLS}.items())
    flip_flops = sum(cells[kind] for kind in _FLIP_FLOPS)
    tool = f"{synth.yosys_version()} synth_xilinx -family xcup{'' if mfs else ', without &mfs'}"
    brams = sum(cells[kind] * size for kind, size in _BLOCK_RAMS.items())
    return Area(luts, flip_flops, _levels(module), dict(sorted(cells.items())), netlist, tool, brams)


def _levels(module: Any) -> int:
    """The most LUTs on a path between registers and ports. A carry chain passes a path on and adds none."""
    inputs: dict[int, list[int]] = {}
    cost: dict[int, int] = {}
    for cell in module["cells"].values():
        if cell["type"] not in (*_LOGIC_CELLS, *_FREE_CELLS):
            continue
        pins = cell["connections"]
        outputs = [bit for pin in ("O", "CO") for bit in pins.get(pin, [])]
        for position, bit in enumerate(outputs):
            # An output of a carry cell depends on its own stage and the lower ones.
            stages = position % len(pins["S"]) + 1 if cell["type"].startswith("CARRY") else 1
            inputs[bit] = [source for pin in pins.keys() - {"O", "CO"} for source in pins[pin][:stages]]
            cost[bit] = int(cell["type"] in _LOGIC_CELLS)
    depth: dict[int, int] = {}
    try:
        for bit in graphlib.TopologicalSorter(inputs).static_order():
            depth[bit] = cost.get(bit, 0) + max((depth[source] for source in inputs.get(bit, [])), default=0)
    except graphlib.CycleError:
        raise tools.ToolError("the design has a combinational loop") from None
    return max(depth.values(), default=0)


def area(config: Design | Config | str, *, generator: bool = True, timeout: float = TIME_LIMIT) -> Area:
    """Synthesize a configuration. `generator=False` replaces a masked kernel's random generator with a port."""
    design = Design.of(config)
    return synthesize(
        design.files,
        design.top,
        as_inputs=None if generator else GENERATOR_REGISTERS,
        mfs=design.mfs,
        timeout=timeout,
        block_ram=design.config is None or design.config.front_end.block_ram,
    )


class UltraScale(Target):
    name = "ultrascale"

    def versions(self, task: Task) -> dict[str, str]:
        return {"pyosys": tools.package_version("pyosys")}

    def sections(self, design: Design, request: Request) -> dict[str, Any]:
        limit = request.task.time_limit
        found = {"area": section(area(design, timeout=limit))}
        if design.config and design.config.has_generator:
            found["area_without_generator"] = section(area(design, generator=False, timeout=limit))
        return found

    def measure(self, design: Design, request: Request) -> Iterator[Implementation]:
        found = self.sections(design, request)
        # Skipping one step of ABC does not make another tool, so the figures stay comparable.
        tool, _, note = found["area"]["tool"].partition(", ")
        yield Implementation(
            target=self.name,
            stage="synthesis",
            tool=tool,
            note=note or None,
            part=PART,
            luts_without_generator=found.get("area_without_generator", {}).get("luts"),
            luts=found["area"]["luts"] or None,
            **{key: found["area"].get(key) for key in ("flip_flops", "levels", "brams")},
        )

    def commands(self, task: Task, made: Implementation) -> list[list[str]]:
        return [*super().commands(task, made), ["make", "overlay", f"CONFIG={task.config}", f"RTL={task.rtl}"]]

    def ratios(self, found: dict[str, Any]) -> dict[str, Ratio]:
        units = {"": "bit/clock per 1000 LUTs", "_without_generator": "without the generator"}
        return {
            f"bits_per_clock_per_1000_luts{kind}": Ratio(1000 / found[f"area{kind}"]["luts"], unit)
            for kind, unit in units.items()
            if found.get(f"area{kind}", {}).get("luts")
        }

    def describe(self, found: dict[str, Any]) -> list[str]:
        lines = [f"Area ({found['area']['tool']})"] if "area" in found else []
        for key, label in (("area", "whole core"), ("area_without_generator", "without the generator")):
            if mapped := found.get(key):
                lines.append(
                    "  {:<22}{luts:,} LUTs, {flip_flops:,} flip-flops, {levels} levels".format(label, **mapped)
                )
                lines[-1] += (
                    f", {mapped['brams']:g} block RAMs of {self.block_ram_kbits} Kbit" if mapped.get("brams") else ""
                )
        return lines


TARGET = UltraScale()
