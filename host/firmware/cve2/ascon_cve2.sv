// Attaches the module that `ascon-hls rtl --config cvxif` or `cvxif-bru` writes to a CVE2 with XInterface set to 1.
// If it was exported under another name, define ASCON_CVXIF_MODULE as that name.
//
// The core speaks CV-X-IF 1.0, but waits for each result and kills no instruction. So wires are enough. Its commit
// channel stays open: it follows issue_ready, which follows the unit's commit, and that would be a combinational loop.
`ifndef ASCON_CVXIF_MODULE
`define ASCON_CVXIF_MODULE ascon_cvxif
`endif

module ascon_cve2
  import cve2_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,
    input logic x_issue_valid_i,
    output logic x_issue_ready_o,
    input x_issue_req_t x_issue_req_i,
    output x_issue_resp_t x_issue_resp_o,
    input x_register_t x_register_i,
    output logic x_result_valid_o,
    input logic x_result_ready_i,
    output x_result_t x_result_o
);
  `ASCON_CVXIF_MODULE coprocessor (
      .ap_clk(clk_i),
      .ap_rst_n(rst_ni),
      .issue_valid(x_issue_valid_i),
      .issue_instr(x_issue_req_i.instr),
      .issue_id(x_issue_req_i.id),
      .issue_rs1(x_register_i.rs[0]),
      .issue_rs2(x_register_i.rs[1]),
      .issue_rs_valid(x_register_i.rs_valid[1:0]),
      .issue_ready(x_issue_ready_o),
      .issue_accept(x_issue_resp_o.accept),
      .issue_writeback(x_issue_resp_o.writeback),
      .commit_valid(x_issue_valid_i),
      .commit_id(x_issue_req_i.id),
      .commit_kill(1'b0),
      .result_ready(x_result_ready_i),
      .result_valid(x_result_valid_o),
      .result_id(x_result_o.id),
      .result_rd(x_result_o.rd),
      .result_we(x_result_o.we),
      .result_data(x_result_o.data)
  );

  assign x_issue_resp_o.register_read = 'b11;  // rs1 and rs2
  assign x_result_o.hartid = x_issue_req_i.hartid;
endmodule
