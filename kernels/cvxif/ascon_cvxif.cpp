// The top of the RISC-V coprocessor.
#include "ascon_cvxif.hpp"

#include "ascon/front/cvxif/core.hpp"

extern "C" void ascon_cvxif(bool issue_valid, uint32_t issue_instr, ap_uint<4> issue_id, uint32_t issue_rs1,
                            uint32_t issue_rs2, ap_uint<2> issue_rs_valid, bool& issue_ready,
                            bool& issue_accept, bool& issue_writeback, bool commit_valid,
                            ap_uint<4> commit_id, bool commit_kill, bool result_ready, bool& result_valid,
                            ap_uint<4>& result_id, ap_uint<5>& result_rd, bool& result_we,
                            uint32_t& result_data) {
#pragma HLS INTERFACE ap_none port = issue_valid
#pragma HLS INTERFACE ap_none port = issue_instr
#pragma HLS INTERFACE ap_none port = issue_id
#pragma HLS INTERFACE ap_none port = issue_rs1
#pragma HLS INTERFACE ap_none port = issue_rs2
#pragma HLS INTERFACE ap_none port = issue_rs_valid
#pragma HLS INTERFACE ap_none port = issue_ready
#pragma HLS INTERFACE ap_none port = issue_accept
#pragma HLS INTERFACE ap_none port = issue_writeback
#pragma HLS INTERFACE ap_none port = commit_valid
#pragma HLS INTERFACE ap_none port = commit_id
#pragma HLS INTERFACE ap_none port = commit_kill
#pragma HLS INTERFACE ap_none port = result_ready
#pragma HLS INTERFACE ap_none port = result_valid
#pragma HLS INTERFACE ap_none port = result_id
#pragma HLS INTERFACE ap_none port = result_rd
#pragma HLS INTERFACE ap_none port = result_we
#pragma HLS INTERFACE ap_none port = result_data
#pragma HLS INTERFACE ap_ctrl_none port = return
#pragma HLS PIPELINE II = 1
#pragma HLS LATENCY max = 0
#pragma HLS inline recursive
    using namespace ascon::cvxif;
    static Coprocessor::Control control;
    static Coprocessor::Data data;
#pragma HLS RESET variable = control
    Unit::split_into_registers(data.unit);

    const Issue issue{issue_valid, issue_instr, static_cast<uint8_t>(issue_id),
                      issue_rs1,   issue_rs2,   static_cast<uint8_t>(issue_rs_valid)};
    const Commit commit{commit_valid, static_cast<uint8_t>(commit_id), commit_kill};

    Coprocessor::Control next_control = control;
    Coprocessor::Data next = data;
    const Output out = Coprocessor::step(control, data, {issue, commit, result_ready}, next_control, next);
    control = next_control;
    data = next;

    issue_ready = out.issue_ready;
    issue_accept = issue_writeback = out.issue_accept;
    result_valid = result_we = out.result_valid;
    result_id = out.result_label.id;
    result_rd = out.result_label.rd;
    result_data = out.result_data;
}
