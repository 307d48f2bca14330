// An echo, laid out like Vitis's output. Each beat's low byte picks a fault that shows while that beat is stalled.
`timescale 1 ns / 1 ps
module faulty_core (
    ap_clk, ap_rst_n,
    s_axis_TDATA, s_axis_TVALID, s_axis_TREADY, s_axis_TKEEP, s_axis_TSTRB, s_axis_TLAST,
    m_axis_TDATA, m_axis_TVALID, m_axis_TREADY, m_axis_TKEEP, m_axis_TSTRB, m_axis_TLAST
);
    input ap_clk, ap_rst_n, s_axis_TVALID, m_axis_TREADY;
    input [127:0] s_axis_TDATA;
    input [15:0] s_axis_TKEEP, s_axis_TSTRB;
    input [0:0] s_axis_TLAST;
    output s_axis_TREADY, m_axis_TVALID;
    output [127:0] m_axis_TDATA;
    output [15:0] m_axis_TKEEP, m_axis_TSTRB;
    output [0:0] m_axis_TLAST;

    reg [127:0] data;
    reg [15:0] keep;
    reg valid, last, stalled;
    initial begin
        #0 valid = 1'b1;
    end

    wire [3:0] fault;
    faulty_core_rom #(.Width(4)) faults (.address(stalled ? data[2:0] : 3'd0), .q(fault));

    assign s_axis_TREADY = !valid;
    assign m_axis_TVALID = valid ^ fault[0];
    assign m_axis_TDATA = data ^ {fault[1], 127'd0};
    assign m_axis_TLAST = last ^ fault[2];
    assign m_axis_TKEEP = keep ^ fault[3];
    assign m_axis_TSTRB = m_axis_TKEEP;

    always @(posedge ap_clk) begin
        stalled <= valid && !m_axis_TREADY;
        valid <= ap_rst_n && (valid ? !m_axis_TREADY : s_axis_TVALID);
        if (!valid) {data, keep, last} <= {s_axis_TDATA, s_axis_TKEEP, s_axis_TLAST};
    end
endmodule
