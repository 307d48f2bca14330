// The C test bench of the packet engine. It runs a known answer for each variant, a forged tag, an erased key
// and a sized batch, with all five ports stalled in several ways. Vitis builds it as C++14.
#include <ap_int.h>

#include <algorithm>
#include <cstdio>
#include <deque>
#include <exception>
#include <stdexcept>

#include "ascon/build.hpp"
#include "ascon/front/packet/format.hpp"
#include "bench_bytes.hpp"

extern "C" void ascon_packet(ap_uint<256> s_key_TDATA, bool s_key_TVALID, bool& s_key_TREADY,
                             ap_uint<256> s_descriptor_TDATA, bool s_descriptor_TVALID,
                             bool& s_descriptor_TREADY, ap_uint<128> s_axis_TDATA, uint16_t s_axis_TKEEP,
                             bool s_axis_TLAST, bool s_axis_TVALID, bool& s_axis_TREADY,
                             ap_uint<128>& m_axis_TDATA, uint16_t& m_axis_TKEEP, bool& m_axis_TLAST,
                             bool& m_axis_TVALID, bool m_axis_TREADY, ap_uint<256>& m_result_TDATA,
                             bool& m_result_TLAST, bool& m_result_TVALID, bool m_result_TREADY);

namespace testbench {

namespace config = ascon::config;
namespace packet = ascon::packet;
using ascon::known::KnownAnswer;
using packet::beat_bytes;
using packet::Record;
using packet::Verdict;

// Far more than a reset and the longest packet take together.
constexpr unsigned patience_clocks = 100000;
constexpr uint8_t slot = config::key_slots - 1;

// A beat of any of the five ports.
struct Beat {
    Record data;
    uint16_t keep;
    bool last;
};

Record to_record(const Bytes& bytes) {
    Record record{};
    for (size_t i = 0; i < bytes.size(); ++i) record.word[i / 8] |= uint64_t{bytes[i]} << i % 8 * 8;
    return record;
}

template <int Bits>
ap_uint<Bits> to_port(const Record& record) {
    ap_uint<Bits> port = 0;
    for (int i = 0; i < Bits / 64; ++i) port.range(64 * i + 63, 64 * i) = record.word[i];
    return port;
}

template <int Bits>
Record from_port(const ap_uint<Bits>& port) {
    Record record{};
    for (int i = 0; i < Bits / 64; ++i) record.word[i] = port.range(64 * i + 63, 64 * i).to_uint64();
    return record;
}

struct Source {
    std::deque<Beat> beats;
    bool valid = false;
    bool ready = false;

    Beat offer(bool held_back) {
        valid = valid || (!beats.empty() && !held_back);
        return valid ? beats.front() : Beat{};
    }

    void finish_clock() {
        if (!valid || !ready) return;
        beats.pop_front();
        valid = false;
    }
};

struct Sink {
    std::string name;
    std::deque<Beat> due;
    bool valid;
    bool ready;
    bool waiting;

    void finish_clock(const Beat& beat) {
        if (waiting && !valid) throw std::runtime_error(name + " withdrew a beat");
        waiting = valid && !ready;
        if (!valid) return;
        if (due.empty()) throw std::runtime_error(name + " gave a beat too many");
        const Beat& right = due.front();
        if (!std::equal(beat.data.word, beat.data.word + 4, right.data.word) || beat.keep != right.keep ||
            beat.last != right.last) {
            throw std::runtime_error(name + " gave a wrong beat");
        }
        if (ready) due.pop_front();
    }
};

class Bench {
public:
    void stall(unsigned input_percent, unsigned output_percent) {
        input_percent_ = input_percent;
        output_percent_ = output_percent;
    }

    // A key takes effect at once, so this first lets the packets before it through.
    void write_key(const Bytes& key) {
        drain();
        const Record words = to_record(key);
        const packet::KeyWrite write{{words.word[0], words.word[1]}, 0, slot, !key.empty(), false, true};
        keys_.beats.push_back({packet::encode(write), 0, false});
        drain();
    }

    // `output` is what a packet that passes gives.
    void send(packet::Request request, const Bytes& nonce, const Bytes& input, const Bytes& output,
              Verdict verdict) {
        const Record words = to_record(nonce);
        const packet::Label label{{words.word[0], words.word[1]}, ++packets_};
        const bool passes = verdict == Verdict::Ok;
        request.length = request.sized ? input.size() : 0;
        descriptors_.beats.push_back({packet::encode(packet::Descriptor{label, slot, request}), 0, false});
        append(input_.beats, input, request);
        if (passes || request.sized) append(output_.due, passes ? output : Bytes(output.size()), request);
        const packet::Identity identity{config::algorithms, config::max_packet, slot,
                                        config::unroll,     config::interleave, 0};
        const auto length = static_cast<uint16_t>(passes ? output.size() : 0);
        const packet::Report report{label, verdict, packet::format_version, length, identity, packet::magic};
        results_.due.push_back({packet::encode(report), 0, request.last});
    }

