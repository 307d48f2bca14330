// Drives the five streams of a packet core, native or Verilated, in the same way clock for clock.
#pragma once

#include "axi_stream.hpp"

namespace ascon_model_detail {

constexpr size_t record_bytes = 32;

struct PacketInputs {
    Beat<record_bytes> key, descriptor;
    Beat<data_bytes> data;
    bool data_ready, result_ready;
};

struct PacketOutputs {
    bool key_ready, descriptor_ready, data_ready;
    Beat<data_bytes> data;
    Beat<record_bytes> result;
};

// A Core has `void clock(const PacketInputs&, bool reset, PacketOutputs&)`, which gives the outputs as they
// were before the edge.
template <typename Core>
class PacketPorts : public Ports {
public:
    static const char* front() { return "packet"; }
    static const char* bus() { return nullptr; }

    void reset() {
        PacketOutputs ignored;
        for (unsigned i = 0; i < reset_clocks; ++i) core_.clock(PacketInputs{}, true, ignored);
        ports_ = {};
        error_.clear();
    }

    int run(ascon_streams& streams, uint64_t max_clocks) {
        for (; max_clocks != 0 && !done(streams) && error_.empty(); --max_clocks) clock(streams);
        return result(done(streams));
    }

private:
    static bool done(const ascon_streams& s) {
        return rests(s.results) && rests(s.output) && rests(s.input) && rests(s.descriptors) && rests(s.keys);
    }

    void clock(ascon_streams& s) {
        PacketInputs in;
        ports_.keys.offer(s.keys, input_stalls(), 3 * clocks_, in.key);
        ports_.descriptors.offer(s.descriptors, input_stalls(), 3 * clocks_ + 1, in.descriptor);
        ports_.input.offer(s.input, input_stalls(), 3 * clocks_ + 2, in.data);
        in.data_ready = !output_stalls() && ports_.output.has_room(s.output);
        in.result_ready = !output_stalls() && ports_.results.has_room(s.results);

        PacketOutputs out;
        core_.clock(in, false, out);
        ++clocks_;

        ports_.keys.advance(s.keys, in.key, out.key_ready);
        ports_.descriptors.advance(s.descriptors, in.descriptor, out.descriptor_ready);
        ports_.input.advance(s.input, in.data, out.data_ready);
        note("m_axis_", ports_.output.advance(s.output, out.data, in.data_ready));
        note("m_result_", ports_.results.advance(s.results, out.result, in.result_ready));
    }

    Core core_;
    struct {
        InputPort<record_bytes> keys, descriptors;
        InputPort<data_bytes> input;
        OutputPort<data_bytes> output;
        OutputPort<record_bytes> results;
    } ports_;
};

}  // namespace ascon_model_detail
