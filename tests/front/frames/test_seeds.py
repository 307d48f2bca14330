"""What a masked core makes of its seeds."""

import pytest
from ascon_hls import Encrypt
from front.frames.beats import FINAL, LAST, ZERO, Code, Core, Op, frame, request, seed, status
from front.frames.programs import build
from support.oracle import expected

JOB = Encrypt(bytes(range(16)), bytes(range(16, 32)), b"", b"a message")


def code_of_seed(core, value):
    return core.send(frame(Op.START, [value], 0, 15) + status())[0][0]


@pytest.mark.parametrize("config", ["masked1", "masked1,interleave=2", "leveled1", "ti"])
def test_a_seed_of_zeros_is_refused_and_so_are_jobs_until_a_good_one(config):
    core = Core(config)
    beats, sizes = request(JOB, core.config.shares)
    for _ in ("after a reset", "after a good seed"):
        assert code_of_seed(core, bytes(10)) == Code.UNSEEDED
        *answers, last = core.send(beats + status())
        assert (answers, last[0]) == (len(sizes) * [ZERO], Code.UNSEEDED)
        assert core.run(JOB) == (expected(JOB), Code.OK)


def test_any_one_bit_makes_a_seed():
    core = Core("masked1")
    assert {code_of_seed(core, (1 << bit).to_bytes(10, "little")) for bit in range(80)} == {Code.OK}


def test_every_status_of_a_refused_seed_says_so():
    beats = frame(Op.START, [bytes(10)], 0, 15) + status(0) + status(FINAL) + status(LAST)
    assert [answer[0] for answer in Core("masked1").send(beats)] == [Code.UNSEEDED, Code.UNSEEDED, Code.PENDING]


def test_a_seed_adds_to_the_state(tmp_path):
    registers = build(tmp_path, "dump_registers.cpp", "masked1", "-fpack-struct=1")

    def after(first):
        return registers(b"".join([*seed(first), *seed(b"the second")]))

    assert after(b"0123456789") == after(b"0123456789") != after(b"9876543210")
