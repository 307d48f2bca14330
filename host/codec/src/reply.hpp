// Checks replies against their ledgers, and delivers the results.
#pragma once

#include "ledger.hpp"

namespace ascon::codec {

class Results {
public:
    Results(const Job* jobs, size_t count, const wire::Identity& core);
    Results(const Results&) = delete;
    Results& operator=(const Results&) = delete;
    ~Results();

    // Only the ledger says where to read and write, so no content of the reply can lead astray.
    void take(const Ledger& ledger, size_t received);
    bool authentic(size_t job) const { return progress_.at(job) == Progress::Passed; }

private:
    enum class Progress : uint8_t { Waiting, Unverified, Passed, Failed };

    bool passes(const StatusEntry& entry, const uint8_t* reply) const;
    void deliver(const DataEntry& entry, const uint8_t* reply);

    const Job* jobs_;
    wire::Identity core_;
    std::vector<Progress> progress_;
    std::vector<uint8_t> staging_;  // For sinks.
};

}  // namespace ascon::codec
