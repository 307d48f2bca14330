"""Reads a Yosys netlist, of UltraScale+ cells or of Yosys's own simple gates, as look-up tables and plain registers."""

from __future__ import annotations

import functools
import graphlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ascon_hls.leakage.verdict import Refusal

# The nets that every netlist starts with, as in native/circuit.hpp.
ZERO, ONE, RUNNING, VALID, READY, KEEP = range(6)
STROBES, LAST, DATA = KEEP + 16, KEEP + 32, KEEP + 33
DATA_BITS = 128
FIRST_REGISTER = DATA + DATA_BITS
GATE_INPUTS = 6
COLUMNS = 64  # As in native/shapes.hpp.

_CLOCK = "ap_clk"
INPUTS = {
    "ap_rst_n": [RUNNING],
    "s_axis_TVALID": [VALID],
    "m_axis_TREADY": [READY],
    "s_axis_TKEEP": list(range(KEEP, STROBES)),
    "s_axis_TSTRB": list(range(STROBES, LAST)),
    "s_axis_TLAST": [LAST],
    "s_axis_TDATA": list(range(DATA, FIRST_REGISTER)),
}
OUTPUTS = {
    **{"s_axis_TREADY": 1, "m_axis_TVALID": 1, "m_axis_TLAST": 1},
    **{"m_axis_TDATA": DATA_BITS, "m_axis_TKEEP": 16, "m_axis_TSTRB": 16},
}


def _table(function: Callable[..., int]) -> int:
    count = function.__code__.co_argcount
    return sum((function(*(row >> pin & 1 for pin in range(count))) & 1) << row for row in range(1 << count))


_XOR = _table(lambda a, b: a ^ b)
_MUX = _table(lambda a, b, select: b if select else a)
# A simple gate's pins are its function's parameters, in capitals.
_SIMPLE_GATES: dict[str, Callable[..., int]] = {
    **{"BUF": lambda a: a, "NOT": lambda a: ~a, "XOR": lambda a, b: a ^ b, "XNOR": lambda a, b: ~(a ^ b)},
    **{"AND": lambda a, b: a & b, "NAND": lambda a, b: ~(a & b), "ANDNOT": lambda a, b: a & ~b},
    **{"OR": lambda a, b: a | b, "NOR": lambda a, b: ~(a | b), "ORNOT": lambda a, b: a | ~b},
    **{"MUX": lambda a, b, s: b if s else a, "NMUX": lambda a, b, s: ~(b if s else a)},
    **{"AOI3": lambda a, b, c: ~(a & b | c), "AOI4": lambda a, b, c, d: ~(a & b | c & d)},
    **{"OAI3": lambda a, b, c: ~((a | b) & c), "OAI4": lambda a, b, c, d: ~((a | b) & (c | d))},
}
_FIXED_GATES = {
    **{f"$_{name}_": ([*map(str.upper, f.__code__.co_varnames)], "Y", _table(f)) for name, f in _SIMPLE_GATES.items()},
    **{f"MUXF{n}": (["I0", "I1", "S"], "O", _MUX) for n in (7, 8, 9)},
    "INV": (["I"], "O", 0b01),
}
_FLIP_FLOPS = {
    "FDRE": ("R", _table(lambda q, d, enable, reset: 0 if reset else d if enable else q)),
    "FDSE": ("S", _table(lambda q, d, enable, set_: 1 if set_ else d if enable else q)),
}


class Gate(NamedTuple):
    inputs: tuple[int, ...]
    truth: int


