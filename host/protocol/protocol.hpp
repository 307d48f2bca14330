// What the driver needs to know of a front end: how jobs become transfers, and how to make a core idle.
#pragma once

#include "protocol/table.hpp"

namespace ascon::host {

// The least that any protocol works with.
constexpr size_t min_buffer_bytes = 512;

// The zeroed buffers that a transfer may fill.
struct Room : Transfer {
    size_t in_place = 0;  // The most bytes of input, or of output, that may lie in the user's rows instead.
};

// Turns jobs into transfers, and the replies into results. Packing may run ahead of parsing, and so may the
// next batch once this one is packed. After an exception, drop the batch and recover the core.
class Batch {
public:
    Batch() = default;
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    virtual ~Batch() = default;

    virtual bool packed() const = 0;
    // Packs as much as fits. Its outputs have exactly the sizes that will come back.
    virtual Transfer pack(const Room& room) = 0;
    // Takes the oldest transfer. No job's data is released before what the reply says of that job has been
    // checked, and the output of one that fails is zeroed. Throws DeviceError, or what a Sink threw.
    virtual void parse(const Transfer& transfer) = 0;
};

// The driver's transport, for a protocol's own transfers while no job is under way.
class Channel {
public:
    virtual ~Channel() = default;

    virtual const Room& room() const = 0;
    // Returns the size of the output.
    virtual size_t exchange(const Transfer& transfer) = 0;
    virtual void wipe(const Transfer& used) = 0;
    // Packs, exchanges, parses and wipes all of a batch.
    virtual void run(Batch& batch) = 0;
};

class Protocol {
public:
    virtual ~Protocol() = default;

    // The bytes that a room needs for that port, if any.
    virtual size_t room_for(Port port, size_t buffer_size) const {
        return port == &Transfer::input || port == &Transfer::output ? buffer_size : 0;
    }
    virtual bool works_in_place() const { return false; }

    // After a reset of the transport, brings the core from any state to idle, with no key in it. Throws
    // DeviceError, or SetupError for a core that this host cannot drive.
    virtual Core recover(Channel& channel) = 0;
    // Wipes what an idle core and its surroundings still hold.
    virtual void close(Channel& channel) = 0;

    // The jobs are valid. They and the core must outlast the batch.
    virtual std::unique_ptr<Batch> batch(const JobTable& jobs, const Core& core, const Room& room) = 0;
};

std::unique_ptr<Protocol> frames_protocol();
std::unique_ptr<Protocol> packet_protocol();
std::unique_ptr<Protocol> mmio_protocol();

}  // namespace ascon::host
