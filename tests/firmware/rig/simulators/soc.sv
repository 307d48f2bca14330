// A processor with our hardware attached. soc.cpp is its memory. All units share one model, which is slow to build.
`define ASCON_CVXIF_MODULE either_unit

// The values of `wiring`, as in cv32e40x.py.
`define DIRECT 0
`define ADAPTED 1
`define CVE2 2

// `killed` says that the processor kills or withdraws an instruction that a unit has begun.
`define PROCESSOR_PORTS \
    input logic clk, rst_n, irq, \
    input logic [1:0] wiring, \
    input logic [3:0] hazards, \
    output logic instr_req, \
    output logic [31:0] instr_addr, \
    input logic instr_rvalid, \
    input logic [31:0] instr_rdata, \
    output logic data_req, data_we, \
    output logic [3:0] data_be, \
    output logic [31:0] data_addr, data_wdata, \
    input logic data_gnt, data_rvalid, \
    input logic [31:0] data_rdata, \
    output logic retired, killed

module soc (
    input logic has_rotation_unit,  // In place of the unit that keeps the state.
    `PROCESSOR_PORTS
);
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

  processor processor (
      .data_req(core_req), .data_gnt(in_setup || data_req && data_gnt),
      .data_rvalid(in_access ? pready : data_rvalid), .data_rdata(in_access ? prdata : data_rdata), .*
  );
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
  // One vector for both channels would look like a loop to Verilator.
  logic [2:0] state_issue, rotation_issue;
  logic [42:0] state_result, rotation_result;
  assign {issue_ready, issue_accept, issue_writeback} = soc.has_rotation_unit ? rotation_issue : state_issue;
  assign {result_valid, result_we, result_id, result_rd, result_data} =
      soc.has_rotation_unit ? rotation_result : state_result;

`define OUTPUTS(i, r) .issue_ready(i[2]), .issue_accept(i[1]), .issue_writeback(i[0]), \
    .result_valid(r[42]), .result_we(r[41]), .result_id(r[40:37]), .result_rd(r[36:32]), .result_data(r[31:0])
  state_unit state (`OUTPUTS(state_issue, state_result), .issue_valid(issue_valid && !soc.has_rotation_unit), .*);
  rotation_unit rotation (`OUTPUTS(rotation_issue, rotation_result), .issue_valid(issue_valid && soc.has_rotation_unit), .*);
endmodule
