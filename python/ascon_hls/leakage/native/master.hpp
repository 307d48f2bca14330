// Plays the beats of a scenario to a netlist, and notes what the ports carry in each clock.
#pragma once

#include "circuit.hpp"

namespace leakage {

struct Script {
    // By beat.
    Ids gaps;     // Idle clocks before it.
    Ids stalls;   // Clocks after it in which TREADY is low.
    Ids resets;   // It is no beat, but one clock of reset.
    Ids answers;  // It has an answer.

    Ids ready;    // TREADY otherwise, by clock. It repeats.
    bool noisy;   // An idle bus shows one more beat that follows the others, and not the latest one.
    Id patience;  // The clocks that a beat or an answer may take.
};

class Master {
public:
    explicit Master(Script script) : script_(std::move(script)) { skip_to_answer(); }

    Ids taken;     // By beat: the clock that took it.
    Ids answered;  // By answer: its beat. A reset drops the answers that are still due.

    bool has_all_answers() const { return owing_ == beats(); }

    bool goes_on() const {
        return quiet_ < (has_all_answers() && taken.size() == beats() ? closing_clocks : script_.patience);
    }

    Drive drive() const {
        const Id beat = static_cast<Id>(taken.size());
        const bool due = wait_ == 0 && beat < beats(), resets = due && script_.resets[beat] != 0;
        const Id idle = script_.noisy ? beats() : beat - (beat != 0);
        const bool ready = stall_ == 0 && script_.ready[clock_ % script_.ready.size()] != 0;
        return {due && !resets ? beat : idle, due && !resets, ready, clock_ >= reset_clocks && !resets};
    }

    // Ends the clock, given the design's handshakes in it. True if an answer came.
    bool clock(bool takes, bool offers) {
        const Drive now = drive();
        const Id beat = static_cast<Id>(taken.size());
        const bool resets = !now.running && clock_ >= reset_clocks;
        const bool answer = !has_all_answers() && now.running && now.ready && offers;
        quiet_ = answer || wait_ != 0 || stall_ != 0 ? 0 : quiet_ + 1;
        wait_ -= wait_ != 0;
        stall_ -= stall_ != 0;
        if (resets || (now.valid && takes)) {
            taken.push_back(clock_);
            wait_ = beat + 1 < beats() ? script_.gaps[beat + 1] : 0;
            stall_ = std::max(stall_, script_.stalls[beat]);
            quiet_ = 0;
        }
        if (answer) answered.push_back(owing_++);
        if (resets) owing_ = beat + 1;
        skip_to_answer();
        ++clock_;
        return answer;
    }

private:
    static constexpr Id reset_clocks = 3, closing_clocks = 3;

    Id beats() const { return static_cast<Id>(script_.gaps.size()); }

    void skip_to_answer() {
        while (owing_ < beats() && script_.answers[owing_] == 0) ++owing_;
    }

    Script script_;
    Id clock_ = 0, quiet_ = 0, wait_ = reset_clocks + 1, stall_ = 0;
    Id owing_ = 0;  // The beat whose answer comes next.
};

}  // namespace leakage
