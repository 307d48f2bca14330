// verilator lint_off DECLFILENAME

// Both directions behind one AXI4-Lite port. This module and the next are written by hand, in
// kernels/ethernet/wrapper.v.
module ascon_ethernet (
    input wire s_axi_aclk,
    input wire s_axi_aresetn,
    input wire [8:0] s_axi_AWADDR,
    input wire s_axi_AWVALID,
    output wire s_axi_AWREADY,
    input wire [31:0] s_axi_WDATA,
    input wire [3:0] s_axi_WSTRB,
    input wire s_axi_WVALID,
    output wire s_axi_WREADY,
    output wire [1:0] s_axi_BRESP,
    output wire s_axi_BVALID,
    input wire s_axi_BREADY,
    input wire [8:0] s_axi_ARADDR,
    input wire s_axi_ARVALID,
    output wire s_axi_ARREADY,
    output reg [31:0] s_axi_RDATA,
    output wire [1:0] s_axi_RRESP,
    output wire s_axi_RVALID,
    input wire s_axi_RREADY,

    input wire tx_clk,
    input wire tx_rst_n,
    input wire [${port_bits}-1:0] s_plain_TDATA,
    input wire [${port_bits}/8-1:0] s_plain_TKEEP,
    input wire s_plain_TLAST,
    input wire s_plain_TUSER,
    input wire s_plain_TVALID,
    output wire s_plain_TREADY,
    output wire [${port_bits}-1:0] m_line_TDATA,
    output wire [${port_bits}/8-1:0] m_line_TKEEP,
    output wire m_line_TLAST,
    output wire m_line_TUSER,
    output wire m_line_TVALID,
    input wire m_line_TREADY,

    input wire rx_clk,
    input wire rx_rst_n,
    input wire [${port_bits}-1:0] s_line_TDATA,
    input wire [${port_bits}/8-1:0] s_line_TKEEP,
    input wire s_line_TLAST,
    input wire s_line_TUSER,
    input wire s_line_TVALID,
    output wire [${port_bits}-1:0] m_plain_TDATA,
    output wire [${port_bits}/8-1:0] m_plain_TKEEP,
    output wire m_plain_TLAST,
    output wire m_plain_TUSER,
    output wire m_plain_TVALID,
    input wire m_plain_TREADY
);
    // One access at a time. A direction without a clock cannot hang the bus: it reads as zero after 65,536 clocks.
    reg serving = 0, accepting = 0, responding = 0, writing = 0, refused = 0;
    reg [16:0] waited = 0;
    wire tx_done, rx_done;
    wire [31:0] tx_answer, rx_answer;

    wire write_waits = s_axi_AWVALID && s_axi_WVALID;
    wire begins = !serving && !accepting && !responding && (write_waits || s_axi_ARVALID);
    wire partial = writing && s_axi_WSTRB != 4'hF;  // It does nothing, and is an error unless it is empty.
    wire ends = serving && (tx_done || rx_done || waited[16] || partial);
    wire [8:0] address = writing ? s_axi_AWADDR : s_axi_ARADDR;

    always @(posedge s_axi_aclk or negedge s_axi_aresetn)
        if (!s_axi_aresetn) begin
            {serving, accepting, responding, writing} <= 4'b0;
        end else begin
            serving <= begins || (serving && !ends);
            accepting <= ends;
            responding <= accepting || (responding && !(writing ? s_axi_BREADY : s_axi_RREADY));
            if (begins) writing <= write_waits && !(s_axi_ARVALID && writing);  // If both wait, they take turns.
        end

    always @(posedge s_axi_aclk) begin
        waited <= serving ? waited + 17'd1 : 17'd0;
        if (serving) {refused, s_axi_RDATA} <= {partial && |s_axi_WSTRB, tx_answer | rx_answer};
    end

    assign s_axi_AWREADY = accepting && writing;
    assign s_axi_WREADY = accepting && writing;
    assign s_axi_BVALID = responding && writing;
    assign s_axi_BRESP = {refused, 1'b0};
    assign s_axi_ARREADY = accepting && !writing;
    assign s_axi_RVALID = responding && !writing;
    assign s_axi_RRESP = 2'b00;
    assign m_line_TUSER = 1'b0;
    assign m_plain_TUSER = 1'b0;

    wire tx_core_rst_n, tx_PSEL, tx_PENABLE, tx_PWRITE, tx_PREADY;
    wire [7:0] tx_PADDR;
    wire [31:0] tx_PWDATA, tx_PRDATA;

    ascon_ethernet_crossing tx_crossing (
        .bus_clk(s_axi_aclk), .bus_rst_n(s_axi_aresetn), .wanted(serving && !partial && !address[8]),
        .write(writing), .address(address[7:0]), .data(s_axi_WDATA), .done(tx_done), .answer(tx_answer),
        .clk(tx_clk), .rst_n(tx_rst_n), .core_rst_n(tx_core_rst_n),
        .PSEL(tx_PSEL), .PENABLE(tx_PENABLE), .PWRITE(tx_PWRITE), .PADDR(tx_PADDR),
        .PWDATA(tx_PWDATA), .PRDATA(tx_PRDATA), .PREADY(tx_PREADY)
    );

    ascon_ethernet_tx tx (
        .ap_clk(tx_clk), .ap_rst_n(tx_core_rst_n),
        .s_plain_TDATA(s_plain_TDATA), .s_plain_TKEEP(s_plain_TKEEP), .s_plain_TLAST(s_plain_TLAST),
        .s_plain_TUSER(s_plain_TUSER), .s_plain_TVALID(s_plain_TVALID), .s_plain_TREADY(s_plain_TREADY),
        .m_line_TDATA(m_line_TDATA), .m_line_TKEEP(m_line_TKEEP), .m_line_TLAST(m_line_TLAST),
        .m_line_TVALID(m_line_TVALID), .m_line_TREADY(m_line_TREADY),
        .s_apb_PSEL(tx_PSEL), .s_apb_PENABLE(tx_PENABLE), .s_apb_PWRITE(tx_PWRITE), .s_apb_PADDR(tx_PADDR),
        .s_apb_PWDATA(tx_PWDATA), .s_apb_PRDATA(tx_PRDATA), .s_apb_PREADY(tx_PREADY)
    );

    wire rx_core_rst_n, rx_PSEL, rx_PENABLE, rx_PWRITE, rx_PREADY;
    wire [7:0] rx_PADDR;
    wire [31:0] rx_PWDATA, rx_PRDATA;

    ascon_ethernet_crossing rx_crossing (
        .bus_clk(s_axi_aclk), .bus_rst_n(s_axi_aresetn), .wanted(serving && !partial && address[8]),
        .write(writing), .address(address[7:0]), .data(s_axi_WDATA), .done(rx_done), .answer(rx_answer),
        .clk(rx_clk), .rst_n(rx_rst_n), .core_rst_n(rx_core_rst_n),
        .PSEL(rx_PSEL), .PENABLE(rx_PENABLE), .PWRITE(rx_PWRITE), .PADDR(rx_PADDR),
        .PWDATA(rx_PWDATA), .PRDATA(rx_PRDATA), .PREADY(rx_PREADY)
    );

    ascon_ethernet_rx rx (
        .ap_clk(rx_clk), .ap_rst_n(rx_core_rst_n),
        .s_line_TDATA(s_line_TDATA), .s_line_TKEEP(s_line_TKEEP), .s_line_TLAST(s_line_TLAST),
        .s_line_TUSER(s_line_TUSER), .s_line_TVALID(s_line_TVALID),
        .m_plain_TDATA(m_plain_TDATA), .m_plain_TKEEP(m_plain_TKEEP), .m_plain_TLAST(m_plain_TLAST),
        .m_plain_TVALID(m_plain_TVALID), .m_plain_TREADY(m_plain_TREADY),
        .s_apb_PSEL(rx_PSEL), .s_apb_PENABLE(rx_PENABLE), .s_apb_PWRITE(rx_PWRITE), .s_apb_PADDR(rx_PADDR),
        .s_apb_PWDATA(rx_PWDATA), .s_apb_PRDATA(rx_PRDATA), .s_apb_PREADY(rx_PREADY)
    );
endmodule

// Carries one register access from the bus's clock to a direction's, with a four-phase handshake.
// Every path between the two clocks ends at a register whose name starts with crossed_.
module ascon_ethernet_crossing (
    input wire bus_clk,
    input wire bus_rst_n,
    input wire wanted,
    input wire write,
    input wire [7:0] address,
    input wire [31:0] data,
    output reg done,
    output wire [31:0] answer,

    input wire clk,
    input wire rst_n,
    output reg core_rst_n,
    output reg PSEL,
    output reg PENABLE,
    output wire PWRITE,
    output wire [7:0] PADDR,
    output wire [31:0] PWDATA,
    input wire [31:0] PRDATA,
    input wire PREADY
);
    (* ASYNC_REG = "TRUE" *) reg crossed_request = 0, synced_request = 0;
    (* ASYNC_REG = "TRUE" *) reg crossed_acknowledge = 0, synced_acknowledge = 0;
    (* ASYNC_REG = "TRUE" *) reg crossed_rst_n = 0, synced_rst_n = 0;
    reg request = 0, asked = 0, acknowledge = 0;
    reg [40:0] access, crossed_access;
    reg [31:0] result, crossed_result;

    // An access that the bus has given up on stays here until the direction's clock is back.
    // Otherwise no word stays behind, since it may be part of a key.
    wire asks = wanted && !asked && !request && !synced_acknowledge;
    wire answered = request && synced_acknowledge;

    always @(posedge bus_clk or negedge bus_rst_n)
        if (!bus_rst_n) begin
            {request, asked, done, crossed_acknowledge, synced_acknowledge} <= 5'b0;
        end else begin
            {synced_acknowledge, crossed_acknowledge} <= {crossed_acknowledge, acknowledge};
            request <= asks || (request && !answered);
            asked <= asks || (asked && wanted);
            done <= answered && asked && wanted;
        end

    always @(posedge bus_clk) begin
        if (!request) access <= asks ? {write, address, data} : 41'b0;
        crossed_result <= answered && asked ? result : 32'b0;
    end

    // A reset of the bus resets the direction too, even if its clock is stopped for now.
    // A direction in reset answers at once, with zero.
    wire asked_here = synced_request && !acknowledge;
    wire finishes = asked_here && (!core_rst_n || (PENABLE && PREADY));

    always @(posedge clk or negedge bus_rst_n)
        if (!bus_rst_n) begin
            {crossed_rst_n, synced_rst_n, crossed_request, synced_request, acknowledge} <= 5'b0;
        end else begin
            {synced_rst_n, crossed_rst_n} <= {crossed_rst_n, 1'b1};
            {synced_request, crossed_request} <= {crossed_request, request};
            acknowledge <= finishes || (acknowledge && synced_request);
        end

    always @(posedge clk) begin
        core_rst_n <= synced_rst_n && rst_n;
        PSEL <= asked_here && !finishes;
        PENABLE <= asked_here && !finishes && PSEL;
        crossed_access <= asked_here ? access : 41'b0;
        if (finishes) result <= core_rst_n ? PRDATA : 32'b0;
    end

    assign {PWRITE, PADDR, PWDATA} = crossed_access;
    assign answer = crossed_result;
endmodule
