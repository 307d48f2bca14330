"""Opening a device, and the commands that check it."""

import fcntl
import json

import pytest
from ascon_hls.config import parse
from host.builds import XRT_HEADERS, run
from host.xclbin import MOVERS, write_xclbin
from support import ROOT


def refusal(app, **options):
    done = app("hash", "key", code=1, **options)
    assert done.stdout == b""
    return done.stderr


def test_a_missing_device_is_named(app):
    assert "no device 0" in refusal(app, env={"ASCON_TEST_BOARD": "absent"})
    assert "no device 3" in app("hash", "--device", 3, code=1).stderr


def test_a_host_in_another_process_is_turned_away_whatever_xrt_allows(app, tmp_path):
    here = {"ASCON_HLS_LOCK_DIR": tmp_path}
    app("hash", "key", env=here)
    with (tmp_path / "ascon-hls-device0.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        assert "device 0 is in use by another host" in refusal(app, env=here)
    app("hash", "key", env=here)
    assert "cannot lock gone/" in refusal(app, env={"ASCON_HLS_LOCK_DIR": "gone"})


@pytest.mark.usefixtures("sanitized")
@pytest.mark.parametrize(("minor", "has_contexts"), [(18, False), (20, False), (22, False), (23, True)])
def test_hardware_contexts_are_used_only_where_they_are_exclusive(tmp_path, minor, has_contexts):
    (tmp_path / "version.h").write_text((XRT_HEADERS / "version.h").read_text().replace("(2, 13)", f"(2, {minor})"))
    (tmp_path / "xrt").mkdir()
    (tmp_path / "xrt" / "xrt_hw_context.h").touch()
    host = ROOT / "host"
    folders = [f"-I{path}" for path in (tmp_path, XRT_HEADERS, host, host / "include")]
    source = run("g++", "-std=c++17", "-E", *folders, host / "transport/xrt/board.cpp").stdout.decode()
    assert ("Design::access_mode::exclusive" in source) == has_contexts
    assert ("xrt::kernel::cu_access_mode::exclusive" in source) != has_contexts


def test_a_missing_xclbin_is_named(app):
    assert "cannot read the xclbin gone.xclbin: No such file" in refusal(app, design="gone.xclbin")


def test_another_kind_of_file_is_named(app):
    assert "key is not an xclbin" in refusal(app, design="key")


@pytest.mark.parametrize("size", [20, 1000])
def test_a_cut_xclbin_is_named(app, xclbin, tmp_path, size):
    (tmp_path / "cut.xclbin").write_bytes(xclbin().read_bytes()[:size])
    assert "cut.xclbin is cut short" in refusal(app, design="cut.xclbin")


def test_an_xclbin_with_other_kernels_is_named(app, model):
    write_xclbin("vadd.xclbin", model("all"), kernels={"vadd": MOVERS["ascon_mm2s"]})
    assert "vadd.xclbin is not an ascon-hls design" in refusal(app, design="vadd.xclbin")


def test_an_xclbin_for_another_platform_is_named(app, model):
    write_xclbin("zcu104.xclbin", model("all"), platform="zcu104")
    assert "refuses zcu104.xclbin: it is for another platform" in refusal(app, design="zcu104.xclbin")


def test_a_silent_core_is_named(app):
    done = app("self-test", "--timeout", 0.1, env={"ASCON_TEST_BOARD": "stalled"}, code=1)
    assert "holds no working Ascon core: TIMEOUT" in done.stderr


def test_a_variant_that_the_core_lacks_is_named(app, xclbin):
    assert "Ascon-Hash256" in refusal(app, design=xclbin("compact"))


def test_a_host_without_xrt_does_not_fall_back_on_simulation(without_xrt, xclbin):
    assert "built without XRT" in run(without_xrt / "ascon-host", "self-test", "--xclbin", xclbin(), code=1).stderr


@pytest.mark.parametrize("config", ["all", "line-rate"])
def test_self_test_covers_the_cores_variants(app, xclbin, config):
    *checks, summary = app("self-test", design=xclbin(config)).stdout.decode().splitlines()
    assert [line.rsplit(maxsplit=1) for line in checks] == [
        [name, "ok"] for name in (*parse(config).algorithms, "long message")
    ]
    assert summary == "self-test passed through XRT"


def test_self_test_fails_on_a_core_that_computes_wrongly(app):
    output = app("self-test", env={"ASCON_TEST_BOARD": "miscomputing"}, code=1).stdout.decode()
    assert " ok" not in output
    assert output.endswith("self-test FAILED through XRT\n")


def test_another_model_can_be_simulated(without_xrt, model):
    output = run(without_xrt / "ascon-host", "self-test", "--model", model("masked1")).stdout
    assert b"Hash" not in output
    assert output.endswith(b"self-test passed in simulation\n")
    assert "cannot load the model" in run(without_xrt / "ascon-host", "self-test", "--model", "gone", code=1).stderr


@pytest.mark.parametrize("zero_filled", [False, True])
@pytest.mark.parametrize("kept", [0, 0.001, 0.3, 0.99])
def test_a_damaged_model_is_named(without_xrt, tmp_path, kept, zero_filled):
    whole = (without_xrt / "liball.so").read_bytes()
    (tmp_path / "cut.so").write_bytes(whole[: int(kept * len(whole))].ljust(len(whole) * zero_filled, b"\0"))
    assert "cut.so" in run(without_xrt / "ascon-host", "self-test", "--model", tmp_path / "cut.so", code=1).stderr


@pytest.mark.parametrize(("command", "shown"), [((), "self-test"), (("hash",), "--length BYTES")])
def test_help(without_xrt, command, shown):
    assert shown in run(without_xrt / "ascon-host", *command, "--help").stdout.decode()


def test_bench_says_what_it_timed(without_xrt):
    report = json.loads(run(without_xrt / "ascon-host", "bench", "--json", "--seconds", 0.001).stdout)
    assert report["simulated"] is True
    assert {row["variant"] for row in report["results"]} == {"Ascon-AEAD128", "Ascon-Hash256"}
    for row in report["results"]:
        assert row["mbit_per_s"] == pytest.approx(8e-6 * row["message_bytes"] * row["batch"] / row["seconds"], 1e-4)


@pytest.mark.parametrize(
    "arguments",
    [("--timeout", "0"), ("--timeout", "nan"), ("--length", "-1"), ("--variant", "sha256"), ("--model", "both")],
)
def test_wrong_usage_exits_with_2(app, arguments):
    assert arguments[0] in app("hash", *arguments, code=2).stderr
