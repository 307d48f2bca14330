"""The board's DRAM as the DMA sees it. The processor's view is a separate copy, as behind a cache."""

from __future__ import annotations

_PAGE = 4096
_FIRST_ADDRESS = 0x7000_0000
_HIGH_ADDRESS = 0x8_0000_0000
CONTIGUOUS_BYTES = 128 << 20  # What PYNQ's kernel reserves.


class BusError(Exception):
    """An access outside every allocated buffer."""


class Memory:
    def __init__(self) -> None:
        self.buffers: dict[int, bytearray] = {}

    def allocate(self, size: int) -> int:
        """The lowest free address, so that freed memory is soon used again. As on a board, a single page lies high."""
        address = first = _FIRST_ADDRESS if size > _PAGE else _HIGH_ADDRESS
        for start, data in sorted(item for item in self.buffers.items() if item[0] >= first):
            if address + size <= start:
                break
            address = start + (len(data) // _PAGE + 1) * _PAGE
        if address + size > first + CONTIGUOUS_BYTES:
            raise RuntimeError(f"Allocate failed: no {size} bytes of contiguous memory are left")
        self.buffers[address] = bytearray(size)
        return address

    def view(self, address: int, size: int) -> memoryview:
        for start, data in tuple(self.buffers.items()):
            if start <= address and address + size <= start + len(data):
                return memoryview(data)[address - start : address - start + size]
        raise BusError(f"no buffer holds {size} bytes at {address:#x}")
