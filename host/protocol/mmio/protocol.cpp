#include "protocol/mmio/batch.hpp"

namespace ascon::host::mmio {
namespace {

constexpr uint32_t field(uint32_t word, uint32_t mask) { return (word & mask) >> __builtin_ctz(mask); }

Core read_core(uint32_t id) {
    if (field(id, map::id_magic) != map::magic || field(id, map::id_version) != map::version) {
        throw SetupError("the core's ID is not that of version " + std::to_string(map::version) +
                         " of the register map");
    }
    Core core{{}, map::version};
    wire::Identity& identity = core.identity;
    identity.front_end = wire::FrontEnd::Mmio;
    identity.algorithms = static_cast<uint16_t>(field(id, map::id_algorithms));
    identity.datapath = static_cast<wire::DatapathKind>(field(id, map::id_datapath));
    identity.unroll = identity.partition = identity.interleave = 1;
    if (field(id, map::id_masked) != 0) {
        constexpr uint8_t dom = 1, ti = 2;
        identity.masking = identity.datapath == wire::DatapathKind::Serial ? ti : dom;
        identity.guards = field(id, map::id_guards) != 0;
        identity.order = 1;
    }
    if (identity.algorithms == 0 || (identity.algorithms & ~nist_variants) != 0)
        throw SetupError("the core reports build parameters that this host does not know");
    return core;
}

// The word that the script's last access reads.
uint32_t ask(Channel& channel, const Script& script) {
    const Transfer transfer = script.transfer();
    channel.exchange(transfer);
    const uint32_t word = Answers(transfer)[script.size() - 1];
    channel.wipe(transfer);
    return word;
}

uint32_t read_register(Channel& channel, uint8_t address) {
    Script script(channel.room());
    script.read(address);
    return ask(channel, script);
}

class MmioProtocol final : public Protocol {
public:
    // A reset makes the core wipe itself, and it is ready when that is done.
    Core recover(Channel& channel) override {
        constexpr unsigned most_polls = 10'000;
        const Core core = read_core(read_register(channel, map::at::id));
        for (unsigned poll = 0; poll < most_polls; ++poll) {
            const uint32_t status = read_register(channel, map::at::status);
            if ((status & map::status_ready) == 0) continue;
            seeds_.start((status & map::status_needs_seed) != 0);
            if (Script script(channel.room()); seeds_.renew(script)) ask(channel, script);
            return core;
        }
        throw DeviceTimeout("the core is not ready after " + std::to_string(most_polls) + " reads of STATUS");
    }

    // No key stays in the core after its job.
    void close(Channel& /*channel*/) override {}

    std::unique_ptr<Batch> batch(const JobTable& jobs, const Core& core, const Room& /*room*/) override {
        return std::make_unique<AccessBatch>(jobs, core.identity.masking != 0, seeds_);
    }

private:
    Seeds seeds_;
};

}  // namespace
}  // namespace ascon::host::mmio

std::unique_ptr<ascon::host::Protocol> ascon::host::mmio_protocol() {
    return std::make_unique<mmio::MmioProtocol>();
}
