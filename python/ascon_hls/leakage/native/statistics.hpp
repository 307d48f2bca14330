// The measurements behind TVLA, the rank test and the G-test: toggle counts, ranks and histograms.
#pragma once

#include <cstring>
#include <random>

#include "probes.hpp"
#include "prover.hpp"

namespace leakage {

// Adds bits within each lane, by carry-save adders.
class LaneCounter {
public:
    void add(Lanes bit, unsigned level = 0) {
        for (; waiting_ >> level & 1; ++level) {
            waiting_ ^= 1u << level;
            const Lanes half = sums_[level] ^ pending_[level];
            const Lanes carry = (sums_[level] & pending_[level]) ^ (half & bit);
            sums_[level] = half ^ bit;
            bit = carry;
        }
        pending_[level] = bit;
        waiting_ |= 1u << level;
        top_ = std::max(top_, level + 1);
    }

    void append_to(Ids& counts) const {
        counts.resize(counts.size() + lane_count);
        Id* const count = &counts[counts.size() - lane_count];
        for (unsigned level = 0; level < top_; ++level) {
            const Lanes pending = pending_[level] & Lanes::all(waiting_ >> level & 1);
            for (unsigned lane = 0; lane < lane_count; ++lane)
                count[lane] += (sums_[level].get(lane) + pending.get(lane)) << level;
        }
    }

private:
    std::array<Lanes, 24> sums_{}, pending_{};
    unsigned waiting_ = 0, top_ = 0;
};

// Counts the nets that toggle, apart from those behind an exempt value or its shares in that clock.
class Toggles {
public:
    Toggles(const Circuit& circuit, const Trace& trace) : circuit_(circuit) {
        std::vector<bool> before(circuit.nets());
        for (const Ids& values : trace.values) {
            std::vector<bool> exempt;
            exempt.reserve(circuit.nets());
            for (const Id id : values)
                exempt.push_back(trace.graph[id].kind == Kind::Released || trace.graph[id].join != none);
            for (const Gate& gate : circuit.gates) {
                exempt.push_back(
                    std::any_of(gate.inputs.begin(), gate.inputs.end(), [&](Id net) { return exempt[net]; }));
            }
            counted_.emplace_back();
            for (const Id net : circuit.physical) counted_.back().push_back(!exempt[net] && !before[net]);
            before = exempt;
        }
    }

    // By clock and lane.
    Ids count(Simulator& simulator, const Stimulus& stimulus) const {
        Ids counts;
        std::vector<Lanes> before(circuit_.physical.size());
        for (Id clock = 0; clock < counted_.size(); ++clock) {
            simulator.step(stimulus.clocks[clock]);
            LaneCounter counter;
            for (Id i = 0; i < before.size(); ++i) {
                if (!simulator.changed(circuit_.physical[i])) continue;
                const Lanes toggled = before[i] ^ simulator[circuit_.physical[i]];
                before[i] ^= toggled;
                if (counted_[clock][i]) counter.add(toggled);
            }
            counter.append_to(counts);
        }
        return counts;
    }

private:
    const Circuit& circuit_;
    std::vector<std::vector<bool>> counted_;
};

struct Bit {
    Id source;
    bool earlier;  // Before the clock edge.
};

// One place for each different value that a probe sees, less the exempt ones. Empty if none holds a secret.
inline std::vector<Bit> observed_bits(const Trace& trace, const Ids& cone, Id clock) {
    std::vector<std::pair<Id, Bit>> places;
    bool secret = false;
    for (const bool earlier : {false, true}) {
        for (const Id source : cone) {
            const Id id = trace.values[clock - earlier][source];
            if (!trace.graph.is_public(id)) places.push_back({id, {source, earlier}});
            secret = secret || trace.graph[id].secret;
        }
    }
    if (!secret) return {};
    Ids nodes;
    nodes.reserve(places.size());
    for (const auto& place : places) nodes.push_back(place.first);
    std::sort(nodes.begin(), nodes.end());
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
    nodes = without_joined(trace.graph, nodes, 0);
    // Two values that differ by a public one tell no more than the earlier of them.
    Ids roots;
    std::vector<bool> taken;
    for (const Id id : nodes) {
        const Id root = trace.graph.without_public_terms(id);
        taken.push_back(std::find(roots.begin(), roots.end(), root) != roots.end());
        roots.push_back(root);
    }
    std::vector<Bit> bits;
    for (const auto& [id, bit] : places) {
        const size_t at = std::lower_bound(nodes.begin(), nodes.end(), id) - nodes.begin();
        if (at == nodes.size() || nodes[at] != id || taken[at]) continue;
        taken[at] = true;
        bits.push_back(bit);
    }
    return bits;
}

// A simulation that also keeps the clock before.
struct Recorder {
    Simulator simulator;
    std::vector<Lanes> before;

