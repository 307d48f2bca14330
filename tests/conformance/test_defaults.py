"""With no option set, no call repeats a nonce, seals other bytes than it was given, or goes on after it has ended."""

import asyncio
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from ascon_hls import Decrypt, Encrypt, Hash, InvalidTag, Packets, borrow
from conformance.cores import KEY, NONCE, listed, noise, sealed_by_oracle
from support import expected


def counters(count):
    return np.arange(2 * count, dtype=np.uint64).view(np.uint8).reshape(count, 16)


def with_twin(rows, first, second):
    rows[second] = rows[first]
    return rows


REPEATS = {
    "a counter that wraps": (KEY, counters(256)[np.arange(300) % 256], "0 and 256"),
    "far apart": (KEY, with_twin(noise(50_000, 16), 17, 49_999), "17 and 49999"),
    "two keys in turn": (noise(2, 16)[np.arange(9) % 2], np.zeros((9, 16), np.uint8), "0 and 2"),
    "one for all": (listed(with_twin(noise(9, 16), 3, 8)), NONCE, "3 and 8"),
    "a list": (KEY, listed(with_twin(noise(9, 16), 1, 5)), "1 and 5"),
}


@pytest.mark.parametrize(("keys", "nonces", "where"), REPEATS.values(), ids=REPEATS)
def test_a_repeated_nonce_in_an_array_is_refused_before_anything_is_sent(dev, keys, nonces, where):
    count, before = len(keys if nonces is NONCE else nonces), dev.cycles
    out = np.ones((count, 17), np.uint8)
    with pytest.raises(ValueError, match=f"rows {where} have the same key and nonce"):
        dev.encrypt_many(keys, nonces, None, noise(count, 1), out)
    assert dev.cycles == before
    assert out.all()


def test_a_repeated_nonce_in_a_batch_is_refused_unless_it_is_allowed(dev):
    masked = bytes(a ^ b for a, b in zip(NONCE, KEY, strict=True))
    first = Encrypt(KEY, NONCE, None, b"a")
    for twin in (
        Encrypt(bytearray(KEY), NONCE, b"h", b"b", taglength=8),
        Encrypt(KEY, masked, None, b"b", noncemask=KEY),
    ):
        jobs = [first, Hash(b""), Decrypt(KEY, NONCE, None, expected(first)), Encrypt(NONCE, NONCE, None, b""), twin]
        for run in (dev.run, lambda jobs: asyncio.run(dev.run_async(iter(jobs)))):
            with pytest.raises(ValueError, match="jobs 0 and 4 have the same key and nonce"):
                run(jobs)
        assert dev.run(jobs[:4]) == dev.run(jobs, allow_repeated_nonces=True)[:4] == list(map(expected, jobs[:4]))
    sealed = dev.encrypt_many(KEY, NONCE, None, noise(3, 5), allow_repeated_nonces=True)
    assert listed(sealed) == sealed_by_oracle(KEY, NONCE, None, noise(3, 5))


@pytest.mark.parametrize("nonces", [counters(60_000), noise(60_000, 16)], ids=["counted", "drawn"])
def test_nonces_that_differ_are_never_taken_for_a_repeat(sim, nonces):
    assert len(sim.encrypt_many(KEY, nonces, None, noise(60_000, 0))) == 60_000


def test_an_overlong_ciphertext_fails_alone(dev):
    sealed = dev.encrypt(KEY, NONCE, None, b"abc")
    texts = [sealed, bytes(noise(3000)), sealed]
    out = dev.allocate(3, [3, 2984, 3])
    out[1][:] = 1
    opened, ok = dev.decrypt_many(KEY, NONCE, None, texts, out)
    assert (opened.to_list(), ok.tolist()) == ([b"abc", bytes(2984), b"abc"], [True, False, True])
    results = dev.run(Decrypt(KEY, NONCE, None, text) for text in texts)
    assert list(filter(None, results)) == [b"abc", b"abc"]


def test_a_bad_argument_in_any_row_leaves_the_output_untouched(dev):
    out = np.full((2, 32), 9, np.uint8)
    with pytest.raises(ValueError, match=r"row 1: .*at most 256 bytes, not 257"):
        dev.hash_many([b"b" * 1500, b"a"], "Ascon-CXOF128", 32, [b"", b"z" * 257], out)
    assert (out == 9).all()


def test_a_failure_in_a_list_is_false_until_it_is_raised(sim):
    def reraise():
        raise failure

    (failure,) = sim.run([Decrypt(KEY, NONCE, None, bytes(16))])
    assert isinstance(failure, InvalidTag)
    assert not failure
    with ThreadPoolExecutor(1) as pool, pytest.raises(InvalidTag):
        pool.submit(reraise).result()


def test_jobs_and_coroutines_own_a_large_buffer_unless_they_borrow_it(sim):
    def first_bytes(wrap):
        frame = np.zeros((1100, 1024), np.uint8)
        job, single = Encrypt(KEY, NONCE, None, wrap(frame)), sim.seal_async(KEY, wrap(frame))
        many = sim.seal_many_async(KEY, wrap(frame))
        mixed = sim.seal_many_async(KEY, wrap(Packets(frame.reshape(-1), [frame.size])))
        frame[:] = 1
        rows = (sim.unseal_many(KEY, asyncio.run(call))[0][0][0] for call in (many, mixed))
        return {sim.decrypt(KEY, NONCE, None, *sim.run([job]))[0], sim.unseal(KEY, asyncio.run(single))[0], *rows}

    assert first_bytes(lambda data: data) == {0}
    assert first_bytes(borrow) == {1}


def test_when_a_cancelled_call_returns_it_is_over(dev):
    sealed = np.broadcast_to(noise(2016), (20_000, 2016))
    out = np.ones((20_000, 2000), np.uint8)

    async def main():
        task = asyncio.ensure_future(dev.decrypt_many_async(KEY, NONCE, None, borrow(sealed), out))
        while out[0].all():
            await asyncio.sleep(0.001)
        task.cancel()
        await asyncio.sleep(0)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        assert not out.any()
        out[:] = 1
        return await dev.hash_async(b"")

    assert asyncio.run(main()) == expected(Hash(b""))
    assert out.all()


def test_a_silent_pipe_does_not_hold_up_a_cancellation(sim, tmp_path):
    reading, writing = os.pipe()
    started = threading.Event()

    class Pipe:
        def read(self, size):
            started.set()
            return os.read(reading, size)

    async def main():
        task = asyncio.ensure_future(sim.stream_async(Hash(Pipe()), tmp_path / "out"))
        while not started.is_set():
            await asyncio.sleep(0.001)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        os.close(writing)
        await sim.hash_async(b"")

    asyncio.run(main())
    os.close(reading)
    assert not list(tmp_path.iterdir())
