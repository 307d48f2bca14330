"""The library and the program on a packet engine, through the real libxrt_coreutil and the test driver."""

import pytest
from ascon_hls.rtl.verilate import rtl_model
from host.xclbin import PACKET_MOVERS, write_packet_xclbin, write_xclbin
from support import expected, random_jobs

NIST = "packet8,algorithms=nist"


@pytest.mark.parametrize(
    ("suite", "config"),
    [("PacketBoard", NIST), ("PacketBoard", "packet"), ("DeadEngine", NIST), ("LaterEngine", NIST)],
)
def test_googletest_suite(sanitized, on_board, xclbin, suite, config):
    done = on_board(
        sanitized / "tests" / "library_test", f"--gtest_filter={suite}.*", env={"ASCON_TEST_XCLBIN": xclbin(config)}
    )
    assert f"[       OK ] {suite}.".encode() in done.stdout


def test_random_jobs(run_jobs, xclbin):
    jobs = random_jobs(NIST, 120, seed=5, max_length=900)
    assert run_jobs(xclbin(NIST), jobs, 512) == [expected(job) for job in jobs]


def test_the_lowered_verilog_between_the_movers(run_jobs, tmp_path):
    jobs = random_jobs("packet", 20)
    design = write_packet_xclbin(tmp_path / "rtl.xclbin", rtl_model("packet"))
    assert run_jobs(design, jobs) == [expected(job) for job in jobs]


def test_the_self_test_tells_a_good_engine_from_a_bad_one(app, xclbin):
    assert app("self-test", design=xclbin(NIST)).stdout.endswith(b"self-test passed through XRT\n")
    done = app("self-test", design=xclbin("packet"), env={"ASCON_TEST_BOARD": "miscomputing"}, code=1)
    assert b" ok" not in done.stdout
    assert done.stdout.endswith(b"self-test FAILED through XRT\n")


def test_a_silent_engine_is_named(app, xclbin):
    done = app("self-test", "--timeout", 0.1, design=xclbin(NIST), env={"ASCON_TEST_BOARD": "stalled"}, code=1)
    assert "holds no working Ascon core: TIMEOUT" in done.stderr


def test_movers_on_different_memory_ports_are_refused(app, model):
    write_xclbin("split.xclbin", model(NIST), PACKET_MOVERS)
    assert "on different memory ports" in app("self-test", design="split.xclbin", code=1).stderr
