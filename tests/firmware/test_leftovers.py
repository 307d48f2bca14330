"""After a call, the stack holds no word of the key, nor of the last state, which with the tag gives the key."""

import random
from pathlib import Path

import pytest
from ascon_hls import Encrypt
from support import expected

from firmware.rig import BACKENDS, simulated
from firmware.rig.cortex_m3 import CortexM3
from firmware.rig.machine import Program
from firmware.rig.native import Native

KEY = random.Random(0).randbytes(16)
SOURCES = (Path(__file__).with_name("leftovers.c"),)


def leaves_secrets(machine):
    """For each step of leftovers.c."""
    tag = expected(Encrypt(KEY, bytes(16), bytes(16), bytes(35)))[-16:]
    secrets = KEY + bytes(a ^ b for a, b in zip(KEY, tag, strict=True))
    output = machine.run(KEY)
    size = 2 + 256 * output[1]
    steps = [output[at : at + size] for at in range(0, len(output), size)]
    assert not any(step[0] for step in steps)
    return [any(secrets[at : at + 4] in step for at in range(0, 32, 4)) for step in steps]


def machine_with(backend, *options):
    if backend == "native":
        return Native("portable", Program(SOURCES, ("-fno-sanitize=all", "-O2", "-Wl,-z,now", *options)))
    if backend == "portable":
        return CortexM3(backend, Program(SOURCES, options))
    return type(simulated(backend))(backend, Program(SOURCES, options))


@pytest.mark.parametrize("backend", ["native", "portable", *BACKENDS])
@pytest.mark.parametrize("options", [(), pytest.param(("-O0",), marks=pytest.mark.slow)], ids=["optimized", "-O0"])
def test_only_the_planted_copy_is_found(backend, options):
    assert leaves_secrets(machine_with(backend, *options)) == [False] * 6 + [True]
