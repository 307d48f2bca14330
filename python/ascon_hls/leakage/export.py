"""Writes the examined netlist in simple cells, with a stimulus, for outside checkers such as PROLEAD."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

from ascon_hls.leakage import netlist as nets
from ascon_hls.leakage import prolead, scenarios
from ascon_hls.leakage.bench import Bench
from ascon_hls.leakage.generator import Part
from ascon_hls.leakage.netlist import Netlist
from ascon_hls.leakage.stimulus import Role, Scenario
from ascon_hls.toolchain.outputs import Outputs

_CELLS = """\
module BUF_X1 (input A, output Z); assign Z = A; endmodule
module AND2_X1 (input A1, input A2, output ZN); assign ZN = A1 & A2; endmodule
module XOR2_X1 (input A, input B, output Z); assign Z = A ^ B; endmodule
module DFF_X1 (input CK, input D, output reg Q); initial Q = 0; always @(posedge CK) Q <= D; endmodule
"""


def write(bench: Bench, folder: Path) -> None:
    texts = {
        "netlist.v": "\n".join(_module(bench.netlist)) + "\n",
        "cells.v": _CELLS,
        "netlist.json": json.dumps(_description(bench), indent=1) + "\n",
        "prolead.json": json.dumps(prolead.configuration(bench), indent=1) + "\n",
        "prolead-control.json": json.dumps(prolead.configuration(bench, leaking=True), indent=1) + "\n",
    }
    Outputs(folder, "leakage-export").replace_all(texts)


def _description(bench: Bench) -> dict[str, object]:
    scenario = scenarios.both_directions(bench.config, scenarios.variants(bench.config)[0])
    bench.run(scenario)
    letters, names = _letters(scenario), bench.netlist.names
    return {
        "format": "ascon-hls-netlist",
        "version": 1,
        "config": str(bench.config),
        "registers": {f"n{net}": names[net] for net in bench.netlist.registers},
        "random": [f"n{net}" for net, part in enumerate(bench.parts) if Part.OUTPUT in part],
        "beats": [
            {"clock": clock, "tdata": "".join(letters[wire] for wire in beat.wires[::-1])}
            for clock, beat in zip(bench.engine["taken"].tolist(), scenario.beats, strict=True)
        ],
    }


def _letters(scenario: Scenario) -> list[str]:
    letters = ["0", "1"]
    for role in scenario.roles[2:]:
        fixed = {Role.SEED: "s", Role.DATA: "p", Role.MASKED: "A", Role.IGNORED: "0"}
        letters.append(fixed.get(role) or chr(ord(letters[-1]) + 1))
    return letters


def _module(netlist: Netlist) -> Iterator[str]:
    inputs = {"ap_clk": 1, **{name: len(bits) for name, bits in nets.INPUTS.items()}}
    yield f"module ascon_core ({', '.join([*inputs, *nets.OUTPUTS])});"
    for direction, ports in (("input", inputs), ("output", nets.OUTPUTS)):
        yield from (f"  {direction} {f'[{size - 1}:0] ' * (size > 1)}{name};" for name, size in ports.items())
    wires = ["1'b0", "1'b1", *netlist.names[2 : nets.FIRST_REGISTER], *(f"n{net}" for net in netlist.registers)]
    cells = _Cells()
    for register, initial in zip(netlist.registers, netlist.initial, strict=True):
        # The cell powers up low, so a register that powers up high is stored inverted.
        wires[register] = cells.xor(wires[register], wires[initial])
    for gate in netlist.gates:
        wires.append(cells.table(gate.truth & (1 << (1 << len(gate.inputs))) - 1, [wires[net] for net in gate.inputs]))
    for register, source, initial in zip(netlist.registers, netlist.next, netlist.initial, strict=True):
        stored = cells.xor(wires[source], wires[initial])
        cells.lines.append(f"  DFF_X1 r{register} (.CK(ap_clk), .D({stored}), .Q(n{register}));")
    bits = [name if size == 1 else f"{name}[{bit}]" for name, size in nets.OUTPUTS.items() for bit in range(size)]
    for number, (bit, net) in enumerate(zip(bits, netlist.outputs, strict=True)):
        cells.lines.append(f"  BUF_X1 o{number} (.A({wires[net]}), .Z({bit}));")
    yield from (f"  wire n{register};" for register in netlist.registers)
    yield from (f"  wire {wire};" for wire in cells.made.values())
    yield from cells.lines
    yield "endmodule"


class _Cells:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.made: dict[str, str] = {}

    def _cell(self, kind: str, pins: str) -> str:
        if pins not in self.made:
            wire = self.made[pins] = f"w{len(self.made)}"
            self.lines.append(f"  {kind} c{wire} ({pins}({wire}));")
        return self.made[pins]

    def xor(self, a: str, b: str) -> str:
        return a if b == "1'b0" else b if a == "1'b0" else self._cell("XOR2_X1", f".A({a}), .B({b}), .Z")

    def and_(self, a: str, b: str) -> str:
        if "1'b0" in (a, b):
            return "1'b0"
        return a if b == "1'b1" else b if a == "1'b1" else self._cell("AND2_X1", f".A1({a}), .A2({b}), .ZN")

    def table(self, truth: int, inputs: list[str]) -> str:
        """A look-up table, expanded about its last input."""
        if not truth or not inputs:
            return f"1'b{truth}"
        high, low = divmod(truth, 1 << (1 << len(inputs) - 1))
        return self.xor(self.table(low, inputs[:-1]), self.and_(inputs[-1], self.table(low ^ high, inputs[:-1])))
