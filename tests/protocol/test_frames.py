"""What the frames protocol sends, and what it makes of a wrong reply."""

import functools
import itertools
import operator

import ascon_hls
import numpy as np
import pytest
from ascon_hls import Decrypt, DeviceError, Encrypt, Packets, SetupError
from support import expected
from support.processes import in_child
from support.tap import Tap, view

KEY = bytes(range(16))
NONCE = bytes(range(16, 32))
LONG = Encrypt(KEY, NONCE, b"header", bytes(range(256)) * 5)
LONG_RESULT = expected(LONG)
SEED = 0xF1


def flip(offset, bits=4):
    """Changes one byte of a reply's last status."""

    def fault(spans, size):
        view(spans["output"])[size - 16 + offset] ^= bits
        return size

    return fault


@pytest.mark.parametrize(
    ("offset", "message"),
    [(0, "found the job malformed"), (1, "format version 5"), (2, "no status"), (4, "stale"), (9, "build has changed")],
)
def test_a_wrong_status_is_refused_and_the_next_call_works(offset, message):
    tap = Tap()
    with tap.open() as device:
        tap.fault = flip(offset)
        with pytest.raises(DeviceError, match=message):
            device.run([LONG])
        assert tap.is_wiped()
        assert device.run([LONG]) == [LONG_RESULT]


@pytest.mark.parametrize("kind", [np.asarray, Packets.from_list])
@pytest.mark.parametrize(("offset", "message"), [(0, "unexpected code"), (4, "stale"), (15, "build has changed")])
def test_a_wrong_status_in_an_array_releases_nothing(kind, offset, message):
    tap, out, nonces = Tap("line-rate"), np.ones((9, 5), np.uint8), np.eye(9, 16, dtype=np.uint8)
    with tap.open(4096) as device:
        sealed = kind(device.encrypt_many(KEY, nonces, None, out))
        tap.fault = flip(offset, 0x40)
        with pytest.raises(DeviceError, match=rf"{message}.*\(job 8\)"):
            device.decrypt_many(KEY, nonces, None, sealed, out)
    assert not out.any()


def test_an_earlier_success_cannot_be_replayed():
    def replay(spans, size):
        view(spans["output"])[:] = earlier
        return size

    tap, sealed = Tap(), expected(Encrypt(KEY, NONCE, b"", b"text"))
    with tap.open() as device:
        assert device.decrypt(KEY, NONCE, b"", sealed) == b"text"
        earlier, tap.fault = tap.sent("output")[-1], replay
        with pytest.raises(DeviceError, match="stale"):
            device.decrypt(KEY, NONCE, b"", bytes(len(sealed)))


def test_sequence_numbers_start_at_random():
    taps = [Tap() for _ in range(4)]
    for tap in taps:
        tap.open().close()
    assert len({tap.sent()[0] for tap in taps}) > 1


@pytest.mark.parametrize(
    ("offset", "bits", "message"),
    [(1, 4, "version 5, but this host speaks version 1"), (13, 0x20, "flag 5"), (15, 1, "flag 8"), (14, 15, "front")],
)
def test_a_newer_core_is_named_at_opening(offset, bits, message):
    tap = Tap("compact")
    tap.fault = flip(offset, bits)
    with pytest.raises(SetupError, match=message):
        tap.open()


def test_a_thousand_short_messages_take_one_transfer():
    tap, nonces = Tap(), [number.to_bytes(16, "big") for number in range(1000)]
    with tap.open(1 << 20) as device:
        tap.traffic.clear()
        device.run(Encrypt(KEY, nonce, b"", bytes(64)) for nonce in nonces)
        assert len(tap.traffic) == 1


@pytest.mark.parametrize("config", ["compact", "nist,interleave=4", "line-rate"])
def test_equal_rows_are_sent_as_the_same_beats_as_jobs(config):
    def sent():
        """Without the sequence numbers. Only a Status starts with 8 here."""
        beats = np.array(bytearray(tap.sent()[-1])).reshape(-1, 16)
        beats[beats[:, 0] == 8, 4:6] = 0
        return beats

    tap = Tap(config)
    with tap.open(1 << 16) as device:
        for count, header, size in itertools.product((1, 3, 8, 19), (0, 5, 16, 40), (0, 15, 16, 17, 100)):
            row = KEY, KEY, b"\xee" * header, b"\xee" * (size + 7)
            device.run([Decrypt(*row, taglength=7)] * count)
            wanted = sent()
            device.decrypt_many(*row[:3], np.full((count, size + 7), 0xEE, np.uint8), taglength=7)
            assert np.array_equal(sent(), wanted)


def seeds(tap):
    return [request[16:26] for request in tap.sent() if request[0] == SEED]


@pytest.mark.parametrize("config", ["masked1", "masked2"])
def test_a_masked_core_gets_fresh_seeds_and_shares(config):
    tap, mask = Tap(config), KEY[::-1]
    with tap.open() as device:
        tap.fault = flip(4)
        with pytest.raises(DeviceError):
            device.encrypt(KEY, NONCE, b"", b"", noncemask=mask)
        device.encrypt(KEY, NONCE, b"", b"", noncemask=mask)
        _, _, first_job, _, _, second_job = tap.sent()
    assert len(set(seeds(tap))) == 2

    seen, count = set(), device.config.shares
    for request in (first_job, second_job):
        lanes = ([request[16 * beat + 4 + 2 * share :][:2] for beat in range(1, 17)] for share in range(count))
        shares = [int.from_bytes(b"".join(lane), "big") for lane in lanes]
        assert functools.reduce(operator.xor, shares).to_bytes(32, "big") == KEY + bytes(map(operator.xor, NONCE, mask))
        seen.update(shares)
    assert len(seen) == 2 * count


def test_a_masked_core_is_seeded_again_between_jobs_after_each_megabyte():
    tap, rows = Tap("masked1"), np.ones((22, 100_000), np.uint8)
    with tap.open(1 << 15) as device:
        boxes = device.seal_many(KEY, rows)
    assert len(seeds(tap)) == len(set(seeds(tap))) == 2
    with Tap("compact").open(1 << 20) as other:
        assert other.unseal_many(KEY, boxes)[1].all()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_seeds_its_copy_of_a_masked_core_afresh():
    def clocks():
        before = device.cycles
        device.encrypt(KEY, NONCE, b"", b"")
        return (device.cycles - before).to_bytes(4, "big")

    with ascon_hls.open("sim", "masked1") as device:
        opening, job = device.cycles, int.from_bytes(clocks(), "big")
        assert int.from_bytes(in_child(clocks), "big") == pytest.approx(opening + job, abs=8)


def test_closing_sends_more_beats_without_a_secret_than_the_fifos_of_two_clocks_hold():
    tap = Tap("masked1")
    with tap.open() as device:
        device.run([LONG])
        tap.traffic.clear()
    for port, first_byte in (("input", 8), ("output", 2)):
        assert b"".join(tap.sent(port))[::16] == bytes([first_byte]) * 64
