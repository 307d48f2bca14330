"""One end of a link, driven through its registers."""

from __future__ import annotations

import hashlib
import struct
import threading
from collections.abc import Iterable
from typing import NamedTuple, Protocol, runtime_checkable

from ascon_hls.config import Config
from ascon_hls.errors import DeviceError, SetupError
from ascon_hls.ethernet.keys import Key, KeyRefused, check_association, check_number, random_channel
from ascon_hls.ethernet.model import Model
from ascon_hls.spec import ethernet as spec
from ascon_hls.spec.ethernet import CLEAR_TYPE, COMMAND, ID, RECEIVER, STATUS, TRANSMITTER, WHEN_FULL, WINDOW
from ascon_hls.spec.mmio import Register

_NAMES = {TRANSMITTER: "transmitter", RECEIVER: "receiver"}
_LAST_PACKET_NUMBER = 2**64 - 1
_LEAST_ETHERTYPE = 0x0600


@runtime_checkable
class Registers(Protocol):
    """32-bit words at byte offsets, as PYNQ's `MMIO` has them."""

    def read(self, offset: int, /) -> int: ...

    def write(self, offset: int, value: int, /) -> object: ...


class Counters(NamedTuple):
    """Frames since the last reset, by their fate."""

    transmit: dict[str, int]
    receive: dict[str, int]


