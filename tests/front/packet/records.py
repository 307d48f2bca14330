"""The records of docs/cores/packet.md, packed from that page alone so that they can catch a mistake in the kernel."""

import struct
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

BEAT = 16
FULL = 0xFFFF
VARIANTS = ("Ascon-AEAD128", "Ascon-Hash256", "Ascon-XOF128", "Ascon-CXOF128")
AEAD, HASH, XOF, CXOF = range(4)
RESERVED_BITS = (*range(155, 160), *range(196, 200), *range(204, 208), *range(224, 256))


class Verdict(IntEnum):
    OK = 1
    BAD_TAG = 2
    NO_KEY = 3
    NONCE_SPENT = 4
    TOO_LONG = 5
    TOO_SHORT = 6
    UNSUPPORTED = 7
    MALFORMED = 8
    NOT_ALLOWED = 9


class Beat(NamedTuple):
    data: bytes
    keep: int
    last: bool


def beats_of(data, fill=0):
    """An ordinary AXI-Stream packet, with `fill` in the bytes outside TKEEP."""
    pieces = [data[at : at + BEAT] for at in range(0, max(len(data), 1), BEAT)]
    return [
        Beat(piece.ljust(BEAT, bytes([fill])), 2 ** len(piece) - 1, number == len(pieces))
        for number, piece in enumerate(pieces, 1)
    ]


@dataclass(frozen=True)
class KeyWrite:
    slot: int
    key: bytes
    store: bool = True
    counter: int = 0
    counts: bool = False
    given_nonces: bool = False

    def pack(self):
        flags = self.store | self.counts << 1 | self.given_nonces << 2
        return struct.pack("<16sQBB6x", self.key, self.counter, self.slot, flags)


@dataclass(frozen=True)
class Packet:
    """A descriptor and its bytes."""

    data: bytes
    nonce: bytes = bytes(16)
    user: int = 0
    slot: int = 0
    decrypt: bool = False
    sized: bool = False
    last: bool = False
    header_bytes: int = 0
    variant: int = AEAD
    tag_cut: int = 0
    digest_bytes: int = 0
    keeps: tuple[int, ...] = ()  # Every beat's TKEEP, in place of the usual.
    reserved: int = 0  # Bits to set in the descriptor, which no field has.

    def pack(self):
        flags = self.decrypt | self.sized << 1 | self.last << 2
        length = len(self.data) if self.sized else 0
        fields = self.user, self.slot, flags, self.header_bytes, length, self.variant, self.tag_cut, self.digest_bytes
        record = struct.pack("<16sHBBHHBBH4x", self.nonce, *fields)
        return (int.from_bytes(record, "little") | self.reserved).to_bytes(32, "little")

    def beats(self):
        beats = beats_of(self.data, fill=0xA5)
        if not self.keeps:
            return beats
        contents = [beat.data for beat in beats] + [b"\xa5" * BEAT] * len(self.keeps)
        return [Beat(contents[i], keep, i == len(self.keeps) - 1) for i, keep in enumerate(self.keeps)]


class Result(NamedTuple):
    nonce: bytes
    user: int
    verdict: int
    version: int
    magic: bytes
    length: int
    algorithms: int
    max_packet: int
    last_slot: int
    unroll: int
    interleave: int
    flags: int

    @classmethod
    def unpack(cls, record):
        return cls(*struct.unpack("<16sHBB2sHHHBBBB", record))
