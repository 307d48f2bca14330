"""Runs of beats whose bits are variables, with their answers and the values that they make public."""

from __future__ import annotations

import enum
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ascon_hls.config import Config
from ascon_hls.leakage import netlist
from ascon_hls.leakage.reference import Bytes

LANES = 512
SEED_BITS = 80

#: One row for each bit, holding it for all lanes.
Sliced = NDArray[np.uint64]
#: The numbers of variables. Variables 0 and 1 are the constants.
Wires = NDArray[np.int64]

# Every scenario starts with a public variable for each wire of a beat. A wire that should be ignored carries it.
_IGNORED = 2 + np.arange(netlist.FIRST_REGISTER - netlist.KEEP)
IGNORED_DATA = _IGNORED[-netlist.DATA_BITS :]


class Role(enum.IntEnum):
    CONSTANT = 0
    SEED = 1
    DATA = 2
    MASK = 3
    MASKED = 4  # Share 0. The masks of the same secret follow it.
    IGNORED = 5


class Reason(enum.Enum):
    CIPHERTEXT = "the ciphertext is the job's output"
    PLAINTEXT = "the plaintext is the job's output"
    TAG = "an encryption's tag is its output"
    ACCEPT = "the accept bit is reported in the status"
    BULK = "leveled mode unmasks the state after the first key addition"


@dataclass(frozen=True)
class Job:
    variant: str
    decrypt: bool
    associated: int
    message: int
    tag: int = 16
    pause: int = 0  # So many of its first blocks are each a frame and a transfer of their own.
    known: Sequence[bytes] = ()  # Key, nonce, associated data and message of lane 0.


@dataclass(eq=False)
class Beat:
    wires: Wires
    answer: Bytes | None = None
    public: list[tuple[Reason, Sliced]] = field(default_factory=list)
    abort: bool = False
    rounds: int = 0  # Of the permutation that follows.
    final: bool = False  # The Status that ends a job.
    reset: bool = False  # No beat, but one clock of reset. The answers that are still due are lost.
    gap: int = 0  # Idle clocks before it, beyond the scenario's own.
    stall: int = 0  # Clocks after it in which TREADY is low.


class Moment(NamedTuple):
    """So many clocks after a beat was taken."""

    beat: Beat
    clocks: int = 0


class Loop(NamedTuple):
    """A stretch of a scenario that ends as it began, and so stands for any number of them."""

    first: Moment
    last: Moment
    most_laps: int | None = None  # How many more can follow, where the protocol limits that.


def to_bytes(bits: Sliced) -> Bytes:
    lanes = np.unpackbits(np.ascontiguousarray(bits).view(np.uint8), axis=1, bitorder="little")
    return np.ascontiguousarray(np.packbits(lanes.T, axis=1, bitorder="little"))


def to_sliced(data: Bytes) -> Sliced:
    bits = np.unpackbits(data, axis=1, bitorder="little").T
    return np.ascontiguousarray(np.packbits(bits, axis=1, bitorder="little")).view(np.uint64)


