"""Variables as bytes of symbolic bits, and the pointers into them."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, cast

from ascon_hls.rtl.lower.debug_info import Member
from ascon_hls.rtl.lower.ir import Unsupported
from ascon_hls.rtl.lower.logic import UNDEFINED, Bits, Logic, Number, resize, to_bits, to_number


@dataclass(frozen=True)
class Address:
    variable: str
    offset: int = 0
    index: Bits = ()  # in a RAM, the signal that chooses the element


@dataclass(frozen=True)
class Either:
    """A pointer that depends on a signal, as after a variable index."""

    select: int
    one: Pointer
    zero: Pointer


Pointer = Address | Either
Value = Number | Pointer
Bytes = tuple[Value, ...]  # A pointer fills each of its eight bytes.

UNDEFINED_BYTE = (UNDEFINED,) * 8
_BITS_OF: dict[Any, Bits] = {byte: to_bits(byte, 8) for byte in range(256)}
_BYTE_OF: dict[Bits, Value] = {bits: byte for byte, bits in _BITS_OF.items()}


def moved(pointer: Pointer, distance: int) -> Pointer:
    if isinstance(pointer, Address):
        return Address(pointer.variable, pointer.offset + distance, pointer.index)
    return Either(pointer.select, moved(pointer.one, distance), moved(pointer.zero, distance))


def to_bytes(value: Value, size: int) -> Bytes:
    if isinstance(value, int):
        return tuple(value.to_bytes(size, "little"))
    if not isinstance(value, tuple):
        return (value,) * size
    bits = resize(value, 8 * size)
    return tuple(_BYTE_OF.get(bits[i : i + 8], bits[i : i + 8]) for i in range(0, 8 * size, 8))


def bits_of(data: Bytes) -> Bits:
    try:
        return tuple(itertools.chain(*[byte if isinstance(byte, tuple) else _BITS_OF[byte] for byte in data]))
    except KeyError:
        raise Unsupported("a pointer cannot be used as a number") from None


def from_bytes(data: Bytes, width: int) -> Value:
    """An integer of `width` bits, or a pointer for width 0."""
    if not width:
        return data[0]
    try:
        return int.from_bytes(cast(Sequence[int], data), "little") % (1 << width)
    except TypeError:
        return to_number(bits_of(data)[:width])


def pack(fields: Iterable[tuple[Member, Bits]], size: int) -> Bytes:
    """A variable of `size` bytes with these members, and zeros between them."""
    bits = [0] * (8 * size)
    for member, value in fields:
        bits[member.offset : member.offset + member.width] = value
    return to_bytes(tuple(bits), size)


def unpack(members: Iterable[Member], data: Bytes) -> list[Bits]:
    bits = bits_of(data)
    return [bits[member.offset : member.offset + member.width] for member in members]


def choose(logic: Logic, select: int, one: Bytes, zero: Bytes, name: str = "") -> Bytes:
    """A multiplexer over the words that differ, labelled as the variable `name`."""
    result: list[Value] = []
    for start in range(0, len(one), 8):
        a, b = one[start : start + 8], zero[start : start + 8]
        if a == b:
            result += a
        elif isinstance(a[0], Pointer) and isinstance(b[0], Pointer):
            result += (Either(select, a[0], b[0]),) * 8
        elif isinstance(a[0], Pointer) or isinstance(b[0], Pointer):
            if UNDEFINED_BYTE not in (a[0], b[0]):
                raise Unsupported("a pointer that may be null cannot be lowered")
            result += a if b[0] == UNDEFINED_BYTE else b
        else:
            bits = logic.mux(select, bits_of(a), bits_of(b))
            if name:
                logic.label(bits, name, 8 * start)
            result += to_bytes(bits, len(a))
    return tuple(result)


class RamPorts(Protocol):
    """A RAM. Where another variable has its contents, it has the state of its write port."""

    size: int
    stride: int

    def read(self, port: Bytes, address: Address, size: int) -> Bytes: ...
    def write(self, port: Bytes, address: Address, data: Bytes) -> Bytes: ...


class Globals(Protocol):
    def initial(self, symbol: str) -> Bytes: ...
    def ram(self, symbol: str) -> RamPorts | None: ...


@dataclass
class Memory:
    """What the variables hold on one path through the code. All paths share `names`, which labels wires."""

    logic: Logic
    statics: Globals
    variables: dict[str, Bytes]
    names: dict[str, str]

    def copy(self) -> Memory:
        return Memory(self.logic, self.statics, self.variables.copy(), self.names)

    def contents(self, variable: str) -> Bytes:
        return self.variables[variable] if variable in self.variables else self.statics.initial(variable)

    def ram(self, address: Address) -> RamPorts | None:
        return self.statics.ram(address.variable) if address.variable[0] == "@" else None

    def label(self, pointer: Value, data: Bytes) -> None:
        """Name the wires in `data` after the variable that it was stored in."""
        if isinstance(pointer, Address) and (name := self.names.get(pointer.variable)):
            for start in range(0, len(data), 8):
                word = data[start : start + 8]
                if tuple in map(type, word) and not isinstance(word[0], Pointer):
                    self.logic.label(bits_of(word), name, 8 * (pointer.offset + start))

    def _around(self, pointer: Value, size: int) -> tuple[Address, Bytes]:
        if not isinstance(pointer, Address):
            raise Unsupported("this pointer does not point to a variable")
        contents = self.contents(pointer.variable)
        if not 0 <= pointer.offset <= len(contents) - size:
            raise Unsupported("this access is out of bounds")
        return pointer, contents

    def read(self, pointer: Value, size: int) -> Bytes:
        if isinstance(pointer, Either):
            return choose(self.logic, pointer.select, self.read(pointer.one, size), self.read(pointer.zero, size))
        if isinstance(pointer, Address) and (ram := self.ram(pointer)):
            return ram.read(self.contents(pointer.variable), pointer, size)
        address, contents = self._around(pointer, size)
        return contents[address.offset : address.offset + size]

    def write(self, pointer: Value, data: Bytes) -> None:
        if isinstance(pointer, Either):
            one = self.copy()
            one.write(pointer.one, data)
            self.write(pointer.zero, data)
            self.merge(pointer.select, one)
        elif isinstance(pointer, Address) and (ram := self.ram(pointer)):
            self.variables[pointer.variable] = ram.write(self.contents(pointer.variable), pointer, data)
        else:
            address, old = self._around(pointer, len(data))
            self.variables[address.variable] = old[: address.offset] + data + old[address.offset + len(data) :]

    def pass_boundary(self, pointer: Value, size: int) -> None:
        """Put a boundary behind each word of a variable."""
        if isinstance(pointer, Address) and self.ram(pointer):
            raise Unsupported("a boundary cannot stand in a RAM")
        before, after = self.read(pointer, size), list[Value]()
        for start in range(0, size, 8):
            word = before[start : start + 8]
            after += to_bytes(self.logic.boundary(bits_of(word)), len(word))
        self.write(pointer, tuple(after))
        self.label(pointer, tuple(after))

    def merge(self, select: int, one: Memory) -> None:
        """Take the contents of `one` where `select` is set."""
        for variable in self.variables | one.variables:
            theirs, ours = one.contents(variable), self.contents(variable)
            if theirs is not ours:
                self.variables[variable] = choose(self.logic, select, theirs, ours, self.names.get(variable, ""))
