// The coprocessor's ports, named after the signals of CV-X-IF 0.2. One call is one clock.
#pragma once

#include <ap_int.h>
#include <stdint.h>

extern "C" void ascon_cvxif(bool issue_valid, uint32_t issue_instr, ap_uint<4> issue_id, uint32_t issue_rs1,
                            uint32_t issue_rs2, ap_uint<2> issue_rs_valid, bool& issue_ready,
                            bool& issue_accept, bool& issue_writeback, bool commit_valid,
                            ap_uint<4> commit_id, bool commit_kill, bool result_ready, bool& result_valid,
                            ap_uint<4>& result_id, ap_uint<5>& result_rd, bool& result_we,
                            uint32_t& result_data);
