// The C interface that python/ascon_hls/ethernet/model.py calls. Direction 0 transmits, and 1 receives.
//
// The file that includes this has defined `Encryptor`, which has
//     width                        the bytes in a beat
//     output(direction), is_ready()   its wires in this clock
//     clock(direction, beat, ready)
//     begin_access(address, write, data), clock_bus(), has_answered(), answer()
//     reset()
#pragma once

#include <string>

#include "traffic.hpp"

namespace ascon {
namespace traffic {

struct Model {
    Encryptor encryptor;
    Source sources[2];
    Sink sinks[2];
    uint64_t clocks[2] = {};
    std::string error;

    // Whether a beat was offered on either port.
    bool clock(unsigned direction) {
        const uint64_t now = clocks[direction]++;
        const Beat out = encryptor.output(direction);
        const bool ready = sinks[direction].take(now, out, Encryptor::width);
        const Beat in = sources[direction].offer(now, Encryptor::width);
        if (in.valid && (direction == 1 || encryptor.is_ready())) sources[direction].taken(now);
        encryptor.clock(direction, in, ready);
        return in.valid || out.valid;
    }

    template <typename Action>
    const char* attempt(Action action) {
        try {
            action();
            return nullptr;
        } catch (const std::exception& failure) {
            error = failure.what();
            return error.c_str();
        }
    }
};

}  // namespace traffic
}  // namespace ascon

using ascon::traffic::Model;

// NOLINTBEGIN(misc-definitions-in-headers)
#pragma GCC visibility push(default)
extern "C" {

Model* ethernet_open() { return new Model; }
void ethernet_close(Model* m) { delete m; }

void ethernet_reset(Model* m) {
    m->encryptor.reset();
    for (auto& source : m->sources) source.reset();
    for (auto& sink : m->sinks) sink.reset();
}

// The traffic goes on meanwhile. This and `ethernet_run` return what went wrong, or null.
const char* ethernet_access(Model* m, uint32_t address, bool write, uint32_t* data) {
    return m->attempt([=] {
        m->encryptor.begin_access(address, write, *data);
        for (unsigned waited = 0; !m->encryptor.has_answered(); ++waited) {
            if (waited > 100000) throw std::runtime_error("a register did not answer");
            for (unsigned direction = 0; direction < 2; ++direction) m->clock(direction);
            m->encryptor.clock_bus();
        }
        *data = m->encryptor.answer();
    });
}

// Runs for `limit` clocks, or until all frames have come out, or until none is left to offer and the ports
// have been idle for `patience` clocks. Then `limit` is the clocks up to the last beat.
const char* ethernet_run(Model* m, unsigned direction, uint64_t* limit, uint64_t patience) {
    return m->attempt([=] {
        const auto& source = m->sources[direction];
        uint64_t busy = 0;
        for (uint64_t clock = 1; clock <= *limit; ++clock) {
            if (m->clock(direction)) busy = clock;
            const bool all_out = m->sinks[direction].frames.size() == source.starts.size();
            if (patience != 0 && source.frames.empty() && (all_out || clock - busy > patience)) break;
        }
        *limit = busy;
    });
}

void ethernet_pace(Model* m, unsigned direction, bool output, uint32_t bytes, uint32_t clocks,
                   uint32_t growth, uint32_t stalls) {
    (output ? m->sinks[direction].line : m->sources[direction].line).set({bytes, clocks, growth, stalls});
}

void ethernet_offer(Model* m, unsigned direction, const uint8_t* bytes, size_t size, bool bad) {
    m->sources[direction].frames.push_back({{bytes, bytes + size}, bad, 0});
}

size_t ethernet_waiting(Model* m, unsigned direction) { return m->sources[direction].frames.size(); }

// Moves the oldest frame that came out to `bytes`. Returns its size, or zero if there is none.
size_t ethernet_collect(Model* m, unsigned direction, uint8_t* bytes, size_t capacity, uint64_t* clock) {
    auto& frames = m->sinks[direction].frames;
    if (frames.empty()) return 0;
    const size_t size = std::min(frames.front().bytes.size(), capacity);
    std::copy_n(frames.front().bytes.begin(), size, bytes);
    *clock = frames.front().clock;
    frames.pop_front();
    return size;
}

// Moves the clocks at which frames went in to `clocks`. With null, it only counts them.
size_t ethernet_starts(Model* m, unsigned direction, uint64_t* clocks) {
    auto& starts = m->sources[direction].starts;
    const size_t count = starts.size();
    if (clocks == nullptr) return count;
    std::copy(starts.begin(), starts.end(), clocks);
    starts.clear();
    return count;
}
}
#pragma GCC visibility pop
// NOLINTEND(misc-definitions-in-headers)
