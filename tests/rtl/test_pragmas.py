"""A pragma, port or RAM that asks for other hardware than the translator builds is refused, with its line."""

import re

import pytest
from ascon_hls.rtl.lower import LoweringError, lower
from rtl.benches import STANDIN

TEMPLATE = """#include <ap_int.h>
constexpr unsigned four = 4;
struct Pair {{ uint8_t a, b; }};
extern "C" void top(bool write, uint8_t x, const Pair& pair, uint8_t& y) {{
    static struct {{ uint8_t grid[2][four]; uint8_t row[four]; }} state;
    static Pair ram[8], held;
    y = held.a + state.row[0] + state.grid[0][0];
    state.row[0] = x; state.grid[0][0] = pair.a;
{body}
}}
"""
BODY = 9
BIND = "#pragma HLS BIND_STORAGE variable = ram type = ram_s2p impl = bram\n"


def lowered(folder, body):
    (folder / "top.cpp").write_text(TEMPLATE.format(body=body))
    return lower(folder / "top.cpp", "top", include=[STANDIN], roots=[folder], trim=True)


def loop(pragma):
    return f"for (int j = 0; j < 2; ++j) for (unsigned i = 0; i < four; ++i) {{\n#pragma HLS {pragma}\ny += x;\n}}"


@pytest.mark.parametrize(
    ("body", "line", "reason"),
    [
        (loop("UNROLL factor = 2"), 1, "factor=2, but the loop's 4 iterations"),
        (loop("unroll factor=(2 * four)"), 1, "factor=8"),
        (loop("UNROLL off = true"), 1, "cannot be off"),
        (loop("PIPELINE II = 1"), 1, "not a loop"),
        ("#pragma HLS UNROLL factor = 2", 0, "in a loop"),
        ("#pragma HLS PIPELINE II = four / 2", 0, "II=1"),
        ('_Pragma("HLS pipeline off")', 0, "II=1"),
        ("#pragma HLS DATAFLOW", 0, "one clock"),
        ("#pragma HLS LATENCY min = 1 max = 1", 0, "one clock"),
        ("#pragma HLS ARRAY_PARTITION variable = state.row cyclic factor = 2", 0, "into 2, but each of its 4"),
        ("#pragma HLS ARRAY_PARTITION variable = state.row type = block factor = 2", 0, "into 2"),
        ("#pragma HLS ARRAY_PARTITION variable = state.row off = true", 0, "into 1"),
        ("#pragma HLS ARRAY_PARTITION variable = state.grid complete", 0, "into 2, but each of its 8"),
        ("#pragma HLS ARRAY_PARTITION variable = state.row complete dim = 2", 0, "dim=2"),
        ("#pragma HLS INTERFACE s_axilite port = x", 0, "x must be ap_none"),
        ("#pragma HLS INTERFACE mode = ap_vld port = y", 0, "y must be ap_none"),
        ("#pragma HLS INTERFACE ap_none port = y register", 0, "plain wire"),
        ("#pragma HLS INTERFACE ap_ctrl_hs port = return", 0, "must be ap_ctrl_none"),
        ("#pragma HLS INTERFACE ap_none port = z", 0, "does not have"),
        ("#pragma HLS AGGREGATE variable = pair", 0, "DISAGGREGATE"),
        ("#pragma HLS RESET variable = x", 0, "static variable"),
        (BIND.replace("= ram ", "= state.row "), 0, "whole static array"),
        (BIND.replace("ram_s2p", "ram_1p"), 0, "type=ram_s2p"),
        (BIND.replace("bram", "srl"), 0, "impl=bram"),
        (BIND.replace("bram", "bram latency = 2"), 0, "latency"),
        (BIND + "#pragma HLS RESET variable = ram", 1, "cannot be reset"),
        (BIND + "#pragma HLS ARRAY_PARTITION variable = ram complete", 1, "cannot be partitioned"),
        (BIND + "held = ram[x & 7];\ny = ram[x >> 5].a;", 2, "one read port"),
        (BIND + "if (write) ram[x & 7] = pair;\nram[0] = pair;", 2, "one write port"),
        (BIND + "if (write) ram[x & 7] = pair;\nheld = ram[0];", 2, "read before it is written"),
        (BIND + "ram[x & 7].a = x;", 1, "written whole"),
        (BIND + "held = ram[x & 7];\nram[0] = ram[x & 7];", 2, "only impl=lutram"),
        ("y = ap_uint<128>(x).range(64, 0);", 0, "more than 64 bits"),
        (BIND + "y = ram[x & 7].a;", 1, "only impl=lutram"),
        (BIND + "held = ram[x & 7];\nif (write) held.a = 0;", 1, "nothing else changes"),
    ],
)
def test_refusal_names_the_line(tmp_path, body, line, reason):
    with pytest.raises(LoweringError, match=rf"^top\.cpp:{BODY + line}: .*{re.escape(reason)}"):
        lowered(tmp_path, body)


def test_pragmas_that_agree_change_nothing_and_those_left_out_are_not_read(tmp_path):
    agreeing = """
        #pragma HLS PIPELINE II = 1 style = flp
        #pragma HLS INTERFACE mode = ap_none port = pair
        #pragma HLS ARRAY_PARTITION variable = state.grid complete dim = 0
        #pragma HLS ARRAY_PARTITION variable = state.row cyclic factor = four
        #if 0
        #pragma HLS PIPELINE II = 2
        #endif
    """
    plain = lowered(tmp_path, loop("UNROLL"))
    assert lowered(tmp_path, loop("UNROLL factor = four") + agreeing) == plain


def test_reset_can_name_a_member(tmp_path):
    verilog = lowered(tmp_path, "#pragma HLS RESET variable = state.row")
    assert re.findall(r"if \(!ap_rst_n\) (\w+)", verilog) == ["state_row_0"]


@pytest.mark.parametrize(
    ("options", "declared_away"),
    [
        ("type = intra dependent = false", True),
        ("intra WAR false", True),
        ("inter false", False),
        ("intra true", False),
    ],
)
def test_only_a_dependence_within_a_call_gives_up_reading_first(tmp_path, options, declared_away):
    body = f"{BIND}#pragma HLS DEPENDENCE variable = ram {options}\nheld = ram[x & 7]; ram[x >> 5] = pair;"
    assert ("no_rw_check" in lowered(tmp_path, body)) == declared_away


@pytest.mark.parametrize(
    ("top", "reason"),
    [
        ("void top(bool x, int& y) { if (x) y = 1; }", "y must be written in every call"),
        ("void top(bool x, int& y) { y += x; }", "y must be written in every call"),
        ("int top(bool x) { return x; }", "must return void"),
        ("void top(int** p) {}", "p is a pointer"),
        ("void top(bool ap_clk) {}", "both be named ap_clk"),
    ],
)
def test_an_argument_that_is_no_port_is_refused(tmp_path, top, reason):
    (tmp_path / "top.cpp").write_text(f'extern "C" {top}')
    with pytest.raises(LoweringError, match=rf"top\.cpp:1: .*{reason}"):
        lower(tmp_path / "top.cpp", "top")
