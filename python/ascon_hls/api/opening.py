"""Opens a `Device`: chooses the engine, and the driver for the core's front end."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ascon_hls.api.device import Device
from ascon_hls.config import DEFAULT, Config, ConfigError, parse
from ascon_hls.engines.mmio_model import MmioModel
from ascon_hls.engines.model import DEFAULT_BUFFER_SIZE, Model, ModelTransport, Stalls, record_next
from ascon_hls.engines.packet_model import PacketModel, PacketModelTransport
from ascon_hls.errors import SetupError
from ascon_hls.toolchain.models import native_model

ENGINES = ("sim", "rtl", "pynq")

_BUFFER_SIZES = range(512, (1 << 30) + 1)


def open_device(
    engine: str = "sim",
    config: str | Config | None = None,
    *,
    bitstream: str | os.PathLike[str] | None = None,
    verilog: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Device:
    """Open a core on the engine "sim", "rtl" or "pynq".

    `config` is a preset with optional overrides, "all" by default. A `bitstream` (for "pynq") or a folder of
    `verilog` (for "rtl") brings its own configuration, which must then match `config` if that is given.
    "sim" and "rtl" take the options `stalls` and `buffer_size`. "rtl" also takes `waveform`, a VCD file to write.
    """
    if engine not in ENGINES:
        raise ValueError(f"unknown engine {engine!r}; choose from {', '.join(ENGINES)}")
    if bitstream is not None and engine != "pynq":
        raise ValueError(f"a bitstream needs the engine pynq, not {engine}")
    if verilog is not None and engine != "rtl":
        raise ValueError(f"a folder of Verilog needs the engine rtl, not {engine}")
    if engine == "rtl" and verilog is None and isinstance(config, os.PathLike):
        verilog, config = config, None
    wanted = None if config is None else parse(config)
    if wanted is not None and wanted.front == "cvxif":
        raise ConfigError(
            f"{wanted} is a coprocessor that only a RISC-V program can drive: use the C library (docs/use/firmware.md)"
        )

    device: Device
    if engine == "pynq":
        from ascon_hls.api.pynq import opening as pynq

        device = pynq.open_device(bitstream, **options)
    else:
        device = _open_model(engine, Path(verilog) if verilog is not None else wanted or parse(DEFAULT), **options)
    if wanted is not None and device.config != wanted.as_reported:
        device.close()
        raise SetupError(f"the core was built as {device.config}, not as {wanted}")
    return device


def _open_model(
    engine: str,
    build: Config | Path,
    stalls: Stalls | None = None,
    buffer_size: int = DEFAULT_BUFFER_SIZE,
    waveform: str | os.PathLike[str] | None = None,
    **rest: Any,
) -> Device:
    if rest:
        raise TypeError(f"the engine {engine} has no option {', '.join(rest)}")
    if not _BUFFER_SIZES.start <= buffer_size < _BUFFER_SIZES.stop:
        raise ValueError(f"buffer_size must be from {_BUFFER_SIZES[0]} to {_BUFFER_SIZES[-1]}, not {buffer_size}")
    if waveform is not None and engine != "rtl":
        raise ValueError(f"a waveform needs the engine rtl, not {engine}")
    if engine == "sim" and isinstance(build, Config):
        front, library = build.front, native_model(build)
    else:
        # A board has no `flow` extra.
        from ascon_hls.rtl import verilate

        library = verilate.rtl_model(build, traced=waveform is not None)
        front = verilate.front_of(build)
    if waveform is not None:
        record_next(library, os.fspath(waveform))
    return open_library(engine, front, library, stalls, buffer_size)


def open_library(
    engine: str, front: str, library: Path, stalls: Stalls | None = None, buffer_size: int = DEFAULT_BUFFER_SIZE
) -> Device:
    """A device on a new model from a shared library that has the front end's C interface."""
    return _MODEL_DEVICES[front](engine, library, stalls or Stalls(0, 0, 0), buffer_size)


def _frames_device(engine: str, library: Path, stalls: Stalls, buffer_size: int) -> Device:
    model = Model(library)
    model.set_stalls(stalls)
    return Device(ModelTransport(engine, model, buffer_size))


def _packet_device(engine: str, library: Path, stalls: Stalls, buffer_size: int) -> Device:
    # Imported here so that the build tools work without the compiled codec.
    from ascon_hls.api.packet_driver import PacketDriver

    model = PacketModel(library)
    model.set_stalls(stalls)
    return Device(PacketDriver(PacketModelTransport(engine, model, buffer_size)))


def _mmio_device(engine: str, library: Path, stalls: Stalls, buffer_size: int) -> Device:
    from ascon_hls.api.mmio_driver import MmioDriver

    model = MmioModel(library)
    model.set_stalls(stalls)
    return Device(MmioDriver(engine, model, buffer_size))


#: By front end: makes one model from the library, and puts a driver on it.
_MODEL_DEVICES: dict[str, Callable[[str, Path, Stalls, int], Device]] = {
    "frames": _frames_device,
    "packet": _packet_device,
    "mmio": _mmio_device,
}
