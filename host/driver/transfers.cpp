// The driver's work: packing one transfer while another runs, and clearing up after a fault.
#include <algorithm>
#include <sstream>

#include "driver/checks.hpp"
#include "driver/driver.hpp"

namespace ascon::host {
namespace {

// After a failure the caller is waiting for the error. If this is too short, the next call tries again.
constexpr Seconds cleanup_time{0.5};

void require_whole(const Transfer& transfer, size_t received) {
    if (received == transfer.output.size) return;
    throw DeviceError("the reply has " + std::to_string(received) + " bytes, not " +
                      std::to_string(transfer.output.size));
}

bool is_same_build(const Core& a, const Core& b) {
    return wire::identity_low(a.identity) == wire::identity_low(b.identity) &&
           wire::identity_high(a.identity) == wire::identity_high(b.identity) && a.version == b.version &&
           a.max_packet == b.max_packet && a.key_slots == b.key_slots;
}

}  // namespace

class Driver::OwnChannel final : public Channel {
public:
    OwnChannel(Driver& driver, Seconds timeout) : driver_(driver), timeout_(timeout) {}

    const Room& room() const override { return driver_.stages_[0].room; }
    void wipe(const Transfer& used) override { driver_.wipe_stage(driver_.stages_[0], used); }

    size_t exchange(const Transfer& transfer) override {
        driver_.transport_->submit(transfer);
        return driver_.await(timeout_, nullptr);
    }

    void run(Batch& batch) override {
        while (!batch.packed()) {
            const Transfer transfer = batch.pack(room());
            require_whole(transfer, exchange(transfer));
            batch.parse(transfer);
            wipe(transfer);
        }
    }

private:
    Driver& driver_;
    Seconds timeout_;
};

// Errors go to the tasks that they affect, whichever call happens to meet them.
template <typename Step>
void Driver::attempt(const Step& step) {
    try {
        step();
    } catch (...) {
        fail(std::current_exception());
    }
}

void Driver::start(Task& task, const JobTable& jobs) {
    const Work work(*this);
    require_open();
    check(jobs, core_);
    transport_->check();
    task.jobs_ = jobs;
    if (jobs.count == 0) return;
    try {
        task.batch_ = protocol_->batch(jobs, core_, stages_[0].room);
    } catch (const JobError&) {
        throw;
    } catch (...) {
        task.error_ = std::current_exception();  // A Source's, which is for `finish` to report.
        return;
    }
    std::fill_n(jobs.ok, jobs.count, 1);
    waiting_.push_back(&task);
    attempt([&] { fill(); });
}

void Driver::finish(Task& task) {
    const Work work(*this);
    while (task.batch_) {
        attempt([&] {
            fill();
            if (!flights_.empty()) collect(&task);
        });
    }
    conclude(task);
    if (task.error_) std::rethrow_exception(task.error_);
}

void Driver::cancel(Task& task) {
    const Work work(*this);
    if (task.batch_) drop(task, std::make_exception_ptr(Error("the jobs were cancelled")));
    conclude(task);
}

void Driver::run(const JobTable& jobs) {
    const Turn turn(*this);
    Task task;
    start(task, jobs);
    finish(task);
}

void Driver::fill() {
    while (!waiting_.empty() && flights_.size() < stages_.size()) {
        if (dirty_ && !flights_.empty()) return;
        require_open();
        if (dirty_) recover(transport_->timeout());
        Task& task = *waiting_.front();
        const Stage& stage = stages_[!flights_.empty() && flights_.front().stage == stages_.data() ? 1 : 0];
        task.started_ = true;
        try {
            flights_.push_back({&task, &stage, task.batch_->pack(stage.room)});
        } catch (...) {
            // A Source has failed, which is no reason to fail other tasks.
            drop(task, std::current_exception());
            continue;
        }
        if (task.batch_->packed()) waiting_.pop_front();
        if (flights_.size() == 1) transport_->submit(flights_.front().transfer);
    }
}

void Driver::collect(Task* waiter) {
    const Flight& flight = flights_.front();
    require_whole(flight.transfer, await(transport_->timeout(), waiter));
    const bool another = flights_.size() > 1;
    if (another) transport_->submit(flights_[1].transfer);
    try {
        if (flight.task != nullptr) flight.task->batch_->parse(flight.transfer);
    } catch (const DeviceError&) {
        throw;
    } catch (...) {
        drop(*flight.task, std::current_exception());  // A Sink has failed.
    }
    wipe_stage(*flight.stage, flight.transfer);
    Task* const task = flight.task;
    const bool was_last = task != nullptr && (!another || flights_[1].task != task) &&
                          (waiting_.empty() || waiting_.front() != task);
    if (was_last) task->batch_.reset();
    flights_.pop_front();
}

size_t Driver::await(Seconds timeout, Task* waiter) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    // The clock is read first, so a process that was suspended still looks once more.
    for (Clock::time_point now = start;; now = Clock::now()) {
        if (waiter != nullptr && waiter->batch_ && (closed_ || now - polled_ >= poll_interval)) {
            polled_ = now;
            poll_for(*waiter);
        }
        if (const auto received = transport_->wait(std::min<Seconds>(timeout, poll_interval)))
            return *received;
        if (now - start >= timeout) break;
    }
    std::ostringstream message;
    message << "the core did not answer within " << timeout.count() << " s";
    if (const std::string detail = transport_->explain_stall(); !detail.empty()) message << ": " << detail;
    throw DeviceTimeout(message.str());
}

