"""Finds the bits that never change, those that copy another, and those that reach no output.

Synthesis would drop them too, but not from a masked core, whose registers are pinned.
"""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ascon_hls.rtl.lower.design import Module
from ascon_hls.rtl.lower.logic import BOUNDARY, LANEWISE, UNDEFINED, Bits, Wire

_VARIES = 2  # beside 0 and 1, the third value that a bit can be known to have
_DEEPEST_HOLD = 3  # multiplexers between a register and its own input
_TABLES = {
    "&": ((0, 0, 0), (0, 1, 2), (0, 2, 2)),
    "|": ((0, 1, 2), (1, 1, 1), (2, 1, 2)),
    "^": ((0, 1, 2), (1, 0, 2), (2, 2, 2)),
}
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def prune(module: Module, *, trim: bool) -> set[int]:
    """Fold the constants of `module` away, and return the bits that have to be built."""
    absorbed = {bit: word for ram in module.rams for bit, word in ram.absorbed.items()}
    known = {UNDEFINED: 0, **(_constants(module, absorbed) if trim else {}), **absorbed}
    module.aliases = absorbed | (_copies(module, known) if trim else {})
    module.logic.forget()
    module.rewire(module.logic.substitute(module.sinks(), known | module.aliases))
    whole = () if trim else (bit for register in module.registers for bit in register.bits if bit not in absorbed)
    return live_bits(module, [*module.outputs(), *whole])


def live_bits(module: Module, roots: Iterable[int], stop: Collection[int] = ()) -> set[int]:
    """The bits that `roots` depend on, in this clock or an earlier one. The bits in `stop` depend on nothing."""
    stored: dict[int, Bits] = {}
    for register in module.registers:
        control = (register.enable, module.clock, module.reset if register.reset else 0)
        stored.update((bit, (value, *control)) for bit, value in zip(register.bits, register.next, strict=True))
    for ram in module.rams:
        reset = module.reset if ram.read_register and ram.read_register.reset else 0
        stored.update(dict.fromkeys(ram.word, (*ram.inputs(), module.clock, reset)))
    for bit in stop:
        stored[bit] = ()
    live: set[int] = set()
    pending = set(roots)
    while pending:
        live |= pending
        reached: set[int] = set()
        for bit in pending:
            wire = module.logic.wire_of.get(bit)
            reached.update(wire.inputs(bit) if wire else stored.get(bit, ()))
        pending = reached - live
    return live


def _constants(module: Module, absorbed: Collection[int]) -> dict[int, int]:
    """By induction: start from the initial values, and let every change spread until nothing more can vary."""
    value = [0, 1, 0] + [_VARIES] * module.logic.bit_count
    loads: dict[int, tuple[int, int]] = {}
    for register in module.registers:
        for bit, initial, next_ in zip(register.bits, register.initial, register.next, strict=True):
            if bit not in absorbed:
                value[bit], loads[bit] = initial & 1, (next_, register.enable)

    def evaluate(bit: int) -> int:
        wire = module.logic.wire_of.get(bit)
        if wire is None:
            next_, enable = loads[bit]
            return value[bit] if value[enable] == 0 or value[next_] == value[bit] else _VARIES
        lane, operands = bit - wire.bits[0], wire.operands
        if wire.operator not in LANEWISE:
            ones, varying = _arithmetic(wire, *(_Range.of(operand, value) for operand in operands))
            return _VARIES if varying >> lane & 1 else ones >> lane & 1
        if wire.operator == BOUNDARY:
            return value[operands[0][lane]]
        a, b = value[operands[0][lane]], value[operands[1][lane]]
        if wire.operator == "?":
            return (b, a, a if a == b else _VARIES)[value[operands[2][0]]]
        return _TABLES[wire.operator][a][b]

    readers = defaultdict(list)
    for wire in module.logic.cone(module.sinks()):
        for bit in wire.bits:
            value[bit] = evaluate(bit)
            if value[bit] != _VARIES:
                for source in wire.inputs(bit):
                    readers[source].append(bit)
    for bit, sources in loads.items():
        for source in sources:
            readers[source].append(bit)
    pending = list(loads)
    while pending:
        bit = pending.pop()
        if value[bit] != _VARIES and evaluate(bit) != value[bit]:
            value[bit] = _VARIES
            pending += readers.get(bit, ())
    return {bit: known for bit, known in enumerate(value) if known != _VARIES}


