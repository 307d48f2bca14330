// Turns jobs into the accesses of docs/cores/mmio.md, and their answers into results.
#pragma once

#include <deque>

#include "protocol/mmio/seeds.hpp"
#include "protocol/streams.hpp"

namespace ascon::host::mmio {

class AccessBatch final : public Batch {
public:
    AccessBatch(const JobTable& jobs, bool masked, Seeds& seeds)
        : table_(jobs), masked_(masked), seeds_(seeds) {}

    bool packed() const override { return next_ == table_.count; }
    Transfer pack(const Room& room) override;
    void parse(const Transfer& transfer) override;

private:
    enum class Step : uint8_t { Start, FirstAssociated, Associated, Message, Tag, Digest };

    // Part of a result, in the words of every `stride`th access from `at` on.
    struct Piece {
        size_t job;
        uint64_t offset;
        size_t size, at, stride;
    };

    struct Verdict {
        size_t job, at;
        bool fails_anyway;
    };

    // What the answers to a transfer mean.
    struct Ledger {
        std::vector<Piece> pieces;
        std::vector<Verdict> verdicts;
    };

    void start(Script& script);
    void associate(Script& script);
    void send_message(Script& script, Ledger& ledger);
    void exchange_tag(Script& script, Ledger& ledger);
    void squeeze(Script& script, Ledger& ledger);
    void open_message();
    void end_job();

    const JobTable table_;
    const bool masked_;
    Seeds& seeds_;
    size_t next_ = 0;
    JobView job_;
    Step step_ = Step::Start;
    uint64_t produced_ = 0;  // Bytes of the result that earlier accesses ask for.
    Reader reader_;
    std::deque<Ledger> in_flight_;
    Staging staging_;
};

}  // namespace ascon::host::mmio
