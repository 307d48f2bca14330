"""Combinational logic over numbered bits. Constants fold, and whatever only moves bits makes no wire."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from ascon_hls.rtl.lower.ir import Unsupported

Bits = tuple[int, ...]  # Lowest first. 0 and 1 are constants; numbers above UNDEFINED are bits of wires.
Number = int | Bits
UNDEFINED = 2
BOUNDARY = "="  # A copy of its one operand, which a LUT mapper must not see through.
LANEWISE = ("&", "|", "^", "?", BOUNDARY)  # Each bit of the result has its own bit of the first two operands.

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
_SHIFTS = ("shl", "lshr", "ashr")
_OPCODES = {
    **{symbol: f"u{name}" for name, symbol in _RELATIONS.items()},
    **{"&": "and", "|": "or", "^": "xor", "+": "add", "-": "sub", "*": "mul", "<<": "shl", ">>": "lshr", ">>>": "ashr"},
}


class Origin(NamedTuple):
    """References into the debug information: the functions that are running, outermost first, and the line."""

    calls: tuple[str, ...]
    location: str


class Label(NamedTuple):
    """A variable, by its debug information or its name, and the offsets of a wire's end bits in it."""

    variable: str
    first: int
    last: int


@dataclass(eq=False, slots=True)
class Wire:
    operator: str
    bits: Bits
    operands: tuple[Bits, ...]
    origin: Origin
    label: Label | None = None

    @property
    def grows_upwards(self) -> bool:
        """Whether no bit of the result depends on a higher bit of the operands."""
        return self.operator in ("+", "-", "*", "<<")

    def operands_of(self, lanes: Sequence[int]) -> list[Bits]:
        """The operands of the same operation, narrowed to `lanes` of the result where that is possible."""
        narrowed = 1 if self.operator == "<<" else 2 if self.operator in LANEWISE or self.grows_upwards else 0
        return [*(tuple(bits[i] for i in lanes) for bits in self.operands[:narrowed]), *self.operands[narrowed:]]

    def inputs(self, bit: int) -> Bits:
        """The bits that one bit of the result depends on."""
        lane, operands = bit - self.bits[0], self.operands
        if self.operator == "?":
            return operands[0][lane], operands[1][lane], operands[2][0]
        if self.operator in LANEWISE:
            return operands[0][lane], operands[-1][lane]
        return sum(self.operands_of(range(lane + 1)), ())


def to_bits(value: Number, width: int) -> Bits:
    return tuple(value >> i & 1 for i in range(width)) if isinstance(value, int) else value


def to_number(bits: Bits) -> Number:
    return bits if max(bits) > 1 else sum(bit << i for i, bit in enumerate(bits))


def resize(bits: Bits, width: int, fill: int = 0) -> Bits:
    return bits[:width] + (fill,) * (width - len(bits))


def _trim(bits: Bits) -> Bits:
    """Without its leading zeros."""
    return bits[: max((i for i, bit in enumerate(bits) if bit), default=0) + 1]


