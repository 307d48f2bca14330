"""Writes a module as Verilog-2001 that reads in the order of the source."""

from __future__ import annotations

import itertools
import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ascon_hls.rtl.lower.debug_info import DebugInfo
from ascon_hls.rtl.lower.design import Module, Ram, Register
from ascon_hls.rtl.lower.logic import BOUNDARY, LANEWISE, Bits, Wire
from ascon_hls.rtl.lower.names import Names

_COLUMNS = 120
_FORMS = {"?": "{2} ? {0} : {1}", ">>>": "$signed({0}) >>> {1}"}
_UNUSED = "unused_bits"
# Only Yosys's mapper is known to gain from a boundary. Every other tool sees one module, as plain as without it.
DIRECTIVES = ("`ifdef YOSYS", "`else", "`endif")
_BOUNDARY_MODULE = """
`ifdef YOSYS
module {top}_boundary #(parameter WIDTH = 1) (input wire [WIDTH-1:0] near_side, output wire [WIDTH-1:0] far_side);
    assign far_side = near_side;
endmodule
`endif"""


class _Signal(NamedTuple):
    name: str
    width: int
    low: int  # the index of its first bit


def write(module: Module, live: set[int], debug: DebugInfo) -> str:
    return "\n".join(_Writer(module, live, debug).lines()) + "\n"


def without_remarks(verilog: str) -> str:
    """What `write` wrote, without comments or layout and with numbered wires: just what the logic decides."""
    code = re.sub(rf"wire {_UNUSED} = [^;]*;", "", re.sub(r"//.*", "", verilog))
    wires = re.findall(r"\bwire (?:\S+ )?(\w+) =", code)
    wires += itertools.chain(*re.findall(r"_boundary #\(\d+\) (\w+) \((?:[^;]*,)\s+(\w+)\);", code))
    numbers = {name: f"_{i}" for i, name in enumerate(wires)}
    code = re.sub(r"(?<![\w'$\"])\w+", lambda word: numbers.get(word[0], word[0]), " ".join(code.split()))
    return code.replace("; ", ";\n") + "\n"


def _range(width: int, low: int = 0) -> str:
    return f"[{low + width - 1}:{low}] "


def _spans(positions: Sequence[int]) -> str:
    """Such as "9:8, 3"."""
    runs = [[p for _, p in run] for _, run in itertools.groupby(enumerate(positions), lambda at: at[1] - at[0])]
    return ", ".join(f"{run[-1]}:{run[0]}" if run[1:] else str(run[0]) for run in reversed(runs))


def _statement(code: str, *remarks: str, depth: int = 1) -> str:
    indent = "    " * depth
    if len(indent + code) > _COLUMNS:
        code = f"\n{indent}    ".join(textwrap.wrap(code, _COLUMNS - len(indent) - 4, break_long_words=False))
    return f"{indent}{code}  // {'; '.join(remarks)}" if remarks else indent + code


def _heading(title: str) -> str:
    return f"\n    // ---- {title}"


