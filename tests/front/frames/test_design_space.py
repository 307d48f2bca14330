"""Every datapath gives the oracle's results, through the codec and under random stalls."""

import ascon_hls
import pytest
from ascon_hls import Encrypt, Stalls
from ascon_hls.api import kat
from ascon_hls.config import INTERLEAVES, PARTITIONS, parse
from support import SHARED, expected, needs_shared, plain, random_jobs, slow

UNROLLED = ["all,unroll=2", "nist,unroll=4"]
OTHER_UNROLLED = [
    *(f"compact,algorithms=128+80pq+Mac,unroll={unroll}" for unroll in (3, 6)),
    "compact,algorithms=Hash256+CXOF128,unroll=12",
]
SLICED = [f"all,partition={partition}" for partition in PARTITIONS[1:]]
RINGS = [f"nist,interleave={interleave}" for interleave in INTERLEAVES[1:]]
RINGS += ["masked1,interleave=2", "masked2,interleave=2"]
MASKED = [
    "masked1,algorithms=aead",
    "masked2,algorithms=aead,partition=8",
    "masked1,order=3",
    "masked1,partition=64",
    "masked1,leveled",
    "leveled1,algorithms=aead",
    "leveled1,gadget",
    "leveled1,gadget,order=2",
    "masked1,guards,algorithms=aead",
    "leveled1,guards,algorithms=aead",
    "ti,algorithms=aead",
]
HIGH_ORDER = [
    "masked1,order=4",
    "masked1,order=5",
    "leveled1,gadget,order=3,partition=4",
    "masked2,guards,algorithms=aead",
]
ON_RTL = [*UNROLLED, "all,partition=2", "nist,interleave=4", "leveled1,gadget", "masked1,guards"]


def check(engine, config, count, max_length):
    jobs = random_jobs(config, count, seed=len(config), max_length=max_length)
    stalls = Stalls(seed=count, input_percent=25, output_percent=40)
    # Small buffers make batches and single jobs span transfers.
    with ascon_hls.open(engine, config, stalls=stalls, buffer_size=2048) as device:
        assert device.config == parse(config)
        assert plain(device.run(jobs)) == [expected(job) for job in jobs]


@pytest.mark.parametrize("config", UNROLLED + OTHER_UNROLLED + SLICED + RINGS + MASKED + slow(HIGH_ORDER))
def test_on_sim(config):
    check("sim", config, 56, 150)


@pytest.mark.parametrize("config", ON_RTL + slow([*OTHER_UNROLLED, "all,partition=16"]))
def test_on_rtl(config):
    check("rtl", config, 28, 50)


@pytest.mark.parametrize("config", RINGS)
def test_a_ring_takes_any_mix_of_lengths(config):
    with ascon_hls.open("sim", config, stalls=Stalls(seed=1)) as device:
        for count in (1, 2, 3, 7, 8, 9, 17):
            jobs = random_jobs(config, count, seed=count, max_length=40)
            jobs.insert(count // 2, Encrypt(bytes(16), bytes([count]) * 16, b"", bytes(200 * count)))
            assert plain(device.run(jobs)) == [expected(job) for job in jobs]


@needs_shared()
@pytest.mark.parametrize(
    ("engine", "stride"), [("sim", 1), ("rtl", 37), pytest.param("rtl", 1, marks=pytest.mark.slow)]
)
@pytest.mark.parametrize("config", ["masked1", "masked2", "leveled1", "leveled1,gadget", "masked1,guards", "ti"])
def test_masked_cores_give_the_official_vectors(config, engine, stride):
    cases = kat.read(SHARED / "vectors/sp800-232/ascon-aead128.txt").cases[::stride]
    jobs, results = zip(*(check for case in cases for check in case.checks), strict=True)
    with ascon_hls.open(engine, config) as device:
        assert device.run(jobs, allow_repeated_nonces=True) == list(results)
