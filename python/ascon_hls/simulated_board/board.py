"""The simulated board as a PYNQ device."""

from __future__ import annotations

import ctypes
import json
import multiprocessing
import os
import struct
import tempfile
from multiprocessing.managers import BaseManager
from pathlib import Path
from typing import Any

import numpy as np
import pynq
from pynq.buffer import PynqBuffer
from pynq.ps import _ClocksUltrascale
from pynqmetadata.frontends import Metadata

from ascon_hls import build_record
from ascon_hls import config as configs
from ascon_hls.engines.pynq import design
from ascon_hls.errors import SetupError
from ascon_hls.models import native_model
from ascon_hls.simulated_board.handoff import handoff
from ascon_hls.simulated_board.hardware import Activity, Hardware
from ascon_hls.simulated_board.logic import FAULTS

try:
    from pynq.metadata.runtime_metadata_parser import RuntimeMetadataParser
except ImportError:  # PYNQ 4 moved it.
    from pynqmetadata.views.runtime import RuntimeMetadataParser

# PYNQ keeps the board in use in these class attributes, and offers no way to take one back.
_SINGLETONS = ((pynq.Device, "_active_device"), (pynq.Clocks, "_real_instance"))


class _Buffer(PynqBuffer):
    device = None  # From numpy 2 on, arrays have a read-only attribute of this name.


class _Server(BaseManager):
    pass


_Server.register("Hardware", Hardware)


