"""What a job may make public, for many keys at once. The answers are those of the unmasked kernel's native model."""

from __future__ import annotations

import numpy as np
from ascon._ascon import ascon_permutation
from numpy.typing import NDArray

from ascon_hls.api.jobs import Encrypt
from ascon_hls.api.opening import open_device
from ascon_hls.spec.variants import FULL_ROUNDS, Variant

#: One row of bytes for each simulation.
Bytes = NDArray[np.uint8]


def run(variant: Variant, key: Bytes, nonce: Bytes, associated: Bytes, message: Bytes, decrypt: bool) -> list[Bytes]:
    """The plaintext, the ciphertext and the tag. `message` is one of the first two."""
    size = message.shape[1]
    with open_device("sim") as device:

        def encrypt(plaintext: Bytes) -> list[Bytes]:
            rows = zip(key, nonce, associated, plaintext, strict=True)
            sealed = device.run(
                (Encrypt(k.tobytes(), n.tobytes(), a.tobytes(), p.tobytes(), variant.name) for k, n, a, p in rows),
                allow_repeated_nonces=True,
            )
            return np.hsplit(np.array([np.frombuffer(row, np.uint8) for row in sealed]), [size])  # type: ignore[arg-type]

        # A device decrypts nothing without its tag. Each trial encryption shows the key stream of one more block.
        plaintext = message
        for _ in range(0, size if decrypt else 0, variant.rate):
            plaintext = plaintext ^ encrypt(plaintext)[0] ^ message
        return [plaintext, *encrypt(plaintext)]


def bulk_state(variant: Variant, key: Bytes, nonce: Bytes, associated: Bytes, ciphertext: Bytes) -> Bytes:
    """The value that leveled mode unmasks, which no port shows: the initialized state, with the first block in it."""
    iv = variant.iv.to_bytes(8, "big" if variant.big_endian else "little")[: 24 - variant.key_bytes]
    state = np.hstack([np.tile(np.frombuffer(iv, np.uint8), (len(key), 1)), key, nonce])
    words = state.view(">u8" if variant.big_endian else "<u8")
    columns = list(words.T.astype(np.uint64))
    ascon_permutation(columns, FULL_ROUNDS)
    words[:] = np.stack(columns, axis=1)
    state[:, -variant.key_bytes :] ^= key
    padding, separator = (0x80, 0x01) if variant.big_endian else (0x01, 0x80)
    if associated.size:
        block = np.pad(associated, ((0, 0), (0, 1)), constant_values=padding)[:, : variant.rate]
        state[:, : block.shape[1]] ^= block
    else:
        state[:, : variant.rate] = ciphertext[:, : variant.rate]
        state[:, -1] ^= separator
    return state
