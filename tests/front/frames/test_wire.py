"""The core keeps the promises of docs/cores/frames.md, also to a host that does not."""

import random
import re

import pytest
from ascon_hls import Decrypt, Encrypt, Hash
from front.frames.beats import DECRYPT, FINAL, LAST, MORE, ZERO, Code, Core, Op, frame, header, request, start, status
from support import ROOT, expected, random_jobs

KEY, NONCE = bytes(range(16)), bytes(range(16, 32))
JOB = Encrypt(KEY, NONCE, b"some associated data", b"a message of more than two blocks")
SEALED = expected(JOB)
CONFIGS = ["all", "fast", "tiny", "nist,interleave=8", "masked1,algorithms=aead", "leveled1", "ti"]
CONFIGS += ["masked1,interleave=2"]


def opened():
    return start("Ascon-AEAD128", KEY, NONCE)


def finalized(flags=0):
    return start("Ascon-AEAD128", KEY, NONCE, flags) + frame(Op.CRYPT, [b""])


def assert_recovers(core, beats):
    answer = core.abort(after=beats)[-1]
    assert (answer[0], answer[4:6]) == (Code.ABORTED, b"\xef\xbe")
    assert core.run(JOB) == (SEALED, Code.OK)


@pytest.mark.parametrize("config", CONFIGS)
def test_jobs_written_from_the_specification(config):
    core = Core(config)
    for job in random_jobs(config, 42, seed=2):
        output, code = core.run(job)
        if expected(job) is None:
            assert code == Code.BAD_TAG
        else:
            assert (output, code) == (expected(job), Code.OK)


def test_unused_lanes_of_the_last_beat_are_zero():
    beats, _ = request(Encrypt(KEY, NONCE, b"\x30", b"\x20"))
    ciphertext, tag, _ = Core("compact").send(beats + status())
    assert (ciphertext.hex(), tag.hex()) == ("96" + 15 * "00", "2b8016836c75a7d86866588ca245d886")


def test_identify():
    (answer,) = Core("nist,interleave=4").send(status(LAST, sequence=0x1234))
    assert answer == bytes([Code.PENDING, 1, *b"AH", 0x34, 0x12, 0x0F, 0, 1, 1, 4, 0, 0, 0, 0, 0])


@pytest.mark.parametrize(("config", "engine"), [*((config, "sim") for config in CONFIGS), ("compact", "rtl")])
def test_an_abort_after_every_beat(config, engine):
    core = Core(config, engine)
    jobs = [JOB, Decrypt(KEY, NONCE, JOB.associateddata, SEALED), *random_jobs(config, 14, seed=4, max_length=20)[:4]]
    stream = core.preamble()
    for job in jobs:
        stream += request(job, core.config.shares)[0] + status(FINAL)
    for count in range(len(stream) + 1):
        assert_recovers(core, stream[:count])


def test_an_abort_drops_the_job_of_every_slot():
    core = Core("line-rate")
    stream = 8 * start("Ascon-AEAD128", KEY, NONCE, MORE) + 8 * [header(Op.CRYPT, tail=16, beats=9), ZERO]
    for count in range(len(stream) + 1):
        assert_recovers(core, stream[:count])


@pytest.mark.parametrize("config", CONFIGS)
def test_random_frames_never_wedge_the_core(config):
    core, rng = Core(config), random.Random(7)

    def beat():
        flags = rng.getrandbits(4) << 28 & ~LAST
        return header(
            rng.choice([*Op, 0, 13]), flags, rng.choice([0, rng.randrange(16)]), rng.randrange(32), rng.randint(1, 3)
        )

    for _ in range(40):
        assert_recovers(core, core.preamble() + [beat() for _ in range(rng.randrange(60))])


@pytest.mark.parametrize(
    ("beats", "zeros"),
    [
        pytest.param([], 0, id="no job"),
        pytest.param(frame(Op.TAG, [ZERO]), 1, id="a tag of the job before"),
        pytest.param(frame(Op.CRYPT, [ZERO, b"rest"]), 2, id="a message without a start"),
        pytest.param(opened() + frame(Op.TAG, [ZERO]), 1, id="a tag before finalization"),
        pytest.param(opened() + frame(Op.SQUEEZE, [ZERO]), 1, id="squeezing a cipher"),
        pytest.param([*opened(), header(12), *frame(Op.CRYPT, [b"x"])], 1, id="an unknown opcode"),
        pytest.param(finalized() + frame(Op.ASSOCIATE, [b"late"]) + frame(Op.TAG, [ZERO]), 2, id="late data"),
        pytest.param(finalized(DECRYPT) + frame(Op.TAG, [ZERO]), 2, id="the tag of a decryption"),
        pytest.param(finalized(DECRYPT), 1, id="a decryption without a tag"),
        pytest.param(finalized(DECRYPT) + frame(Op.VERIFY, [b""]), 1, id="an empty tag"),
        pytest.param(finalized(DECRYPT) + frame(Op.VERIFY, [b"\x4f\x9c\x27"]), 1, id="a right tag of three bytes"),
    ],
)
def test_frames_out_of_order_are_answered_with_zeros(beats, zeros):
    core = Core("all")
    assert core.run(JOB) == (SEALED, Code.OK)
    *answers, last = core.send(beats + status())
    assert (answers, last[0]) == (zeros * [ZERO], Code.MALFORMED)
    assert core.run(JOB) == (SEALED, Code.OK)


@pytest.mark.parametrize("config", ["compact", "line-rate", "tiny"])
def test_a_variant_that_the_build_lacks_gives_its_full_size_in_zeros(config):
    assert Core(config).run(Hash(b"abc")) == (bytes(32), Code.UNSUPPORTED)


@pytest.mark.parametrize("config", ["masked1", "leveled1", "ti"])
def test_a_masked_core_needs_a_seed_after_reset_and_after_an_abort(config):
    core = Core(config)
    beats, sizes = request(JOB, core.config.shares)
    for _ in range(2):
        *answers, last = core.send(beats + status())
        assert (answers, last[0]) == (len(sizes) * [ZERO], Code.UNSEEDED)
        assert core.run(JOB) == (SEALED, Code.OK)
        core.abort()


@pytest.mark.parametrize("config", ["compact", "tiny", "masked1", "leveled1", "ti"])
def test_every_bit_of_a_tag_counts(config):
    core = Core(config)
    tag = int.from_bytes(expected(Encrypt(KEY, NONCE, b"", b"")), "little")
    codes = {core.run(Decrypt(KEY, NONCE, b"", (tag ^ 1 << bit).to_bytes(16, "little")))[1] for bit in range(128)}
    assert codes == {Code.BAD_TAG}


def test_the_first_job_of_the_manual():
    page = (ROOT / "docs/cores/frames.md").read_text().partition("## Frames")[0]
    rows = re.findall(r"^\| `([^`]+)` \|[^|]+\|(?: `([^`]+?)(?: \.\.\.)?`)?", page, re.M)
    counting = {"00 01 ... 0f": KEY.hex(), "10 11 ... 1f": NONCE.hex()}
    answers = Core("compact").send([bytes.fromhex(counting.get(sent, sent)).ljust(16, b"\0") for sent, _ in rows])
    shown = [bytes.fromhex(answer) for _, answer in rows if answer]
    assert [answer[: len(start)] for answer, start in zip(answers, shown, strict=True)] == shown
