"""The simulated board as a PYNQ device."""

from __future__ import annotations

import copy
import ctypes
import json
import multiprocessing
import os
import shutil
import struct
import tempfile
import weakref
from multiprocessing.managers import BaseManager
from pathlib import Path
from typing import Any

import numpy as np
import pynq
from pynq.buffer import PynqBuffer
from pynq.ps import _ClocksUltrascale

from ascon_hls import config as configs
from ascon_hls.errors import SetupError
from ascon_hls.pynq import build_files, design
from ascon_hls.simulated_board.fabric import FAULTS
from ascon_hls.simulated_board.handoff import handoff, reachable_mhz
from ascon_hls.simulated_board.hardware import Activity, Hardware, PacketEngine
from ascon_hls.toolchain import build_record
from ascon_hls.toolchain.models import native_model

# PYNQ keeps the board in use in these class attributes, and offers no way to take one back.
_SINGLETONS = ((pynq.Device, "_active_device"), (pynq.Clocks, "_real_instance"))


class _Buffer(PynqBuffer):
    device = None  # From numpy 2 on, arrays have a read-only attribute of this name.


class _Server(BaseManager):
    pass


_Server.register("Hardware", Hardware)


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # A forked child that exits leaves the board to its parent.
        shutil.rmtree(folder, ignore_errors=True)


def _packet_engine(parser: Any, hierarchy: str, library: Path) -> PacketEngine:
    cells = design.cells_in(parser, hierarchy)
    widths = {name: int(cells[name]["parameters"]["c_sg_length_width"]) for name in design.PACKET_DMAS}
    return PacketEngine({name: cells[name]["phys_addr"] for name in (*widths, design.RESET_GPIO)}, widths, library)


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
        self._folder = Path(tempfile.mkdtemp(prefix="ascon-hls-board-"))
        self._remove_folder = weakref.finalize(self, _remove, self._folder, os.getpid())
        self.lock_folder = self._folder
        # PYNQ's two caches: the path and metadata of the last download, and /lib/firmware.
        self._cached: tuple[Path, Any] | None = None
        self._firmware: dict[str, dict[str, Any] | None] = {}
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
        self,
        config: str | configs.Config = configs.DEFAULT,
        *,
        clock_mhz: float = 250,
        length_width: int = 26,
        core_clock_mhz: float | None = None,
    ) -> str:
        """The path of a stand-in for the result of `make overlay`.

        `length_width` is that of the DMA's register. `core_clock_mhz` gives the core a clock of its own, behind FIFOs.
        """
        config = configs.parse(config)
        if config.front not in design.CORE_TYPES:
            raise ValueError(f"the front end {config.front} has no overlay: it has no streams for a DMA")
        if not 25 <= clock_mhz <= 334:
            raise ValueError(f"clock_mhz must be from 25 to 334, not {clock_mhz}")
        if core_clock_mhz is not None and not 10 <= core_clock_mhz <= 750:
            raise ValueError(f"core_clock_mhz must be from 10 to 750, not {core_clock_mhz}")
        if length_width not in range(8, 27):
            raise ValueError(f"length_width must be from 8 to 26, not {length_width}")
        facts = {
            "format": build_record.FORMAT,
            "version": build_record.VERSION,
            "config": str(config),
            "clock_mhz": reachable_mhz(clock_mhz),
            "core_clock_mhz": core_clock_mhz and reachable_mhz(core_clock_mhz),
        }
        path = Path(tempfile.mkdtemp(dir=self._folder)) / "ascon.bit"
        path.write_text(f"A simulated bitstream of {facts}, with a length register of {length_width} bits.\n")
        path.with_suffix(".hwh").write_text(handoff(clock_mhz, length_width, core_clock_mhz, config.front))
        path.with_suffix(".json").write_text(json.dumps({**facts, "sha256": build_record.digest(path)}))
        return str(path)

    def inject(self, fault: str, *, after_beats: int = 0, dma: str = "dma") -> None:
        """Cause one of `FAULTS` once the core has taken `after_beats` more beats. It replaces an earlier one.

        A stalled core and a stuck DMA last until `repair` or the next download. The others happen once.
        On the packet engine, `dma` can move a DMA's fault to "record_dma" or "key_dma".
        """
        if fault not in FAULTS:
            raise ValueError(f"unknown fault {fault!r}; choose from {', '.join(FAULTS)}")
        self._hardware.inject(fault, after_beats, dma)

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

    def forget_metadata(self) -> None:
        """Clear the cached metadata, as PYNQ's `clear_global_state` does on a real board."""
        self._cached = None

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
        self._remove_folder()

    def __enter__(self) -> SimulatedBoard:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # PYNQ calls the rest.

    def set_bitfile_name(self, bitfile_name: str) -> None:
        super().set_bitfile_name(bitfile_name)
        # PYNQ reads the bitstream along with its metadata. Here the build record stands in for its bits.
        self.parser.bin_data = build_record.read(Path(bitfile_name))

    def get_bitfile_metadata(self, bitfile_name: str, partial: bool = False) -> Any:
        bitstream = Path(bitfile_name)
        if not bitstream.with_suffix(".hwh").is_file():
            raise RuntimeError("Unable to find metadata for bitstream")
        # As PYNQ 3.0.1 does, take the digest of the last download from the file that has its path now.
        if self._cached and not self._cached[0].is_file():
            raise RuntimeError("Unable to parse metadata")
        if self._cached and build_record.digest(self._cached[0]) == build_record.digest(bitstream):
            parser = copy.copy(self._cached[1])
            parser._from_cache = True
            return parser
        parser = build_files.parse_handoff(bitstream)
        clock = parser.clock_dict[0]
        self._hardware.lock_pll(design.built_clock_mhz(parser, 0) * clock["divisor0"] * clock["divisor1"])
        return parser

    def download(self, bitstream: Any, parser: Any = None) -> None:
        path = Path(bitstream.bitfile_name)
        parser = parser or self.get_bitfile_metadata(bitstream.bitfile_name)
        if not bitstream.binfile_name:
            bitstream.binfile_name = f"{path.stem}.bin"
            self._firmware[bitstream.binfile_name] = getattr(parser, "bin_data", None) or build_record.read(path)
        if not hasattr(parser, "_from_cache"):
            self._cached = path, parser
        clocks = {design.hierarchy_of(core): design.clock_index(core, "ap_clk") for core in design.cores(parser)}
        model = self._model_of(self._firmware[bitstream.binfile_name], path) if clocks else None
        dmas, two_clocks = [], []
        for dma in design.dmas(parser):
            clock = clocks.get(design.parent(dma["fullpath"]))
            dmas.append(
                (dma["phys_addr"], int(dma["parameters"]["c_sg_length_width"]), None if clock is None else model)
            )
            if clock is not None and design.dma_clock_index(parser, dma, default=clock) != clock:
                two_clocks.append(dma["phys_addr"])
        engines = [
            _packet_engine(parser, design.hierarchy_of(core), model)
            for core in design.cores(parser)
            if model and design.is_packet_engine(core)
        ]
        taken = {address for engine in engines for address in engine.addresses.values()}
        self._hardware.program([dma for dma in dmas if dma[0] not in taken], two_clocks, engines)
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
    def _model_of(facts: dict[str, Any] | None, bitstream: Path) -> Path:
        if facts is None:
            raise SetupError(
                f"the simulated board learns the configuration from {bitstream.with_suffix('.json')}, "
                "which is missing or belongs to another build"
            )
        return native_model(facts["config"])
