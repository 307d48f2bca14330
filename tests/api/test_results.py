"""Right answers: the official vectors, the oracle, and the values of known faults in other implementations."""

import io
import random

import ascon_hls
import pytest
from ascon_hls import Encrypt, Hash, InvalidTag, Mac
from ascon_hls.api import kat
from ascon_hls.config import AEAD_VARIANTS, VARIANTS
from ascon_hls.spec.variants import key_size
from hypothesis import given
from hypothesis import strategies as st
from support import expected, needs_shared, plain, random_job, random_jobs, vector_files

KEY = bytes(range(16))
NONCE = bytes(range(16, 32))


def checks_of(path):
    return [check for case in kat.read(path).cases for check in case.checks]


@needs_shared()
@pytest.mark.parametrize("path", vector_files(), ids=lambda path: path.name)
def test_official_vectors(sim, path):
    jobs, results = zip(*checks_of(path), strict=True)
    assert plain(sim.run(jobs, allow_repeated_nonces=True)) == list(results)


@needs_shared()
def test_every_official_case_is_read():
    cases = [case for path in vector_files() for case in kat.read(path).cases]
    assert len(cases) == 4228 + 9434 + 420
    assert sum(result is None for case in cases for _, result in case.checks) == 60


@needs_shared()
@pytest.mark.parametrize("path", [p for p in vector_files() if p.parent.name != "v1.2"], ids=lambda path: path.name)
def test_the_reference_agrees_with_the_official_vectors(path):
    for job, result in random.Random(1).sample(checks_of(path), 6 if path.parent.name == "acvp" else 40):
        assert expected(job) == result


@pytest.mark.parametrize("variant", VARIANTS)
def test_random_jobs_match_the_oracle(sim, variant):
    rng = random.Random(variant)
    jobs = [random_job(rng, variant, 200) for _ in range(40)]
    assert plain(sim.run(jobs)) == [expected(job) for job in jobs]


@given(st.sampled_from(AEAD_VARIANTS), st.binary(min_size=36, max_size=36), st.binary(), st.binary(), st.data())
def test_encryption_is_undone_and_any_flipped_bit_is_caught(sim, variant, secrets, associated, message, data):
    key, nonce = secrets[: key_size(variant)], secrets[20:]
    sealed = sim.encrypt(key, nonce, associated, message, variant)
    assert sealed == expected(Encrypt(key, nonce, associated, message, variant))
    assert sim.decrypt(key, nonce, associated, sealed, variant) == message

    parts = [bytearray(part) for part in (key, nonce, associated, sealed)]
    part = data.draw(st.sampled_from([part for part in parts if part]))
    part[data.draw(st.integers(0, len(part) - 1))] ^= 1 << data.draw(st.integers(0, 7))
    with pytest.raises(InvalidTag):
        sim.decrypt(*parts, variant)


@given(st.sampled_from(["Ascon-XOF128", "Ascon-CXOF128", "Ascon-Xof", "Ascon-Xofa"]), st.binary(), st.integers(1, 99))
def test_a_shorter_xof_output_is_a_prefix(sim, variant, message, length):
    assert sim.hash(message, variant, length) == expected(Hash(message, variant, 100))[:length]


@pytest.mark.parametrize(
    ("job", "result"),
    [
        (Encrypt(KEY, NONCE, b"\x30", b"\x20"), "962B8016836C75A7D86866588CA245D886"),
        (Encrypt(KEY, NONCE, bytes(range(0x30, 0x40)), b""), "E4230CDB8330EE9DC0CFD7C7B346E6DC"),
        (
            Encrypt(bytes(range(20)), KEY, KEY[:6], KEY[:6], "Ascon-80pq"),
            "4DDBF0C5CF0D2C5C6710B78163D28306C51C4980C26D",
        ),
    ],
)
def test_known_answers(sim, job, result):
    assert sim.run([job]) == [expected(job)] == [bytes.fromhex(result)]


@pytest.mark.parametrize("config", ["all", "line-rate", "nist,interleave=2", "nist,interleave=4", "masked2", "ti"])
def test_the_size_of_the_buffers_changes_nothing(config):
    jobs = random_jobs(config, 40, seed=2, max_length=700)
    wanted = [expected(job) for job in jobs]
    for size in (512, 529, 1000, 4096, 16383):
        with ascon_hls.open("sim", config, buffer_size=size, stalls=ascon_hls.Stalls(size)) as device:
            assert plain(device.run(jobs)) == wanted


def test_messages_around_the_limit_of_a_14_bit_dma(sim):
    jobs = [Encrypt(KEY, NONCE, b"", bytes(size)) for size in range(16383 - 130, 16386)]
    with ascon_hls.open(buffer_size=16383) as device:
        assert [device.run([job])[0] for job in jobs] == sim.run(jobs, allow_repeated_nonces=True)


def test_messages_longer_than_a_frame(sim):
    data = random.Random(3).randbytes(65536 + 17)
    jobs = [Encrypt(KEY, NONCE, data[:65536], data), Hash(data[:32768], "Ascon-XOF128", 32769)]
    wanted = [expected(job) for job in jobs]
    assert sim.run(jobs) == wanted
    assert sim.mac(KEY, data) == expected(Mac(KEY, data))
    with ascon_hls.open("sim", "nist,interleave=8") as device:
        assert device.run(jobs * 5, allow_repeated_nonces=True) == wanted * 5


def test_a_batch_is_spread_over_the_slots():
    jobs = [Encrypt(KEY, index.to_bytes(16, "little"), b"", bytes(1536)) for index in range(16)]
    with ascon_hls.open("sim", "line-rate") as device:
        start = device.cycles
        together = device.run(jobs)
        middle = device.cycles
        assert [device.run([job])[0] for job in jobs] == together
        assert 6 * (middle - start) < device.cycles - middle


def test_streams_and_whole_jobs_share_a_batch():
    data = bytes(range(200))
    with ascon_hls.open("sim", "nist,interleave=4", buffer_size=2048) as device:
        jobs = [Hash(io.BytesIO(data) if index % 3 == 1 else data) for index in range(12)]
        assert device.run(jobs) == [expected(Hash(data))] * 12


@pytest.mark.parametrize("size", [65519, 65520, 65535, 65536])
def test_a_job_in_memory_matches_a_stream_where_a_frame_fills_up(sim, size):
    key, data = bytes(range(16)), random.Random(size).randbytes(size)
    sealed = sim.encrypt(key, key, data, data)
    assert sim.run([Encrypt(key, key, io.BytesIO(data), data)]) == [sealed]
    assert sim.decrypt(key, key, data, sealed) == data
