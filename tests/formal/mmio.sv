// The promises of the `mmio` front end, for any accesses at all from a master that keeps its bus's rules.
//
// free: data_*
// counter: control_datapath_position
module properties (
    input wire clock,
    input wire reset_n,
    input wire [6:0] write_address,
    input wire [6:0] read_address,
    input wire [31:0] write_data,
    input wire [3:0] strobes,
    input wire wants_write,
    input wire wants_data,
    input wire wants_read,
    input wire takes_write_response,
    input wire takes_read_response,
    input wire [3:0] fresh,
    input wire [9:0] any_count
);
    // The slower datapaths count the clocks of a round from 0 to PERIOD - 1.
    localparam PERIOD = `MASKING == "ti" ? 512 + 384 : `DATAPATH == "serial" ? 384 : `DATAPATH == "alu" ? 55 : 1;
    // In steps. The longest wait is for domain separation, two key additions and twelve rounds.
    // A slower core may first have to drop its output. With masking=dom those take two clocks each and a tag word eight, and with
    // masking=ti stuck randomness can add a wipe.
    localparam BOUND = `MASKING == "dom" ? 49 : `MASKING == "ti" ? 39 : `DATAPATH == "implied" ? 22 : 23;

    wire [$clog2(PERIOD + 1)-1:0] count = any_count < PERIOD ? any_count : 0, next_count;
`ifndef COUNTER
    assign next_count = 0;
`endif
    // A step is a clock in which the counter does not rise, so it stands for at most PERIOD clocks.
    wire step = next_count <= count;

    // The planted faults. Each waits for one particular word, and then spoils a port until the next reset.
    reg struck = 0;
    always @(posedge clock) struck <= reset_n && (struck || write_data[31:16] == 16'hbad);
    wire mute = struck && `FAULT == "answers_in_time";
    wire babbles = struck && `FAULT == "answers_only_requests";
    wire [31:0] core_data;
    wire [31:0] read_data = core_data | (struck && `FAULT == "is_silent_otherwise");

    // Each bus gives these: a request that is not answered yet, a breach of the handshake, and a clock in which
    // read data may be other than zero.
    wire waiting, breach, may_show;

`define COMMON_PORTS .ap_clk(clock), .ap_rst_n(reset_n) \
    `ifdef COUNTER , .counter_Q(count), .counter_D(next_count) `endif

    generate if (`BUS == "apb") begin : apb
        // The master takes a new transfer from the free inputs whenever it has none.
        reg select = 0, enable = 0, write = 0;
        reg [6:0] address = 0;
        reg [31:0] data = 0;
        reg [3:0] lanes = 0;
        wire core_ready, refused;
        wire ready = core_ready && !mute || babbles;
        always @(posedge clock)
            if (!reset_n) {select, enable} <= 0;
            else if (select && !(enable && ready)) enable <= 1;
            else {select, enable, write, address, data, lanes} <=
                {wants_write || wants_read, 1'b0, wants_write, write_address, write_data, strobes};
        `TOP core (
            `COMMON_PORTS, .s_apb_PSEL(select), .s_apb_PENABLE(enable), .s_apb_PWRITE(write),
            .s_apb_PADDR(address), .s_apb_PWDATA(data), .s_apb_PSTRB(lanes),
            .s_apb_PRDATA(core_data), .s_apb_PREADY(core_ready), .s_apb_PSLVERR(refused)
        );
        assign waiting = select && !ready;
        assign breach = ready && !enable || refused && !ready;
        assign may_show = ready && !write && !refused;
    end else begin : axi
        // Each channel holds its offer until it is taken. Address and data come in either order.
        reg aw = 0, w = 0, ar = 0;
        reg [6:0] aw_address = 0, ar_address = 0;
        reg [35:0] w_data = 0;
        wire aw_ready, w_ready, ar_ready, core_b, core_r;
        wire b = core_b || babbles, r = core_r;
        wire [1:0] b_code, r_code;
        always @(posedge clock) begin
            if (!aw || aw_ready) {aw, aw_address} <= {wants_write, write_address};
            if (!w || w_ready) {w, w_data} <= {wants_data, strobes, write_data};
            if (!ar || ar_ready) {ar, ar_address} <= {wants_read, read_address};
            if (!reset_n) {aw, w, ar} <= 0;
        end
        `TOP core (
            `COMMON_PORTS, .s_axi_AWADDR(aw_address), .s_axi_AWVALID(aw && !mute), .s_axi_AWREADY(aw_ready),
            .s_axi_WDATA(w_data[31:0]), .s_axi_WSTRB(w_data[35:32]), .s_axi_WVALID(w), .s_axi_WREADY(w_ready),
            .s_axi_BRESP(b_code), .s_axi_BVALID(core_b), .s_axi_BREADY(takes_write_response),
            .s_axi_ARADDR(ar_address), .s_axi_ARVALID(ar), .s_axi_ARREADY(ar_ready),
            .s_axi_RDATA(core_data), .s_axi_RRESP(r_code), .s_axi_RVALID(core_r), .s_axi_RREADY(takes_read_response)
        );
        // A response is offered from the clock after its request is taken, and stays as it is until it is taken.
        reg b_owed = 0, r_owed = 0, b_held = 0, r_held = 0, passed_write = 0, passed_read = 0;
        reg [35:0] earlier = 0;
        always @(posedge clock) begin
            {b_held, r_held} <= {b && !takes_write_response, r && !takes_read_response};
            b_owed <= aw_ready || b && !takes_write_response;
            r_owed <= ar_ready || r && !takes_read_response;
            earlier <= {b_code, r_code, core_data};
            // Neither direction is passed over twice in a row.
            if (aw_ready || ar_ready) {passed_write, passed_read} <= {ar_ready && aw && w, aw_ready && ar};
            if (!reset_n) {b_owed, r_owed, b_held, r_held, passed_write, passed_read} <= 0;
        end
        assign waiting = (aw && w || ar) && !(aw_ready || ar_ready || b || r);
        assign breach = b != b_owed || r != r_owed || aw_ready != w_ready || aw_ready && !(aw && w) ||
            ar_ready && !ar || b_held && b_code != earlier[35:34] || r_held && {r_code, core_data} != earlier[33:0] ||
            passed_write && ar_ready || passed_read && aw_ready;
        assign may_show = r && r_code == 0;
    end endgenerate

    reg [$clog2(BOUND + 2)-1:0] waited = 0;
    always @(posedge clock) waited <= reset_n && waiting ? waited + step : 0;
    always @* answers_in_time: assert (waited <= BOUND && next_count < PERIOD);
    always @* answers_only_requests: assert (!breach);
    always @* is_silent_otherwise: assert (may_show || read_data == 0);
endmodule
