"""A job holds the values that it was made from, whatever becomes of the caller's buffers."""

import array
import asyncio
import ctypes
import io

import numpy as np
import pytest
from ascon_hls import Decrypt, Encrypt, Hash, InvalidTag, Mac
from support import expected

KEY = bytes(range(16))
NONCE = bytes(range(16, 32))
MAKERS = {
    "nonce": lambda value: Encrypt(KEY, value, b"", b"text"),
    "key": lambda value: Encrypt(value, NONCE, b"", b"text"),
    "mask": lambda value: Encrypt(KEY, NONCE, b"", b"text", noncemask=value),
    "associated data": lambda value: Encrypt(KEY, NONCE, value, b"text"),
    "plaintext": lambda value: Encrypt(KEY, NONCE, b"", value),
    "message": Hash,
    "customization": lambda value: Hash(b"", "Ascon-CXOF128", customization=value),
    "mac key": lambda value: Mac(value, b"text"),
}
VIEWS = [lambda data: data, lambda data: memoryview(data).toreadonly(), lambda data: np.frombuffer(data, "u4")]


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("role", MAKERS)
def test_jobs_from_one_counter(sim, role, view):
    counter, jobs, wanted = bytearray(16), [], []
    for counter[15] in range(3):
        jobs.append(MAKERS[role](view(counter)))
        wanted.append(expected(MAKERS[role](bytes(counter))))
    assert sim.run(jobs, allow_repeated_nonces=True) == wanted


def test_coroutines_from_one_counter(sim):
    async def main():
        counter, calls = bytearray(16), []
        for counter[15] in range(3):
            calls += [
                sim.encrypt_async(KEY, counter, b"", b"text"),
                sim.encrypt_async(KEY, counter, None, plaintext=counter),
            ]
        return await asyncio.gather(*calls)

    nonces = [number.to_bytes(16, "big") for number in range(3)]
    jobs = [Encrypt(KEY, nonce, b"", message) for nonce in nonces for message in (b"text", nonce)]
    assert asyncio.run(main()) == [expected(job) for job in jobs]


def test_a_generator_may_refill_a_large_buffer(sim):
    buffer = bytearray((1 << 20) + 1)
    tags = sim.run(Mac(KEY, buffer) for buffer[0] in range(2))
    assert tags == [sim.mac(KEY, bytes([first]) + bytes(1 << 20)) for first in range(2)]


def test_a_copy_is_wiped_with_its_job_and_the_original_is_not():
    key, seen = bytearray(KEY), []
    job = Mac(key, b"")

    class Watched(type(job.key)):
        def __del__(self):
            super().__del__()
            seen.append(bytes(self))

    job.key.__class__ = Watched
    del job
    assert (seen, key) == ([bytes(16)], KEY)


def test_a_traceback_keeps_no_copy_of_the_key(sim):
    with pytest.raises(InvalidTag) as raised:
        sim.decrypt(bytearray(KEY), NONCE, b"", bytes(16))
    assert raised.traceback[-1].locals["job"].key == bytes(16)


def test_a_streamed_job_can_run_again(sim):
    job, output = Decrypt(bytearray(KEY), NONCE, b"", expected(Encrypt(KEY, NONCE, b"", b"ab"))), io.BytesIO()
    sim.stream(job, output)
    sim.stream(job, output)
    assert output.getvalue() == b"abab"


@pytest.mark.parametrize("role", MAKERS)
@pytest.mark.parametrize(
    "addresses",
    [
        np.array([b"a", b"b"], object),
        np.array([b"a", b"b", b"c", b"d"], object)[::2],
        np.zeros(1, [("count", "u8"), ("item", object)]),
        np.array(["a long text that lies elsewhere"], "T"),
        (ctypes.py_object * 2)(b"a", b"b"),
        (ctypes.c_char_p * 2)(b"a", b"b"),
    ],
)
def test_an_array_of_objects_is_refused(sim, role, addresses):
    with pytest.raises(TypeError, match="not an array of objects or pointers"):
        sim.run([MAKERS[role](addresses)])


@pytest.mark.parametrize("data", [np.ones(2, complex), np.ones(2, [("Oz", "u1"), ("P", "u2")]), array.array("d", [1])])
def test_an_array_of_numbers_is_its_bytes(sim, data):
    assert sim.hash(data) == expected(Hash(data.tobytes()))
