// The promises of the `ethernet` front end, for any input at all, with stalls and resets anywhere.
// The three clocks are one here. tests/front/ethernet/ runs them apart.
//
// The cipher and the RAMs give any words, all but the queue at each output.
// free: buffer*_word queue*_word table_?_word data_loop_states_* control_loop_*
module properties (
    input wire clock,
    input wire bus_reset_n, tx_reset_n, rx_reset_n,
    input wire [8:0] write_address, read_address,
    input wire [31:0] write_data,
    input wire [3:0] strobes,
    input wire offers_address, offers_data, offers_read, takes_write, takes_read,
    input wire [`PORT_BITS-1:0] plain_data, line_data,
    input wire [`PORT_BITS/8-1:0] plain_keep, line_keep,
    input wire plain_last, plain_user, plain_valid, line_last, line_user, line_valid,
    input wire [1:0] out_ready
);
    localparam LANES = `PORT_BITS / 8;

    // The master keeps each VALID up until it is taken.
    wire address_ready, data_ready, read_ready, core_write_done, read_done;
    reg address_waits = 0, data_waits = 0, read_waits = 0;
    wire address_valid = bus_reset_n && (offers_address || address_waits);
    wire data_valid = bus_reset_n && (offers_data || data_waits);
    wire read_valid = bus_reset_n && (offers_read || read_waits);
    always @(posedge clock) begin
        address_waits <= address_valid && !address_ready;
        data_waits <= data_valid && !data_ready;
        read_waits <= read_valid && !read_ready;
    end

    wire [31:0] core_word;
    wire [1:0] code, core_valid, out_last;
    wire [2*`PORT_BITS-1:0] core_data;
    wire [2*LANES-1:0] out_keep;
    `TOP core (
        .s_axi_aclk(clock), .s_axi_aresetn(bus_reset_n),
        .s_axi_AWADDR(write_address), .s_axi_AWVALID(address_valid), .s_axi_AWREADY(address_ready),
        .s_axi_WDATA(write_data), .s_axi_WSTRB(strobes), .s_axi_WVALID(data_valid), .s_axi_WREADY(data_ready),
        .s_axi_BRESP(code), .s_axi_BVALID(core_write_done), .s_axi_BREADY(takes_write),
        .s_axi_ARADDR(read_address), .s_axi_ARVALID(read_valid), .s_axi_ARREADY(read_ready),
        .s_axi_RDATA(core_word), .s_axi_RRESP(), .s_axi_RVALID(read_done), .s_axi_RREADY(takes_read),
        .tx_clk(clock), .tx_rst_n(tx_reset_n),
        .s_plain_TDATA(plain_data), .s_plain_TKEEP(plain_keep), .s_plain_TLAST(plain_last),
        .s_plain_TUSER(plain_user), .s_plain_TVALID(plain_valid), .s_plain_TREADY(),
        .m_line_TDATA(core_data[0+:`PORT_BITS]), .m_line_TKEEP(out_keep[0+:LANES]), .m_line_TLAST(out_last[0]),
        .m_line_TUSER(), .m_line_TVALID(core_valid[0]), .m_line_TREADY(out_ready[0]),
        .rx_clk(clock), .rx_rst_n(rx_reset_n),
        .s_line_TDATA(line_data), .s_line_TKEEP(line_keep), .s_line_TLAST(line_last),
        .s_line_TUSER(line_user), .s_line_TVALID(line_valid),
        .m_plain_TDATA(core_data[`PORT_BITS+:`PORT_BITS]), .m_plain_TKEEP(out_keep[LANES+:LANES]),
        .m_plain_TLAST(out_last[1]), .m_plain_TUSER(), .m_plain_TVALID(core_valid[1]), .m_plain_TREADY(out_ready[1])
    );
    (* hierconn *) wire \core.tx_core_rst_n , \core.rx_core_rst_n ;
    wire [1:0] running = {\core.rx_core_rst_n , \core.tx_core_rst_n };

    // The planted faults. Each waits for one particular word on the bus, and then spoils a signal.
    reg struck = 0;
    always @(posedge clock) struck <= struck || data_valid && write_data[15:0] == 16'hbad;
    wire [2*`PORT_BITS-1:0] out_data = core_data ^ (struck && `FAULT == "holds_beat" && out_ready[0]);
    wire [1:0] out_valid = core_valid & ~(struck && `FAULT == "leaves_no_gap" && !out_ready[0]);
    wire [31:0] word = core_word ^ (struck && `FAULT == "holds_response" && takes_read);
    wire write_done = core_write_done || struck && `FAULT == "answers_only_requests";

    // On both outputs, a beat that is not taken stays as it is, and a frame that has begun goes on without a gap.
    wire [1:0] changed, gap;
    for (genvar side = 0; side < 2; side++) begin
        wire [`PORT_BITS+LANES+1:0] beat =
            {out_valid[side], out_last[side], out_keep[side*LANES+:LANES], out_data[side*`PORT_BITS+:`PORT_BITS]};
        reg [`PORT_BITS+LANES+1:0] earlier = 0;
        reg waits = 0, within_frame = 0;
        always @(posedge clock) begin
            {waits, earlier} <= {running[side] && out_valid[side] && !out_ready[side], beat};
            within_frame <= running[side] && out_valid[side] && !(out_ready[side] && out_last[side]);
        end
        assign changed[side] = waits && beat != earlier;
        assign gap[side] = within_frame && !out_valid[side];
    end
    always @* holds_beat: assert (!changed);
    always @* leaves_no_gap: assert (!gap);

    // The bus gives one response for each request, after it, and holds that until it is taken.
    reg owes_write = 0, owes_read = 0, write_waits = 0, word_waits = 0;
    reg [33:0] earlier_response = 0;
    wire accepts_write = address_ready || data_ready;
    always @(posedge clock) begin
        owes_write <= bus_reset_n && (accepts_write || owes_write && !(write_done && takes_write));
        owes_read <= bus_reset_n && (read_ready || owes_read && !(read_done && takes_read));
        write_waits <= write_done && !takes_write;
        word_waits <= read_done && !takes_read;
        earlier_response <= {code, word};
    end
    always @* answers_only_requests: assert (!bus_reset_n || write_done == owes_write && read_done == owes_read &&
        (!accepts_write || address_ready && data_ready && address_valid && data_valid && !owes_write) &&
        (!read_ready || read_valid && !owes_read));
    always @* holds_response: assert (!bus_reset_n || (!write_waits || write_done && code == earlier_response[33:32]) &&
        (!word_waits || read_done && word == earlier_response[31:0]));

    // From one key's installation to the next, each nonce that the transmitter's cipher is given has the packet
    // number after the last one's, and none follows the highest. So no number is used twice.
    // Yosys drops the initial value of a register that is reached like this, so it is given again.
    (* hierconn, init = 1'b0 *) wire \core.tx.data_loop_entry_starts , \core.tx.control_registers_changes ;
    (* hierconn, init = 1'b0 *) wire \core.tx.control_admission_sending_spent ;
    (* hierconn, init = 64'b0 *) wire [63:0] \core.tx.data_loop_entry_unsalted_nonce_word_1 ;
    (* hierconn, init = 64'b0 *) wire [63:0] \core.tx.control_admission_sending_number ;
    wire starts = \core.tx.data_loop_entry_starts || struck && `FAULT == "counts_packet_numbers";
    wire [63:0] number;
    for (genvar i = 0; i < 8; i++) assign number[8*i+:8] = \core.tx.data_loop_entry_unsalted_nonce_word_1 [56-8*i+:8];
    reg installed = 0;
    reg [64:0] expected = 0;
    wire [64:0] held = {\core.tx.control_admission_sending_spent , \core.tx.control_admission_sending_number };
    always @(posedge clock) begin
        installed <= \core.tx.control_registers_changes || !running[0];
        expected <= installed ? held : expected + starts;
    end
    always @* counts_packet_numbers: assert (!starts || {1'b0, number} == expected);
endmodule
