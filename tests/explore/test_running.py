"""Real points: the RTL is simulated in every one, and AMD's tools are stand-ins."""

import contextlib
import csv
import hashlib
import json
import shutil
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
from ascon_hls import leakage, rtl
from ascon_hls.cli import main
from ascon_hls.explore import sweep
from ascon_hls.explore.report.study import Study
from ascon_hls.explore.sweep import environment, stages
from ascon_hls.explore.sweep.results import Point
from ascon_hls.targets import ecp5, ultrascale
from ascon_hls.targets.records import Task
from explore import synthetic
from explore.waiting import wait_for
from filelock import FileLock

VIVADO = 'backend = "vivado"\npart = "kv260"\nrtl = "open"\n'


def test_the_open_flow_from_the_space_to_the_answer(run_sweep, tmp_path, capsys):
    space = "unroll = [1, 3]\nmessage_bytes = 100"
    (point,), printed = run_sweep(space)
    assert "skipped compact,unroll=3: unroll must be one of 1, 2, 4" in printed
    assert point.known_answers
    assert point.implementations[0].luts == ultrascale.area("compact").luts
    assert point.load("aead", "long").clocks_per_block == 8
    assert point.load("aead", 1536).clocks - point.load("aead", 16).clocks == 95 * 8
    assert point.load("aead", 1536, batch=True).messages == 256

    again, printed = run_sweep(space)
    assert again == [point] and "1 from earlier runs, 0 to run" in printed

    (row,) = csv.DictReader((tmp_path / "out" / "results.csv").open())
    frame = sweep.frame(sweep.load(tmp_path / "out"))
    assert int(row["luts"]) == frame.luts[0] == point.implementations[0].luts
    assert list(row) == list(frame.columns)

    assert main(["report", str(tmp_path / "out"), "--message-bytes", "100", "--no-software"]) == 0
    assert "$ make overlay CONFIG=compact RTL=open" in capsys.readouterr().out


def test_a_masked_point_gets_both_areas_a_route_and_a_verdict(monkeypatch, tmp_path):
    def area(config, generator=True, timeout=None):
        return SimpleNamespace(luts=9 if generator else 7, flip_flops=1, levels=1, tool="made up, without &mfs")

    monkeypatch.setattr(stages, "_simulate", lambda point, device: None)
    monkeypatch.setattr(stages.ascon_hls, "open", lambda *arguments: contextlib.nullcontext())
    monkeypatch.setattr(ultrascale, "area", area)
    monkeypatch.setattr(ecp5, "routed", lambda config, timeout: SimpleNamespace(lut4s=11, mhz=99, tool="made up"))
    monkeypatch.setattr(
        leakage, "check", lambda config, **how: SimpleNamespace(passed=False, summary="a leak", method="")
    )
    point = Point(task=Task(config="masked1", route=True, leakage="short"))
    list(stages.run(point, tmp_path))
    mapped, routed = point.implementations
    assert (mapped.luts, mapped.luts_without_generator, mapped.tool) == (9, 7, "made up")
    assert (routed.luts, routed.met_mhz) == (11, 99)
    assert str(point.leakage) == "FAILED: a leak"


def test_the_key_follows_sources_parameters_and_tools(monkeypatch, tmp_path):
    for name in ("hls", "kernels"):
        shutil.copytree(environment.sources.root() / name, tmp_path / name)
    monkeypatch.setattr(environment.sources, "root", lambda: tmp_path)

    def key(**changes):
        task = Task(**{"config": "compact", **changes})
        return environment.key(task, environment.probe(task))

    keys = [key(), key(config="fast"), key(route=True)]
    assert key(time_limit=5) == keys[0]
    with (tmp_path / "hls" / "ascon" / "round.hpp").open("a") as header:
        header.write("\n")
    keys.append(key())
    monkeypatch.setattr(environment.tools, "package_version", lambda name: "0")
    assert len({*keys, key()}) == 5


