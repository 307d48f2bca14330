// The coprocessor's C test bench: a processor that stalls, kills instructions and offers others'
// instructions, while it hashes known answers.
#include <cstdio>
#include <deque>
#include <stdexcept>

#include "ascon/build.hpp"
#include "ascon/cipher/block.hpp"
#include "ascon/cipher/round.hpp"
#include "ascon/spec/instructions.hpp"
#include "ascon_cvxif.hpp"
#include "bench_bytes.hpp"

namespace testbench {

using namespace ascon::cvxif;

void require(bool holds, const char* what) {
    if (!holds) throw std::runtime_error(what);
}

uint32_t encoded(uint32_t funct3, uint32_t funct7) { return funct7 << 25 | funct3 << 12 | opcode; }

class Processor {
public:
    explicit Processor(unsigned stall_percent) : stall_percent_(stall_percent) {}

    // Returns once the instruction is committed, so that the next one overlaps it.
    void send(uint32_t instruction, uint32_t rs1, uint32_t rs2 = 0) {
        constexpr uint32_t read_mcycle = 0xB0002073;
        if (dice_.hits(20)) offer(read_mcycle, 0, 0, false, true);
        if (dice_.hits(30)) offer(instruction, ~rs1, rs1, true, true);
        offer(instruction, rs1, rs2, true, false);
    }

    uint32_t ask(uint32_t instruction, uint32_t rs1, uint32_t rs2 = 0) {
        send(instruction, rs1, rs2);
        while (!owed_.empty()) clock();
        return last_result_;
    }

private:
    struct Label {
        unsigned id, rd;
    };

    void offer(uint32_t instruction, uint32_t rs1, uint32_t rs2, bool ours, bool kill) {
        id_ = (id_ + 1) % 16;
        rd_ = (rd_ + 7) % 32;
        instruction_ = instruction | rd_ << 7;
        rs1_ = rs1;
        rs2_ = rs2;
        issuing_ = true;
        // A processor may decide in any clock of the issue, or after it.
        const bool decides_early = dice_.hits(50);
        bool decided = false;
        kill_ = kill;
        do {
            has_operands_ = has_operands_ || !stalls();
            committing_ = decides_early && !decided && dice_.hits(70);
            decided = decided || committing_;
            clock();
        } while (!ready_);
        require(accepted_ == ours, "an instruction was wrongly accepted or refused");
        require(has_operands_ || !ours, "an instruction was taken before its operands");
        issuing_ = has_operands_ = committing_ = false;

        if (!decided) {
            while (stalls()) clock();
            committing_ = true;
            clock();
            committing_ = false;
        }
        if (!kill) owed_.push_back({id_, rd_});
    }

    bool stalls() { return dice_.hits(stall_percent_); }

    void clock() {
        const bool takes_result = !stalls();
        bool writeback = false, valid = false, writes = false;
        ap_uint<4> id;
        ap_uint<5> rd;
        uint32_t data = 0;
        ascon_cvxif(issuing_, instruction_, id_, has_operands_ ? rs1_ : ~rs1_, has_operands_ ? rs2_ : ~rs2_,
                    has_operands_ ? 3 : 0, ready_, accepted_, writeback, committing_,
                    committing_ ? id_ : ~id_ % 16, committing_ == kill_, takes_result, valid, id, rd, writes,
                    data);
        require(writeback == accepted_ && writes == valid, "an instruction does not write its register");
        require(++clocks_without_result_ < 5000, "the coprocessor hangs");
        if (!valid) return;
        require(!owed_.empty(), "a result came for no committed instruction");
        require(id == owed_.front().id && rd == owed_.front().rd, "a result names another instruction");
        if (!takes_result) return;
        owed_.pop_front();
        last_result_ = data;
        clocks_without_result_ = 0;
    }

    Dice dice_;
    unsigned stall_percent_;
    std::deque<Label> owed_;
    unsigned id_ = 0, rd_ = 0, clocks_without_result_ = 0;
    uint32_t instruction_ = 0, rs1_ = 0, rs2_ = 0, last_result_ = 0;
    bool issuing_ = false, has_operands_ = false, committing_ = false, kill_ = false;
    bool ready_ = false, accepted_ = false;
};

// A sponge in the unit that keeps the state.
class Resident {
public:
    Resident(Processor& processor, bool big_endian) : processor_(processor), big_endian_(big_endian) {
        processor_.send(encoded(funct3_clear, 0), 0);
    }

