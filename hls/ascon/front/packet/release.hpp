// Lets jobs go in the order of their descriptors, each once the cipher has marked it, and reports on them.
// This is the gate that plaintext waits behind: no word of the outbox is sent without a verdict from here.
#pragma once

#include "memories.hpp"
#include "ports.hpp"

namespace ascon {
namespace packet {

struct Release {
    struct Control {
        uint16_t retired;  // The oldest job in the queue.
        bool is_marked;
        bool mismatch;
        bool reading;
        bool fetching;
        bool judging;
        bool sends;    // The job waits for the sender.
        bool reports;  // The result waits for its port.
        Delivery job;
        Verdict verdict;
        uint16_t length;
    };

    struct Data {
        // Synthesis merges this with the pipeline's copy of the nonce, so the RAM's slow output has one load.
        Label fetched_label;
        Label label;
    };

    static bool is_due(const Control& control) {
        return control.is_marked && !control.reading && !control.fetching && !control.judging &&
               !control.sends && !control.reports;
    }

    // `ports_free`: nothing else uses the ports of the jobs' RAMs in the next clock.
    static void step(const Control& control, const Data& data, const Fetched& fetched, bool ports_free,
                     bool sent, bool reported, Control& next_control, Data& next) {
        // The mark of the job before is in the RAM's output for one more clock.
        next_control.is_marked = !control.fetching && fetched.marks.lap == (control.retired < queue_jobs);
        if (control.reading) {
            next_control.retired = job_pointer(control.retired + 1);
            next_control.mismatch = fetched.marks.mismatch;
        }
        next_control.reading = is_due(control) && ports_free;
        next_control.fetching = control.reading;
        next_control.judging = control.fetching;
        if (control.fetching) next_control.job = fetched.deliveries;
        next.fetched_label = fetched.labels;
        const bool failed = control.mismatch || control.job.verdict != Verdict::Ok;
        next_control.length = failed ? 0 : within_packet(control.job.output_bytes);
        if (sent) next_control.sends = false;
        if (reported) next_control.reports = false;
        if (control.judging) {
            next.label = data.fetched_label;
            next_control.verdict = control.mismatch ? Verdict::BadTag : control.job.verdict;
            next_control.sends = next_control.reports = true;
        }
    }

    static RecordBeat result(const Control& control, const Data& data) {
        constexpr Identity identity{config::algorithms, config::max_packet, config::key_slots - 1,
                                    config::unroll,     config::interleave, 0};
        return {control.reports, control.job.last,
                encode(Report{data.label, control.verdict, format_version, control.length, identity, magic})};
    }
};

}  // namespace packet
}  // namespace ascon
