// The driver's life: opening, taking turns among threads and processes, and closing.
#include "driver/driver.hpp"

namespace ascon::host {
namespace {

std::unique_ptr<Protocol> protocol_for(const std::string& front) {
    if (front == "frames") return frames_protocol();
    if (front == "packet") return packet_protocol();
    if (front == "mmio") return mmio_protocol();
    throw SetupError("the driver has no protocol for the front end " + front);
}

}  // namespace

Driver::Driver(std::unique_ptr<Transport> transport, Poll poll)
    : transport_(std::move(transport)), poll_(std::move(poll)) {}

std::shared_ptr<Driver> Driver::open(std::unique_ptr<Transport> transport, size_t buffer_size, Poll poll) {
    std::shared_ptr<Driver> driver(new Driver(std::move(transport), std::move(poll)), [](Driver* unused) {
        if (!unused->is_usable_here()) return;
        try {
            unused->close();
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next opening wipes the core.
        }
        delete unused;
    });
    try {
        driver->set_up(buffer_size);
    } catch (...) {
        driver->protocol_.reset();  // There is no core to wipe.
        throw;
    }
    return driver;
}

void Driver::set_up(size_t buffer_size) {
    // Each transfer has a fixed cost, and rows in place need no buffer, so their transfers are longer. The
    // most takes a slow core a tenth of a second.
    constexpr size_t in_place_factor = 8;
    constexpr size_t most_in_place = size_t{8} << 20;

    if (buffer_size < min_buffer_bytes) throw SetupError("a buffer needs at least 512 bytes");
    protocol_ = protocol_for(transport_->front());
    // A killed process can have left a DMA aimed at the very memory that is about to be allocated.
    transport_->reset();
    for (Stage& stage : stages_) {
        for (const Port port : ports) {
            if (const size_t size = protocol_->room_for(port, buffer_size))
                stage.room.*
                    port = {stage.buffers.emplace_back(transport_->allocate(size, port)).get(), 0, size};
        }
        const size_t data = stage.room.input.size;
        stage.room.in_place =
            std::max(data, std::min({in_place_factor * data, most_in_place, transport_->longest_span()}));
    }
    core_ = identify(transport_->timeout());
}

Driver::Turn::Turn(Driver& driver) : driver_(driver) {
    if (!driver.is_usable_here()) {
        throw DeviceError(driver.usage()
                              ? "the parent process was using the device when this one was forked; "
                                "open a new device"
                              : "the device belongs to the parent process, and cannot be used "
                                "after a fork");
    }
    ++driver.callers_;
    try {
        while (!driver.mutex_.try_lock() && !driver.mutex_.try_lock_for(poll_interval)) {
            if (driver.poll_) driver.poll_();
        }
    } catch (...) {
        --driver.callers_;
        throw;
    }
    ++driver.depth_;
}

Driver::Turn::~Turn() {
    try {
        if (driver_.closed_ && driver_.depth_ == 1) driver_.release();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the call says that it was closed.
    }
    --driver_.depth_;
    driver_.mutex_.unlock();
    --driver_.callers_;
}

bool Driver::is_usable_here() noexcept {
    const pid_t here = getpid();
    if (process_ != here && callers_ == 0 && usage() && waiting_.empty() && flights_.empty()) {
        dirty_ = true;  // The recovery gives a masked core a seed that its parent's has not.
        process_ = here;
    }
    return process_ == here;
}

void Driver::require_open() const {
    if (closed_) throw JobError("the device is closed");
}

std::shared_ptr<Buffer> Driver::allocate(size_t size) {
    const Turn turn(*this);
    require_open();
    transport_->check();
    return protocol_->works_in_place() ? transport_->allocate(size, &Transfer::input) : allocate_plain(size);
}

void Driver::close() {
    if (!is_usable_here()) return;
    const Turn turn(*this);
    closed_ = true;
    if (depth_ == 1) release();
}

void Driver::release() {
    if (released_) return;
    final_usage_ = transport_->usage();
    released_ = true;
    std::exception_ptr error;
    try {
        if (protocol_) wipe_core();
    } catch (const std::exception&) {
        error = std::current_exception();
    }
    protocol_.reset();
    // The transport stops its channels before their memory goes.
    const std::array<Stage, 2> stages = std::move(stages_);
    transport_->close();
    if (error) std::rethrow_exception(error);
}

}  // namespace ascon::host
