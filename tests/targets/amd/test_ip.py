"""`make ip` and `make vitis-rtl`, and the example in docs/build/verilog.md."""

import ctypes
import json
import re

import pytest
from ascon_hls import rtl
from ascon_hls.engines.model import Model
from ascon_hls.toolchain import models
from support.shared import ROOT
from targets.amd.amd_tools import call, calls

PAGE = (ROOT / "docs/build/verilog.md").read_text()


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


def documented_beats(column):
    """One column of the example's table, as bytes in memory order."""
    rows = [line.split("|") for line in PAGE.splitlines() if re.match(r"\| \d+ \|", line)]
    return [bytes.fromhex(found[1]) if (found := re.search("`(.*)`", row[column])) else None for row in rows]


def exchange(beats):
    """Send beats to a fresh `compact` core, and return its answer and the clocks that it took."""
    model, request = Model(models.native_model("compact")), ctypes.create_string_buffer(b"".join(beats))
    reply = ctypes.create_string_buffer(len(request))
    model.io.input, model.io.input_size = ctypes.addressof(request), 16 * len(beats)
    model.io.output, model.io.output_capacity = ctypes.addressof(reply), len(reply)
    model.run(1000)
    return reply.raw[: model.io.output_done], model


def test_the_example_is_what_the_core_does():
    sent, answers = documented_beats(3), documented_beats(4)
    for count in range(1, len(sent) + 1):
        assert exchange(sent[:count])[0] == b"".join(filter(None, answers[:count]))
    ciphertext, tag, _ = filter(None, answers)
    assert (ciphertext[:1] + tag).hex().upper() == "962B8016836C75A7D86866588CA245D886"


def test_the_stated_latencies_are_the_models():
    identify = bytes.fromhex("08000020").ljust(16, b"\0")
    assert f"| Identify | {exchange([identify])[1].clocks} |" in PAGE
    assert f"| The example below | {exchange(documented_beats(3))[1].clocks} |" in PAGE


def test_the_stated_ports_are_the_modules():
    header = rtl.verilog("compact").read_text().partition(");")[0]
    stated = set(re.findall(r"`((?:ap|[sm]_axis)_\w+)`", PAGE.partition("## Ports")[2].partition("\n## ")[0]))
    assert stated == set(re.findall(r"(?:ap|[sm]_axis)_\w+", header))
