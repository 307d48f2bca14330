// The registers of one direction. Every access takes the same number of clocks, and none is an error.
#pragma once

#include "admission.hpp"
#include "counters.hpp"

namespace ascon {
namespace ethernet {

struct Registers {
    // The clocks of an access. Before `Sampled`, every counter has had its turn.
    enum Clock : unsigned {
        Act,
        Weigh,
        Change = 5,
        Sampled = counter_slots + 2,
        Answered = Sampled + 4,
        AccessClocks
    };

    static constexpr unsigned staged_words = (at::used + 8 - at::key) / 4;
    static constexpr unsigned needed_words = (at::used - at::key) / 4;
    static constexpr unsigned readable_words = 6;

    struct Control {
        uint16_t cleared;  // Rows of the RAMs since the reset.
        bool running;
        bool busy;
        Delay<bool, AccessClocks> clock;
        Settings settings;
        bool installs;
        bool erases;
        uint8_t association;
        bool same_key;  // Staged and in use.
        bool complete;
        bool changes_soon;
        bool changes;
        bool refused_incomplete;
        bool refused_same;
        bool wipes;
        bool watches;
        bool samples;
        uint64_t count;
        uint32_t answer;
    };

    // The next key. It is wiped by every command, and after a reset.
    struct Staged {
        uint32_t words[staged_words];
        bool written[needed_words];
    };

    struct Data {
        Staged staged;
        uint32_t readings[readable_words];  // Each is zero unless it is the one that is read.
    };

    static bool clears(const Control& control) { return !control.running; }

    static KeyChange key_change(const Control& control, const Data& data) {
        const uint32_t* w = data.staged.words;
        return {control.changes_soon,
                control.changes,
                control.installs,
                control.association,
                {{{pair(w, at::key), pair(w, at::key + 8)}},
                 {{pair(w, at::salt), pair(w, at::salt + 8)}},
                 pair(w, at::sci)},
                pair(w, at::used)};
    }

    static void step(Direction d, const Control& control, const Data& data, const Request& request,
                     const Admission::Control& admission, const Counters::Control& counters,
                     Control& next_control, Data& next) {
        const bool* clock = control.clock.after;
        const bool begins = request.valid && control.running && !control.busy;
        control.clock.shift(begins, next_control.clock);
        next_control.busy = begins || (control.busy && !clock[Answered]);

        const bool writes = clock[Act] && request.write;
        if (writes) set(d, request, next_control.settings);
        stage(control, request, writes, next.staged);
        command(d, control, data, request, admission.sending, next_control);
        sample(control, request, counters, next_control);
        answer(d, control, data, request, admission, next_control, next);

        // After a reset, the empty staging registers are written over every key.
        if (clears(control)) {
            next_control.cleared = job_pointer(control.cleared + 1);
            next_control.running = (control.cleared & queue_jobs) != 0;
            next_control.association = control.cleared % associations;
            next_control.wipes = next_control.changes = true;
        }
    }

private:
    static uint64_t pair(const uint32_t* staged, unsigned address) {
        const unsigned word = (address - at::key) / 4;
        return staged[word] | uint64_t{staged[word + 1]} << 32;
    }

    static bool is_at(const Request& request, unsigned address) { return request.address / 4 == address / 4; }

    static void set(Direction d, const Request& request, Settings& settings) {
        if (is_at(request, at::clear_type)) {
            settings.clear_type = request.data & clear_type_type;
            settings.passes_clear = (request.data & clear_type_enable) != 0;
        }
        if (!receives(d) && is_at(request, at::when_full))
            settings.drops_when_full = request.data & when_full_drop;
        if (receives(d) && is_at(request, at::window)) settings.window = request.data & window_frames;
    }

    static void stage(const Control& control, const Request& request, bool writes, Staged& next) {
        for (unsigned word = 0; word < staged_words; ++word) {
            if (!writes || !is_at(request, at::key + 4 * word)) continue;
            next.words[word] = request.data;
            if (word < needed_words) next.written[word] = true;
        }
        if (control.wipes) next = Staged{};
    }

