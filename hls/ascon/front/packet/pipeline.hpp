// Carries out the scheduler's turns, one stage per clock and without ever stalling:
//
//     inbox -> splice -> rotate -> command -> datapath -> answer -> rotate -> splice -> outbox
#pragma once

#include "../../datapath/block/choice.hpp"
#include "../../mode/block/verdict.hpp"
#include "aligner.hpp"
#include "scheduler.hpp"

namespace ascon {
namespace packet {

struct Pipeline {
    // What a turn does in each clock after the scheduler's.
    enum Stage : unsigned {
        ReadInbox,
        HoldWord,
        JoinInput,
        TurnInputFar,  // The key and the nonce are read meanwhile.
        TurnInputNear,
        Offer,
        Answer,
        TurnOutputFar,
        TurnOutputNear,
        JoinOutput,
        WriteOutbox,
        Stages
    };

    // What the writing of a turn leaves to the same context's next turn.
    struct Leftover {
        uint16_t word;
        bool spills;
        bool ends;
        uint16_t job;
        bool mismatch;
    };

    // The delay lines are reset, so that they stay flip-flops, which are plentiful, and take no LUTs.
    struct Control {
        Delay<Turn, Stages> turns;
        EarlierWords earlier_input;
        EarlierWords earlier_output;
        Delay<Block, contexts> earlier_keys;
        Delay<ByteEnables, Answer - JoinInput> past_span;  // Inverted, as these two drive reset pins.
        ByteEnables past_block;
        Delay<bool, WriteOutbox - TurnOutputFar> mismatch;
        Delay<Leftover, contexts> leftovers;
        ByteEnables fresh_input;
        ByteEnables fresh_output;
        bool offered;
        Datapath::Control datapath;
    };

    struct Data {
        Block word;
        Block joined_input;
        Block turned_input;
        Command command;
        Block block;  // Of the command that the datapath works on.
        Block key;    // In a ring: of the job that has ended.
        Block tag;    // Otherwise: zero, except in the clock after a Tag command's.
        Datapath::Data datapath;
        Block answer;
        Block turned_output;
        Block rotated_output;
        Block joined_output;
    };

    static void split_into_registers(const Control& control, const Data& data) {
#pragma HLS ARRAY_PARTITION variable = control.turns.after complete dim = 0
#pragma HLS ARRAY_PARTITION variable = control.earlier_input.after complete dim = 0
#pragma HLS ARRAY_PARTITION variable = control.earlier_output.after complete dim = 0
#pragma HLS ARRAY_PARTITION variable = control.earlier_keys.after complete dim = 0
#pragma HLS ARRAY_PARTITION variable = control.past_span.after complete dim = 0
#pragma HLS ARRAY_PARTITION variable = control.mismatch.after complete dim = 0
#pragma HLS ARRAY_PARTITION variable = control.leftovers.after complete dim = 0
        static_cast<void>(control);
        Datapath::split_into_registers(data.datapath);
    }

    static bool reads_label_next(const Control& control) {
        return control.turns.after[JoinInput].command.load;
    }

    static void step(const Control& control, const Data& data, const Turn& turn, const Fetched& fetched,
                     bool clearing, Control& next_control, Data& next) {
        control.turns.shift(turn, next_control.turns);
        gather(control, data, fetched, next_control, next);
        next.command.wipe_all = clearing;
        encipher(control, data, next_control, next);
        scatter(control, data, next_control, next);
    }

    static void access(const Control& control, const Data& data, Accesses& ram) {
        const Turn* turn = control.turns.after;
        const Leftover& leftover = control.leftovers.out();
        ram.inbox.read = {true, turn[ReadInbox].span.next_word};
        ram.job_keys.read = {true, job_index(turn[TurnInputFar].job)};
        ram.outbox.write = {turn[WriteOutbox].gives || leftover.spills, leftover.word, data.joined_output};
        ram.marks.write = {
            leftover.ends, job_index(leftover.job), {leftover.job < queue_jobs, leftover.mismatch}};
    }

private:
    static void gather(const Control& control, const Data& data, const Fetched& fetched,
                       Control& next_control, Data& next) {
        const Turn* turn = control.turns.after;
        next.word = fetched.inbox;
        const bool refills = contexts == 1 && !turn[HoldWord].reads;
        next_control.fresh_input = refills ? 0xFFFF : first_bytes(turn[HoldWord].span.offset);

        next.joined_input = join_input(control.earlier_input, data.joined_input, data.word,
                                       control.fresh_input, next_control.earlier_input);
        control.past_span.shift(~first_bytes(turn[JoinInput].span.count), next_control.past_span);

        next.turned_input = rotate_down<4>(data.joined_input, turn[TurnInputFar].span.offset / 4);
        next_control.past_block = turn[TurnInputFar].reads ? control.past_span.after[0] : 0xFFFF;

        const Turn& due = turn[TurnInputNear];
        next.command = mode::with_block(due.command, rotate_down<1>(data.turned_input, due.span.offset),
                                        ~control.past_block);
        next.command.block = next.command.block ^ mode::customization_length(due.customization_bytes);
        next.command.held_key = fetched.job_keys;
        next.command.nonce = {{fetched.labels.nonce[0], fetched.labels.nonce[1]}};
        next_control.offered = due.command.advance || due.command.tag;
    }

    static void encipher(const Control& control, const Data& data, Control& next_control, Data& next) {
        const Turn* turn = control.turns.after;
        const Result result = Datapath::step_on_time(control.datapath, data.datapath, data.command,
                                                     control.offered, next_control.datapath, next.datapath);

        // When a tag is due, the command has the next job's key. The turn before had the right one.
        control.earlier_keys.shift(data.command.held_key, next_control.earlier_keys);
        next.key = control.earlier_keys.out();
        next.tag = choose(turn[Answer].command.tag, mode::tag_after(result), Block{});
        const Block beside = choose(turn[Answer].with_tag, mode::tag_beside(result, data.key), Block{});

        next.block = data.command.block;
        next.answer = mode::read_out(result, data.block, turn[Answer].with_rate,
                                     choose(contexts > 1, beside, data.tag), ~control.past_span.out());
    }

    static void scatter(const Control& control, const Data& data, Control& next_control, Data& next) {
        const Turn* turn = control.turns.after;
        const bool mismatch = turn[TurnOutputFar].compares && mode::tag_is_wrong(Result{}, data.answer);
        control.mismatch.shift(mismatch, next_control.mismatch);

        // Rotating up by the offset is rotating down by its complement and then by one byte, which is wiring.
        next.turned_output =
            rotate_down<4>(rotate_down<1>(data.answer, 1), 3 - turn[TurnOutputFar].span.offset / 4);

        const Turn& turning = turn[TurnOutputNear];
        if (contexts > 1 || turning.gives)
            next.rotated_output = rotate_down<1>(data.turned_output, 3 - turning.span.offset % 4);
        const bool refills = contexts == 1 && turn[JoinOutput].gives && turn[JoinOutput].span.crosses;
        next_control.fresh_output = turning.gives ? ~first_bytes(turning.span.offset) : refills ? 0xFFFF : 0;

        const Turn& joining = turn[JoinOutput];
        next.joined_output =
            join_output(control.earlier_output, data.joined_output, data.rotated_output, control.fresh_output,
                        joining.gives && joining.span.crosses, next_control.earlier_output);

        const Turn& written = turn[WriteOutbox];
        control.leftovers.shift({written.span.next_word, written.gives && written.span.spills, written.ends,
                                 written.ended_job, control.mismatch.out()},
                                next_control.leftovers);
    }
};

}  // namespace packet
}  // namespace ascon
