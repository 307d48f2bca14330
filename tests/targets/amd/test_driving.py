"""What all vendor builds share: bad input, missing tools, folders and time limits, and the sweep's functions."""

import re
import signal
import subprocess
import sys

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
        ("overlay", {"freq": "0"}, "from 10 to 333 MHz"),
        ("overlay", {"freq": "400"}, "from 10 to 333 MHz"),
        ("overlay", {"cosim": "60", "rtl": "open"}, "co-simulation needs RTL=vitis"),
        ("overlay", {"board_files": "/no/such/folder"}, "does not exist"),
        ("ip", {"part": "xck26; exit"}, "neither a full part name"),
        ("xclbin", {}, "set PLATFORM"),
        ("xclbin", {"platform": "missing.xpfm"}, "missing.xpfm is not one"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(build, out, target, variables, message):
    assert message in build(target, fails=True, **variables)
    assert not out.exists()


@pytest.mark.parametrize("words", ["--rtl yosys", "--freq fast", "--freq nan", "--cosim yes", "--allow-leakage=no"])
def test_a_value_of_the_wrong_kind_is_wrong_usage(command, out, words):
    assert re.split("[ =]", words)[0] in command("overlay", *words.split(), "-o", out, code=2)
    assert not out.exists()


@pytest.mark.parametrize("words", ["ip -o ~build/a^b", "overlay --boards ~boards.toml", "overlay --board-files ~bdf"])
def test_a_tilde_that_names_no_user_is_part_of_the_name(command, words):
    assert words.split()[-1] in command(*words.split(), code=1)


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


@pytest.mark.parametrize("built_before", [False, True])
@pytest.mark.parametrize(
    ("target", "name"),
    [
        *(("ip", name) for name in ("work/notes", "ip/my_dma/component.xml", "verilog/mine.v", "ascon.json")),
        ("vitis-rtl", "verilog/ascon_core.v"),
        ("overlay", "ascon.bit"),
        ("xclbin", "firmware/ascon/shell.json"),
    ],
)
def test_a_users_file_stops_the_build_before_it_starts(build, out, platform, target, name, built_before):
    if built_before:
        build(target, platform=platform)
    (out / name).parent.mkdir(parents=True, exist_ok=True)
    (out / name).write_text("mine")
    before = {path: path.read_bytes() for path in out.rglob("[!.]*") if path.is_file()}
    assert f"{out / name} is not from an earlier run" in build(target, platform=platform, fails=True)
    assert {path: path.read_bytes() for path in out.rglob("[!.]*") if path.is_file()} == before


def test_a_build_does_not_take_the_record_of_another_kind(build):
    build("overlay")
    assert "ascon.json is not from an earlier run" in build("ip", fails=True)


def test_a_build_runs_again_after_one_was_killed(build, out, tmp_path):
    vivado = tmp_path / "bin" / "vivado"
    real = vivado.read_text()
    vivado.write_text("#!/bin/sh\necho half > ip.tmp; kill -KILL $PPID\n")
    killed = subprocess.run([sys.executable, "-m", "ascon_hls", "ip", "--rtl=open", "-o", out])
    assert killed.returncode == -signal.SIGKILL
    vivado.write_text(real)
    build("ip")


def test_two_builds_cannot_share_a_folder(build, out):
    with workspace(out, vendor.Options(), [], "ip", []):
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
    for make in vendor.out_of_context, vendor.bitstream:
        result = make("compact", "kv260", 200, out / make.__name__)
        assert not result.met and result.record()["timing"]["met"] is False


def test_installed_versions(amd):
    assert vendor.installed_versions() == {"vivado": amd_tools.VERSION, "vitis_hls": amd_tools.VERSION}
    assert vendor.installed_versions("open") == {"vivado": amd_tools.VERSION}
