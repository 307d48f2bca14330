"""The overlay and the xclbin of the packet engine. The stand-in for Vivado fails on an open pin or a wrong clock."""

import re

import pytest
from ascon_hls import rtl
from ascon_hls.toolchain import build_record
from support.shared import ROOT
from targets.amd.amd_tools import call, connections, properties

STREAMS = {
    ("key_dma/M_AXIS_MM2S", "core/s_key"): 256,
    ("record_dma/M_AXIS_MM2S", "core/s_descriptor"): 256,
    ("dma/M_AXIS_MM2S", "core/s_axis"): 128,
    ("core/m_axis", "dma/S_AXIS_S2MM"): 128,
    ("core/m_result", "record_dma/S_AXIS_S2MM"): 256,
}


def reset_by_the_driver(out):
    nets = connections(out, "connect_bd_net")
    resets = {sink.split("/")[0] for source, sink in nets if source == "reset_gpio/gpio_io_o"}
    return {sink.split("/")[0] for source, sink in nets if source.split("/")[0] in resets}


@pytest.mark.parametrize("preset", ["packet", "packet8"])
def test_each_stream_has_a_dma_channel_of_its_width(build, out, preset):
    build("overlay", config=preset, rtl="open")
    assert set(STREAMS) <= connections(out, "connect_bd_intf_net")
    for ends, bits in STREAMS.items():
        dma, pin = next(end for end in ends if "dma" in end).split("/")
        assert properties(out, dma)[f"c_{pin.lower()}_tdata_width"] == str(bits)
    assert reset_by_the_driver(out) == {"core"}
    assert call(out, "overlay", "group_bd_cells") == ["ascon", "dma", "record_dma", "key_dma", "reset_gpio", "core"]
    assert build_record.read(out / "ascon.bit")["config"] == preset


def test_with_two_clocks_every_stream_has_a_fifo_that_the_driver_can_empty(build, out):
    assert "with the core at 250.0 MHz" in build("overlay", config="packet", rtl="open", freq=100, core_freq=250)
    leads_to = dict(connections(out, "connect_bd_intf_net"))
    fifos = {ends: leads_to[ends[0]].split("/")[0] for ends in STREAMS}
    header = rtl.verilog("packet").read_text().partition(");")[0]
    for ends, fifo in fifos.items():
        assert leads_to[f"{fifo}/M_AXIS"] == ends[1]
        port, settings = next(end for end in ends if "core" in end).split("/")[1], properties(out, fifo)
        assert settings["TDATA_NUM_BYTES"] == str(STREAMS[ends] // 8)
        for signal in ("TKEEP", "TLAST"):
            assert settings[f"HAS_{signal}"] == str(int(f"{port}_{signal}" in header))
    assert reset_by_the_driver(out) == {"core", *fifos.values()}


@pytest.mark.parametrize("source", ["vitis", "open"])
def test_the_xclbin_has_five_movers(build, amd, out, platform, source):
    amd(verilog=rtl.verilog("packet"))
    build("xclbin", config="packet", rtl=source, platform=platform, freq=100, core_freq=200)
    movers = [f"ascon_{name}_1" for name in ("mm2s", "s2mm", "keys", "descriptors", "results")]
    assert (out / "ascon.xclbin").read_text().split() == ["xclbin2", "ascon_packet_1", *movers]
    clocks = re.findall(r"id=(\d):(\w+)", (out / "work" / "link" / "build.cfg").read_text())
    assert clocks == [("4", "ascon_packet_1"), *(("3", mover) for mover in movers)]
    for mover in ("ascon_mm2s", "ascon_s2mm"):
        assert call(out, mover, "config_interface") == ["-m_axi_alignment_byte_size", "16"]


def test_the_linker_joins_each_port_of_the_engine_once():
    header = rtl.verilog("packet").read_text().partition(");")[0]
    joined = re.findall(r"ascon_packet_1\.(\w+)", (ROOT / "overlay" / "packet_link.cfg").read_text())
    assert sorted(joined) == sorted(re.findall(r"(\w+)_TVALID", header))
