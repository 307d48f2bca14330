// Runs a stimulus with real control and symbolic data, and records the node in every register at every clock.
//
// A concrete simulation runs beside it. Its 512 lanes recognize a value wherever it turns up, so that
// neither random bits nor public results need a register's name. No value is accepted for that alone: its
// formula must also be one in which 512 lanes cannot overlook a rare case.
#pragma once

#include <set>
#include <tuple>

#include "keystream.hpp"
#include "polynomials.hpp"
#include "trace.hpp"

namespace leakage {

// As in stimulus.py.
enum class Role : Id { Constant, Seed, Data, Mask, Masked, Ignored };
// As in generator.py.
enum class Part : Id { State = 1, Buffer = 2, Tap = 4, Output = 8 };
// As in bench.py. Those before Reuse end the trace.
enum class Fault : Id { Handshake, Pin, State, Reuse, Foreign, Unfit, Output, Rare };

struct PublicValue {
    Id reason;
    bool answer;  // The receiver may see it. Others are only exempt from probing.
};

struct Labels {
    Ids roles;  // By variable. A Masked one is a secret plus the Mask variables that follow it.
    Ids jobs;   // The variable with which each job's secrets begin.
    Ids parts;  // By source.
    Ids seeds;  // The variables of each seed in turn.
    std::unordered_map<Lanes, PublicValue, Hash> public_values;  // Normalized.
};

// Where a public value comes from.
struct Lineage {
    // Public to a probe but not to the receiver: from a seed, or from a state that was unmasked.
    bool internal = false;
    bool data = false;  // From anything but a seed.
    bool rare =
        false;    // It may have values that no lane shows, or comes from an input that is to be ignored.
    Id seed = 0;  // The latest one that it depends on, counted from one.

    Lineage& operator|=(const Lineage& other) {
        return *this = {internal || other.internal, data || other.data, rare || other.rare,
                        std::max(seed, other.seed)};
    }
};

class Tracer {
public:
    Tracer(const Circuit& circuit, const Stimulus& stimulus, const Labels& labels, Polynomials& polynomials)
        : circuit_(circuit), stimulus_(stimulus), labels_(labels), polynomials_(polynomials) {}

    Trace run(std::vector<Lanes> variables) && {
        std::vector<Lanes> seeds;
        for (const Id variable : labels_.seeds) seeds.push_back(variables[variable]);
        Simulator simulator(circuit_, stimulus_, std::move(variables));
        const Ids inputs = input_nodes();
        generator_state_ = public_leaf(Kind::Public, {true});
        trace_.inputs.resize(graph_.nodes.size(), {0, 0, none});
        trace_.origins.resize(graph_.nodes.size(), none);
        ++graph_.layer;  // So that all inputs sort below all else.
        Ids next(net::first_register);
        next.insert(next.end(), circuit_.initial.begin(), circuit_.initial.end());
        for (const Drive& drive : stimulus_.clocks) {
            const auto flags = drive.flags();
            std::copy(flags.begin(), flags.end(), next.begin());
            for (Id i = 0; i < net::beat_bits; ++i)
                next[net::beat + i] = inputs[stimulus_.variable(drive, i)];
            trace_.values.push_back(next);
            trace_.layers.push_back(graph_.layer);
            simulator.step(drive);
            polynomials_.evaluate(now());
            check_control();
            check_outputs(simulator);
            if (clock() != 0 && !stimulus_.clocks[clock() - 1].running) exempt_stranded(simulator);
            const Id seeds_before = seeds_loaded_;
            choose_layer();
            for (Id reg = net::first_register; reg < circuit_.sources(); ++reg) {
                const Id input = circuit_.next[reg - net::first_register];
                next[reg] = load(reg, polynomials_.of(input), simulator[input]);
                trace_.origins.resize(graph_.nodes.size(), reg);
            }
            if (seeds_loaded_ != seeds_before)
                keystream_.reseed(&seeds[size_t{seeds_loaded_ - 1} * Keystream::seed_bits]);
            if (!faults_.empty() && *faults_.begin() < Fault::Reuse) break;
        }
        check_uses();
        return std::move(trace_);
    }

private:
    // A product of two is wrong in a quarter of the lanes if it is wrong at all. A round has no longer ones.
    static constexpr size_t round_degree = 2;
    static constexpr size_t generator_degree = 6;  // Trivium has this when it is unrolled 160 times.

