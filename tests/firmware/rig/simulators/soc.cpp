// Runs a program on soc.sv: its memory, the port of port.h, and interrupts and wait states at random times.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <random>
#include <vector>

#include "Vcore.h"
#include "port.h"

namespace {

// cv32e40x.py has the same struct.
struct Run {
    const uint8_t* image;
    const uint8_t* input;
    uint8_t* output;
    uint32_t image_size, input_size, output_room;
    uint32_t rotation_unit, wiring, hazards, max_wait_states, max_interrupt_gap, patience;
    uint32_t output_size, interrupts, kills, ending, detail;
};

enum Ending : uint32_t { Running, Exited, Hung, Trapped, BadAddress, OutsideBuffers, OutputFull };

constexpr uint32_t stack_bottom = ARENA_BASE - 0x4000;

class System {
public:
    // NOLINTNEXTLINE(bugprone-random-generator-seed): runs have to repeat.
    explicit System(Run& run) : run_(run), memory_(ARENA_BASE + ARENA_BYTES), prepared_(ARENA_BYTES) {
        std::copy_n(run.image, std::min(run.image_size, stack_bottom), memory_.begin());
        soc_.has_rotation_unit = run.rotation_unit;
        soc_.wiring = run.wiring;
        soc_.hazards = run.hazards;
        for (const int rst_n : {1, 0}) {
            soc_.rst_n = rst_n;
            for (const int clk : {0, 1, 0, 1}) {
                soc_.clk = clk;
                soc_.eval();
            }
        }
        soc_.rst_n = 1;
        schedule_interrupt();
    }

    void clock() {
        soc_.irq = run_.max_interrupt_gap != 0 && cycle_ >= interrupt_at_;
        soc_.data_rvalid = answering_ && wait_states_ == 0;
        soc_.data_gnt = wait_states_ == 0;
        soc_.clk = 0;
        soc_.eval();

        const bool fetches = soc_.instr_req;
        const uint32_t fetched = word(soc_.instr_addr % ARENA_BASE & ~3u);
        uint32_t loaded = soc_.data_rdata;
        if (wait_states_ != 0) {
            --wait_states_;
        } else {
            answering_ = soc_.data_req;
            if (answering_) {
                loaded = access(soc_.data_addr & ~3u);
                wait_states_ = random_() % (run_.max_wait_states + 1);
            }
        }
        run_.kills += soc_.killed;
        retired_ += soc_.retired;
        // A store retires in the clock after its request, and the count lies between two such stores.
        if (signalled_ == PORT_START) retired_ = 0;
        if (signalled_ == PORT_STOP) report();
        signalled_ = signalling_;
        signalling_ = PORT_DATA;

        soc_.clk = 1;
        soc_.eval();
        soc_.instr_rvalid = fetches;
        soc_.instr_rdata = fetched;
        soc_.data_rdata = loaded;
        if (++cycle_ - last_progress_ > run_.patience) end(Hung, soc_.instr_addr);
    }

private:
    void end(Ending ending, uint32_t detail) {
        if (run_.ending != Running) return;
        run_.ending = ending;
        run_.detail = detail;
    }

    void schedule_interrupt() { interrupt_at_ = cycle_ + 1 + random_() % (run_.max_interrupt_gap + 1); }

    uint32_t word(uint32_t address) const {
        uint32_t value = 0;
        std::memcpy(&value, &memory_[address], sizeof value);
        return value;
    }

    void emit(uint32_t value, unsigned bytes) {
        if (run_.output_size + bytes > run_.output_room) return end(OutputFull, 0);
        std::memcpy(run_.output + run_.output_size, &value, bytes);
        run_.output_size += bytes;
    }

    void report() {
        emit(cycles_, 4);
        emit(retired_ - 1, 4);
        emit(stack_ - deepest_, 4);
    }

    uint32_t access(uint32_t address) {
        if (address >= PORT_BASE && address <= PORT_BASE + 4 * PORT_TRAP)
            return port((address - PORT_BASE) / 4);
        if (address >= memory_.size() || address == 0) {
            end(BadAddress, address);
            return 0;
        }
        for (uint32_t byte = 0; byte < 4; ++byte) {
            if ((soc_.data_be >> byte & 1) == 0) continue;
            const uint32_t at = address + byte;
            if (at >= ARENA_BASE && !calling_) prepared_[at - ARENA_BASE] = true;
            if (at >= ARENA_BASE && !prepared_[at - ARENA_BASE]) end(OutsideBuffers, at - ARENA_BASE);
            if (at >= stack_bottom) deepest_ = std::min(deepest_, at);
            if (soc_.data_we) memory_[at] = soc_.data_wdata >> 8 * byte;
        }
        return word(address);
    }

    uint32_t port(uint32_t number) {
        const uint32_t value = soc_.data_wdata;
        if (number != PORT_ACKNOWLEDGE) last_progress_ = cycle_;
        if (!soc_.data_we) return number == PORT_DATA && read_ < run_.input_size ? run_.input[read_++] : 0;
        signalling_ = number;
        switch (number) {
            case PORT_DATA:
                emit(value, 1);
                break;
            case PORT_START:
                calling_ = true;
                started_at_ = cycle_;
                deepest_ = stack_ = value;
                break;
            case PORT_STOP:
                calling_ = false;
                cycles_ = cycle_ - started_at_ - 1;
                break;
            case PORT_FORGET:
                prepared_.assign(ARENA_BYTES, false);
                break;
            case PORT_ACKNOWLEDGE:
                ++run_.interrupts;
                schedule_interrupt();
                break;
            default:
                end(number == PORT_EXIT ? Exited : Trapped, value);
        }
        return 0;
    }

    Run& run_;
    VerilatedContext context_;
    Vcore soc_{&context_};
    std::vector<uint8_t> memory_;
    std::vector<bool> prepared_;
    std::minstd_rand random_;
    uint64_t cycle_ = 0, last_progress_ = 0, started_at_ = 0, interrupt_at_ = 0;
    uint32_t read_ = 0, wait_states_ = 0, stack_ = 0, deepest_ = 0, cycles_ = 0, retired_ = 0;
    uint32_t signalling_ = PORT_DATA, signalled_ = PORT_DATA;
    bool answering_ = false, calling_ = false;
};

}  // namespace

extern "C" __attribute__((visibility("default"))) void run_program(Run* run) {
    const auto system = std::make_unique<System>(*run);
    while (run->ending == Running) system->clock();
}
