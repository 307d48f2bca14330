"""A `Device` on a PYNQ overlay, which is checked before it is handed out."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ascon_hls import _host
from ascon_hls.api import known_answers
from ascon_hls.api.device import Device
from ascon_hls.api.opening import DEFAULT_BUFFER_SIZE, check_buffer_size
from ascon_hls.errors import DeviceError, SetupError
from ascon_hls.pynq import build_files, clock
from ascon_hls.pynq.design import Design
from ascon_hls.pynq.lock import Claim
from ascon_hls.pynq.transport import DmaTransport

_LARGEST_BUFFER = 1 << 26  # The widest length register.


def _check_timeout(seconds: float) -> None:
    if not isinstance(seconds, (int, float)) or not 0 < seconds < math.inf:
        raise ValueError(f"timeout must be a positive, finite number of seconds, not {seconds}")


class PynqDevice(Device):
    """Made by `ascon_hls.open(engine="pynq")`, or by `pynq.Overlay` for the core's hierarchy."""

    def __init__(
        self,
        overlay: Any,
        design: Design,
        claim: Claim,
        *,
        program: Callable[[], None] | None = None,
        buffer_size: int = DEFAULT_BUFFER_SIZE,
        timeout: float = 10.0,
    ) -> None:
        _check_timeout(timeout)
        check_buffer_size(buffer_size, _LARGEST_BUFFER)
        self._design = design
        #: The file that the FPGA was programmed from.
        self.bitstream = Path(overlay.bitfile_name)
        build_files.check_record(self.bitstream, design)
        build_files.always_write_firmware(overlay)
        if program:
            program()
        clock.check(design, str(self.bitstream))
        self._dmas = DmaTransport(overlay, design, claim, timeout, program)
        try:
            super().__init__("pynq", _host.open_transport(self._dmas, min(buffer_size, design.max_transfer)))
            self._check_known_answers()
        except (SetupError, DeviceError) as error:
            raise SetupError(f"cannot use {self.bitstream}: {error}") from error

    @property
    def cycles(self) -> int | None:
        return self._dmas.cycles

    @property
    def clock_mhz(self) -> float:
        """The core's clock, as the processing system's registers now have it."""
        return clock.read_mhz(self._design)

    @property
    def dma_clock_mhz(self) -> float:
        """The clock of the DMA and the memory ports. It is the core's, unless the overlay was built with CORE_FREQ."""
        return clock.running_mhz(self._design.dma_clock.number)

    @property
    def timeout(self) -> float:
        """Seconds that one transfer may take."""
        return self._dmas.timeout

    @timeout.setter
    def timeout(self, seconds: float) -> None:
        _check_timeout(seconds)
        self._dmas.timeout = seconds

    def _check_known_answers(self) -> None:
        try:
            wrong = [variant for variant, right in known_answers.check(self).items() if not right]
            if wrong:
                raise SetupError(f"its core fails the known-answer test of {', '.join(wrong)}; did it meet timing?")
        except BaseException:
            self.close()
            raise