def test_a_search_ends_in_a_bitstream_that_a_board_result_matches(vivado, run_sweep, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("STANDIN_FMAX_MHZ", "260")
    (point,), _ = run_sweep('backend = "bitstream"\nboard = "kv260"\nsearch = [100, 333]')
    missed, met = point.implementations
    assert missed.met_mhz is None and missed.build_id is None and "setup" in missed.timing_failure
    assert met.met_mhz == pytest.approx(250, rel=1e-3)
    assert met.overlay_luts > met.luts and met.power_w and met.hls_estimate_luts
    builds = tmp_path / "out" / "builds" / point.task.name
    (bitstream,) = builds.glob("*/ascon.bit")
    assert hashlib.sha256(bitstream.read_bytes()).hexdigest()[:16] == met.build_id
    assert bitstream.with_suffix(".hwh").exists() and len(list(builds.glob("*/timing.rpt"))) == 2

    (tmp_path / "out" / "bench.json").write_text(json.dumps(synthetic.bench(met.build_id)))
    assert main(["report", str(tmp_path / "out"), "--max-luts", "3000", "--no-software"]) == 0
    assert "$ make overlay CONFIG=compact RTL=vitis BOARD=kv260 FREQ=250\n" in capsys.readouterr().out
    assert f"Build {met.build_id}." in (tmp_path / "out" / "report" / "report.md").read_text()


@pytest.mark.parametrize(("fault", "reason"), [("hold", "hold timing is missed"), ("no_clock", "no clock")])
def test_bad_timing_is_never_met(vivado, run_sweep, tmp_path, monkeypatch, fault, reason):
    monkeypatch.setenv("STANDIN_FAULT", fault)
    (point,), printed = run_sweep(VIVADO + "search = [100, 120]")
    assert reason in printed and "did not meet timing" in printed
    assert point.implementations and not any(made.met_mhz for made in point.implementations)
    assert not Study.read([tmp_path / "out"]).groups
    assert not sweep.frame(sweep.load(tmp_path / "out")).timing_met.any()


def test_wrong_rtl_from_vitis_stops_before_vivado(vivado, run_sweep, tmp_path, monkeypatch):
    text = rtl.verilog("compact").read_text()
    # One ciphertext bit is inverted in the beats of this answer alone, so the framing still works.
    wrapper = text.replace("assign m_axis_TDATA = ", "assign m_axis_TDATA = (m_axis_data[15:0] == 16'hD066) ^ ")
    assert wrapper != text
    (tmp_path / "wrong.v").write_text(wrapper)
    monkeypatch.setenv("STANDIN_VERILOG", str(tmp_path / "wrong.v"))
    (point,), _ = run_sweep('backend = "vivado"\npart = "kv260"\nmhz = 100', code=1)
    assert point.error == "the RTL gives a wrong known answer for Ascon-AEAD128"
    assert point.known_answers is False and not point.loads and not point.implementations


def test_a_failed_point_stays_with_its_log_until_it_is_retried(vivado, run_sweep, tmp_path, monkeypatch):
    monkeypatch.setenv("STANDIN_FAULT", "route")
    (point,), _ = run_sweep(VIVADO + "mhz = 100", code=1)
    log = tmp_path / "out" / "logs" / f"{point.task.name}.log"
    assert point.status == "failed" and point.loads
    assert "output.log" not in point.error
    assert "ERROR" in point.log and log.read_text() == point.log

    monkeypatch.delenv("STANDIN_FAULT")
    assert run_sweep(VIVADO + "mhz = 100", code=1)[0] == [point]
    (point,), _ = run_sweep(VIVADO + "mhz = 100", "--retry-failed")
    assert point.implementations[0].met_mhz == 100 and not log.exists()


def test_a_point_is_stopped_at_its_time_limit(vivado, run_sweep, monkeypatch):
    monkeypatch.setenv("STANDIN_FAULT", "hang")
    (point,), _ = run_sweep(VIVADO + "mhz = 100\ntime_limit = 0.3", code=1)
    assert point.error == "the point did not finish in 0.3 seconds"
    (point,), _ = run_sweep(VIVADO + "mhz = 100\ntime_limit = 0.4", code=1)
    assert "0.4 seconds" in point.error


def test_a_killed_sweep_stops_its_tools_and_resumes(vivado, run_sweep, tmp_path):
    # This Vivado hangs in its second build.
    program, started = tmp_path / "bin" / "vivado", tmp_path / "started"
    original = program.read_text()
    hang = f'[ "$1" = -mode ] && ! mkdir "{tmp_path}/first" && echo $$ > "{started}" && exec sleep 600\n'
    program.write_text(original.replace("exec ", hang + "exec "))
    space = VIVADO + "mhz = [100, 200]"
    (tmp_path / "space.toml").write_text(space)
    command = [sys.executable, "-m", "ascon_hls", "sweep", "space.toml", "-o", "out", "-j", "1"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        try:
            tool = psutil.Process(int(wait_for(lambda: started.exists() and started.read_text())))
            wait_for(lambda: sweep.load(tmp_path / "out").points[0].status != "pending")
        finally:
            process.kill()
    wait_for(lambda: not tool.is_running() or tool.status() == psutil.STATUS_ZOMBIE)
    before = sweep.load(tmp_path / "out").points
    assert [point.status for point in before] == ["ok", "pending"]

    program.write_text(original)
    after, printed = run_sweep(space)
    assert "1 from earlier runs, 1 to run" in printed
    assert after[0] == before[0] and after[1].status == "ok"


def test_a_missing_tool_is_named_before_any_point_runs(run_sweep, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name, which=shutil.which: None if name == "vivado" else which(name))
    points, printed = run_sweep(VIVADO + "mhz = 100", code=1)
    assert points is None and "vivado is not on PATH" in printed


def test_a_folder_that_is_in_use_or_foreign_is_left_alone(tmp_path, capsys):
    command = ["sweep", "-o", str(tmp_path)]
    with FileLock(tmp_path / ".lock"):
        assert main(command) == 1
    assert "another sweep is running" in capsys.readouterr().err
    (tmp_path / "results.json").write_text('{"mine": 1}')
    assert main(command) == 1
    assert "choose another folder" in capsys.readouterr().err
    assert (tmp_path / "results.json").read_text() == '{"mine": 1}'


def test_the_key_follows_any_module_and_misses_no_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(environment, "_PACKAGE", tmp_path)
    task = Task(config="compact")
    before = environment.probe(task).flow
    for folder, counts in (("report", False), ("new", True)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "module.py").touch()
        assert (environment.probe(task).flow != before) == counts
    monkeypatch.setattr(environment, "_SOURCES", tmp_path)
    with pytest.raises(FileNotFoundError, match="host/model"):
        environment.probe(task)


def test_a_point_keeps_relative_paths_and_imports_nothing_from_them(vivado, run_sweep, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ASCON_HLS_CACHE", "cache")
    (tmp_path / "pydantic.py").write_text("raise SystemExit('a file of the user')")
    (tmp_path / "bdf").mkdir()
    run_sweep('backend = "bitstream"\nboard = "ultra96v2"\nboard_files = "bdf"\nrtl = "open"\nmhz = 100')
    assert list((tmp_path / "cache").glob("vivado-*"))


@pytest.mark.parametrize("name", ["results.csv", ".lock", "logs/compact.log"])
def test_a_sweep_does_not_write_over_its_space(run_sweep, tmp_path, name):
    (tmp_path / "out" / "logs").mkdir(parents=True)
    (tmp_path / "out" / name).symlink_to(tmp_path / "space.toml")
    assert "is also the input" in run_sweep("unroll = 1", code=1)[1]
    assert (tmp_path / "space.toml").read_text() == "unroll = 1"