def random_bits(random: np.random.Generator, count: int) -> Sliced:
    return random.integers(0, 1 << 64, (count, LANES // 64), np.uint64)


def in_every_lane(bits: NDArray[np.generic]) -> Sliced:
    return np.where(bits.reshape(-1, 1), ~np.zeros(LANES // 64, np.uint64), np.uint64(0))


class Scenario:
    """A run from power-up. `values` gives every variable in 512 lanes, and the answers belong to those values.

    Each front end has a subclass that adds its jobs.
    """

    def __init__(self, name: str, config: Config) -> None:
        self.name, self.config = name, config
        self.random = np.random.default_rng(zlib.crc32(name.encode()))
        self.beats: list[Beat] = []
        self.roles = np.array([Role.CONSTANT] * 2)
        self.values = in_every_lane(np.array([0, 1]))
        self.secrets: list[Wires] = []  # For each job: key and nonce, by bit and share.
        self.seeds: list[Wires] = []
        self.loops: list[Loop] = []
        self.noisy = False  # An idle bus carries anything. Otherwise the latest beat lingers on it.
        self.gaps: Sequence[int] = (0,)  # Idle clocks before each beat, and TREADY in each clock. Both repeat.
        self.ready: Sequence[int] = (1,)
        self.known_answer: tuple[str, bytes] | None = None  # A variant, and all that lane 0 encrypts to.
        self._variables([Role.IGNORED], len(_IGNORED))
        self._set_seed_bit = self.random.integers(SEED_BITS)

    def reset(self, after: int = 0) -> None:
        """Reset for one clock, so many clocks after the latest beat."""
        self.beats.append(Beat(np.zeros(netlist.DATA_BITS, np.int64), reset=True, gap=after))

    def repeat(self, add_beats: Callable[[], object]) -> None:
        """End the scenario in a loop of these beats. A lap has them twice, as slots and buffers may take turns."""
        starts = []
        for _ in range(4):
            starts.append(len(self.beats))
            add_beats()
        del self.beats[starts[3] + 1 :]
        self.loops.append(Loop(Moment(self.beats[starts[1]]), Moment(self.beats[starts[3]])))

    def wait_after(self, beat: Beat, clocks: int) -> None:
        """A loop at the end of a wait that is long enough for the design to come to rest."""
        self.loops.append(Loop(Moment(beat, clocks - 2), Moment(beat, clocks)))

    def wires(self) -> Wires:
        """For each beat and then for an idle bus: TKEEP, TSTRB, TLAST and TDATA."""
        wires = np.tile(_IGNORED, (len(self.beats) + 1, 1))
        for row, beat in zip(wires, self.beats, strict=False):
            row[-netlist.DATA_BITS :] = beat.wires
            if beat.abort:
                row[15] = 0
            else:
                row[:16] = 1
        return wires

    def _seed(self) -> Wires:
        """A new seed. One bit is set, so that a design's test for a seed of zeros has a known result."""
        wires = np.insert(self._variables([Role.SEED], SEED_BITS - 1)[:, 0], self._set_seed_bit, 1)
        self.seeds.append(wires)
        return wires

    def _variables(self, roles: list[Role], count: int, first_lane: bytes = b"") -> Wires:
        """New random variables, by bit and share."""
        wires = len(self.roles) + np.arange(count * len(roles)).reshape(count, len(roles))
        self.roles = np.concatenate([self.roles, np.tile(roles, count)])
        self.values = np.vstack([self.values, random_bits(self.random, wires.size)])
        if first_lane:
            wrong = self._bytes(wires)[0] ^ np.frombuffer(first_lane, np.uint8)
            self.values[wires[:, 0], 0] ^= np.unpackbits(wrong, bitorder="little")
        return wires

    def _bytes(self, wires: Wires) -> Bytes:
        return to_bytes(np.bitwise_xor.reduce(self.values[wires], axis=1))

    def _received_tag(self, tag: Bytes) -> tuple[Wires, NDArray[np.bool_]]:
        """Half the lanes get the right tag and a quarter a random one. In the rest each single bit is wrong in
        turn, so that the comparison of a part of the tag cannot pass for the accept bit."""
        size, quarter = tag.shape[1], LANES // 4
        errors = np.zeros_like(tag)
        errors[-2 * quarter : -quarter] = self.random.integers(0, 256, (quarter, size))
        errors[-quarter:] = np.packbits(np.eye(8 * size, dtype=np.uint8)[np.arange(quarter) % (8 * size)], axis=1)
        wires = self._variables([Role.DATA], 8 * size)[:, 0]
        self.values[wires] = to_sliced(tag ^ errors)
        return wires, np.count_nonzero(errors, axis=1) != 0

    def draw(self, random: np.random.Generator, fixed_lanes: int, masks: bool = True) -> Sliced:
        """Values for a fixed-versus-random test. Data is the same in all lanes; seeds and masks are new in each.

        In the first `fixed_lanes`, the jobs' secrets are in turn all zeros, those of lane 0, and all ones.
        """
        values = random_bits(random, len(self.roles))
        same = np.isin(self.roles, (Role.CONSTANT, Role.DATA, Role.IGNORED))
        values[same] = in_every_lane(self.values[same, 0] & np.uint64(1))
        words = fixed_lanes // 64
        for number, wires in enumerate(self.secrets):
            if not masks:
                values[wires[:, 1:]] = 0
            own = np.bitwise_xor.reduce(self.values[wires, 0], axis=1) & np.uint64(1)
            fixed = in_every_lane((np.zeros_like(own), own, np.ones_like(own))[number % 3])
            values[wires[:, 0], :words] = (fixed ^ np.bitwise_xor.reduce(values[wires[:, 1:]], axis=1))[:, :words]
        return values
