"""Raw beats, written from docs/cores/frames.md without the codec, and a core to send them to."""

import enum
import functools
import operator
import random

from ascon_hls._host import Model
from ascon_hls.api.jobs import Decrypt, Encrypt, Hash
from ascon_hls.config import VARIANTS, parse
from ascon_hls.rtl.verilate import rtl_model
from ascon_hls.toolchain.models import native_model

Op = enum.IntEnum("Op", "START ASSOCIATE ABSORB CRYPT SQUEEZE TAG VERIFY STATUS")
Code = enum.IntEnum("Code", "OK PENDING BAD_TAG UNSUPPORTED UNSEEDED MALFORMED ABORTED")
FINAL, LAST, DECRYPT, MORE = (1 << bit for bit in range(28, 32))
WIDE = {"Ascon-AEAD128", "Ascon-128a", "Ascon-Mac", "Ascon-Prf", "Ascon-PrfShort"}
ZERO = bytes(16)


def header(op, flags=0, variant=0, tail=0, beats=1, sequence=0):
    return (op | variant << 4 | tail << 8 | (beats - 1) << 16 | flags | sequence << 32).to_bytes(16, "little")


def status(flags=FINAL | LAST, sequence=0):
    return [header(Op.STATUS, flags, sequence=sequence)]


def frame(op, pieces, flags=FINAL, variant=0):
    """Unused input bytes carry junk, which must change nothing."""
    head = header(op, flags, variant, len(pieces[-1]), len(pieces))
    return [head, *(piece.ljust(16, b"\xa5") for piece in pieces)]


def cut(data, size):
    """Full beats, then the rest, which may be empty."""
    return [data[at : at + size] for at in range(0, len(data) + 1, size)]


def seed(value=b"0123456789"):
    return frame(Op.START, [value], 0, 15) + status(FINAL)


def start(variant, key=b"", nonce=b"", flags=0, shares=1):
    if shares == 1:
        padded = key.rjust(-(-len(key) // 16) * 16, b"\0")
        return frame(Op.START, [*cut(padded, 16)[:-1], nonce], flags, VARIANTS.index(variant))
    rng = random.Random(key + nonce)
    pieces = []
    for pair in cut(key + nonce, 2)[:-1]:
        masks = [rng.getrandbits(16) for _ in range(shares - 1)]
        lanes = [functools.reduce(operator.xor, masks, int.from_bytes(pair, "little")), *masks]
        pieces.append(bytes(4) + b"".join(lane.to_bytes(2, "little") for lane in lanes))
    return frame(Op.START, [*pieces, b""], flags, VARIANTS.index(variant))


def request(job, shares=1):
    """A job's frames up to its Status, and how many bytes each of its answer beats uses."""
    size = 16 if job.variant in WIDE else 8
    if isinstance(job, Encrypt | Decrypt):
        return _aead_request(job, size, shares)
    if job.variant == "Ascon-PrfShort":
        return start(job.variant, job.key, job.message) + frame(Op.TAG, [ZERO]), [16]
    beats = start(job.variant) if isinstance(job, Hash) else start(job.variant, job.key)
    if job.variant == "Ascon-CXOF128":
        beats += frame(Op.ASSOCIATE, cut((8 * len(job.customization)).to_bytes(8, "little") + job.customization, 8))
    output = [piece for piece in cut(bytes(job.hashlength if isinstance(job, Hash) else job.taglength), size) if piece]
    return beats + frame(Op.ABSORB, cut(job.message, size)) + frame(Op.SQUEEZE, output), list(map(len, output))


def _aead_request(job, size, shares):
    decrypts = isinstance(job, Decrypt)
    nonce = bytes(map(operator.xor, job.nonce, job.noncemask or ZERO))
    beats = start(job.variant, job.key, nonce, DECRYPT if decrypts else 0, shares)
    if job.associateddata:
        beats += frame(Op.ASSOCIATE, cut(job.associateddata, size))
    pieces = cut(job.ciphertext[: -job.taglength] if decrypts else job.plaintext, size)
    beats += frame(Op.CRYPT, pieces)
    if decrypts:
        return beats + frame(Op.VERIFY, [job.ciphertext[-job.taglength :]]), list(map(len, pieces))
    return beats + frame(Op.TAG, [bytes(job.taglength)]), [*map(len, pieces), job.taglength]


class Core:
    def __init__(self, config, engine="sim"):
        self.config = parse(config)
        self.model = Model((native_model if engine == "sim" else rtl_model)(self.config))

    def send(self, data):
        """The beats that come back, up to and with the first TLAST."""
        data = b"".join(data) if isinstance(data, list) else data
        self.model.offer("input", data)
        self.model.expect("output", len(data) + 256)
        assert self.model.run(20_000 + 300 * len(data)), "the core is wedged"
        return cut(self.model.passed("output"), 16)[:-1]

    def abort(self, after=(), sequence=0xBEEF):
        """Send `after`, which must not ask for TLAST, and then an abort."""
        return self.send(b"".join(after) + header(0, sequence=sequence)[:8])

    def preamble(self):
        return seed() if self.config.shares > 1 else []

    def run(self, job):
        """The job's output and code. Every unused output byte must be zero."""
        beats, sizes = request(job, self.config.shares)
        answer = self.send(self.preamble() + beats + status())[bool(self.preamble()) :]
        assert len(answer) == len(sizes) + 1
        assert all(not any(beat[size:]) for beat, size in zip(answer, sizes, strict=False))
        return b"".join(beat[:size] for beat, size in zip(answer, sizes, strict=False)), Code(answer[-1][0])
