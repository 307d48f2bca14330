// What the host knows about one core: its build, whether it is seeded, and the next sequence number.
#pragma once

#include <optional>

#include "ascon/codec/bytes.hpp"
#include "ascon/front/frames/wire.hpp"

namespace ascon::codec {

// The smallest buffer, in either direction, that the codec works with.
constexpr size_t min_buffer_bytes = 512;

// To open a core, and to recover it after any failure:
//   1. stop whatever is in flight, and wipe the buffers;
//   2. send pack_abort's bytes as one transfer;
//   3. receive packets of up to min_buffer_bytes until accept_abort returns true.
// That also identifies the core. The next Batch, even an empty one, seeds it if it is masked.
class Session {
public:
    Session();

    // Both return the size of the request.
    size_t pack_abort(MutableBytes request);
    size_t pack_identify(MutableBytes request);

    // Whether the packet ends in the answer to the latest abort. Throws IncompatibleCore.
    bool accept_abort(Bytes packet);
    // Takes the one-beat answer to identify. Throws ReplyError or IncompatibleCore.
    void accept_identify(Bytes reply);

    // Throws std::logic_error until the core has answered an abort or an identify.
    const wire::Identity& identity() const;

private:
    friend class Batch;
    friend class Lockstep;

    void learn(const wire::Status& status);

    std::optional<wire::Identity> identity_;
    uint16_t sequence_ = 0;  // Of the latest transfer.
    bool seeded_ = false;
};

}  // namespace ascon::codec
