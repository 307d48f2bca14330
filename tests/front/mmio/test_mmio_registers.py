"""Each misuse of the registers is refused with its flag, and the registers do what docs/cores/mmio.md says."""

import re
import struct
from array import array
from pathlib import Path

import pytest
from ascon_hls._host import Model
from ascon_hls.config import parse
from ascon_hls.spec import mmio, mmio_texts
from ascon_hls.spec.fronts import MMIO
from ascon_hls.toolchain.models import native_model
from front.mmio.accesses import (
    DECRYPT,
    END,
    FORGET_KEY,
    SEED,
    STOP,
    WRITE,
    flags_of,
    is_idle,
    misuses,
    read,
    words,
    write,
)
from hypothesis import given
from hypothesis import strategies as st
from support import pages

EVERYTHING = "mmio,algorithms=nist"
KEY, NONCE = bytes(range(16)), bytes(range(16, 32))
CONFIGS = [EVERYTHING, *list(MMIO.presets)[1:], "mmio-masked1,guards"]
MANUAL = (Path(__file__).parents[3] / "docs/cores/mmio.md").read_text()


class Core:
    def __init__(self, config=EVERYTHING, seeded=True):
        self.model = Model(native_model(config))
        self.masked = parse(config).shares > 1
        if seeded and parse(config).has_generator:
            self.do(SEED)

    def attempt(self, accesses):
        """The number of refusals, and the words."""
        access = struct.Struct("<IB??x")  # As in host/model/model.h.
        self.model.offer("input", b"".join(access.pack(word, at & ~WRITE, at & WRITE, 0) for at, word in accesses))
        self.model.expect("output", access.size * len(accesses))
        assert not accesses or self.model.run(10_000_000)
        answers = list(access.iter_unpack(self.model.passed("output")))
        seen = [given if at & WRITE else word for (at, given), (word, *_) in zip(accesses, answers, strict=True)]
        return sum(refused for *_, refused in answers), seen

    def do(self, accesses):
        refused, data = self.attempt(accesses)
        assert not refused
        return data[-1]

    def flags(self):
        return flags_of(self.do(read(mmio.STATUS)))

    def wait(self):
        assert any(is_idle(self.do(read(mmio.STATUS) * 50)) for _ in range(200))

    def secret(self, register, value):
        self.do(write(register) * 4 * self.masked + words(register, value))

    def begin(self, flags=0):
        self.do(write(mmio.START, flags))
        self.secret(mmio.NONCE, NONCE)

    def empty_tag(self):
        self.begin()
        return array("I", self.attempt(write(mmio.MESSAGE_LAST) + read(mmio.TAG) * 4)[1][1:]).tobytes()


@pytest.fixture(scope="module")
def empty_tag(sim):
    return sim.encrypt(KEY, NONCE, b"", b"")


@pytest.fixture(scope="module", params=CONFIGS)
def core(request):
    return Core(request.param)


@pytest.mark.parametrize(("config", "name"), [(config, name) for config in CONFIGS for name in misuses(parse(config))])
def test_a_misuse_is_refused_and_flagged_until_stop(config, name, empty_tag):
    cases = misuses(parse(config))
    flag, (*before, misuse) = cases[name]
    core = Core(config)
    core.attempt(before)
    assert not core.flags() & {error.name for error in mmio.ERRORS}
    assert core.attempt([misuse]) == (1, [misuse[1]])
    later = cases["an early tag"][1] + END + read(mmio.TAG) + read(mmio.VERDICT) + read(mmio.OUTPUT)
    assert core.attempt(later) == (len(later), [0] * len(later))
    core.wait()
    assert core.flags() - {"KEY_LOADED"} == {flag}
    core.do(write(mmio.CONTROL, STOP))
    core.secret(mmio.KEY, KEY)
    assert core.empty_tag() == empty_tag


@pytest.mark.parametrize("attempt", [[], SEED[:2], write(mmio.SEED) * 3], ids=["none", "short", "zeros"])
def test_without_a_seed_no_key_goes_in(attempt, empty_tag):
    core = Core("mmio-masked1", seeded=False)
    core.attempt(attempt)
    for access in write(mmio.KEY), write(mmio.START):
        core.do(write(mmio.CONTROL, STOP))
        assert core.attempt(access) == (1, [0])
        assert core.flags() == {"NEEDS_SEED", "BAD_ORDER"}
    core.do(write(mmio.CONTROL, STOP) + SEED)
    core.secret(mmio.KEY, KEY)
    assert core.empty_tag() == empty_tag


