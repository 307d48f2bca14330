"""Whatever docs/cores/frames.md does not allow ends in Malformed, with zeros from there on, and harms no other job."""

import itertools

import pytest
from ascon_hls import Decrypt, Encrypt, Hash, Mac
from ascon_hls.config import VARIANTS, presets_of
from front.frames.beats import DECRYPT, FINAL, LAST, MORE, ZERO, Code, Core, Op, cut, request, seed, status
from front.frames.grammar import ANSWERED, CIPHERS, MACS, SHORT_PRF, Frame, changes, frames_of, in_two, refusal
from front.frames.programs import build
from support import ROOT, expected

KEY, NONCE, TEXT = bytes(range(20)), bytes(range(32, 48)), bytes(range(64, 83))
JOB = Encrypt(KEY[:16], NONCE, TEXT, TEXT)
SEALED = expected(JOB)


def jobs_of(name):
    code = VARIANTS.index(name)
    if code in CIPHERS:
        key = KEY[: CIPHERS[code]]
        short = Encrypt(key, NONCE, b"a", b"", variant=name)
        return [Encrypt(key, NONCE, TEXT, TEXT, variant=name), Decrypt(key, NONCE, b"a", expected(short), variant=name)]
    if code in (*MACS, SHORT_PRF):
        return [Mac(KEY[:16], TEXT[:5] if code == SHORT_PRF else TEXT, variant=name)]
    return [Hash(TEXT, variant=name, customization=TEXT if name == "Ascon-CXOF128" else b"")]


def framed(job, shares=1):
    return [part for frame in frames_of(request(job, shares)[0]) for part in in_two(frame)]


def beats_of(frames):
    return [beat for frame in frames for beat in frame.beats()]


def answers_due(frames):
    return sum(len(frame.payload) for frame in frames if frame.op in ANSWERED)


def send(core, frames):
    *answers, last = core.send(beats_of(frames) + status())
    return answers, Code(last[0])


def assert_follows_the_grammar(core, frames):
    """Returns the code that the grammar gives."""
    due, good = refusal(frames, core.config)
    answers, code = send(core, frames)
    described = [(frame.op, frame.variant, frame.tail, len(frame.payload), hex(frame.flags)) for frame in frames]
    assert code in ([due] if due else [Code.OK, Code.BAD_TAG]), described
    assert len(answers) == answers_due(frames), described
    assert set(answers[answers_due(frames[:good]) :]) <= {ZERO}, described
    return due


OTHER_DATAPATHS = ["nist,interleave=8", "masked1,algorithms=aead", "masked1,interleave=2"]


@pytest.mark.parametrize(
    ("config", "engine"),
    [*((config, "sim") for config in (*presets_of("frames"), *OTHER_DATAPATHS)), ("compact", "rtl")],
)
def test_one_change_at_a_time(config, engine):
    core = Core(config, engine)
    shares = core.config.shares
    jobs = [framed(job, shares) for name in core.config.algorithms for job in jobs_of(name)]
    if shares > 1:
        jobs.insert(0, frames_of(seed()[:-1]))
    next_job = framed(JOB, shares)
    assert core.run(JOB) == (SEALED, Code.OK)
    right = send(core, next_job)
    codes = set()
    for frames in jobs:
        assert send(core, frames)[1] == Code.OK
        for changed in changes(frames):
            codes.add(assert_follows_the_grammar(core, changed))
            assert send(core, next_job) == right
    assert codes == {None, Code.MALFORMED, Code.UNSUPPORTED}


@pytest.mark.parametrize(
    ("at", "change", "zeros"),
    [
        pytest.param(0, {"payload": [NONCE]}, 2, id="a start without its key"),
        pytest.param(0, {"tail": 0}, 2, id="a start with tail 0"),
        pytest.param(1, {"tail": 0}, 2, id="empty associated data"),
        pytest.param(1, {"tail": 16, "flags": 0}, 2, id="associated data that never ends"),
        pytest.param(2, {"tail": 16}, 2, id="a full last block"),
        pytest.param(3, {"tail": 0}, 1, id="an empty tag"),
    ],
)
def test_mistakes_that_would_give_a_weak_or_wrong_result(at, change, zeros):
    frames = framed(Encrypt(KEY[:16], NONCE, b"a", b"m"))
    frames[at] = frames[at]._replace(**change)
    answers, code = send(Core("compact"), frames)
    assert (answers[-zeros:], code) == (zeros * [ZERO], Code.MALFORMED)


@pytest.mark.parametrize("config", ["all", "line-rate", "masked1"])
def test_reserved_bits_and_the_fields_of_other_opcodes_are_ignored(config):
    core = Core(config)
    core.run(JOB)
    frames = framed(JOB, core.config.shares)
    right = send(core, frames)
    for at, frame in enumerate(frames):
        of_start = [] if frame.op == Op.START else [4, 5, 6, 7, 30, 31]
        for bit in (13, 14, 15, 29, *range(32, 128), *of_start):
            beats = beats_of(frames)
            place = len(beats_of(frames[:at]))
            beats[place] = (int.from_bytes(beats[place], "little") ^ 1 << bit).to_bytes(16, "little")
            *answers, last = core.send(beats + status())
            assert (answers, last[0]) == right


