"""A model of both directions, native or in Verilator, between sources and sinks of frames.

host/model/ethernet/exports.hpp describes the functions that are called here.
"""

from __future__ import annotations

import ctypes
import weakref
from collections.abc import Iterable
from ctypes import POINTER, byref, c_bool, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from ascon_hls.config import Config, ConfigError, parse
from ascon_hls.errors import DeviceError, SetupError
from ascon_hls.spec.fronts import ETHERNET
from ascon_hls.toolchain import models, sources

#: What a frame gains on the line: the SecTAG and the tag.
GROWTH = 32
#: The line's bytes in a clock, by the bits of a port. The widest carries 100 Gbit/s at 322.265625 MHz.
LINE_RATES = {8: Fraction(1), 64: Fraction(8), 512: Fraction(1280, 33)}

_FOLDER = "host/model/ethernet"
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "close": (None,),
    "reset": (None,),
    "access": (c_char_p, c_uint32, c_bool, POINTER(c_uint32)),
    "run": (c_char_p, c_uint32, POINTER(c_uint64), c_uint64),
    "pace": (None, c_uint32, c_bool, c_uint32, c_uint32, c_uint32, c_uint32),
    "offer": (None, c_uint32, c_char_p, c_size_t, c_bool),
    "waiting": (c_size_t, c_uint32),
    "collect": (c_size_t, c_uint32, c_char_p, c_size_t, POINTER(c_uint64)),
    "starts": (c_size_t, c_uint32, POINTER(c_uint64)),
}


def _library(engine: str, config: Config) -> Path:
    if engine == "sim":
        return models.native_model(config, f"{_FOLDER}/native.cpp")
    if engine != "rtl":
        raise SetupError(f'an Ethernet model runs on the engine "sim" or "rtl", not {engine!r}')
    from ascon_hls import rtl
    from ascon_hls.rtl import verilate

    return verilate.library([rtl.verilog(config)], ETHERNET.top, sources.root() / _FOLDER / "verilated.cpp")


class Model:
    """Its registers are those of hardware. Frames that were offered keep moving while they are accessed."""

    def __init__(self, engine: str, config: Config | str) -> None:
        self.config = parse(config)
        if self.config.front != ETHERNET.name:
            raise ConfigError(f"{self.config} is no Ethernet encryptor; those are {', '.join(ETHERNET.presets)}")
        self._library = ctypes.CDLL(str(_library(engine, self.config)))
        for name, (result, *arguments) in _FUNCTIONS.items():
            function = getattr(self._library, f"ethernet_{name}")
            function.restype, function.argtypes = result, [c_void_p, *arguments]
        self._library.ethernet_open.restype = c_void_p
        self._handle = self._library.ethernet_open()
        self._closer = weakref.finalize(self, self._library.ethernet_close, self._handle)
        self.transmitter, self.receiver = Direction(self, 0), Direction(self, 1)

    def close(self) -> None:
        self._closer()

    def call(self, name: str, *arguments: object) -> Any:
        if not self._closer.alive:
            raise DeviceError("the model is closed")
        result = getattr(self._library, f"ethernet_{name}")(self._handle, *arguments)
        if isinstance(result, bytes):
            raise DeviceError(f"the model broke its protocol: {result.decode()}")
        return result

    def read(self, offset: int) -> int:
        word = c_uint32()
        self.call("access", offset, False, byref(word))
        return word.value

    def write(self, offset: int, value: int) -> None:
        self.call("access", offset, True, byref(c_uint32(value)))

    def reset(self) -> None:
        """Reset both directions for one clock. Frames that were still to be offered are dropped."""
        self.call("reset")


class Sent(NamedTuple):
    frame: bytes
    #: Of its first beat.
    clock: int


class Direction:
    """The ports of the transmitter or the receiver. Frames come at the line's rate, and the line takes them so."""

    def __init__(self, model: Model, number: int) -> None:
        self._model, self._number = model, number
        self.cycles = 0
        self.pace_input(paced=True)
        self.pace_output(paced=number == 0)

    def pace_input(self, *, paced: bool, stalls: int = 0) -> None:
        """Unless `paced`, frames come as fast as the port allows. `stalls` of 256 clocks are left out at random."""
        self._pace(False, paced, stalls)

    def pace_output(self, *, paced: bool, stalls: int = 0) -> None:
        self._pace(True, paced, stalls)

    def _pace(self, output: bool, paced: bool, stalls: int) -> None:
        rate = LINE_RATES[self._model.config.port_bits] * paced
        growth = GROWTH if self._number == 0 and not output else 0
        self._call("pace", output, rate.numerator, rate.denominator, growth, stalls)

    def _call(self, name: str, *arguments: object) -> Any:
        return self._model.call(name, self._number, *arguments)

    def offer(self, frames: Iterable[bytes], *, bad: bool = False) -> None:
        """Queue frames for the input. No clock runs yet."""
        if isinstance(frames, (bytes, bytearray, memoryview, str)):
            raise TypeError("frames must be a list of frames, not a single one")
        for frame in [bytes(memoryview(frame)) for frame in frames]:
            self._call("offer", frame, len(frame), bad)

    @property
    def waiting(self) -> int:
        """The frames that have not gone in yet."""
        return int(self._call("waiting"))

    def run(self, clocks: int) -> None:
        self._call("run", byref(c_uint64(clocks)), 0)

    def finish(self) -> None:
        """Run until every frame has come out or been dropped."""
        clocks = c_uint64(2**64 - 2)
        self._call("run", byref(clocks), self._model.config.max_frame + 1000)
        self.cycles += clocks.value

    def collect(self) -> tuple[list[int], list[Sent]]:
        """Since the last call: the clocks at which frames began to go in, and the frames that came out."""
        starts = (c_uint64 * self._call("starts", None))()
        self._call("starts", starts)
        frame, clock = ctypes.create_string_buffer(2 * (self._model.config.max_frame + GROWTH)), c_uint64()
        sent = []
        while size := self._call("collect", frame, len(frame), byref(clock)):
            sent.append(Sent(ctypes.string_at(frame, size), clock.value))
        return list(starts), sent

    def carry(self, frames: Iterable[bytes] = ()) -> list[bytes]:
        """Offer the frames, and return all that comes out."""
        self.offer(frames)
        self.finish()
        return [sent.frame for sent in self.collect()[1]]
