"""What all vendor builds share: bad input, missing tools, folders and time limits, and the sweep's functions."""

import psutil
import pytest
from ascon_hls.targets import amd as vendor
from ascon_hls.targets.amd.workspace import TimeLimit, workspace
from targets.amd import amd_tools
from targets.amd.amd_tools import call


@pytest.mark.parametrize(
    ("target", "variables", "message"),
    [
        ("overlay", {"board": "kv620"}, "choose from kv260, zcu104, ultra96v2"),
        ("overlay", {"config": "nsit"}, "did you mean nist?"),
        ("overlay", {"rtl": "yosys"}, "RTL must be vitis or open"),
        ("overlay", {"freq": "fast"}, "FREQ must be a number of MHz"),
        ("overlay", {"freq": "nan"}, "FREQ must be a number of MHz"),
        ("overlay", {"freq": "0"}, "from 10 to 333 MHz"),
        ("overlay", {"freq": "400"}, "from 10 to 333 MHz"),
        ("overlay", {"cosim": "yes"}, "COSIM must be a number of seconds"),
        ("overlay", {"cosim": "60", "rtl": "open"}, "co-simulation needs RTL=vitis"),
        ("overlay", {"allow_leakage": "maybe"}, "ALLOW_LEAKAGE must be 1 or 0"),
        ("overlay", {"board_files": "/no/such/folder"}, "does not exist"),
        ("ip", {"part": "xck26; exit"}, "neither a full part name"),
        ("xclbin", {}, "set PLATFORM"),
        ("xclbin", {"platform": "missing.xpfm"}, "missing.xpfm is not one"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(build, out, target, variables, message):
    assert message in build(target, fails=True, **variables)
    assert not out.exists()


@pytest.mark.parametrize(
    ("target", "missing", "product"),
    [
        ("overlay", "vivado", "Vivado"),
        ("overlay", "vitis_hls", "Vitis HLS"),
        ("ip", "vivado", "Vivado"),
        ("xclbin", "v++", "Vitis"),
    ],
)
def test_a_missing_tool_gives_one_line(build, out, tmp_path, platform, monkeypatch, target, missing, product):
    (tmp_path / "bin" / missing).unlink()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert f"{missing} is not on PATH; install AMD {product} (" in build(target, platform=platform, fails=True)
    assert not out.exists()


def test_a_folder_that_the_tools_cannot_use_is_refused(build, tmp_path):
    assert "its path holds ' '" in build("ip", out=tmp_path / "my builds", fails=True)


@pytest.mark.parametrize("name", ["work", "ip"])
def test_someone_elses_files_are_not_removed(build, out, name):
    (out / name).mkdir(parents=True)
    (out / name / "thesis.txt").write_text("kept")
    assert "is not from an earlier build" in build("ip", fails=True)
    assert (out / name / "thesis.txt").read_text() == "kept"


def test_two_builds_cannot_share_a_folder(build, out):
    with workspace(out, vendor.Options(), []):
        assert "another build is running" in build("ip", fails=True)


def test_the_time_limit_stops_the_tool(amd, out):
    amd(fault="hang")
    with pytest.raises(TimeLimit, match="vitis_hls did not finish"):
        vendor.out_of_context("compact", "kv260", 200, out, vendor.Options(timeout=0.5))
    assert "tclsh" not in [child.name() for child in psutil.Process().children(recursive=True)]


@pytest.mark.parametrize("source", ["vitis", "open"])
def test_out_of_context_returns_the_cores_figures(amd, out, source):
    result = vendor.out_of_context("compact", "xc7a100t-csg324-1", 280, out, vendor.Options(rtl=source))
    assert result.met and result.slack_mhz == pytest.approx(300, abs=0.2)
    assert (result.core.luts, result.overlay, result.power.total_w) == (1500, None, 2.75)
    assert list(result.timing.periods_ns.values()) == [3.571]
    assert call(out, "route", "synth_design") == [
        "-mode",
        "out_of_context",
        "-top",
        "ascon_core",
        "-part",
        "xc7a100t-csg324-1",
    ]


@pytest.mark.parametrize("knobs", [{"fmax_mhz": 199}, {"fault": "hold"}, {"fault": "no_clock"}])
def test_missed_timing_is_a_result_that_is_not_met(amd, out, knobs):
    amd(**knobs)
    for result in vendor.out_of_context("compact", "kv260", 200, out), vendor.bitstream("compact", "kv260", 200, out):
        assert not result.met and result.record()["timing"]["met"] is False


def test_installed_versions(amd):
    assert vendor.installed_versions() == {"vivado": amd_tools.VERSION, "vitis_hls": amd_tools.VERSION}
    assert vendor.installed_versions("open") == {"vivado": amd_tools.VERSION}
