"""The peripheral gives the oracle's results through the ordinary calls."""

import io

import ascon_hls
import pytest
from ascon_hls import Stalls
from ascon_hls.config import ConfigError, parse
from ascon_hls.spec.fronts import MMIO
from support import oracle
from support.random_jobs import random_jobs

KEY, NONCE = bytes(range(16)), bytes(range(16, 32))
EVERYTHING = "mmio,algorithms=nist"


@pytest.fixture(scope="module")
def dev():
    with ascon_hls.open("sim", EVERYTHING, buffer_size=512) as device:
        yield device


@pytest.mark.parametrize("config", sorted({*MMIO.presets, *MMIO.linted, EVERYTHING}))
def test_random_jobs_give_the_oracles_results_in_as_many_clocks_as_the_verilog(config):
    jobs = random_jobs(parse(config), 200 if parse(config).datapath == "implied" else 30)
    clocks = []
    for engine in ("sim", "rtl"):
        with ascon_hls.open(engine, config, stalls=Stalls(3)) as device:
            assert device.config == parse(config)
            assert oracle.plain(device.run(jobs)) == [oracle.expected(job) for job in jobs]
            clocks.append(device.cycles)
    assert clocks[0] == clocks[1]


@pytest.mark.parametrize("taglength", [4, 7, 12, 15, 16])
def test_every_length_around_a_word_a_block_and_the_buffer(dev, sim, taglength):
    for size in (*range(36), *range(490, 520), 1024, 1537):
        arguments = KEY, NONCE, bytes(size * 7 % 523), bytes(range(256)) * 7
        job = ascon_hls.Encrypt(*arguments[:3], arguments[3][:size], taglength=taglength)
        (sealed,) = dev.run([job])
        assert [sealed] == sim.run([job])
        assert dev.run([ascon_hls.Decrypt(*arguments[:3], sealed, taglength=taglength)]) == [job.plaintext]


def test_every_bit_of_a_tag_counts(dev):
    for taglength in (5, 16):
        sealed = dev.encrypt(KEY, NONCE, b"", b"text", taglength=taglength)
        for bit in range(32, 8 * len(sealed)):
            forged = (int.from_bytes(sealed, "little") ^ 1 << bit).to_bytes(len(sealed), "little")
            with pytest.raises(ascon_hls.InvalidTag):
                dev.decrypt(KEY, NONCE, b"", forged, taglength=taglength)


def test_a_ciphertext_shorter_than_its_tag_fails_and_the_next_job_is_right(dev, sim):
    with pytest.raises(ascon_hls.InvalidTag):
        dev.decrypt(KEY, NONCE, b"", bytes(15))
    assert dev.hash(b"abc") == sim.hash(b"abc")


def test_files_long_digests_and_the_longest_customization(dev, sim):
    data = bytes(range(256)) * 9
    assert dev.hash(io.BytesIO(data)) == sim.hash(data)
    options = {"variant": "Ascon-CXOF128", "hashlength": 1027, "customization": data[:256]}
    assert dev.hash(data, **options) == sim.hash(data, **options)
    assert dev.encrypt(KEY, NONCE, io.BytesIO(data), b"x") == sim.encrypt(KEY, NONCE, data, b"x")


def test_a_file_that_fails_leaves_the_core_ready_for_the_next_job(dev, sim):
    class Broken(io.BytesIO):
        def read(self, size):
            if self.tell():
                raise OSError("the disk is gone")
            return super().read(size)

    with pytest.raises(OSError, match="disk is gone"):
        dev.encrypt(KEY, NONCE, Broken(bytes(2000)), b"")
    assert dev.encrypt(KEY, NONCE, b"a", b"b") == sim.encrypt(KEY, NONCE, b"a", b"b")


def test_bad_arguments_get_the_errors_of_every_other_core(dev):
    with pytest.raises(ValueError, match="needs a key of 16 bytes, not 3"):
        dev.encrypt(b"key", NONCE, b"", b"")
    with pytest.raises(ValueError, match="Ascon-128 is not in this build"):
        dev.encrypt(KEY, NONCE, b"", b"", variant="Ascon-128")
    with pytest.raises(TypeError, match="plaintext must be bytes-like"):
        dev.encrypt(KEY, NONCE, b"", "text")


def test_a_bus_that_never_moves_times_out():
    with pytest.raises(ascon_hls.DeviceTimeout, match="has not made an access"):
        ascon_hls.open("sim", EVERYTHING, stalls=Stalls(0, 100, 0))


@pytest.mark.parametrize(
    ("config", "reason"),
    [
        ("mmio,algorithms=all", "the front end mmio covers"),
        ("mmio,unroll=2", "has no parameter unroll"),
        ("mmio,bus=ahb", "ahb"),
        ("compact,bus=axi-lite", "has no parameter bus"),
    ],
)
def test_an_illegal_configuration_is_refused_with_its_reason(config, reason):
    with pytest.raises(ConfigError, match=reason):
        parse(config)
