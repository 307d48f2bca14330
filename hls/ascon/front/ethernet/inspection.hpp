// Reads each frame's length and header as its beats go by, and finds what is wrong with it.
// A beat is measured, parsed and checked, in one clock each.
#pragma once

#include "compare.hpp"
#include "ports.hpp"

namespace ascon {
namespace ethernet {

struct Inspection {
    static constexpr unsigned stages = 4;

    struct Measured {
        uint16_t position;
        uint8_t count;
        bool ragged;  // TKEEP has a hole, or is not full before the last beat.
    };

    struct Parsed {
        uint16_t position;
        uint16_t length;  // So far.
        bool ragged;
        bool tagged;
        bool clear;
        bool our_flags;
        bool is_short;  // It has a short length, which gives `stated_length`.
        bool padded;
        bool legal_short_length;
        uint8_t stated_length;
        ByteEnables beyond;  // If it is padded: which of its last 16 bytes are padding.
        SecTag sectag;
    };

    struct Checked {
        uint16_t position;
        uint16_t length;  // Without a MAC's padding.
        Lanes padding;
        bool too_long;
        bool ragged;
        bool too_short;
        bool bad_sectag;
        bool wrong_length;
        bool tagged;
        bool clear;
        bool known_channel;
        SecTag sectag;
    };

    struct Control {
        uint16_t position;
        bool in_frame;
        uint32_t next_beat;  // Bit n: beat n comes next, for n from 1.
        Measured measured;
        Bytes<sectag_bytes> header;  // The bytes after the addresses, in step with `measured`.
        Parsed parsed;
        Checked checked;
    };

    static void step(Direction d, const Control& control, const InputBeat& beat, const Settings& settings,
                     const Fetched& fetched, Control& next, Accesses& ram) {
        measure(control, beat, next);
        const Block header = block_of(control.header.at);
        next.parsed = parse(d, control.measured, header, settings);
        if (receives(d)) ram.channels.read = {true, decode(header).association};
        next.checked = check(control.parsed, fetched.channels);
    }

private:
    static constexpr unsigned empty_frame_bytes = header_bytes + tag_bytes;
    static_assert(empty_frame_bytes + block_bytes == min_line_bytes, "a payload under one block is padded");

    static void measure(const Control& control, const InputBeat& beat, Control& next) {
        const uint32_t beat_number = control.next_beat | !control.in_frame;
        if (beat.valid) {
            next.position = within_frame(control.position + beat_bytes) & -beat_bytes;
            next.next_beat = beat_number << 1;
            next.in_frame = true;
        }
        if (beat.valid && beat.last) {
            next.in_frame = false;
            next.position = 0;
            next.next_beat = 0;
        }
        next.measured = {
            control.position, count_of(beat.keep),
            (beat.keep >> 1 & ~beat.keep) != 0 || (!beat.last && !has_lane(beat.keep, beat_bytes - 1))};
        for (unsigned i = 0; i < sectag_bytes; ++i) {
            const unsigned at = address_bytes + i;
            if (has_lane(beat_number, at / beat_bytes)) next.header.at[i] = beat.bytes.at[at % beat_bytes];
        }
    }

    // Of lanes that start at 0 and have no hole: bit n of the count is set if they end in an odd run of 2^n.
    static uint8_t count_of(Lanes keep) {
        unsigned count = 0;
        for (unsigned run = 1; run <= beat_bytes; run *= 2) {
            bool odd = false;
            for (unsigned end = run; end <= beat_bytes; end += 2 * run)
                odd |= has_lane(keep, end - 1) && (end == beat_bytes || !has_lane(keep, end + run - 1));
            count |= odd ? run : 0;
        }
        return static_cast<uint8_t>(count);
    }

    static Parsed parse(Direction d, const Measured& m, const Block& header, const Settings& settings) {
        const bool has_sectag = is_zero<6, 16>(type_of(header) ^ sectag_type);
        Parsed p{};
        p.position = m.position;
        p.length = within_frame(m.position + m.count);
        p.ragged = m.ragged;
        p.clear = settings.passes_clear && are_equal<16>(type_of(header), settings.clear_type) && !has_sectag;
        if (!receives(d)) return p;
        p.tagged = has_sectag;
        p.sectag = decode(header);
        p.our_flags = has_our_flags(header);
        const unsigned payload = p.sectag.short_length;
        p.is_short = has_sectag && payload != 0;
        p.padded = p.is_short && payload / block_bytes == 0;
        p.beyond = static_cast<ByteEnables>(~first_bytes(payload % block_bytes));
        p.legal_short_length =
            payload >= min_payload_bytes && payload / block_bytes < long_payload_bytes / block_bytes;
        p.stated_length = (payload % 64 + empty_frame_bytes) % 128;
        return p;
    }

    static Checked check(const Parsed& p, uint64_t channel) {
        const bool fits =
            are_equal<16>(p.length, p.stated_length) || (p.padded && p.length == min_line_bytes);
        const bool under_long = is_negative(p.length - empty_frame_bytes - long_payload_bytes);
        Checked c{};
        c.position = p.position;
        c.length = p.is_short ? p.stated_length : p.length;
        c.too_long = p.tagged ? p.length > max_line_bytes : p.length > config::max_frame;
        c.ragged = p.ragged;
        c.too_short = p.length < min_plain_bytes;
        c.bad_sectag = p.tagged && (!p.our_flags || (p.is_short ? !p.legal_short_length : under_long));
        c.wrong_length = p.is_short && !fits;
        c.tagged = p.tagged;
        c.clear = p.clear;
        c.known_channel = are_equal(p.sectag.channel, channel);
        c.sectag = p.sectag;
        for (unsigned lane = 0; lane < beat_bytes; ++lane) {
            const unsigned at = head_position(p.position) | lane;
            if (p.padded && has_lane(Lanes{p.beyond} << empty_frame_bytes, at)) c.padding |= Lanes{1} << lane;
        }
        return c;
    }
};

}  // namespace ethernet
}  // namespace ascon
