// The processor of soc.sv as a model: RV32IM at one instruction per clock, which runs on while results are due.
// Each bit of `hazards` gives it one fault of the CV32E40PX. With the CVE2's wiring it waits for each result instead.

// What ascon_cve2.sv needs of that core's package: the structs of CV-X-IF 1.0.
package cve2_pkg;
  typedef struct packed {logic [31:0] instr, hartid; logic [3:0] id;} x_issue_req_t;
  typedef struct packed {logic accept, writeback; logic [2:0] register_read;} x_issue_resp_t;
  typedef struct packed {logic [31:0] hartid; logic [3:0] id; logic [2:0][31:0] rs; logic [2:0] rs_valid;} x_register_t;
  typedef struct packed {logic [31:0] hartid; logic [3:0] id; logic [31:0] data; logic [4:0] rd; logic we;} x_result_t;
endpackage

module processor (
    `PROCESSOR_PORTS
);
  wire late_results_overwrite = hazards[0], has_one_pending_bit = hazards[1];
  wire trusts_idle_rd = hazards[2], forwards_result_as_address = hazards[3];

  localparam LOAD = 7'h03, CUSTOM = 7'h0b, IMMEDIATE = 7'h13, AUIPC = 7'h17, STORE = 7'h23, REGISTERS = 7'h33;
  localparam LUI = 7'h37, BRANCH = 7'h63, JALR = 7'h67, JAL = 7'h6f, SYSTEM = 7'h73;
  localparam MSTATUS = 12'h300, MTVEC = 12'h305, MEPC = 12'h341, MCAUSE = 12'h342, MRET = 32'h30200073;

  logic [31:0] x[32], pc, mtvec, mepc, mcause;
  logic mie, mpie;
  logic [1:0] due[32];
  logic [1:0] stalls;  // Clocks for which the execute stage is still busy.
  logic [3:0] id;
  enum logic [2:0] {DECODING, REQUESTING, WAITING, REQUESTING_REST, WAITING_FOR_REST, WAITING_FOR_RESULT} phase;

  // ---- Decoding
  wire [31:0] i = instr_rdata;
  wire [6:0] opcode = i[6:0];
  wire [4:0] rd = i[11:7], rs1 = i[19:15], rs2 = i[24:20];
  wire [2:0] funct3 = i[14:12];
  wire [31:0] immediate = 32'($signed(i[31:20]));
  wire accesses = opcode inside {LOAD, STORE}, writes = !(opcode inside {STORE, BRANCH, CUSTOM});

  logic issue_ready, accepted, result_valid;
  logic [4:0] result_rd;
  logic [31:0] result_data;

  function automatic logic [1:0] still_due(logic [4:0] r);
    if (!result_valid || result_rd != r) return due[r];
    return has_one_pending_bit || due[r] == 0 ? 0 : due[r] - 1;
  endfunction

  function automatic logic [31:0] value(logic [4:0] r);
    return r == 0 ? 0 : result_valid && result_rd == r ? result_data : x[r];
  endfunction

  function automatic logic holds_reader(logic [4:0] r);
    return still_due(r) != 0 && !(trusts_idle_rd && !result_valid && result_rd == r);
  endfunction

  logic [31:0] a, b;
  logic waits;
  logic [1:0] rs_valid;
  always_comb begin
    {a, b} = {value(rs1), value(rs2)};
    rs_valid = {still_due(rs2) == 0, still_due(rs1) == 0};
    waits = !(opcode inside {LUI, AUIPC, JAL}) && holds_reader(rs1);
    waits |= opcode inside {REGISTERS, STORE, BRANCH} && holds_reader(rs2);
    waits |= writes && still_due(rd) != 0 && !late_results_overwrite;
  end

  wire ex_ready = stalls == 0;
  wire decodes = instr_rvalid && phase == DECODING;
  logic was_stalled_offer;
  wire interrupted = decodes && irq && mie && !(wiring == `CVE2 && was_stalled_offer);
  wire offers = decodes && !interrupted && opcode == CUSTOM && (ex_ready || wiring != `CVE2);
  wire offloads = offers && issue_ready && accepted;
  wire traps = interrupted || offers && issue_ready && !accepted;
  wire executes = decodes && !interrupted && opcode != CUSTOM && ex_ready && !waits;

  // ---- The three wirings. Operands are stale while the execute stage is busy.
  wire [63:0] operands = ex_ready ? {b, a} : ~{b, a};
  if_xif direct (), adapted ();
`define DRIVE(xif, chosen) \
  assign {xif.issue_valid, xif.commit_valid} = {2{offers && wiring == chosen}}; \
  assign {xif.issue_req.instr, xif.issue_req.id, xif.issue_req.rs, xif.issue_req.rs_valid} = {i, id, operands, rs_valid}; \
  assign {xif.commit.id, xif.commit.commit_kill, xif.result_ready, xif.mem_ready} = {id, 2'b01, ex_ready};
`define RESPONSE(xif) {xif.issue_ready, xif.issue_resp.accept}
`define RESULT(xif) {xif.result_valid, xif.result.rd, xif.result.data}

  `DRIVE(direct, `DIRECT)
  ascon_xif gate_alone (.clk_i(clk), .rst_ni(rst_n), .ex_ready_i(ex_ready), .xif(direct));

  `DRIVE(adapted, `ADAPTED)
  ascon_cv32e40px adapter (.clk_i(clk), .rst_ni(rst_n), .xif(adapted));

  logic cve2_ready, cve2_answers;
  cve2_pkg::x_issue_resp_t response;
  cve2_pkg::x_result_t result;
  wire [63:0] read = operands & {{32{response.register_read[1]}}, {32{response.register_read[0]}}};
  wire offers_cve2 = offers && wiring == `CVE2;
  ascon_cve2 wires (
      .clk_i(clk), .rst_ni(rst_n), .x_issue_valid_i(offers_cve2), .x_issue_ready_o(cve2_ready),
      .x_issue_req_i({i, 32'd0, id}), .x_issue_resp_o(response), .x_register_i({32'd0, id, 32'd0, read, 3'b111}),
      .x_result_valid_o(cve2_answers), .x_result_ready_i(1'b1), .x_result_o(result)
  );

  assign {issue_ready, accepted} = wiring == `DIRECT ? `RESPONSE(direct) : wiring == `ADAPTED ? `RESPONSE(adapted) :
      {cve2_ready, response.accept && response.writeback};
  assign {result_valid, result_rd, result_data} = wiring == `DIRECT ? `RESULT(direct) :
      wiring == `ADAPTED ? `RESULT(adapted) : {cve2_answers && result.we, result.rd, result.data};

  // ---- Arithmetic and jumps. The library divides nothing.
  wire [31:0] operand = opcode == REGISTERS ? b : immediate;
  wire multiplies = opcode == REGISTERS && i[25];
  wire [63:0] product = {{32{a[31] && funct3 != 3}}, a} * {{32{b[31] && funct3 == 1}}, b};
  wire [11:0] csr = i[31:20];
  wire [31:0] csr_value = csr == MSTATUS ? {mpie, 3'b0, mie, 3'b0} : csr == MEPC ? mepc : csr == MCAUSE ? mcause : 0;
  wire [31:0] csr_operand = funct3[2] ? 32'(rs1) : a;
  wire [31:0] csr_next = funct3[1:0] == 1 ? csr_operand : funct3[0] ? csr_value & ~csr_operand : csr_value | csr_operand;
  wire taken = (funct3[2] ? funct3[1] ? a < b : $signed(a) < $signed(b) : a == b) != funct3[0];

  logic [31:0] computed, next_pc;
  always_comb begin
    case (funct3)
      0: computed = opcode == REGISTERS && i[30] ? a - operand : a + operand;
      1: computed = a << operand[4:0];
      2: computed = 32'($signed(a) < $signed(operand));
      3: computed = 32'(a < operand);
      4: computed = a ^ operand;
      5: computed = 32'({{32{a[31] && i[30]}}, a} >> operand[4:0]);
      6: computed = a | operand;
      7: computed = a & operand;
    endcase
    if (multiplies) computed = funct3 == 0 ? product[31:0] : product[63:32];
    if (opcode inside {LUI, AUIPC}) computed = {i[31:12], 12'd0} + (opcode == AUIPC ? pc : 0);
    if (opcode inside {JAL, JALR}) computed = pc + 4;
    if (opcode == SYSTEM) computed = csr_value;

    next_pc = pc + 4;
    if (opcode == JAL) next_pc = pc + 32'($signed({i[31], i[19:12], i[20], i[30:21], 1'b0}));
    if (opcode == JALR) next_pc = a + immediate;
    if (opcode == BRANCH && taken) next_pc = pc + 32'($signed({i[31], i[7], i[30:25], i[11:8], 1'b0}));
    if (i == MRET) next_pc = mepc;
  end

  // ---- Memory. A misaligned access takes two.
  logic [31:0] address, rest_address, stored, first_half;
  wire [7:0] bytes = (funct3[1] ? 8'hf : funct3[0] ? 8'h3 : 8'h1) << address[1:0];
  wire [63:0] shifted = 64'(stored) << 8 * address[1:0];
  wire on_rest = phase inside {REQUESTING_REST, WAITING_FOR_REST};
  assign data_req = phase inside {REQUESTING, REQUESTING_REST};
  assign data_we = opcode == STORE;
  assign {data_addr, data_be, data_wdata} =
      on_rest ? {rest_address, bytes[7:4], shifted[63:32]} : {address, bytes[3:0], shifted[31:0]};
  wire accessed = data_rvalid && (phase == WAITING_FOR_REST || phase == WAITING && bytes[7:4] == 0);
  wire [31:0] word = 32'({data_rdata, on_rest ? first_half : data_rdata} >> 8 * address[1:0]);
  wire [31:0] loaded = funct3[1] ? word : funct3[0] ? {{16{word[15] && !funct3[2]}}, word[15:0]} :
                                                      {{24{word[7] && !funct3[2]}}, word[7:0]};

  assign retired = executes && !accesses || accessed || (wiring == `CVE2 ? result_valid : offloads);
  assign killed = interrupted && was_stalled_offer;
  assign instr_req = 1;
  assign instr_addr = traps ? mtvec : retired ? next_pc : pc;

  always_ff @(posedge clk) begin
    pc <= instr_addr;
    was_stalled_offer <= offers && !issue_ready;
    stalls <= executes && multiplies ? 3 : accessed ? 2'(on_rest) : stalls - 2'(!ex_ready);

    if (result_valid) {x[result_rd], due[result_rd]} <= {result_data, still_due(result_rd)};
    if (offloads) id <= id + 1;
    if (offloads && rd != 0) due[rd] <= has_one_pending_bit ? 1 : still_due(rd) + 1;
    if (retired && writes) x[rd] <= accessed ? loaded : computed;

    if (executes && i == MRET) mie <= mpie;
    if (executes && opcode == SYSTEM && funct3 != 0) begin
      if (csr == MSTATUS) {mpie, mie} <= {csr_next[7], csr_next[3]};
      if (csr == MTVEC) mtvec <= csr_next;
      if (csr == MEPC) mepc <= csr_next;
    end
    if (traps) {mepc, mcause, mpie, mie} <= {pc, interrupted ? 32'h8000000b : 32'd2, mie, 1'b0};

    case (phase)
      DECODING: begin
        address <= a + (opcode == STORE ? 32'($signed({i[31:25], rd})) : immediate);
        stored <= b;
        if (executes && accesses) phase <= REQUESTING;
        if (offloads && wiring == `CVE2) phase <= WAITING_FOR_RESULT;
      end
      REQUESTING: begin
        rest_address <= (forwards_result_as_address && result_valid && result_rd != 0 ? result_data : address) + 4;
        if (data_gnt) phase <= WAITING;
      end
      WAITING: if (data_rvalid) begin
        first_half <= data_rdata;
        phase <= accessed ? DECODING : REQUESTING_REST;
      end
      REQUESTING_REST: if (data_gnt) phase <= WAITING_FOR_REST;
      default: if (retired) phase <= DECODING;
    endcase

    if (!rst_n) {pc, mie, stalls} <= '0;
    if (!rst_n) phase <= DECODING;
  end
endmodule
