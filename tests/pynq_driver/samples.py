"""Inputs and checks that the driver's tests share."""

import random
from pathlib import Path

KEY = bytes(range(16))
NONCE = bytes(range(16, 32))


def noise(size, seed=0):
    return random.Random(seed).randbytes(size)


def assert_works(device):
    """A case from the designers' KAT file for Ascon-AEAD128."""
    assert device.encrypt(KEY, NONCE, b"\x30", b"\x20").hex().upper() == "962B8016836C75A7D86866588CA245D886"


def leaks(board, *secrets):
    return any(secret in buffer for buffer in board.buffers() for secret in secrets)


def edit_handoff(bitstream, old, new):
    path = Path(bitstream).with_suffix(".hwh")
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
