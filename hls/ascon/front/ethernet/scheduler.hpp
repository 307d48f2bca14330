// Says what each frame does in each of its turns. A turn is one trip through a segment of the loop:
//
//     nonce | addresses | packet number | payload ... payload | tag
//
// A frame's turns go round a ring of registers, a few clocks ahead of its state. A new frame takes any place
// of that ring that is vacant as it passes the entry.
#pragma once

#include "../common/delay.hpp"
#include "memories.hpp"

namespace ascon {
namespace ethernet {

struct Turn {
    bool live;
    bool nonce;
    bool addresses;
    bool number;
    bool payload;
    bool separates;  // The first turn with payload.
    bool closes;     // The last one that moves bytes.
    bool tag;
    bool finished;  // The tag is on its way to the end of the lap.
    bool clear;
    uint8_t tail;    // Bytes of the closing turn.
    uint16_t count;  // Of turns. It is -1 in that one.
    uint16_t front;  // The blocks of the buffers whose parts this turn moves.
    uint16_t back;
    uint16_t job;
};

// Of the last segment's turn: whether its frame leaves the loop.
inline bool leaves(const Turn& turn) { return turn.tag || turn.finished; }

// The clocks of a turn, counted from its first register.
enum Clock : unsigned {
    Admit = 2,
    ReadInbox = 4,
    HoldText,
    Prepare,
    Absorb,
    WriteOutbox,
    ReadTag,
    Expect,
    Leave,
    HoldTag,
    WriteMark,
    TurnClocks
};

// The turn that moves a frame's first block, which has the addresses. The payload follows them or the SecTAG.
constexpr unsigned first_moving_turn(Direction d) { return receives(d) ? 1 : 2; }

struct Scheduler {
    struct Control {
        Delay<Turn, TurnClocks> segments[banks];
        bool vacant;
        bool occupied;  // A folded loop has a frame.
        uint16_t started;
    };

    static bool starts(const Control& control, bool has_job) { return has_job && control.vacant; }

    static void step(Direction d, const Control& control, bool has_job, const Job& job, bool clearing,
                     Control& next) {
        const bool starting = starts(control, has_job);
        if (starting) next.started = job_pointer(control.started + 1);

        // A folded loop keeps a frame one clock longer, to add the key to its tag.
        const Turn& coming = control.segments[banks - 1].after[turn_clocks - (folded ? 1 : 2)];
        next.occupied = starting || (control.occupied && !coming.tag);
        next.vacant = !clearing && (folded ? !next.occupied : !coming.live || coming.tag);

        for (unsigned s = 0; s < banks; ++s) {
            Turn turn = after(d, control.segments[(s + banks - 1) % banks].after[turn_clocks - 1]);
            if (s == 0) {
                turn.finished = false;
                turn = choose(starting, first(d, job, control.started), turn);
            }
            control.segments[s].shift(possible_in(s, turn), next.segments[s]);
        }
    }

private:
    static constexpr unsigned back_bytes = block_bytes - address_bytes;

    static uint16_t block_index(unsigned count) { return count % (banks * buffer_rows); }
    static uint16_t turn_count(unsigned count) { return count & covering(max_line_bytes / block_bytes + 4); }

    static Turn first(Direction d, const Job& job, uint16_t pointer) {
        const unsigned reach = job.length + back_bytes + block_bytes * first_moving_turn(d);
        Turn t{};
        t.live = t.nonce = true;
        t.clear = job.clear;
        t.tail = reach % block_bytes;
        t.count = turn_count(~(reach / block_bytes));
        t.front = block_index(banks * job.row);
        t.job = pointer;
        return t;
    }

    static Turn after(Direction d, const Turn& turn) {
        Turn t = turn;
        t.live = turn.live && !turn.tag;
        t.nonce = false;
        t.addresses = turn.nonce;
        t.number = turn.addresses;
        t.separates = turn.number && !turn.closes;
        t.payload = (turn.number || turn.payload) && !turn.closes;
        t.closes = turn.live && turn.count == turn_count(-2u);
        t.tag = turn.closes;
        t.finished = turn.finished || turn.tag;
        t.count = turn_count(turn.count + 1);
        t.front = block_index(turn.front + (!turn.nonce && (receives(d) || !turn.addresses)));
        t.back = turn.front;
        return t;
    }

    // With several segments, each of the first four turns has its own. This spares the others its logic.
    static Turn possible_in(unsigned segment, Turn t) {
        t.nonce = t.nonce && segment == 0;
        t.addresses = t.addresses && segment == 1 % banks;
        t.number = t.number && segment == 2 % banks;
        t.separates = t.separates && segment == 3 % banks;
        return t;
    }
};

}  // namespace ethernet
}  // namespace ascon
