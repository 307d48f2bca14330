// Turns jobs into descriptors and sized packets, and the core's answers into results.
#pragma once

#include <vector>

#include "protocol/packet/key_cache.hpp"
#include "protocol/packet/records.hpp"
#include "protocol/protocol.hpp"

namespace ascon::host::packet {

class PacketBatch final : public Batch {
public:
    // Reads the jobs' streams, and throws a JobError for one that is too long.
    PacketBatch(const JobTable& jobs, const Core& core, KeyCache& keys);

    bool packed() const override { return packed_ == table_.count; }
    Transfer pack(const Room& room) override;
    void parse(const Transfer& transfer) override;

private:
    void read_streams();
    void find_homes();

    // If the table is even, the shape of its jobs is worked out once.
    template <bool Even>
    Transfer pack_jobs(const Room& room);
    template <bool Even>
    void parse_jobs(const Transfer& transfer);

    JobTable table_;
    const Core& core_;
    KeyCache& keys_;
    // A list in which the content of each stream has taken its place.
    std::vector<JobView> list_;
    std::vector<Bytes> contents_;
    // Where the next packet lies, and where its output goes, if the fabric uses them in place.
    Home input_, output_;
    size_t packed_ = 0;
    size_t parsed_ = 0;
};

}  // namespace ascon::host::packet
