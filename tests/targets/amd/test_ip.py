"""`ascon-hls ip` and `vitis-rtl`."""

import json
import re

import pytest
from ascon_hls import rtl
from targets.amd.amd_tools import call, calls


@pytest.mark.parametrize("source", ["vitis", "open"])
def test_two_configurations_share_no_name(build, tmp_path, source):
    modules = []
    for config, name in (("compact", "ascon_core_compact"), ("nist,unroll=2", "ascon_core_nist_unroll2")):
        out = tmp_path / name
        assert name in build("ip", config=config, rtl=source, part="xc7z020-clg400-1", out=out)
        assert (out / "ip" / "component.xml").read_text() == f"ascon_hls:hls:{name}:1.0"
        assert json.loads((out / "ascon.json").read_text())["part"] == "xc7z020-clg400-1"
        text = "".join(path.read_text() for path in (out / "verilog").iterdir())
        modules.append(set(re.findall(r"^module (\w+)", text, re.MULTILINE)))
        assert name in modules[-1]
    assert not modules[0] & modules[1]


def test_packaged_streams_and_reset_belong_to_the_clock(build, out):
    build("ip", rtl="open")
    assert [words[1:-1] for words in calls(out, "package") if words[0] == "ipx::associate_bus_interfaces"] == [
        ["-busif", "s_axis", "-clock", "ap_clk"],
        ["-busif", "m_axis", "-clock", "ap_clk"],
        ["-clock", "ap_clk", "-reset", "ap_rst_n"],
    ]
    assert call(out, "package", "add_files")[-1].endswith("ascon_core_compact.v")


def test_unrecognized_streams_fail_the_export(build, amd, out):
    amd(fault="no_streams")
    assert "no AXI4-Stream interface s_axis" in build("ip", rtl="open", fails=True)
    assert not (out / "ip").exists()


def test_a_second_export_replaces_the_first(build, out):
    build("ip", config="compact")
    build("ip", config="nist", rtl="open")
    assert [path.name for path in (out / "verilog").iterdir()] == ["ascon_core_nist.v"]


def test_vitis_rtl_needs_no_vivado(build, amd, out, tmp_path):
    (tmp_path / "bin" / "vivado").unlink()
    amd(verilog=rtl.verilog("compact"))
    assert f"--verilog {out / 'verilog'}" in build("vitis-rtl")
    assert rtl.top_module(rtl.verilog_files(out / "verilog")) == "ascon_core"
