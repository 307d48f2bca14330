"""Turns one symbolic call of the top function into a Verilog module with AXI-Stream ports."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ascon_hls.flow.lower.debug_info import Member
from ascon_hls.flow.lower.execute import Executor
from ascon_hls.flow.lower.ir import LoweringError, Program, Unsupported
from ascon_hls.flow.lower.logic import UNDEFINED, Bits, Logic, to_bits
from ascon_hls.flow.lower.memory import Address, Bytes, Memory, bits_of, to_bytes

# The members of the stand-in for ap_axiu, with the signals that they travel on.
_SIGNALS = {"data_bits": "TDATA", "keep_bits": "TKEEP", "strb_bits": "TSTRB", "last_bits": "TLAST"}
_FLAGS = ("valid", "taken", "written", "repeated")


class _Register(NamedTuple):
    name: str
    initial: Bits
    next: Bits
    reset: bool = False
    load: int = 1


def _pack(fields: Iterable[tuple[Member, Bits]], size: int, padding: int) -> Bytes:
    bits = [padding] * (8 * size)
    for member, value in fields:
        bits[member.offset : member.offset + member.width] = value
    return to_bytes(tuple(bits), size)


def _unpack(members: Iterable[Member], data: Bytes) -> dict[str, Bits]:
    bits = bits_of(data)
    return {member.name: bits[member.offset : member.offset + member.width] for member in members}


def _sized(name: str, bits: Bits) -> str:
    return f"[{len(bits) - 1}:0] {name}"


def build_module(program: Program, top: str, reset: Collection[str]) -> str:
    try:
        function = program.function(f"@{top}")
    except Unsupported:
        raise LoweringError(f'the source defines no extern "C" function named {top}') from None
    try:
        return _Module(program, reset).build(top)
    except Unsupported as refusal:
        raise LoweringError(f"{program.debug.source_line(function.debug)}: {refusal}") from None


class _Module:
    def __init__(self, program: Program, reset: Collection[str]) -> None:
        self._program, self._reset = program, reset
        self._logic = Logic()
        self._executor = Executor(program, self._logic)
        self._globals: dict[str, Bytes] = {}
        self._state: dict[str, tuple[str, list[Member], Bytes]] = {}
        self._ports = ["input wire ap_clk", "input wire ap_rst_n"]
        self._registers: list[_Register] = []
        self._outputs: dict[str, Bits] = {}
        self._stalls: list[str] = []
        self._running = self._logic.source("ap_running", 1)[0]

    def _global(self, symbol: str) -> Bytes:
        """What a global holds at the start of the call: its value if it is constant, and registers if not."""
        if not symbol.startswith("@"):
            raise Unsupported("this variable no longer exists")
        if symbol not in self._globals:
            variable = self._program.variable(symbol)
            contents = self._executor.constant(variable.initial)
            if not variable.constant:
                if not variable.debug:
                    raise Unsupported("a static variable needs a constant initial value")
                name, type_ = self._program.debug.variable(variable.debug)
                members = list(self._program.debug.members(type_, name))
                for member in members:
                    if not member.width:
                        raise Unsupported(f"{member.name} is a pointer or a union, which no register can hold")
                self._state[symbol] = name, members, contents
                contents = _pack(((m, self._logic.source(m.name, m.width)) for m in members), len(contents), 0)
            self._globals[symbol] = contents
        return self._globals[symbol]

    def _stream(self, port: str, members: dict[str, Member]) -> Bytes:
        """A stream before the call: a beat may be on offer, and nothing has happened yet."""
        if not {*_FLAGS, *(f"offered_{name}" for name in _SIGNALS)} <= members.keys():
            raise Unsupported(f"{port} is not a reference to an hls::stream of ap_axiu")
        sources = {"valid": "TVALID", **{f"offered_{name}": signal for name, signal in _SIGNALS.items()}}
        fields = [(members[flag]._replace(width=8), to_bits(0, 8)) for flag in _FLAGS]
        for name, signal in sources.items():
            fields.append((members[name], self._logic.source(f"{port}_{signal}", members[name].width)))
        return _pack(fields, max(m.offset + m.width for m in members.values()) // 64 * 8 + 64, UNDEFINED)

    def _connect(self, port: str, after: dict[str, Bits]) -> None:
        valid, taken, written, repeated = (after[flag][0] for flag in _FLAGS)
        if repeated or bool(taken) == bool(written):
            raise Unsupported(f"{port} must be either read or written, and by at most one beat in a call")
        forward, backward = ("output", "input") if written else ("input", "output")
        for name, signal in _SIGNALS.items():
            self._ports.append(f"{forward} wire {_sized(f'{port}_{signal}', after[f'offered_{name}'])}")
        self._ports += [f"{forward} wire {port}_TVALID", f"{backward} wire {port}_TREADY"]
        if taken:
            # TREADY says that a beat would be read if there were one, so it does not wait for TVALID.
            ready = self._logic.assuming(valid, taken)
            if ready == taken:
                raise Unsupported(f"a read cannot block; check {port}.empty() first")
            self._outputs[f"{port}_TREADY"] = (self._logic.gate("&", ready, self._running),)
            return
        self._stalls.append(f"{port}_TVALID && !{port}_TREADY")
        self._registers.append(_Register(f"{port}_valid", (0,), (written,), reset=True))
        self._outputs[f"{port}_TVALID"] = self._logic.source(f"{port}_valid", 1)
        for name, signal in _SIGNALS.items():
            value, register = after[f"sent_{name}"], f"{port}_{signal[1:].lower()}"
            if max(value) > UNDEFINED:
                self._registers.append(_Register(register, (0,) * len(value), value, load=written))
                value = self._logic.source(register, len(value))
            self._outputs[f"{port}_{signal}"] = value

    def build(self, top: str) -> str:
        function, debug = self._program.function(f"@{top}"), self._program.debug
        types = zip(function.parameters, debug.referenced_types(function.debug), strict=False)
        streams = {name[1:]: {m.name: m for m in debug.members(type_, "")} for (name, _), type_ in types}
        memory = Memory(self._logic, self._global, {port: self._stream(port, streams[port]) for port in streams})
        self._executor.call(f"@{top}", [Address(port) for port in streams], memory)
        for symbol, (name, members, contents) in self._state.items():
            initial, after = _unpack(members, contents), _unpack(members, memory.contents(symbol))
            self._registers += (_Register(m.name, initial[m.name], after[m.name], name in self._reset) for m in members)
        for port, fields in streams.items():
            self._connect(port, _unpack(fields.values(), memory.contents(port)))
        if len(self._stalls) > 1:
            raise Unsupported("only one stream can be written")
        for name, count in Counter(register.name for register in self._registers).items():
            if count > 1:
                raise Unsupported(f"two registers would both be named {name}")
        return "\n".join(self._lines(top)) + "\n"

    def _lines(self, top: str) -> Iterable[str]:
        text = self._logic.verilog
        yield f"module {top} (\n    " + ",\n    ".join(self._ports) + "\n);"
        for register in self._registers:
            yield f"    reg {_sized(register.name, register.initial)} = {text(register.initial)};"
        yield f"    wire ap_running = !({self._stalls[0] if self._stalls else 0});"
        used = [*self._outputs.values(), *((*register.next, register.load) for register in self._registers)]
        for wire in self._logic.cone(bit for bits in used for bit in bits):
            if wire.template:
                yield f"    wire {_sized(wire.name, wire.bits)} = {wire.template.format(*map(text, wire.operands))};"
        for name, bits in self._outputs.items():
            yield f"    assign {name} = {text(bits)};"
        yield "    always @(posedge ap_clk) begin"
        for name, initial, next_, reset, load in self._registers:
            on_reset = f"if (!ap_rst_n) {name} <= {text(initial)}; else " if reset else ""
            enable = "ap_running" if load == 1 else f"ap_running && {text((load,))}"
            yield f"        {on_reset}if ({enable}) {name} <= {text(next_)};"
        yield "    end\nendmodule"
