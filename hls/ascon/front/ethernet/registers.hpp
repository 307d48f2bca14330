// The registers of one direction. Every access takes the same number of clocks, and none is refused on the
// bus.
#pragma once

#include "admission.hpp"
#include "counters.hpp"

namespace ascon {
namespace ethernet {

struct Registers {
    // The clocks of an access. The last leaves time for every counter to have its turn.
    enum Clock : unsigned {
        Act,
        Weigh,
        Change = 5,
        Wipe,
        Answer = counter_slots + 8,
        Answered,
        AccessClocks
    };

    static constexpr unsigned staged_words = (at::used + 8 - at::key) / 4;
    static constexpr unsigned needed_words = (at::used - at::key) / 4;

    struct Control {
        uint16_t cleared;  // Rows of the RAMs since the reset.
        bool running;
        bool busy;
        Delay<bool, AccessClocks> clock;
        Settings settings;
        bool installs;
        bool erases;
        uint8_t association;
        uint8_t same_words;  // Of the staged key and the one in use.
        bool complete;
        bool changes_soon;
        bool changes;
        bool refused_incomplete;
        bool refused_same;
        bool wipes;
        bool samples;
        uint64_t count;
        uint32_t answer;
    };

    // The next key. It is wiped by every command, and after a reset.
    struct Data {
        uint32_t staged[staged_words];
        bool written[needed_words];
    };

    static bool clears(const Control& control) { return !control.running; }

    static KeyChange key_change(const Control& control, const Data& data) {
        const uint32_t* w = data.staged;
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
        stage(control, request, writes, next);
        command(d, control, data, request, admission.sending, next_control);
        answer(d, control, request, admission, counters, next_control);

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

    static void stage(const Control& control, const Request& request, bool writes, Data& next) {
        for (unsigned word = 0; word < staged_words; ++word) {
            if (!writes || !is_at(request, at::key + 4 * word)) continue;
            next.staged[word] = request.data;
            if (word < needed_words) next.written[word] = true;
        }
        if (control.wipes) next = Data{};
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

        const Block difference = key_change(control, data).secrets.key ^ sending.secrets.key;
        next.same_words = 0;
        for (unsigned word = 0; word < 4; ++word)
            if (static_cast<uint32_t>(difference.word[word / 2] >> 32 * (word % 2)) == 0)
                next.same_words |= 1u << word;
        next.complete = true;
        for (const bool written : data.written) next.complete = next.complete && written;

        const bool same = !receives(d) && sending.keyed && control.same_words == 15;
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

    // Reading a counter's low word samples all of it.
    static void answer(Direction d, const Control& control, const Request& request,
                       const Admission::Control& admission, const Counters::Control& counters,
                       Control& next) {
        const bool counts = request.address >= at::counters;
        const bool high_word = (request.address & 4) != 0;
        next.samples = control.busy && !request.write && counts && !high_word &&
                       request.address / 8 % counter_slots == counters.turns.after[0];
        if (control.samples && !control.clock.after[Answer] && !control.clock.after[Answered] && control.busy)
            next.count = counters.total;

        const Settings& s = control.settings;
        uint32_t word = 0;
        if (counts) word = static_cast<uint32_t>(high_word ? control.count >> 32 : control.count);
        if (is_at(request, at::id)) word = identity(d);
        if (is_at(request, at::status)) word = status(d, control, admission);
        if (is_at(request, at::clear_type)) word = s.clear_type | (s.passes_clear ? clear_type_enable : 0);
        if (is_at(request, at::when_full)) word = s.drops_when_full;
        if (is_at(request, at::window)) word = s.window;
        next.answer = word;
    }

    static constexpr uint32_t in_field(uint32_t mask, uint32_t value) { return value * (mask & (0 - mask)); }

    static constexpr uint32_t identity(Direction d) {
        return in_field(id_magic, magic) | in_field(id_version, version) |
               in_field(id_receives, receives(d)) |
               in_field(id_port, beat_bytes == 1   ? 0
                                 : beat_bytes == 8 ? 3
                                                   : 6) |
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
