"""The measuring method, on designs whose figures are known by construction."""

import json
import re
import statistics

import pytest
from ascon_hls import rtl
from ascon_hls.rtl.lower import lower
from ascon_hls.targets import ecp5, synth, ultrascale
from ascon_hls.toolchain import sources
from ascon_hls.toolchain.tools import ToolError

# Two stages of parity, a chain of three LUTs, and a delay line that fits one LUT.
PARITIES = """
module parities(input ap_clk, input [3:0] a, b, input [2:0] c, input d, output reg second, output chained, late);
    reg noise_bit;
    reg [15:0] line;
    wire one, two;
    LUT2 #(.INIT(6)) first(.O(one), .I0(a[0]), .I1(a[1]));
    LUT2 #(.INIT(6)) middle(.O(two), .I0(one), .I1(a[2]));
    LUT2 #(.INIT(6)) last(.O(chained), .I0(two), .I1(a[3]));
    assign late = line[15];
    always @(posedge ap_clk) begin
        noise_bit <= ^b;
        second <= ^{noise_bit, c};
        line <= {line, d};
    end
endmodule
"""

HOLD_AND_CLEAR = """
#include <ap_axi_sdata.h>
#include <hls_stream.h>
using Beat = ap_axiu<64, 0, 0, 0>;
extern "C" void top(hls::stream<Beat>& s_axis, hls::stream<Beat>& m_axis) {
    static struct { bool full; uint64_t words[1]; } held;
    Beat out;
    out.data = held.words[0];
    if (held.full) m_axis.write(out);
    held.full = false;
    if (!s_axis.empty()) {
        const Beat in = s_axis.read();
        held.words[0] = in.last ? 0 : in.data.to_uint64();
        held.full = true;
    }
}
"""


@pytest.fixture(scope="module")
def parities(tmp_path_factory):
    path = tmp_path_factory.mktemp("a folder; with #marks") / "my design.v"
    path.write_text(PARITIES, encoding="utf-8-sig", newline="\r\n")
    return [path]


def test_counts_and_levels(parities):
    area = ultrascale.synthesize(parities, "parities")
    assert (area.luts, area.flip_flops, area.levels) == (2 + 3 + 1, 2, 3)
    assert area.cells["SRL16E"] == 1
    assert area.tool.startswith("Yosys 0.70")


def test_registers_as_inputs_lose_only_the_logic_that_feeds_them(parities):
    area = ultrascale.synthesize(parities, "parities", as_inputs="noise_")
    assert (area.luts, area.flip_flops) == (1 + 3 + 1, 1)
    with pytest.raises(ValueError, match=r"no register .* absent_"):
        ultrascale.synthesize(parities, "parities", as_inputs="absent_")


def test_routing_times_the_paths_between_ports(tmp_path):
    (tmp_path / "m.v").write_text(
        "module m(input ap_clk, input [15:0] a, b, output [15:0] s); assign s = a + b; endmodule"
    )
    routed = ecp5.route([tmp_path / "m.v"], "m")
    assert routed.lut4s == 16
    assert 100 < routed.mhz < 1000
    assert len(routed.seed_mhz) == 5 and routed.mhz == statistics.median(routed.seed_mhz)
    assert len(set(routed.seed_mhz)) > 1 and f"{routed.mhz:.2f} MHz" in routed.log.read_text()


def test_only_a_change_of_logic_is_measured_again(tmp_path):
    original = rtl.verilog("tiny").read_text()

    def netlist(text):
        (tmp_path / "ascon_core.v").write_text(text)
        return synth.yosys([tmp_path / "ascon_core.v"], ["delete"])

    moved = re.sub(r"(\.hpp:\d+)", r"\g<1>0", original).replace("endmodule", "// A remark.\nendmodule")
    assert netlist(moved) == netlist(original) != netlist(original.replace(" ^ ", " | ", 1))


def test_block_ram_is_counted_apart_where_it_is_allowed(tmp_path):
    (tmp_path / "m.v").write_text(
        "module m(input ap_clk, input [8:0] from, to, input [31:0] d, output reg [31:0] q); reg [31:0] words [0:511];"
        "always @(posedge ap_clk) begin words[to] <= d; q <= words[from]; end endmodule"
    )
    assert ultrascale.synthesize([tmp_path / "m.v"], "m", block_ram=True).brams == 0.5
    with pytest.raises(ToolError, match="RAMB18E2"):
        ultrascale.synthesize([tmp_path / "m.v"], "m")


def test_holding_and_clearing_cost_no_lut_per_bit(tmp_path):
    (tmp_path / "top.cpp").write_text(HOLD_AND_CLEAR)
    (tmp_path / "top.v").write_text(lower(tmp_path / "top.cpp", "top", include=[sources.root() / "kernels/standin"]))
    area = ultrascale.synthesize([tmp_path / "top.v"], "top")
    assert area.flip_flops == 2 * (64 + 1)
    assert area.luts < 8
    names = json.loads(area.netlist.read_text())["modules"]["top"]["netnames"]
    assert [len(names[name]["bits"]) for name in ("held_full", "held_words_0")] == [1, 64]


def test_a_multiplier_block_is_not_counted_as_free(tmp_path):
    (tmp_path / "m.v").write_text("module m(input [15:0] a, b, output [31:0] p); assign p = a * b; endmodule")
    with pytest.raises(ToolError, match="DSP48E2"):
        ultrascale.synthesize([tmp_path / "m.v"], "m")


def test_bad_verilog_and_bad_names(tmp_path, parities):
    (tmp_path / "m.v").write_text("module m(input a;")
    with pytest.raises(ToolError, match=r"^Yosys failed: m\.v:1: .*syntax error"):
        ultrascale.synthesize([tmp_path / "m.v"], "m")
    with pytest.raises(ValueError, match="not a Verilog name"):
        ultrascale.synthesize(parities, "parities; stat")
