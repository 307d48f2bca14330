// Any jobs, as frames.
#pragma once

#include <deque>

#include "protocol/frames/session.hpp"
#include "protocol/frames/writer.hpp"
#include "protocol/protocol.hpp"

namespace ascon::host::frames {

// Even with no job, it seeds a masked core that has no seed.
class JobBatch final : public Batch {
public:
    JobBatch(Session& session, const JobTable& jobs, const wire::Identity& core)
        : session_(session), table_(jobs), core_(core) {}

    bool packed() const override { return first_ + next_ == table_.count && !session_.lacks_seed(); }
    Transfer pack(const Room& room) override;
    void parse(const Transfer& transfer) override;

private:
    void move_window();
    void fill(Writer& writer);
    bool write_group(Writer& writer);
    bool write_whole_jobs(Writer& shared_writer);
    bool write_alone(Writer& writer);

    Session& session_;
    const JobTable table_;
    const wire::Identity core_;
    // The jobs that are being packed, from `first_` on: all of a list, or some of the rows.
    const JobView* jobs_ = nullptr;
    size_t first_ = 0;
    size_t count_ = 0;
    std::vector<JobView> rows_;
    size_t next_ = 0;    // The first of them that is not fully packed.
    bool open_ = false;  // That job has begun.
    Frames frames_;
    std::deque<Ledger> in_flight_;
    Staging staging_;
};

}  // namespace ascon::host::frames
