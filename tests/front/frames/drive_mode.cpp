// The least front end: it drives the mode layer and a datapath, and knows no wire format.
// It seals the start of standard input (key, nonce, 5 bytes of associated data, 20 of plaintext) and writes
// the result. Then it opens that with the right tag and with a wrong one, and writes plaintext and verdict.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>

#include "ascon/datapath/block/choice.hpp"
#include "ascon/mode/block/job.hpp"
#include "ascon/mode/block/verdict.hpp"

namespace {

using namespace ascon;
using Bytes = std::vector<uint8_t>;

class Engine {
public:
    void begin(bool decrypt) { job_ = mode::begin(0, decrypt); }
    void finish() { carry_out(mode::finish(job_)); }
    bool tag_is_wrong() const { return mode::tag_is_wrong(result_, output_); }

    // Gives a phase its bytes, and returns as many.
    Bytes run(mode::Phase phase, const uint8_t* bytes, unsigned size) {
        const bool padded = phase == mode::Phase::Associate || phase == mode::Phase::Crypt;
        Bytes answer(size);
        for (unsigned at = 0; at < size + (padded ? 1 : 0); at += 16) {
            mode::Piece piece{};
            piece.phase = phase;
            piece.count = std::min(size - at, 16U);
            piece.last = piece.count < 16;
            piece.enables = first_bytes(piece.count);
            std::memcpy(&piece.bytes, bytes + at, piece.count);
            carry_out(mode::command(job_, piece));
            std::memcpy(answer.data() + at, &output_, piece.count);
        }
        return answer;
    }

private:
    void carry_out(const Command& command) {
        bool offered = true;
        do {
            const Datapath::Control control = control_;
            const Datapath::Data data = data_;
            result_ = Datapath::step(control, data, command, offered, control_, data_);
            if (Datapath::takes(control, command)) offered = false;
        } while (!result_.done);
        output_ = mode::output(result_, command.enables, command.big_endian);
    }

    mode::Job job_{};
    Datapath::Control control_{};
    Datapath::Data data_{};
    Result result_{};
    Block output_{};
};

void write(const Bytes& bytes) {
    for (const uint8_t byte : bytes) std::putchar(byte);
}

}  // namespace

int main() {
    uint8_t input[57];
    if (std::fread(input, sizeof input, 1, stdin) != 1) return 1;
    Engine engine;
    const auto crypt = [&](bool decrypt, const uint8_t* text) {
        engine.begin(decrypt);
        engine.run(mode::Phase::Key, input, 16);
        engine.run(mode::Phase::Initialize, input + 16, 16);
        engine.run(mode::Phase::Associate, input + 32, 5);
        Bytes crypted = engine.run(mode::Phase::Crypt, text, 20);
        write(crypted);
        return crypted;
    };
    const Bytes ciphertext = crypt(false, input + 37);
    Bytes tag = engine.run(mode::Phase::Tag, input, 16);
    write(tag);
    for (unsigned attempt = 0; attempt < 2; ++attempt, tag.back() ^= 1) {
        engine.finish();
        crypt(true, ciphertext.data());
        engine.run(mode::Phase::Verify, tag.data(), 16);
        std::putchar(engine.tag_is_wrong() ? 1 : 0);
    }
}