class _Writer:
    def __init__(self, module: Module, live: set[int], debug: DebugInfo) -> None:
        self._module, self._live, self._debug = module, live, debug
        self._names = Names(_UNUSED)
        self._places: dict[int, tuple[_Signal, int]] = {}
        self._unnamed: Counter[str] = Counter()
        self._unused: list[int] = []
        self._boundaries: list[tuple[str, int, str]] = []  # the wire behind each, its width and its value
        self._replaced: dict[int, list[str]] = {}
        for register in module.registers:
            for bit in filter(module.aliases.__contains__, register.bits):
                self._replaced.setdefault(module.aliases[bit], []).append(register.name)

    def _declare(self, wanted: str, bits: Bits, low: int = 0) -> str:
        signal = _Signal(self._names.new(wanted), len(bits), low)
        self._places.update((bit, (signal, low + i)) for i, bit in enumerate(bits))
        self._unused += (bit for bit in bits if bit not in self._live)
        return signal.name

    def _text(self, bits: Iterable[int]) -> str:
        runs: list[tuple[_Signal | None, list[int]]] = []
        for bit in bits:
            signal, index = self._places[bit] if bit > 1 else (None, bit)
            last, run = runs[-1] if runs else (None, [])
            steps = (run[1] - run[0],) if len(run) > 1 else (0, 1)
            if run and last is signal and (signal is None or index - run[-1] in steps):
                run.append(index)
            else:
                runs.append((signal, [index]))
        parts = [self._part(signal, run) for signal, run in reversed(runs)]
        return parts[0] if len(parts) == 1 else f"{{{', '.join(parts)}}}"

    @staticmethod
    def _part(signal: _Signal | None, run: list[int]) -> str:
        if signal is None:
            return f"{len(run)}'h{sum(bit << i for i, bit in enumerate(run)):x}"
        low, high = run[0], run[-1]
        index = "" if high - low + 1 == signal.width else f"[{low}]" if low == high else f"[{high}:{low}]"
        return f"{{{len(run)}{{{signal.name}{index}}}}}" if low == high and run[1:] else signal.name + index

    def lines(self) -> Iterator[str]:
        module = self._module
        ports, outputs = [], {}
        for port in module.ports:
            name = self._names.new(port.name) if port.output else self._declare(port.name, port.bits)
            size = _range(len(port.bits)) if port.vector or port.bits[1:] else ""
            ports.append(f"    {'output' if port.output else 'input'} wire {size}{name}")
            if port.output:
                outputs[name] = port.bits
        yield f"module {module.name} (\n" + ",\n".join(ports) + "\n);"

        registers = [register for register in module.registers if not self._live.isdisjoint(register.bits)]
        for location, group in itertools.groupby(registers, lambda register: register.location):
            yield _heading(f"Registers of {self._debug.source_line(location)}")
            yield from map(self._register, group)
        rams = {self._names.new(ram.name): ram for ram in module.rams if not self._live.isdisjoint(ram.word)}
        for name, ram in rams.items():
            yield from self._ram(name, ram)

        wires = [wire for wire in module.logic.wires if not self._live.isdisjoint(wire.bits)]
        for calls, section in itertools.groupby(wires, lambda wire: wire.origin.calls):
            yield _heading(" > ".join(map(self._debug.function_name, calls[1:] or calls)) or "Handshakes and enables")
            yield from map(self._wire, section)

        if self._boundaries:
            yield from self._boundary_instances()
        yield _heading("Outputs")
        yield from (_statement(f"assign {name} = {self._text(bits)};") for name, bits in outputs.items())
        if registers:
            yield _heading("Next state")
            yield "    always @(posedge ap_clk) begin"
            for register in registers:
                kept = self._kept(register)
                yield self._load(register, kept, self._text(register.next[i] for i in kept))
            yield "    end"
        for name, ram in rams.items():
            yield from self._ram_ports(name, ram)
        if self._unused:
            yield _heading("Bits that nothing reads, named here so that a linter reports any other")
            yield _statement(f"wire {_UNUSED} = &{{1'b0, {self._text(self._unused)}}};")
        yield "endmodule"
        if self._boundaries:
            yield _BOUNDARY_MODULE.format(top=module.name)

    def _boundary_instances(self) -> Iterator[str]:
        if_yosys, otherwise, end = DIRECTIVES
        yield _heading("Boundaries: plain copies, across which Yosys merges no logic into one LUT")
        yield if_yosys
        for name, width, value in self._boundaries:
            instance = f"{self._module.name}_boundary #({width}) {self._names.new(f'to_{name}')}"
            yield "    (* keep_hierarchy *)"
            yield _statement(f"{instance} ({value}, {name});")
        yield otherwise
        yield from (_statement(f"assign {name} = {value};") for name, _, value in self._boundaries)
        yield end

    def _kept(self, register: Register) -> list[int]:
        return [i for i, bit in enumerate(register.bits) if bit in self._live]

    def _register(self, register: Register) -> str:
        kept = self._kept(register)
        packed = kept[-1] - kept[0] >= len(kept)
        low = 0 if packed else kept[0]
        name = self._declare(register.name, tuple(register.bits[i] for i in kept), low)
        initial = self._text(register.initial[i] for i in kept)
        remarks = [f"bits {_spans(kept)}"] * packed + self._standing_for(register.bits)
        return _statement(f"reg {_range(len(kept), low)}{name} = {initial};", *remarks)

    def _standing_for(self, bits: Bits) -> list[str]:
        names = dict.fromkeys(name for bit in bits for name in self._replaced.get(bit, ()))
        return [f"stands for equal bits of {', '.join(names)}"] if names else []

    def _load(self, register: Register, kept: Sequence[int], value: str) -> str:
        name = self._places[register.bits[kept[0]]][0].name
        initial = self._text(register.initial[i] for i in kept)
        reset = f"if (!ap_rst_n) {name} <= {initial}; else " if register.reset else ""
        enable = "" if register.enable == 1 else f"if ({self._text([register.enable])}) "
        return _statement(f"{reset}{enable}{name} <= {value};", depth=2)

    def _wire(self, wire: Wire) -> str:
        kept: Sequence[int] = [i for i, bit in enumerate(wire.bits) if bit in self._live]
        if wire.operator not in LANEWISE:
            kept = range(kept[-1] + 1 if wire.grows_upwards else len(wire.bits))
        operands = [self._text(operand) for operand in wire.operands_of(kept)]
        name = self._declare(self._wire_name(wire), tuple(wire.bits[i] for i in kept))
        size, line = _range(len(kept)) if len(kept) > 1 else "", self._debug.source_line(wire.origin.location)
        if wire.operator == BOUNDARY:
            self._boundaries.append((name, len(kept), operands[0]))
            return _statement(f"wire {size}{name};", line, "behind a boundary")
        expression = _FORMS.get(wire.operator, f"{{0}} {wire.operator} {{1}}").format(*operands)
        if wire.operator == "^" and (ones := self._text([1] * len(kept))) in operands:
            expression = f"~{operands[1 - operands.index(ones)]}"
        return _statement(f"wire {size}{name} = {expression};", line)

    def _wire_name(self, wire: Wire) -> str:
        if label := wire.label:
            return self._debug.member_name(*label) if label.variable.startswith("!") else label.variable
        function = self._debug.function_name(wire.origin.calls[-1]) if wire.origin.calls else "control"
        function = re.sub(r"\W", "", function.rpartition("::")[2])
        self._unnamed[function] += 1
        return f"{function}_t{self._unnamed[function]}"

    def _ram(self, name: str, ram: Ram) -> Iterator[str]:
        width, depth = len(ram.word), len(ram.contents)
        yield _heading(f"RAM of {self._debug.source_line(ram.location)}")
        attributes = [f'ram_style = "{ram.style}"'] * bool(ram.style) + ["no_rw_check"] * (not ram.collides)
        prefix = f"(* {', '.join(attributes)} *) " if attributes else ""
        yield _statement(f"{prefix}reg {_range(width)}{name} [0:{depth - 1}];")
        word, row = self._declare(f"{ram.name}_word", ram.word), self._names.new(f"{ram.name}_row")
        if ram.read_register:
            initial = self._text(ram.read_register.initial)
            yield _statement(f"reg {_range(width)}{word} = {initial};", *self._standing_for(ram.word))
        else:
            yield _statement(f"wire {_range(width)}{word};")
        yield f"    integer {row};\n    initial begin"
        yield _statement(f"for ({row} = 0; {row} < {depth}; {row} = {row} + 1) {name}[{row}] = {width}'h0;", depth=2)
        yield from (f"        {name}[{i}] = {width}'h{value:x};" for i, value in enumerate(ram.contents) if value)
        yield "    end"

    def _ram_ports(self, name: str, ram: Ram) -> Iterator[str]:
        yield _heading(f"The ports of {name}")
        read, written = (f"{name}[{self._text(address)}]" for address in (ram.read_address, ram.write_address))
        yield "    always @(posedge ap_clk) begin"
        yield _statement(f"if ({self._text([ram.write_enable])}) {written} <= {self._text(ram.write_data)};", depth=2)
        if ram.read_register:
            yield self._load(ram.read_register, range(len(ram.word)), read)
        yield "    end"
        if not ram.read_register:
            yield _statement(f"assign {self._text(ram.word)} = {read};")
