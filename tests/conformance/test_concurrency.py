"""Threads, asyncio, signals and forks."""

import asyncio
import contextlib
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from ascon_hls import DeviceError, Encrypt, Hash, InvalidTag
from conformance.cores import KEY, NONCE
from support import expected, plain, random_jobs
from support.processes import in_child

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")

DIGEST = expected(Hash(b""))
#: Far more than any core hashes before a test stops it.
ENDLESS = np.broadcast_to(np.zeros(2000, np.uint8), (200_000, 2000))


@contextlib.contextmanager
def signalled(handler, seconds):
    """Calls the handler once the process has computed for so long."""
    previous = signal.signal(signal.SIGVTALRM, handler)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def test_threads_share_a_device(dev):
    batches = [random_jobs(dev.config, 7, seed, max_length=200) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        found = list(map(plain, pool.map(dev.run, batches * 3)))
    assert found == [list(map(expected, batch)) for batch in batches] * 3


def test_coroutines_give_the_same_results(dev):
    async def main():
        sealed, digest, batch, rows = await asyncio.gather(
            dev.encrypt_async(KEY, NONCE, b"", b"text"),
            dev.hash_async(b"", hashlength=32),
            dev.run_async([Hash(b"")]),
            dev.hash_many_async([b""]),
        )
        with pytest.raises(InvalidTag):
            await dev.decrypt_async(KEY, NONCE, b"other", sealed)
        return [sealed, digest, *batch, *rows.to_list()]

    assert asyncio.run(main()) == [expected(Encrypt(KEY, NONCE, b"", b"text")), *[DIGEST] * 3]


def test_ctrl_c_ends_a_long_call_and_the_next_is_right(dev):
    with pytest.raises(KeyboardInterrupt), signalled(signal.default_int_handler, 0.1):
        dev.hash_many(ENDLESS)
    assert dev.hash(b"") == DIGEST


def test_a_signal_handler_may_close_the_device_under_a_call(dev):
    with pytest.raises(ValueError, match="closed"), signalled(lambda *_: dev.close(), 0.1):
        dev.hash_many(ENDLESS)
    assert "closed" in repr(dev)


def test_a_child_draws_other_nonces_than_its_parent(sim):
    def nonces():
        return sim.seal(KEY, b"")[:16] + sim.seal_many(KEY, [b""])[0][:16].tobytes()

    drawn = nonces() + in_child(nonces) + in_child(nonces) + nonces()
    assert len({drawn[at : at + 8] for at in range(0, len(drawn), 8)}) == 16


def test_a_child_has_its_own_idle_model_but_never_the_board(dev):
    def child():
        if dev.engine != "pynq":
            return asyncio.run(dev.hash_async(b"")) + dev.hash(b"")
        with pytest.raises(DeviceError, match="fork"):
            dev.hash(b"")
        dev.close()
        return 2 * DIGEST

    assert asyncio.run(dev.hash_async(b"")) == DIGEST
    assert in_child(child) == 2 * DIGEST
    assert dev.hash(b"") == DIGEST


def test_a_child_is_refused_a_busy_device_and_can_close_it(dev):
    inside, finish = threading.Event(), threading.Event()

    class Slow:
        def read(self, size):
            inside.set()
            finish.wait()
            return b""

    def child():
        with pytest.raises(DeviceError, match="fork"):
            dev.hash(b"")
        dev.close()
        return b"closed"

    thread = threading.Thread(target=dev.hash, args=[Slow()])
    thread.start()
    inside.wait()
    try:
        assert in_child(child) == b"closed"
    finally:
        finish.set()
        thread.join()
    assert dev.hash(b"") == DIGEST