class SimulatedBoard(pynq.Device):
    """A Zynq UltraScale+ board for the real `pynq` package. It is PYNQ's active device until `close`.

    The PLL behind the PL clocks is as the first design expects it, unless `pll_mhz` says otherwise. With `shared`,
    the hardware runs in a process of its own: children made by `multiprocessing`'s fork method use the same board,
    and it keeps its state when one of them dies.
    """

    name = "Simulated Zynq UltraScale+"
    arch = "aarch64"
    simulated = True

    def __init__(self, *, pll_mhz: float | None = None, shared: bool = False) -> None:
        if pll_mhz is not None and not 750 <= pll_mhz <= 1600:
            raise ValueError(f"pll_mhz must be from 750 to 1600, not {pll_mhz}")
        super().__init__("ascon-hls-simulated")
        self.capabilities = {"REGISTER_RW": True}
        self._folder = tempfile.TemporaryDirectory(prefix="ascon-hls-board-")
        self.lock_path = Path(self._folder.name) / "lock"
        self._server = _Server(ctx=multiprocessing.get_context("fork")) if shared else None
        if self._server:
            self._server.start()
        self._hardware: Hardware = self._server.Hardware() if self._server else Hardware()  # type: ignore[attr-defined]
        if pll_mhz is not None:
            self._hardware.lock_pll(pll_mhz)
        self._closed = False
        self._displaced = [vars(owner).get(name) for owner, name in _SINGLETONS]
        pynq.Device.active_device = self
        pynq.Clocks._real_instance = _ClocksUltrascale()

    def bitstream(
        self, config: str | configs.Config = configs.DEFAULT, *, clock_mhz: float = 250, length_width: int = 26
    ) -> str:
        """The path of a stand-in for the result of `make overlay`. `length_width` is that of the DMA's register."""
        config = configs.parse(config)
        if not 25 <= clock_mhz <= 334:
            raise ValueError(f"clock_mhz must be from 25 to 334, not {clock_mhz}")
        if length_width not in range(8, 27):
            raise ValueError(f"length_width must be from 8 to 26, not {length_width}")
        path = Path(tempfile.mkdtemp(dir=self._folder.name)) / "ascon.bit"
        path.write_text(f"A simulated bitstream of the configuration {config}.\n")
        path.with_suffix(".hwh").write_text(handoff(clock_mhz, length_width))
        facts = {"format": build_record.FORMAT, "version": build_record.VERSION, "config": str(config)}
        path.with_suffix(".json").write_text(json.dumps({**facts, "sha256": build_record.digest(path)}))
        return str(path)

    def inject(self, fault: str, *, after_beats: int = 0) -> None:
        """Cause one of `FAULTS` once the core has taken `after_beats` more beats. It replaces an earlier one.

        A stalled core and a stuck DMA last until `repair` or the next download. The others happen once.
        """
        if fault not in FAULTS:
            raise ValueError(f"unknown fault {fault!r}; choose from {', '.join(FAULTS)}")
        self._hardware.inject(fault, after_beats)

    def repair(self) -> None:
        self._hardware.inject(None, 0)

    @property
    def activity(self) -> Activity:
        return self._hardware.activity()

    @property
    def cycles(self) -> int:
        """Clocks of the core so far. The DMA and memory are modelled without latency."""
        return self.activity.clocks

    def buffers(self) -> list[bytes]:
        """The content of every allocated buffer, as the DMA sees it."""
        return self._hardware.buffers()

    def close(self) -> None:
        """Give PYNQ back the device that it had before. Close the board's drivers first."""
        if self._closed:
            return
        self._closed = True
        if vars(pynq.Device).get("_active_device") is self:
            for (owner, name), earlier in zip(_SINGLETONS, self._displaced, strict=True):
                delattr(owner, name)
                if earlier is not None:
                    setattr(owner, name, earlier)
        if self._server:
            self._server.shutdown()
        self._folder.cleanup()

    def __enter__(self) -> SimulatedBoard:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # PYNQ calls the rest.

    def get_bitfile_metadata(self, bitfile_name: str, partial: bool = False) -> Any:
        path = Path(bitfile_name).with_suffix(".hwh")
        if not path.is_file():
            raise RuntimeError("Unable to find metadata for bitstream")
        parser = RuntimeMetadataParser(Metadata(input=str(path)))
        clock = parser.clock_dict[0]
        self._hardware.lock_pll(design.built_clock_mhz(parser, 0) * clock["divisor0"] * clock["divisor1"])
        return parser

    def download(self, bitstream: Any, parser: Any = None) -> None:
        parser = parser or self.get_bitfile_metadata(bitstream.bitfile_name)
        with_core = {design.hierarchy_of(core) for core in design.cores(parser)}
        model = self._model_of(Path(bitstream.bitfile_name)) if with_core else None
        self._hardware.program(
            [
                (
                    dma["phys_addr"],
                    int(dma["parameters"]["c_sg_length_width"]),
                    model if design.parent(dma["fullpath"]) in with_core else None,
                )
                for dma in design.dmas(parser)
            ]
        )
        self.post_download(bitstream, parser, self.name)

    def read_registers(self, address: int, length: int) -> bytes:
        return b"".join(struct.pack("<I", self._hardware.read_register(address + at)) for at in range(0, length, 4))

    def write_registers(self, address: int, data: bytes) -> None:
        for index, (value,) in enumerate(struct.iter_unpack("<I", data)):
            self._hardware.write_register(address + 4 * index, value)

    def allocate(self, shape: Any, dtype: Any, **_: object) -> Any:
        size = int(np.prod(shape)) * np.dtype(dtype).itemsize
        address = self._hardware.allocate(size)
        buffer = _Buffer(shape, dtype, buffer=bytearray(size), device=self, device_address=address, bo=address)
        # These make PYNQ's own `freebuffer` call `return_pointer`.
        buffer.memory, buffer.return_to, buffer.pointer = self, self, (address, os.getpid())
        buffer.freed = True  # Or a second `freebuffer` would unmap memory that belongs to Python.
        return buffer

    def return_pointer(self, pointer: tuple[int, int]) -> None:
        address, owner = pointer
        if owner == os.getpid() and not self._closed:
            self._hardware.free(address)

    def flush(self, bo: int, offset: int, pointer: int, size: int) -> None:
        self._hardware.write_memory(bo + offset, ctypes.string_at(pointer, size))

    def invalidate(self, bo: int, offset: int, pointer: int, size: int) -> None:
        ctypes.memmove(pointer, self._hardware.read_memory(bo + offset, size), size)

    @staticmethod
    def _model_of(bitstream: Path) -> Path:
        facts = build_record.read(bitstream)
        if facts is None:
            raise SetupError(
                f"the simulated board learns the configuration from {bitstream.with_suffix('.json')}, "
                "which is missing or belongs to another build"
            )
        return native_model(facts["config"])
