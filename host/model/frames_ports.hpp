// Drives the two streams of a frames core, native or Verilated, in the same way clock for clock.
#pragma once

#include "axi_stream.hpp"

namespace ascon_model_detail {

using DataBeat = Beat<data_bytes>;

// A Core has:
//   void reset();     holds ap_rst_n low for reset_clocks clocks
//   bool clock(const DataBeat& input, bool output_ready, DataBeat& output);
//                     one clock; gives s_axis_TREADY and m_axis as they were before the edge
template <typename Core>
class FramesPorts : public Ports {
public:
    static const char* front() { return "frames"; }
    static const char* bus() { return nullptr; }

    void reset() {
        core_.reset();
        input_ = {};
        output_ = {};
        error_.clear();
    }

    // With the whole clock in one function, the compiler keeps most of it in registers.
    __attribute__((flatten)) int run(ascon_streams& streams, uint64_t max_clocks) {
        // Copies stay in registers too, as the output buffer cannot alias them.
        ascon_stream in = streams.input, out = streams.output;
        while (max_clocks != 0 && !(rests(out) && rests(in)) && error_.empty())
            max_clocks -= advance(in, out, max_clocks);
        streams.input = in;
        streams.output = out;
        return result(rests(in) && rests(out));
    }

private:
    // Runs until a port has to change, and returns the clocks that this took.
    uint64_t advance(ascon_stream& in, ascon_stream& out, uint64_t max_clocks) {
        DataBeat offered, given{};
        input_.offer(in, input_stalls(), clocks_, offered);
        const bool output_ready = !output_stalls() && output_.has_room(out);
        const uint64_t most = may_stall() || output_.waiting() ? 1 : max_clocks;
        bool taken;
        uint64_t clocks = 0;
        do {
            taken = core_.clock(offered, output_ready, given) && offered.valid;
        } while (++clocks != most && !taken && !given.valid);
        clocks_ += clocks;

        input_.advance(in, offered, taken);
        note("m_axis_", output_.advance(out, given, output_ready));
        if (given.valid && given.keep != DataBeat::full && error_.empty())
            note("m_axis_", "TKEEP is not full");
        return clocks;
    }

    Core core_;
    InputPort<data_bytes> input_;
    OutputPort<data_bytes> output_;
};

}  // namespace ascon_model_detail
