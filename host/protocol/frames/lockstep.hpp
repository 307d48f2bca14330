// A quicker batch for the usual array: encryptions or decryptions that have one size, and lie at even
// distances.
//
// Such jobs take their turns on an interleaved core in step. So the place of every beat follows from
// arithmetic, and nothing has to be noted for each job. The beats are the same as a JobBatch's.
#pragma once

#include <deque>

#include "protocol/frames/session.hpp"
#include "protocol/protocol.hpp"

namespace ascon::host::frames {

class Lockstep final : public Batch {
public:
    static bool suits(const JobTable& jobs, const wire::Identity& core, const Room& room);

    Lockstep(Session& session, const JobTable& jobs, const wire::Identity& core)
        : session_(session), table_(jobs), core_(core) {}

    bool packed() const override { return next_ == table_.count; }
    Transfer pack(const Room& room) override;
    void parse(const Transfer& transfer) override;

private:
    struct Sent {
        size_t first, count;
        uint16_t sequence;
    };

    void write(const Sent& sent, uint8_t* group) const;

    Session& session_;
    const JobTable table_;
    const wire::Identity core_;
    size_t next_ = 0;
    std::deque<Sent> in_flight_;
};

}  // namespace ascon::host::frames
