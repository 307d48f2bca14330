"""The registers of an AXI DMA 7.1 in simple mode, after AMD's product guide PG021."""

from __future__ import annotations

from dataclasses import dataclass

CONTROL, STATUS, ADDRESS_LOW, ADDRESS_HIGH, LENGTH = 0x00, 0x04, 0x18, 0x1C, 0x28
RECEIVE_BASE = 0x30

RUN, RESET = 0x1, 0x4
HALTED, IDLE = 0x1, 0x2
INTERNAL_ERROR, SLAVE_ERROR, DECODE_ERROR = 0x10, 0x20, 0x40
_COMPLETE_IRQ, _ERROR_IRQ = 0x1000, 0x4000
_IRQ_BITS = 0x7000
_CONTROL_AFTER_RESET = 0x0001_0002


@dataclass
class Channel:
    """One direction. The stream side is played by whoever calls `complete` and `fail`."""

    length_mask: int
    control: int = _CONTROL_AFTER_RESET
    flags: int = 0
    address: int = 0
    length: int = 0
    active: bool = False
    start: int = 0  # The address is latched when the transfer starts.
    moved: int = 0

    @property
    def status(self) -> int:
        # A channel whose run bit is cleared halts only when its transfer has ended. Halted, it is not idle.
        halted = not self.control & RUN and not self.active
        return self.flags & ~IDLE | HALTED if halted else self.flags

    def read(self, offset: int) -> int:
        registers = {
            CONTROL: self.control,
            STATUS: self.status,
            ADDRESS_LOW: self.address & 0xFFFF_FFFF,
            ADDRESS_HIGH: self.address >> 32,
            LENGTH: self.length,
        }
        return registers.get(offset, 0)

    def write(self, offset: int, value: int) -> bool:
        """Whether the write has started a transfer."""
        if offset == CONTROL:
            if self.status & HALTED:
                self.flags &= ~IDLE
            failed = self.flags & (INTERNAL_ERROR | SLAVE_ERROR | DECODE_ERROR)  # Only a reset clears these.
            self.control = _CONTROL_AFTER_RESET | value & _IRQ_BITS | (0 if failed else value & RUN)
        elif offset == STATUS:
            self.flags &= ~(value & _IRQ_BITS)
        elif offset == ADDRESS_LOW:
            self.address = self.address & ~0xFFFF_FFFF | value
        elif offset == ADDRESS_HIGH:
            self.address = self.address & 0xFFFF_FFFF | value << 32
        elif offset == LENGTH and self.control & RUN and not self.active:
            self.length = value & self.length_mask
            if self.length:
                self.active, self.start, self.moved = True, self.address, 0
                self.flags &= ~IDLE
            return self.active
        return False

    def complete(self) -> None:
        self.active, self.length = False, self.moved
        self.flags |= IDLE | _COMPLETE_IRQ

    def fail(self, error: int) -> None:
        self.active = False
        self.control &= ~RUN
        self.flags |= error | _ERROR_IRQ
