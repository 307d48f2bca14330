"""Turns the package's jobs into calls of the C library: as one call, or in pieces."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import cast

from ascon_hls import Decrypt, Encrypt, Hash
from ascon_hls.spec.firmware import c_name
from ascon_hls.spec.variants import Mode, variant

from firmware.rig.script import LOADED_KEY, Buffer, Call, Reading, Script, Status

Job = Encrypt | Decrypt | Hash
TAG_BYTES = 16


@dataclass(frozen=True)
class Outcome:
    calls: list[Call]
    output: Reading
    context: Reading | None = None

    def result(self) -> bytes | None:
        """The output, or None after a bad tag. It checks that the context is wiped, and then the output too."""
        *earlier, last = (call.status for call in self.calls)
        if set(earlier) - {Status.OK} or last not in (Status.OK, Status.BAD_TAG):
            raise ValueError(f"the calls returned {[*earlier, last]}")
        if self.context and any(self.context.data):
            raise ValueError(f"the context still holds {self.context.data.hex()}")
        if last is Status.BAD_TAG and any(self.output.data):
            raise ValueError(f"after a bad tag, the output still holds {self.output.data.hex()}")
        return self.output.data if last is Status.OK else None


def _held(data: object) -> bytes:
    """A job may also name a stream, which no test of the library does."""
    return bytes(cast(bytes, data))


def _aligned() -> int:
    return 0


def _inputs(script: Script, job: Encrypt | Decrypt, skew: Callable[[], int]) -> tuple[Buffer, Buffer, Buffer]:
    nonce = bytes(a ^ b for a, b in zip(bytes(job.nonce), bytes(job.noncemask or bytes(16)), strict=True))
    associated, key = _held(job.associateddata or b""), bytes(job.key)
    return script.put(associated, skew()), script.put(nonce, skew()), script.put(key, skew())


def _texts(script: Script, job: Encrypt | Decrypt, skew: Callable[[], int], in_place: bool) -> tuple[Buffer, Buffer]:
    """The input and the output."""
    given = _held(job.plaintext if isinstance(job, Encrypt) else job.ciphertext)
    size = len(given) + job.taglength if isinstance(job, Encrypt) else max(0, len(given) - job.taglength)
    if in_place:
        both = script.put(given.ljust(size, b"\xa5"), skew())
        return both[: len(given)], both[:size]
    return script.put(given, skew()), script.room(size, skew())


def whole(
    script: Script,
    job: Job,
    skew: Callable[[], int] = _aligned,
    in_place: bool = False,
    name: str = "",
    loads_key: bool = False,
) -> Outcome:
    """`skew` gives each buffer's distance from an aligned address. `name` replaces the variant's functions."""
    script.forget()
    facts = variant(job.variant)
    name = name or c_name(facts)
    if isinstance(job, Hash):
        message, out = script.put(_held(job.message), skew()), script.room(job.hashlength, skew())
        custom = script.put(bytes(job.customization), skew())
        sized = [out] if facts.mode is Mode.HASH else [out, len(out)]
        extra = [custom, len(custom)] if facts.mode is Mode.CUSTOM_XOF else []
        call = script.call(name, *sized, message, len(message), *extra)  # type: ignore[arg-type]
    else:
        associated, nonce, key = _inputs(script, job, skew)
        given, out = _texts(script, job, skew, in_place)
        function = f"{name}_{type(job).__name__.lower()}"
        if loads_key:
            script.call("ascon_load_key", key, script.put(bytes(len(key))))
        rest = associated, len(associated), nonce, LOADED_KEY if loads_key else key
        call = script.call(function, out, given, len(given), *rest)
    return Outcome([call], script.get(out))


def _cuts(size: int, chance: random.Random) -> Iterator[slice]:
    """Pieces that may be empty, and none at all half the time that there are no bytes."""
    inner = sorted(chance.randint(0, size) for _ in range(chance.randint(0, 3)))
    if size or chance.random() < 0.5:
        yield from itertools.starmap(slice, itertools.pairwise([0, *inner, size]))


def in_pieces(script: Script, job: Job, chance: random.Random) -> Outcome:
    """Cuts, alignments and whether the output is the input are all random."""
    script.forget()
    context, facts, aligned = script.context(), variant(job.variant), chance.random() < 0.3

    def skew() -> int:
        return 0 if aligned else chance.randrange(4)

    def each(function: str, *buffers: Buffer) -> list[Call]:
        cuts = _cuts(len(buffers[0]), chance)
        return [script.call(function, context, *(b[cut] for b in buffers), cut.stop - cut.start) for cut in cuts]

    if isinstance(job, Hash):
        custom, out = script.put(bytes(job.customization), skew()), script.room(job.hashlength, skew())
        extra: list[Buffer | int] = [custom, len(custom)] if facts.mode is Mode.CUSTOM_XOF else []
        calls = [script.call(f"{c_name(facts)}_start", context, *extra)]
        calls += each("ascon_absorb", script.put(_held(job.message), skew()))
        early = 0 if facts.mode is Mode.HASH else chance.randrange(len(out))
        calls += each("ascon_squeeze", out[:early]) if early else []
        calls.append(script.call("ascon_digest", context, out[early:], len(out) - early))
        return Outcome(calls, script.get(out), script.get(context))

    associated, nonce, key = _inputs(script, job, skew)
    given, out = _texts(script, job, skew, chance.random() < 0.3)
    calls = [
        script.call(f"{c_name(facts)}_start_{type(job).__name__.lower()}", context, nonce, key),
        *each("ascon_associate", associated),
    ]
    if isinstance(job, Encrypt):
        calls += each("ascon_encrypt", out[: len(given)], given)
        calls.append(script.call("ascon_tag", context, out[len(given) :], job.taglength))
    else:
        calls += each("ascon_decrypt", out, given[: len(out)])
        calls.append(script.call("ascon_verify", context, given[len(out) :], job.taglength, out, len(out)))
    return Outcome(calls, script.get(out), script.get(context))
