#include "driver/checks.hpp"

#include <cstring>
#include <unordered_map>
#include <vector>

namespace ascon::host {
namespace {

void check_output(const JobView& job) {
    if (job.sink != nullptr) return;
    if (job.message.source != nullptr && (job.kind == Kind::Encrypt || job.kind == Kind::Decrypt))
        throw JobError("a streamed message needs a sink for its result");
    if (job.output.size != output_size(job)) {
        throw JobError("the output needs " + std::to_string(output_size(job)) + " bytes, not " +
                       std::to_string(job.output.size));
    }
}

struct Words {
    uint64_t low, high;

    static Words at(const uint8_t* bytes) {
        Words words;
        std::memcpy(&words, bytes, sizeof words);
        return words;
    }
    Words operator^(const Words& other) const { return {low ^ other.low, high ^ other.high}; }
    bool operator==(const Words& other) const { return ((low ^ other.low) | (high ^ other.high)) == 0; }
};

// Hashes under random factors, so that no choice of nonces is slow. A secret meets one of those before it
// meets a nonce, since a known value added to a fixed secret would show that in the processor's power.
class Fingerprints {
public:
    Fingerprints() {
        fill_random({reinterpret_cast<uint8_t*>(&random_), sizeof random_});
        for (uint64_t& factor : random_.factors) factor |= 1;
    }
    Fingerprints(const Fingerprints&) = delete;
    Fingerprints& operator=(const Fingerprints&) = delete;
    ~Fingerprints() { wipe({reinterpret_cast<uint8_t*>(&random_), sizeof random_}); }

    uint64_t of(Words words, uint64_t seed = 0) const {
        const auto fold = [](uint64_t word) { return word ^ word >> 32; };
        return fold(fold(words.low) * random_.factors[0] + fold(words.high) * random_.factors[1] + seed) *
               random_.factors[2];
    }

    uint64_t of(const JobView& job) const {
        return of(nonce_of(job), of(Words::at(job.key.data) ^ random_.mask));
    }

    bool are_same(const JobView& a, const JobView& b) const {
        if (!(nonce_of(a) == nonce_of(b)) || a.key.size != b.key.size) return false;
        // Unlike memcmp, this takes the same time wherever two keys differ.
        unsigned difference = 0;
        for (size_t i = 0; i < a.key.size; ++i) difference |= a.key.data[i] ^ b.key.data[i];
        return difference == 0;
    }

private:
    // What the cipher starts from, under the random mask.
    Words nonce_of(const JobView& job) const {
        Words mask = random_.mask;
        if (job.nonce_mask.size != 0) {
            mask = mask ^ Words::at(job.nonce_mask.data);
            asm volatile("" : "+r"(mask.low), "+r"(mask.high));
        }
        return mask ^ Words::at(job.nonce.data);
    }

    struct {
        uint64_t factors[3];
        Words mask;
    } random_{};
};

// A Bloom filter with the three bits of each entry in one word.
class Filter {
public:
    explicit Filter(size_t bits) {
        while (size_t{64} << (64 - shift_) < bits) --shift_;
        words_.resize(size_t{1} << (64 - shift_));
    }

    bool may_hold(uint64_t hash) const { return (~words_[hash >> shift_] & bits_of(hash)) == 0; }
    void add(uint64_t hash) { words_[hash >> shift_] |= bits_of(hash); }

private:
    static uint64_t bits_of(uint64_t hash) {
        constexpr uint64_t one = 1;
        return one << (hash >> 18 & 63) | one << (hash >> 24 & 63) | one << (hash >> 30 & 63);
    }

    unsigned shift_ = 63;
    std::vector<uint64_t> words_;
};

// A table of all nonces would cost more than the rest of a call. So one pass notes the few hashes that may
// have come before, and a second compares just the jobs that have those. `hash` is 0 for a job that does not
// encrypt.
template <typename Hash>
void find_repeat(const JobTable& jobs, const Fingerprints& prints, const Hash& hash) {
    const size_t count = jobs.count;
    Filter seen(16 * count), suspects(count);
    bool any = false;
    for (size_t i = 0; i < count; ++i) {
        const uint64_t print = hash(i);
        if (seen.may_hold(print)) {
            suspects.add(print);
            any = true;
        }
        seen.add(print);
    }
    std::unordered_multimap<uint64_t, size_t> earlier;
    for (size_t i = 0; any && i < count; ++i) {
        const uint64_t print = hash(i);
        if (!suspects.may_hold(print) || jobs[i].kind != Kind::Encrypt) continue;
        for (auto [other, end] = earlier.equal_range(print); other != end; ++other) {
            if (!prints.are_same(jobs[other->second], jobs[i])) continue;
            throw JobError((jobs.list != nullptr ? "jobs " : "rows ") + std::to_string(other->second) +
                           " and " + std::to_string(i) +
                           " have the same key and nonce, which reveals their plaintext; each needs its own");
        }
        earlier.emplace(print, i);
    }
}

void refuse_repeated_nonces(const JobTable& jobs) {
    if (jobs.count < 2 || (jobs.list == nullptr && jobs.common.kind != Kind::Encrypt)) return;
    const Fingerprints prints;
    if (jobs.list == nullptr && jobs.keys.starts == nullptr && jobs.keys.stride == 0) {
        const Column nonces = jobs.nonces;
        return find_repeat(jobs, prints, [&](size_t i) { return prints.of(Words::at(nonces[i].data)); });
    }
    find_repeat(jobs, prints, [&](size_t i) {
        const JobView job = jobs[i];
        return job.kind == Kind::Encrypt ? prints.of(job) : 0;
    });
}

}  // namespace

void check(const JobTable& jobs, const Core& core) {
    // Rows of one size that are all too long are the caller's mistake, and not damage.
    const bool even = jobs.is_even();
    for (size_t i = 0; i < (even ? std::min<size_t>(jobs.count, 1) : jobs.count); ++i) {
        try {
            const JobView job = jobs[i];
            validate(job, core, even ? Overlong::Refused : Overlong::FailsAlone);
            check_output(job);
        } catch (const JobError& error) {
            throw JobError(jobs.locate(i) + error.what());
        }
    }
    if (jobs.repeats == Repeats::Refused) refuse_repeated_nonces(jobs);
}

}  // namespace ascon::host