@dataclass(frozen=True)
class Netlist:
    """Nets are the constants and ports, then the registers, then the gates in order of evaluation.

    A register's enable and reset are folded into one more gate, so a probe on its input also sees what it holds.
    """

    names: list[str]  # Of the ports and registers.
    gates: list[Gate]
    next: list[int]
    initial: list[int]
    outputs: list[int]
    pins: list[int]
    physical: list[int]

    @property
    def registers(self) -> range:
        return range(FIRST_REGISTER, len(self.names))

    @functools.cached_property
    def cones(self) -> dict[int, frozenset[int]]:
        """The registers that each register's input depends on. The outputs' are under ZERO."""
        cones = [frozenset([net] if net >= FIRST_REGISTER else []) for net in range(len(self.names))]
        for gate in self.gates:
            cones.append(frozenset().union(*(cones[net] for net in gate.inputs)))
        found = {register: cones[net] for register, net in zip(self.registers, self.next, strict=True)}
        return {**found, ZERO: frozenset().union(*(cones[net] for net in self.outputs))}

    @functools.cached_property
    def seats(self) -> list[int]:
        """Each register's word and column, as its name suggests them. The pair proof tests them for a symmetry."""
        words: dict[tuple[str, int], int] = {}
        seats = []
        for name in self.names:
            match = re.fullmatch(r"(.*)\[(\d+)\](.*)", name)
            word, bit = (match[1] + match[3], int(match[2])) if match else (name, 0)
            seats.append(words.setdefault((word, bit // COLUMNS), len(words)) * COLUMNS + bit % COLUMNS)
        return seats

    def place(self, net: int) -> str:
        """A net in words."""
        if net < len(self.names):
            return self.names[net]
        if net in self.next:
            return f"the input of {self.names[FIRST_REGISTER + self.next.index(net)]}"
        if net in self.outputs:
            return [f"{name}[{bit}]" for name, size in OUTPUTS.items() for bit in range(size)][self.outputs.index(net)]
        for register, source in zip(self.registers, self.next, strict=True):
            if source >= len(self.names) and net in self.gates[source - len(self.names)].inputs:
                return f"the enable or reset of {self.names[register]}"
        return f"net {net}"

    def listed(self, sources: Iterable[int], most: int = 12) -> str:
        """Registers and ports by name, with the bits of one word together."""
        words = defaultdict(list)
        for source in sorted(set(sources)):
            word, _, bit = self.names[source].partition("[")
            words[word].append(bit.replace("]", ""))
        names = [f"{word}[{','.join(bits)}]" if any(bits) else word for word, bits in words.items()]
        return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def read(path: Path, top: str) -> Netlist:
    return _Reader(json.loads(path.read_text())["modules"][top]).finish()


def _natural(name: str) -> list[str]:
    return [part.zfill(6) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


class _Reader:
    """Until `finish` numbers them, nets are Yosys's bits, or tuples for those inside a cell."""

    def __init__(self, module: Any) -> None:
        self._ports = {name: port["bits"] for name, port in module["ports"].items()}
        self._check_ports()
        self._gates: dict[Hashable, tuple[Sequence[Hashable], int]] = {}
        self._registers: dict[Hashable, tuple[Hashable, int]] = {}
        self._pins: set[Hashable] = set()
        self._names: dict[Hashable, str] = {}
        self._powers_up_high: set[Hashable] = set()
        # A register has the longest of its names: wires that copy it have short or hidden ones.
        for name, wire in sorted(module["netnames"].items(), key=lambda w: (not w[1]["hide_name"], len(w[0]))):
            for index, bit in enumerate(wire["bits"]):
                self._names[bit] = name if len(wire["bits"]) == 1 else f"{name}[{index}]"
            values = reversed(wire["attributes"].get("init", ""))
            self._powers_up_high.update(bit for bit, value in zip(wire["bits"], values, strict=False) if value == "1")
        for cell in module["cells"].values():
            self._add(cell["type"], cell["connections"], cell["parameters"])

    def _check_ports(self) -> None:
        sizes = {_CLOCK: 1, **{name: len(nets) for name, nets in INPUTS.items()}, **OUTPUTS}
        for name, size in sizes.items():
            if len(self._ports.get(name, ())) != size:
                raise Refusal(f"the design has no {size}-bit port named {name}")
        for name in self._ports.keys() - sizes.keys():
            raise Refusal(f"the design has a port that the kernel lacks: {name}")

    def _add(self, kind: str, pins: dict[str, list[Hashable]], parameters: dict[str, str]) -> None:
        one = {name: bits[0] for name, bits in pins.items() if bits}
        initial = int(parameters.get("INIT", "0").replace("x", "0"), 2)
        if any(name.endswith("_INVERTED") and "1" in value for name, value in parameters.items()):
            raise Refusal(f"the design has a {kind} with an inverted clock or pin, which the checks do not model")
        if re.fullmatch(r"LUT[1-6]", kind):
            self._gates[one["O"]] = [one[f"I{pin}"] for pin in range(int(kind[3]))], initial
        elif kind in _FIXED_GATES:
            inputs, output, truth = _FIXED_GATES[kind]
            self._gates[one[output]] = [one[pin] for pin in inputs], truth
        elif kind in ("GND", "VCC"):
            self._gates[one["G" if kind == "GND" else "P"]] = [], kind == "VCC"
        elif kind == "CARRY4":
            self._add_carry(pins)
        elif kind in _FLIP_FLOPS:
            pin, truth = _FLIP_FLOPS[kind]
            self._add_register(one["Q"], one["C"], [one["D"], one["CE"], one[pin]], truth, initial)
        elif kind == "$_DFF_P_":
            self._add_register(one["Q"], one["C"], [one["D"]], 0b1100, one["Q"] in self._powers_up_high)
        elif kind in ("SRL16E", "SRLC16E", "SRLC32E"):
            self._add_shift_register(pins, one, initial)
        elif kind != "$scopeinfo":
            raise Refusal(f"the design has a {kind} cell; the checks model logic and synchronous registers only")

    def _add_carry(self, pins: dict[str, list[Hashable]]) -> None:
        carry: Hashable = ("carry in", pins["CO"][0])
        self._gates[carry] = [*pins["CI"], *pins["CYINIT"]], 0b1110
        for select, data, sum_, carry_out in zip(pins["S"], pins["DI"], pins["O"], pins["CO"], strict=True):
            self._gates[sum_] = [select, carry], _XOR
            self._gates[carry_out] = [data, carry, select], _MUX
            carry = carry_out

    def _add_register(self, q: Hashable, clock: Hashable, inputs: list[Hashable], truth: int, initial: int) -> None:
        if [clock] != self._ports[_CLOCK]:
            raise Refusal(f"{self._names.get(q, 'a register')} is not clocked by {_CLOCK}")
        self._pins.update(inputs[1:])
        holds = len(inputs) > 1 and inputs[1] != "1"
        self._gates["next", q] = [q if holds else "0", *inputs], truth
        self._registers[q] = ("next", q), initial

    def _add_shift_register(self, pins: dict[str, list[Hashable]], one: dict[str, Hashable], initial: int) -> None:
        address = pins.get("A") or [one[f"A{bit}"] for bit in range(4)]
        if not set(address) <= {"0", "1"}:
            raise Refusal("the design has a shift register with a moving tap, which the checks do not model")
        taps = {"Q": int("".join(map(str, reversed(address))), 2), "Q15": 15, "Q31": 31}
        taps = {pin: stage for pin, stage in taps.items() if pin in one}
        previous, end = one["D"], one[max(taps, key=lambda pin: taps[pin])]
        for stage in range(max(taps.values()) + 1):
            self._names[end, stage] = f"{self._names.get(end, 'shift register')}~{stage}"
            self._add_register((end, stage), one["CLK"], [previous, one["CE"]], _MUX, initial >> stage & 1)
            previous = end, stage
        self._gates.update({one[pin]: ([(end, stage)], 0b10) for pin, stage in taps.items()})

    def finish(self) -> Netlist:
        number: dict[Hashable, int] = {"0": ZERO, "x": ZERO, "z": ZERO, "1": ONE}
        names = ["0", "1", *[""] * (FIRST_REGISTER - 2)]
        for port, nets in INPUTS.items():
            for index, (bit, net) in enumerate(zip(self._ports[port], nets, strict=True)):
                number[bit] = net
                names[net] = port if len(nets) == 1 else f"{port}[{index}]"
        registers = sorted(self._registers, key=lambda q: _natural(self._names.get(q, "")))
        for q in registers:
            number[q] = len(names)
            names.append(self._names.get(q, f"register {len(names)}"))

        def net_of(bit: Hashable) -> int:
            if bit not in number:
                raise Refusal(f"logic reads {self._names.get(bit, 'a net')}, which is the clock or has no driver")
            return number[bit]

        gates: list[Gate] = []
        physical = list(range(RUNNING, len(names)))
        try:
            order = list(graphlib.TopologicalSorter({net: gate[0] for net, gate in self._gates.items()}).static_order())
        except graphlib.CycleError:
            raise Refusal("the design has a combinational loop") from None
        for bit in filter(self._gates.__contains__, order):
            inputs, truth = self._gates[bit]
            for size in range(len(inputs), GATE_INPUTS):
                truth |= truth << (1 << size)
            number[bit] = len(names) + len(gates)
            gates.append(Gate(tuple(map(net_of, inputs)), int(truth)))
            if not isinstance(bit, tuple):
                physical.append(number[bit])
        return Netlist(
            names,
            gates,
            next=[net_of(self._registers[q][0]) for q in registers],
            initial=[int(self._registers[q][1]) for q in registers],
            outputs=[net_of(bit) for port in OUTPUTS for bit in self._ports[port]],
            pins=sorted(set(map(net_of, self._pins))),
            physical=physical,
        )
