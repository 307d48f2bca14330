"""The constants and the bench of the `packet` front end, after docs/cores/packet.md."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ascon_hls.config import Config
from ascon_hls.rtl.export.parts import Beat, Constants, Field, Stream, forged, number, packed, prefixed, variant_codes
from ascon_hls.spec import known_answers
from ascon_hls.spec.variants import Mode, variant

PAGE = "cores/packet.md"
BENCH = "streams.v.j2"

_VERSION = 2
_KEY = {
    "KEY": Field(0, 128),
    "COUNTER": Field(128, 64),
    "SLOT": Field(192, 8),
    "STORE": Field(200, 1),
    "COUNTS": Field(201, 1),
    "GIVEN_NONCES": Field(202, 1),
}
_DESCRIPTOR = {
    "NONCE": Field(0, 128),
    "USER": Field(128, 16),
    "SLOT": Field(144, 8),
    "DECRYPT": Field(152, 1),
    "SIZED": Field(153, 1),
    "LAST": Field(154, 1),
    "HEADER_BYTES": Field(160, 16),
    "LENGTH": Field(176, 16),
    "VARIANT": Field(192, 4),
    "TAG_CUT": Field(200, 4),
    "DIGEST_BYTES": Field(208, 16),
}
_RESULT = {
    "NONCE": Field(0, 128),
    "USER": Field(128, 16),
    "VERDICT": Field(144, 8),
    "VERSION": Field(152, 8),
    "MAGIC": Field(160, 16),
    "LENGTH": Field(176, 16),
    "ALGORITHMS": Field(192, 16),
    "MAX_PACKET": Field(208, 16),
    "LAST_SLOT": Field(224, 8),
    "UNROLL": Field(232, 8),
    "INTERLEAVE": Field(240, 8),
    "FLAGS": Field(248, 8),
}
_VERDICTS = {
    "OK": 1,
    "BAD_TAG": 2,
    "NO_KEY": 3,
    "NONCE_SPENT": 4,
    "TOO_LONG": 5,
    "TOO_SHORT": 6,
    "UNSUPPORTED": 7,
    "MALFORMED": 8,
    "NOT_ALLOWED": 9,
}


class _Case(NamedTuple):
    remark: str
    descriptor: dict[str, int]
    data: bytes
    #: The output packet, or the name of the verdict that refuses it.
    answer: bytes | str


def constants(config: Config) -> Constants:
    return {
        "This build": {"FORMAT_VERSION": _VERSION, "MAX_PACKET": config.max_packet, "KEY_SLOTS": config.key_slots},
        "Fields of s_key_TDATA": prefixed("KEY", _KEY),
        "Fields of s_descriptor_TDATA": prefixed("DESCRIPTOR", _DESCRIPTOR),
        "Fields of m_result_TDATA": prefixed("RESULT", _RESULT),
        "Verdicts": prefixed("VERDICT", _VERDICTS),
        "Variants": variant_codes(config),
    }


def vectors(config: Config) -> dict[str, object]:
    slot = config.key_slots - 1
    key = packed(_KEY, key=number(known_answers.short("Ascon-AEAD128").key), slot=slot, store=1, given_nonces=1)
    identity = packed(
        _RESULT,
        version=_VERSION,
        magic=number(b"AP"),
        algorithms=config.algorithm_mask,
        max_packet=config.max_packet,
        last_slot=slot,
        unroll=config.unroll,
        interleave=config.interleave,
    )
    descriptors, inputs, results, outputs = [], [], [], []
    # Twice, so that an interleaved engine has several packets under way.
    for user, (remark, fields, data, answer) in enumerate([*_cases(config)] * 2):
        descriptors.append(Beat(packed(_DESCRIPTOR, **{"slot": slot, "user": user} | fields), remark))
        inputs += _beats(data, remark)
        verdict, length = (answer, 0) if isinstance(answer, str) else ("OK", len(answer))
        report = packed(_RESULT, nonce=fields.get("nonce", 0), user=user, verdict=_VERDICTS[verdict], length=length)
        results.append(Beat(report | identity, remark))
        outputs += [] if isinstance(answer, str) else _beats(answer, remark)
    return {
        "inputs": [
            Stream("s_key", [Beat(key, f"the key, into slot {slot}")]),
            Stream("s_descriptor", descriptors, after="s_key"),
            Stream("s_axis", inputs),
        ],
        "outputs": [Stream("m_axis", outputs), Stream("m_result", results)],
        "clock_limit": 10000,
    }


def _cases(config: Config) -> Iterator[_Case]:
    for name in config.algorithms:
        for _, nonce, header, message, answer in (known_answers.short(name), known_answers.long(name)):
            if len(header + message) > config.max_packet:
                continue
            fields = {"variant": variant(name).code, "nonce": number(nonce), "header_bytes": len(header)}
            if variant(name).mode is not Mode.AEAD:
                yield _Case(name, fields | {"digest_bytes": len(answer)}, header + message, answer)
                continue
            decrypt = fields | {"decrypt": 1}
            yield _Case("encrypt", fields, header + message, header + answer)
            yield _Case("decrypt", decrypt, header + answer, header + message)
            yield _Case("decrypt a forgery", decrypt, header + forged(answer), "BAD_TAG")
    yield _Case("a runt", {"decrypt": 1}, b"runt", "TOO_SHORT")
    yield _Case("identify", {"variant": 15}, b"", "UNSUPPORTED")
    if config.key_slots > 1:
        yield _Case("an empty slot", {"slot": 0}, b"secret", "NO_KEY")


def _beats(data: bytes, remark: str) -> list[Beat]:
    pieces = [data[at : at + 16] for at in range(0, len(data) or 1, 16)]
    return [
        Beat(number(piece), "" if index else remark, 2 ** len(piece) - 1, index == len(pieces) - 1)
        for index, piece in enumerate(pieces)
    ]