    void finish() {
        drain();
        for (unsigned i = 0; i < 100; ++i) clock();
        std::printf("PASS: %u packets in %lu calls\n", unsigned{packets_}, calls_);
    }

private:
    static void append(std::deque<Beat>& beats, const Bytes& bytes, const packet::Request& request) {
        for (size_t at = 0; at < bytes.size(); at += beat_bytes) {
            const size_t left = bytes.size() - at;
            const auto keep =
                static_cast<uint16_t>(request.sized || left >= beat_bytes ? ~0U : (1U << left) - 1);
            const bool last = left <= beat_bytes && (!request.sized || request.last);
            beats.push_back({to_record(slice(bytes, at, beat_bytes)), keep, last});
        }
    }

    bool rests() const {
        return keys_.beats.empty() && descriptors_.beats.empty() && input_.beats.empty() &&
               output_.due.empty() && results_.due.empty();
    }

    void drain() {
        for (unsigned i = 0; i < patience_clocks && !rests(); ++i) clock();
        if (!rests()) throw std::runtime_error("a beat was never taken, or never came");
    }

    void clock() {
        const Beat key = keys_.offer(dice_.hits(input_percent_));
        const Beat descriptor = descriptors_.offer(dice_.hits(input_percent_));
        const Beat in = input_.offer(dice_.hits(input_percent_));
        output_.ready = !dice_.hits(output_percent_);
        results_.ready = !dice_.hits(output_percent_);
        ap_uint<128> out_data = 0;
        ap_uint<256> result_data = 0;
        Beat out{};
        Beat result{};
        ascon_packet(to_port<256>(key.data), keys_.valid, keys_.ready, to_port<256>(descriptor.data),
                     descriptors_.valid, descriptors_.ready, to_port<128>(in.data), in.keep, in.last,
                     input_.valid, input_.ready, out_data, out.keep, out.last, output_.valid, output_.ready,
                     result_data, result.last, results_.valid, results_.ready);
        ++calls_;
        out.data = from_port(out_data);
        result.data = from_port(result_data);
        for (Source* source : {&keys_, &descriptors_, &input_}) source->finish_clock();
        output_.finish_clock(out);
        results_.finish_clock(result);
    }

    Source keys_;
    Source descriptors_;
    Source input_;
    Sink output_{"m_axis", {}, false, false, false};
    Sink results_{"m_result", {}, false, false, false};
    Dice dice_;
    unsigned input_percent_ = 0;
    unsigned output_percent_ = 0;
    uint16_t packets_ = 0;
    unsigned long calls_ = 0;
};

// The short answers fit the least `max_packet`.
const KnownAnswer& known_answer(unsigned code) {
    return (config::max_packet < 64 ? ascon::known::short_answers : ascon::known::long_answers)[code];
}

void add_aead(Bench& bench, bool sized, bool has_key) {
    const KnownAnswer& known = known_answer(0);
    const Bytes nonce = counting(known.nonce);
    const Bytes plain = joined(counting(known.associated), counting(known.message));
    const Bytes sealed = joined(counting(known.associated), from_hex(known.answer));
    Bytes forged = sealed;
    forged.back() ^= 0x80U;

    packet::Request request{};
    request.sized = sized;
    request.header_bytes = known.associated.size;
    bench.send(request, nonce, plain, sealed, has_key ? Verdict::Ok : Verdict::NoKey);
    request.decrypt = true;
    bench.send(request, nonce, forged, plain, has_key ? Verdict::BadTag : Verdict::NoKey);
    request.last = sized;
    bench.send(request, nonce, sealed, plain, has_key ? Verdict::Ok : Verdict::NoKey);
}

void add_digest(Bench& bench, unsigned code) {
    const KnownAnswer& known = known_answer(code);
    const Bytes digest = from_hex(known.answer);
    packet::Request request{};
    request.variant = code;
    request.header_bytes = known.associated.size;
    request.digest_bytes = digest.size();
    bench.send(request, {}, joined(counting(known.associated), counting(known.message)), digest, Verdict::Ok);
}

void run() {
    const unsigned stalls[][2] = {{0, 0}, {30, 30}, {80, 0}, {0, 80}};
    Bench bench;
    // Whatever the RAMs held at power-up, a reset leaves no key.
    add_aead(bench, false, false);
    for (const auto& percent : stalls) {
        bench.stall(percent[0], percent[1]);
        bench.write_key(counting({0, 16}));
        // Enough packets to use every slot of a ring twice.
        for (unsigned i = 0; i < 2 * config::interleave; ++i) add_aead(bench, i % 2 != 0, true);
        for (unsigned code = 1; code < ascon::variant_count; ++code) {
            if (ascon::is_selected(code)) add_digest(bench, code);
        }
        bench.write_key({});
        add_aead(bench, true, false);
    }
    bench.finish();
}

}  // namespace testbench

int main() try {
    testbench::run();
    return 0;
} catch (const std::exception& error) {
    std::printf("ERROR: test bench: %s\n", error.what());
    return 1;
}
