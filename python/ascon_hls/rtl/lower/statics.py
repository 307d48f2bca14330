"""Static variables during a call: constants, registers and RAMs."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator

from ascon_hls.rtl.lower.debug_info import Member
from ascon_hls.rtl.lower.design import Register
from ascon_hls.rtl.lower.ir import Operand, Program, Unsupported
from ascon_hls.rtl.lower.logic import Bits, Logic
from ascon_hls.rtl.lower.memory import Address, Bytes, Memory, pack, unpack
from ascon_hls.rtl.lower.pragmas import Use
from ascon_hls.rtl.lower.ram import RamArray

SMALLEST_INFERRED_RAM = 16


class Statics:
    """`no_rams` are the arrays without a BIND_STORAGE pragma that are known not to fit a RAM."""

    def __init__(
        self, program: Program, logic: Logic, evaluate: Callable[[Operand], Bytes], no_rams: Collection[str]
    ) -> None:
        self._program, self._logic, self._evaluate, self._no_rams = program, logic, evaluate, no_rams
        self._contents: dict[str, Bytes] = {}
        self._registers: dict[str, list[tuple[Member, Bits, Bits]]] = {}  # with their present and initial bits
        self._resets: list[tuple[str, range]] = []
        self._ram_names: list[str] = []
        self.names: dict[str, str] = {}  # for Memory
        self.rams: dict[str, RamArray] = {}

    def initial(self, symbol: str) -> Bytes:
        """What a global holds at the start of the call."""
        if symbol not in self._contents:
            self._create(symbol)
        return self._contents[symbol]

    def ram(self, symbol: str) -> RamArray | None:
        self.initial(symbol)
        return self.rams.get(symbol)

    def _create(self, symbol: str, bound: bool = False) -> None:
        if not symbol.startswith("@"):
            raise Unsupported("this variable no longer exists")
        variable, debug = self._program.variable(symbol), self._program.debug
        contents = self._evaluate(variable.initial)
        if not variable.constant:
            if not variable.debug:
                raise Unsupported("a static variable needs a constant initial value")
            name, type_ = debug.variable(variable.debug)
            depth, element = debug.array(type_)
            in_ram = depth > 0 and (bound or (depth >= SMALLEST_INFERRED_RAM and symbol not in self._no_rams))
            members = debug.members(element if in_ram else type_, name)
            for member in members:
                if not member.width:
                    raise Unsupported(f"{member.name} is a pointer or a union, which no register can hold")
            if in_ram:
                # Each instance of a function template has an array of its own, under the same name.
                twins = self._ram_names.count(name)
                self._ram_names.append(name)
                name += f"_{twins + 1}" if twins else ""
                ram = self.rams[symbol] = RamArray(self._logic, symbol, name, variable.debug, members, contents, depth)
                contents = ram.idle_port
            else:
                self.names[symbol] = variable.debug
                present = [self._logic.source(member.width) for member in members]
                self._registers[symbol] = list(zip(members, present, unpack(members, contents), strict=True))
                contents = pack(zip(members, present, strict=True), len(contents))
        self._contents[symbol] = contents

    def apply(self, use: Use) -> None:
        """Follow a pragma that names a variable."""
        name, address = use.pragma.name, use.variable
        symbol = address.variable if isinstance(address, Address) and address.variable.startswith("@") else ""
        if name == "BIND_STORAGE" and symbol and symbol not in self._contents:
            self._create(symbol, bound=True)
        ram = self.ram(symbol) if symbol else None
        if name == "BIND_STORAGE":
            if ram is None or use.size != ram.size:
                raise Unsupported("BIND_STORAGE needs a whole static array that is not constant, before its first use")
            ram.bind(use)
        elif name == "DEPENDENCE" and ram:
            ram.declare_dependence(use.pragma)
        elif name == "ARRAY_PARTITION" and ram:
            ram.refuse("it cannot be partitioned")
        elif name == "RESET" and not use.pragma.flag("off"):
            if not symbol:
                raise Unsupported("RESET needs a static variable")
            if ram:
                ram.refuse("it cannot be reset")
            self._resets.append((symbol, range(8 * address.offset, 8 * (address.offset + use.size))))

    def registers(self, after: Memory, enable: int) -> Iterator[Register]:
        for symbol, fields in self._registers.items():
            location = self._program.variable(symbol).debug
            values = unpack((member for member, _, _ in fields), after.contents(symbol))
            for (member, bits, initial), value in zip(fields, values, strict=True):
                reset = any(symbol == named and member.offset in span for named, span in self._resets)
                yield Register(member.name, bits, initial, value, enable, reset, location)
