"""The peripheral gives the oracle's results through the ordinary calls."""

import ascon_hls
import pytest
from ascon_hls import Stalls
from ascon_hls.config import ConfigError, parse
from ascon_hls.spec.fronts import MMIO
from support import oracle
from support.random_jobs import random_jobs

EVERYTHING = "mmio,algorithms=nist"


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