def _copies(module: Module, known: dict[int, int]) -> dict[int, int]:
    """For each register bit that starts as another does and is loaded by the same logic, that other bit."""
    wires, wire_of = module.logic.cone(module.sinks()), module.logic.wire_of
    copies: dict[int, int] = {}

    def loading(value: int, held: int, depth: int) -> object:
        """The multiplexers in front of a register, in a form that does not say which bit they hold."""
        value = same.get(value, value)
        wire = wire_of.get(value)
        if not (depth and wire and wire.operator == "?"):
            return None if value == held else value
        one, zero, select = wire.inputs(value)
        return same.get(select, select), loading(one, held, depth - 1), loading(zero, held, depth - 1)

    while True:
        same = known | copies
        gates: dict[object, int] = {}
        for wire in (wire for wire in wires if wire.operator in LANEWISE and wire.operator != BOUNDARY):
            a, b, *select = (tuple(map(same.get, bits, bits)) for bits in wire.operands)
            for bit, x, y in zip(wire.bits, a, b, strict=True):
                if bit not in known:
                    same[bit] = gates.setdefault((wire.operator, x, y, *select), bit)
        originals: dict[object, int] = {}
        found = {}
        # The last of equal bits stays. In a struct of state and then outputs, that is the one that others read.
        for register in reversed(module.registers):
            for bit, initial, value in zip(register.bits, register.initial, register.next, strict=True):
                if bit not in same:
                    how = register.enable, register.reset, initial, loading(value, bit, _DEEPEST_HOLD)
                    if originals.setdefault(how, bit) != bit:
                        found[bit] = originals[how]
        if not found:
            return copies
        copies = {bit: found.get(original, original) for bit, original in copies.items()} | found


class _Range(NamedTuple):
    """A number of which some bits are known."""

    least: int
    varying: int

    @classmethod
    def of(cls, bits: Bits, value: list[int]) -> _Range:
        ones = sum(1 << i for i, bit in enumerate(bits) if value[bit] == 1)
        return cls(ones, sum(1 << i for i, bit in enumerate(bits) if value[bit] == _VARIES))

    @property
    def most(self) -> int:
        return self.least | self.varying


def _arithmetic(wire: Wire, a: _Range, b: _Range) -> tuple[int, int]:
    """The bits of a result that are one, unless they are among those that vary."""
    symbol, varying = wire.operator, a.varying | b.varying
    if symbol in ("==", "!="):
        differ = bool((a.least ^ b.least) & ~varying)
        return int(differ == (symbol == "!=")), int(bool(varying) and not differ)
    if symbol in _ORDERS:
        low, high = _ORDERS[symbol](a.least, b.most), _ORDERS[symbol](a.most, b.least)
        return int(low), int(low != high)
    if symbol in ("+", "-"):
        # A carry or borrow that is the same at both extremes is the same between them.
        low, high = (a.least + b.least, a.most + b.most) if symbol == "+" else (a.least - b.most, a.most - b.least)
        return low, varying | low ^ high
    if symbol == "*":
        return a.least * b.least, (1 << (a.most * b.most).bit_length()) - 1 if varying else 0
    if symbol == ">>>":
        a = _Range(*(part - (part >> (len(wire.bits) - 1) << len(wire.bits)) for part in a))
    shift = operator.lshift if symbol == "<<" else operator.rshift
    ones, varying = shift(a.least, b.least), 0
    for amount in range(b.least, b.most + 1):
        if amount & ~b.varying == b.least:
            varying |= shift(a.varying, amount) | shift(a.least, amount) ^ ones
    return ones, varying
