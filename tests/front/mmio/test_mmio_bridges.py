"""The peripheral behind APB bridges that bend the rules, and behind width converters."""

import subprocess

import pytest
from ascon_hls import rtl

# The start of the example in docs/cores/mmio.md. A transfer begins and ends at a rising edge.
BENCH = """
module bench;
    reg clock = 0, reset_n = 0, select = 0, enable = 0, writing = 0;
    reg [6:0] address = 0;
    reg [31:0] data = 0;
    reg [3:0] strobes = 0;
    wire ready, refused;
    wire [31:0] answer;
    integer n, refusals = 0, waits;
    always #5 clock = !clock;
    ascon_mmio core (.ap_clk(clock), .ap_rst_n(reset_n), .s_apb_PSEL(select), .s_apb_PENABLE(enable),
        .s_apb_PWRITE(writing), .s_apb_PADDR(address), .s_apb_PWDATA(data), .s_apb_PSTRB(strobes),
        .s_apb_PRDATA(answer), .s_apb_PREADY(ready), .s_apb_PSLVERR(refused));
    task transfer(input w, input [6:0] a, input [31:0] d, input [3:0] s);
        begin
            {select, enable, writing} <= {`IDLE_SELECT, 1'b0, `IDLE_WRITE};
            repeat (3) @(posedge clock);
            {select, enable, writing, address, data, strobes} <= {1'b1, !`SETS_UP, w, a, d, s};
            @(posedge clock) enable <= 1;
            waits = !`SETS_UP;
            @(posedge clock);
            while (!ready) @(posedge clock) waits = waits + 1;
            refusals = refusals + refused;
        end
    endtask
    task write(input [6:0] a, input [31:0] d);
        begin
            transfer(1, a, d, 4'hf);
            if (`WIDE) transfer(1, a ^ 4, 0, 0);
        end
    endtask
    initial begin
        repeat (4) @(posedge clock);
        reset_n <= 1;
        for (n = 0; n < 4; n = n + 1) write(7'h10, 32'h03020100 + n * 32'h04040404);
        write(7'h14, 0);
        for (n = 0; n < 4; n = n + 1) write(7'h18, 32'h13121110 + n * 32'h04040404);
        write(7'h34, 32'h30);
        write(7'h40, 32'h6c6c6548);
        transfer(0, 7'h44, 0, 0);
        $display("%h %0d %0d", answer, refusals, waits);
        $finish;
    end
    initial #100000 $finish;
endmodule
"""
LAWFUL = {"IDLE_SELECT": "1'b0", "IDLE_WRITE": "1'b0", "SETS_UP": 1, "WIDE": 0}
MASTERS = {
    "lawful": {},
    "with empty writes": {"WIDE": 1},
    "PSEL tied high": {"IDLE_SELECT": "1'b1", "SETS_UP": 0},
    "PSEL tied high and PWRITE held": {"IDLE_SELECT": "1'b1", "IDLE_WRITE": "writing", "SETS_UP": 0},
    "PSEL decoded from the last address": {"IDLE_SELECT": "address != 0", "SETS_UP": 0},
}


@pytest.mark.parametrize("master", MASTERS)
def test_every_master_gets_the_ciphertext_and_a_lawful_one_no_wait(master, tmp_path):
    macros = LAWFUL | MASTERS[master]
    (tmp_path / "bench.v").write_text(BENCH)
    defines = (f"-D{name}={value}" for name, value in macros.items())
    subprocess.run(["iverilog", *defines, "-o", "bench", "bench.v", rtl.verilog("mmio")], cwd=tmp_path, check=True)
    printed = subprocess.check_output(["vvp", "-n", "bench"], cwd=tmp_path, text=True)
    assert printed.splitlines()[0] == f"c53354fe 0 {1 - macros['SETS_UP']}"
