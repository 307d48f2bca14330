"""What the mmio protocol writes to a peripheral, and what it makes of a refusal."""

import struct

import numpy as np
import pytest
from ascon_hls import DeviceError
from ascon_hls.spec import mmio
from support.tap import Tap, view

KEY, NONCE = bytes(range(16)), bytes(range(16, 32))


def written(tap, register):
    accesses = struct.iter_unpack("<4sB?xx", b"".join(tap.sent()))
    return b"".join(word for word, address, writes in accesses if writes and address == register.offset)


def test_a_generator_is_seeded_on_opening_and_again_between_jobs(sim):
    tap = Tap("mmio-masked1")
    with tap.open(1 << 16) as device:
        assert len(written(tap, mmio.SEED)) == 12
        boxes = device.seal_many(KEY, np.ones((3500, 64), np.uint8))
    seeds = written(tap, mmio.SEED)
    assert len(seeds) == 24
    assert seeds[:12] != seeds[12:]
    assert sim.unseal_many(KEY, boxes)[1].all()


def test_key_and_nonce_cross_the_bus_only_in_fresh_shares():
    tap = Tap("mmio-masked1")
    with tap.open() as device:
        for _ in range(2):
            device.encrypt(KEY, NONCE, None, b"")
    for register, secret in ((mmio.KEY, KEY), (mmio.NONCE, NONCE)):
        shares = np.frombuffer(written(tap, register), np.uint8).reshape(4, 16)
        assert bytes(shares[0] ^ shares[1]) == bytes(shares[2] ^ shares[3]) == secret
        assert len({secret, *map(bytes, shares)}) == 5


def test_a_refused_access_is_named():
    def refuse_the_fifth(spans, size):
        view(spans["output"])[8 * 4 + 6] = 1
        return size

    tap = Tap("mmio")
    with tap.open() as device:
        tap.fault = refuse_the_fifth
        with pytest.raises(DeviceError, match=f"refused a write at offset {mmio.START.offset:#04x}"):
            device.seal(KEY, b"")
