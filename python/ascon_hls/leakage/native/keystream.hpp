// Trivium's key stream for each seed of a stimulus, written from the specification and not from the kernel.
//
// The proof takes masks to be independent. That holds, as far as Trivium is a good cipher, if each is a
// different bit of this stream. No test of the masks among themselves could show as much: two clocks of them
// are more bits than the generator has state.
#pragma once

#include <algorithm>
#include <array>
#include <unordered_map>

#include "lanes.hpp"

namespace leakage {

class Keystream {
public:
    static constexpr unsigned seed_bits = 80;

    enum class Match { None, WarmUp, Stream };

    // `seed` is the key, lowest bit first. Instances of the generator differ in their IV, a small number.
    // A design may start afresh from the seed or add it to its state, so both are tried.
    void reseed(const Lanes* seed) {
        std::vector<Instance> seeded;
        const bool any_warm = std::any_of(instances_.begin(), instances_.end(), is_warm);
        for (const Instance& old : instances_) {
            if (any_warm ? !is_warm(old) : old.taken == 0) continue;
            Trivium trivium = old.start;
            while (trivium.steps() < old.taken) trivium.step();
            for (unsigned unseen = 0; unseen <= most_unseen_steps; ++unseen, trivium.step())
                seeded.emplace_back(trivium.plus(seed, old.iv), old.iv);
        }
        for (unsigned iv = 0; iv < most_instances; ++iv) seeded.emplace_back(Trivium{}.plus(seed, iv), iv);
        instances_ = std::move(seeded);
        untaken_.clear();
        for (size_t i = 0; i < instances_.size(); ++i) extend(i, lookahead);
    }

    // Finds each bit once. Bits must be asked for roughly in their order.
    Match take(const Lanes& value) {
        // Instances give the same bits for a while, until their IVs have spread.
        const auto [first, past] = untaken_.equal_range(Hash{}(value.normalized()));
        std::vector<Place> places;
        for (auto entry = first; entry != past; ++entry) places.push_back(entry->second);
        untaken_.erase(first, past);
        Match match = places.empty() ? Match::None : Match::Stream;
        for (const auto& [instance, step] : places) {
            instances_[instance].taken = std::max(instances_[instance].taken, step + 1);
            extend(instance, step + lookahead);
            if (step < warm_up_steps) match = Match::WarmUp;
        }
        return match;
    }

private:
    static constexpr unsigned most_instances = 32;
    static constexpr unsigned most_unseen_steps = 7;  // The last bits of a clock may be left unused.
    static constexpr size_t warm_up_steps = 1152, lookahead = 512;

    class Trivium {
    public:
        // On a state of zeros, this is the specification's setup of key and IV.
        Trivium plus(const Lanes* key, unsigned iv) {
            Trivium sum;
            for (size_t number = 1; number <= size; ++number) sum.s(number) = s(number);
            for (unsigned bit = 0; bit < seed_bits; ++bit) {
                sum.s(seed_bits - bit) ^= key[bit];
                sum.s(93 + seed_bits - bit) ^= Lanes::all(bit < 32 && (iv >> bit & 1) != 0);
            }
            for (const size_t number : {286, 287, 288}) sum.s(number) ^= Lanes::all(true);
            return sum;
        }

        size_t steps() const { return steps_; }

        Lanes step() {
            const Lanes t1 = s(66) ^ s(93), t2 = s(162) ^ s(177), t3 = s(243) ^ s(288);
            s(93) = t1 ^ (s(91) & s(92)) ^ s(171);
            s(177) = t2 ^ (s(175) & s(176)) ^ s(264);
            s(288) = t3 ^ (s(286) & s(287)) ^ s(69);
            ++steps_;  // Rotates all 288 bits by one.
            return t1 ^ t2 ^ t3;
        }

    private:
        static constexpr size_t size = 288;

        Lanes& s(size_t number) { return state_[(number + size - steps_ % size) % size]; }

        std::array<Lanes, size> state_{};
        size_t steps_ = 0;
    };

    struct Instance {
        Instance(const Trivium& seeded, unsigned number) : start(seeded), ahead(seeded), iv(number) {}

        Trivium start, ahead;
        unsigned iv;
        size_t taken = 0;  // The steps up to the last bit that the design has shown.
    };

    using Place = std::pair<size_t, size_t>;  // An instance and a step.

    static bool is_warm(const Instance& instance) { return instance.taken > warm_up_steps; }

    void extend(size_t instance, size_t steps) {
        for (Trivium& trivium = instances_[instance].ahead; trivium.steps() < steps;) {
            const Place place{instance, trivium.steps()};
            untaken_.emplace(Hash{}(trivium.step().normalized()), place);
        }
    }

    std::vector<Instance> instances_;
    std::unordered_multimap<size_t, Place> untaken_;
};

}  // namespace leakage