    // Adds eight bytes to the rate, returns the sum, and permutes.
    uint64_t exchange(uint64_t block, unsigned rounds) {
        switch_tasks();
        const uint32_t order = (big_endian_ ? 1U : 0U) << big_endian_shift;
        const uint32_t code = rounds == 8 ? code_of_8_rounds : code_of_12_rounds;
        const uint64_t low = processor_.ask(encoded(funct3_add, order), static_cast<uint32_t>(block));
        const uint64_t high =
            processor_.ask(encoded(funct3_add, order | code << rounds_shift | 1), block >> 32);
        return high << 32 | low;
    }

private:
    void switch_tasks() {
        uint32_t saved[10];
        for (unsigned word = 0; word < 10; ++word)
            saved[word] = processor_.ask(encoded(funct3_replace, word), 0);
        for (unsigned word = 0; word < 10; ++word) processor_.send(encoded(funct3_add, word), saved[word]);
    }

    Processor& processor_;
    bool big_endian_;
};

// The same with the rotation unit, for SP 800-232's byte order.
class Assisted {
public:
    explicit Assisted(Processor& processor) : processor_(processor) {}

    uint64_t exchange(uint64_t block, unsigned rounds) {
        const uint64_t sum = state_.x[0] ^= block;
        for (unsigned round = ascon::full_rounds - rounds; round < ascon::full_rounds; ++round) {
            state_ = ascon::substitute(ascon::add_constant(state_, ascon::round_constant(round)));
            for (unsigned lane = 0; lane < ascon::state_words; ++lane) {
                const uint32_t low = static_cast<uint32_t>(state_.x[lane]), high = state_.x[lane] >> 32;
                state_.x[lane] = processor_.ask(encoded(funct3_sigma, lane), low, high);
                state_.x[lane] |= uint64_t{processor_.ask(encoded(funct3_sigma, lane), high, low)} << 32;
            }
        }
        return sum;
    }

private:
    Processor& processor_;
    ascon::State state_{};
};

template <typename Sponge>
void check_digest(Sponge sponge, unsigned code) {
    const ascon::Variant variant = ascon::variant(code);
    const ascon::known::KnownAnswer& known = ascon::known::short_answers[code];
    const Bytes padded =
        joined(counting(known.message), {static_cast<uint8_t>(variant.big_endian ? 0x80 : 0x01)});
    sponge.exchange(variant.big_endian ? ascon::reverse_bytes(variant.iv) : variant.iv, ascon::full_rounds);
    for (size_t at = 0; at < padded.size(); at += 8) {
        uint64_t block = 0;
        for (const uint8_t byte : slice(padded, at, 8)) block = block >> 8 | uint64_t{byte} << 56;
        sponge.exchange(block, at + 8 < padded.size() ? variant.rounds : ascon::full_rounds);
    }
    Bytes digest;
    while (digest.size() < 32) {
        const uint64_t block = sponge.exchange(0, variant.rounds);
        for (unsigned byte = 0; byte < 8; ++byte) digest.push_back(static_cast<uint8_t>(block >> 8 * byte));
    }
    require(digest == from_hex(known.answer), "a digest is wrong");
}

void run() {
    constexpr unsigned hash256 = 1, hasha = 8;
    for (const unsigned stall_percent : {0, 30, 80}) {
        Processor processor(stall_percent);
        if (ascon::config::unit == 1) {
            check_digest(Assisted(processor), hash256);
        } else {
            check_digest(Resident(processor, false), hash256);
            if (!ascon::all_selected(ascon::is_standard)) check_digest(Resident(processor, true), hasha);
        }
    }
    std::printf("PASS: the known answers are right, with stalls and killed instructions\n");
}

}  // namespace testbench

int main() try {
    testbench::run();
    return 0;
} catch (const std::exception& error) {
    std::printf("ERROR: test bench: %s\n", error.what());
    return 1;
}
