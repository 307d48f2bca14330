// The modes of SP 800-232 for a front end that brings 32 bits at a time, and has no buffer for a block.
//
//     AEAD128    [Key x4]  Start  Nonce x4  [Associated ...]  Message ...  ReadTag x4
//                                                                          WriteTag ...  Verdict
//     hash, XOF            Start                              Message ...  Digest ...
//     CXOF128              Start  Length     Associated ...   Message ...  Digest ...
//
// Each request is at most one command. What the standard does between requests, it does here in chores:
//
//     Start                  Load      [Permute]
//     the nonce's end                   Permute  KeyAtEnd
//     a block's end          [Separate] Permute
//     an AEAD message's end  [Separate] KeyAtRate  Permute  KeyAtEnd
//     the job's end          Wipe
#pragma once

#include "command.hpp"

namespace ascon {
namespace words {

static_assert(all_selected(is_standard), "a word at a time, only the variants of SP 800-232 are built");

// At most one of the kinds is set. A flag for each takes fewer gates than a number would.
struct Request {
    bool key, start, nonce, length, associated, message, peek, read_tag, write_tag, verdict, digest;
    uint32_t data;
    bool last;      // It ends its phase, and
    uint8_t bytes;  // then has only these 0 to 3 bytes.
};

// What the job waits for. `Opened` is associated data or the message, and `Finished` the tag or a digest.
enum class Stage : uint8_t {
    Idle,
    Nonce,
    Opened,
    Associated,
    Message,
    Finished,
    Comparing,
    Compared,
    Length
};

// Wipe comes first, so that a reset starts it.
enum class Chore : uint8_t { Wipe, None, Load, Separate, KeyAtRate, Permute, KeyAtEnd };

// Where things lie among the words. The key is counted as if it lay behind the state.
constexpr uint8_t key_at_start = 2;
constexpr uint8_t key_at_rate = 4;
constexpr uint8_t last_128_bits = 6;
constexpr uint8_t last_word = state_halves - 1;
constexpr uint8_t key_register = 12;
constexpr uint8_t last_key_word = key_register + key_halves - 1;

constexpr unsigned digest_bytes = 32;

struct Job {
    Stage stage;
    Chore chore;
    uint8_t word;  // Or the round, in a permutation.
    uint8_t variant;
    uint16_t bytes_left;  // Of a customization string, or of Ascon-Hash256's digest.
    bool decrypt;
    bool separation_due;
    bool second_share;
    bool has_key;
    bool keeps_key;  // When the job ends.
};

inline Mode mode_of(const Job& job) { return selected_variant(job.variant).mode; }
inline bool is_keyed(const Job& job) { return mode_of(job) == Mode::Aead; }
inline bool is_customized(const Job& job) { return mode_of(job) == Mode::CustomXof; }
inline bool is_empty(const Request& r) { return r.last && r.bytes == 0; }
inline bool gives_output(const Job& job, const Request& r) {
    return r.message && is_keyed(job) && !is_empty(r);
}

inline bool allows_associated(const Job& job, const Request& r) {
    // The standard does not pad empty associated data, so they must be left out.
    if (job.stage == Stage::Opened) return !is_empty(r);
    const bool fits = r.last ? job.bytes_left == r.bytes : job.bytes_left >= 4;
    return job.stage == Stage::Associated && (!is_customized(job) || fits);
}

// Whether the request may come next. Chores do not change the answer.
inline bool allows(const Job& job, const Request& r) {
    const Stage stage = job.stage;
    const bool keyed = is_keyed(job);
    const bool in_message = stage == Stage::Opened || stage == Stage::Message;
    const bool finished = stage == Stage::Finished;
    return ((r.key || r.start) && stage == Stage::Idle) || (r.nonce && stage == Stage::Nonce) ||
           (r.length && stage == Stage::Length && is_customized(job)) ||
           (r.associated && allows_associated(job, r)) || ((r.message || (r.peek && keyed)) && in_message) ||
           (r.read_tag && finished && keyed && !job.decrypt) ||
           (r.write_tag && (stage == Stage::Comparing || (finished && job.decrypt && !r.last))) ||
           (r.verdict && stage == Stage::Compared) || (r.digest && finished && !keyed);
}

// ---- Commands

inline WordCommand chore_command(const Job& job) {
    const Variant v = selected_variant(job.variant);
    const bool loading = job.chore == Chore::Load;
    WordCommand c{};
    c.round = job.chore == Chore::Permute;
    const bool at_iv = job.word / key_at_start % 4 == 0;
    if (loading && at_iv) c.constant = half_of(v.iv, job.word % 2 != 0);
    if (job.chore == Chore::Separate) c.constant = uint32_t{1} << 31;
    c.add_key =
        job.chore == Chore::KeyAtRate || job.chore == Chore::KeyAtEnd || (loading && !at_iv && is_keyed(job));
    c.clear = job.chore == Chore::Wipe;
    return c;
}

inline WordCommand request_command(const Job& job, const Request& r) {
    const bool reads = r.peek || r.read_tag || (r.digest && !is_keyed(job));
    WordCommand c{};
    c.conclude = r.verdict;
    c.compare = r.write_tag;
    c.overwrite = r.message && job.decrypt;
    c.add_data = !reads && !r.verdict;
    c.show = reads || r.write_tag || (r.message && is_keyed(job));
    c.constant = r.last && !r.write_tag ? uint32_t{1} << 8 * r.bytes : 0;
    if (r.length && is_customized(job)) {
        c.add_data = false;
        c.constant = (r.data & covering(256)) * 8;
    }
    return c;
}

// The chore's command, or if there is none, that of the request.
inline WordCommand command(const Job& job, const Request& r) {
    WordCommand c = choose(job.chore == Chore::None, request_command(job, r), chore_command(job));
    c.word = job.word;
    c.data = r.data;
    c.bytes = r.last ? ~(whole_word << r.bytes) & whole_word : whole_word;
    c.store_key = (job.word & key_register) == key_register;
    c.second_share = job.second_share;
    return c;
}

// ---- What follows them
//
// Commands come in runs, over words or rounds that count upwards: a chore, a key, a nonce, a block or a tag.

// A count that starts at or below `last` has all of its ones only once it is there.
inline bool has_reached(const Job& job, uint8_t last) { return (job.word & last) == last; }

inline bool is_between_blocks(const Job& job) {
    return job.stage != Stage::Opened && job.stage != Stage::Finished;
}

// How a run begins.
struct Run {
    Chore chore;
    uint8_t word;
};

inline Run permutation(const Job& job, bool full) {
    return {Chore::Permute,
            static_cast<uint8_t>(full ? 0 : full_rounds - selected_variant(job.variant).rounds)};
}

inline Run after_block(const Job& job, bool ends_message) {
    return choose(ends_message && is_keyed(job), Run{Chore::KeyAtRate, key_at_rate}, permutation(job, false));
}

inline bool ends_chore(const Job& job) {
    switch (job.chore) {
        case Chore::Wipe:
            return job.keeps_key ? has_reached(job, key_register - 1) : has_reached(job, last_key_word);
        case Chore::Load:
            return has_reached(job, last_128_bits - 1);
        case Chore::KeyAtRate:
            return has_reached(job, key_at_rate + key_halves - 1);
        case Chore::Permute:
            return has_reached(job, full_rounds - 1);
        default:
            return has_reached(job, last_word);
    }
}

inline Run run_after_chore(const Job& job) {
    const bool finished = job.stage == Stage::Finished;
    switch (job.chore) {
        case Chore::Wipe:
            return {Chore::None, key_register};
        case Chore::Load:
            return choose(is_keyed(job), Run{Chore::None, last_128_bits}, permutation(job, true));
        case Chore::Separate:
            return after_block(job, finished);
        case Chore::KeyAtRate:
            return permutation(job, true);
        case Chore::Permute:
            if (is_keyed(job) && !is_between_blocks(job)) return {Chore::KeyAtEnd, last_128_bits};
            return {Chore::None, 0};
        default:
            return {Chore::None, finished ? last_128_bits : uint8_t{0}};
    }
}

// A masked core takes the four words of a key or nonce twice.
inline bool is_last_share(const Job& job) { return !masked || job.second_share; }

inline bool ends_key(const Job& job, const Request& r) { return r.key && has_reached(job, key_halves - 1); }
inline bool ends_nonce(const Job& job, const Request& r) { return r.nonce && has_reached(job, last_word); }

inline bool ends_run(const Job& job, const Request& r) {
    const bool in_block = r.associated || r.message || (r.digest && !is_keyed(job));
    return ends_key(job, r) || ends_nonce(job, r) || (r.length && is_customized(job)) ||
           (in_block && (r.last || has_reached(job, selected_variant(job.variant).rate / 4 - 1)));
}

inline Run run_after_request(const Job& job, const Request& r) {
    if (r.key) return {Chore::None, key_register};
    if (r.nonce) return choose(is_last_share(job), permutation(job, true), Run{Chore::None, last_128_bits});
    if (r.message && job.separation_due) return {Chore::Separate, last_word};
    return after_block(job, r.message && r.last);
}

inline void note_request(const Job& job, const Request& r, Job& next) {
    const bool length = r.length && is_customized(job);
    if (ends_key(job, r) || ends_nonce(job, r)) next.second_share = !is_last_share(job);
    if (r.key) next.has_key = ends_key(job, r) && is_last_share(job);
    if (r.associated || r.digest) next.bytes_left = (job.bytes_left - 4) & covering(256);
    if (length) next.bytes_left = r.data & covering(256);

    if (ends_nonce(job, r) && is_last_share(job)) next.stage = Stage::Opened;
    if (r.associated || length) next.stage = r.last ? Stage::Message : Stage::Associated;
    if (r.message || r.peek) next.stage = r.last ? Stage::Finished : Stage::Message;
    if (r.write_tag) next.stage = r.last || has_reached(job, last_word) ? Stage::Compared : Stage::Comparing;
}

inline bool ends_job(const Job& job, const Request& r) {
    return r.verdict || (r.read_tag && has_reached(job, last_word)) ||
           (r.digest && mode_of(job) == Mode::Hash && job.bytes_left == 4);
}

// What Start brings.
struct Opening {
    uint8_t variant;
    bool decrypt;
    bool keeps_key;
};

// The state is zero between jobs, so loading it is an addition like any other.
inline void start(const Opening& opening, Job& next) {
    next.variant = opening.variant & covering(last_selected());
    next.decrypt = opening.decrypt && is_keyed(next);
    next.keeps_key = opening.keeps_key;
    next.separation_due = is_keyed(next);
    next.bytes_left = digest_bytes;
    next.stage = is_keyed(next) ? Stage::Nonce : is_customized(next) ? Stage::Length : Stage::Message;
    next.chore = Chore::Load;
}

inline void finish(bool keeps_key, Job& next) {
    next.stage = Stage::Idle;
    next.chore = Chore::Wipe;
    next.keeps_key = next.keeps_key && keeps_key;
    next.has_key = next.has_key && next.keeps_key;
}

// What happens to a job in one clock. All but `done` have to wait until no chore runs.
struct Events {
    bool done;  // The datapath ends the job's command.
    bool starts;
    bool stops;
    bool keeps_key;  // If it stops.
};

inline Job next_job(const Job& job, const Request& r, const Events& e, const Opening& opening) {
    const bool ready = job.chore == Chore::None;
    const bool served = e.done && ready;
    const bool begins_run = e.done && (ready ? ends_run(job, r) : ends_chore(job));
    const Run run = choose(ready, run_after_request(job, r), run_after_chore(job));
    Job next = job;
    next.word = (job.word + (e.done && !(ready && r.peek) ? 1 : 0)) & 15;
    if (begins_run) {
        next.chore = run.chore;
        next.word = run.word;
    }
    if (served) note_request(job, r, next);
    if (job.chore == Chore::Separate) next.separation_due = false;
    if (job.chore == Chore::Wipe && begins_run) next.keeps_key = true;

    const bool finishes = e.stops || (served && ends_job(job, r));
    if (e.starts) start(opening, next);
    if (finishes) finish(e.keeps_key, next);
    if (e.starts || finishes) {
        next.word = 0;
        next.second_share = false;
    }
    return next;
}

}  // namespace words
}  // namespace ascon