class Encryptor:
    """Closing it leaves hardware as it is, so the link stays up."""

    def __init__(self, registers: Registers) -> None:
        if not isinstance(registers, Registers):
            raise TypeError(f"registers need the methods read and write, which {type(registers).__name__} lacks")
        self._registers = registers
        self._lock = threading.RLock()
        self._staged: int | None = None
        self._accepted: set[bytes] = set()
        self._receiving: dict[int, bytes] = {}
        #: The SCI of the keys that `new_key` makes.
        self.sci = random_channel()
        self.config = self._identify()

    def __enter__(self) -> Encryptor:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if isinstance(self._registers, Model):
            self._registers.close()

    def new_key(self) -> Key:
        """Make a fresh key under the next association number. It waits for `switch`."""
        with self._lock:
            in_use = STATUS["KEYS"].of(self._status(TRANSMITTER))
            key = Key.generate(self.sci, in_use.bit_length() % spec.ASSOCIATIONS)
            self.load_stored_key(key, first_packet_number=1)
            return key

    def load_stored_key(self, key: Key, first_packet_number: int) -> None:
        """As `new_key`, for a key from elsewhere. No number from the first on may ever have been sent under it."""
        with self._lock:
            self._staged = None
            self._stage(TRANSMITTER, key, first_packet_number)
            self._staged = key.an

    def switch(self) -> None:
        """Send under the key that waits, from the next frame on."""
        with self._lock:
            an, self._staged = self._staged, None
            if an is None:
                raise KeyRefused("no key is waiting: call new_key first")
            self._command(TRANSMITTER, "INSTALL", an)

    def accept(self, key: Key, first_packet_number: int | None = None) -> None:
        """Receive under the other end's key, in place of the one that had its association number.

        For a key that has been in use, give the first packet number that is not a replay.
        """
        _check_key(key)
        digest = hashlib.sha256(key.key + key.salt + key.sci + bytes([key.an])).digest()
        with self._lock:
            if first_packet_number is None and digest in self._accepted:
                if self._receiving.get(key.an) == digest and key.an in self.receive_keys:
                    return
                raise KeyRefused("this key was accepted before, so its old frames would pass: give first_packet_number")
            self._stage(RECEIVER, key, 1 if first_packet_number is None else first_packet_number)
            self._command(RECEIVER, "INSTALL", key.an)
            self._accepted.add(digest)
            self._receiving[key.an] = digest

    def forget(self, an: int) -> None:
        """Erase the receive key of an association number."""
        check_association(an)
        with self._lock:
            self._command(RECEIVER, "ERASE", an)

    def stop(self) -> None:
        """Erase the transmitter's key, and the one that waits."""
        with self._lock:
            self._staged = None
            self._command(TRANSMITTER, "ERASE", 0)

    @property
    def receive_keys(self) -> list[int]:
        """The association numbers that have one."""
        held = STATUS["KEYS"].of(self._status(RECEIVER))
        return [an for an in range(spec.ASSOCIATIONS) if held >> an & 1]

    @property
    def window(self) -> int:
        """How many of the latest packet numbers may come late. Replays of those pass too."""
        return self._setting(RECEIVER, WINDOW)

    @window.setter
    def window(self, frames: int) -> None:
        check_number("the window", frames, 0, WINDOW["FRAMES"].mask)
        self._set(RECEIVER, WINDOW, frames)

    @property
    def clear_type(self) -> int | None:
        """The one EtherType that passes unprotected, in both directions."""
        word = self._setting(TRANSMITTER, CLEAR_TYPE)
        return CLEAR_TYPE["TYPE"].of(word) if CLEAR_TYPE["ENABLE"].of(word) else None

    @clear_type.setter
    def clear_type(self, ethertype: int | None) -> None:
        if ethertype is not None:
            check_number("an EtherType", ethertype, _LEAST_ETHERTYPE, CLEAR_TYPE["TYPE"].mask)
            if ethertype == spec.SECTAG_TYPE:
                raise ValueError(f"{ethertype:#x} marks protected frames, so it cannot pass in the clear")
        for direction in _NAMES:
            self._set(direction, CLEAR_TYPE, 0 if ethertype is None else ethertype | CLEAR_TYPE["ENABLE"].mask)

    @property
    def drops_when_full(self) -> bool:
        """Whether the plain input drops whole frames in place of stalling."""
        return bool(self._setting(TRANSMITTER, WHEN_FULL))

    @drops_when_full.setter
    def drops_when_full(self, drops: bool) -> None:
        self._set(TRANSMITTER, WHEN_FULL, WHEN_FULL["DROP"].mask if drops else 0)

    @property
    def counters(self) -> Counters:
        with self._lock:
            return Counters(self._counts(TRANSMITTER), self._counts(RECEIVER))

    def protect(self, frames: Iterable[bytes]) -> list[bytes]:
        """What a model sends to the line for these plain frames. What it drops is left out."""
        with self._lock:
            return self.model.transmitter.carry(frames)

    def validate(self, frames: Iterable[bytes]) -> list[bytes]:
        """The plain frames that a model makes of these from the line. What it drops is left out."""
        with self._lock:
            return self.model.receiver.carry(frames)

    @property
    def cycles(self) -> int:
        """The clocks that `protect` and `validate` have taken so far."""
        return self.model.transmitter.cycles + self.model.receiver.cycles

    @property
    def model(self) -> Model:
        if not isinstance(self._registers, Model):
            raise DeviceError("only a model takes frames from Python; on hardware they cross the core's own ports")
        return self._registers

    def _read(self, offset: int) -> int:
        with self._lock:
            return int(self._registers.read(offset))

    def _write(self, offset: int, word: int) -> None:
        with self._lock:
            self._registers.write(offset, word)

    def _identify(self) -> Config:
        """One direction is enough: a MAC may give no receive clock until the link is up."""
        words = {direction: self._read(direction + ID.offset) for direction in _NAMES}
        for direction, word in words.items():
            if ID["MAGIC"].of(word) != spec.MAGIC or ID["RECEIVES"].of(word) != (direction == RECEIVER):
                continue
            if (version := ID["VERSION"].of(word)) != spec.VERSION:
                raise SetupError(f"the core has version {version} of the registers, and this driver {spec.VERSION}")
            return Config(front="ethernet", port_bits=8 << ID["PORT"].of(word), max_frame=ID["MAX_FRAME"].of(word))
        found = " and ".join(f"{word:#x}" for word in words.values())
        raise SetupError(f"no Ethernet encryptor answers: its ID registers read {found}. Check clocks and resets")

    def _status(self, direction: int) -> int:
        status = self._read(direction + STATUS.offset)
        if not STATUS["RUNNING"].of(status):
            raise DeviceError(f"the {_NAMES[direction]} does not answer: it is in reset, or has no clock")
        return status

    def _setting(self, direction: int, register: Register) -> int:
        word = self._read(direction + register.offset)
        self._status(direction)
        return word

    def _set(self, direction: int, register: Register, word: int) -> None:
        self._write(direction + register.offset, word)
        if self._setting(direction, register) != word:
            raise DeviceError(f"the {_NAMES[direction]} did not take the value of {register.name}")

    def _counts(self, direction: int) -> dict[str, int]:
        counts = {}
        for fate in spec.fates(direction):
            low = self._read(direction + fate.offset)
            counts[fate.name] = low | self._read(direction + fate.offset + 4) << 32
        self._status(direction)
        return counts

    def _stage(self, direction: int, key: Key, first_packet_number: int) -> None:
        _check_key(key)
        check_number("the first packet number", first_packet_number, 1, _LAST_PACKET_NUMBER)
        self._status(direction)
        used = (first_packet_number - 1).to_bytes(8, "little")
        # USED goes first. A reset that wipes it then also leaves the key incomplete.
        for register, value in (spec.USED, used), (spec.KEY, key.key), (spec.SALT, key.salt), (spec.SCI, key.sci):
            for index, (word,) in enumerate(struct.iter_unpack("<I", value)):
                self._write(direction + register.offset + 4 * index, word)

    def _command(self, direction: int, verb: str, an: int) -> None:
        self._write(direction + COMMAND.offset, COMMAND[verb].mask | an)
        status = self._status(direction)
        if STATUS["SAME_KEY"].of(status):
            raise KeyRefused("the transmitter already holds this key, and goes on with its packet numbers")
        if STATUS["INCOMPLETE"].of(status) or STATUS["KEYS"].of(status) >> an & 1 != (verb == "INSTALL"):
            raise DeviceError(f"the {_NAMES[direction]} lost the key or the command: was it reset?")


def _check_key(key: Key) -> None:
    if not isinstance(key, Key):
        raise TypeError(f"a key is an ethernet.Key, not {type(key).__name__}")
