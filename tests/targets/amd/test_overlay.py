"""`make overlay`, with the real Tcl running against stand-ins."""

import json
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from ascon_hls import rtl
from ascon_hls.targets.amd import boards
from ascon_hls.toolchain import build_record
from support.shared import ROOT, SHARED, needs_shared
from targets.amd import amd_tools
from targets.amd.amd_tools import call, calls, connections, properties

RESULTS = ["ascon.bit", "ascon.hwh", "ascon.json"]


def results(out):
    return sorted(path.name for path in out.glob("ascon.*"))


@pytest.mark.parametrize("source", ["vitis", "open"])
@pytest.mark.parametrize(("board", "part"), [("kv260", "xck26"), ("ZCU104", "xczu7ev"), ("Ultra96-V2", "xczu3eg")])
def test_each_board_gives_a_pair_and_its_record(build, out, board, part, source):
    build("overlay", board=board, freq=250, rtl=source)
    assert results(out) == RESULTS
    assert (out / "ascon.hwh").read_text() == "of the design"
    record = build_record.read(out / "ascon.bit")
    assert (record["config"], record["rtl"], record["part"].split("-")[0]) == ("compact", source, part)
    assert record["build_id"] == record["sha256"][:16]
    assert (record["requested_mhz"], record["clock_mhz"]) == (250, 249.9975)
    assert (record["core"]["luts"], record["overlay"]["luts"]) == (1500, 6500)
    assert record["timing"]["met"] and record["leakage"] is None
    assert record["tools"] == dict.fromkeys(["vivado", "vitis_hls"][: 2 if source == "vitis" else 1], amd_tools.VERSION)


def test_every_clock_reset_and_stream_is_connected(build, out):
    build("overlay")
    assert connections(out, "connect_bd_intf_net") == {
        ("ps/M_AXI_HPM0_FPD", "control/S00_AXI"),
        ("control/M00_AXI", "dma/S_AXI_LITE"),
        ("dma/M_AXI_MM2S", "memory/S00_AXI"),
        ("dma/M_AXI_S2MM", "memory/S01_AXI"),
        ("memory/M00_AXI", "ps/S_AXI_HP0_FPD"),
        ("dma/M_AXIS_MM2S", "core/s_axis"),
        ("core/m_axis", "dma/S_AXIS_S2MM"),
    }
    drivers = {sink: driver for driver, sink in connections(out, "connect_bd_net")}
    assert drivers.pop("reset/ext_reset_in") == "ps/pl_resetn0"
    for sink, driver in drivers.items():
        assert driver == ("ps/pl_clk0" if sink.endswith("clk") else "reset/peripheral_aresetn")
    assert call(out, "overlay", "group_bd_cells") == ["ascon", "dma", "core"]


def test_the_dma_is_as_the_driver_expects(build, out):
    build("overlay")
    dma, ps = properties(out, "dma"), properties(out, "ps")
    assert (dma["c_include_sg"], dma["c_sg_length_width"]) == ("0", "26")
    assert [value for name, value in (dma | ps).items() if name.lower().endswith("data_width")] == ["128"] * 6
    assert ps["PSU__CRL_APB__PL0_REF_CTRL__SRCSEL"] == "IOPLL"


@needs_shared("vendor-reports")
def test_property_and_pin_names_are_those_of_a_real_design(build, out):
    build("overlay", core_freq=250)
    real = ElementTree.parse(SHARED / "vendor-reports" / "kv260_2023.2_axi_dma.hwh")
    kinds = {
        "ps": "zynq_ultra_ps_e",
        "dma": "axi_dma",
        "reset": "proc_sys_reset",
        "memory": "smartconnect",
        "core_reset": "proc_sys_reset",
    }
    pins = {
        pin
        for command in ("connect_bd_net", "connect_bd_intf_net")
        for pair in connections(out, command)
        for pin in pair
    }
    for cell, kind in kinds.items():
        names = {element.get("NAME") for element in real.find(f".//MODULE[@MODTYPE='{kind}']").iter()}
        used = {pin.split("/")[1] for pin in pins if pin.startswith(f"{cell}/")} | properties(out, cell).keys()
        assert used <= names


@pytest.mark.parametrize(
    "dropped", [" core/ap_clk", " core/ap_rst_n", "core/m_axis dma/S_AXIS_S2MM", "PSU__USE__M_AXI_GP1 0"]
)
def test_an_open_pin_fails_the_build(build, checkout, dropped):
    for script in (checkout / "overlay").glob("*_design.tcl"):
        script.write_text(script.read_text().replace(dropped, ""))
    assert "is not connected" in build("overlay", fails=True)


def test_vitis_simulates_then_synthesizes_then_exports(build, out):
    build("overlay", config="nist,unroll=2")
    steps = [words[0] for words in calls(out, "ascon_core") if words[0].endswith("_design")]
    assert steps == ["csim_design", "csynth_design", "export_design"]
    assert "unroll = 2;" in (out / "work" / "sources" / "hls" / "ascon_config.hpp").read_text()
    assert not list(out.rglob("ap_int.h")), "Vitis must use its own headers"