@pytest.mark.parametrize("config", ["nist", "nist,interleave=8"])
def test_a_customization_string_has_its_stated_length(config):
    core = Core(config)
    start, *_, absorb, squeeze = frames_of(request(Hash(b"", variant="Ascon-CXOF128"))[0])
    for size in (*range(18), 255, 256, 257, 512, 520):
        for bits in (8 * size, 0, *(8 * size ^ 1 << bit for bit in range(64))):
            pieces = cut(bits.to_bytes(8, "little") + bytes(size), 8)
            string = Frame(Op.ASSOCIATE, [piece.ljust(16, b"\xa5") for piece in pieces], size % 8, FINAL)
            due = assert_follows_the_grammar(core, [start, string, absorb, squeeze])
            assert (due is None) == (bits == 8 * size <= 2048)


def test_a_refusal_shows_in_every_status_until_the_final_one():
    core, (start, *rest) = Core("compact"), framed(JOB)
    for frames in ([start._replace(tail=0)], [start], rest):
        assert core.send(beats_of(frames) + status(LAST))[-1][0] == Code.MALFORMED
    assert core.send(status())[-1][0] == Code.MALFORMED
    assert core.run(JOB) == (SEALED, Code.OK)


@pytest.mark.parametrize("change", [{"tail": 0}, {"tail": 16}, {"payload": [ZERO, ZERO]}, {"flags": DECRYPT}])
def test_a_malformed_seed_does_not_seed(change):
    core, (frame,) = Core("masked1"), frames_of(seed()[:-1])
    assert send(core, [frame._replace(**change)]) == ([], Code.MALFORMED)
    assert send(core, framed(JOB, 2))[1] == Code.UNSEEDED


def turns(frames, slots):
    """The beats of an AEAD128 job by turn, with the answers that each turn gets. One that is sat out is empty."""
    beats, answers = [], 0
    for frame in frames:
        beats.append(frame.beats()[0])
        for count, beat in enumerate(frame.payload, 1):
            last = count == len(frame.payload)
            closing = last and frame.final
            rounds = {
                Op.START: 12 * last,
                Op.ASSOCIATE: 8,
                Op.ABSORB: 12 if closing else 8,
                Op.CRYPT: 12 if closing else 8,
                Op.SQUEEZE: 0 if closing else 8,
            }.get(frame.op, 0)
            beats.append(beat)
            answers += frame.op in ANSWERED
            if rounds:
                yield beats, answers
                yield from (rounds - 1) // slots * [([], 0)]
                beats, answers = [], 0
    yield beats + status(FINAL), answers + 1


def test_a_malformed_job_leaves_its_neighbours_in_a_ring_unharmed():
    core = Core("line-rate")
    neighbours = [framed(Encrypt(KEY[:16], bytes([n]) * 16, TEXT, n * TEXT)) for n in (1, 2)]
    alone = [send(core, frames) for frames in neighbours]
    for changed in changes(framed(JOB)):
        due, _ = refusal(changed, core.config)
        starts = [frame.op == Op.START for frame in changed]
        if due != Code.MALFORMED or not starts[0] or any(starts[1:]):
            continue  # Each Start says whether the next slot takes a job.
        jobs = [
            [frames[0]._replace(flags=frames[0].flags | more), *frames[1:]]
            for frames, more in ((neighbours[0], MORE), (changed, MORE), (neighbours[1], 0))
        ]
        stream, owners = [], []
        for cycle in itertools.zip_longest(*(turns(frames, 8) for frames in jobs), fillvalue=([], 0)):
            for owner, (beats, answers) in enumerate(cycle):
                stream += beats
                owners += answers * [owner]
        answered = list(zip(owners, core.send(stream + status(LAST))[:-1], strict=True))
        replies = [[beat for owner, beat in answered if owner == job] for job in range(3)]
        assert [(beats[:-1], beats[-1][0]) for beats in replies[::2]] == alone
        assert replies[1][-1][0] == Code.MALFORMED


def test_a_beat_with_a_gap_in_tkeep_is_malformed(tmp_path):
    kernels = ROOT / "kernels"
    top = build(tmp_path, "run_top.cpp", "compact", f"-I{kernels / 'standin'}", kernels / "frames/ascon_core.cpp")
    beats = beats_of(framed(JOB)) + status()

    def run(keeps):
        return cut(top(b"".join(b + k.to_bytes(2, "little") for b, k in zip(2 * beats, keeps, strict=True))), 16)[:-1]

    *right, ok = run(2 * len(beats) * [0xFFFF])[:4]
    assert ok[0] == Code.OK
    answered_beats = [len(beats) - back for back in (6, 4, 2)]
    for at in range(max(len(beats), 15)):
        keeps = 2 * len(beats) * [0xFFFF]
        keeps[at % len(beats)] ^= 1 << at % 15
        answers = run(keeps)
        before = sum(beat < at % len(beats) for beat in answered_beats)
        assert (answers[:3], answers[3][0]) == (right[:before] + (3 - before) * [ZERO], Code.MALFORMED)
        assert answers[4:] == [*right, ok]
