"""What a transport holds on a board: its claim, its DMAs and their buffers."""

from __future__ import annotations

import ctypes
import os
import weakref
from collections.abc import Callable
from typing import Any

import pynq

from ascon_hls.errors import DeviceError, SetupError
from ascon_hls.pynq.design import Design
from ascon_hls.pynq.lock import Claim

# Buffers of a DMA that would not stop, which could overwrite them under their next owner; and in a forked child those
# of its parent, whose handles the two share. The extra reference keeps the interpreter's exit from freeing them.
_never_freed: list[Any] = []
ctypes.pythonapi.Py_IncRef(ctypes.py_object(_never_freed))
_allocated: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()

# A single page can lie above 4 GB, where a DMA with 32 address bits does not reach.
_SMALLEST_ALLOCATION = 8192


class Resources:
    """What has to be given back, in order, even if the transport is dropped or the interpreter exits."""

    def __init__(self, overlay: Any, design: Design, claim: Claim, stop: Callable[[], None]) -> None:
        self.board = overlay.device
        self.claim = claim
        #: Buffers that a DMA may be aimed at, which must not be freed before it has stopped.
        self.in_use: list[Any] = []
        self._design = design
        self._stop = stop
        self._overlay = weakref.ref(overlay)  # It holds the drivers of its hierarchies, which hold this.
        self._loaded_at = getattr(self.board, "timestamp", None)
        claim.on_contention = self._release_if_replaced

    @property
    def replaced(self) -> bool:
        """Whether another overlay has been loaded. To touch registers that are gone hangs a real board."""
        loaded_at = getattr(self.board, "timestamp", None)
        if loaded_at == getattr(self._overlay(), "timestamp", ""):
            self._loaded_at = loaded_at  # The same overlay, downloaded again.
        return loaded_at != self._loaded_at

    @property
    def ours(self) -> bool:
        return not self.replaced and self.claim.held

    def check(self) -> None:
        if self.replaced:
            raise DeviceError("the FPGA has been programmed with another overlay; open the device again")
        if not self.claim.held:
            raise DeviceError("the device belongs to the process that opened it, and cannot be used after a fork")

    def allocate(self, size: int) -> Any:
        try:
            # Uncached memory, PYNQ's default, makes every read by the driver a bus access.
            buffer = pynq.allocate(max(size, _SMALLEST_ALLOCATION), "u1", target=self.board, cacheable=True)
        except RuntimeError as error:
            raise SetupError(f"cannot allocate a DMA buffer of {size} bytes: {error}") from error
        _allocated[id(buffer)] = buffer
        if buffer.device_address + size > 1 << self._design.address_bits:
            raise SetupError(
                f"a DMA buffer lies at {buffer.device_address:#x}, beyond the {self._design.address_bits} address bits "
                f"of {self._design.dma_path}; boot with contiguous memory in the low 2 GB, as in cma=256M@0-2G"
            )
        # No dirty cache line may be left, or its write-back could land on top of a reply.
        buffer.fill(0)
        buffer.flush()
        # The transport syncs each span itself. This keeps PYNQ's DMA driver from flushing the whole buffer again.
        buffer.coherent = True
        return buffer

    def release(self) -> None:
        if not self.claim.held:
            return
        try:
            if not self.replaced:
                self._stop()
        except BaseException:
            _never_freed.extend(buffer for buffer in _allocated.values() if buffer.device is self.board)
            raise
        finally:
            self.in_use = []
            self.claim.release()

    def _release_if_replaced(self) -> None:
        if self.replaced:
            self.release()


os.register_at_fork(after_in_child=lambda: _never_freed.extend(_allocated.values()))