def test_a_new_seed_leaves_the_key_in_place(empty_tag):
    core = Core("mmio-masked1")
    core.do(write(mmio.KEY) * 3 + SEED + write(mmio.KEY) + words(mmio.KEY, KEY) + SEED)
    assert core.empty_tag() == empty_tag


# Any access but those that change the key.
HARMLESS = [a for r in mmio.REGISTERS if r is not mmio.KEY for a in read(r) + write(r, 1) + write(r, 1, 3 * r.counted)]
PROGRESS = [*write(mmio.MESSAGE), *read(mmio.OUTPUT)] * 5 + END + read(mmio.TAG) * 4


@given(st.integers(0, len(PROGRESS)), st.lists(st.sampled_from(HARMLESS), max_size=6))
def test_the_key_outlasts_a_job_that_is_dropped_anywhere(core, empty_tag, progress, accesses):
    core.secret(mmio.KEY, KEY)
    core.begin()
    core.attempt(PROGRESS[:progress] + accesses)
    core.do(write(mmio.CONTROL, STOP))
    assert core.empty_tag() == empty_tag


@pytest.mark.parametrize("ending", [END + read(mmio.TAG) * 4, write(mmio.CONTROL, STOP), read(mmio.KEY)])
def test_forget_key_holds_however_the_job_ends(core, ending):
    core.secret(mmio.KEY, KEY)
    core.begin(FORGET_KEY)
    assert core.flags() == {"ACTIVE", "KEY_LOADED"}
    core.attempt(ending)
    core.wait()
    assert core.flags() <= {"BAD_ACCESS"}
    core.do(write(mmio.CONTROL, STOP))


def test_peek_gives_the_key_stream_and_junk_past_the_last_byte_changes_nothing(core, sim):
    core.secret(mmio.KEY, KEY)
    core.begin()
    expected = array("I", sim.encrypt(KEY, NONCE, b"", bytes(24)))
    for word in expected[:5]:
        assert [core.do(read(mmio.PEEK)) for _ in range(2)] == [word, word]
        assert core.do(write(mmio.MESSAGE) + read(mmio.OUTPUT)) == word
    assert core.do(write(mmio.MESSAGE_LAST, 0xFFFFFF00, 1) + read(mmio.OUTPUT)) == expected[5] & 0xFF
    assert array("I", core.attempt(read(mmio.TAG) * 4)[1]).tobytes() == sim.encrypt(KEY, NONCE, b"", bytes(21))[21:]


def test_the_manuals_tables_are_current():
    assert (Path(__file__).parents[3] / mmio_texts.MANUAL).read_text() == mmio_texts.manual(), "run `make spec`"


def test_the_manuals_example_gives_its_words():
    rows = re.findall(r"^\| (read|write) \| `(\w+)`.*? \| (0x\w+) \| (.*) \|$", MANUAL, re.M)
    assert len(rows) == 9 and all(int(at, 0) - getattr(mmio, name).offset in (0, 4) for _, name, at, _ in rows)
    accesses = [
        (int(at, 0) | WRITE * (verb == "write"), int(word.strip("`"), 16))
        for verb, _, at, listed in rows
        for word in listed.split()
    ]
    given = [(at, word if at & WRITE else 0) for at, word in accesses]
    assert Core().attempt(given) == (0, [word for _, word in accesses])


def test_the_manuals_commands_pass(tmp_path):
    assert "PASS" in pages.run_commands("docs/cores/mmio.md", tmp_path)


def decryption_clocks(core, key, tag):
    """Of each access. An empty message has the longest wait."""
    core.secret(mmio.KEY, key)
    core.begin(DECRYPT)
    clocks = []
    for access in END + words(mmio.TAG, tag) + read(mmio.VERDICT) + write(mmio.CONTROL, STOP):
        start = core.model.clocks
        core.do([access])
        clocks.append(core.model.clocks - start)
    return clocks


@pytest.mark.parametrize("preset", MMIO.presets)
def test_waits_are_the_manuals_and_depend_on_no_secret(preset, empty_tag):
    config = EVERYTHING if preset == "mmio" else preset
    right, forged = (decryption_clocks(Core(config), *case) for case in ((KEY, empty_tag), (bytes(16), bytes(16))))
    assert right == forged
    limit = int(re.search(rf"^\| `{preset}` \|.* ([\d,]+) \|$", MANUAL, re.M)[1].replace(",", ""))
    assert 0.85 * limit < max(right) <= limit, right


def test_a_seed_delays_the_next_access_as_the_manual_says():
    core = Core("mmio-masked1,guards")
    start = core.model.clocks
    core.do(write(mmio.KEY))
    limit = int(re.search(r"next access can wait (\d+) clocks", MANUAL)[1])
    assert 0.85 * limit < core.model.clocks - start <= limit
