"""The Python driver refuses bad input, and the generated files are current."""

import pytest
from ascon_hls import DeviceError, SetupError, ethernet
from ascon_hls.config import ConfigError, parse
from ascon_hls.rtl.export import ethernet as export
from ascon_hls.spec import ethernet_texts
from front.ethernet import reference
from front.ethernet.traffic import frames_of, loop_back, some_key
from support import ROOT


@pytest.fixture
def sim():
    with ethernet.open("sim", "eth25") as opened:
        yield opened


class Constant:
    def __init__(self, word):
        self.word = word

    def read(self, offset):
        return self.word

    def write(self, offset, value):
        pass


def test_the_manuals_registers_are_current():
    assert (ROOT / ethernet_texts.MANUAL).read_text() == ethernet_texts.manual(), "run `make spec`"


def test_the_exported_known_answer_is_the_references():
    key = ethernet.Key(export.KEY, export.SALT, export.SCI, export.ASSOCIATION)
    assert reference.protect_all(key, export.PLAIN) == list(export.LINE)


def test_a_core_reports_its_configuration(sim):
    assert sim.config == parse("eth25")


def test_a_key_does_not_print_its_secrets():
    key = some_key()
    assert repr(key.key) not in repr(key) and repr(key.salt) not in repr(key)


@pytest.mark.parametrize(
    ("arguments", "error", "reason"),
    [
        (("sim", "packet"), ConfigError, "no Ethernet encryptor"),
        (("sim", "eth25,max_frame=9217"), ConfigError, "from 60 to 9216"),
        (("sim", "eth25,port_bits=32"), ConfigError, "one of 8, 64, 512"),
        (("sim",), TypeError, "needs a configuration"),
        (("pynq", "eth25"), SetupError, "not 'pynq'"),
        ((object(),), TypeError, "read and write"),
        ((Constant(0xFFFFFFFF),), SetupError, "no Ethernet encryptor answers"),
        ((Constant(0xAE2305EE),), SetupError, "version 2"),
    ],
)
def test_what_cannot_be_opened_says_why(arguments, error, reason):
    with pytest.raises(error, match=reason):
        ethernet.open(*arguments)


@pytest.mark.parametrize(
    ("misuse", "error", "reason"),
    [
        (lambda end: end.switch(), ethernet.KeyRefused, "new_key"),
        (lambda end: end.accept(bytes(16)), TypeError, "ethernet.Key"),
        (lambda end: end.load_stored_key(some_key(), 0), ValueError, "from 1 to"),
        (lambda end: end.load_stored_key(some_key(), 2**64), ValueError, "from 1 to"),
        (lambda end: end.forget(4), ValueError, "from 0 to 3"),
        (lambda end: ethernet.Key(bytes(15), bytes(16), bytes(8), 0), ValueError, "16 bytes"),
        (lambda end: ethernet.Key("0" * 16, bytes(16), bytes(8), 0), TypeError, "must be bytes"),
        (lambda end: setattr(end, "window", 2**30), ValueError, "the window"),
        (lambda end: setattr(end, "clear_type", 0x88E5), ValueError, "protected frames"),
        (lambda end: end.protect(bytes(60)), TypeError, "list of frames"),
        (lambda end: end.protect([bytes(60), 60]), TypeError, "bytes-like"),
    ],
)
def test_misuse_is_refused_and_changes_nothing(sim, misuse, error, reason):
    key, frames = loop_back(sim), frames_of([60])
    with pytest.raises(error, match=reason):
        misuse(sim)
    assert sim.protect(frames) == reference.protect_all(key, frames)


def test_a_closed_model_says_so(sim):
    sim.close()
    with pytest.raises(DeviceError, match="closed"):
        sim.new_key()


@pytest.mark.slow
@pytest.mark.parametrize("longest", [60, 9216])
@pytest.mark.parametrize("preset", ["eth1", "eth25", "eth100"])
def test_other_longest_frames(preset, longest):
    with ethernet.open("sim", f"{preset},max_frame={longest}") as end:
        key, frames = loop_back(end), frames_of([longest, *range(14, 61), longest, longest + 1])
        end.drops_when_full = True
        line = reference.protect_all(key, frames)
        assert end.protect(frames) == line[:-1] and end.validate(line) == frames[:-1]
        frames = frames_of([longest, *[14] * 3000])
        assert end.validate(end.protect(frames)) == frames
