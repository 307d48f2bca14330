// The coprocessor's side of the CORE-V eXtension Interface 0.2, in front of a unit that executes.
//
//     issue ─► waiting ─ commit ─► unit ─► answer ─► result
//
// The stages follow the processor's decode, execute and write-back, so one instruction passes per clock.
// An instruction reaches the unit only once it is committed. A killed one leaves no trace and has no result.
#pragma once

#include "instruction.hpp"

namespace ascon {
namespace cvxif {

struct Issue {
    bool valid;
    uint32_t instruction;
    uint8_t id;
    uint32_t rs1;
    uint32_t rs2;
    uint8_t rs_valid;  // One bit for each of the two.
};

struct Commit {
    bool valid;
    uint8_t id;
    bool kill;
};

struct Input {
    Issue issue;
    Commit commit;
    bool result_ready;
};

// What a result has to repeat of its instruction.
struct Label {
    uint8_t id;
    uint8_t rd;
};

struct Output {
    bool issue_ready;
    bool issue_accept;
    bool result_valid;
    Label result_label;
    uint32_t result_data;
};

template <typename Unit>
struct Port {
    struct Control {
        bool waiting;
        bool committed;
        bool answering;
        bool decided_early;  // On an instruction that is still being offered.
        typename Unit::Control unit;
    };

    struct Data {
        uint8_t early_id;
        bool early_kill;
        Label waiting;
        typename Unit::Operation operation;
        Label answered;
        uint32_t answer;
        typename Unit::Data unit;
    };

    static Output step(const Control& control, const Data& data, const Input& in, Control& next_control,
                       Data& next) {
        const bool decided = !control.committed && names(in.commit, data.waiting.id);
        const bool killed = decided && in.commit.kill;
        const bool committed = control.committed || (decided && !in.commit.kill);
        const bool has_answer_room = !control.answering || in.result_ready;
        const bool executes = control.waiting && committed && has_answer_room && Unit::is_idle(control.unit);

        const uint32_t answer =
            Unit::step(control.unit, data.unit, data.operation, executes, next_control.unit, next.unit);
        next_control.answering = executes || !has_answer_room;
        if (executes) {
            next.answered = data.waiting;
            next.answer = answer;
        }

        // Other instructions, such as those for CSRs, are turned down at once, however busy the unit is.
        const Instruction offered = fields(in.issue.instruction);
        const bool ours = offered.custom && Unit::accepts(offered);
        const bool has_operands = (in.issue.rs_valid & Unit::sources) == Unit::sources;
        const bool has_room = !control.waiting || executes;
        const bool takes = in.issue.valid && ours && has_operands && has_room;

        // A processor may decide from the first clock in which it offers, and says so only once.
        const bool was_decided = control.decided_early && data.early_id == in.issue.id;
        const bool offer_decided = was_decided || names(in.commit, in.issue.id);
        const bool offer_killed = was_decided ? data.early_kill : in.commit.kill;
        next_control.decided_early = in.issue.valid && ours && !takes && offer_decided;
        next.early_id = in.issue.id;
        next.early_kill = offer_killed;

        next_control.waiting = !has_room && !killed;
        next_control.committed = committed;
        if (takes) {
            next_control.waiting = !(offer_decided && offer_killed);
            next_control.committed = offer_decided;
            next.waiting = {in.issue.id, offered.rd};
            next.operation = Unit::decode(offered, in.issue.rs1, in.issue.rs2);
        }
        return {!ours || (has_operands && has_room), ours, control.answering, data.answered, data.answer};
    }

private:
    static bool names(const Commit& commit, uint8_t id) { return commit.valid && commit.id == id; }
};

}  // namespace cvxif
}  // namespace ascon
