// The C test bench for Vitis HLS. It runs a known answer for each variant of the configuration, a forged
// tag and an abort, and compares every output beat. Vitis builds it as C++14, so it cannot use the codec.
#include <ap_axi_sdata.h>
#include <ap_int.h>
#include <hls_stream.h>

#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "ascon/build.hpp"
#include "ascon/front/frames/wire.hpp"
#include "ascon/spec/built.hpp"
#include "ascon/spec/known_answers.hpp"
#include "bench_bytes.hpp"

using AxisBeat = ap_axiu<128, 0, 0, 0>;
extern "C" void ascon_core(hls::stream<AxisBeat>& s_axis, hls::stream<AxisBeat>& m_axis);

namespace testbench {

namespace config = ascon::config;
namespace wire = ascon::wire;
using ascon::Beat;
using ascon::Mode;
using ascon::known::KnownAnswer;
using ascon::known::long_answers;
using wire::Code;
using wire::Opcode;

constexpr unsigned tag_bytes = 16;
constexpr unsigned full_keep = 0xFFFF;
// Far more than the slowest datapath spends between two output beats.
constexpr unsigned patience_clocks = 100000;

Beat to_beat(const Bytes& bytes) {
    Beat beat{0, 0};
    for (size_t i = 0; i < bytes.size(); ++i)
        (i < 8 ? beat.low : beat.high) |= uint64_t{bytes[i]} << i % 8 * 8;
    return beat;
}

wire::Header plain_header(Opcode opcode) { return {opcode, 0, 0, 0, false, false, false, false, 0}; }

class Bench {
public:
    // Names the beats that follow, for the message about a wrong one.
    void name(const std::string& text) { name_ = text; }

    // A frame whose last beat holds `tail` bytes of `payload`, and each other one `step` bytes.
    void frame(wire::Header header, const Bytes& payload, size_t step, size_t beats, size_t tail) {
        header.extra_beats = static_cast<uint16_t>(beats - 1);
        header.tail = static_cast<uint8_t>(tail);
        send(wire::encode(header));
        for (size_t i = 0; i < beats; ++i) send(to_beat(slice(payload, i * step, step)));
    }

    // A whole phase as one final frame, which is answered with `answer` if its opcode has answers.
    void phase(Opcode opcode, const Bytes& payload, size_t step, const Bytes& answer = {}) {
        const bool is_padded = opcode <= Opcode::Crypt;
        const size_t beats = (payload.size() + step - (is_padded ? 0 : 1)) / step;
        wire::Header header = plain_header(opcode);
        header.final = true;
        frame(header, payload, step, beats, payload.size() - (beats - 1) * step);
        for (size_t i = 0; wire::is_answered(opcode) && i < beats; ++i) {
            expected_.push_back({to_beat(slice(answer, i * step, step)), false, name_});
        }
    }

    void status(Code code) {
        wire::Header header = plain_header(Opcode::Status);
        header.final = code != Code::Pending;
        header.last = true;
        header.sequence = ++sequence_;
        send(wire::encode(header), code == Code::Aborted ? 0x00FF : full_keep);
        const wire::Status answer{code, wire::format_version, wire::magic, sequence_, ascon::built_identity};
        expected_.push_back({wire::encode(answer), true, name_});
    }

    // Clocks the core until it has given every expected beat, and a little longer.
    bool passes() {
        for (const Expected& due : expected_) {
            if (!output_within(patience_clocks)) return fail(due.name, "an output beat never came");
            AxisBeat beat = m_axis_.read();
            const bool same = beat.data.range(63, 0).to_uint64() == due.beat.low &&
                              beat.data.range(127, 64).to_uint64() == due.beat.high;
            if (!same) return fail(due.name, "an output beat is wrong");
            if (beat.keep.to_uint64() != full_keep) return fail(due.name, "TKEEP is not full");
            if ((beat.last.to_uint64() != 0) != due.last) return fail(due.name, "TLAST is wrong");
        }
        if (output_within(100) || !s_axis_.empty()) return fail("the end", "beats are left over");
        std::printf("PASS: %zu output beats in %lu calls\n", expected_.size(), calls_);
        return true;
    }

private:
    struct Expected {
        Beat beat;
        bool last;
        std::string name;
    };

    static bool fail(const std::string& name, const char* fault) {
        std::printf("ERROR: test bench: %s: %s\n", name.c_str(), fault);
        return false;
    }

    void send(const Beat& data, unsigned keep = full_keep) {
        AxisBeat beat;
        beat.data = 0;
        beat.data.range(63, 0) = data.low;
        beat.data.range(127, 64) = data.high;
        beat.keep = keep;
        beat.strb = keep;
        beat.last = keep != full_keep;
        s_axis_.write(beat);
    }

    bool output_within(unsigned clocks) {
        for (unsigned i = 0; i < clocks && m_axis_.empty(); ++i, ++calls_) ascon_core(s_axis_, m_axis_);
        return !m_axis_.empty();
    }

