"""What is asked of Vitis HLS, and what is checked of its Verilog before Vivado starts."""

import json
import re
import shutil

import pytest
from ascon_hls import config, rtl
from ascon_hls.targets.amd import checks
from ascon_hls.targets.amd.workspace import Options, workspace
from targets.amd.amd_tools import call, calls

OFFER = "RTL=open (--rtl open) builds the same core without Vitis HLS\n"

# A register slice on the output. VALID says when it holds a beat, and DATA what it stores.
SLICED = """
module ascon_core (
    input ap_clk, input ap_rst_n,
    input [127:0] s_axis_TDATA, input s_axis_TVALID, output s_axis_TREADY,
    input [15:0] s_axis_TKEEP, input [15:0] s_axis_TSTRB, input s_axis_TLAST,
    output reg [127:0] m_axis_TDATA, output reg m_axis_TVALID, input m_axis_TREADY,
    output [15:0] m_axis_TKEEP, output [15:0] m_axis_TSTRB, output reg m_axis_TLAST);
wire [127:0] beat;
wire valid, last;
wire room = !m_axis_TVALID || m_axis_TREADY;
reg waited;
inner kernel (
    .ap_clk(ap_clk), .ap_rst_n(ap_rst_n),
    .s_axis_TDATA(s_axis_TDATA), .s_axis_TVALID(s_axis_TVALID), .s_axis_TREADY(s_axis_TREADY),
    .s_axis_TKEEP(s_axis_TKEEP), .s_axis_TSTRB(s_axis_TSTRB), .s_axis_TLAST(s_axis_TLAST),
    .m_axis_TDATA(beat), .m_axis_TVALID(valid), .m_axis_TREADY(room),
    .m_axis_TKEEP(m_axis_TKEEP), .m_axis_TSTRB(m_axis_TSTRB), .m_axis_TLAST(last));
always @(posedge ap_clk) begin
    waited <= ap_rst_n && (waited || !room);
    if (!ap_rst_n) m_axis_TVALID <= 0;
    else if (room) {m_axis_TVALID, m_axis_TLAST, m_axis_TDATA} <= {valid, last, STORED};
end
endmodule
"""


@pytest.fixture
def vitis_gives(amd, tmp_path):
    def give(text):
        (tmp_path / "given.v").write_text(text)
        amd(verilog=tmp_path / "given.v")

    return give


def record(out):
    return json.loads((out / "ascon.json").read_text())


def test_the_right_verilog_passes(build, amd, out):
    amd(verilog=rtl.verilog("compact"))
    assert "known answers" in build("overlay")
    assert (record(out)["csim"], record(out)["known_answers"]) == ("passed", "passed")


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["line-rate", "tiny", "masked1", "packet8", "mmio-ti-serial", "cvxif-bru"])
def test_our_own_verilog_needs_nothing_but_its_reset(out, preset):
    with workspace(out, Options(), [], "ip", []) as space:
        assert checks.check_known_answers(space, config.parse(preset), rtl.verilog(preset).parent) == "passed"


@pytest.mark.parametrize("preset", ["compact", "packet", "mmio", "cvxif"])
def test_verilog_that_ignores_its_reset_is_refused(build, vitis_gives, out, preset):
    header, end, body = rtl.verilog(preset).read_text().partition("\n);")
    vitis_gives(header + end + body.replace("ap_rst_n", "1'b1"))
    error = build("ip", config=preset, rtl="vitis", fails=True)
    assert "does not obey its reset" in error and not (out / "ip").exists()


def test_so_is_a_peripheral_whose_reset_misses_one_bit(build, vitis_gives):
    text, count = re.subn(
        r"(control_job_has_key <= )1'\w0;", r"\1control_job_has_key;", rtl.verilog("mmio").read_text()
    )
    vitis_gives(text)
    assert count == 1 and "the reset left a job, an error or a key" in build("ip", config="mmio", fails=True)


@pytest.mark.parametrize(
    ("preset", "fault", "message"),
    [("mmio", "latency", "latency of 1"), ("cvxif", "latency", "latency of 1"), ("packet", "no_ram", "no block RAM")],
)
def test_a_schedule_that_the_source_did_not_mean_is_refused(build, amd, preset, fault, message):
    amd(fault=fault)
    assert message in build("ip", config=preset, rtl="vitis", fails=True)


def test_a_core_with_rams_does_not_go_through_vitis_unless_asked(build, out, tmp_path):
    (tmp_path / "bin" / "vitis_hls").unlink()
    build("overlay", config="packet")
    assert record(out)["rtl"] == "open"


def test_a_fault_that_only_stalls_show_stops_the_build(build, vitis_gives, out):
    inner = re.sub(r"\bmodule ascon_core\b", "module inner", rtl.verilog("compact").read_text())
    # Once the output has had to wait, one bit of the known ciphertext is inverted.
    stored = "beat ^ {127'd0, waited && beat[15:0] == 16'hD066}"
    vitis_gives(inner + SLICED.replace("STORED", stored))
    error = build("overlay", fails=True)
    assert re.search(r"wrong known answer for Ascon-AEAD128, .* the output in [1-9]\d%", error)
    assert error.endswith(OFFER) and not (out / "work" / "overlay").exists()