    const Ids& now() const { return trace_.values.back(); }
    Id clock() const { return static_cast<Id>(trace_.values.size() - 1); }
    bool is(Id source, Part part) const { return (labels_.parts[source] & static_cast<Id>(part)) != 0; }
    bool in_datapath(Id source) const { return labels_.parts[source] == 0; }

    void fault(Fault kind, Id net, Id when, Id other = 0) {
        if (faults_.insert(kind).second)
            trace_.faults.insert(trace_.faults.end(), {static_cast<Id>(kind), net, when, other});
    }

    Id public_leaf(Kind kind, const Lineage& lineage) {
        const Id node = graph_.leaf(kind);
        lineages_.resize(graph_.nodes.size());
        lineages_[node] = lineage;
        return node;
    }

    Lineage lineage_of_variable(Id variable) const {
        const auto at = std::find(labels_.seeds.begin(), labels_.seeds.end(), variable);
        if (at == labels_.seeds.end()) return {false, true};
        return {true, false, false, static_cast<Id>((at - labels_.seeds.begin()) / Keystream::seed_bits + 1)};
    }

    Ids input_nodes() {
        const auto role = [&](Id variable) { return static_cast<Role>(labels_.roles[variable]); };
        Ids nodes(labels_.roles.size());
        nodes[net::one] = net::one;
        Id job = 0, bit = 0;
        for (Id i = net::one + 1; i < nodes.size(); ++i) {
            if (role(i) == Role::Seed || role(i) == Role::Data)
                nodes[i] = public_leaf(Kind::Public, lineage_of_variable(i));
            if (role(i) == Role::Ignored) nodes[i] = public_leaf(Kind::Public, {false, true, true});
            trace_.inputs.resize(graph_.nodes.size(), {0, 0, none});
            if (role(i) != Role::Masked) continue;

            if (std::binary_search(labels_.jobs.begin(), labels_.jobs.end(), i)) ++job, bit = 0;
            const auto placed = [&](Id node, Id share) {
                trace_.inputs.push_back({job, bit, share});
                return node;
            };
            Ids terms{placed(graph_.leaf(Kind::Secret), none)};
            for (Id mask = i + 1; mask < nodes.size() && role(mask) == Role::Mask; ++mask)
                terms.push_back(nodes[mask] = placed(graph_.leaf(Kind::Random), mask - i));
            nodes[i] = placed(graph_.combine(Kind::Sum, terms), 0);
            ++bit;
        }
        return nodes;
    }

    bool is_public(const Ids& sources) const {
        return std::all_of(sources.begin(), sources.end(), [&](Id s) { return graph_.is_public(now()[s]); });
    }

    // A hidden source counts as internal data.
    Lineage lineage_of(Id source) const {
        const Id node = now()[source];
        return graph_.is_public(node) ? lineages_[node] : Lineage{true, true};
    }

    Lineage lineage_of(const Polynomial& p) const {
        Lineage lineage;
        for (const Ids* sources : {&p.linear, &p.factors}) {
            for (const Id source : *sources) lineage |= lineage_of(source);
        }
        return lineage;
    }

    void check_control() {
        for (unsigned i = 0; i < Circuit::handshake_outputs; ++i) {
            if (polynomials_.of(circuit_.outputs[i]) > net::one)
                fault(Fault::Handshake, circuit_.outputs[i], clock());
        }
        for (const Id pin : circuit_.pins) {
            const Polynomial& p = polynomials_[polynomials_.of(pin)];
            if (!is_public(p.linear) || !is_public(p.factors)) fault(Fault::Pin, pin, clock());
        }
    }