// A caller who gives up waits for no transfer, unless that of another task would be lost with it.
void Driver::poll_for(Task& waiter) {
    try {
        if (poll_) poll_();
        require_open();
    } catch (...) {
        drop(waiter, std::current_exception());
        const auto is_wanted = [](const Flight& flight) { return flight.task != nullptr; };
        if (std::none_of(flights_.begin(), flights_.end(), is_wanted)) throw;
    }
}

// Its transfers run on, since those of other tasks may follow. If only a part of it was packed, none does.
void Driver::drop(Task& task, const std::exception_ptr& error) {
    if (const auto place = std::find(waiting_.begin(), waiting_.end(), &task); place != waiting_.end()) {
        dirty_ = dirty_ || task.started_;
        waiting_.erase(place);
    }
    for (Flight& flight : flights_) {
        if (flight.task == &task) flight.task = nullptr;
    }
    task.error_ = error;
    task.batch_.reset();
}

// After a fault, nothing that has been packed can be trusted. If nothing has, the core could not be
// recovered.
void Driver::fail(const std::exception_ptr& error) {
    const bool fails_all = flights_.empty();
    for (const Flight& flight : flights_) {
        if (flight.task != nullptr) drop(*flight.task, error);
    }
    while (!waiting_.empty() && (fails_all || waiting_.front()->started_)) drop(*waiting_.front(), error);
    flights_.clear();
    dirty_ = true;
}

// Leaves nothing of a dropped task in the buffers or the core until the next call.
void Driver::settle() {
    const auto must_run = [&](const Flight& flight) { return (flight.task != nullptr) == dirty_; };
    while (std::any_of(flights_.begin(), flights_.end(), must_run)) attempt([&] { collect(nullptr); });
    if (!dirty_) return;
    const bool was_moving = !flights_.empty();
    flights_.clear();
    try {
        if (was_moving || !recovery_failed_) recover(std::min(transport_->timeout(), cleanup_time));
    } catch (const std::exception&) {
        return;  // The next call tries again, and says so.
    }
}

// No DMA is aimed at the task's rows any more, so they can be wiped.
void Driver::conclude(Task& task) {
    if (!released_) settle();
    const JobTable& jobs = task.jobs_;
    for (size_t i = 0; i < jobs.count && (task.error_ || jobs.list != nullptr); ++i) {
        if (task.error_) jobs.ok[i] = 0;
        if (jobs.ok[i] != 0) continue;
        if (task.started_) wipe(jobs[i].output);
        if (Sink* const sink = jobs[i].sink) sink->discard();
    }
    if (!dirty_) attempt([&] { fill(); });
}

void Driver::recover(Seconds timeout) {
    recovery_failed_ = true;
    try {
        stop_and_wipe();
        if (!is_same_build(identify(timeout), core_))
            throw DeviceError("the core is no longer the build that was opened: open the device again");
    } catch (const SetupError& error) {
        throw DeviceError(error.what());
    }
    dirty_ = recovery_failed_ = false;
}

Core Driver::identify(Seconds timeout) {
    try {
        OwnChannel channel(*this, timeout);
        return protocol_->recover(channel);
    } catch (const std::exception&) {
        stop_and_wipe();
        throw;
    }
}

void Driver::wipe_core() {
    while (!flights_.empty() || !waiting_.empty())
        fail(std::make_exception_ptr(JobError("the device is closed")));
    try {
        transport_->check();
        if (dirty_) recover(std::min(transport_->timeout(), cleanup_time));
    } catch (const std::exception&) {
        return;  // It is not ours, or the caller has been told that it no longer answers.
    }
    try {
        OwnChannel channel(*this, transport_->timeout());
        protocol_->close(channel);
    } catch (const std::exception&) {
        stop_and_wipe();
        throw;
    }
}

void Driver::stop_and_wipe() {
    std::exception_ptr error;
    try {
        transport_->reset();
    } catch (const std::exception&) {
        error = std::current_exception();
    }
    for (const Stage& stage : stages_) wipe_stage(stage, stage.room);
    if (error) std::rethrow_exception(error);
}

// All spans are zeroed before any is flushed, which can fail.
void Driver::wipe_stage(const Stage& stage, const Transfer& used) {
    const auto is_staged = [&](Port port) {
        return (used.*port).size != 0 && (used.*port).buffer == (stage.room.*port).buffer;
    };
    for (const Port port : ports) {
        if (is_staged(port)) wipe((used.*port).bytes());
    }
    for (const Port port : ports) {
        if (is_staged(port)) transport_->flush(used.*port);
    }
}

}  // namespace ascon::host
