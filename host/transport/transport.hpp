// A core as a DMA sees it: memory that the fabric reaches, and up to five channels.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "ascon/host/bytes.hpp"
#include "ascon/host/errors.hpp"

namespace ascon::host {

using Seconds = std::chrono::duration<double>;

// A transport derives from this to hold its own handle. Users may keep one after the transport has gone.
class Buffer {
public:
    virtual ~Buffer() = default;
    virtual MutableBytes bytes() const = 0;
};

// Zeroed pages of ordinary memory. Throws std::bad_alloc.
std::shared_ptr<Buffer> allocate_plain(size_t size);

struct Span {
    Buffer* buffer = nullptr;
    size_t start = 0;
    size_t size = 0;

    uint8_t* data() const { return buffer != nullptr ? buffer->bytes().data + start : nullptr; }
    MutableBytes bytes() const { return {data(), size}; }
};

// One packet on each port that has a size. An output's size is the most that may come.
struct Transfer {
    Span input, output;
    Span keys, descriptors, results;  // Only a packet core has these.
};

using Port = Span Transfer::*;
constexpr Port ports[] = {&Transfer::input, &Transfer::output, &Transfer::keys, &Transfer::descriptors,
                          &Transfer::results};

// What a model has done so far.
struct Usage {
    uint64_t clocks;
    double seconds;
};

// Moves one transfer at a time, and knows nothing of its content. The driver prepares the next one between
// `submit` and `wait`, and calls `reset` first of all and after every exception.
class Transport {
public:
    virtual ~Transport() = default;

    // The core's front end, which decides the protocol.
    virtual std::string front() const = 0;
    // For each transfer.
    virtual Seconds timeout() const = 0;
    // The most bytes that a channel can move at once.
    virtual size_t longest_span() const { return SIZE_MAX; }
    // Any thread may ask at any time. A core that has a usage is a model, which a forked child has a copy of.
    virtual std::optional<Usage> usage() const { return std::nullopt; }

    // Zeroed, and aligned to 64 bytes.
    virtual std::shared_ptr<Buffer> allocate(size_t size, Port port) = 0;
    // Flushes the spans and starts the channels. No descriptor may reach the core before the last key has.
    // Without an input it receives one more packet, and lets the earlier input go on.
    virtual void submit(const Transfer& transfer) = 0;
    // The size of the output, if all outputs have ended within about that time and the processor can see
    // them. Throws DeviceError.
    virtual std::optional<size_t> wait(Seconds time) = 0;
    // The span has been zeroed: flushes it, if the device has a copy of its own.
    virtual void flush(const Span& /*span*/) {}
    // Stops all channels. A packet core is then empty, though its keys may stay.
    virtual void reset() = 0;

    // Throws a DeviceError if the core is no longer ours. The driver then leaves it alone.
    virtual void check() {}
    // What is known about a transfer that has timed out, for the error message.
    virtual std::string explain_stall() { return {}; }
    // Lets go of the core.
    virtual void close() = 0;
};

}  // namespace ascon::host
