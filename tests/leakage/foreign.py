"""Verilog in the manner of Vitis: several files, numbered registers, and a register slice on each port."""

import re

SLICE = """\
module slice (input ap_clk, input ap_rst, input [160:0] data_in, input vld_in, output ack_in,
              output [160:0] data_out, output vld_out, input ack_out);
    reg [160:0] payload_A, payload_B;
    reg sel_rd, sel_wr;
    reg [1:0] count;
    assign ack_in = count != 2;
    assign vld_out = count != 0;
    assign data_out = sel_rd ? payload_B : payload_A;
    wire push = vld_in && ack_in, pop = vld_out && ack_out;
    always @(posedge ap_clk) begin
        if (ack_in && !sel_wr) payload_A <= data_in;
        if (ack_in && sel_wr) payload_B <= data_in;
        sel_wr <= ap_rst ? 1'b0 : sel_wr ^ push;
        sel_rd <= ap_rst ? 1'b0 : sel_rd ^ pop;
        count <= ap_rst ? 2'd0 : count + push - pop;
    end
endmodule
"""

TOP = """\
module ascon_core_ip (input ap_clk, input ap_rst_n,
    input [127:0] s_axis_TDATA, input [15:0] s_axis_TKEEP, input [15:0] s_axis_TSTRB, input s_axis_TLAST,
    input s_axis_TVALID, output s_axis_TREADY,
    output [127:0] m_axis_TDATA, output [15:0] m_axis_TKEEP, output [15:0] m_axis_TSTRB, output m_axis_TLAST,
    output m_axis_TVALID, input m_axis_TREADY);
    wire [160:0] i, o;
    wire i_valid, i_ready, o_valid, o_ready;
    slice front (ap_clk, !ap_rst_n, {s_axis_TLAST, s_axis_TSTRB, s_axis_TKEEP, s_axis_TDATA}, s_axis_TVALID,
                 s_axis_TREADY, i, i_valid, i_ready);
    slice back (ap_clk, !ap_rst_n, o, o_valid, o_ready, {m_axis_TLAST, m_axis_TSTRB, m_axis_TKEEP, m_axis_TDATA},
                m_axis_TVALID, m_axis_TREADY);
    ascon_core grp (.ap_clk(ap_clk), .ap_rst_n(ap_rst_n),
        .s_axis_TDATA(i[127:0]), .s_axis_TKEEP(i[143:128]), .s_axis_TSTRB(i[159:144]), .s_axis_TLAST(i[160]),
        .s_axis_TVALID(i_valid), .s_axis_TREADY(i_ready),
        .m_axis_TDATA(o[127:0]), .m_axis_TKEEP(o[143:128]), .m_axis_TSTRB(o[159:144]), .m_axis_TLAST(o[160]),
        .m_axis_TVALID(o_valid), .m_axis_TREADY(o_ready));
endmodule
"""


def write(verilog, folder):
    """The folder, filled with a lowered kernel in that disguise."""
    numbers = {}
    text = re.sub(
        r"\b(data|control)_\w+",
        lambda name: f"static_reg_{numbers.setdefault(name[0], len(numbers))}",
        verilog.read_text(),
    )
    folder.mkdir()
    for name, contents in {"core.v": text, "slice.v": SLICE, "top.v": TOP}.items():
        (folder / name).write_text(contents)
    return folder
