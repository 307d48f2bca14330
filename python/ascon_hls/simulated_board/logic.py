"""The programmable logic of a `frames` overlay: a DMA whose two streams are wired to a kernel model."""

from __future__ import annotations

from pathlib import Path

from ascon_hls._host import Model
from ascon_hls.simulated_board.fabric import BEAT, Dma, Fabric
from ascon_hls.simulated_board.fifos import Fifos
from ascon_hls.simulated_board.memory import Memory

_SLICE_CLOCKS = 20_000  # More than any core spends on one beat.


class Logic(Fabric):
    """Without a `library`, nothing is on the streams."""

    def __init__(self, memory: Memory, length_width: int, library: Path | None, two_clocks: bool = False) -> None:
        super().__init__({"dma": Dma(memory, length_width)})
        self._core = Model(library) if library else None
        self._fifos = Fifos() if two_clocks else None

    def _stream(self) -> bool:
        dma = self.dmas["dma"]
        taken, output, last = self._exchange(self._fetch_data((_SLICE_CLOCKS + 1) * BEAT), dma.room, _SLICE_CLOCKS)
        self._bytes_to_fault -= taken
        dma.note_taken(taken)
        self._deliver(dma, output, last)
        return bool(taken or output or (self._fifos and self._fifos.busy))

    def _cut_short(self, dma: Dma) -> None:
        self._exchange(dma.junk, 0, 8)

    def _exchange(self, offered: bytes, room: int, clocks: int) -> tuple[int, bytes, bool]:
        if self._fifos is None:
            return self._clock(offered, room, clocks)
        return self._fifos.exchange(lambda beats, space: self._clock(beats, space, clocks), offered, room)

    def _clock(self, offered: bytes, room: int, clocks: int) -> tuple[int, bytes, bool]:
        """The bytes that the core took, those it gave, and whether TLAST came with the last of them."""
        if self._core is None or self._due("stalled-core"):
            return 0, b"", False
        core, before = self._core, self._core.clocks
        core.offer("input", *[offered] * bool(offered))
        core.expect("output", min(room, clocks * BEAT))
        core.run(clocks)
        self.clocks += core.clocks - before
        return core.moved("input"), core.passed("output"), bool(core.packets("output"))
