"""The constants and the bench of the `mmio` front end, after docs/cores/mmio.md."""

from __future__ import annotations

import random
from collections.abc import Iterator
from typing import NamedTuple

from ascon_hls.config import Config
from ascon_hls.rtl.export.parts import Constants, Field, forged, number, variant_codes, words
from ascon_hls.spec import known_answers, mmio
from ascon_hls.spec.variants import Mode, Variant, variant

PAGE = "cores/mmio.md"
BENCH = "registers.v.j2"

#: Clocks for one access. It can wait for several permutations of the slowest datapath.
_PATIENCE = 50_000
_WORD = 0xFFFFFFFF


class Access(NamedTuple):
    write: bool
    address: int
    #: What is written, or has to be read.
    data: int
    remark: str
    #: The bits of a read that are compared.
    known: int = _WORD
    refused: bool = False
    #: Whether the port `irq` is high when it ends.
    irq: bool = False


def constants(config: Config) -> Constants:
    fields = {
        f"Fields of {register.name}": {f"{register.name}_{f.name}": Field(f.shift, f.width) for f in register.fields}
        for register in mmio.REGISTERS
        if register.fields
    }
    return {
        "This build": {"MAGIC": mmio.MAGIC, "VERSION": mmio.VERSION, "ADDRESS_BITS": mmio.ADDRESS_BITS},
        "Byte offsets. To those that end in LAST, add 4 for each byte": {r.name: r.offset for r in mmio.REGISTERS},
        **fields,
        "Variants": variant_codes(config),
    }


def vectors(config: Config) -> dict[str, list[Access] | int]:
    accesses = [_identify(config), _write(mmio.INTERRUPTS, mmio.INTERRUPTS["ERROR"].mask)]
    if config.has_generator:
        seed = words(random.Random(1).randbytes(12))
        accesses += [_write(mmio.SEED, word, "in use, a seed must be truly random") for word in seed]
    for facts in map(variant, config.algorithms):
        accesses += _aead_jobs(facts, config.shares > 1) if facts.mode is Mode.AEAD else _hash_job(facts)
    accesses += _misuse_and_wipe()
    return {"accesses": accesses, "patience": _PATIENCE, "clock_limit": _PATIENCE * len(accesses)}


def _write(register: mmio.Register, data: int, remark: str = "") -> Access:
    return Access(True, register.offset, data, f"{register.name}: {remark}" if remark else register.name)


def _read(register: mmio.Register, data: int, known: int = _WORD) -> Access:
    return Access(False, register.offset, data, register.name, known)


def _identify(config: Config) -> Access:
    values = {"ALGORITHMS": config.algorithm_mask, "VERSION": mmio.VERSION, "MAGIC": mmio.MAGIC}
    expected = sum(value << mmio.ID[name].shift for name, value in values.items())
    return _read(mmio.ID, expected, sum(mmio.ID[name].mask for name in values))


def _phase(register: mmio.Register, last: mmio.Register, data: bytes, output: bytes = b"") -> Iterator[Access]:
    for at in range(0, len(data) + 1, 4):
        word = data[at : at + 4]
        if len(word) == 4:
            yield _write(register, number(word))
        else:
            yield _write(last, number(word))._replace(address=last.offset + 4 * len(word))
        if output[at:]:
            yield _read(mmio.OUTPUT, number(output[at : at + 4]))


def _secret(register: mmio.Register, value: bytes, masks: random.Random | None) -> list[Access]:
    if masks is None:
        return [_write(register, word) for word in words(value)]
    first = words(masks.randbytes(len(value)))
    second = [word ^ mask for word, mask in zip(words(value), first, strict=True)]
    return [_write(register, word, "a share. In use, shares must be truly random") for word in (*first, *second)]


def _aead_jobs(facts: Variant, masked: bool) -> Iterator[Access]:
    key, nonce, associated, message, answer = known_answers.long(facts.name)
    text, tag, masks = answer[:-16], answer[-16:], random.Random(0) if masked else None
    yield from _secret(mmio.KEY, key, masks)
    for kind, offered in (("encrypt", None), ("decrypt", tag), ("decrypt a forgery", forged(tag))):
        yield _write(mmio.START, facts.code | (mmio.START["DECRYPT"].mask if offered else 0), f"{facts.name}, {kind}")
        yield from _secret(mmio.NONCE, nonce, masks)
        yield from _phase(mmio.ASSOCIATED, mmio.ASSOCIATED_LAST, associated)
        if offered:
            yield from _phase(mmio.MESSAGE, mmio.MESSAGE_LAST, text, message)
            yield from (_write(mmio.TAG, word) for word in words(offered))
            yield _read(mmio.VERDICT, offered == tag)
        else:
            yield from _phase(mmio.MESSAGE, mmio.MESSAGE_LAST, message, text)
            yield from (_read(mmio.TAG, word) for word in words(tag))


def _hash_job(facts: Variant) -> Iterator[Access]:
    _, _, customization, message, digest = known_answers.long(facts.name)
    yield _write(mmio.START, facts.code, facts.name)
    if facts.mode is Mode.CUSTOM_XOF:
        yield _write(mmio.CUSTOMIZATION, len(customization))
        yield from _phase(mmio.ASSOCIATED, mmio.ASSOCIATED_LAST, customization)
    yield from _phase(mmio.MESSAGE, mmio.MESSAGE_LAST, message)
    yield from (_read(mmio.DIGEST, word) for word in words(digest))
    if facts.mode is not Mode.HASH:
        yield _write(mmio.CONTROL, mmio.CONTROL["STOP"].mask, "stop")


def _misuse_and_wipe() -> list[Access]:
    errors, key_loaded = mmio.STATUS["ERRORS"].mask, mmio.STATUS["KEY_LOADED"].mask
    return [
        _read(mmio.KEY, 0)._replace(remark="KEY cannot be read", refused=True, irq=True),
        _read(mmio.STATUS, mmio.STATUS["BAD_ACCESS"].mask, errors)._replace(irq=True),
        _write(mmio.CONTROL, mmio.CONTROL["WIPE"].mask, "wipe"),
        _read(mmio.STATUS, 0, errors | key_loaded),
    ]
