"""The instructions, as the manual describes them, against a model. The encoding is repeated here on purpose."""

import os
import random
import re
import struct
import subprocess
import sys
from pathlib import Path

import ascon_hls
import pytest
from ascon._ascon import ascon_permutation
from ascon_hls.config import ConfigError, parse
from firmware.rig.cv32e40x import Cv32e40x
from firmware.rig.machine import Program
from support import ROOT

PROGRAM = Program((Path(__file__).with_name("instructions.c"),))
ADD, REPLACE, CLEAR, SIGMA = 0, 1, 2, 4
TRAPPED = 0xBAD
ROTATIONS = ((19, 28), (61, 39), (1, 6), (10, 17), (7, 41))


def encoded(funct3, funct7, opcode=0x0B):
    return funct7 << 25 | 12 << 20 | 11 << 15 | funct3 << 12 | 10 << 7 | opcode


def execute(backend, steps):
    given = struct.pack("<I", len(steps)) + b"".join(struct.pack("<3I", *step) for step in steps)
    return list(struct.unpack(f"<{len(steps)}I", Cv32e40x(backend, PROGRAM).run(given)))


class StateModel:
    def __init__(self):
        self.lanes = [0] * 5

    def __call__(self, funct3, funct7, rs1, _):
        order, rounds, word = "big" if funct7 >> 6 else "little", (0, 6, 8, 12)[funct7 >> 4 & 3], funct7 & 15
        if funct3 == CLEAR and funct7 == 0:
            self.lanes = [0] * 5
            return 0
        if funct3 not in (ADD, REPLACE) or word > 9:
            return TRAPPED
        state = bytearray(b"".join(lane.to_bytes(8, order) for lane in self.lanes))
        result = struct.unpack_from("<I", state, 4 * word)[0] ^ rs1
        struct.pack_into("<I", state, 4 * word, result if funct3 == ADD else rs1)
        self.lanes = [int.from_bytes(state[at : at + 8], order) for at in range(0, 40, 8)]
        ascon_permutation(self.lanes, rounds)
        return result


def rotation_model(funct3, funct7, rs1, rs2):
    if funct3 != SIGMA or funct7 > 4:
        return TRAPPED
    twice = (rs2 << 32 | rs1) * (1 << 64 | 1)
    first, second = ROTATIONS[funct7]
    return (twice ^ twice >> first ^ twice >> second) & 0xFFFFFFFF


@pytest.mark.parametrize("backend", ["cvxif", "cvxif-bru"])
@pytest.mark.parametrize("step", [5, pytest.param(1, marks=pytest.mark.slow)])
def test_each_encoding_does_what_it_says_or_traps(backend, step):
    chance, model = random.Random(1), StateModel() if backend == "cvxif" else rotation_model
    encodings = [divmod(number, 128) for number in range(0, 1024, step)] + [(CLEAR, 0)]
    encodings += [(SIGMA, lane) for lane in range(6)] * 3
    chance.shuffle(encodings)
    steps = [(*fields, chance.getrandbits(32), chance.getrandbits(32)) for fields in encodings]
    results = execute(backend, [(encoded(funct3, funct7), *operands) for funct3, funct7, *operands in steps])
    assert results == [model(*step) for step in steps]
    assert execute(backend, [(encoded(funct3, 0, opcode=0x2B), 1, 2) for funct3 in (ADD, SIGMA)]) == [TRAPPED] * 2


@pytest.mark.parametrize("call", range(4), ids=["encrypt", "forged", "hash", "pieces"])
def test_a_library_call_leaves_nothing_in_the_coprocessor(call):
    results = execute("cvxif", [(0, call, 0), *((encoded(ADD, word), 0, 0) for word in range(10))])
    assert results == [int(call == 1)] + [0] * 10


@pytest.mark.parametrize("engine", ["sim", "rtl", "pynq"])
@pytest.mark.parametrize("config", ["cvxif", "cvxif-bru"])
def test_the_python_api_says_why_it_cannot_open_one(engine, config):
    with pytest.raises(ConfigError, match="no core that a host can drive: see docs/cores/cvxif"):
        ascon_hls.open(engine, config)


@pytest.mark.parametrize("config", ["cvxif,unroll=2", "cvxif,masking=dom", "compact,unit=rotation"])
def test_a_parameter_of_another_front_end_is_refused(config):
    with pytest.raises(ConfigError, match="has no parameter"):
        parse(config)


def test_the_commands_of_the_manual(tmp_path):
    [commands] = re.findall("```sh\n(.*?)```", (ROOT / "docs/cores/cvxif.md").read_text(encoding="utf-8"), re.S)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-ec", commands], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "PASS" in done.stdout, done.stdout + done.stderr
