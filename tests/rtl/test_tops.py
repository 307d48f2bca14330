"""Tops with plain ports, RAMs and several streams."""

import json
import random
import re
import subprocess
from collections import Counter

import pytest
from ascon_hls.rtl.lower import lower
from ascon_hls.targets import synth
from ascon_hls.toolchain import tools
from rtl.benches import HERE, STANDIN, icarus, lint

BUFFER_BENCH = """
module bench;
    reg clock = 0, running = 1, push, pop, write;
    reg [4:0] address;
    reg [63:0] seed;
    wire [127:0] head; wire [7:0] tag; wire [10:0] level; wire empty; wire [15:0] found;
    buffer top(.ap_clk(clock), .ap_rst_n(running), .push(push), .wide({seed << 3, seed << 2, seed << 1, seed}),
        .pop(pop), .lookup_write(write), .lookup_address(address), .lookup_value(seed[15:0]), .head(head), .tag(tag),
        .status_level(level), .status_empty(empty), .found(found));
    integer inputs;
    initial begin
        inputs = $fopen("inputs", "r");
        while ($fscanf(inputs, "%h %h %h %h %h", push, pop, write, address, seed) == 5) begin
            #1 $display("%h %h %h %h %h", head, tag, level, empty, found);
            clock = 1; #1 clock = 0;
        end
        running = 0; #1 clock = 1; #1 $display("%0d", level);
    end
endmodule
"""

CROSSING = """
#include <ap_axi_sdata.h>
#include <hls_stream.h>
using Stream = hls::stream<ap_axiu<16, 0, 0, 0>>;
extern "C" void crossing(Stream& a, Stream& b, Stream& x, Stream& y) {
    if (!a.empty()) y.write(a.read());
    if (!b.empty()) x.write(b.read());
}
"""

CROSSING_BENCH = """
module bench;
    reg clock = 0, a_valid = 0, b_valid = 0, x_ready = 0, y_ready = 0;
    reg [15:0] a = 0, b = 1000;
    wire a_ready, b_ready, x_valid, y_valid;
    wire [15:0] x, y;
    crossing top(.ap_clk(clock), .ap_rst_n(1'b1),
        .a_TDATA(a), .a_TVALID(a_valid), .a_TREADY(a_ready), .b_TDATA(b), .b_TVALID(b_valid), .b_TREADY(b_ready),
        .x_TDATA(x), .x_TVALID(x_valid), .x_TREADY(x_ready), .y_TDATA(y), .y_TVALID(y_valid), .y_TREADY(y_ready));
    always @(posedge clock) begin
        if (a_valid && a_ready) a <= a + 1;
        if (b_valid && b_ready) b <= b + 1;
        if (!a_valid || a_ready) a_valid <= $random;
        if (!b_valid || b_ready) b_valid <= $random;
        {x_ready, y_ready} <= $random;
        if (x_valid && x_ready) $display("x %0d", x);
        if (y_valid && y_ready) $display("y %0d", y);
    end
    initial repeat (2000) #1 clock = !clock;
endmodule
"""

SCRATCHPAD = """
#include <stdint.h>
extern "C" void top(bool write, uint8_t address, uint8_t value, uint8_t& word) {{
    static uint8_t ram[16], held;
    word = held;
    {body}
}}
"""


def lowered(folder, text, top="top"):
    (folder / "top.cpp").write_text(text)
    return lower(folder / "top.cpp", top, include=[STANDIN], trim=True)


@pytest.fixture(scope="module")
def buffer():
    return lower(HERE / "buffer.cpp", "buffer", include=[STANDIN], trim=True)


def test_plain_ports_have_the_names_and_widths_of_the_source(buffer):
    assert re.findall(r"(\w+put) wire (.*\w)", buffer) == [
        *(("input", port) for port in ("ap_clk", "ap_rst_n", "push", "[255:0] wide", "pop", "lookup_write")),
        *(("input", port) for port in ("[4:0] lookup_address", "[15:0] lookup_value")),
        *(("output", port) for port in ("[127:0] head", "[7:0] tag", "[10:0] status_level", "status_empty")),
        ("output", "[15:0] found"),
    ]


