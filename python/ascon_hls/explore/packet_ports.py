"""Counts the packet engine's clocks from port to port, as a pipeline on the chip would use it.

The driver is no part of that: it sends sized packets, and pauses between its transfers.
"""

from __future__ import annotations

import random
import struct
from collections.abc import Sequence
from pathlib import Path

from ascon_hls.api.device import Device
from ascon_hls.api.opening import model_driver
from ascon_hls.errors import DeviceError
from ascon_hls.spec import variants

# The records of docs/cores/packet.md.
_KEY = struct.Struct("<16s8xBB6x")  # Key, slot, flags.
_DESCRIPTOR = struct.Struct("<16s2xBBH2xBxH4x")  # Nonce, slot, flags, header bytes, variant, digest bytes.
_RESULT_BYTES = 32
_STORE, _GIVEN_NONCES = 1, 4
_DECRYPT, _LAST = 1, 4

_DIGEST_BYTES = 32
# Far more than the slowest build needs. A refused packet gives no output, and is found by running out of them.
_MOST_CLOCKS_PER_BYTE = 20


class PacketPorts(Device):
    """A packet engine, with a second copy of its model whose ports are free for `count`."""

    def __init__(self, library: Path, engine: str = "rtl") -> None:
        # Imported here so that the build tools work without the compiled driver.
        from ascon_hls._host import Model

        super().__init__(engine, model_driver(library))
        self._model = Model(library)
        self._random = random.Random(0)
        records = [
            _KEY.pack(self._random.randbytes(16), slot, _STORE | _GIVEN_NONCES) for slot in range(self.config.key_slots)
        ]
        self._model.offer("keys", b"".join(records))
        self._clock(_KEY.size * len(records))
        # One packet lets the last key settle, so that no count depends on being the first.
        self.count(self.config.algorithms[0], [0])

    def count(self, variant: str, sizes: Sequence[int], header: int = 0) -> int:
        """Clocks from the first beat on offer to the last one taken. For the AEAD, the worse of both directions.

        The packets end in TLAST and use the stored keys in turn. No port stalls.
        """
        nonces = [self._random.randbytes(16) for _ in sizes]
        packets = [self._random.randbytes(header + size) for size in sizes]
        clocks, sealed = self._pass(variant, nonces, header, packets, decrypt=False)
        if variant not in variants.AEAD_VARIANTS:
            return clocks
        back, opened = self._pass(variant, nonces, header, sealed, decrypt=True)
        if opened != packets:
            raise DeviceError(f"the core does not decrypt its own {variant} ciphertext")
        return max(clocks, back)

    def _pass(
        self, variant: str, nonces: list[bytes], header: int, packets: list[bytes], *, decrypt: bool
    ) -> tuple[int, list[bytes]]:
        code, count, slots = variants.variant(variant).code, len(packets), self.config.key_slots
        records = (
            _DESCRIPTOR.pack(
                nonce, index % slots, _DECRYPT * decrypt | _LAST * (index == count - 1), header, code, _DIGEST_BYTES
            )
            for index, nonce in enumerate(nonces)
        )
        size = sum(map(len, packets)) + _DIGEST_BYTES * count
        self._model.offer("descriptors", b"".join(records))
        self._model.offer("input", *packets)
        self._model.expect("output", size + _RESULT_BYTES, count)
        self._model.expect("results", _RESULT_BYTES * count)
        return self._clock(size), self._model.packets("output")

    def _clock(self, size: int) -> int:
        model, before = self._model, self._model.clocks
        if not model.run(_MOST_CLOCKS_PER_BYTE * size):
            raise DeviceError("the core has refused a packet, or has stopped")
        return model.clocks - before