    static void command(Direction d, const Control& control, const Data& data, const Request& request,
                        const Sending& sending, Control& next) {
        const bool* clock = control.clock.after;
        if (clock[Act]) {
            const bool commands = request.write && is_at(request, at::command);
            next.erases = commands && (request.data & command_erase) != 0;
            next.installs = commands && (request.data & command_install) != 0 && !next.erases;
            next.association = request.data & command_association;
        }

        const Block staged = key_change(control, data).secrets.key;
        const Block& held = sending.secrets.key;
        next.same_key = are_equal(staged.word[0], held.word[0]) && are_equal(staged.word[1], held.word[1]);
        next.complete = true;
        for (const bool written : data.staged.written) next.complete = next.complete && written;

        const bool same = !receives(d) && sending.keyed && control.same_key;
        const bool commanded = control.installs || control.erases;
        if (clock[Weigh] && commanded) {
            next.refused_incomplete = control.installs && !control.complete;
            next.refused_same = control.installs && control.complete && same;
            next.changes_soon = control.erases || (control.complete && !same);
        }
        if (clock[Change]) next.changes_soon = false;
        next.changes = clock[Change - 1] && control.changes_soon;
        next.wipes = (clock[Weigh] && control.erases) || (clock[Change] && commanded);
    }

    static bool is_counter(const Request& request, bool high_word) {
        return request.address >= at::counters && ((request.address & 4) != 0) == high_word;
    }

    // Reading a counter's low word samples all of it.
    static void sample(const Control& control, const Request& request, const Counters::Control& counters,
                       Control& next) {
        const bool* clock = control.clock.after;
        if (clock[Act]) next.watches = !request.write && is_counter(request, false);
        if (clock[Sampled]) next.watches = false;
        next.samples = control.watches && request.address / 8 % counter_slots == counters.turns.after[0];
        if (control.samples) next.count = counters.total;
    }

    static void answer(Direction d, const Control& control, const Data& data, const Request& request,
                       const Admission::Control& admission, Control& next_control, Data& next) {
        const Settings& s = control.settings;
        uint32_t* reading = next.readings;
        reading[0] = is_counter(request, false) ? static_cast<uint32_t>(control.count) : 0;
        reading[1] = is_counter(request, true) ? static_cast<uint32_t>(control.count >> 32) : 0;
        reading[2] = is_at(request, at::id) ? identity(d) : 0;
        reading[3] = is_at(request, at::status) ? status(d, control, admission) : 0;
        reading[4] =
            is_at(request, at::clear_type) ? s.clear_type | (s.passes_clear ? clear_type_enable : 0) : 0;
        reading[5] =
            is_at(request, receives(d) ? at::window : at::when_full) ? s.window | s.drops_when_full : 0;
        next_control.answer = 0;
        for (const uint32_t word : data.readings) next_control.answer |= word;
    }

    static constexpr uint32_t in_field(uint32_t mask, uint32_t value) { return value * (mask & (0 - mask)); }

    static constexpr uint32_t log2_of(uint32_t power) { return power == 1 ? 0 : 1 + log2_of(power / 2); }

    static constexpr uint32_t identity(Direction d) {
        return in_field(id_magic, magic) | in_field(id_version, version) |
               in_field(id_receives, receives(d)) | in_field(id_port, log2_of(beat_bytes)) |
               in_field(id_max_frame, config::max_frame);
    }

    static uint32_t status(Direction d, const Control& control, const Admission::Control& admission) {
        return status_running | Admission::associations_held(d, admission) |
               (admission.sending.spent ? status_spent : 0) | (control.complete ? status_staged : 0) |
               (control.refused_incomplete ? status_incomplete : 0) |
               (control.refused_same ? status_same_key : 0);
    }
};

}  // namespace ethernet
}  // namespace ascon