@pytest.mark.parametrize("target", ["overlay", "ip", "xclbin"])
def test_the_verilog_of_another_configuration_is_refused(build, amd, out, platform, target):
    amd(verilog=rtl.verilog("compact"))
    error = build(target, config="fast", platform=platform, fails=True)
    assert "built as compact, not as fast" in error and error.endswith(OFFER)
    assert not list(out.glob("ascon.*"))


def test_verilog_that_verilator_rejects_is_refused(build, vitis_gives):
    vitis_gives(SLICED.replace("STORED", "beat"))
    error = build("ip", fails=True)
    assert "Verilator failed" in error and error.endswith(OFFER)


def test_without_verilator_the_build_says_what_it_left_out(build, amd, out, tmp_path, monkeypatch):
    amd(verilog=rtl.verilog("compact"))
    (tmp_path / "bin" / "tclsh").symlink_to(shutil.which("tclsh"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert "warning: Vitis's Verilog is not simulated: Verilator is not on PATH" in build("ip")
    assert record(out)["known_answers"].startswith("not simulated")


def bypass(name, register, stored="xor_ln41_fu_310_p2"):
    return f"""
reg   [63:0] ap_sig_allocacmp_{name};
always @ (*) begin
    if (((1'b1 == ap_CS_fsm_pp0_stage0) & (ap_enable_reg_pp0_iter1 == 1'b1))) begin
        ap_sig_allocacmp_{name} = {stored};
    end else begin
        ap_sig_allocacmp_{name} = {register};
    end
end
assign used = (ap_sig_allocacmp_{name} == data_work_command);
"""


@pytest.mark.parametrize(
    ("text", "refused"),
    [
        (bypass("data_datapath_products_0_load", "data_datapath_products_0"), True),
        (bypass("now_3", "data_datapath_products_0", stored="control_offered"), True),
        (bypass("p_load", "p_ZZ10ascon_coreE4data_7"), True),
        ("assign ap_sig_allocacmp_x = control_offered ? xor_fu_3_p2 : x_fu_90;", True),
        (bypass("control_offered_load", "control_offered"), False),
        (bypass("now_3", "control_offered"), False),
        (bypass("p_load", "p_ZZ10ascon_coreE7control_7"), False),
        (bypass("p_load", "ascon_core_stream_stream_axis_0_control_offered"), False),
        (bypass("p_load", "ascon_core_stream_stream_axis_0_data_control_3"), True),
        (bypass("p_load", "controller"), True),
        ("reg [63:0] data_datapath_products_0;", False),
    ],
)
def test_only_a_bypass_of_control_is_harmless(tmp_path, text, refused):
    (tmp_path / "core.v").write_text(text)
    assert bool(checks.bypassed_registers([tmp_path / "core.v"])) == refused


def test_a_bypass_stops_a_masked_build_only(build, vitis_gives, out):
    vitis_gives(f"module ascon_core (input ap_clk);{bypass('data_x_load', 'data_x')}endmodule\n")
    error = build("overlay", config="masked1", allow_leakage=True, fails=True)
    assert "bypassed a register of the masked datapath (ap_sig_allocacmp_data_x_load)" in error
    assert error.endswith(OFFER) and not (out / "work" / "package").exists()
    build("overlay")


FAULTS = "csim csynth no_report ii undef_ii cosim export empty_export silent_exit route hold"


@pytest.mark.parametrize("fault", FAULTS.split())
def test_every_failure_offers_the_open_rtl(build, amd, fault):
    amd(fault=fault)
    error = build("overlay", cosim=60, fails=True)
    assert error.endswith(OFFER) and error.count("RTL=open") == 1
    assert ("CSIM=0 (--no-csim) skips C simulation" in error) == (fault == "csim")


def test_so_do_a_missing_vitis_and_a_failed_leakage_check(build, tmp_path, platform):
    assert build("ip", config="masked1", fails=True).endswith(OFFER)
    (tmp_path / "bin" / "vitis_hls").unlink()
    assert build("ip", fails=True).endswith(OFFER)
    assert "RTL=open" not in build("xclbin", platform=platform, fails=True), "the movers need Vitis HLS anyway"


def test_the_open_rtl_is_not_offered_to_itself(build, amd):
    amd(fault="route")
    assert "RTL=open" not in build("overlay", rtl="open", fails=True)


def test_c_simulation_can_be_skipped(build, amd, out):
    amd(fault="csim")
    build("overlay", no_csim=True)
    assert ["csim_design"] not in calls(out, "ascon_core") and record(out)["csim"] == "skipped"


def test_arrays_of_the_highest_order_are_split(build, out):
    build("ip")
    assert call(out, "ascon_core_compact", "config_array_partition") == ["-complete_threshold", "1024"]


def test_each_package_is_synthesized_for_its_real_clock(build, out, platform):
    def period(step):
        _, path = call(out, step, "config_export")
        return re.fullmatch(
            r"create_clock -name ap_clk -period (\S+) \[get_ports ap_clk\]\n", (out / path).read_text()
        )[1]

    build("ip")
    assert period("ascon_core_compact") == "4.0"
    shutil.rmtree(out)
    build("xclbin", platform=platform, freq=100, core_freq=200)
    assert [period(name) for name in ("ascon_core", "ascon_mm2s", "ascon_s2mm")] == ["5.0", "10.0", "10.0"]


def test_a_release_that_takes_no_such_clock_still_builds(build, amd, out):
    amd(fault="no_ooc_option")
    build("overlay")
    assert "WARNING: the IP will be synthesized for 200 ns" in (out / "work" / "ascon_core" / "output.log").read_text()
