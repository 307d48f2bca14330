// A CV32E40X with our hardware attached. soc.cpp is its memory. All units share one model, which is slow to build.
`define ASCON_CVXIF_MODULE either_unit

module soc (
    input logic clk, rst_n,
    input logic has_rotation_unit,  // In place of the unit that keeps the state.
    input logic has_cure,           // Without it, the core's fault shows.
    input logic irq,
    output logic instr_req,
    output logic [31:0] instr_addr,
    input logic instr_rvalid,
    input logic [31:0] instr_rdata,
    output logic data_req, data_we,
    output logic [3:0] data_be,
    output logic [31:0] data_addr, data_wdata,
    input logic data_gnt, data_rvalid,
    input logic [31:0] data_rdata,
    output logic killed             // The core kills an instruction that a unit has accepted.
);
  if_xif xif ();

  // From 0x20000000, the data bus leads to APB. A request is the setup phase, and its response the access phase.
  logic core_req, in_access, pready, held_we;
  logic [3:0] held_be;
  logic [31:0] held_addr, held_wdata, prdata;
  wire for_apb = data_addr[29];
  wire in_setup = core_req && for_apb && data_gnt && !in_access;
  wire memory_is_free = !in_access || pready;
  assign data_req = core_req && !for_apb && memory_is_free;

  always_ff @(posedge clk) begin
    in_access <= rst_n && (in_setup || !memory_is_free);
    if (in_setup) {held_we, held_be, held_addr, held_wdata} <= {data_we, data_be, data_addr, data_wdata};
  end
  wire pwrite = in_access ? held_we : data_we;

  // Only a masked peripheral has the port `fresh`. It stops if a bit there stands still.
  logic [3:0] fresh;
  always_ff @(posedge clk) fresh <= 4'($urandom);

  peripheral peripheral (
      .ap_clk(clk), .ap_rst_n(rst_n), .s_apb_PSEL(in_setup || in_access), .s_apb_PENABLE(in_access),
      .s_apb_PWRITE(pwrite), .s_apb_PSTRB(!pwrite ? 4'b0 : in_access ? held_be : data_be),
      .s_apb_PADDR(in_access ? held_addr[6:0] : data_addr[6:0]), .s_apb_PWDATA(in_access ? held_wdata : data_wdata),
      .s_apb_PRDATA(prdata), .s_apb_PREADY(pready), .s_apb_PSLVERR(), .irq(), .*
  );

  cv32e40x_core #(.X_EXT(1)) core (
      .clk_i(clk), .rst_ni(rst_n), .scan_cg_en_i(1'b0), .fetch_enable_i(1'b1),
      .boot_addr_i('0), .mtvec_addr_i('0), .dm_exception_addr_i('0), .dm_halt_addr_i('0),
      .mhartid_i('0), .mimpid_patch_i('0),
      .instr_req_o(instr_req), .instr_gnt_i(1'b1), .instr_addr_o(instr_addr),
      .instr_rvalid_i(instr_rvalid), .instr_rdata_i(instr_rdata), .instr_err_i(1'b0),
      .data_req_o(core_req), .data_gnt_i(in_setup || data_req && data_gnt),
      .data_addr_o(data_addr), .data_be_o(data_be),
      .data_we_o(data_we), .data_wdata_o(data_wdata),
      .data_rvalid_i(in_access ? pready : data_rvalid), .data_rdata_i(in_access ? prdata : data_rdata),
      .data_err_i(1'b0), .data_exokay_i(1'b0),
      .xif_compressed_if(xif), .xif_issue_if(xif), .xif_commit_if(xif),
      .xif_mem_if(xif), .xif_mem_result_if(xif), .xif_result_if(xif),
      .irq_i(32'(irq) << 11), .wu_wfe_i(1'b0),
      .clic_irq_i(1'b0), .clic_irq_id_i('0), .clic_irq_level_i('0), .clic_irq_priv_i('0), .clic_irq_shv_i(1'b0),
      .fencei_flush_ack_i(1'b1), .debug_req_i(1'b0)
  );

  ascon_xif adapter (.clk_i(clk), .rst_ni(rst_n), .ex_ready_i(core.ex_ready || !has_cure), .xif(xif));

  assign killed = xif.commit_valid && xif.commit.commit_kill && core.id_ex_pipe.xif_meta.accepted;
endmodule

module either_unit (
    input logic ap_clk, ap_rst_n, issue_valid, commit_valid, commit_kill, result_ready,
    input logic [31:0] issue_instr, issue_rs1, issue_rs2,
    input logic [3:0] issue_id, commit_id,
    input logic [1:0] issue_rs_valid,
    output logic issue_ready, issue_accept, issue_writeback, result_valid, result_we,
    output logic [3:0] result_id,
    output logic [4:0] result_rd,
    output logic [31:0] result_data
);
  logic [45:0] of_state, of_rotation;
  assign {issue_ready, issue_accept, issue_writeback, result_valid, result_we, result_id, result_rd, result_data} =
      soc.has_rotation_unit ? of_rotation : of_state;

`define OUTPUTS(all) .issue_ready(all[45]), .issue_accept(all[44]), .issue_writeback(all[43]), \
    .result_valid(all[42]), .result_we(all[41]), .result_id(all[40:37]), .result_rd(all[36:32]), .result_data(all[31:0])
  state_unit state (`OUTPUTS(of_state), .issue_valid(issue_valid && !soc.has_rotation_unit), .*);
  rotation_unit rotation (`OUTPUTS(of_rotation), .issue_valid(issue_valid && soc.has_rotation_unit), .*);
endmodule
