"""Tops whose handshakes are in the source: their IP, and the check of Vitis's Verilog for them."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from ascon_hls import config, rtl
from ascon_hls.spec.fronts import FRONTS
from ascon_hls.targets.amd import buses, verilog
from targets.amd.amd_tools import call, calls

OFFER = "RTL=open (--rtl open) builds the same core without Vitis HLS\n"
# The first preset of each front end.
PRESETS = [next(iter(front.presets)) for front in FRONTS.values()]
PLAIN = [name for name in PRESETS if (front := config.parse(name).front_end).plain and not front.wrapper]
UNFED = [name for name in PRESETS if not config.parse(name).front_end.movers]


def declared(out):
    """Each interface of the packaged IP: its type, its mode, and the port of each signal."""
    settings = {(words[3], words[1]): words[2] for words in calls(out, "package") if words[0] == "set_property"}
    names = [words[1] for words in calls(out, "package") if words[0] == "ipx::add_bus_interface"]
    return {
        name: (
            settings[name, "bus_type_vlnv"].split(":")[2],
            settings[name, "interface_mode"],
            {owner.split("/")[1]: port for (owner, _), port in settings.items() if owner.startswith(f"{name}/")},
        )
        for name in names
    }


def test_every_port_of_the_packet_engine_is_in_a_stream(build, out):
    assert "ascon_packet_packet" in build("ip", config="packet", rtl="open")
    found = declared(out)
    assert {name: bus[:2] for name, bus in found.items()} == {
        **dict.fromkeys(("s_key", "s_descriptor", "s_axis"), ("axis", "slave")),
        **dict.fromkeys(("m_axis", "m_result"), ("axis", "master")),
    }
    header = rtl.verilog("packet").read_text().partition(");")[0]
    mapped = {(name, signal, port) for name, bus in found.items() for signal, port in bus[2].items()}
    assert mapped == {(bus, signal, f"{bus}_{signal}") for bus, signal in re.findall(r"\b([sm]_\w+)_(T[A-Z]+)", header)}
    clocked = {words[2] for words in calls(out, "package") if words[:2] == ["ipx::associate_bus_interfaces", "-busif"]}
    assert clocked == set(found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("mmio", {"s_apb": "apb"}), ("mmio,bus=axi-lite", {"s_axi": "aximm"}), ("cvxif", {}), ("cvxif-bru", {})],
)
def test_a_processors_bus_is_declared_with_all_its_ports(build, out, text, expected):
    build("ip", config=text, rtl="open")
    found = declared(out)
    if expected:
        assert found.pop("irq")[:2] == ("interrupt", "master")
        settings = [words[1:] for words in calls(out, "package") if words[0] == "set_property"]
        assert ["value", "LEVEL_HIGH", "irq/SENSITIVITY"] in settings
        assert [port[-4:] for *words, port in settings if words == ["driver_value", "15"]] == ["STRB"]
    assert {name: bus[:2] for name, bus in found.items()} == {name: (kind, "slave") for name, kind in expected.items()}
    header = rtl.verilog(text).read_text().partition(");")[0]
    assert {port for bus in found.values() for port in bus[2].values()} == set(re.findall(r"\bs_a\w+", header))


def test_each_bus_of_the_ethernet_core_belongs_to_its_own_clock(build, out):
    build("ip", config="eth1")
    assert {tuple(words[1:-1]) for words in calls(out, "package") if words[0] == "ipx::associate_bus_interfaces"} == {
        ("-busif", "s_axi", "-clock", "s_axi_aclk"),
        *(("-busif", bus, "-clock", "tx_clk") for bus in ("s_plain", "m_line")),
        *(("-busif", bus, "-clock", "rx_clk") for bus in ("s_line", "m_plain")),
        ("-clock", "s_axi_aclk", "-reset", "s_axi_aresetn"),
        *(("-clock", f"{side}_clk", "-reset", f"{side}_rst_n") for side in ("tx", "rx")),
    }
    (constraints,) = (words[-1] for words in calls(out, "package") if "constrs_1" in words)
    assert "set_max_delay" in Path(constraints).read_text()
    (design,) = (out / "verilog").iterdir()
    subprocess.run(["iverilog", "-tnull", "-s", "ascon_ethernet_eth1", design], check=True)
    assert build("ip", config="eth1", rtl="vitis", fails=True).endswith(f"builds only one; {OFFER}")


def test_buses_are_found_in_either_style_of_module(tmp_path):
    (tmp_path / "top.v").write_text(
        "module top_ram (input PSEL); endmodule\n"
        "module top (psel, prdata, s_axi_AWVALID, s_axi_RDATA, issue_valid, interrupt);\n"
        "input psel; output reg [31:0] prdata; // input m_TVALID\n"
        "input wire s_axi_AWVALID; output [31:0] s_axi_RDATA; input issue_valid; output interrupt;\nendmodule\n"
    )
    assert [bus.tcl() for bus in buses.find([tmp_path / "top.v"], "top")] == [
        "s_apb apb slave {PSEL psel PRDATA prdata}",
        "s_axi aximm slave {AWVALID s_axi_AWVALID RDATA s_axi_RDATA}",
    ]


@pytest.mark.parametrize("preset", PLAIN)
def test_the_right_verilog_passes_its_bench_and_is_packaged(build, amd, out, preset):
    amd(verilog=rtl.verilog(preset))
    build("ip", config=preset, rtl="vitis")
    assert "PASS" in (out / "work" / "bench" / "output.log").read_text()
    assert json.loads((out / "ascon.json").read_text())["known_answers"] == "passed"
    top = config.parse(preset).front_end.top
    assert call(out, top, "config_rtl") == ["-reset_level", "low"]
    assert (out / "ip" / "component.xml").read_text() == f"ascon_hls:hls:{top}_{preset}:1.0"


def test_a_ready_that_comes_one_clock_late_stops_the_build(build, amd, out, tmp_path):
    """Such Verilog is right for as long as nothing stalls."""
    header, _, body = rtl.verilog("packet").read_text().partition("\n);")
    late = "\n);\nreg was_ready;\nalways @(posedge ap_clk) was_ready <= m_axis_TREADY;"
    (tmp_path / "late.v").write_text(header + late + body.replace("m_axis_TREADY", "was_ready"))
    amd(verilog=tmp_path / "late.v")
    error = build("overlay", config="packet", rtl="vitis", fails=True)
    assert "all ports in one pipeline stage" in error and "test bench: m_axis" in error and error.endswith(OFFER)
    assert not (out / "work" / "package").exists()


def test_a_commit_id_that_comes_one_clock_late_stops_the_build(build, amd, tmp_path):
    """Such Verilog is right for as long as no commit comes in the clock of its issue."""
    header, _, body = rtl.verilog("cvxif-bru").read_text().partition("\n);")
    late = "\n);\nreg [3:0] earlier_id;\nalways @(posedge ap_clk) earlier_id <= commit_id;"
    (tmp_path / "late.v").write_text(header + late + body.replace("commit_id", "earlier_id"))
    amd(verilog=tmp_path / "late.v")
    assert "test bench" in build("ip", config="cvxif-bru", rtl="vitis", fails=True)


def test_verilog_that_cannot_be_simulated_is_not_let_through(build, out):
    error = build("ip", config="packet", rtl="vitis", fails=True)
    assert "needs one top module with the ports ap_clk, ap_rst_n" in error and error.endswith(OFFER)
    assert not (out / "ip").exists()


def test_a_rams_first_contents_go_with_its_module(tmp_path):
    (tmp_path / "ascon_packet_keys.v").write_text('initial $readmemh("./ascon_packet_keys.dat", ram);')
    (tmp_path / "ascon_packet_keys.dat").write_text("00\n")
    staged = verilog.stage([tmp_path / "ascon_packet_keys.v"], tmp_path / "staged", "mine", masked=False)
    assert '"./mine_keys.dat"' in (staged / "mine_keys.v").read_text()
    assert (staged / "mine_keys.dat").read_text() == "00\n"


@pytest.mark.parametrize("target", ["overlay", "xclbin"])
@pytest.mark.parametrize("preset", UNFED)
def test_a_front_end_without_streams_has_no_board_design(build, out, preset, target):
    error = build(target, config=preset, fails=True)
    assert f"has no {target}: only frames and packet" in error and "ascon-hls ip" in error
    assert not out.exists()
