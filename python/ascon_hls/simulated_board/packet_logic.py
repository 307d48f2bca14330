"""The programmable logic of the packet engine's overlay: three DMAs and a reset line around a kernel model."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from ascon_hls._host import Model
from ascon_hls.simulated_board.fabric import BEAT, Dma, Fabric
from ascon_hls.simulated_board.memory import Memory

_RECORD = 32
_SLICE_CLOCKS = 60_000  # More than the engine is silent for, on its longest packet.
_INPUTS = {"keys": "key_dma", "descriptors": "record_dma", "input": "dma"}
_OUTPUTS = {"output": "dma", "results": "record_dma"}


class PacketLogic(Fabric):
    """`length_widths` has the width of each DMA's length register, by the name of its cell."""

    def __init__(self, memory: Memory, length_widths: Mapping[str, int], library: Path) -> None:
        super().__init__(
            {cell: Dma(memory, width, BEAT if cell == "dma" else _RECORD) for cell, width in length_widths.items()}
        )
        self.core = Model(library)
        self._reset_line = 1
        # The outputs that still owe a TLAST. Without one the engine is not clocked, so that waiting costs no clocks.
        self._owing: set[str] = set()

    def read(self, offset: int, cell: str = "dma") -> int:
        return self._reset_line if cell == "reset_gpio" else super().read(offset, cell)

    def write(self, offset: int, value: int, cell: str = "dma") -> None:
        if cell != "reset_gpio":
            super().write(offset, value, cell)
        elif offset == 0:
            self._reset_line, self._at_rest = value & 1, False
            if not self._reset_line:
                self.core.reset()
                self._owing.clear()

    def _stream(self) -> bool:
        offered = {"descriptors": self.dmas["record_dma"].fetch(_SLICE_CLOCKS * _RECORD)}
        if offered["descriptors"]:
            self._owing = set(_OUTPUTS)
        else:
            # Memory may serve the DMAs in any order, so keys come as late as they can.
            offered["keys"] = self.dmas["key_dma"].fetch(_SLICE_CLOCKS * _RECORD)
        if self._owing:
            offered["input"] = self._fetch_data(_SLICE_CLOCKS * BEAT)
        taken, outputs = self._clock(offered, {port: self.dmas[_OUTPUTS[port]].room for port in self._owing})
        self._bytes_to_fault -= taken.get("input", 0)
        for port, size in taken.items():
            self.dmas[_INPUTS[port]].note_taken(size)
        for port, (output, last) in outputs.items():
            self._deliver(self.dmas[_OUTPUTS[port]], output, last)
            if last:
                self._owing.remove(port)
        return any(taken.values()) or any(output for output, _ in outputs.values())

    def _cut_short(self, dma: Dma) -> None:
        self._clock({port: dma.junk for port, cell in _INPUTS.items() if self.dmas[cell] is dma}, {})

    def _clock(
        self, offered: Mapping[str, bytes], room: Mapping[str, int]
    ) -> tuple[dict[str, int], dict[str, tuple[bytes, bool]]]:
        """The bytes that each input took; those that each output gave, and whether TLAST came with the last."""
        if not self._reset_line or self._due("stalled-core"):
            return {}, {}
        core, before = self.core, self.core.clocks
        core.rest()
        for port, data in offered.items():
            core.offer(port, *[data] * bool(data))
        for port, size in room.items():
            core.expect(port, min(size, _SLICE_CLOCKS * _RECORD))
        core.run(_SLICE_CLOCKS)
        self.clocks += core.clocks - before
        return (
            {port: core.moved(port) for port, data in offered.items() if data},
            {port: (core.passed(port), bool(core.packets(port))) for port in room},
        )
