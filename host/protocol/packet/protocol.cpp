#include "protocol/packet/batch.hpp"

namespace ascon::host::packet {
namespace {

constexpr size_t cache_line = 64;
constexpr size_t most_key_slots = 256;
// The longest packet of any build and its tag, in whole cache lines.
constexpr size_t least_buffer_bytes = 16'064;

Core read_core(const format::Record& result) {
    const format::Report report = format::decode_report(result);
    if (report.magic != format::magic) throw SetupError("the device does not answer like a packet core");
    require_format_version(report.version);
    if (report.verdict != format::Verdict::Unsupported) throw DeviceError("the core did not identify itself");
    const format::Identity& id = report.identity;
    if (id.flags != 0) {
        throw SetupError("the core sets flag " + std::to_string(__builtin_ctz(id.flags)) +
                         ", which this host does not know; update the host");
    }
    if (id.algorithms == 0 || (id.algorithms & ~nist_variants) != 0 || id.max_packet == 0 ||
        id.max_packet + full_tag_bytes > least_buffer_bytes) {
        throw SetupError("the core reports build parameters that this host does not know");
    }
    Core core{{}, report.version, id.max_packet, id.last_slot + 1U};
    core.identity.front_end = wire::FrontEnd::Packet;
    core.identity.algorithms = id.algorithms;
    core.identity.unroll = id.unroll;
    core.identity.partition = 1;
    core.identity.interleave = id.interleave;
    return core;
}

class PacketProtocol final : public Protocol {
public:
    size_t room_for(Port port, size_t buffer_size) const override {
        if (port == &Transfer::keys) return most_key_slots * format::record_bytes;
        const size_t data = std::max(buffer_size, least_buffer_bytes) / cache_line * cache_line;
        return port == &Transfer::input || port == &Transfer::output ? data : data / 2;
    }

    bool works_in_place() const override { return true; }

    Core recover(Channel& channel) override {
        // Until it has answered once, the number of its slots is not known.
        if (key_slots_ == 0) key_slots_ = erase_and_identify(channel).key_slots;
        return erase_and_identify(channel);
    }

    // A design with two clocks keeps the last beats in its FIFOs, so others have to follow on every port.
    void close(Channel& channel) override {
        constexpr unsigned fifo_beats = 32;
        unsigned erasures = erase_and_identify(channel, fifo_beats).key_slots;
        while (erasures < fifo_beats) erasures += erase_and_identify(channel).key_slots;
    }

    std::unique_ptr<Batch> batch(const JobTable& jobs, const Core& core, const Room& /*room*/) override {
        return std::make_unique<PacketBatch>(jobs, core, keys_);
    }

private:
    // The answer also shows that the erasures before it have arrived.
    Core erase_and_identify(Channel& channel, size_t questions = 1) {
        constexpr uint8_t no_variant = 15;
        Transfer transfer = channel.room();
        transfer.keys.size = keys_.erase(key_slots_, transfer.keys.data());
        transfer.descriptors.size = transfer.results.size = questions * format::record_bytes;
        transfer.input.size = transfer.output.size = questions * format::beat_bytes;
        format::Descriptor question{};
        question.request.variant = no_variant;
        question.request.sized = true;
        for (size_t i = 0; i < questions; ++i) {
            question.request.last = i + 1 == questions;
            store_record(transfer.descriptors.data() + i * format::record_bytes, format::encode(question));
        }

        channel.exchange(transfer);
        const format::Record answer = load_record(transfer.results.data());
        channel.wipe(transfer);
        return read_core(answer);
    }

    KeyCache keys_;
    unsigned key_slots_ = 0;
};

}  // namespace
}  // namespace ascon::host::packet

std::unique_ptr<ascon::host::Protocol> ascon::host::packet_protocol() {
    return std::make_unique<packet::PacketProtocol>();
}
