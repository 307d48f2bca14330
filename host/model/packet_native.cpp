// The packet engine as native code. Its top keeps its state in statics, so each model has a copy of that
// here.

#include "ascon/front/packet/engine.hpp"
#include "exports.hpp"
#include "packet_ports.hpp"

namespace ascon_model_detail {

namespace packet = ascon::packet;

class NativePacketCore {
public:
    // The state holds keys, and a plain store before the memory is freed would be optimized away.
    ~NativePacketCore() {
        volatile unsigned char* bytes = reinterpret_cast<unsigned char*>(this);
        for (size_t i = 0; i < sizeof *this; ++i) bytes[i] = 0;
    }

    __attribute__((flatten, noinline)) void clock(const PacketInputs& in, bool reset, PacketOutputs& out) {
        const packet::Engine& now = states_[current_];
        current_ ^= 1;
        packet::Engine& next = states_[current_];
        out = from_kernel(packet::outputs(now));
        next = now;
        const packet::Accesses ram = packet::step(now, to_kernel(in), next);
        if (reset) next.control = packet::Control{};

        packet::Fetched& fetched = next.data.fetched;
        ascon::carry_out(ram.keys, keys_, fetched.keys);
        ascon::carry_out(ram.job_keys, job_keys_, fetched.job_keys);
        ascon::carry_out(ram.labels, labels_, fetched.labels);
        ascon::carry_out(ram.tasks, tasks_, fetched.tasks);
        ascon::carry_out(ram.deliveries, deliveries_, fetched.deliveries);
        ascon::carry_out(ram.marks, marks_, fetched.marks);
        ascon::carry_out(ram.inbox, inbox_, fetched.inbox);
        ascon::carry_out(ram.outbox, outbox_, fetched.outbox);
    }

private:
    static packet::RecordBeat to_kernel(const Beat<record_bytes>& beat) {
        return {beat.valid, false, {{beat.data[0], beat.data[1], beat.data[2], beat.data[3]}}};
    }

    static packet::Inputs to_kernel(const PacketInputs& in) {
        const Beat<data_bytes>& beat = in.data;
        return {to_kernel(in.key),
                to_kernel(in.descriptor),
                {beat.valid, beat.last, static_cast<uint16_t>(beat.keep), {{beat.data[0], beat.data[1]}}},
                in.data_ready,
                in.result_ready};
    }

    static PacketOutputs from_kernel(const packet::Outputs& out) {
        const packet::DataBeat& beat = out.data;
        const uint64_t* result = out.result.record.word;
        return {out.key_ready,
                out.descriptor_ready,
                out.data_ready,
                {{beat.bytes.word[0], beat.bytes.word[1]}, beat.keep, beat.last, beat.valid},
                {{result[0], result[1], result[2], result[3]},
                 Beat<record_bytes>::full,
                 out.result.last,
                 out.result.valid}};
    }

    packet::Engine states_[2]{};
    unsigned current_ = 0;
    packet::Slot keys_[packet::table_slots]{};
    ascon::Block job_keys_[packet::queue_jobs]{};
    packet::Label labels_[packet::queue_jobs]{};
    packet::Task tasks_[packet::queue_jobs]{};
    packet::Delivery deliveries_[packet::queue_jobs]{};
    packet::Mark marks_[packet::queue_jobs]{};
    ascon::Block inbox_[packet::buffer_words]{};
    ascon::Block outbox_[packet::buffer_words]{};
};

}  // namespace ascon_model_detail

const ascon_model_functions* ascon_model_library() {
    using namespace ascon_model_detail;
    return functions_of<PacketPorts<NativePacketCore>>();
}
