"""The kernel behaves the same natively, as lowered Verilog, and built against AMD's own headers."""

import importlib.metadata

import pytest
from ascon_hls import Stalls
from ascon_hls._host import Model
from ascon_hls.config import parse, presets_of
from ascon_hls.rtl.verilate import rtl_model
from ascon_hls.toolchain import sources
from ascon_hls.toolchain.models import native_model
from rtl.benches import STANDIN, run_natively, start
from support.oracle import expected, plain
from support.random_jobs import random_jobs
from support.tap import Tap


def record(config, count):
    """The transfers that open a device and run a batch correctly."""
    tap, jobs = Tap(config), random_jobs(config, count, seed=3, max_length=50)
    with tap.open(1 << 20) as device:
        assert plain(device.run(jobs)) == [expected(job) for job in jobs]
        return list(zip(tap.sent(), tap.sent("output"), strict=True))


def handshakes(library, stalls, transfers):
    """The clock of every beat on either port."""
    model, events = Model(library), []
    model.set_stalls(stalls)
    for request, reply in transfers:
        start(model, request, len(reply))
        moved, done = (0, 0), False
        while not done:
            done = model.run(1)
            if moved != (moved := (model.moved("input"), model.moved("output"))):
                events.append((model.clocks, *moved))
            assert model.clocks < 1_000_000
        assert model.passed("output") == reply
    return events


@pytest.mark.parametrize("config", presets_of("frames"))
def test_sim_and_rtl_agree_clock_for_clock(config):
    transfers = record(config, 3 if presets_of("frames")[config].partition > 8 else 28)
    seen = []
    for stalls in (Stalls(0, 0, 0), Stalls(1, 40, 40), Stalls(2, 0, 95)):
        seen.append(handshakes(native_model(config), stalls, transfers))
        assert handshakes(rtl_model(config), stalls, transfers) == seen[-1]
    assert seen[0] != seen[1] != seen[2]


def test_the_top_runs_with_amds_headers(tmp_path):
    amd = importlib.metadata.distribution("hls4ml").locate_file("hls4ml/templates/vivado/ap_types")
    assert all((amd / name).is_file() for name in ("ap_int.h", "hls_stream.h"))
    (tmp_path / "ascon_config.hpp").write_text(parse("all").header())
    request, reply = record("all", 56)[-1]
    # hls4ml has no ap_axi_sdata.h, so that one is the stand-in, over AMD's ap_uint.
    include = [amd, STANDIN, sources.root() / "hls", tmp_path]
    assert (
        run_natively(tmp_path, sources.root() / "kernels/frames/ascon_core.cpp", "ascon_core", include, request)
        == reply
    )