def _bounds(bits: Bits) -> tuple[int, int]:
    return sum((bit == 1) << i for i, bit in enumerate(bits)), sum((bit != 0) << i for i, bit in enumerate(bits))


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
        self.origin = Origin((), "")  # given to each new wire
        self.wires: list[Wire] = []
        self.wire_of: dict[int, Wire] = {}
        self.bit_count = 0
        self._choice_of: dict[int, tuple[int, ...]] = {}
        self._made: dict[tuple[str, int, tuple[Bits, ...]], Bits] = {}

    def source(self, width: int) -> Bits:
        """New bits, for a port or a register."""
        first = UNDEFINED + 1 + self.bit_count
        self.bit_count += width
        return tuple(range(first, first + width))

    def _wire(self, symbol: str, width: int, *operands: Bits) -> Bits:
        key = symbol, width, operands
        if key not in self._made:
            wire = Wire(symbol, self.source(width), operands, self.origin)
            self.wires.append(wire)
            self.wire_of.update(dict.fromkeys(wire.bits, wire))
            self._made[key] = wire.bits
        return self._made[key]

    def label(self, bits: Bits, variable: str, offset: int = 0) -> None:
        """Name the wires in `bits` after the first variable that holds them whole, or a sum cut to its size."""
        for wire in set(map(self.wire_of.get, bits)):
            if wire and not wire.label and wire.bits[0] in bits and (wire.grows_upwards or wire.bits[-1] in bits):
                first = bits.index(wire.bits[0])
                last = bits.index(wire.bits[-1]) if wire.bits[-1] in bits else first
                wire.label = Label(variable, offset + first, offset + last)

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
        fresh = iter(self._wire(symbol, len(lanes), *operands) if lanes else ())
        return tuple(next(fresh) if bit is None else bit for bit in result)

    def gate(self, symbol: str, a: int, b: int) -> int:
        return self.bitwise(symbol, (a,), (b,))[0]

    def invert(self, bit: int) -> int:
        return self.gate("^", bit, 1)

    def boundary(self, bits: Bits) -> Bits:
        """The same values behind a boundary. Constants pass it, so that they still fold."""
        signals = tuple(dict.fromkeys(bit for bit in bits if bit > UNDEFINED))
        behind = dict(zip(signals, self._wire(BOUNDARY, len(signals), signals), strict=True)) if signals else {}
        return tuple(map(behind.get, bits, bits))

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
            wire = self._wire("?", len(group), ones, zeros, (condition,))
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

    def loaded(self, value: int, held: int) -> tuple[tuple[int, int], int]:
        """`value` as "`held`, unless this bit has this level; and then this"."""
        select, *sides = self._choice_of.get(value, (1,))
        return ((select, sides.index(held)), sides[1 - sides.index(held)]) if held in sides else ((1, 1), value)

    def binary(self, opcode: str, left: Number, right: Number, width: int) -> Number:
        """One of LLVM's binary operations or integer comparisons."""
        if isinstance(left, int) and isinstance(right, int):
            return _fold(opcode, left, right, width)
        a, b = to_bits(left, width), to_bits(right, width)
        if opcode in ("and", "or", "xor"):
            return to_number(self.bitwise({"and": "&", "or": "|", "xor": "^"}[opcode], a, b))
        if opcode in _SHIFTS:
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
            return self._wire("<<", width, a, amount)
        if fill:
            return self._wire(">>>", width, a, amount)
        return resize(self._wire(">>", len(_trim(a)), _trim(a), amount), width)

    def _compare(self, opcode: str, a: Bits, b: Bits) -> int:
        if opcode[0] == "s":
            a, b = ((*bits[:-1], self.gate("^", bits[-1], 1)) for bits in (a, b))
        relation = opcode[-2:]
        pairs = [(x, y) for x, y in zip(a, b, strict=True) if x != y]
        fixed = [pair for pair in pairs if max(pair) == 1]
        if not pairs or (fixed and (relation in ("eq", "ne") or fixed[-1] == pairs[-1])):
            return int(getattr(operator, relation)(*(fixed[-1] if fixed else (0, 0))))
        if relation not in ("eq", "ne"):
            # Such as x >= 0, which a linter would report.
            (a_least, a_most), (b_least, b_most) = map(_bounds, zip(*pairs, strict=True))
            holds = getattr(operator, relation)
            if holds(a_least, b_most) == holds(a_most, b_least):
                return int(holds(a_least, b_most))
        elif len(pairs) == 1:
            x, y = sorted(pairs[0])
            return self.gate("^", self.gate("^", x, int(relation == "eq")), y)
        return self._wire(_RELATIONS[relation], 1, *zip(*pairs, strict=True))[0]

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
        result = self._wire(symbol, min(used, width), a[:used], b[:used])
        return resize(result, width, result[-1] if opcode == "sub" else 0)

    def cone(self, roots: Iterable[int]) -> list[Wire]:
        """The wires that `roots` depend on, in the order in which they were made."""
        needed, found = set(roots), []
        for wire in reversed(self.wires):
            if not needed.isdisjoint(wire.bits):
                found.append(wire)
                needed.update(*wire.operands)
        return found[::-1]

    def forget(self) -> None:
        """Share no later wire with an earlier one, so that a copy of the logic keeps the order of the source."""
        self._made.clear()

    def substitute(self, roots: Iterable[int], known: dict[int, int]) -> Callable[[Bits], Bits]:
        """Make the logic of `roots` again with other bits in place of the keys of `known`, and map old bits to new."""
        copies, origin = dict(known), self.origin

        def copy(bits: Bits) -> Bits:
            return tuple(map(copies.get, bits, bits))

        for wire in self.cone(roots):
            self.origin = wire.origin
            lanes = [i for i, bit in enumerate(wire.bits) if bit not in known or wire.operator not in LANEWISE]
            if lanes:
                bits = self._again(wire.operator, *map(copy, wire.operands_of(lanes)))
                for lane, bit in zip(lanes, bits, strict=True):
                    copies.setdefault(wire.bits[lane], bit)
                    if (made := self.wire_of.get(bit)) and made.origin is wire.origin and not made.label:
                        made.label = wire.label
        self.origin = origin
        return copy

    def _again(self, symbol: str, a: Bits, b: Bits = (), select: Bits = ()) -> Bits:
        """An operation that was made before, on operands that may fold further."""
        if symbol == BOUNDARY:
            return self.boundary(a)
        if select:
            return self.mux(select[0], a, b)
        opcode = _OPCODES[symbol]
        if opcode in _SHIFTS:
            amount = to_number(b)
            return self._shift(opcode, a, amount) if isinstance(amount, int) else self._wire(symbol, len(a), a, b)
        width = 1 if symbol in _RELATIONS.values() else len(a)
        return to_bits(self.binary(opcode, to_number(a), to_number(b), len(a)), width)

    def assuming(self, source: int, level: int, bit: int) -> int:
        """What `bit` would be if `source` had this level."""
        return self.substitute([bit], {source: level})((bit,))[0]
