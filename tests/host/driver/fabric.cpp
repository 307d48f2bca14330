#include "fabric.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "mover_runs.hpp"

namespace test_board {
namespace {

constexpr size_t link_beats = 4;         // What the stream from a sender to the core holds.
constexpr uint64_t quiet_clocks = 4096;  // A core that is silent for this long is waiting.
constexpr uint32_t orphan_idle_clocks = 20'000'000;

uint32_t register_at(const ert_start_kernel_cmd* command, unsigned offset) {
    const uint32_t* const registers = &command->cu_mask + 1 + command->extra_cu_masks;
    return registers[offset / sizeof(uint32_t)];
}

uint64_t pointer_at(const ert_start_kernel_cmd* command, unsigned offset) {
    return register_at(command, offset) | uint64_t{register_at(command, offset + 4)} << 32;
}

}  // namespace

void Fabric::start(Mover mover, ert_start_kernel_cmd* command) {
    Run run{command, {memory_.place(pointer_at(command, 0x10))}, 0, 0, {}};
    if (sends(mover)) {
        run.bytes = register_at(command, 0x1C);
    } else {
        run.places.push_back(memory_.place(pointer_at(command, 0x1C)));
        run.bytes = register_at(command, 0x28);
        run.idle_limit = register_at(command, 0x30);
    }
    const auto index = static_cast<unsigned>(mover);
    const unsigned bank = core_.is_packet_core() ? 1 : index;
    for (const Place& place : run.places) {
        ++place.buffer->live_runs;
        // XRT can put a single page above 4 GB, where a kernel's port may not reach.
        if (place.buffer->bank != bank || place.buffer->host.size() <= 4096) ++counters().runs_out_of_reach;
    }
    for (auto fault = faults_.begin(); fault != faults_.end();) {
        const bool due = fault->mover == mover && fault->runs_before-- == 0;
        if (due) run.fault = *fault;
        fault = due ? faults_.erase(fault) : fault + 1;
    }
    lane(mover).runs.push_back(run);
    if (mover == Mover::Mm2s) ++counters().transfers;
    ++counters().live_runs;
    counters().bytes_asked.at(index) += run.bytes;
    counters().latest_memory.at(index) = &run.places[0].buffer->host[run.places[0].offset];
}

void Fabric::leave_behind(Mover mover, const std::vector<uint8_t>& bytes) {
    lane(mover).runs.push_back(
        {nullptr, {}, static_cast<uint32_t>(bytes.size()), orphan_idle_clocks, {}, true});
    if (sends(mover)) lane(mover).packets.push_back(bytes);
}

bool Fabric::advance() {
    do {
        lane(Mover::Mm2s).begin_sending();
        lane(Mover::Descriptors).begin_sending();
        for (Lane& lane : lanes_) {
            if (!lane.is_due()) continue;
            end_run(lane);
            return true;
        }
        // Memory may serve the movers in any order, so keys come as late as they can.
    } while (clock_core() || lane(Mover::Keys).begin_sending());
    return false;
}

void Fabric::idle(uint64_t clocks) {
    for (Lane& lane : lanes_) {
        if (!lane.runs.empty()) lane.runs.front().idle_clocks += clocks;
    }
}

bool Fabric::clock_core() {
    if (switches().stall_core) return false;
    ascon_streams io{lane(Mover::Mm2s).port(), lane(Mover::S2mm).port(), lane(Mover::Keys).port(),
                     lane(Mover::Descriptors).port(), lane(Mover::Results).port()};
    core_.run(io, quiet_clocks);
    const std::array moved{lane(Mover::Keys).note(io.keys), lane(Mover::Descriptors).note(io.descriptors),
                           lane(Mover::Mm2s).note(io.input), lane(Mover::S2mm).note(io.output),
                           lane(Mover::Results).note(io.results)};
    return moved != decltype(moved){};
}

void Fabric::damage(Lane& lane) const {
    const bool engine = core_.is_packet_core();
    const size_t beat = beat_bytes(lane.mover);
    if (lane.ended && lane.mover == (engine ? Mover::Results : Mover::S2mm)) {
        uint8_t* const status = &lane.reply[lane.done - beat];
        const size_t sequence_byte = engine ? 16 : 4;
        if (std::exchange(switches().corrupt_next_status, false)) status[sequence_byte] ^= 1;
        if (const unsigned bit = switches().extra_identity_bit; bit != 0) status[bit / 8] |= 1U << bit % 8;
    }
    if (!switches().miscompute || lane.mover != Mover::S2mm) return;
    for (size_t at = 0; at < lane.done; at += beat) {
        // Only the token of a drain is no whole number of beats.
        const bool spared = engine ? lane.done % beat != 0 : std::memcmp(&lane.reply[at + 2], "AH", 2) == 0;
        if (!spared) lane.reply[at] ^= 1;
    }
}

void Fabric::end_run(Lane& lane) {
    const Run run = lane.runs.front();
    lane.runs.pop_front();
    if (!sends(lane.mover)) {
        lane.reply.resize(lane.done);
        if (run.command != nullptr) {
            damage(lane);
            run_receiver(lane.mover, run.places[0], run.fault ? nullptr : &run.places[1], run.bytes,
                         lane.reply, lane.ended);
        }
        lane.done = 0;
        lane.ended = false;
    }
    if (run.command == nullptr) return;
    for (const Place& place : run.places) --place.buffer->live_runs;
    --counters().live_runs;
    run.command->state = !run.fault           ? ERT_CMD_STATE_COMPLETED
                         : run.fault->timeout ? ERT_CMD_STATE_TIMEOUT
                                              : ERT_CMD_STATE_ERROR;
}

bool Fabric::Lane::begin_sending() {
    if (runs.empty() || std::exchange(runs.front().begun, true)) return false;
    const Run& run = runs.front();
    std::vector<uint8_t> packet = run_sender(mover, run.places[0], run.bytes);
    if (run.fault) packet.resize(std::min(packet.size(), run.fault->bytes_moved));
    if (!packet.empty()) packets.push_back(std::move(packet));
    return true;
}

ascon_stream Fabric::Lane::port() {
    if (sends(mover)) {
        if (packets.empty()) return {};
        return {packets.front().data(), packets.front().size(), done, 1, 0, nullptr};
    }
    reply.resize(room());
    return {reply.data(), reply.size(), done, 1, ended ? 1U : 0U, nullptr};
}

// Returns whether a beat has moved.
bool Fabric::Lane::note(const ascon_stream& port) {
    if (std::exchange(done, port.done) == port.done) return false;
    if (!sends(mover)) {
        runs.front().idle_clocks = 0;
        ended = port.packets_done != 0;
    } else if (done == packets.front().size()) {
        packets.pop_front();
        done = 0;
    }
    return true;
}

size_t Fabric::Lane::room() const {
    if (runs.empty()) return 0;
    const Run& run = runs.front();
    return run.fault ? std::min<size_t>(run.bytes, run.fault->bytes_moved) : run.bytes;
}

// Whether the first run has come to its end.
bool Fabric::Lane::is_due() const {
    if (runs.empty()) return false;
    const Run& run = runs.front();
    const size_t beat = beat_bytes(mover);
    if (!sends(mover))
        return ended || done + beat > room() || (run.idle_limit != 0 && run.idle_clocks >= run.idle_limit);
    size_t waiting = 0;
    for (const auto& packet : packets) waiting += std::max(packet.size(), beat);
    return run.begun && waiting - done <= link_beats * beat;
}

}  // namespace test_board
