// Turns jobs into transfers, and the replies into results. It moves no bytes to or from the core itself.
//
//     Batch batch(session, jobs.data(), jobs.size());
//     while (!batch.packed()) {
//         const Transfer transfer = batch.pack(request_buffer, reply_buffer);
//         batch.parse(exchange(transfer.request, transfer.reply));
//     }
//
// Packing may run ahead of parsing, with a pair of buffers for each transfer in flight. So may the next
// Batch, once this one is packed. After an exception, drop the Batch and recover as Session describes.
#pragma once

#include <memory>

#include "ascon/codec/errors.hpp"
#include "ascon/codec/job.hpp"
#include "ascon/codec/session.hpp"

namespace ascon::codec {

// The used parts of a pair of buffers: what to send, and exactly what will come back. Neither is empty.
struct Transfer {
    MutableBytes request;
    MutableBytes reply;
};

// Whether `parse` zeroes the transfer's buffers. The codec always wipes its own memory.
enum class Wipe : bool { No, Yes };

class Batch {
public:
    // Validates every job, and throws JobError. The session and the jobs must outlast the Batch.
    Batch(Session& session, const Job* jobs, size_t count, Wipe wipe = Wipe::Yes);
    // Zeroes the `output` of any decryption that was begun but not verified.
    ~Batch();
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;

    bool packed() const;    // There is nothing more to pack.
    bool finished() const;  // Nor anything to parse.

    // Packs as much as fits both buffers, which need no alignment and hold at least min_buffer_bytes.
    // If a Source throws, the request buffer is wiped.
    Transfer pack(MutableBytes request, MutableBytes reply);

    // Takes the reply to the oldest transfer, of which `received` bytes came. It checks every status before
    // it releases any data, throws ReplyError, and wipes both buffers whether it throws or not.
    void parse(size_t received);

    // Whether a job has ended well. If a decryption has not, its `output` is zeroed, and what its sink has
    // received must be discarded. A ciphertext shorter than its tag is not authentic.
    bool authentic(size_t job) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ascon::codec