def test_open_rtl_needs_no_vitis(build, out, tmp_path):
    (tmp_path / "bin" / "vitis_hls").unlink()
    build("overlay", rtl="open")
    assert (out / "work" / "verilog" / "ascon_core.v").read_text() == rtl.verilog("compact").read_text()


def test_tools_from_2025_are_run_through_vitis_run(build, out, tmp_path):
    (tmp_path / "bin" / "vitis_hls").unlink()
    amd_tools.install(tmp_path / "bin", ["vitis-run"])
    build("overlay")
    assert call(out, "ascon_core", "main_vitis-run")[:3] == ["--mode", "hls", "--tcl"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("csim", "CSim failed"),
        ("ii", "reached II=2"),
        ("undef_ii", "reached II=undef"),
        ("silent_exit", "stopped early"),
        ("board_files", "set BOARD_FILES"),
        ("route", "route_design ERROR"),
        ("hold", "hold timing is missed by 0.021 ns; try FREQ=90.909"),
        ("no_clock", "the design has no clock"),
    ],
)
def test_a_failure_names_its_cause_and_leaves_no_bitstream(build, amd, out, fault, message):
    amd(fault=fault)
    assert message in build("overlay", fails=True)
    assert results(out) == []


@pytest.mark.parametrize(("board", "suggestion"), [("kv260", "200"), ("zcu104", "214.286")])
def test_missed_setup_suggests_a_clock_that_then_works(build, amd, out, board, suggestion):
    amd(fmax_mhz=230)
    error = build("overlay", board=board, freq=250, fails=True)
    assert re.search(r"setup timing is missed .*; try FREQ=(\S+)", error)[1] == suggestion
    assert "cannot make" not in build("overlay", board=board, freq=suggestion)
    assert json.loads((out / "ascon.json").read_text())["clock_mhz"] == pytest.approx(float(suggestion), rel=1e-4)


def test_a_failed_build_keeps_the_earlier_results(build, amd, out):
    build("overlay")
    before = [(out / name).read_bytes() for name in RESULTS]
    amd(fmax_mhz=150)
    build("overlay", freq=200, fails=True)
    assert [(out / name).read_bytes() for name in RESULTS] == before


def test_a_clock_that_the_pll_cannot_make_is_rounded_down_aloud(build):
    assert "zcu104 cannot make 200 MHz; building for 187.5 MHz" in build("overlay", board="zcu104", freq="200 MHz")
    assert boards.board("kv260").clock(333) == 333.333


@pytest.mark.parametrize(("fault", "seconds", "verdict"), [("", 60, "passed"), ("cosim_hang", 0.3, "timed out")])
def test_cosimulation_is_time_limited(build, amd, out, fault, seconds, verdict):
    amd(fault=fault)
    build("overlay", cosim=seconds)
    assert build_record.read(out / "ascon.bit")["cosim"] == verdict


def test_failed_cosimulation_stops_the_build(build, amd):
    amd(fault="cosim")
    assert "co-simulation finished: FAIL" in build("overlay", cosim=60, fails=True)


def test_a_new_board_is_a_few_lines_of_data(build, out, checkout):
    table = checkout / "overlay" / "boards.toml"
    added = '[mine]\r\npart = "xczu5ev-sfvc784-1-e"\r\nboard_part = "*:zcu104:*"\r\npll_mhz = 1500\r\n'
    table.write_bytes(b"\xef\xbb\xbf" + table.read_bytes() + added.encode())
    build("overlay", board="mine")
    assert build_record.read(out / "ascon.bit")["part"] == "xczu5ev-sfvc784-1-e"
    table.write_text(added.replace("pll_mhz", "pll"))
    assert "[mine] pll_mhz: Field required; pll: Extra" in build("overlay", board="mine", fails=True)


def test_a_path_reaches_tcl_as_text(build, out, tmp_path):
    folder = tmp_path / 'board files [exit 3] $x "{ \\'
    folder.mkdir()
    build("overlay", board_files=folder)
    listed = call(out, "overlay", "set_param")[1]
    assert subprocess.check_output("tclsh", input=f"puts [lindex [list {listed}] 0]", text=True) == f"{folder}\n"


def test_make_passes_its_variables_as_text(amd, tmp_path):
    def make(*variables):
        fixed = [f"PYTHON={sys.executable}", "--eval=venv:"]
        command = ["make", "-sf", ROOT / "overlay/overlay.mk", *fixed, "overlay", *variables]
        environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    assert make("BOARD=zcu104", "CONFIG=nist, unroll=2", "FREQ=150").returncode == 0
    assert results(tmp_path / "build/overlay" / "zcu104-nist_unroll2-vitis-150mhz") == RESULTS
    assert make("CORE_FREQ=250", "CSIM=0", "CONFIG=compact").returncode == 0
    record = build_record.read(tmp_path / "build/overlay" / "kv260-compact-vitis-100mhz-core250mhz" / "ascon.bit")
    assert (record["requested_core_mhz"], record["csim"]) == (250, "skipped")
    assert "unknown board '\"; `echo x`'" in make('BOARD="; `echo x`').stderr