def test_small_arguments_by_value_keep_their_names_too(tmp_path):
    source = """#include <ap_int.h>
        struct One { bool bit; };
        extern "C" void top(ap_uint<5> entry, ap_uint<1> wire, One one, ap_uint<7>& retval) {
            retval = entry << 2 | wire << 1 | one.bit;
        }"""
    verilog = lowered(tmp_path, source)
    assert "input wire [4:0] entry," in verilog and "assign retval = {entry, wire_r, one_bit};" in verilog
    lint(verilog, "top", tmp_path)


def test_ports_and_rams_match_native_code_in_every_clock_and_reset(buffer, tmp_path):
    rng = random.Random(1)
    # The queue runs empty, fills up and wraps round.
    chances = [0.4] * 300 + [0.95] * 1500 + [0.5] * 300
    rows = ((rng.random() < p, rng.random() > p, *map(rng.getrandbits, (1, 5, 64))) for p in chances)
    inputs = "".join("{:x} {:x} {:x} {:x} {:x}\n".format(*row) for row in rows)
    (tmp_path / "inputs").write_text(inputs)
    command = [*tools.compiler(), "-std=c++14", "-w", f"-I{STANDIN}", HERE / "run_buffer.cpp", "-o", tmp_path / "run"]
    tools.run("the C++ compiler", command)
    native = subprocess.check_output([tmp_path / "run"], input=inputs, text=True).splitlines()
    assert {"000", "400"} < {line.split()[2] for line in native}
    assert icarus(tmp_path, buffer, BUFFER_BENCH) == [*native, "0"]
    lint(buffer, "buffer", tmp_path)


def test_yosys_maps_each_ram_as_its_pragma_says(buffer, tmp_path):
    (tmp_path / "buffer.v").write_text(buffer)
    netlist = synth.yosys([tmp_path / "buffer.v"], ["synth_xilinx -family xcup -flatten -noiopad -top buffer"])
    cells = Counter(cell["type"] for cell in json.loads(netlist.read_text())["modules"]["buffer"]["cells"].values())
    assert cells["RAMB36E2"] + cells["RAMB18E2"] / 2 == 4
    assert any(kind.startswith("RAM32") for kind in cells) and cells["FDRE"] == 22
    assert re.findall(r"no_rw_check \*\) reg \S+ (\w+)", buffer) == ["queue"]


@pytest.mark.parametrize(
    ("body", "is_ram"),
    [
        ("held = ram[address & 15]; if (write) ram[address & 15] = value;", True),
        ("held = ram[address & 15] + 1; if (write) ram[address & 15] = value; held -= 1;", False),
        ("held = ram[address & 15]; if (write) ram[address & 15] = value; ram[7] = 0;", False),
    ],
)
def test_an_array_without_a_pragma_is_a_ram_if_it_fits_one_and_reads_before_it_writes(tmp_path, body, is_ram):
    verilog = lowered(tmp_path, SCRATCHPAD.format(body=body))
    assert ("ram [0:15]" in verilog) == is_ram
    bench = """module bench;
        reg clock = 0; reg [7:0] value = 5; wire [7:0] word;
        top top(clock, 1'b1, 1'b1, 8'd3, value, word);
        initial repeat (3) begin #1 clock = 1; #1 clock = 0; value = value + 1; $display("%0d", word); end
    endmodule"""
    assert icarus(tmp_path, verilog, bench) == ["0", "5", "6"]


def test_a_stalled_output_neither_loses_nor_repeats_a_beat_of_another(tmp_path):
    verilog = lowered(tmp_path, CROSSING, "crossing")
    lines = icarus(tmp_path, verilog, CROSSING_BENCH)
    for port, first in (("x", 1000), ("y", 0)):
        beats = [int(line[2:]) for line in lines if line[0] == port]
        assert len(beats) > 200 and beats == list(range(first, first + len(beats)))
    lint(verilog, "crossing", tmp_path)
