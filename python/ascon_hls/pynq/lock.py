"""Exclusive use of the FPGA: one process at a time, and within it one driver for each DMA."""

from __future__ import annotations

import gc
import os
import threading
from collections.abc import Callable
from typing import Any

from ascon_hls import _host
from ascon_hls.errors import SetupError

# By folder. A process takes a lock once, so the claims within it are counted here.
_locks: dict[str, _host.BoardLock] = {}
_claims: list[Claim] = []
_guard = threading.RLock()


def guard() -> threading.RLock:
    """Keeps threads apart while they look for the board or claim it. A forked child has a new one."""
    return _guard


class Claim:
    """Holds the DMA at `address` or, for None, the whole FPGA, until `release`."""

    def __init__(self, board: Any, address: int | None) -> None:
        # A simulated board brings a folder of its own.
        self.folder, self.address = str(getattr(board, "lock_folder", "")), address
        #: Called when another driver wants the same hardware. A holder that has no more use for it releases it.
        self.on_contention: Callable[[], None] = lambda: None
        with _guard:
            for rival in self._rivals():
                rival.on_contention()
            if self._rivals():
                gc.collect()  # PYNQ's overlays are cyclic, so a dropped driver lingers.
            if self._rivals():
                raise SetupError("the FPGA is already open in this process; call close() on that device first")
            if self.folder not in _locks:
                _locks[self.folder] = _host.BoardLock(self.folder)
            _claims.append(self)

    @property
    def held(self) -> bool:
        """False after `release`, and in a forked child."""
        return self in _claims

    def release(self) -> None:
        with _guard:
            if self.held:
                _claims.remove(self)
                if all(other.folder != self.folder for other in _claims):
                    _locks.pop(self.folder).release()

    def _rivals(self) -> list[Claim]:
        return [
            other
            for other in tuple(_claims)
            if other.folder == self.folder and (self.address is None or other.address in (None, self.address))
        ]


def _forget_in_child() -> None:
    global _guard
    _guard = threading.RLock()
    _claims.clear()
    _locks.clear()


os.register_at_fork(after_in_child=_forget_in_child)
