"""Combinational logic over numbered bits. Constants fold, and whatever only moves bits makes no wire."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple, cast

from ascon_hls.flow.lower.ir import Unsupported

Bits = tuple[int, ...]  # Lowest first. 0 and 1 are constants; numbers above UNDEFINED are bits of wires.
Number = int | Bits
UNDEFINED = 2

_FOLD: dict[str, Callable[[int, int], int]] = {
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "shl": lambda a, b: a << min(b, 256),
    "shr": operator.rshift,
    "div": lambda a, b: abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1),
    "rem": lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1),
}
_RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


class Wire(NamedTuple):
    name: str
    bits: Bits
    template: str  # empty for ports and registers
    operands: tuple[Bits, ...]


def to_bits(value: Number, width: int) -> Bits:
    return tuple(value >> i & 1 for i in range(width)) if isinstance(value, int) else value


def to_number(bits: Bits) -> Number:
    return bits if max(bits) > 1 else sum(bit << i for i, bit in enumerate(bits))


def resize(bits: Bits, width: int, fill: int = 0) -> Bits:
    return bits[:width] + (fill,) * (width - len(bits))


def _trim(bits: Bits) -> Bits:
    """Without its leading zeros."""
    return bits[: max((i for i, bit in enumerate(bits) if bit), default=0) + 1]


def _fold(opcode: str, a: int, b: int, width: int) -> int:
    if (opcode[0] == "s" and opcode not in ("sub", "shl")) or opcode == "ashr":
        a, b = (value - (value >> (width - 1) << width) for value in (a, b))
    if opcode[-2:] in _RELATIONS:
        return int(getattr(operator, opcode[-2:])(a, b))
    if (b == 0 and opcode[1:] in ("div", "rem")) or (b < 0 and opcode == "ashr"):
        raise Unsupported("the result of this operation is undefined")
    return _FOLD[opcode[-3:]](a, b) % (1 << width)


class Logic:
    """The wires made so far, each after the wires that it reads."""

    def __init__(self) -> None:
        self._wire_of: dict[int, Wire] = {}
        self._choice_of: dict[int, tuple[int, ...]] = {}
        self._made: dict[tuple[str, int, tuple[Bits, ...]], Bits] = {}

    def source(self, name: str, width: int, template: str = "", operands: tuple[Bits, ...] = ()) -> Bits:
        first = UNDEFINED + 1 + len(self._wire_of)
        wire = Wire(name, tuple(range(first, first + width)), template, operands)
        self._wire_of.update(dict.fromkeys(wire.bits, wire))
        return wire.bits

    def _wire(self, template: str, width: int, *operands: Bits) -> Bits:
        key = template, width, operands
        if key not in self._made:
            self._made[key] = self.source(f"_{len(self._made)}", width, template, operands)
        return self._made[key]

    def bitwise(self, symbol: str, a: Bits, b: Bits) -> Bits:
        def known(x: int, y: int) -> int | None:
            if x == y:
                return 0 if symbol == "^" else x
            if symbol == "&":
                return 0 if 0 in (x, y) else y if x == 1 else x if y == 1 else None
            return y if x == 0 else x if y == 0 else 1 if symbol == "|" and 1 in (x, y) else None

        result = list(map(known, a, b))
        lanes = [i for i, bit in enumerate(result) if bit is None]
        operands = tuple(a[i] for i in lanes), tuple(b[i] for i in lanes)
        fresh = iter(self._wire(f"{{0}} {symbol} {{1}}", len(lanes), *operands) if lanes else ())
        return tuple(next(fresh) if bit is None else bit for bit in result)

    def gate(self, symbol: str, a: int, b: int) -> int:
        return self.bitwise(symbol, (a,), (b,))[0]

    def mux(self, select: int, a: Bits, b: Bits) -> Bits:
        """`select ? a : b`, where an undefined bit takes the other side's value."""

        def known(x: int, y: int) -> int | None:
            return x if y in (x, UNDEFINED) else y if x == UNDEFINED else select if (x, y) == (1, 0) else None

        if select <= UNDEFINED:
            return a if select == 1 else b
        result, lanes = list(map(known, a, b)), defaultdict(list)
        for i in range(len(result)):
            if result[i] is None:
                condition, x, y = self._unnested(select, a[i], b[i])
                lanes[condition].append((i, x, y))
        for condition, group in lanes.items():
            positions, ones, zeros = zip(*group, strict=True)
            wire = self._wire("{2} ? {0} : {1}", len(group), ones, zeros, (condition,))
            for i, x, y, bit in zip(positions, ones, zeros, wire, strict=True):
                result[i], self._choice_of[bit] = bit, (condition, x, y)
        return cast(Bits, tuple(result))

    def _unnested(self, select: int, one: int, zero: int) -> tuple[int, int, int]:
        """`a ? (b ? x : y) : y` as `a && b ? x : y`. Yosys finds no enable behind a multiplexer with two users."""
        for nested, other, negate in ((one, zero, 0), (zero, one, 1)):
            inner, *sides = self._choice_of.get(nested, (0,))
            if other > UNDEFINED and other in sides:
                side = sides.index(other)
                both = self.gate("&", self.gate("^", select, negate), self.gate("^", inner, 1 - side))
                return both, sides[1 - side], other
        return select, one, zero

    def binary(self, opcode: str, left: Number, right: Number, width: int) -> Number:
        """One of LLVM's binary operations or integer comparisons."""
        if isinstance(left, int) and isinstance(right, int):
            return _fold(opcode, left, right, width)
        a, b = to_bits(left, width), to_bits(right, width)
        if opcode in ("and", "or", "xor"):
            return to_number(self.bitwise({"and": "&", "or": "|", "xor": "^"}[opcode], a, b))
        if opcode in ("shl", "lshr", "ashr"):
            return to_number(self._shift(opcode, a, right))
        if opcode[-2:] in _RELATIONS:
            return to_number((self._compare(opcode, a, b),))
        return to_number(self._arithmetic(opcode, a, b))

    def _shift(self, opcode: str, a: Bits, amount: Number) -> Bits:
        width, fill = len(a), a[-1] if opcode == "ashr" else 0
        if isinstance(amount, int):
            return resize((0,) * min(amount, width) + a if opcode == "shl" else a[amount:], width, fill)
        # A shift by the width or more is undefined, so the amount's upper bits do not matter.
        amount = _trim(amount[: (width - 1).bit_length()])
        if opcode == "shl":
            return self._wire("{0} << {1}", width, a, amount)
        if fill:
            return self._wire("$signed({0}) >>> {1}", width, a, amount)
        return resize(self._wire("{0} >> {1}", len(_trim(a)), _trim(a), amount), width)

    def _compare(self, opcode: str, a: Bits, b: Bits) -> int:
        if opcode[0] == "s":
            a, b = ((*bits[:-1], self.gate("^", bits[-1], 1)) for bits in (a, b))
        relation = opcode[-2:]
        pairs = [(x, y) for x, y in zip(a, b, strict=True) if x != y]
        fixed = [pair for pair in pairs if max(pair) == 1]
        if not pairs or (fixed and (relation in ("eq", "ne") or fixed[-1] == pairs[-1])):
            return int(getattr(operator, relation)(*(fixed[-1] if fixed else (0, 0))))
        if len(pairs) == 1 and relation in ("eq", "ne"):
            x, y = sorted(pairs[0])
            return self.gate("^", self.gate("^", x, int(relation == "eq")), y)
        return self._wire(f"{{0}} {_RELATIONS[relation]} {{1}}", 1, *zip(*pairs, strict=True))[0]

    def _arithmetic(self, opcode: str, a: Bits, b: Bits) -> Bits:
        width = len(a)
        if opcode in ("add", "mul") and max(a) <= 1:
            a, b = b, a
        power = b.index(1) if sum(b) == 1 else None
        if opcode[1:] in ("div", "rem"):
            if power is None or (opcode[0] == "s" and a[-1]):
                raise Unsupported("only an unsigned division by a constant power of two can be lowered")
            return resize(a[power:] if opcode[1:] == "div" else a[:power], width)
        if opcode == "mul" and power is not None:
            return self._shift("shl", a, power)
        if opcode == "sub" and not any(a) and not any(b[1:]):
            return (b[0],) * width
        if not any(b):
            return b if opcode == "mul" else a
        sizes = len(_trim(a)), len(_trim(b))
        symbol, used = {"add": ("+", max(sizes) + 1), "sub": ("-", max(sizes) + 1), "mul": ("*", sum(sizes))}[opcode]
        result = self._wire(f"{{0}} {symbol} {{1}}", min(used, width), a[:used], b[:used])
        return resize(result, width, result[-1] if opcode == "sub" else 0)

    def cone(self, roots: Iterable[int]) -> list[Wire]:
        """The wires, ports and registers that `roots` depend on, in the order in which they were made."""
        found: dict[str, Wire] = {}
        pending = list(roots)
        while pending:
            wire = self._wire_of.get(pending.pop())
            if wire and wire.name not in found:
                found[wire.name] = wire
                pending += (bit for operand in wire.operands for bit in operand)
        return sorted(found.values(), key=lambda wire: wire.bits[0])

    def assuming(self, high: int, bit: int) -> int:
        """What `bit` would be if the bit `high` were 1."""
        copies = {high: 1}
        for wire in self.cone([bit]):
            operands = tuple(tuple(copies.get(old, old) for old in operand) for operand in wire.operands)
            if operands != wire.operands:
                copies.update(zip(wire.bits, self._wire(wire.template, len(wire.bits), *operands), strict=True))
        return copies.get(bit, bit)

    def verilog(self, bits: Bits) -> str:
        """An expression for `bits`, in which undefined ones are zero."""
        parts, start = [], 0
        while start < len(bits):
            first, end = bits[start], start + 1
            wire = self._wire_of.get(first)
            if wire is None:
                while end < len(bits) and bits[end] <= UNDEFINED:
                    end += 1
                parts.append(f"{end - start}'h{sum((bit & 1) << i for i, bit in enumerate(bits[start:end])):x}")
            else:
                step = int(bits[end : end + 1] != (first,))
                while end < len(bits) and bits[end] == bits[end - 1] + step <= wire.bits[-1]:
                    end += 1
                low, high = first - wire.bits[0], bits[end - 1] - wire.bits[0]
                index = "" if high - low + 1 == len(wire.bits) else f"[{low}]" if low == high else f"[{high}:{low}]"
                parts.append(wire.name + index if step else f"{{{end - start}{{{wire.name}{index}}}}}")
            start = end
        return parts[0] if len(parts) == 1 else f"{{{', '.join(reversed(parts))}}}"
