"""Jobs as accesses to the peripheral's registers, whose bits are variables."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

import numpy as np

from ascon_hls.config import Config
from ascon_hls.leakage import netlist, reference
from ascon_hls.leakage.peripheral import ports
from ascon_hls.leakage.reference import Bytes
from ascon_hls.leakage.stimulus import IGNORED_DATA, LANES, Beat, Job, Reason, Role, Scenario, Sliced, Wires, to_sliced
from ascon_hls.spec import mmio, variants

_WORD, _BLOCK = 4, 16
_REFUSAL = np.eye(1, _WORD + 1, ports.REFUSED // 8, np.uint8)
_WRITTEN_SHARES = [Role.MASKED, Role.MASK]


def _constant(value: int, size: int = ports.WORD_BITS) -> Wires:
    return value >> np.arange(size) & 1


def _access(offset: int, data: Wires | None = None, shown: Bytes | None = None) -> Beat:
    """A write of `data`, or else a read that gives `shown`. The data wires that do not count carry anything."""
    wires, answer = np.zeros(netlist.DATA_BITS, np.int64), np.zeros((LANES, _BLOCK), np.uint8)
    wires[ports.DATA] = IGNORED_DATA[ports.DATA]
    wires[ports.READ if data is None else ports.WRITE] = 1
    for address in ports.ADDRESSES:
        wires[address] = _constant(offset, mmio.ADDRESS_BITS)
    if data is not None:
        wires[: len(data)], wires[ports.STROBES] = data, 1
    if shown is not None:
        answer[:, : shown.shape[1]] = shown
    return Beat(wires, answer)


def _result(register: mmio.Register, reason: Reason, word: Bytes) -> Beat:
    return dataclasses.replace(_access(register.offset, shown=word), public=[(reason, to_sliced(word))])


def _phase(register: mmio.Register, last: mmio.Register, bits: Wires) -> list[Beat]:
    *words, rest = np.split(bits, range(ports.WORD_BITS, len(bits) + 1, ports.WORD_BITS))
    return [*(_access(register.offset, word) for word in words), _access(last.offset + len(rest) // 8 * _WORD, rest)]


class Accesses(Scenario):
    """A beat is one access, unless `spread` makes it one clock."""

    def __init__(self, name: str, config: Config) -> None:
        super().__init__(name, config)
        self.lacks_fresh_bits = not config.has_generator
        self._key = np.zeros((0, 0), np.int64)
        self._first_fresh = 0

    def identify(self) -> None:
        self.beats.append(_access(mmio.ID.offset))

    def seed(self) -> None:
        if self.config.has_generator:
            words = np.split(self._seed(), [ports.WORD_BITS, 2 * ports.WORD_BITS])
            self.beats += [_access(mmio.SEED.offset, word) for word in words]

    def read_interrupts(self) -> None:
        """An access that never waits, and gives zero."""
        self.beats.append(_access(mmio.INTERRUPTS.offset))

    def abort(self) -> None:
        self.beats.append(_access(mmio.CONTROL.offset, _constant(mmio.CONTROL["STOP"].mask)))

    def wipe(self) -> None:
        self.beats.append(_access(mmio.CONTROL.offset, _constant(mmio.CONTROL["WIPE"].mask)))

    def refuse(self, register: mmio.Register) -> None:
        """A read that the core has to refuse."""
        self.beats.append(_access(register.offset, shown=_REFUSAL))

    def refuse_key(self) -> None:
        """Both shares of a key, which the core has to refuse."""
        for word in self._secret(b"").T.reshape(-1, ports.WORD_BITS):
            self.beats.append(_access(mmio.KEY.offset, word, shown=_REFUSAL))

    def load_key(self, known: bytes = b"") -> None:
        self._key = self._secret(known)
        self.beats += self._shares(mmio.KEY, self._key)

    def add(self, job: Job, cut: int | None = None) -> None:
        """A job under the latest key, or only its accesses up to `cut`. With `pause`, it reads PEEK first."""
        known = job.known or [b""] * 4
        nonce = self._secret(known[1])
        associated = self._variables([Role.DATA], 8 * job.associated, known[2])
        message = self._variables([Role.DATA], 8 * job.message, known[3])
        inputs = self._bytes(self._key), self._bytes(nonce), self._bytes(associated), self._bytes(message)
        plaintext, ciphertext, tag = reference.run(variants.variant(job.variant), *inputs, job.decrypt)

        beats = [_access(mmio.START.offset, _constant(mmio.START["DECRYPT"].mask * job.decrypt))]
        beats += self._shares(mmio.NONCE, nonce)
        if job.associated:
            beats += _phase(mmio.ASSOCIATED, mmio.ASSOCIATED_LAST, associated[:, 0])
        if job.pause:
            beats.append(_result(mmio.PEEK, Reason.CIPHERTEXT, (plaintext ^ ciphertext)[:, :_WORD]))
        reason, output = (Reason.PLAINTEXT, plaintext) if job.decrypt else (Reason.CIPHERTEXT, ciphertext)
        for number, beat in enumerate(_phase(mmio.MESSAGE, mmio.MESSAGE_LAST, message[:, 0])):
            word = output[:, _WORD * number :][:, :_WORD]
            beats += [beat, _result(mmio.OUTPUT, reason, word)] if word.size else [beat]
        if job.decrypt:
            beats += self._compare(tag[:, : job.tag])
        else:
            beats += [_result(mmio.TAG, Reason.TAG, word) for word in np.hsplit(tag, _BLOCK // _WORD)]
        self.beats += beats[:cut]
        # An output that waits in the core is public, whether or not it is read.
        if cut is not None and beats[cut].public and beats[cut].public[0][0] is reason:
            self.beats[-1].public += beats[cut].public

    def spread(self, taken: Sequence[int]) -> None:
        """Give each clock a beat with fresh bits of its own. `taken` has the clock that takes each access."""
        clocks: list[Beat] = []
        gaps, idle = np.resize(self.gaps, len(self.beats)).tolist(), self.beats[0].wires
        for beat, gap, end in zip(self.beats, [0, *gaps[1:]], taken, strict=True):
            idle = idle.copy()
            idle[[ports.WRITE, ports.READ]] = 0
            clocks += [Beat(idle.copy()) for _ in range(gap)]
            clocks += [Beat(beat.wires.copy()) for _ in range(ports.FIRST_CLOCK + len(clocks), end)]
            clocks.append(beat)
            idle = beat.wires
        # Masks belong to the secret before them, so the fresh bits follow one that no wire carries.
        self._first_fresh = len(self.roles)
        self._variables([Role.MASKED], 1)
        fresh = self._variables([Role.MASK] * ports.FRESH_BITS, len(clocks))
        for beat, bits in zip(clocks, fresh, strict=True):
            beat.wires[ports.FRESH], beat.wires[ports.ONE_CLOCK] = bits, 1
        self.beats, self.gaps, self.lacks_fresh_bits = clocks, (0,), False

    def wires(self) -> Wires:
        wires = super().wires()
        wires[-1, ports.ONE_CLOCK - netlist.DATA_BITS] = 0  # That is no wire of the bus.
        return wires

    def draw(self, random: np.random.Generator, fixed_lanes: int, masks: bool = True) -> Sliced:
        values = super().draw(random, fixed_lanes, masks)
        if not masks and self._first_fresh:
            values[self._first_fresh :] = 0
        return values

    def _secret(self, known: bytes) -> Wires:
        self.secrets.append(self._variables(_WRITTEN_SHARES, 8 * _BLOCK, known))
        return self.secrets[-1]

    def _shares(self, register: mmio.Register, secret: Wires) -> list[Beat]:
        return [_access(register.offset, word) for word in secret.T.reshape(-1, ports.WORD_BITS)]

    def _compare(self, tag: Bytes) -> list[Beat]:
        wires, wrong = self._received_tag(tag)
        verdict = _result(mmio.VERDICT, Reason.ACCEPT, (~wrong).astype(np.uint8)[:, None])
        return [*_phase(mmio.TAG, mmio.TAG_LAST, wires)[: _BLOCK // _WORD], verdict]
