"""PYNQ's AXI DMA driver, with the reset and the deadlines that it lacks. Registers are those of PG021."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from typing import Any

import pynq
from pynq.lib.dma import DMA

from ascon_hls.errors import DeviceError, DeviceTimeout

_SEND, _RECEIVE = 0x00, 0x30
_CHANNELS = {_SEND: "send (MM2S)", _RECEIVE: "receive (S2MM)"}
_CONTROL, _STATUS, _LENGTH = 0x00, 0x04, 0x28
_RUN, _RESET = 0x1, 0x4
_HALTED, _IDLE = 0x1, 0x2
_ERRORS = {
    0x40: "a decode error: the design's address map does not reach the buffer",
    0x20: "a slave error: memory refused the access",
    0x10: "an internal error: a packet was longer than expected, or could not be stored",
}

# Short transfers are polled without a pause. Longer ones sleep, for at most a tenth of the time spent so far.
_SPIN_SECONDS = 0.001
_LONGEST_SLEEP = 0.005
_RESET_SECONDS = 1.0


def poll(done: Callable[[], bool], seconds: float) -> bool:
    start = time.monotonic()
    while True:
        # The time is taken first, so that a process that was suspended looks once more before it gives up.
        spent = time.monotonic() - start
        if done():
            return True
        if spent >= seconds:
            return False
        if spent > _SPIN_SECONDS:
            time.sleep(min(spent / 10, _LONGEST_SLEEP))


class Dma:
    """The channels of one AXI DMA in simple mode. `stop` and `start` come before the first transfer."""

    def __init__(self, description: Mapping[str, Any], name: str = "the DMA") -> None:
        self.name = name
        self._channels = [_SEND, _RECEIVE] if description["parameters"]["c_include_s2mm"] == "1" else [_SEND]
        # Completion is polled, so a design's interrupt lines are left alone.
        self._description = {**description, "interrupts": {}}
        self._registers = pynq.MMIO(description["phys_addr"], description["addr_range"], device=description["device"])
        self._driver: Any = None

    def stop(self) -> None:
        """Reset both channels. Clearing the run bit would not do: it waits for the open transfer to end."""
        self._registers.write(_SEND + _CONTROL, _RESET)
        self._await(lambda: not any(self._registers.read(base + _CONTROL) & _RESET for base in self._channels), "reset")
        self._driver = None

    def start(self) -> None:
        # PYNQ's driver waits for ever on a channel that does not start, so it only gets running ones.
        for base in self._channels:
            self._registers.write(base + _CONTROL, _RUN)
        self._await(lambda: not any(self._registers.read(base + _STATUS) & _HALTED for base in self._channels), "start")
        self._driver = DMA(self._description)

    def receive(self, buffer: Any, start: int, size: int) -> None:
        self._transfer(self._driver.recvchannel, buffer, start, size)

    def send(self, buffer: Any, start: int, size: int) -> None:
        self._transfer(self._driver.sendchannel, buffer, start, size)

    def received_size(self) -> int:
        return int(self._registers.read(_RECEIVE + _LENGTH))

    def has_received(self) -> bool:
        """Whether the packet has ended. Raises DeviceError if a channel has failed."""
        self._checked_status(_SEND)
        return bool(self._checked_status(_RECEIVE) & _IDLE)

    def is_idle(self) -> bool:
        """Whether the transfers of all channels have ended. Raises DeviceError if one has failed."""
        statuses = [self._checked_status(base) for base in self._channels]
        return all(status & _IDLE for status in statuses)

    def forget_buffers(self) -> None:
        """PYNQ's channels hold on to their last buffers, which would keep a user's memory allocated."""
        for name in ("sendchannel", "recvchannel"):
            if channel := getattr(self._driver, name, None):
                channel._active_buffer = None

    def sending(self) -> bool:
        return not self._registers.read(_SEND + _STATUS) & _IDLE

    def _transfer(self, channel: Any, buffer: Any, start: int, size: int) -> None:
        try:
            channel.transfer(buffer, start, size)
        except RuntimeError as error:
            self.is_idle()  # Names the cause, if the status registers hold one.
            raise DeviceError(f"{self.name} refused a transfer: {error}") from error

    def _checked_status(self, base: int) -> int:
        status: int = self._registers.read(base + _STATUS)
        for bit, cause in _ERRORS.items():
            if status & bit:
                raise DeviceError(f"{self.name}'s {_CHANNELS[base]} channel reported {cause} (DMASR {status:#06x})")
        if status & _HALTED:
            raise DeviceError(
                f"{self.name}'s {_CHANNELS[base]} channel is halted: it was reset, or the FPGA reprogrammed"
            )
        return status

    def _await(self, done: Callable[[], bool], action: str) -> None:
        if not poll(done, _RESET_SECONDS):
            raise DeviceTimeout(
                f"the DMA {self._description['fullpath']} did not {action} within {_RESET_SECONDS:g} s; "
                "load the bitstream again, or restart the board"
            )
