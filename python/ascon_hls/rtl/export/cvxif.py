"""The constants and the bench of the `cvxif` front end, after docs/cores/cvxif.md."""

from __future__ import annotations

import random
from collections.abc import Iterator
from typing import NamedTuple

from ascon_hls.config import Config
from ascon_hls.rtl.export.parts import Constants, Field, packed, prefixed, words
from ascon_hls.spec import instructions, known_answers
from ascon_hls.spec.variants import FULL_ROUNDS, NIST_VARIANTS, Variant, variant

PAGE = "cores/cvxif.md"
BENCH = "instructions.v.j2"

_FUNCT7 = 25
_INSTRUCTION = {
    "OPCODE": Field(0, 7),
    "RD": Field(7, 5),
    "FUNCT3": Field(12, 3),
    "INDEX": Field(_FUNCT7, 4),
    "ROUNDS": Field(_FUNCT7 + instructions.ROUNDS_SHIFT, 2),
    "BIG_ENDIAN": Field(_FUNCT7 + instructions.BIG_ENDIAN_SHIFT, 1),
}
# For each lane, from SP 800-232. No known answer shows the diffusion layer alone.
_ROTATIONS = ((19, 28), (61, 39), (1, 6), (10, 17), (7, 41))
_READ_MCYCLE = 0xB0002073
_KEY_AT_START, _LAST_128_BITS, _LAST_WORD = 2, 6, 9
_KILL_EVERY = 7


class Instruction(NamedTuple):
    bits: int
    remark: str
    rs1: int = 0
    rs2: int = 0
    #: None where no known answer says what it is.
    result: int | None = None
    accepted: bool = True
    killed: bool = False


def constants(config: Config) -> Constants:
    rotates = config.unit == "rotation"
    operations = {name.upper(): code for name, code in instructions.OPERATIONS.items() if (name == "sigma") == rotates}
    rounds = {str(count): code for code, count in enumerate(instructions.ROUNDS)}
    return {
        "Fields of an instruction": prefixed("INSTRUCTION", _INSTRUCTION),
        "The opcode custom-0, and the operations of this build": {
            "OPCODE": instructions.OPCODE,
            **prefixed("FUNCT3", operations),
        },
        **({} if rotates else {"Codes of the rounds that follow an instruction": prefixed("ROUNDS", rounds)}),
    }


def vectors(config: Config) -> dict[str, list[Instruction] | str | int]:
    if config.unit == "rotation":
        useful, origin = [*_diffusions()], {"origin": "computed from the diffusion layer of NIST SP 800-232"}
    else:
        # Between them, these two use every instruction, both byte orders and each count of rounds.
        names = ["Ascon-AEAD128", *["Ascon-128"] * any(name not in NIST_VARIANTS for name in config.algorithms)]
        useful, origin = [each for name in names for way in (False, True) for each in _job(variant(name), way)], {}
    program = []
    for at, each in enumerate(useful):
        if at % _KILL_EVERY == _KILL_EVERY - 1:
            program.append(each._replace(remark="killed", rs1=each.rs1 ^ 0xBAD, killed=True))
            program.append(Instruction(_READ_MCYCLE, "not for the coprocessor", accepted=False))
        program.append(each._replace(bits=each.bits | packed(_INSTRUCTION, rd=at % 31 + 1)))
    return {"program": program, "clock_limit": 100 * len(program), **origin}


def _encoded(operation: str, index: int = 0, rounds: int = 0, big_endian: bool = False) -> int:
    fields = {"index": index, "rounds": instructions.ROUNDS.index(rounds), "big_endian": big_endian}
    return packed(_INSTRUCTION, opcode=instructions.OPCODE, funct3=instructions.OPERATIONS[operation], **fields)


def _diffusions() -> Iterator[Instruction]:
    dice = random.Random(0)
    for lane, rotations in [*enumerate(_ROTATIONS)] * 8:
        low, high = dice.getrandbits(32), dice.getrandbits(32)
        twice = low << 64 | high << 32 | low
        result = (low ^ twice >> rotations[0] ^ twice >> rotations[1]) & 0xFFFFFFFF
        yield Instruction(_encoded("sigma", lane), f"sigma {lane}", low, high, result)


def _job(facts: Variant, decrypt: bool) -> Iterator[Instruction]:
    key, nonce, associated, message, answer = known_answers.long(facts.name)
    text, tag = answer[:-16], answer[-16:]
    padding, separation = (b"\x80", b"\0\0\0\1") if facts.big_endian else (b"\1", b"\0\0\0\x80")

    def add(
        remark: str, first: int, data: bytes, rounds: int = 0, results: bytes = b"", operation: str = "add"
    ) -> Iterator[Instruction]:
        """One instruction for each word. The rounds follow the last."""
        operands, known = words(data), dict(enumerate(words(results[: len(results) // 4 * 4])))
        for at, operand in enumerate(operands):
            bits = _encoded(operation, first + at, rounds if at == len(operands) - 1 else 0, facts.big_endian)
            yield Instruction(bits, remark, operand, result=known.get(at))

    yield Instruction(_encoded("clear"), f"{facts.name}, {'decrypt' if decrypt else 'encrypt'}", result=0)
    yield from add("IV", 0, facts.iv.to_bytes(8, "big" if facts.big_endian else "little"))
    yield from add("key and nonce", _KEY_AT_START, key + nonce, FULL_ROUNDS)
    yield from add("key", _LAST_128_BITS, key)
    for at in range(0, len(associated) + 1, facts.rate):
        yield from add("associated data", 0, (associated + padding)[at : at + facts.rate], facts.rounds)
    yield from add("domain separation", _LAST_WORD, separation)
    whole = len(message) - len(message) % facts.rate
    given, answered = (text, message) if decrypt else (message, text)
    for at in range(0, whole, facts.rate):
        block = slice(at, at + facts.rate)
        yield from add("message", 0, given[block], facts.rounds, answered[block], "replace" if decrypt else "add")
    yield from add("the plaintext's end", 0, message[whole:] + padding, results=text[whole:])
    yield from add("key", facts.rate // 4, key, FULL_ROUNDS)
    yield from add("tag", _LAST_128_BITS, key, results=tag)
