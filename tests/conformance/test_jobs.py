"""Single calls and batches: right results, and bad arguments that are named before anything is sent."""

import io

import ascon_hls
import pytest
from ascon_hls import Decrypt, Encrypt, Hash, InvalidTag, Stalls
from ascon_hls.config import parse
from conformance.cores import CORES, KEY, NONCE, noise
from support import expected, plain, random_jobs


def test_the_core_reports_its_build(core, dev):
    assert (dev.engine, dev.config) == (core.engine, parse(core.config))


def test_random_jobs_match_the_oracle(cipher):
    slow = cipher.config.datapath == "serial"
    jobs = random_jobs(cipher.config, 10 if slow else 42, seed=1) + random_jobs(cipher.config, 4, max_length=900)
    assert plain(cipher.run(jobs)) == list(map(expected, jobs))


@pytest.mark.parametrize("config", [core.config for core in CORES if core.engine == "rtl"])
def test_sim_and_rtl_take_the_same_clocks_under_stalls(config):
    jobs, clocks = random_jobs(config, 28, seed=4), []
    for engine in ("sim", "rtl"):
        with ascon_hls.open(engine, config, stalls=Stalls(3)) as device:
            assert plain(device.run(jobs)) == list(map(expected, jobs))
            clocks.append(device.cycles)
    assert clocks[0] == clocks[1] > 0


def test_every_length_around_a_word_a_block_and_a_buffer(dev, sim):
    for size in (*range(20), 31, 32, 33, *range(200, 260, 7), *range(400, 520, 13), 1537):
        arguments = KEY, NONCE, bytes(size * 7 % 223)
        message, taglength = bytes(noise(size)), 4 + size % 13
        sealed = dev.encrypt(*arguments, message, taglength=taglength)
        assert sealed == sim.encrypt(*arguments, message)[: size + taglength]
        assert dev.decrypt(*arguments, sealed, taglength=taglength) == message


@pytest.mark.parametrize("taglength", [4, 5, 16])
def test_every_bit_of_a_tag_counts(dev, taglength):
    sealed = int.from_bytes(dev.encrypt(KEY, NONCE, b"", b"text", taglength=taglength), "little")
    size = 4 + taglength
    texts = [(sealed ^ flip).to_bytes(size, "little") for flip in (0, *(1 << bit for bit in range(32, 8 * size)))]
    results = dev.run([Decrypt(KEY, NONCE, b"", text, taglength=taglength) for text in texts])
    assert plain(results) == [b"text"] + [None] * 8 * taglength


@pytest.mark.parametrize("header", [b"", b"x" * 40])
def test_a_ciphertext_shorter_than_its_tag_fails_alone(cipher, header):
    tag = cipher.encrypt(KEY, NONCE, header, b"")
    jobs = [Decrypt(KEY, NONCE, header, tag[:size]) for size in (0, 15, 16, 1)]
    assert plain(cipher.run(jobs)) == [None, None, b"", None]
    with pytest.raises(InvalidTag):
        cipher.decrypt(KEY, NONCE, header, tag[:15])


def test_long_digests_and_the_longest_customization(dev):
    job = Hash(bytes(noise(700)), "Ascon-CXOF128", 1027, bytes(range(256)))
    assert dev.run([job]) == [expected(job)]


@pytest.mark.parametrize(
    ("job", "error", "message"),
    [
        (Encrypt(b"key", NONCE, b"", b""), ValueError, "needs a key of 16 bytes, not 3"),
        (Encrypt(KEY, NONCE, b"", "text"), TypeError, "plaintext must be bytes-like"),
        (Encrypt(KEY, NONCE, b"", io.BytesIO()), TypeError, "plaintext must be bytes-like"),
        (Hash(b"", "Ascon-CXOF128", customization=bytes(257)), ValueError, "at most 256 bytes, not 257"),
    ],
)
def test_a_bad_job_is_named_before_anything_is_sent(dev, job, error, message):
    before = dev.cycles
    with pytest.raises(error, match=f"^job 1: .*{message}"):
        dev.run([Hash(b"first"), job])
    assert dev.run([]) == []
    assert dev.cycles == before


def test_a_closed_device(dev):
    dev.hash(b"")
    dev.close()
    cycles = dev.cycles
    dev.close()
    assert dev.cycles == cycles > 0
    for call in (lambda: dev.hash(b""), lambda: dev.allocate(1, 1), lambda: dev.hash_many([b""])):
        with pytest.raises(ValueError, match="closed"):
            call()
