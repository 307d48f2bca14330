// Shows that a stretch of a trace can be repeated, so that its checks hold for longer runs too.
//
// The formulas of a clock follow from its control state: which sources are 0, which are 1, and which are
// variables. If that state comes back, the stretch can go on for ever. A frame's own counter never comes
// back, so there the stretch is run on until the longest frame ends, and no formula may change meanwhile.
#pragma once

#include "polynomials.hpp"
#include "trace.hpp"

namespace leakage {

class Loop {
public:
    Loop(const Circuit& circuit, const Trace& trace, Polynomials& polynomials, Id first_clock, Id last_clock)
        : circuit_(circuit),
          polynomials_(polynomials),
          trace_(trace),
          first_(first_clock),
          last_(last_clock) {
        for (Id source = 0; source < circuit.sources(); ++source) {
            const Id before = polynomials.of_source(source, trace.values[first_][source]);
            const Id after = polynomials.of_source(source, trace.values[last_][source]);
            if (before != after) counters_[source] = after;
        }
    }

    // The sources whose control state has not come back.
    Ids counters() const {
        Ids sources;
        for (const auto& counter : counters_) sources.push_back(counter.first);
        return sources;
    }

    // The first register's input or output whose formula changes within so many more laps, or `none`.
    Id first_to_change(Id laps) {
        if (counters_.empty()) return none;
        if (counters_.begin()->first < net::first_register) return counters_.begin()->first;
        std::vector<Ids> first_lap;
        for (Id clock = first_; clock < last_; ++clock) {
            polynomials_.evaluate(trace_.values[clock]);
            first_lap.push_back(polynomials_.of_all_nets());
        }
        std::vector<Ids> lap = first_lap;
        find_readers();
        for (size_t step = 0; step < laps * lap.size(); ++step) {
            const Id changed = run_clock(first_lap[step % lap.size()], lap[step % lap.size()]);
            if (changed != none) return changed;
        }
        return none;
    }

private:
    // Only the logic behind the counters can differ from the first lap.
    void find_readers() {
        std::vector<bool> reached(circuit_.nets());
        for (const auto& counter : counters_) reached[counter.first] = true;
        gates_ = registers_ = outputs_ = {};
        for (Id gate = 0; gate < circuit_.gates.size(); ++gate) {
            const auto& inputs = circuit_.gates[gate].inputs;
            if (std::none_of(inputs.begin(), inputs.end(), [&](Id net) { return reached[net]; })) continue;
            reached[circuit_.sources() + gate] = true;
            gates_.push_back(gate);
        }
        for (Id reg = net::first_register; reg < circuit_.sources(); ++reg) {
            if (reached[reg] || reached[input_of(reg)]) registers_.push_back(reg);
        }
        for (const Id output : circuit_.outputs) {
            if (reached[output]) outputs_.push_back(output);
        }
    }

    Id run_clock(const Ids& first_lap, Ids& nets) {
        for (const auto& [reg, value] : counters_) nets[reg] = value;
        for (const Id gate : gates_)
            nets[circuit_.sources() + gate] = polynomials_.of_gate(circuit_.gates[gate], nets);
        for (const Id output : outputs_) {
            if (nets[output] != first_lap[output]) return output;
        }
        const size_t known = counters_.size();
        for (const Id reg : registers_) {
            const Id input = input_of(reg);
            const bool differs = nets[input] != first_lap[input];
            if (differs && std::max(nets[input], first_lap[input]) > net::one) return input;
            if (differs || counters_.count(reg)) counters_[reg] = polynomials_.of_source(reg, nets[input]);
        }
        if (counters_.size() != known) find_readers();
        return none;
    }

    Id input_of(Id reg) const { return circuit_.next[reg - net::first_register]; }

    const Circuit& circuit_;
    Polynomials& polynomials_;
    const Trace& trace_;
    Id first_, last_;
    std::map<Id, Id> counters_;  // Sources, with their polynomials in the coming clock.
    Ids gates_, registers_, outputs_;
};

}  // namespace leakage
