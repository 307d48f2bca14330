"""A list of library calls with their buffers, as runner.c reads it."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from enum import IntEnum

from firmware.rig.machine import Machine

#: What an output buffer holds before a call.
UNWRITTEN = b"\xa5"
#: As an argument, ASCON_LOADED_KEY.
LOADED_KEY = 1
_CONTEXT_BYTES = 80
_FIRST_OFFSET = _GAP = 16


class Status(IntEnum):
    OK = 0
    BAD_TAG = 1
    BAD_LENGTH = 2
    BAD_ORDER = 3
    OVERLAP = 4
    PERIPHERAL = 5
    BUSY = 6
    PROCESSOR = 7
    NO_KEY = 8
    KEY_IN_USE = 9


@dataclass(frozen=True)
class Buffer:
    """Bytes of the arena. An empty one is passed as NULL."""

    offset: int
    size: int

    def __getitem__(self, part: slice) -> Buffer:
        start, stop, _ = part.indices(self.size)
        return Buffer(self.offset + start, stop - start)

    def __len__(self) -> int:
        return self.size


@dataclass
class Reading:
    """Filled in by `Script.run`."""

    size: int
    data: bytes = b""


class Call(Reading):
    """The figures are those of the whole call, with the loading of its arguments. One that is not counted is 0."""

    @property
    def cycles(self) -> int:
        return int.from_bytes(self.data[:4], "little")

    @property
    def instructions(self) -> int:
        return int.from_bytes(self.data[4:8], "little")

    @property
    def stack(self) -> int:
        return int.from_bytes(self.data[8:12], "little")

    @property
    def returned(self) -> int:
        return self.data[12]

    @property
    def status(self) -> Status:
        return Status(self.returned)


class Script:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._commands = bytearray()
        self._readings: list[Reading] = []
        self.forget()

    def forget(self) -> None:
        """Give up all buffers so far."""
        self._commands += b"F"
        self._free = _FIRST_OFFSET

    def put(self, data: bytes, misalignment: int = 0) -> Buffer:
        buffer = Buffer(self._free + misalignment, len(data))
        self._free = (buffer.offset + buffer.size + _GAP) // _GAP * _GAP
        self._commands += struct.pack("<cHH", b"W", buffer.offset, buffer.size) + data
        return buffer

    def room(self, size: int, misalignment: int = 0) -> Buffer:
        return self.put(UNWRITTEN * size, misalignment)

    def context(self) -> Buffer:
        return self.put(bytes(_CONTEXT_BYTES))

    def get(self, buffer: Buffer) -> Reading:
        self._commands += struct.pack("<cHH", b"R", buffer.offset, buffer.size)
        self._readings.append(reading := Reading(buffer.size))
        return reading

    def call(self, function: str, *arguments: Buffer | int) -> Call:
        numbers = [given if isinstance(given, int) else given.offset * bool(given.size) for given in arguments]
        number = self.machine.functions.index(function)
        self._commands += struct.pack(f"<cHB{len(numbers)}H", b"C", number, len(numbers), *numbers)
        self._readings.append(call := Call(13))
        return call

    def probe_first(self) -> None:
        """Keep the coprocessors' probe out of the first job's figures."""
        if "ascon_check_processor" in self.machine.functions:
            self.call("ascon_check_processor")

    def run(self) -> None:
        output, at = self.machine.run(bytes(self._commands) + b"E"), 0
        for reading in self._readings:
            reading.data = output[at : at + reading.size]
            at += reading.size
        if at != len(output):
            raise ValueError(f"the program wrote {len(output)} bytes, not {at}")
