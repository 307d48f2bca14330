// A netlist of look-up tables and registers, and its bit-sliced simulation.
#pragma once

#include <algorithm>
#include <array>
#include <map>

#include "lanes.hpp"

namespace leakage {

// Nets are numbered as in netlist.py: constants and ports, then registers, then gates in order of evaluation.
namespace net {
constexpr Id zero = 0, one = 1, running = 2, valid = 3, ready = 4, beat = 5;
constexpr Id data_bits = 128;
constexpr Id beat_bits = 16 + 16 + 1 + data_bits;  // TKEEP, TSTRB, TLAST and TDATA.
constexpr Id first_register = beat + beat_bits;
}  // namespace net

constexpr unsigned gate_inputs = 6;

struct Gate {
    std::array<Id, gate_inputs> inputs;  // Unused ones are net::zero.
    uint64_t truth;
};

// The truth table with one input fixed.
inline uint64_t cofactor(uint64_t truth, unsigned input, bool value) {
    constexpr uint64_t where_zero[] = {0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F,
                                       0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0x00000000FFFFFFFF};
    const uint64_t half = (value ? truth >> (1u << input) : truth) & where_zero[input];
    return half | half << (1u << input);
}

inline uint64_t derivative(uint64_t truth, unsigned input) {
    return cofactor(truth, input, false) ^ cofactor(truth, input, true);
}

inline bool is_constant(uint64_t truth) { return truth == 0 || ~truth == 0; }

// out = ((a ^ invert) & b) ^ c
struct Instruction {
    Id out, a, b, c;
    bool invert;
};

struct Circuit {
    std::vector<Gate> gates;
    Ids next;  // Of each register: the net that it loads in every clock, with enable and reset folded in.
    Ids initial;
    Ids outputs;   // s_axis_TREADY, m_axis_TVALID, m_axis_TLAST, then m_axis_TDATA.
    Ids pins;      // Clock enables and resets.
    Ids physical;  // The nets that exist on the chip.
    std::vector<Instruction> program;
    Ids starts{0};  // Of each gate's instructions.

    static constexpr unsigned handshake_outputs = 3;
    static constexpr Id scratch_slots = 128;

    Id sources() const { return net::first_register + static_cast<Id>(next.size()); }
    Id nets() const { return sources() + static_cast<Id>(gates.size()); }

    void compile() {
        for (Id i = 0; i < gates.size(); ++i) {
            std::map<uint64_t, Id> emitted;
            const Id result = emit(gates[i], gates[i].truth, emitted);
            if (result < nets()) program.push_back({0, net::zero, net::zero, result, false});
            program.back().out = sources() + i;
            starts.push_back(static_cast<Id>(program.size()));
        }
    }

private:
    static unsigned weight(uint64_t truth) {
        unsigned inputs = 0;
        for (unsigned i = 0; i < gate_inputs; ++i) inputs += derivative(truth, i) != 0;
        return inputs * inputs;
    }

    // A Davio expansion, f = f(x = 0) ^ x & df/dx, about the input that leaves the simplest parts.
    Id emit(const Gate& gate, uint64_t truth, std::map<uint64_t, Id>& emitted) {
        if (is_constant(truth)) return truth & 1;
        if (const auto found = emitted.find(truth); found != emitted.end()) return found->second;
        std::pair<unsigned, unsigned> best{~0u, 0};
        for (unsigned choice = 0; choice < 2 * gate_inputs; ++choice) {
            const uint64_t slope = derivative(truth, choice / 2);
            if (slope)
                best =
                    std::min(best, {weight(slope) + weight(cofactor(truth, choice / 2, choice & 1)), choice});
        }
        const unsigned input = best.second / 2;
        const bool invert = best.second & 1;
        const Id base = emit(gate, cofactor(truth, input, invert), emitted);
        const Id slope = emit(gate, derivative(truth, input), emitted);
        if (base == net::zero && slope == net::one && !invert) return gate.inputs[input];
        const Id slot = nets() + static_cast<Id>(emitted.size());
        program.push_back({slot, gate.inputs[input], slope, base, invert});
        return emitted[truth] = slot;
    }
};

// What the ports carry in one clock.
struct Drive {
    Id beat;
    bool valid, ready, running;

    // The nets below net::beat.
    std::array<bool, net::beat> flags() const { return {false, true, running, valid, ready}; }
};

struct Stimulus {
    Ids bits;  // For each beat, the variable on each of its wires.
    std::vector<Drive> clocks;

    Id variable(const Drive& drive, Id bit) const { return bits[drive.beat * net::beat_bits + bit]; }
};

class Simulator {
public:
    Simulator(const Circuit& circuit, const Stimulus& stimulus, std::vector<Lanes> variables)
        : circuit_(circuit),
          stimulus_(stimulus),
          variables_(std::move(variables)),
          values_(circuit.nets() + Circuit::scratch_slots),
          changed_(circuit.nets()) {}

    // One clock. The registers take what the clock before gave them, and the gates settle.
    void step(const Drive& drive) {
        // A register's input is always a gate of its own, so no register overwrites what another loads.
        for (Id i = 0; i < circuit_.next.size(); ++i) {
            const Id reg = net::first_register + i, input = circuit_.next[i];
            changed_[reg] = false;
            if (first_) {
                set(reg, Lanes::all(circuit_.initial[i]));
            } else if (changed_[input]) {
                set(reg, values_[input]);
            }
        }
        for (const Id reg : held_at_zero) values_[reg] = Lanes{};
        const auto flags = drive.flags();
        for (Id i = 0; i < net::beat; ++i) set(i, Lanes::all(flags[i]));
        for (Id i = 0; i < net::beat_bits; ++i) set(net::beat + i, variables_[stimulus_.variable(drive, i)]);
        settle();
        first_ = false;
    }

    // False only if the net is as it was in the clock before.
    bool changed(Id net) const { return changed_[net]; }

    const std::vector<Lanes>& values() const { return values_; }
    const Lanes& operator[](Id net) const { return values_[net]; }

    Ids held_at_zero;

private:
    void set(Id net, const Lanes& value) {
        changed_[net] = first_ || !(values_[net] == value);
        values_[net] = value;
    }

    // Most gates rest in most clocks, so only those with a changed input run.
    void settle() {
        Lanes* const v = values_.data();
        const Lanes inversions[] = {Lanes::all(false), Lanes::all(true)};
        const Id sources = circuit_.sources(), gates = static_cast<Id>(circuit_.gates.size());
        for (Id gate = 0; gate < gates; ++gate) {
            uint16_t stirred = 0;
            for (const Id input : circuit_.gates[gate].inputs) stirred |= changed_[input];
            changed_[sources + gate] = false;
            if (!stirred) continue;
            const Instruction* const last = &circuit_.program[circuit_.starts[gate + 1] - 1];
            for (const Instruction* i = &circuit_.program[circuit_.starts[gate]];; ++i) {
                const Lanes result = ((v[i->a] ^ inversions[i->invert]) & v[i->b]) ^ v[i->c];
                if (i == last) {
                    set(i->out, result);
                    break;
                }
                v[i->out] = result;
            }
        }
    }

    const Circuit& circuit_;
    const Stimulus& stimulus_;
    std::vector<Lanes> variables_, values_;
    std::vector<uint16_t> changed_;  // Not bytes, whose stores could alias everything.
    bool first_ = true;
};

}  // namespace leakage
