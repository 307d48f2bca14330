// Moves jobs through one core, of any front end and on any transport: turns, pipelining, deadlines, wiping
// and recovery. After any exception the next call gives right results, if the core works again.
#pragma once

#include <unistd.h>

#include <array>
#include <atomic>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <vector>

#include "protocol/protocol.hpp"

namespace ascon::host {

// The jobs of one call on their way. It stays in its place from `start` until `finish` or `cancel` has run.
class Task {
private:
    friend class Driver;

    JobTable jobs_;
    std::unique_ptr<Batch> batch_;  // Null once the task has ended.
    std::exception_ptr error_;
    bool started_ = false;  // Some of it has been packed.
};

class Driver {
public:
    // Is called about 20 times a second while a thread waits, and can throw to give up.
    using Poll = std::function<void()>;

    // Resets and identifies the core. `buffer_size` is the most bytes that are copied for one port of a
    // transfer. Throws SetupError or DeviceError.
    static std::shared_ptr<Driver> open(std::unique_ptr<Transport> transport, size_t buffer_size,
                                        Poll poll = {});

    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;

    const Core& core() const { return core_; }
    std::optional<Usage> usage() const { return released_ ? final_usage_ : transport_->usage(); }

    // Checks all jobs and throws JobError, or else queues them and returns without waiting.
    void start(Task& task, const JobTable& jobs);
    // Throws what has failed the task. Its outputs are then zeros, and its sinks have been discarded.
    void finish(Task& task);
    void cancel(Task& task);
    void run(const JobTable& jobs);

    // Zeroed memory that the core can use in place, if it can use any.
    std::shared_ptr<Buffer> allocate(size_t size);

    // Waits for the calls of other threads. A call of this thread, which a signal handler has interrupted,
    // fails and closes the device as it ends.
    void close();

    // False in a forked child, unless that has its own copy of an idle model. The child must then leave
    // everything alone: the board and the streams are the parent's, and the lock may be held for ever.
    bool is_usable_here() noexcept;

    // One thread's use of the driver. Each call takes a turn, and one around several calls keeps other
    // threads from coming between them.
    class Turn {
    public:
        explicit Turn(Driver& driver);
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;
        ~Turn();

    private:
        Driver& driver_;
    };

private:
    class Work;
    class OwnChannel;

    // One transfer is packed into a stage while the other stage is in flight.
    struct Stage {
        std::vector<std::shared_ptr<Buffer>> buffers;
        Room room;
    };

    struct Flight {
        Task* task;  // Null once that has been dropped.
        const Stage* stage;
        Transfer transfer;
    };

    Driver(std::unique_ptr<Transport> transport, Poll poll);
    ~Driver() = default;

    // In turns.cpp.
    void set_up(size_t buffer_size);
    void require_open() const;
    void release();

    // In transfers.cpp.
    template <typename Step>
    void attempt(const Step& step);
    void fill();
    void collect(Task* waiter);
    size_t await(Seconds timeout, Task* waiter);
    void poll_for(Task& waiter);
    void drop(Task& task, const std::exception_ptr& error);
    void fail(const std::exception_ptr& error);
    void settle();
    void conclude(Task& task);
    void recover(Seconds timeout);
    Core identify(Seconds timeout);
    void wipe_core();
    void stop_and_wipe();
    void wipe_stage(const Stage& stage, const Transfer& used);

    const std::unique_ptr<Transport> transport_;
    const Poll poll_;
    std::unique_ptr<Protocol> protocol_;
    Core core_;
    std::array<Stage, 2> stages_;
    std::deque<Task*> waiting_;   // To be packed.
    std::deque<Flight> flights_;  // Only the first has been submitted.
    std::chrono::steady_clock::time_point polled_;
    bool dirty_ = false;            // The core may hold half a job, or anything else.
    bool recovery_failed_ = false;  // So that one call does not sit out the deadline twice.

    std::recursive_timed_mutex mutex_;
    std::atomic<pid_t> process_{getpid()};
    std::atomic<unsigned> callers_{0};  // Turns that are held or waited for.
    unsigned depth_ = 0;                // Turns that are held.
    bool working_ = false;              // A stream or `poll_` may be running.
    bool closed_ = false;
    std::optional<Usage> final_usage_;
    std::atomic<bool> released_{false};
};

// A turn in which the driver's state changes, and from which it may not be called again.
class Driver::Work {
public:
    explicit Work(Driver& driver) : turn_(driver), working_(driver.working_) {
        if (working_) throw std::logic_error("the device was called from inside one of its own jobs");
        working_ = true;
    }
    Work(const Work&) = delete;
    Work& operator=(const Work&) = delete;
    ~Work() { working_ = false; }

private:
    Turn turn_;
    bool& working_;
};

constexpr std::chrono::milliseconds poll_interval{50};

}  // namespace ascon::host
