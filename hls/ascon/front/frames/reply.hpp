// The output side: cuts each result to length, keeps the verdict on a tag, and builds status beats.
#pragma once

#include "../../mode/block/verdict.hpp"
#include "../../spec/built.hpp"
#include "wire.hpp"

namespace ascon {

struct Output {
    bool valid;
    bool last;
    Beat beat;
};

// What the host is owed for a command.
struct Reply {
    bool data;
    bool status;
    bool last;
    bool needs_match;  // Ok stands only if the tag matched.
    wire::Code code;
    uint16_t sequence;  // Zero unless `status`.
};

struct Replier {
    struct Control {
        bool writing;
        bool comparing;
    };

    struct Expected {
        Reply owed;
        ByteEnables enables;
        bool big_endian;
        bool compare;
    };

    struct Data {
        // For the command that the datapath has taken.
        Reply owed;
        ByteEnables enables;
        bool big_endian;
        bool compare;
        // For the command that it has finished.
        Reply reply;
        Block bytes;
        bool mismatch;
        // A masked ring's results come a clock late, so `expect` passes through this register.
        Expected early;
    };

    static void expect(const Command& command, const Reply& reply, Data& next) {
        if (masked_ring) {
            next.early = {reply, command.enables, command.big_endian, command.compare};
            return;
        }
        next.owed = reply;
        next.enables = command.enables;
        next.big_endian = command.big_endian;
        next.compare = command.compare;
    }

    static Output step(const Control& control, const Data& data, const Result& result, Control& next_control,
                       Data& next) {
        if (masked_ring) {
            next.owed = data.early.owed;
            next.enables = data.early.enables;
            next.big_endian = data.early.big_endian;
            next.compare = data.early.compare;
        }
        next_control.writing = result.done && (data.owed.data || data.owed.status);
        next_control.comparing = result.done && data.compare;
        if (result.done) {
            next.reply = data.owed;
            next.bytes = mode::output(result, data.enables, data.big_endian);
        }
        // An unmasked core compares a clock later, from the register.
        if (masked ? next_control.comparing : control.comparing)
            next.mismatch = mode::tag_is_wrong(result, data.bytes);
        if (!control.writing) return {};

        // A status has no enabled bytes, so an OR stands in for a multiplexer.
        const Beat status = status_beat(data.reply, data.mismatch);
        return {true, data.reply.last, {data.bytes.word[0] | status.low, data.bytes.word[1] | status.high}};
    }

private:
    static Beat status_beat(const Reply& reply, bool mismatch) {
        const bool bad_tag = reply.code == wire::Code::Ok && reply.needs_match && mismatch;
        wire::Status status{bad_tag ? wire::Code::BadTag : reply.code, wire::format_version, wire::magic, 0,
                            built_identity};
        if (!reply.status) status = wire::Status{};
        status.sequence = reply.sequence;
        return wire::encode(status);
    }
};

}  // namespace ascon
