// The C test bench of both tops: a known answer, then frames of many sizes from one to the other, with
// stalls.
#include <cstdio>
#include <deque>

#include "ascon/spec/ethernet.hpp"
#include "ascon_ethernet.hpp"
#include "bench_bytes.hpp"

namespace {

namespace at = ascon::ethernet::at;

using testbench::Bytes;
using Frames = std::deque<Bytes>;

constexpr unsigned beat_bytes = ascon::config::port_bits / 8;
constexpr unsigned quiet_clocks = ascon::config::max_frame + 1000;

class Direction {
public:
    explicit Direction(bool receives) : receives_(receives) {}

    uint32_t access(bool write, unsigned address, uint32_t data = 0) {
        request_ = {true, write, static_cast<uint8_t>(address), data};
        for (unsigned waited = 0; request_.valid && waited < 100000; ++waited) clock();
        return answer_;
    }

    // Key, salt and SCI are the bytes 0 to 39.
    void install_key() {
        for (unsigned word = 0; word < 10; ++word)
            access(true, at::key + 4 * word, 0x03020100 + 0x04040404 * word);
        access(true, at::command, ascon::ethernet::command_install | 1);
    }

    uint32_t count(ascon::ethernet::Fate fate) {
        return access(false, at::counters + 8 * static_cast<unsigned>(fate));
    }

    Frames carry(const Frames& frames) {
        input_ = frames;
        output_.clear();
        for (unsigned quiet = 0; quiet < quiet_clocks; ++quiet)
            if (clock()) quiet = 0;
        return output_;
    }

private:
    struct Request {
        bool valid;
        bool write;
        uint8_t address;
        uint32_t data;
    };

    // Whether a beat moved.
    bool clock() {
        offers_ = !input_.empty() && (offers_ || dice_.hits(30));
        EthernetData data = 0;
        EthernetKeep keep = 0;
        for (unsigned lane = 0; offers_ && lane < beat_bytes && sent_ + lane < input_.front().size();
             ++lane) {
            data.range(8 * lane + 7, 8 * lane) = input_.front()[sent_ + lane];
            keep.range(lane, lane) = 1;
        }
        const bool last = offers_ && sent_ + beat_bytes >= input_.front().size();
        const bool takes = dice_.hits(80);
        const Request r = request_;
        EthernetData out_data = 0;
        EthernetKeep out_keep = 0;
        bool ready = true, out_last = false, out_valid = false, answered = false;
        if (receives_)
            ascon_ethernet_rx(data, keep, last, false, offers_, out_data, out_keep, out_last, out_valid,
                              takes, r.valid, r.valid, r.write, r.address, r.data, answer_, answered);
        else
            ascon_ethernet_tx(data, keep, last, false, offers_, ready, out_data, out_keep, out_last,
                              out_valid, takes, r.valid, r.valid, r.write, r.address, r.data, answer_,
                              answered);
        if (answered) request_.valid = false;

        const bool taken = offers_ && ready;
        if (taken) {
            sent_ = last ? 0 : sent_ + beat_bytes;
            if (last) input_.pop_front();
            offers_ = false;
        }
        if (!out_valid || !takes) return taken;
        for (unsigned lane = 0; lane < beat_bytes && out_keep.range(lane, lane).to_uint64() != 0; ++lane)
            frame_.push_back(static_cast<uint8_t>(out_data.range(8 * lane + 7, 8 * lane).to_uint64()));
        if (out_last) {
            output_.push_back(frame_);
            frame_.clear();
        }
        return true;
    }

    bool receives_;
    Request request_{};
    uint32_t answer_ = 0;
    Frames input_;
    Frames output_;
    Bytes frame_;
    size_t sent_ = 0;
    bool offers_ = false;
    testbench::Dice dice_;
};

int verdict(const char* failure) {
    std::printf("%s: %s\n", failure != nullptr ? "FAIL" : "PASS",
                failure != nullptr ? failure : "both directions");
    return failure != nullptr ? 1 : 0;
}

}  // namespace

int main() {
    Direction transmitter(false), receiver(true);
    Frames plain;
    for (const unsigned size : {19, 14, 28, 29, 44, 59, 60}) plain.push_back(testbench::counting({0, size}));
    plain.push_back(testbench::counting({7, ascon::config::max_frame}));
    if (!transmitter.carry({plain[0]}).empty()) return verdict("a frame passed without a key");

    transmitter.install_key();
    receiver.install_key();
    Frames line = transmitter.carry(plain);
    const Bytes known = testbench::from_hex(
        "000102030405060708090a0b88e52d0700000001202122232425262701f998420445f5745f4ed90aded4d48383021580ec56"
        "8a");
    if (line.size() != plain.size() || line[0] != testbench::slice(known, 0, 60))
        return verdict("the transmitter gives a wrong frame");

    line.push_back(line[1]);
    line.push_front(line[2]);
    line.front()[30] ^= 1;
    if (receiver.carry(line) != plain) return verdict("the receiver gives a wrong frame");
    if (receiver.count(ascon::ethernet::Fate::BadTag) != 1 ||
        receiver.count(ascon::ethernet::Fate::Replayed) != 1)
        return verdict("a forgery or a replay was not counted");
    return verdict(nullptr);
}
