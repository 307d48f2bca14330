// What the ports of every front end have in common: a count of clocks, stalls, and a broken rule.
#pragma once

#include <string>

#include "dice.hpp"
#include "model.h"

namespace ascon_model_detail {

constexpr unsigned reset_clocks = 16;

inline bool rests(const ascon_stream& stream) { return stream.packets_done >= stream.packets; }

// A front end adds `front`, `bus`, `reset()` and `run(streams, max_clocks)`, as model.h describes them.
class Ports {
public:
    void set_stalls(uint64_t seed, unsigned input_percent, unsigned output_percent) {
        random_ = seed;
        input_threshold_ = stall_threshold(input_percent);
        output_threshold_ = stall_threshold(output_percent);
    }

    uint64_t clocks() const { return clocks_; }
    const char* error() const { return error_.c_str(); }

protected:
    bool may_stall() const { return (input_threshold_ | output_threshold_) != 0; }
    bool input_stalls() { return input_threshold_ != 0 && draw(random_) >> 32 < input_threshold_; }
    bool output_stalls() { return output_threshold_ != 0 && draw(random_) >> 32 < output_threshold_; }

    // `rule` is null unless the port has broken one.
    void note(const char* port, const char* rule) {
        if (rule != nullptr) record(port, rule);
    }

    int result(bool done) const {
        return !error_.empty() ? ASCON_MODEL_VIOLATION : done ? ASCON_MODEL_DONE : ASCON_MODEL_CLOCK_LIMIT;
    }

    uint64_t clocks_ = 0;
    std::string error_;

private:
    __attribute__((noinline, cold)) void record(const char* port, const char* rule) {
        error_.assign(port).append(rule);
    }

    uint64_t random_ = 0;
    uint64_t input_threshold_ = 0;
    uint64_t output_threshold_ = 0;
};

}  // namespace ascon_model_detail
