#include "protocol/frames/batch.hpp"
#include "protocol/frames/limits.hpp"
#include "protocol/frames/lockstep.hpp"

namespace ascon::host::frames {
namespace {

class FramesProtocol final : public Protocol {
public:
    Core recover(Channel& channel) override {
        abort_and_drain(channel);
        JobBatch seeding(session_, {}, session_.identity());
        channel.run(seeding);
        return {session_.identity(), wire::format_version};
    }

    // The FIFOs of a design with two clocks keep their last 32 beats, shares of a key among them. A Status
    // outside a job passes through both.
    void close(Channel& channel) override {
        constexpr size_t beats = min_buffer_bytes / beat_bytes;
        const Transfer transfer = part_of(channel.room(), beats, beats);
        for (int round = 0; round < 2; ++round) {
            const uint16_t sequence = session_.next_sequence();
            for (size_t i = 0; i < beats; ++i) {
                store_beat(transfer.input.data() + i * beat_bytes,
                           wire::encode(Writer::status_header(Expect::Pending, sequence, i + 1 == beats)));
            }
            channel.exchange(transfer);
            channel.wipe(transfer);
        }
    }

    std::unique_ptr<Batch> batch(const JobTable& jobs, const Core& core, const Room& room) override {
        if (Lockstep::suits(jobs, core.identity, room))
            return std::make_unique<Lockstep>(session_, jobs, core.identity);
        return std::make_unique<JobBatch>(session_, jobs, core.identity);
    }

private:
    void abort_and_drain(Channel& channel) {
        // Fewer than 16 beats can be waiting in the core; the rest allows for FIFOs behind it.
        constexpr unsigned most_stale_packets = 256;
        Transfer transfer = part_of(channel.room(), 0, beats_in(channel.room().output.size));
        Transfer used = transfer;
        transfer.input.size = session_.pack_abort(channel.room().input.bytes());
        for (unsigned packet = 0; packet < most_stale_packets; ++packet) {
            used.output.size = std::min(channel.exchange(transfer), transfer.output.size);
            const bool answered = session_.accept_abort(used.output.bytes());
            // Until it is answered, the abort may still be on its way.
            used.input.size = answered ? wire::abort_bytes : 0;
            channel.wipe(used);
            if (answered) return;
            transfer.input.size = 0;
        }
        throw DeviceError("the device does not answer an abort as an Ascon core does");
    }

    Session session_;
};

}  // namespace
}  // namespace ascon::host::frames

std::unique_ptr<ascon::host::Protocol> ascon::host::frames_protocol() {
    return std::make_unique<frames::FramesProtocol>();
}
