"""Jobs as the frames that the hosts send, with a variable on every wire that the core should ignore."""

from __future__ import annotations

import contextlib
import itertools
from collections import deque
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ascon_hls.config import Config
from ascon_hls.leakage import layout, reference
from ascon_hls.leakage.reference import Bytes
from ascon_hls.leakage.stimulus import (
    IGNORED_DATA,
    LANES,
    Beat,
    Job,
    Loop,
    Moment,
    Reason,
    Role,
    Scenario,
    Wires,
    to_sliced,
)
from ascon_hls.spec import variants

# A job ends in a Tag or Verify frame and a Status. Only Ascon-AEAD128's may have a short tag in the codec.
_ENDING, _STANDARD = 3, "Ascon-AEAD128"
# The bits of a header, as in docs/cores/frames.md. No frame depends on a sequence number.
_OPCODE, _TAIL, _EXTRA_BEATS, _FINAL, _LAST, _MORE = np.r_[:4], np.r_[8:13], np.r_[16:28], 28, 29, 31
_SEQUENCE, _IGNORED_IN_HEADER = np.r_[32:48], np.r_[13:16, 32:128]
_STATUS, _FULL_TAIL, _LONGEST_FRAME = 8, 16, 4096


def _field(header: Wires, bits: Wires) -> int:
    return int(header[bits] @ 2 ** np.arange(len(bits)))


def _set_field(header: Wires, bits: Wires, value: int) -> None:
    header[bits] = value >> np.arange(len(bits)) & 1


def _with_ignored(frames: layout.Layout) -> layout.Layout:
    """The codec sends zeros where the core should look at nothing."""
    payload = 0
    for beat in frames:
        if payload:
            ignored, payload = np.flatnonzero(beat == 0), payload - 1
        else:
            ignored, payload = _IGNORED_IN_HEADER, (_field(beat, _EXTRA_BEATS) + 1) * (_field(beat, _OPCODE) != _STATUS)
        beat[ignored] = IGNORED_DATA[ignored]
    return frames


def _beats(wires: layout.Layout, *variables: Wires) -> list[Beat]:
    wires[wires == layout.VARIABLE] = np.concatenate([part.ravel() for part in variables])
    return [Beat(row) for row in wires]


def _answer(data: Bytes) -> Bytes:
    return np.pad(data, ((0, 0), (0, 16 - data.shape[1])))


def _in_turns(jobs: list[list[Beat]], slots: int) -> Iterator[Beat]:
    """The beats in the order of an interleaved core's turns, up to where a job that was cut short has none."""
    for job in jobs[:-1]:
        job[0].wires[_MORE] = 1
    waiting = deque(map(deque, jobs))
    running: list[deque[Beat] | None] = [None] * slots
    resting = [0] * slots
    for slot in itertools.cycle(range(slots)):
        if not waiting and running.count(None) == slots:
            return
        if resting[slot]:
            resting[slot] -= 1
            continue
        if running[slot] is None and waiting:
            running[slot] = waiting.popleft()
        while (beats := running[slot]) is not None:
            if not beats:
                return
            yield (beat := beats.popleft())
            if beat.final:
                running[slot] = None
            if beat.rounds:
                resting[slot] = (beat.rounds - 1) // slots
                break


