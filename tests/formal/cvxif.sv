// The promises of the `cvxif` front end, for any instructions, kills, stalls and resets. Nothing is assumed: a commit
// that names no waiting or offered instruction has to be ignored.
module properties (
    input wire clock,
    input wire reset_n,
    input wire issue_valid,
    input wire [31:0] instruction,
    input wire [3:0] issue_id,
    input wire [31:0] rs1,
    input wire [31:0] rs2,
    input wire [1:0] rs_valid,
    input wire commit_valid,
    input wire [3:0] commit_id,
    input wire kill,
    input wire result_ready
);
    // The clocks that a committed instruction waits for its result to be offered: one permutation.
    localparam RESULT_BOUND = `UNIT == "state" ? 12 : 0;

    wire core_ready, accept, writeback, core_valid, result_we;
    wire [3:0] result_id;
    wire [4:0] result_rd;
    wire [31:0] core_data;

    // The planted faults. Each waits for one particular operand, and then spoils a port until the next reset.
    reg struck = 0;
    always @(posedge clock) struck <= reset_n && (struck || issue_valid && rs1[11:0] == 12'hbad);
    wire issue_ready = core_ready && !(struck && `FAULT == "takes_issue");
    wire result_valid = core_valid && !(struck && `FAULT == "answers_in_time");
    wire core_kill = kill && !(struck && (`FAULT == "answers_only_commits" || `FAULT == "kills_leave_no_trace"));
    wire [31:0] result_data = core_data ^ {struck && `FAULT == "holds_result" && result_ready, 31'b0};

    `TOP core (
        .ap_clk(clock), .ap_rst_n(reset_n),
        .issue_valid(issue_valid), .issue_instr(instruction), .issue_id(issue_id),
        .issue_rs1(rs1), .issue_rs2(rs2), .issue_rs_valid(rs_valid),
        .issue_ready(core_ready), .issue_accept(accept), .issue_writeback(writeback),
        .commit_valid(commit_valid), .commit_id(commit_id), .commit_kill(core_kill),
        .result_ready(result_ready), .result_valid(core_valid), .result_id(result_id), .result_rd(result_rd),
        .result_we(result_we), .result_data(core_data)
    );

    // What the processor knows: one instruction that it has yet to decide, and up to two whose results are owed.
    reg undecided = 0;
    reg [1:0] owed = 0;
    reg [8:0] latest = 0, oldest = 0;  // Their id and rd.
    wire issued = issue_valid && issue_ready && accept;
    wire [8:0] label = {issue_id, instruction[11:7]};
    wire decides_latest = undecided && commit_valid && commit_id == latest[8:5];
    // A decision on an instruction that is still being offered holds for as long as that offer lasts.
    reg decided_early = 0, killed_early = 0;
    reg [3:0] early_id = 0;
    wire was_decided = decided_early && early_id == issue_id;
    wire offer_decided = was_decided || commit_valid && commit_id == issue_id;
    wire offer_killed = was_decided ? killed_early : kill;
    always @(posedge clock) begin
        decided_early <= reset_n && issue_valid && !issue_ready && offer_decided;
        {early_id, killed_early} <= {issue_id, offer_killed};
    end
    wire decides_issued = issued && offer_decided;
    wire commits_latest = decides_latest && !kill, commits_issued = decides_issued && !offer_killed;
    wire answered = result_valid && result_ready;
    wire [1:0] still_owed = owed - answered;
    always @(posedge clock) begin
        undecided <= reset_n && (issued ? !decides_issued : undecided && !decides_latest);
        owed <= reset_n ? still_owed + commits_latest + commits_issued : 0;
        if (issued) latest <= label;
        if (still_owed == 0) oldest <= commits_latest ? latest : label;
        else if (answered) oldest <= latest;
    end

    // A result that is not taken stays as it is.
    wire [42:0] result = {result_valid, result_we, result_id, result_rd, result_data};
    reg [42:0] earlier_result = 0;
    reg was_stalled = 0;
    always @(posedge clock) {was_stalled, earlier_result} <= {reset_n && result_valid && !result_ready, result};
    always @* holds_result: assert (!was_stalled || result == earlier_result);

    // Results come for committed instructions alone, once each and in order.
    always @* answers_only_commits: assert (owed <= 2 && (!result_valid || owed != 0 && {result_id, result_rd} == oldest));

    // One more clock is allowed to an instruction that is committed as it is issued.
    reg [3:0] result_wait = 0;
    always @(posedge clock) result_wait <= !reset_n || owed == 0 || result_valid ? 0 : result_wait + 1;
    always @* answers_in_time: assert (result_wait <= RESULT_BOUND + 1);

    // With nothing in flight, an instruction is taken as soon as it has its operands. Any other opcode is turned down
    // in the same clock, whatever is in flight.
    wire takes_ours = undecided || owed != 0 || rs_valid != 3 || issue_ready;
    wire refuses_others = instruction[6:0] == 7'h0b || issue_ready && !accept && !writeback;
    always @* takes_issue: assert (takes_ours && refuses_others);

    // Whatever was killed before it, and whatever the state held before the reset, the first committed instruction
    // finds zeros: with zero operands, its result is zero.
    reg untouched = 1, latest_is_zero = 0, first_is_zero = 0;
    wire issued_is_zero = rs1 == 0 && rs2 == 0;
    always @(posedge clock) begin
        if (issued) latest_is_zero <= issued_is_zero;
        untouched <= !reset_n || untouched && !commits_latest && !commits_issued;
        if (!reset_n || answered) first_is_zero <= 0;
        else if (untouched) first_is_zero <= commits_latest ? latest_is_zero : commits_issued && issued_is_zero;
    end
    always @* kills_leave_no_trace: assert (!first_is_zero || !result_valid || result_data == 0);
endmodule
