"""Variables as bytes of symbolic bits, and the pointers into them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from ascon_hls.flow.lower.ir import Unsupported
from ascon_hls.flow.lower.logic import UNDEFINED, Bits, Logic, Number, resize, to_bits, to_number


@dataclass(frozen=True)
class Address:
    variable: str
    offset: int = 0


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
        return Address(pointer.variable, pointer.offset + distance)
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
        return sum((byte if isinstance(byte, tuple) else _BITS_OF[byte] for byte in data), ())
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


def choose(logic: Logic, select: int, one: Bytes, zero: Bytes) -> Bytes:
    """A multiplexer over the words that differ."""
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
            result += to_bytes(logic.mux(select, bits_of(a), bits_of(b)), len(a))
    return tuple(result)


class Memory:
    """What the variables hold on one path through the code. `initial` supplies the globals."""

    def __init__(self, logic: Logic, initial: Callable[[str], Bytes], variables: dict[str, Bytes]) -> None:
        self._logic, self._initial, self.variables = logic, initial, variables

    def copy(self) -> Memory:
        return Memory(self._logic, self._initial, self.variables.copy())

    def contents(self, variable: str) -> Bytes:
        return self.variables[variable] if variable in self.variables else self._initial(variable)

    def _around(self, pointer: Value, size: int) -> tuple[Address, Bytes]:
        if not isinstance(pointer, Address):
            raise Unsupported("this pointer does not point to a variable")
        contents = self.contents(pointer.variable)
        if not 0 <= pointer.offset <= len(contents) - size:
            raise Unsupported("this access is out of bounds")
        return pointer, contents

    def read(self, pointer: Value, size: int) -> Bytes:
        if isinstance(pointer, Either):
            return choose(self._logic, pointer.select, self.read(pointer.one, size), self.read(pointer.zero, size))
        address, contents = self._around(pointer, size)
        return contents[address.offset : address.offset + size]

    def write(self, pointer: Value, data: Bytes) -> None:
        if isinstance(pointer, Either):
            one = self.copy()
            one.write(pointer.one, data)
            self.write(pointer.zero, data)
            self.merge(pointer.select, one)
            return
        address, contents = self._around(pointer, len(data))
        self.variables[address.variable] = contents[: address.offset] + data + contents[address.offset + len(data) :]

    def merge(self, select: int, one: Memory) -> None:
        """Take the contents of `one` where `select` is set."""
        for variable in self.variables | one.variables:
            theirs, ours = one.contents(variable), self.contents(variable)
            if theirs is not ours:
                self.variables[variable] = choose(self._logic, select, theirs, ours)