class Stream(Scenario):
    def __init__(self, name: str, config: Config) -> None:
        super().__init__(name, config)
        self._seeded = config.masking == "none"

    def seed(self) -> None:
        if self.config.masking != "none":
            self.beats += _beats(_with_ignored(layout.seed(self.config)), self._seed())
            self.beats[-1].answer, self.beats[-1].final = self._status(layout.OK), True
            self._seeded = True

    def abort(self) -> None:
        self.beats.append(Beat(IGNORED_DATA, self._status(layout.ABORTED), abort=True))
        self._seeded = self.config.masking == "none"

    def reset(self, after: int = 0) -> None:
        super().reset(after)
        self._seeded = self.config.masking == "none"

    def give_up(self) -> None:
        """End a job that was cut between two frames."""
        self.beats.append(Beat(self._ending(False, 16)[-1], self._status(layout.MALFORMED), final=True))

    def identify(self) -> None:
        self.beats.append(self._pending())

    def add(self, job: Job, cut: int | None = None) -> None:
        """Append a job, or only its beats up to `cut`."""
        beats = self._job(job)
        beats[-1].final = True
        if not self._seeded:
            for beat in beats:
                beat.public, beat.answer = [], None if beat.answer is None else np.zeros_like(beat.answer)
            beats[-1].answer = self._status(layout.UNSEEDED)
        self.beats += beats[:cut]

    def add_longest_frame(self, variant: str, decrypt: bool, associated: bool) -> None:
        """End the scenario in the first blocks of such a frame, with a loop that stands for the others."""
        blocks = 7
        size = blocks * variants.variant(variant).rate
        # The frame's own last beat is left out, and so is the empty message after associated data.
        self.add(Job(variant, decrypt, size * associated, size * (not associated)), -_ENDING - 1 - 2 * associated)
        _set_field(self.beats[-blocks - 1].wires, _EXTRA_BEATS, _LONGEST_FRAME - 1)
        self.loops.append(Loop(Moment(self.beats[-3]), Moment(self.beats[-1]), (_LONGEST_FRAME - blocks - 1) // 2))

    def add_endless_transfers(self, variant: str, decrypt: bool) -> None:
        """End the scenario in a loop of frames that are each a transfer, all in one job."""
        self.add(Job(variant, decrypt, 0, 7 * variants.variant(variant).rate, pause=7), -_ENDING - 2)
        self.loops.append(Loop(Moment(self.beats[-9]), Moment(self.beats[-3])))

    @contextlib.contextmanager
    def side_by_side(self) -> Iterator[None]:
        """The jobs that are added within share an interleaved core. Only the last may be cut short."""
        first = len(self.beats)
        yield
        if self.config.interleave > 1:
            ends = [at + 1 for at in range(first, len(self.beats) - 1) if self.beats[at].final]
            jobs = [self.beats[start:end] for start, end in itertools.pairwise([first, *ends, len(self.beats)])]
            self.beats[first:] = _in_turns(jobs, self.config.interleave)

    def _status(self, code: int | NDArray[np.int64]) -> Bytes:
        answer = np.tile(np.frombuffer(layout.status(self.config, 0), np.uint8), (LANES, 1))
        answer[:, 0] = code
        answer[:, _SEQUENCE[::8] // 8] = self._bytes(IGNORED_DATA[_SEQUENCE, None])
        return answer

    def _ending(self, decrypt: bool, tag: int) -> layout.Layout:
        return _with_ignored(layout.job(self.config, _STANDARD, decrypt, 0, 0, tag))[-_ENDING:]

    def _pending(self) -> Beat:
        status = self._ending(False, 16)[-1]
        status[_FINAL] = 0
        return Beat(status, self._status(layout.PENDING))

    def _in_transfers(self, frame: list[Beat], count: int) -> list[Beat]:
        """The frame, with each of its first blocks made a frame and a transfer of its own."""
        (header, *blocks), beats = frame, []
        for block in blocks[:count]:
            alone = header.wires.copy()
            _set_field(alone, _EXTRA_BEATS, 0)
            _set_field(alone, _TAIL, _FULL_TAIL)
            alone[_FINAL] = 0
            beats += [Beat(alone), block, self._pending()]
        _set_field(header.wires, _EXTRA_BEATS, len(blocks) - count - 1)
        return [*beats, header, *blocks[count:]]

    def _job(self, job: Job) -> list[Beat]:
        variant = variants.variant(job.variant)
        known = job.known or [b""] * 4
        shares = [Role.MASKED] + [Role.MASK] * (self.config.shares - 1)
        secrets = self._variables(shares, 8 * (variant.key_bytes + 16), known[0] + known[1])
        self.secrets.append(secrets)
        associated = self._variables([Role.DATA], 8 * job.associated, known[2])
        message = self._variables([Role.DATA], 8 * job.message, known[3])
        key, nonce = np.hsplit(self._bytes(secrets), [variant.key_bytes])
        public = key, nonce, self._bytes(associated)
        plaintext, ciphertext, tag = reference.run(variant, *public, self._bytes(message), job.decrypt)

        blocks = job.message // variant.rate + 1
        wires = _with_ignored(layout.job(self.config, job.variant, job.decrypt, job.associated, job.message, 16))
        wires = wires[:-_ENDING]
        if self.config.interleave == 1:
            wires[0, _MORE] = IGNORED_DATA[_MORE]
        # A beat of Start holds the same bits of every share, one share after another.
        lane = (wires[1] == layout.VARIABLE).sum() // self.config.shares
        beats = _beats(wires, secrets.reshape(-1, lane, self.config.shares).transpose(0, 2, 1), associated, message)
        absorbed = job.associated // variant.rate + 1 if job.associated else 0
        crypt = len(beats) - blocks - 1
        for beat in beats[crypt - absorbed : crypt] + beats[-blocks:]:
            beat.rounds = variant.rounds
        beats[-1].rounds = beats[crypt - absorbed - bool(absorbed) - 1].rounds = variants.FULL_ROUNDS
        reason, output = (Reason.PLAINTEXT, plaintext) if job.decrypt else (Reason.CIPHERTEXT, ciphertext)
        for beat, block in zip(beats[-blocks:], np.hsplit(output, variant.rate * np.arange(1, blocks)), strict=True):
            beat.answer, beat.public = _answer(block), [(reason, to_sliced(block))]
        if self.config.leveled and (job.associated or blocks > 1):
            first = crypt - absorbed if absorbed else -blocks
            beats[first].public.append((Reason.BULK, to_sliced(reference.bulk_state(variant, *public, ciphertext))))
        beats[crypt:] = self._in_transfers(beats[crypt:], min(job.pause, blocks - 1))

        ending, tag = self._ending(job.decrypt, job.tag), tag[:, : job.tag]
        ending[-1, _LAST] = job.message % 2  # Only some jobs end a transfer.
        if job.decrypt:
            return beats + self._verify(ending, tag)
        emit = Beat(ending[1], _answer(tag), [(Reason.TAG, to_sliced(tag))])
        return [*beats, Beat(ending[0]), emit, Beat(ending[2], self._status(layout.OK))]

    def _verify(self, ending: layout.Layout, tag: Bytes) -> list[Beat]:
        wires, wrong = self._received_tag(tag)
        beats = _beats(ending, wires)
        beats[1].public = [(Reason.ACCEPT, to_sliced(wrong.astype(np.uint8)[:, None])[:1])]
        beats[2].answer = self._status(np.where(wrong, layout.BAD_TAG, layout.OK))
        return beats
