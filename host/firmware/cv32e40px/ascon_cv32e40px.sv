// Attaches the module that `ascon-hls rtl --config cvxif` or `cvxif-bru` writes to a CV32E40PX, on X-HEEP's if_xif.
// If it was exported under another name, define ASCON_CVXIF_MODULE as that name.
//
// This core handles a result rightly only in the clock after the instruction has left its decode stage. The unit
// takes longer, so the answer is fetched before the core's handshake. An interrupt may withdraw the instruction until
// that handshake, so the answer comes from a preview, which changes no state. An instruction takes three clocks.
`ifndef ASCON_CVXIF_MODULE
`define ASCON_CVXIF_MODULE ascon_cvxif
`endif

module ascon_cv32e40px (
    input logic clk_i,
    input logic rst_ni,
    if_xif xif
);
  localparam logic [2:0] ADD = 0, REPLACE = 1, CLEAR = 2;

  wire [31:0] instr = xif.issue_req.instr;
  wire [2:0] funct3 = instr[14:12];
  // The core forwards to x0 as to any other register.
  wire [31:0] rs1 = instr[19:15] == 0 ? '0 : xif.issue_req.rs[0];
  wire [31:0] rs2 = instr[24:20] == 0 ? '0 : xif.issue_req.rs[1];

  // `add` of zero without rounds reads a word. `sigma` is its own preview.
  wire changes_state = funct3 inside {ADD, REPLACE, CLEAR};
  wire [31:0] preview = changes_state ? {instr[31], 2'b00, instr[28:15], ADD, instr[11:0]} : instr;

  // The core gives out its ex_ready as mem_ready. The instruction ahead is through after two such clocks, since a
  // misaligned access takes two. In the third, nothing else can hold ours in the decode stage.
  wire ex_ready = xif.mem_ready;
  logic [1:0] ready_clocks;
  wire may_go = xif.issue_valid && ex_ready && &xif.issue_req.rs_valid[1:0];

  // The unit's id tells the latest preview from withdrawn ones and from real instructions, whose results are dropped.
  logic previewed;
  logic [2:0] previews;
  logic unit_ready, unit_accepts, unit_answers;
  logic [3:0] answer_id;
  logic [31:0] answer;
  wire has_answer = previewed && unit_answers && answer_id == {1'b1, previews};
  wire asks = may_go && !previewed;
  wire executes = may_go && has_answer && ready_clocks[1];
  wire [3:0] id = {!previewed, previews + 3'd1};

  `ASCON_CVXIF_MODULE coprocessor (
      .ap_clk(clk_i),
      .ap_rst_n(rst_ni),
      .issue_valid(asks || executes),
      .issue_instr(previewed ? instr : preview),
      .issue_id(id),
      .issue_rs1(previewed || !changes_state ? rs1 : '0),
      .issue_rs2(rs2),
      .issue_rs_valid(2'b11),
      .issue_ready(unit_ready),
      .issue_accept(unit_accepts),
      .issue_writeback(),
      .commit_valid(asks || executes),  // This core kills nothing after its handshake.
      .commit_id(id),
      .commit_kill(1'b0),
      .result_ready(!has_answer || executes),
      .result_valid(unit_answers),
      .result_id(answer_id),
      .result_rd(),
      .result_we(),
      .result_data(answer)
  );

  // The unit has room for an instruction whenever it holds an answer to the last one.
  assign xif.issue_ready = executes || asks && !unit_accepts;
  wire accepts = executes && unit_accepts;
  wire stays = rst_ni && xif.issue_valid && !xif.issue_ready;

  logic result_valid;
  logic [3:0] result_id;
  logic [4:0] result_rd;
  logic [31:0] result_data;

  always_ff @(posedge clk_i) begin
    ready_clocks <= !stays ? '0 : ex_ready ? {ready_clocks[0], 1'b1} : ready_clocks;
    previewed <= stays && (previewed || asks && unit_ready);
    previews <= !rst_ni ? '0 : previews + 3'(asks && unit_ready && unit_accepts);
    result_valid <= rst_ni && accepts;
    result_id <= xif.issue_req.id;
    result_rd <= accepts ? instr[11:7] : '0;
    result_data <= !accepts || funct3 == CLEAR ? '0 : changes_state ? answer ^ rs1 : answer;
  end

  always_comb begin
    xif.issue_resp = '0;
    xif.issue_resp.accept = accepts;
    xif.issue_resp.writeback = accepts;
  end

  assign xif.result_valid = result_valid;
  always_comb begin
    xif.result = '0;
    xif.result.id = result_id;
    xif.result.rd = result_rd;
    xif.result.we = result_valid;
    xif.result.data = result_data;
  end

  // No compressed instructions or memory accesses.
  assign xif.compressed_ready = 1'b1;
  assign xif.compressed_resp = '0;
  assign xif.mem_valid = 1'b0;
  assign xif.mem_req = '0;
endmodule
