"""Opens a `Device` on an engine."""

from __future__ import annotations

import os
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ascon_hls.api.device import Device
from ascon_hls.api.stalls import Stalls
from ascon_hls.config import DEFAULT, Config, ConfigError, parse
from ascon_hls.errors import SetupError
from ascon_hls.toolchain.models import native_model

if TYPE_CHECKING:
    from ascon_hls import _host

ENGINES = ("sim", "rtl", "pynq")
DEFAULT_BUFFER_SIZE = 1 << 20

_SMALLEST_BUFFER = 512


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
    wanted = None if config is None else parse(config)
    if wanted is not None and not wanted.front_end.native_model:
        raise ConfigError(f"{wanted} is no core that a host can drive: see docs/cores/{wanted.front}.md")

    if engine == "pynq":
        device = _open_board(bitstream, **options)
    else:
        device = _open_model(engine, Path(verilog) if verilog is not None else wanted or parse(DEFAULT), **options)
    if wanted is not None and device.config != wanted.as_reported:
        device.close()
        raise SetupError(f"the core was built as {device.config}, not as {wanted}")
    return device


def check_buffer_size(size: int, largest: int) -> None:
    if not hasattr(size, "__index__") or not _SMALLEST_BUFFER <= size <= largest:
        raise ValueError(f"buffer_size must be from {_SMALLEST_BUFFER} to {largest}, not {size!r}")


def _open_board(bitstream: str | os.PathLike[str] | None, **options: Any) -> Device:
    if bitstream is None:
        raise ValueError("the pynq engine needs a bitstream: the .bit file that `make overlay` writes")
    if find_spec("pynq") is None:
        raise SetupError(
            "the pynq engine needs the pynq package; on a board, run as root after `source /etc/profile.d/pynq_venv.sh`"
        )
    # That package is built on this one, and loads only where PYNQ does.
    device: Device = import_module("ascon_hls.pynq.loader").load(os.fspath(bitstream), **options)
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
    if not isinstance(stalls, Stalls | None):
        raise TypeError(f"stalls must be a Stalls, not {type(stalls).__name__}")
    check_buffer_size(buffer_size, 1 << 30)
    if waveform is not None and engine != "rtl":
        raise ValueError(f"a waveform needs the engine rtl, not {engine}")
    if engine == "sim" and isinstance(build, Config):
        library = native_model(build)
    else:
        # A board has no `flow` extra.
        from ascon_hls.rtl import verilate

        library = verilate.rtl_model(build, traced=waveform is not None)
        if waveform is not None:
            verilate.record_next(library, waveform)
    return Device(engine, model_driver(library, stalls, buffer_size))


def model_driver(library: Path, stalls: Stalls | None = None, buffer_size: int = DEFAULT_BUFFER_SIZE) -> _host.Driver:
    """The driver on a new model, from a shared library with the interface of host/model/model.h."""
    # Imported here so that the build tools work without the compiled driver.
    from ascon_hls import _host

    return _host.open_model(library, stalls or Stalls(0, 0, 0), buffer_size)
