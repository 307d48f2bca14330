"""The constants and the bench of the `frames` front end, after docs/cores/frames.md."""

from __future__ import annotations

import functools
import itertools
import operator
import random
from collections.abc import Iterator
from dataclasses import dataclass, field

from ascon_hls.config import Config
from ascon_hls.rtl.export.parts import Beat, Constants, Field, Stream, forged, number, packed, prefixed, variant_codes
from ascon_hls.spec import identity, known_answers
from ascon_hls.spec.variants import Mode, Variant, variant

PAGE = "cores/frames.md"
BENCH = "streams.v.j2"

_VERSION = 1
_SEED = 15
_HEADER = {
    "OPCODE": Field(0, 4),
    "VARIANT": Field(4, 4),
    "TAIL": Field(8, 5),
    "EXTRA_BEATS": Field(16, 12),
    "FINAL": Field(28, 1),
    "LAST": Field(29, 1),
    "DECRYPT": Field(30, 1),
    "MORE": Field(31, 1),
    "SEQUENCE": Field(32, 16),
}
_STATUS = {
    "CODE": Field(0, 8),
    "VERSION": Field(8, 8),
    "MAGIC": Field(16, 16),
    "SEQUENCE": Field(32, 16),
    "IDENTITY": Field(48, 80),
}
_OPCODES = {"START": 1, "ASSOCIATE": 2, "ABSORB": 3, "CRYPT": 4, "SQUEEZE": 5, "TAG": 6, "VERIFY": 7, "STATUS": 8}
_CODES = {"OK": 1, "PENDING": 2, "BAD_TAG": 3, "UNSUPPORTED": 4, "UNSEEDED": 5, "MALFORMED": 6, "ABORTED": 7}


def constants(config: Config) -> Constants:
    return {
        "This build": {"FORMAT_VERSION": _VERSION, "INTERLEAVE": config.interleave, "SHARES": config.shares},
        "Fields of a header beat": prefixed("HEADER", _HEADER),
        "Opcodes": prefixed("OPCODE", _OPCODES),
        "Variants": variant_codes(config) | ({"VARIANT_SEED": _SEED} if config.shares > 1 else {}),
        "Fields of a status beat": prefixed("STATUS", _STATUS),
        "Codes": prefixed("CODE", _CODES),
    }


def vectors(config: Config) -> dict[str, list[Stream]]:
    # Jobs of one shape sit out the same turns, so those that run side by side simply take one turn each.
    turns = [turn for group in _groups(config) for lap in zip(*group, strict=True) for turn in lap]
    return {
        "inputs": [Stream("s_axis", [beat for turn in turns for beat in turn.sent])],
        "outputs": [Stream("m_axis", [beat for turn in turns for beat in turn.answers])],
    }


@dataclass
class _Turn:
    sent: list[Beat] = field(default_factory=list)
    answers: list[Beat] = field(default_factory=list)


class _Job:
    """The beats of one job, cut where an interleaved core goes on to its next slot."""

    def __init__(self, config: Config, remark: str) -> None:
        self._config, self._remark = config, remark
        self._turns = [_Turn()]

    def frame(self, opcode: str, payload: list[bytes], answers: list[bytes] | None = None, **fields: int) -> None:
        fields = {"tail": len(payload[-1]), "final": opcode not in ("START", "TAG", "VERIFY")} | fields
        self._header(opcode, extra_beats=len(payload) - 1, **fields)
        for index, block in enumerate(payload):
            self._turns[-1].sent.append(Beat(number(block)))
            if answers:
                self._turns[-1].answers.append(Beat(number(answers[index]), f"{self._remark}: {opcode}"))
            last = index == len(payload) - 1
            if {"START": last, "SQUEEZE": not last, "TAG": False, "VERIFY": False}.get(opcode, True):
                self._turns.append(_Turn())

    def end(self, code: str = "OK") -> list[_Turn]:
        self._header("STATUS", final=1, last=1)
        build = number(identity.encode(self._config))
        status = packed(_STATUS, code=_CODES[code], version=_VERSION, magic=number(b"AH"), identity=build)
        self._turns[-1].answers.append(Beat(status, f"{self._remark}: {code}", last=True))
        return self._turns

    def _header(self, opcode: str, **fields: int) -> None:
        header = packed(_HEADER, opcode=_OPCODES[opcode], **fields)
        self._turns[-1].sent.append(Beat(header, f"{self._remark}: {opcode}"))


def _groups(config: Config) -> Iterator[list[list[_Turn]]]:
    """Jobs that run side by side, one for each slot."""
    masks = random.Random(0)
    if config.shares > 1:
        job = _Job(config, "Seed. In use, the seed and the shares must be truly random")
        job.frame("START", [masks.randbytes(10)], variant=_SEED)
        yield [job.end()]
    for facts in map(variant, config.algorithms):
        kinds = ("encrypt", "decrypt", "decrypt a forgery") if facts.mode is Mode.AEAD else ("compute",)
        for first in range(0, len(kinds), config.interleave):
            lanes = enumerate(itertools.islice(itertools.cycle(kinds), first, first + config.interleave), 1)
            yield [_job(config, facts, kind, masks, more=lane < config.interleave) for lane, kind in lanes]


def _job(config: Config, facts: Variant, kind: str, masks: random.Random, *, more: bool) -> list[_Turn]:
    key, nonce, associated, message, answer = known_answers.long(facts.name)
    job, size = _Job(config, f"{facts.name}, {kind}"), min(facts.rate, 16)
    decrypt = kind.startswith("decrypt")
    if config.shares > 1:
        start = [*_shared(key + nonce, config.shares, masks), b""]
    else:
        keys = [key[:-16].rjust(16, b"\0")] * (len(key) > 16) + [key[-16:]] * bool(key)
        start = [*keys, message if facts.mode is Mode.SHORT_PRF else nonce]
    job.frame("START", start, variant=facts.code, decrypt=decrypt, more=more)

    if facts.mode is Mode.CUSTOM_XOF:
        associated = (8 * len(associated)).to_bytes(8, "little") + associated
    if associated:
        job.frame("ASSOCIATE", _blocks(associated, size))
    if decrypt:
        job.frame("CRYPT", _blocks(answer[:-16], size), _blocks(message, size))
        job.frame("VERIFY", [answer[-16:] if kind == "decrypt" else forged(answer[-16:])])
        return job.end("OK" if kind == "decrypt" else "BAD_TAG")
    if facts.mode is Mode.AEAD:
        job.frame("CRYPT", _blocks(message, size), _blocks(answer[:-16], size))
    if facts.mode in (Mode.AEAD, Mode.SHORT_PRF):
        job.frame("TAG", [bytes(16)], [answer[-16:]])
    else:
        job.frame("ABSORB", _blocks(message, size))
        digest = [answer[at : at + size] for at in range(0, len(answer), size)]
        job.frame("SQUEEZE", [bytes(len(block)) for block in digest], digest)
    return job.end()


def _blocks(data: bytes, size: int) -> list[bytes]:
    """The last block is never full, and may be empty."""
    return [data[at : at + size] for at in range(0, len(data) + 1, size)]


def _shared(secret: bytes, shares: int, masks: random.Random) -> Iterator[bytes]:
    for at in range(0, len(secret), 2):
        others = [masks.getrandbits(16) for _ in range(shares - 1)]
        first = functools.reduce(operator.xor, others, number(secret[at : at + 2]))
        yield bytes(4) + b"".join(share.to_bytes(2, "little") for share in (first, *others))
