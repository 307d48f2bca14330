"""Lengths around 2^32 do not wrap. The frames are counted rather than run, which would take minutes."""

import mmap
import struct

import pytest
from ascon_hls import Encrypt, Hash, borrow
from support.tap import Tap, view

KEY = NONCE = bytes(16)
ASSOCIATE, CRYPT, SQUEEZE, TAG, STATUS = 2, 4, 5, 6, 8
OK, PENDING, ABORTED = 1, 2, 7


class Zeros:
    block = memoryview(bytes(1 << 17))

    def __init__(self, size):
        self.left = size

    def read(self, size):
        piece = self.block[: min(size, self.left)]
        self.left -= len(piece)
        return piece


class Counter(Tap):
    """In place of a core, it counts the bytes in the frames of one opcode, and answers each Status."""

    total = 0

    def __init__(self, opcode, width):
        super().__init__()
        self.opcode, self.width = opcode, width

    def submit(self, spans):
        request, reply, at, self.answered = view(spans["input"]), view(spans["output"]), 0, 0
        while at < len(request):
            kind, tail, word, sequence = struct.unpack_from("<BBHH", request, at)
            beats, final = (word & 0xFFF) + 1, word >> 12 & 1
            if kind == STATUS:
                code = ABORTED if len(request) < 16 else OK if final else PENDING
                struct.pack_into("<BB2sHHBBB5x", reply, self.answered, code, 1, b"AH", sequence, 0x3FFF, 1, 1, 1)
            if kind & 15 == self.opcode:
                self.total += (beats - 1) * self.width + (tail if final else self.width)
            self.answered += 16 * (1 if kind == STATUS else beats * (CRYPT <= kind & 15 <= TAG))
            at += 16 if kind == STATUS else 16 * (beats + 1)

    def wait(self, seconds):
        return self.answered


def framed_bytes(job, opcode, width):
    counter = Counter(opcode, width)
    with counter.open(1 << 20) as device:
        device._one(job, lambda piece: None)
    return counter.total


@pytest.mark.parametrize(
    "size", [pytest.param(2**32 - 1, marks=pytest.mark.slow), pytest.param(2**32, marks=pytest.mark.slow), 2**32 + 16]
)
def test_a_streamed_message(size):
    assert framed_bytes(Encrypt(KEY, NONCE, None, Zeros(size)), CRYPT, 16) == size


def test_xof_output():
    assert framed_bytes(Hash(b"", "Ascon-XOF128", 2**32 + 16), SQUEEZE, 8) == 2**32 + 16


def test_associated_data_in_memory():
    # Pages that are only read all map to one page of zeros.
    data = mmap.mmap(-1, 2**32 + 16, mmap.MAP_PRIVATE, mmap.PROT_READ)
    assert framed_bytes(Encrypt(KEY, NONCE, borrow(data), b""), ASSOCIATE, 16) == 2**32 + 16
