// The peripheral behind its bus: it refuses an access, or has it carried out, and answers in the next clock.
//
//     access -> registers.hpp -> mode/word/job.hpp -> datapath -> answer
#pragma once

#include "../../datapath/word/choice.hpp"
#include "registers.hpp"

namespace ascon {
namespace mmio {

enum class Reply : uint8_t { None, Done, Refused, Id, Status, Interrupts, Output, Verdict };

struct Control {
    words::Job job;
    WordDatapath::Control datapath;
    Reply reply;
    uint16_t errors;  // In their places in STATUS.
    uint8_t interrupts;
    bool output_waiting;
    Seeding seeding;
    FreshTest fresh_test;
    bool fresh_failed;
};

using Data = WordDatapath::Data;

inline bool needs_seed(const Control& c) { return has_generator && !c.seeding.done; }
inline bool ends_seed(const Control& c, const Access& a) {
    return is_seed(a) && c.seeding.awaits_last_word();
}

inline uint32_t status(const Control& c) {
    return (c.job.chore == words::Chore::None ? status_ready : 0) |
           (c.job.stage != words::Stage::Idle ? status_active : 0) | (c.job.has_key ? status_key_loaded : 0) |
           (c.output_waiting ? status_output_waiting : 0) | (needs_seed(c) ? status_needs_seed : 0) |
           (c.fresh_failed ? status_fresh_stuck : 0) | c.errors;
}

inline bool interrupt(const Control& c) {
    return ((c.interrupts & interrupts_ready) != 0 && c.job.chore == words::Chore::None) ||
           ((c.interrupts & interrupts_error) != 0 && c.errors != 0);
}

// The data are zero in every clock but that of an answer to a read.
inline Answer answer(const Control& c, const Data& data) {
    const uint32_t word = (c.reply == Reply::Id ? identity : 0) | (c.reply == Reply::Status ? status(c) : 0) |
                          (c.reply == Reply::Interrupts ? c.interrupts : 0) |
                          (c.reply == Reply::Output ? WordDatapath::output(data) : 0) |
                          (c.reply == Reply::Verdict && WordDatapath::tag_is_right(data) ? 1 : 0);
    return {c.reply != Reply::None, c.reply == Reply::Refused, word};
}

// The error flag for an access that must not reach the datapath, or zero. In a masked core this must not
// depend on the access's data, which can be a share of the key.
inline uint32_t misuse(const Control& c, const Access& a, const words::Request& request) {
    if (!is_mapped(a)) return status_bad_access;
    if (reads_output(a)) return c.output_waiting ? 0 : status_bad_order;
    if (!is_for_job(a)) return 0;
    if (c.output_waiting) return status_lost_output;
    const bool allowed =
        is_seed(a) ? c.job.stage == words::Stage::Idle : words::allows(c.job, request) && !needs_seed(c);
    if (c.errors != 0 || !allowed) return status_bad_order;
    const bool too_long = request.length && a.data > max_customization;
    return too_long && words::is_customized(c.job) ? status_bad_value : 0;
}

// The error flag for a value that is written to one of the registers with fields, or zero.
inline uint32_t bad_setting(const Control& c, const Access& a) {
    if (has_bad_value(a)) return status_bad_value;
    if (ends_seed(c, a) && c.seeding.is_zero_with(a.data)) return status_bad_value;
    const bool needs_key = is_at(a, at::start) && is_aead(selected_variant(opening_of(a).variant));
    return needs_key && !c.job.has_key ? status_no_key : 0;
}

inline Reply reply_to(const Access& a, const words::Request& request) {
    if (a.write) return Reply::Done;
    if (has_bit(a, at::message)) return request.verdict ? Reply::Verdict : Reply::Output;
    return has_bit(a, at::control) ? Reply::Interrupts : has_bit(a, at::status) ? Reply::Status : Reply::Id;
}

inline WordCommand command_for(const Control& c, const Access& a, const words::Request& request) {
    WordCommand command = words::command(c.job, request);
    command.reseeds = c.job.chore == words::Chore::None && is_seed(a);
    command.seed = c.seeding.with_last(a.data);
    return command;
}

// Without masks not even a round may end. The job starts over as after a reset, which wipes state and key.
inline void stop_if_stuck(const Control& c, uint8_t fresh, Control& next) {
    next.fresh_test = c.fresh_test.after(fresh);
    if (!c.fresh_test.stuck || c.fresh_failed) return;
    next.fresh_failed = true;
    next.job = words::Job{};
    next.datapath = WordDatapath::Control{};
    next.output_waiting = false;
    // Drivers look for errors among these flags alone.
    if (next.errors == 0) next.errors = status_bad_order;
}

inline void step(const Control& c, const Data& data, const Access& a, uint8_t fresh, Control& next,
                 Data& next_data) {
    const bool pending = a.valid && c.reply == Reply::None;
    const bool ready = c.job.chore == words::Chore::None;
    const words::Request request = request_of(a);
    const uint32_t misused = misuse(c, a, request);
    const bool has_command = is_for_job(a) && !request.start && (!is_seed(a) || ends_seed(c, a));

    const bool offered =
        ready ? pending && has_command && misused == 0 : WordDatapath::keeps_output || !c.output_waiting;
    const bool done = WordDatapath::step(c.datapath, data, command_for(c, a, request), offered, fresh,
                                         next.datapath, next_data);

    const uint32_t error = misused != 0 ? misused : bad_setting(c, a);
    const bool ignores = pending && writes_no_byte(a);
    const bool refuses = pending && error != 0 && !ignores;
    const bool accepts = pending && error == 0;
    const bool starts = accepts && request.start;
    const bool stops = accepts && is_at(a, at::control) && (a.data & (control_stop | control_wipe)) != 0;
    // A chore is not cut short, since that could leave the key ring out of step.
    const bool has_failed = c.errors != 0 && c.job.stage != words::Stage::Idle;
    const words::Events events{done && !(ready && is_seed(a)), ready && starts,
                               ready && (stops || has_failed), !(stops && (a.data & control_wipe) != 0)};
    next.job = words::next_job(c.job, request, events, opening_of(a));

    if (accepts && is_at(a, at::interrupts) && a.write)
        next.interrupts = a.data & (interrupts_ready | interrupts_error);
    if (refuses && c.errors == 0) next.errors = error & status_errors;
    if (ready && stops) next.errors = 0;
    if (ready && stops) next.fresh_failed = false;
    if (ready && done) next.output_waiting = words::gives_output(c.job, request);
    if (refuses || stops || (pending && reads_output(a))) next.output_waiting = false;

    const bool answers = has_command ? ready && done : accepts && (ready || !(starts || stops));
    next.reply = refuses ? Reply::Refused : answers || ignores ? reply_to(a, request) : Reply::None;

    if (pending && is_seed(a) && misused == 0 && (!has_command || (ready && done)))
        next.seeding = c.seeding.after(a.data);
    if (has_generator && stops) next.seeding.words = 0;
    if (has_fresh_port) stop_if_stuck(c, fresh, next);
}

}  // namespace mmio
}  // namespace ascon
