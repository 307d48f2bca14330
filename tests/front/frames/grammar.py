"""The jobs that docs/cores/frames.md allows, written from that page, and every way to change one field of a job."""

from typing import NamedTuple

from ascon_hls.config import VARIANTS
from front.frames.beats import DECRYPT, FINAL, MORE, WIDE, Code, Op, header

SEED = 15
CIPHERS = {0: 16, 4: 16, 5: 16, 6: 20}  # With their key sizes.
CUSTOM_XOF, MACS, SHORT_PRF = 3, (11, 12), 13
ANSWERED = (Op.CRYPT, Op.SQUEEZE, Op.TAG)
FILLER = bytes(range(0x40, 0x50))


class Frame(NamedTuple):
    op: int
    payload: list
    tail: int = 0
    flags: int = 0
    variant: int = 0

    @property
    def final(self):
        return bool(self.flags & FINAL)

    def beats(self):
        return [header(self.op, self.flags, self.variant, self.tail, len(self.payload) or 1), *self.payload]


def frames_of(beats):
    """Of a job without its Status."""
    frames = []
    while beats:
        word = int.from_bytes(beats[0], "little")
        end = (word >> 16 & 0xFFF) + 2
        frames.append(Frame(word & 15, beats[1:end], word >> 8 & 31, word & (FINAL | DECRYPT | MORE), word >> 4 & 15))
        beats = beats[end:]
    return frames


def in_two(frame):
    """The same data with its first beat in a frame of its own, where the format allows that."""
    if frame.op == Op.START or len(frame.payload) == 1:
        return [frame]
    return [Frame(frame.op, frame.payload[:1], 16), frame._replace(payload=frame.payload[1:])]


class Refused(Exception):
    pass


class _Reader:
    """Takes a job's frames in order, and stops at the first that the format does not allow."""

    def __init__(self, frames, config):
        self.frames, self.config, self.at = [*frames, Frame(Op.STATUS, [])], config, 0

    @property
    def next(self):
        return self.frames[self.at]

    def take(self, op, tails, beats=None):
        frame = self.next
        if frame.op != op or frame.tail not in tails or beats not in (None, len(frame.payload)):
            raise Refused(Code.MALFORMED)
        self.at += 1
        return frame

    def phase(self, op, last_tails, width):
        """The data of a phase."""
        beats = []
        while not self.next.final:
            beats += self.take(op, [16]).payload
        last = self.take(op, last_tails)
        return b"".join(beat[:width] for beat in beats + last.payload[:-1]) + last.payload[-1][: last.tail]

    def start(self):
        code, masked = self.next.variant, self.config.shares > 1
        if self.next.op == Op.START and not (masked and code == SEED) and not self.config.algorithm_mask >> code & 1:
            raise Refused(Code.UNSUPPORTED)
        if self.next.flags & DECRYPT and code not in CIPHERS:
            raise Refused(Code.MALFORMED)
        if code in CIPHERS and masked:
            return self.take(Op.START, [0], {16: 17, 20: 19}[CIPHERS[code]])
        if code in CIPHERS:
            return self.take(Op.START, [16], {16: 2, 20: 3}[CIPHERS[code]])
        if code == SEED:
            return self.take(Op.START, [10], 1)
        if code == SHORT_PRF:
            return self.take(Op.START, range(17), 2)
        return self.take(Op.START, [0], 2 if code in MACS else 1)

    def cipher(self, width, decrypts):
        if self.next.op == Op.ASSOCIATE and not self.phase(Op.ASSOCIATE, range(width), width):
            raise Refused(Code.MALFORMED)
        self.phase(Op.CRYPT, range(width), width)
        self.take(*((Op.VERIFY, range(4, 17)) if decrypts else (Op.TAG, range(1, 17))), 1)

    def digest(self, width, customized):
        if customized:
            data = self.phase(Op.ASSOCIATE, range(8), 8)
            if not 8 <= len(data) <= 8 + 256 or int.from_bytes(data[:8], "little") != 8 * (len(data) - 8):
                raise Refused(Code.MALFORMED)
        self.phase(Op.ABSORB, range(width), width)
        self.phase(Op.SQUEEZE, range(1, width + 1), width)

    def job(self):
        start = self.start()
        if start.variant == SHORT_PRF:
            self.take(Op.TAG, range(1, 17), 1)
        elif start.variant != SEED:
            width = 16 if VARIANTS[start.variant] in WIDE else 8
            if start.variant in CIPHERS:
                self.cipher(width, start.flags & DECRYPT)
            else:
                self.digest(width, start.variant == CUSTOM_XOF)
        self.take(Op.STATUS, [0])


def refusal(frames, config):
    """The code that the job must end in, or None, and how many frames come before the fault."""
    reader = _Reader(frames, config)
    try:
        reader.job()
    except Refused as refused:
        return refused.args[0], reader.at
    return None, len(frames)


def _one_field_changed(frame):
    for op in set(range(16)) - {Op.STATUS}:
        yield frame._replace(op=op, payload=frame.payload if Op.START <= op <= Op.VERIFY else [])
    yield from (frame._replace(tail=tail) for tail in range(32))
    yield frame._replace(flags=frame.flags ^ FINAL)
    yield from (frame._replace(payload=frame.payload[cut:]) for cut in range(1, len(frame.payload)))
    # A single beat more, and for the frames of a fixed size each bit of `extra_beats`.
    bits = 12 if frame.op in (Op.START, Op.TAG, Op.VERIFY) else 1
    yield from (frame._replace(payload=frame.payload + [FILLER] * 2**bit) for bit in range(bits))
    if frame.op == Op.START:
        yield frame._replace(flags=frame.flags ^ DECRYPT)
        yield from (frame._replace(variant=code) for code in range(16))


def changes(frames):
    """The job with one field of one header changed, or with one frame left out, repeated, or sent too early."""
    for at, frame in enumerate(frames):
        before, after = frames[:at], frames[at + 1 :]
        yield from ([*before, changed, *after] for changed in _one_field_changed(frame) if changed != frame)
        yield before + after
        yield from ([*frames[:place], frame, *frames[place:]] for place in range(len(frames) + 1))