    // The public value that a formula gives, if it is a plain sum. No other formula can release one.
    const PublicValue* released_by(const Polynomial& p, const Lanes& value) const {
        const auto known = labels_.public_values.find(value.normalized());
        return known != labels_.public_values.end() && p.factors.empty() ? &known->second : nullptr;
    }

    // A receiver needs no probes. It reads all outputs in all clocks, whether they are valid or not.
    void check_outputs(const Simulator& simulator) {
        for (const Id output : circuit_.outputs) {
            const Polynomial& p = polynomials_[polynomials_.of(output)];
            if (!lineage_of(p).internal) continue;
            const PublicValue* known = released_by(p, simulator[output]);
            if (!known || !known->answer) fault(Fault::Output, output, clock());
        }
    }

    // Whatever else the generator reads could stop it.
    void check_generator(Id reg, const Polynomial& p) {
        if (p.degree > generator_degree) fault(Fault::Rare, reg, clock());
        for (const Ids* sources : {&p.linear, &p.factors}) {
            for (const Id source : *sources) {
                if (!in_datapath(source)) continue;
                const Lineage lineage = lineage_of(source);
                if (lineage.data) fault(Fault::State, reg, clock(), source);
                if (is(reg, Part::State)) seeds_loaded_ = std::max(seeds_loaded_, lineage.seed);
            }
        }
    }

    // Before any node of this clock is made, so that they all get the same one.
    void choose_layer() {
        for (const Id input : circuit_.next) {
            for (const Id source : polynomials_[polynomials_.of(input)].factors)
                graph_.make_room_for_product_of(now()[source]);
        }
    }

    Id load(Id reg, Id polynomial, const Lanes& value) {
        const Polynomial& p = polynomials_[polynomial];
        if (!in_datapath(reg)) check_generator(reg, p);
        // Only taps read the state, and their values come from the concrete lanes.
        if (is(reg, Part::Tap)) return random_bit(reg, value);
        if (is(reg, Part::State)) return generator_state_;
        if (polynomial <= net::one) return polynomial;
        const auto is_drawn = [&](Id source) { return source != reg && is(source, Part::Output); };
        if (p.is_copy() && !(is_drawn(p.linear[0]) && in_datapath(reg))) return now()[p.linear[0]];

        const Id node = compute(reg, polynomial, value);
        for (const Ids* sources : {&p.linear, &p.factors}) {
            for (const Id source : *sources) {
                if (is_drawn(source) && in_datapath(reg)) uses_.push_back({node, source, clock()});
            }
        }
        return node;
    }

    // A bit of key stream that the generator has not given before is a fresh variable.
    Id random_bit(Id reg, const Lanes& value) {
        if (!value.normalized().any()) return value.get(0);
        const auto [entry, added] = random_.try_emplace(value.normalized());
        if (added) {
            entry->second = {graph_.leaf(Kind::Random), value.get(0)};
            const Keystream::Match match = keystream_.take(value);
            if (match == Keystream::Match::None) fault(Fault::Foreign, reg, clock());
            if (match == Keystream::Match::WarmUp) warm_up_.insert(entry->second.first);
        }
        const auto [node, polarity] = entry->second;
        return polarity == value.get(0) ? node : graph_.combine(Kind::Sum, {node});
    }

    Id compute(Id reg, Id polynomial, const Lanes& value) {
        const Polynomial& p = polynomials_[polynomial];
        bool released = false;
        const auto hidden = [&](const Ids& sources) {
            Ids nodes;
            for (const Id source : sources) {
                released = released || graph_[now()[source]].kind == Kind::Released;
                if (!graph_.is_public(now()[source])) nodes.push_back(now()[source]);
            }
            return nodes;
        };
        Ids terms = hidden(p.linear);
        const Ids factors = hidden(p.factors);
        Lineage lineage = lineage_of(p);
        lineage.rare = lineage.rare || p.degree > round_degree || !value.normalized().any();
        if (lineage.rare && lineage.internal) fault(Fault::Rare, reg, clock());

        const PublicValue* known = released_by(p, value);
        if (known && known->answer) lineage.internal = false;
        if (terms.empty() && factors.empty())
            return public_leaf(released ? Kind::Released : Kind::Public, lineage);
        if (known) {
            exempt(p.linear, known->reason);
            return public_leaf(Kind::Released, lineage);
        }
        if (!factors.empty()) {
            Ids key{polynomial};
            for (const Id source : p.factors) key.push_back(now()[source]);
            const auto [entry, added] = products_.try_emplace(std::move(key));
            if (added) entry->second = graph_.combine(Kind::Nonlinear, factors);
            terms.push_back(entry->second);
        }
        return graph_.combine(Kind::Sum, terms);
    }