    void step(const Drive& drive, Id sources) {
        before.assign(simulator.values().begin(), simulator.values().begin() + sources);
        simulator.step(drive);
    }

    const Lanes& operator[](const Bit& bit) const {
        return bit.earlier ? before[bit.source] : simulator[bit.source];
    }
};

// A sample has the rank of its distribution unless it has fewer than this many traces beyond its bits.
constexpr Id spare_traces = 256;

// The dimension of the affine space that the samples of `bits` span.
inline Id affine_rank(const std::vector<Recorder>& group, const std::vector<Bit>& bits) {
    const size_t width = std::min(group.size(), (bits.size() + spare_traces + lane_count - 1) / lane_count);
    std::vector<Lanes> rows((bits.size() + 1) * width);
    Ids pivots;
    for (const Bit& bit : bits) {
        Lanes* const row = &rows[pivots.size() * width];
        for (size_t i = 0; i < width; ++i) row[i] = group[i][bit] ^ Lanes::all(group[0][bit].get(0));
        for (size_t r = 0; r < pivots.size(); ++r) {
            if (!row[pivots[r] / lane_count].get(pivots[r] % lane_count)) continue;
            for (size_t i = 0; i < width; ++i) row[i] ^= rows[r * width + i];
        }
        const Lanes* const lead =
            std::find_if(row, row + width, [](const Lanes& lanes) { return lanes.any(); });
        if (lead != row + width)
            pivots.push_back(static_cast<Id>((lead - row) * lane_count + lead->lowest()));
    }
    return static_cast<Id>(pivots.size());
}

// Some of the bits that one probe sees, and how often each of their values occurred in each group.
struct Histogram {
    Id net, clock;
    std::vector<Bit> bits;
    Ids counts;

    // The lower half of the lanes is the first group.
    void add(const Recorder& recorder) {
        constexpr unsigned bytes = lane_count / 8;
        std::array<std::array<uint64_t, bytes>, 2> planes{};
        for (unsigned i = 0; i < bits.size(); ++i) {
            const Lanes& lanes = recorder[bits[i]];
            for (unsigned shift = 0; shift < 8; ++shift) {
                for (unsigned w = 0; w < lane_words; ++w) {
                    planes[i / 8][8 * w + shift] |= (lanes.word[w] >> shift & 0x0101010101010101) << i % 8;
                }
            }
        }
        uint8_t digits[2][lane_count];
        std::memcpy(digits, planes.data(), sizeof digits);
        for (unsigned lane = 0; lane < lane_count; ++lane) {
            ++counts[(lane / (lane_count / 2)) << bits.size() | digits[1][lane] << 8 | digits[0][lane]];
        }
    }
};

// Draws `count` tuples of at most `size` bits, in order of clock. Half of them keep to one side of the edge.
inline std::vector<Histogram> draw_tuples(const Trace& trace, const Probes& probes, Id count, Id size) {
    std::vector<std::pair<Id, Id>> places;
    for (Id clock = 1; clock < trace.values.size(); ++clock) {
        for (const Id probe : probes.active(trace, clock)) places.emplace_back(clock, probe);
    }
    std::mt19937_64 random(count);
    std::shuffle(places.begin(), places.end(), random);
    std::vector<Histogram> tuples;
    for (const auto& [clock, probe] : places) {
        if (tuples.size() == count) break;
        std::vector<Bit> bits = observed_bits(trace, probes.cones[probe], clock);
        if (bits.empty()) continue;
        std::shuffle(bits.begin(), bits.end(), random);
        if (tuples.size() % 2)
            std::stable_partition(bits.begin(), bits.end(), [](const Bit& bit) { return !bit.earlier; });
        bits.resize(std::min<size_t>(bits.size(), size));
        tuples.push_back({probes.nets[probe], clock, bits, Ids(size_t{2} << bits.size())});
    }
    std::stable_sort(tuples.begin(), tuples.end(),
                     [](const auto& a, const auto& b) { return a.clock < b.clock; });
    return tuples;
}

}  // namespace leakage
