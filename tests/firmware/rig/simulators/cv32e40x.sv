// The processor of soc.sv: a CV32E40X with its adapter.
module processor (
    `PROCESSOR_PORTS
);
  if_xif xif ();

  cv32e40x_core #(.X_EXT(1)) core (
      .clk_i(clk), .rst_ni(rst_n), .scan_cg_en_i(1'b0), .fetch_enable_i(1'b1),
      .boot_addr_i('0), .mtvec_addr_i('0), .dm_exception_addr_i('0), .dm_halt_addr_i('0),
      .mhartid_i('0), .mimpid_patch_i('0),
      .instr_req_o(instr_req), .instr_gnt_i(1'b1), .instr_addr_o(instr_addr),
      .instr_rvalid_i(instr_rvalid), .instr_rdata_i(instr_rdata), .instr_err_i(1'b0),
      .data_req_o(data_req), .data_gnt_i(data_gnt), .data_addr_o(data_addr), .data_be_o(data_be),
      .data_we_o(data_we), .data_wdata_o(data_wdata), .data_rvalid_i(data_rvalid), .data_rdata_i(data_rdata),
      .data_err_i(1'b0), .data_exokay_i(1'b0),
      .xif_compressed_if(xif), .xif_issue_if(xif), .xif_commit_if(xif),
      .xif_mem_if(xif), .xif_mem_result_if(xif), .xif_result_if(xif),
      .irq_i(32'(irq) << 11), .wu_wfe_i(1'b0),
      .clic_irq_i(1'b0), .clic_irq_id_i('0), .clic_irq_level_i('0), .clic_irq_priv_i('0), .clic_irq_shv_i(1'b0),
      .fencei_flush_ack_i(1'b1), .debug_req_i(1'b0)
  );

  // Wired directly, the core's fault shows.
  ascon_xif adapter (.clk_i(clk), .rst_ni(rst_n), .ex_ready_i(core.ex_ready || wiring == `DIRECT), .xif(xif));

  assign retired = core.ctrl_fsm.mhpmevent.minstret;
  assign killed = xif.commit_valid && xif.commit.commit_kill && core.id_ex_pipe.xif_meta.accepted;
endmodule
