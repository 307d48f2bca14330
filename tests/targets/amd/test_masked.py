"""What the vendor builds add for masked cores. The leakage check itself is tested in tests/leakage."""

import json
import re
from types import SimpleNamespace

import pytest
from ascon_hls import config, leakage, rtl
from ascon_hls.rtl import registers
from ascon_hls.targets import amd as vendor
from targets.amd.amd_tools import call, calls

PINNED = '(* keep = "true" *) (* DONT_TOUCH = "true" *) '
APART = "-keep_equivalent_registers -no_lc -resource_sharing off"


@pytest.fixture
def checker(monkeypatch):
    """Stands in for the leakage check, which takes minutes. It notes what it was asked."""
    state = SimpleNamespace(passed=True, summary="the verdict", asked=[])

    def check(config, verilog, progress):
        state.asked.append((str(config), verilog))
        return state

    monkeypatch.setattr(leakage, "check", check)
    return state


def record(out):
    return json.loads((out / "ascon.json").read_text())


@pytest.mark.parametrize("source", ["vitis", "open"])
@pytest.mark.parametrize("target", ["overlay", "ip", "xclbin"])
def test_each_build_checks_its_own_rtl_and_keeps_the_shares_apart(build, checker, out, platform, target, source):
    build(target, config="masked1", rtl=source, platform=platform)
    vitis_verilog = out / "work" / "ascon_core" / "project" / "solution" / "syn" / "verilog"
    assert checker.asked == [("masked1", vitis_verilog if source == "vitis" else None)]
    assert record(out)["leakage"] == {"passed": True, "overridden": False, "summary": "the verdict"}

    (_, files), (*_, constraints) = (words[1:] for words in calls(out, "package") if words[0] == "add_files")
    assert constraints.endswith("shares.xdc")
    assert all(path.startswith(str(out / "work" / "verilog")) for path in files.split())
    assert any(PINNED in path.read_text() for path in (out / "work" / "verilog").iterdir())
    if target == "overlay":
        options = {
            words[1].rpartition(".")[2]: words[2]
            for words in calls(out, "overlay")
            if words[-1] == "synth_1" and len(words) == 4
        }
        assert options == {"KEEP_EQUIVALENT_REGISTERS": "true", "NO_LC": "true", "RESOURCE_SHARING": "off"}
    if target == "xclbin":
        assert APART in (out / "work" / "link" / "build.cfg").read_text()


def test_the_masked_peripheral_is_checked_and_pinned_too(build, checker, out):
    build("ip", config="mmio-ti-serial", rtl="open")
    assert checker.asked == [("mmio-ti-serial", None)]
    text = (out / "verilog" / "ascon_mmio_mmio_ti_serial.v").read_text()
    assert text.count(PINNED) == len(re.findall(r"\breg \[", text)) > 15


@pytest.mark.parametrize("preset", ["masked1", "mmio-ti-serial"])
def test_an_export_keeps_its_shares_apart_as_the_ip_does(build, command, checker, out, tmp_path, preset):
    build("ip", config=preset, rtl="open")
    (packaged,) = (out / "verilog").iterdir()
    command("rtl", "--config", preset, "--name", packaged.stem, "-o", tmp_path / "rtl")
    top = config.parse(preset).front_end.top
    exported = (tmp_path / "rtl" / packaged.name).read_text()
    assert PINNED in exported
    assert exported.replace(packaged.stem, top) == packaged.read_text().replace(packaged.stem, top)
    constraints = out / "work" / "sources" / "overlay" / "shares.xdc"
    assert (tmp_path / "rtl" / "constraints" / f"{packaged.stem}.xdc").read_text() == constraints.read_text()


def test_out_of_context_keeps_them_apart_too(amd, checker, out):
    result = vendor.out_of_context("masked1", "kv260", 200, out)
    assert result.leakage.passed and result.shared_lut_sites == 0
    assert APART in " ".join(call(out, "route", "synth_design"))
    steps = [words[-1].rpartition("/")[2] for words in calls(out, "route")]
    assert steps.index("shares.xdc") < steps.index("opt_design")


def test_a_leak_stops_the_build_unless_overridden(build, checker, out):
    checker.passed = False
    assert "failed the leakage check (the verdict); ALLOW_LEAKAGE=1" in build("overlay", config="masked1", fails=True)
    assert not (out / "work" / "overlay").exists()
    assert "warning: building although" in build("overlay", config="masked1", allow_leakage=True)
    assert record(out)["leakage"] == {"passed": False, "overridden": True, "summary": "the verdict"}


def test_verilog_that_the_real_check_cannot_analyse_is_not_a_pass(build):
    assert "the check could not be made" in build("ip", config="masked1", fails=True)


def test_unmasked_builds_are_left_alone(build, checker, out):
    build("overlay", rtl="open")
    assert checker.asked == [] and record(out)["shared_lut_sites"] is None
    assert "DONT_TOUCH" not in (out / "work" / "verilog" / "ascon_core.v").read_text()


def test_luts_that_vivado_still_combines_are_reported(build, amd, checker, out):
    amd(fault="shared_luts")
    assert "two of the masked core's LUTs in one site" in build("overlay", config="masked1")
    assert record(out)["shared_lut_sites"] == 1


def test_every_register_of_the_open_rtl_is_pinned_and_nothing_else_changes():
    text = rtl.verilog("masked1").read_text()
    pinned = registers.keep_shares_apart(text)
    assert pinned.count(f"{PINNED}reg ") == len(re.findall(r"^\s*reg ", text, re.MULTILINE)) > 20
    assert re.sub(r"\(\* .*? \*\) ", "", pinned) == text


def test_only_flip_flops_are_pinned_in_verilog_of_vitiss_style():
    clocked = [
        '(* fsm_encoding = "none" *) reg   [0:0] ap_CS_fsm;',
        "reg   [63:0] data_x_0;",
        "reg  [DataWidth-1:0] payload_A = 0;",
        "output reg ack_in;",
    ]
    body = """reg    ap_block_state1;
always @ (posedge ap_clk) begin ap_CS_fsm <= 1; data_x_0[7 : 0] <= 0; payload_A <= in; ack_in <= 1; end
always @ (*) ap_block_state1 = 0;
"""
    assert registers.keep_shares_apart("\n".join([*clocked, body])) == "\n".join(
        [*(PINNED + line for line in clocked), body]
    )


def test_renaming_reaches_submodules_and_their_files(build, checker, out):
    build("ip", config="masked1")
    names = ["ascon_core_masked1.v", "ascon_core_masked1_regslice_both.v"]
    assert sorted(path.name for path in (out / "verilog").iterdir()) == names
    assert "ascon_core_masked1_regslice_both slice" in (out / "verilog" / names[0]).read_text()
