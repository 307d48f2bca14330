"""What a device does when its transport or its core misbehaves. The board's own faults are in tests/pynq_driver/."""

import ascon_hls
import numpy as np
import pytest
from ascon_hls import Decrypt, DeviceError, DeviceTimeout, Encrypt, InvalidTag, Stalls
from conformance.cores import FRONTS, KEY, NONCE, noise
from support import expected
from support.tap import Tap

JOB = Encrypt(KEY, NONCE, b"header", bytes(noise(1280)))
SEALED = expected(JOB)
# Several transfers on every front end.
BATCH = [Decrypt(KEY, NONCE, b"header", SEALED)] * 30


@pytest.fixture(params=FRONTS.values(), ids=FRONTS)
def tap(request):
    return Tap(request.param)


def raising(error):
    def fault(*arguments):
        raise error

    return fault


def assert_recovered(tap, device):
    assert tap.is_wiped()
    assert device.run([JOB]) == [SEALED]
    assert tap.is_wiped()


def test_a_failed_tag_leaves_nothing_behind(tap):
    with tap.open() as device:
        with pytest.raises(InvalidTag):
            device.decrypt(KEY, NONCE, b"other", SEALED)
        assert_recovered(tap, device)


@pytest.mark.parametrize(
    ("fault", "error", "message"),
    [
        (raising(DeviceError("a bus error")), DeviceError, "a bus error"),
        (raising(KeyboardInterrupt()), KeyboardInterrupt, None),
        (lambda spans, size: size - 16, DeviceError, "bytes, not"),
        (lambda spans, size: 1 << 40, DeviceError, "bytes, not"),
        (lambda spans, size: None, DeviceTimeout, "within 0 s"),
    ],
)
def test_a_fault_leaves_nothing_behind_and_the_next_call_works(tap, fault, error, message):
    with tap.open() as device:
        tap.timeout, tap.fault = 0, fault
        with pytest.raises(error, match=message):
            device.run(BATCH)
        assert_recovered(tap, device)


def test_an_interrupt_in_any_call_of_the_transport_leaves_the_device_usable(tap):
    def interruptible(method):
        def counted(*arguments):
            nonlocal countdown
            countdown -= 1
            if countdown == 0:
                raise KeyboardInterrupt
            return method(*arguments)

        return counted

    with tap.open(8192) as device:
        for name in ("submit", "wait", "flush", "check"):
            setattr(tap, name, interruptible(getattr(tap, name)))
        for call in range(1, 1000):
            countdown = call
            try:
                device.run(BATCH[:14])
                break
            except KeyboardInterrupt:
                assert_recovered(tap, device)
        countdown = 0
    assert 8 < call < 999


def test_a_fault_leaves_zeros_in_the_output_but_spares_an_input(tap, sim):
    nonces, plain, out = noise(600, 16), noise(600, 64), noise(600, 64, seed=1)
    sealed = sim.encrypt_many(KEY, nonces, None, plain)
    kept = sealed.copy()

    def fail_the_next(spans, size):
        tap.fault = raising(DeviceError("the bus failed"))
        return size

    with tap.open(4096) as device:
        for target in (out, sealed[:, :64]):
            tap.fault = fail_the_next
            with pytest.raises(DeviceError, match="bus"):
                device.decrypt_many(KEY, nonces, None, sealed, target)
        assert not out.any()
        assert np.array_equal(sealed, kept)
        boxes, tap.fault = noise(600, 96), fail_the_next
        with pytest.raises(DeviceError, match="bus"):
            device.seal_many(KEY, plain, out=boxes)
        assert not boxes.any()
        assert_recovered(tap, device)


def test_another_build_is_refused_until_the_first_is_back(tap):
    with tap.open() as device:
        other = {"frames": "compact", "packet": "packet", "mmio": "mmio"}[tap.front]
        first, tap.model, tap.fault = tap.model, Tap(other).model, raising(DeviceError("it was replaced"))
        for message in ("replaced", "no longer the build"):
            with pytest.raises(DeviceError, match=message):
                device.run([JOB])
        tap.model = first
        assert_recovered(tap, device)


def test_a_core_that_is_no_longer_ours_is_left_alone(tap):
    with tap.open() as device:
        tap.check, sent = raising(DeviceError("it is another's")), len(tap.transfers)
        with pytest.raises(DeviceError, match="another's"):
            device.run([JOB])
    assert (len(tap.transfers), tap.closed) == (sent, True)


def test_a_transport_is_closed_if_its_core_cannot_be_opened(tap):
    tap.fault = raising(DeviceError("a bus error"))
    with pytest.raises(DeviceError, match="a bus error"):
        tap.open()
    assert tap.closed
    assert tap.is_wiped()


@pytest.mark.parametrize("config", FRONTS.values(), ids=FRONTS)
def test_a_model_that_never_moves_times_out(config):
    with pytest.raises(DeviceTimeout, match="has not moved a beat"):
        ascon_hls.open("sim", config, stalls=Stalls(0, 100, 0))
