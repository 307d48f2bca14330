"""Exact clock counts, which depend on lengths only."""

import dataclasses
import random

import ascon_hls
import pytest
from ascon_hls import Decrypt, Encrypt, Hash
from front.frames.beats import ZERO, Core
from support import expected, random_jobs


def clocks(core, job):
    before = core.model.clocks
    core.run(job)
    return core.model.clocks - before


def sealed(size):
    return Encrypt(ZERO, ZERO, b"", bytes(size))


@pytest.mark.parametrize(
    ("config", "per_block"),
    [
        ("compact", 8),
        ("fast", 4),
        ("nist", 8),
        ("all", 8),
        ("nist,unroll=4", 2),
        ("line-rate", 8),
        ("tiny", 1025),
        ("masked1", 16),
        ("masked2", 16),
        ("leveled1", 8),
        ("ti", 8),
    ],
)
def test_clocks_per_block(config, per_block):
    core = Core(config)
    for job in (sealed, lambda size: Decrypt(ZERO, ZERO, b"", bytes(size))):
        clocks(core, job(32))
        assert clocks(core, job(64 + 160)) - clocks(core, job(64)) == 10 * per_block


def test_hash256_takes_12_clocks_per_block():
    core = Core("nist")
    assert clocks(core, Hash(bytes(80))) - clocks(core, Hash(b"")) == 120


def test_a_16_byte_message_takes_40_clocks_from_port_to_port():
    with ascon_hls.open("rtl", "compact") as device:
        before = device.cycles
        ciphertext = device.encrypt(ZERO, ZERO, b"", ZERO)
        between = device.cycles
        device.decrypt(ZERO, ZERO, b"", ciphertext)
        assert (between - before, device.cycles - between) == (40, 40)


def test_masked1_opens_a_16_byte_message_in_102_clocks():
    with ascon_hls.open("sim", "masked1") as device:
        ciphertext = device.encrypt(ZERO, ZERO, b"", ZERO)
        before = device.cycles
        device.decrypt(ZERO, ZERO, b"", ciphertext)
        assert device.cycles - before == 102


def test_a_full_ring_takes_a_beat_in_every_clock():
    with ascon_hls.open("sim", "line-rate") as device:
        counts = []
        for size in (160, 320):
            before = device.cycles
            device.run(8 * [sealed(size)], allow_repeated_nonces=True)
            counts.append(device.cycles - before)
    assert counts[1] - counts[0] == 8 * 10


def with_other_bytes(job, rng):
    fields = {
        name: rng.randbytes(len(value)) for name, value in dataclasses.asdict(job).items() if type(value) is bytes
    }
    return dataclasses.replace(job, **fields)


@pytest.mark.parametrize("config", ["all", "tiny", "nist,interleave=8", "masked1,algorithms=aead", "leveled1", "ti"])
def test_clocks_do_not_depend_on_keys_data_or_where_a_tag_differs(config):
    rng = random.Random(5)
    right = expected(sealed(20))
    forged = [right[:at] + bytes([right[at] ^ 1]) + right[at + 1 :] for at in (0, 20, 27, 35)]
    groups = [[Decrypt(ZERO, ZERO, b"", ciphertext) for ciphertext in (right, *forged)]]
    groups += [[job, with_other_bytes(job, rng)] for job in random_jobs(config, 28, seed=5)]
    for group in groups:
        assert len({clocks(Core(config), job) for job in group}) == 1
