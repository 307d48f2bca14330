"""What two messages in one masked datapath add to the tests of every datapath."""

import itertools

import ascon_hls
import numpy as np
import pytest
from ascon_hls import Decrypt, Encrypt, Stalls
from front.frames.beats import FINAL, LAST, MORE, ZERO, Code, Core, Op, frame, seed, start, status
from front.frames.programs import build
from support import expected, plain, random_jobs

RING = "masked1,interleave=2"
KEYS = b"first secret key", b"other secret key"
JOB = Encrypt(KEYS[0], ZERO, b"", b"a message of more than two blocks")


def side_by_side(keys):
    """The beats of two encryptions of JOB's message, in turns. Each has four answers before its Status."""
    header, *blocks = frame(Op.CRYPT, [JOB.plaintext[:16], JOB.plaintext[16:32], JOB.plaintext[32:]])
    turns = [[header, blocks[0]], blocks[1:2], blocks[2:], frame(Op.TAG, [ZERO]) + status(FINAL)]
    starts = [start("Ascon-AEAD128", key, ZERO, more, shares=2) for key, more in zip(keys, (MORE, 0), strict=True)]
    return list(itertools.chain(*starts, *(2 * turn for turn in turns)))


@pytest.mark.parametrize("config", [RING, "masked2,interleave=2"])
def test_two_blocks_take_16_clocks(config):
    with ascon_hls.open("sim", config) as device:
        for kind in (Encrypt, Decrypt):
            counts = []
            for size in (160, 160, 320):
                before = device.cycles
                device.run(2 * [kind(ZERO, ZERO, b"", bytes(size))], allow_repeated_nonces=True)
                counts.append(device.cycles - before)
            assert counts[2] - counts[1] == 16 * 10


@pytest.mark.slow
@pytest.mark.parametrize("config", [RING, "masked2,interleave=2"])
def test_on_rtl(config):
    jobs = random_jobs(config, 40, seed=1, max_length=70)
    with ascon_hls.open("rtl", config, stalls=Stalls(seed=1, input_percent=25, output_percent=40)) as device:
        assert plain(device.run(jobs)) == [expected(job) for job in jobs]


def test_every_size_of_buffer_holds_the_long_start_frames():
    jobs = random_jobs(RING, 12, seed=6, max_length=40)
    for size in range(512, 1400, 16):
        with ascon_hls.open("sim", RING, buffer_size=size) as device:
            assert plain(device.run(jobs)) == [expected(job) for job in jobs]


def test_an_array_of_packets_fills_both_slots():
    nonces = np.arange(8 * 16, dtype=np.uint8).reshape(8, 16)
    with ascon_hls.open("sim", RING) as device:
        sealed = device.encrypt_many(KEYS[0], nonces, None, np.zeros((8, 1536), np.uint8))
        assert device.cycles < 8 * 96 * 9
    assert list(map(bytes, sealed)) == [expected(Encrypt(KEYS[0], bytes(nonce), b"", bytes(1536))) for nonce in nonces]


def test_unseeded_jobs_keep_their_turns():
    *answers, _ = Core(RING).send(side_by_side(KEYS) + status(LAST))
    assert [answer[0] for answer in answers[7::2]] == 2 * [Code.UNSEEDED]
    assert answers[:7] + answers[8:9] == 8 * [ZERO]


def test_an_abort_drops_both_jobs_after_any_beat():
    core, stream = Core(RING), seed() + side_by_side(KEYS)
    for count in range(len(stream) + 1):
        assert core.abort(after=stream[:count])[-1][0] == Code.ABORTED
        assert core.run(JOB) == (expected(JOB), Code.OK)


def test_no_register_remembers_either_job(tmp_path):
    registers = build(tmp_path, "dump_registers.cpp", RING, "-fpack-struct=1")

    def after(keys, count, ending):
        return registers(b"".join([*seed(), *side_by_side(keys)[:count], *ending]))

    abort = [status()[0][:8]]
    for changed in ((ZERO, KEYS[1]), (KEYS[0], ZERO)):
        assert after(KEYS, 40, []) != after(changed, 40, [])
        for count, ending in ((None, []), (30, abort), (38, abort), (40, abort), (-3, abort)):
            assert after(KEYS, count, ending) == after(changed, count, ending)
