#include "ascon/codec/packet/link.hpp"

#include <algorithm>
#include <sstream>

#include "../limits.hpp"
#include "ascon/codec/errors.hpp"
#include "records.hpp"

namespace ascon::codec::packet {
namespace {

using Clock = std::chrono::steady_clock;
using format::record_bytes;

constexpr std::chrono::milliseconds wait_slice{50};
// After a failure the caller is waiting for the error. If this is too short, the next batch tries again.
constexpr Seconds cleanup_time{0.5};

constexpr size_t cache_line = 64;
constexpr size_t most_key_slots = 256;
// The longest packet of any build and its tag, in whole cache lines.
constexpr size_t least_buffer_bytes = 16'064;
// Each transfer has a fixed cost, and rows in place need no buffer, so their transfers are longer. The most
// takes a slow engine a tenth of a second.
constexpr size_t in_place_factor = 8;
constexpr size_t most_in_place = size_t{8} << 20;
constexpr uint8_t no_variant = 15;

constexpr Span Transfer::* ports[] = {&Transfer::keys, &Transfer::descriptors, &Transfer::packets,
                                      &Transfer::output, &Transfer::results};

Core read_core(const format::Record& result) {
    const format::Report report = format::decode_report(result);
    if (report.magic != format::magic)
        throw IncompatibleCore("the device does not answer like a packet engine");
    require_format_version(report.version);
    if (report.verdict != format::Verdict::Unsupported) throw ReplyError("the core did not identify itself");
    const format::Identity& id = report.identity;
    if (id.flags != 0) {
        throw IncompatibleCore("the core sets flag " + std::to_string(__builtin_ctz(id.flags)) +
                               ", which this host does not know; update the host");
    }
    if (id.algorithms == 0 || (id.algorithms & ~interleavable_variants) != 0 ||
        id.max_packet + full_tag_bytes > least_buffer_bytes) {
        throw IncompatibleCore("the core reports build parameters that this host does not know");
    }
    Core core;
    core.identity.front_end = wire::FrontEnd::Packet;
    core.identity.algorithms = id.algorithms;
    core.identity.unroll = id.unroll;
    core.identity.partition = 1;
    core.identity.interleave = id.interleave;
    core.version = report.version;
    core.max_packet = id.max_packet;
    core.key_slots = id.last_slot + 1U;
    core.signature = result.word[3];
    return core;
}

}  // namespace

Link::Link(std::unique_ptr<Transport> transport, const Settings& settings)
    : transport_(std::move(transport)), timeout_(settings.timeout) {
    // A killed process can have left a DMA aimed at the very memory that is about to be allocated.
    transport_->reset();
    const size_t data = std::max(settings.buffer_size, least_buffer_bytes) / cache_line * cache_line;
    const size_t records = data / 2;
    const size_t in_place =
        std::max(data, std::min({in_place_factor * data, most_in_place, settings.longest_span}));
    for (Stage& stage : stages_) {
        const auto allocate = [&](size_t size) {
            return Span{stage.buffers.emplace_back(transport_->allocate(size)).get(), 0, size};
        };
        stage.room = {{allocate(most_key_slots * record_bytes), allocate(records), allocate(data),
                       allocate(data), allocate(records)},
                      in_place};
    }
    try {
        // Until it has answered once, the number of its slots is not known.
        core_ = erase_and_identify(timeout_);
        core_.advice = settings.advice;
        erase_and_identify(timeout_);
    } catch (const std::exception&) {
        transport_->reset();
        throw;
    }
}

void Link::add(Batch& batch) {
    if (batch.packed()) return;
    waiting_.push_back(&batch);
    polled_ = Clock::now();
    try {
        fill();
    } catch (const std::exception&) {
        fail(std::current_exception());
    }
}

// Errors go to the batches that they affect, whichever call happens to meet them.
void Link::finish(Batch& batch, const std::function<void()>& poll) {
    while (!batch.ended()) {
        try {
            fill();
            collect(poll);
        } catch (const std::exception&) {
            fail(std::current_exception());
        }
    }
    if (batch.error) std::rethrow_exception(batch.error);
}

void Link::drop(Batch& batch) {
    waiting_.erase(std::remove(waiting_.begin(), waiting_.end(), &batch), waiting_.end());
    try {
        const auto is_its = [&](const Flight& flight) { return flight.batch == &batch; };
        while (std::any_of(flights_.begin(), flights_.end(), is_its)) collect({});
    } catch (const std::exception&) {
        fail(std::current_exception());
    }
}

void Link::close() {
    try {
        const Seconds patience = dirty_ ? std::min(timeout_, cleanup_time) : timeout_;
        if (dirty_) stop_and_wipe();
        erase_and_identify(patience);
    } catch (const std::exception&) {
        keys_.forget();
        stop_and_wipe();
        // The caller has already been told of a core that no longer answers.
        if (dirty_) return;
        throw;
    }
    transport_->reset();
}

void Link::fill() {
    while (!waiting_.empty() && flights_.size() < stages_.size()) {
        if (dirty_) recover(timeout_);
        Batch& batch = *waiting_.front();
        const Stage& stage = stages_[next_stage_++ % stages_.size()];
        flights_.push_back({&batch, &stage, batch.pack(stage.room, keys_)});
        if (batch.packed()) waiting_.pop_front();
        if (flights_.size() == 1) transport_->submit(flights_.front().transfer);
    }
}

void Link::collect(const std::function<void()>& poll) {
    await(timeout_, poll);
    if (flights_.size() > 1) transport_->submit(flights_[1].transfer);
    const Flight& flight = flights_.front();
    flight.batch->parse(flight.transfer);
    wipe_stage(*flight.stage, flight.transfer);
    flights_.pop_front();
}

void Link::await(Seconds timeout, const std::function<void()>& poll) {
    const Clock::time_point start = Clock::now();
    // The clock is read first, so a process that was suspended still looks once more.
    for (Clock::time_point now = start;; now = Clock::now()) {
        if (poll && now - polled_ >= wait_slice) {
            polled_ = now;
            poll();
        }
        if (transport_->wait(wait_slice)) return;
        if (now - start >= timeout) break;
    }
    std::ostringstream message;
    message << "the core did not answer within " << timeout.count() << " s";
    if (const std::string detail = transport_->explain_stall(); !detail.empty()) message << ": " << detail;
    throw Timeout(message.str());
}

void Link::wipe_stage(const Stage& stage, const Transfer& used) {
    for (const auto port : ports) {
        const Span& span = used.*port;
        if (span.size == 0 || span.buffer != (stage.room.*port).buffer) continue;
        wipe({span.data(), span.size});
        transport_->flush(span);
    }
}

// After a fault, nothing that has been packed can be trusted. If nothing has, the core could not be
// recovered.
void Link::fail(const std::exception_ptr& error) {
    const bool was_recovering = dirty_;
    for (const Flight& flight : flights_) flight.batch->error = error;
    if (flights_.empty()) {
        for (Batch* batch : waiting_) batch->error = error;
    }
    flights_.clear();
    waiting_.erase(
        std::remove_if(waiting_.begin(), waiting_.end(), [](Batch* batch) { return batch->ended(); }),
        waiting_.end());
    dirty_ = true;
    try {
        // Do not leave a key in the core, or plaintext in a buffer, until the next batch.
        was_recovering ? stop_and_wipe() : recover(std::min(timeout_, cleanup_time));
    } catch (const std::exception&) {
        dirty_ = true;  // The next batch tries again, and reports the error.
    }
}

void Link::stop_and_wipe() {
    const auto wipe_all = [&] {
        for (const Stage& stage : stages_) wipe_stage(stage, stage.room);
    };
    try {
        transport_->reset();
    } catch (const std::exception&) {
        wipe_all();
        throw;
    }
    wipe_all();
}

void Link::recover(Seconds timeout) {
    stop_and_wipe();
    if (erase_and_identify(timeout).signature != core_.signature)
        throw ReplyError("the core is no longer the build that was opened: open the device again");
    dirty_ = false;
}

// The answer also shows that the erasures before it have arrived.
Core Link::erase_and_identify(Seconds timeout) {
    const Stage& stage = stages_[0];
    Transfer transfer = stage.room;
    transfer.keys.size = keys_.erase(core_.key_slots, transfer.keys.data());
    transfer.descriptors.size = transfer.results.size = record_bytes;
    transfer.packets.size = transfer.output.size = format::beat_bytes;
    format::Descriptor question{};
    question.request.variant = no_variant;
    question.request.sized = question.request.last = true;
    store_record(transfer.descriptors.data(), format::encode(question));

    transport_->submit(transfer);
    await(timeout, {});
    const format::Record answer = load_record(transfer.results.data());
    wipe_stage(stage, transfer);
    return read_core(answer);
}

}  // namespace ascon::codec::packet