    hls::stream<AxisBeat> s_axis_;
    hls::stream<AxisBeat> m_axis_;
    std::vector<Expected> expected_;
    std::string name_;
    uint16_t sequence_ = 0;
    unsigned long calls_ = 0;
};

wire::Header start_header(unsigned code, bool decrypt) {
    wire::Header header = plain_header(Opcode::Start);
    header.variant = static_cast<uint8_t>(code);
    header.decrypt = decrypt;
    return header;
}

// The payload of a masked Start. The masks are fixed, since only the answer is checked here.
Bytes in_shares(const Bytes& secret) {
    Bytes beats(secret.size() / wire::lane_bytes * wire::beat_bytes);
    for (size_t i = 0; i < secret.size(); ++i) {
        const size_t at =
            i / wire::lane_bytes * wire::beat_bytes + wire::first_lane_byte + i % wire::lane_bytes;
        beats[at] = secret[i];
        for (size_t share = 1; share < config::shares; ++share) {
            const auto mask = static_cast<uint8_t>(167 * i + 59 * share);
            beats[at + share * wire::lane_bytes] = mask;
            beats[at] ^= mask;
        }
    }
    return beats;
}

// `closing` is the nonce, or whatever else the variant takes in the last beat.
void start(Bench& bench, unsigned code, const Bytes& closing, bool decrypt = false) {
    const Bytes key = counting({0, ascon::variant(code).key_bytes});
    const Bytes lead((wire::beat_bytes - key.size() % wire::beat_bytes) % wire::beat_bytes);
    const Bytes head = ascon::masked ? in_shares(joined(key, closing)) : joined(lead, key);
    const Bytes rest = ascon::masked ? Bytes{} : closing;
    bench.frame(start_header(code, decrypt), joined(head, rest), wire::beat_bytes,
                head.size() / wire::beat_bytes + 1, rest.size());
}

void add_aead(Bench& bench, unsigned code, const KnownAnswer& known, bool decrypt, bool forged) {
    const size_t step = ascon::bytes_per_beat(ascon::variant(code));
    const Bytes plaintext = counting(known.message);
    const Bytes ciphertext = slice(from_hex(known.answer), 0, plaintext.size());
    Bytes tag = slice(from_hex(known.answer), plaintext.size(), tag_bytes);
    if (forged) tag.back() ^= 0x80U;

    start(bench, code, counting(known.nonce), decrypt);
    bench.phase(Opcode::Associate, counting(known.associated), step);
    bench.phase(Opcode::Crypt, decrypt ? ciphertext : plaintext, step, decrypt ? plaintext : ciphertext);
    bench.phase(decrypt ? Opcode::Verify : Opcode::Tag, decrypt ? tag : Bytes(tag_bytes), tag_bytes, tag);
    bench.status(forged ? Code::BadTag : Code::Ok);
}

void add_digest(Bench& bench, unsigned code, const KnownAnswer& known) {
    const ascon::Variant variant = ascon::variant(code);
    const size_t step = ascon::bytes_per_beat(variant);
    const Bytes answer = from_hex(known.answer);
    const bool is_short = variant.mode == Mode::ShortPrf;

    start(bench, code, is_short ? counting(known.message) : Bytes{});
    if (variant.mode == Mode::CustomXof) {
        const Bytes length_in_bits = slice({static_cast<uint8_t>(8 * known.associated.size)}, 0, step);
        bench.phase(Opcode::Associate, joined(length_in_bits, counting(known.associated)), step);
    }
    if (!is_short) bench.phase(Opcode::Absorb, counting(known.message), step);
    bench.phase(is_short ? Opcode::Tag : Opcode::Squeeze, Bytes(answer.size()), step, answer);
    bench.status(Code::Ok);
}

bool run() {
    Bench bench;
    bench.name("abort");
    start(bench, ascon::first_selected(), counting({0, wire::beat_bytes}));
    bench.status(Code::Aborted);
    bench.name("identify");
    bench.status(Code::Pending);
    if (ascon::masked) {
        bench.name("seed");
        bench.frame(start_header(wire::seed_variant, false), counting({1, wire::seed_bytes}),
                    wire::beat_bytes, 1, wire::seed_bytes);
        bench.status(Code::Ok);
    }
    for (unsigned code = 0; code < ascon::variant_count; ++code) {
        if (!ascon::is_selected(code)) continue;
        bench.name("variant " + std::to_string(code));
        if (ascon::variant(code).mode != Mode::Aead) {
            add_digest(bench, code, long_answers[code]);
            continue;
        }
        add_aead(bench, code, long_answers[code], false, false);
        add_aead(bench, code, long_answers[code], true, true);
        add_aead(bench, code, long_answers[code], true, false);
    }
    return bench.passes();
}

}  // namespace testbench

int main() try { return testbench::run() ? 0 : 1; } catch (const std::exception& error) {
    std::printf("ERROR: test bench: %s\n", error.what());
    return 1;
}
