"""Moves the driver's transfers with the DMAs of an overlay: one for a frames core, three for a packet core."""

from __future__ import annotations

import time
import weakref
from collections.abc import Callable
from typing import Any

import pynq

from ascon_hls.errors import SetupError
from ascon_hls.pynq.design import Design
from ascon_hls.pynq.dma import Dma, poll
from ascon_hls.pynq.lock import Claim
from ascon_hls.pynq.resources import Resources

#: A buffer, a start and a size. A slice would not do: PYNQ gives each a finalizer, which would drop a Ctrl-C.
Span = tuple[Any, int, int]

_SMALLEST_BUFFERS = {"frames": 512, "packet": 1 << 14}
_GPIO_DATA = 0x00
# A Processor System Reset follows its input within some 50 clocks, which is 5 µs at the slowest clock.
_RESET_SECONDS = 0.0002
_KEY_SECONDS = 0.001


def _sync(span: Span, *, to_device: bool) -> None:
    buffer, start, size = span
    if hasattr(buffer.bo, "sync"):
        # From 3.1 on, PYNQ would sync the whole buffer for each transfer, and drop what the next one has written to it.
        from pyxrt import xclBOSyncDirection as Direction

        direction = Direction.XCL_BO_SYNC_BO_TO_DEVICE if to_device else Direction.XCL_BO_SYNC_BO_FROM_DEVICE
        buffer.bo.sync(direction, size, buffer.offset + start)
    else:
        sync = buffer.device.flush if to_device else buffer.device.invalidate
        sync(buffer.bo, buffer.offset + start, buffer.virtual_address + start, size)


class _Fabric:
    def __init__(self, overlay: Any, design: Design) -> None:
        self.data = Dma(overlay.ip_dict[design.dma_path])
        self.dmas = [self.data]
        self._reset_line = None
        if design.packet:
            self.records = Dma(overlay.ip_dict[design.packet.record_dma], "the record DMA")
            self.keys = Dma(overlay.ip_dict[design.packet.key_dma], "the key DMA")
            self.dmas += [self.records, self.keys]
            gpio = overlay.ip_dict[design.packet.reset_gpio]
            self._reset_line = pynq.MMIO(gpio["phys_addr"], gpio["addr_range"], device=gpio["device"])

    def stop(self) -> None:
        """In reset, a packet core takes none of the junk of a send that is cut short."""
        self._drive_reset_line(0)
        try:
            for dma in self.dmas:
                dma.stop()
        finally:
            self._drive_reset_line(1)  # The core overwrites its keys only once it runs again.

    def _drive_reset_line(self, level: int) -> None:
        if self._reset_line:
            self._reset_line.write(_GPIO_DATA, level)
            time.sleep(_RESET_SECONDS)


class DmaTransport:
    """A `_host.Transport`. It takes over `claim`. `reload` programs the FPGA again, if the driver is allowed to."""

    def __init__(
        self, overlay: Any, design: Design, claim: Claim, timeout: float, reload: Callable[[], None] | None = None
    ) -> None:
        self.front = "packet" if design.packet else "frames"
        self.timeout = timeout
        self.longest_span = design.max_transfer
        if self.longest_span < (least := _SMALLEST_BUFFERS[self.front]):
            raise SetupError(
                f"transfers need {least} bytes, but the DMAs of {design.dma_path} allow only {self.longest_span}"
            )
        self._reload = reload
        self._stalled = False
        self._spans: dict[str, Span] = {}
        self._descriptors_due = False
        self._fabric = _Fabric(overlay, design)
        self._held = Resources(overlay, design, claim, self._fabric.stop)
        self._release = weakref.finalize(self, self._held.release)

    def allocate(self, size: int) -> Any:
        return self._held.allocate(size)

    def submit(self, spans: dict[str, Span]) -> None:
        self.check()
        fabric = self._fabric
        self._spans = spans
        self._held.in_use += [buffer for buffer, _, _ in spans.values()]
        # The outputs too: a dirty cache line could be written back on top of an answer.
        for span in spans.values():
            _sync(span, to_device=True)
        fabric.data.receive(*spans["output"])
        if "results" in spans:
            fabric.records.receive(*spans["results"])
        if "keys" in spans:
            fabric.keys.send(*spans["keys"])
        if "input" in spans:
            fabric.data.send(*spans["input"])
        self._descriptors_due = "descriptors" in spans
        poll(self._send_descriptors, _KEY_SECONDS)

    def wait(self, seconds: float) -> int | None:
        self.check()
        if not poll(self._has_ended, seconds):
            return None
        for port in self._spans.keys() & {"output", "results"}:
            _sync(self._spans[port], to_device=False)
        size = self._fabric.data.received_size()
        self._forget_transfer()
        return size

    def flush(self, span: Span) -> None:
        if self._held.claim.held:
            _sync(span, to_device=True)

    def reset(self) -> None:
        if not self._held.ours:
            return  # The DMAs are gone or are another's, and `submit` says so.
        self._fabric.stop()
        self._forget_transfer()
        if self._stalled and self._reload:
            self._reload()  # A core that takes no input takes no abort either.
        self._stalled = False
        for dma in self._fabric.dmas:
            dma.start()

    def check(self) -> None:
        self._held.check()

    def explain_stall(self) -> str:
        self.check()
        self._stalled = True
        waiting = self._descriptors_due or any(dma.sending() for dma in self._fabric.dmas[:2])
        cause = "it stopped taking input" if waiting else "it took all input, but sent no TLAST"
        return cause if self._reload else f"{cause}; if this happens again, call the overlay's download()"

    def close(self) -> None:
        self._spans, self._reload = {}, None
        self._release()

    @property
    def cycles(self) -> int | None:
        """Only a simulated board counts them."""
        return getattr(self._held.board, "cycles", None)

    def _send_descriptors(self) -> bool:
        """Whether they are on their way. The key DMA may still hold a few beats, but the core takes those first."""
        if self._descriptors_due and ("keys" not in self._spans or self._fabric.keys.is_idle()):
            self._fabric.records.send(*self._spans["descriptors"])
            self._descriptors_due = False
        return not self._descriptors_due

    def _has_ended(self) -> bool:
        # Each DMA is asked every time, since the failure of one only makes the other wait.
        return all([self._send_descriptors(), *(dma.has_received() for dma in self._fabric.dmas[:2])])

    def _forget_transfer(self) -> None:
        self._spans, self._held.in_use = {}, []
        for dma in self._fabric.dmas:
            dma.forget_buffers()