    void exempt(Ids sources, Id reason) {
        std::sort(sources.begin(), sources.end());
        Ids shares;
        for (const Id source : sources) {
            if (graph_.is_public(now()[source])) continue;
            shares.push_back(now()[source]);
            trace_.exemptions.insert(trace_.exemptions.end(), {source, clock(), reason});
        }
        if (std::set<Id>(shares.begin(), shares.end()).size() == shares.size()) graph_.join(shares);
    }

    // A reset can leave the shares of a public value in front of a register that then never takes their sum.
    void exempt_stranded(const Simulator& simulator) {
        constexpr size_t most_shares = 6;
        std::vector<std::set<Id>> hidden(circuit_.sources());
        for (Id source = 0; source < circuit_.sources(); ++source) {
            if (!graph_.is_public(now()[source])) hidden[source] = {source};
        }
        for (const Gate& gate : circuit_.gates) {
            std::set<Id> cone;
            for (const Id input : gate.inputs) {
                if (cone.size() <= most_shares) cone.insert(hidden[input].begin(), hidden[input].end());
            }
            hidden.push_back(std::move(cone));
        }
        for (const Id input : circuit_.next) {
            const std::set<Id>& shares = hidden[input];
            if (shares.size() < 2 || shares.size() > most_shares) continue;
            Lanes sum{};
            for (const Id source : shares) sum ^= simulator[source];
            const auto known = labels_.public_values.find(sum.normalized());
            if (known != labels_.public_values.end())
                exempt({shares.begin(), shares.end()}, known->second.reason);
        }
    }

    // Each bit that goes on to mask a secret must leave the generator in one clock and through one register.
    void check_uses() {
        std::vector<bool> masks_secret(graph_.nodes.size());
        for (Id id = static_cast<Id>(graph_.nodes.size()); id-- > 0;) {
            if (!graph_[id].secret && !masks_secret[id]) continue;
            masks_secret[id] = true;
            for (const Id operand : graph_.operands(id)) masks_secret[operand] = true;
        }
        std::unordered_map<Id, std::pair<Id, Id>> first_use;
        for (const auto& [node, source, when] : uses_) {
            if (!masks_secret[node]) continue;
            const Id bit = graph_.without_public_terms(trace_.values[when][source]);
            const auto first = first_use.try_emplace(bit, source, when).first->second;
            if (first != std::pair{source, when}) fault(Fault::Reuse, source, when, first.second);
            const bool mixed = graph_[bit].kind >= Kind::Sum;
            if (mixed || warm_up_.count(bit)) fault(Fault::Unfit, source, when);
        }
        trace_.random_bits = static_cast<Id>(first_use.size());
    }

    const Circuit& circuit_;
    const Stimulus& stimulus_;
    const Labels& labels_;
    Polynomials& polynomials_;
    Trace trace_;
    Graph& graph_ = trace_.graph;
    std::vector<Lineage> lineages_;  // By node.
    Id generator_state_ = 0;         // Stands for any bit of it.
    Id seeds_loaded_ = 0;
    std::unordered_map<Lanes, std::pair<Id, bool>, Hash> random_;
    std::unordered_map<Ids, Id, Hash> products_;
    Keystream keystream_;
    std::set<Id> warm_up_;
    std::set<Fault> faults_;
    std::vector<std::array<Id, 3>>
        uses_;  // The node that was made, the register that gave the bit, the clock.
};

}  // namespace leakage
