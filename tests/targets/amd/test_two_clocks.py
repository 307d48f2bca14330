"""CORE_FREQ: the core on a clock of its own."""

import re

import pytest
from ascon_hls.toolchain import build_record
from targets.amd.amd_tools import call, connections, properties


def test_the_core_alone_is_behind_fifos_on_the_second_clock(build, amd, out):
    amd(fmax_mhz=520)
    assert "met at 250.0 MHz with the core at 500.0 MHz" in build("overlay", freq=250, core_freq=500)
    assert {pair for pair in connections(out, "connect_bd_intf_net") if "core" in "".join(pair)} == {
        ("dma/M_AXIS_MM2S", "to_core/S_AXIS"),
        ("to_core/M_AXIS", "core/s_axis"),
        ("core/m_axis", "from_core/S_AXIS"),
        ("from_core/M_AXIS", "dma/S_AXIS_S2MM"),
    }
    assert {sink for source, sink in connections(out, "connect_bd_net") if source == "ps/pl_clk1"} == {
        "core/ap_clk",
        "core_reset/slowest_sync_clk",
        "to_core/m_axis_aclk",
        "from_core/s_axis_aclk",
    }
    for fifo in ("to_core", "from_core"):
        # An abort is a low bit of TKEEP, and a reply ends at TLAST.
        needed = {"IS_ACLK_ASYNC": "1", "HAS_TKEEP": "1", "HAS_TLAST": "1", "TDATA_NUM_BYTES": "16"}
        assert needed.items() <= properties(out, fifo).items()
    assert properties(out, "ps")["PSU__CRL_APB__PL1_REF_CTRL__SRCSEL"] == "IOPLL"
    assert call(out, "overlay", "group_bd_cells") == ["ascon", "dma", "core", "to_core", "from_core"]

    record = build_record.read(out / "ascon.bit")
    assert (record["version"], record["clock_mhz"], record["core_clock_mhz"]) == (1, 249.9975, 499.995)
    assert record["timing"]["bus_skew_slack_ns"] == 2.25


def test_one_clock_is_the_default(build, out):
    build("overlay")
    assert build_record.read(out / "ascon.bit")["core_clock_mhz"] is None
    assert not any("PL1" in name for name in properties(out, "ps"))


def test_a_reset_from_the_wrong_clock_fails_the_build(build, checkout):
    script = checkout / "overlay" / "frames_design.tcl"
    script.write_text(
        script.read_text().replace("drive reset/peripheral_aresetn {to", "drive core_reset/peripheral_aresetn {to")
    )
    assert "CLK_DOMAIN does not match" in build("overlay", core_freq=250, fails=True)


@pytest.mark.parametrize(
    ("limits", "advice"),
    [
        ({"fmax_mhz": 400}, "CORE_FREQ=333.333"),
        ({"fmax_mhz": 600, "bus_fmax_mhz": 230}, "FREQ=200"),
        ({"fmax_mhz": 260, "bus_fmax_mhz": 130}, "FREQ=125 (--freq 125) and CORE_FREQ=250"),
    ],
)
def test_missed_timing_names_the_clock_to_lower(build, amd, out, limits, advice):
    amd(**limits)
    clocks = {"freq": 250, "core_freq": 500}
    assert f"; try {advice} (" in build("overlay", fails=True, **clocks)
    assert not list(out.glob("ascon.*"))
    build("overlay", **clocks | {name.lower(): mhz for name, mhz in re.findall(r"(\w+)=(\S+)", advice)})


@pytest.mark.parametrize(
    ("fault", "message"),
    [("bus_skew", "bus-skew timing is missed by 0.104 ns"), ("untimed_core", "no path was timed at 250.0 MHz")],
)
def test_what_the_summary_hides_fails_the_build(build, amd, out, fault, message):
    amd(fault=fault)
    assert message in build("overlay", core_freq=250, fails=True)
    assert not list(out.glob("ascon.*"))


@pytest.mark.parametrize("value", [0, 900])
def test_a_bad_clock_is_refused_at_once(build, out, value):
    assert "10 to 750" in build("overlay", core_freq=value, fails=True)
    assert not out.exists()


def test_the_cores_clock_is_rounded_down_aloud(build):
    assert "kv260 cannot make 300 MHz; building for 250 MHz" in build("overlay", core_freq=300)


def test_an_xclbin_takes_two_of_the_platforms_clocks(build, amd, out, platform):
    amd(fmax_mhz=240)
    assert "try CORE_FREQ=199.998 (" in build("xclbin", platform=platform, core_freq=300, fails=True)
    build("xclbin", platform=platform, core_freq=200)
    clocks = re.findall(r"^id=(.*)", (out / "work" / "link" / "build.cfg").read_text(), re.MULTILINE)
    assert clocks == ["4:ascon_core_1", "0:ascon_mm2s_1", "0:ascon_s2mm_1"]
    record = build_record.read(out / "ascon.xclbin")
    assert (record["clock_mhz"], record["core_clock_mhz"]) == (149.9985, 199.998)
