"""A netlist behind the ordinary `Device`, with a count of each net's changes.

A front end's driver in host/model/ expects Verilator's class Vcore. It gets a class of that name with the same ports,
over the interpreter of gates.hpp. So one small library serves every netlist that has those ports.
"""

from __future__ import annotations

import contextlib
import ctypes
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ascon_hls.api import opening
from ascon_hls.api.device import Device
from ascon_hls.spec.fronts import FRONTS
from ascon_hls.targets.asic.circuit import ONE, ZERO, Circuit
from ascon_hls.targets.asic.functions import MAX_INPUTS
from ascon_hls.toolchain import cache, models, sources, tools

_INTERPRETER = Path(__file__).with_name("gates.hpp")
_OPTIONS = ("-std=c++17", "-O2", "-shared", *models.LIBRARY_OPTIONS)
_GATE = np.dtype([("truth", np.uint64), ("output", np.uint32), ("inputs", np.uint32, MAX_INPUTS)], align=True)
_CLASS = """\
#include "gates.hpp"
struct Vcore : ascon_gates::Simulator {{
    uint8_t ap_clk = 0;
    {members}
    void eval() {{
        if (ap_clk) return rise();
        {drive}
        settle();
        {sense}
    }}
}};
"""


class Chip(NamedTuple):
    device: Device
    #: By net. A clock changes twice in each of its pulses.
    changes: NDArray[np.uint32]


def can_drive(front: str) -> bool:
    return FRONTS[front].rtl_model is not None


def driver_of(front: str) -> Path:
    return sources.root() / str(FRONTS[front].rtl_model)


def _vcore(circuit: Circuit) -> str:
    drive: list[str] = []
    sense: list[str] = []
    members, first = [], 0
    for ports, calls, verb in ((circuit.inputs, drive, "drive"), (circuit.outputs, sense, "sense")):
        for name, nets in ports.items():
            if len(nets) <= 64:
                members.append(f"uint{next(size for size in (8, 16, 32, 64) if size >= len(nets))}_t {name} = 0;")
                calls.append(f"{verb}({name}, {first}, {len(nets)});")
            else:
                lows = range(0, len(nets), 32)
                members.append(f"uint32_t {name}[{len(lows)}] = {{}};")
                calls += [f"{verb}({name}[{low // 32}], {first + low}, {min(32, len(nets) - low)});" for low in lows]
            first += len(nets)
    return _CLASS.format(members=" ".join(members), drive=" ".join(drive), sense=" ".join(sense))


def _library(circuit: Circuit, front: str) -> Path:
    compiler, vcore, driver = tools.compiler(), _vcore(circuit), driver_of(front)

    def build(folder: Path) -> None:
        (folder / "Vcore.h").write_text(vcore)
        (folder / "verilated.h").touch()
        command = [*compiler, *_OPTIONS, "-I.", f"-I{_INTERPRETER.parent}", str(driver), "-o", "libgates.so"]
        tools.run("the C++ compiler", command, cwd=folder)

    key = vcore, _INTERPRETER, driver.name, driver.parent, tools.identity(compiler), *_OPTIONS
    return cache.entry("gates", key, build) / "libgates.so"


@contextlib.contextmanager
def power_up(circuit: Circuit, front: str, seed: int) -> Iterator[Chip]:
    """The netlist after a reset. Before it, each flip-flop holds a random bit."""
    library = _library(circuit, front)
    values = np.random.default_rng(seed).integers(0, 2, circuit.nets, np.uint8)
    values[[ZERO, ONE]] = 0, 1
    changes = np.zeros(circuit.nets, np.uint32)
    gates = np.array(
        [(g.truth, g.output, (*g.inputs, *[ZERO] * MAX_INPUTS)[:MAX_INPUTS]) for g in circuit.gates], _GATE
    )
    flip_flops = np.array(circuit.flip_flops, np.uint32)
    clocks = np.array([(circuit.clock, ONE), *circuit.gated_clocks.items()], np.uint32)
    ports = np.array([net for nets in (*circuit.inputs.values(), *circuit.outputs.values()) for net in nets], np.uint32)
    # As struct Netlist.
    fields = [field for array in (gates, flip_flops, clocks) for field in (array.ctypes.data, len(array))]
    fields += [array.ctypes.data for array in (ports, values, changes)]
    netlist = (ctypes.c_size_t * len(fields))(*fields)
    ctypes.CDLL(str(library)).ascon_gates_next(netlist)
    with Device("rtl", opening.model_driver(library)) as device:
        yield Chip(device, changes)
