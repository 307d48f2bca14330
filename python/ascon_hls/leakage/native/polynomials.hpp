// What each net computes in one clock, as a GF(2) polynomial of the registers and ports that are not
// constant.
#pragma once

#include <iterator>
#include <unordered_map>

#include "circuit.hpp"
#include "diagrams.hpp"

namespace leakage {

struct Monomial {
    Ids sources;
    bool opaque;  // Stands for a function of `sources` that is too large to write out.
    // That function: a gate, and the polynomials at its inputs.
    uint64_t truth = 0;
    std::array<Id, gate_inputs> inputs{};
};

struct Polynomial {
    Ids monomials;  // Sorted. Monomial 0 is the constant one.
    Ids linear;     // The sources that are terms by themselves.
    Ids factors;    // The sources of all other terms.
    size_t degree;  // An opaque term counts as the product of its sources.
    bool opaque;    // It has such a term.

    bool is_copy() const { return monomials.size() == 1 && linear.size() == 1; }
};

// Equal polynomials get equal numbers. Numbers 0 and 1 are the constants.
class Polynomials {
public:
    explicit Polynomials(const Circuit& circuit)
        : circuit_(circuit), of_net_(circuit.nets()), last_inputs_(circuit.gates.size(), Inputs{~0u}) {
        intern({});
        intern({monomial({})});
        for (Id source = 0; source < circuit.sources(); ++source)
            variables_.push_back(intern({monomial({source})}));
    }

    // A value of 0 or 1 makes its source that constant. Any other makes it a variable.
    void evaluate(const Ids& values) {
        const Id sources = circuit_.sources();
        for (Id i = 0; i < sources; ++i) of_net_[i] = of_source(i, values[i]);
        for (Id i = 0; i < circuit_.gates.size(); ++i) {
            const Gate& gate = circuit_.gates[i];
            Inputs inputs;
            for (unsigned pin = 0; pin < gate_inputs; ++pin) inputs[pin] = of_net_[gate.inputs[pin]];
            if (inputs == last_inputs_[i]) continue;
            last_inputs_[i] = inputs;
            of_net_[sources + i] = apply(gate.truth, inputs);
        }
    }

    Id of(Id net) { return polynomials_[of_net_[net]].opaque ? written_out(of_net_[net]) : of_net_[net]; }
    const Ids& of_all_nets() const { return of_net_; }
    Id of_source(Id source, Id value) const { return value < 2 ? value : variables_[source]; }

    Id of_gate(const Gate& gate, const Ids& of_net) {
        Inputs inputs;
        for (unsigned pin = 0; pin < gate_inputs; ++pin) inputs[pin] = of_net[gate.inputs[pin]];
        return apply(gate.truth, inputs);
    }

    const Polynomial& operator[](Id id) const { return polynomials_[id]; }

private:
    using Inputs = std::array<Id, gate_inputs>;
    static constexpr size_t largest_product = 1024;

    Id apply(uint64_t truth, const Inputs& inputs) {
        for (unsigned pin = 0; pin < gate_inputs; ++pin) {
            if (inputs[pin] < 2) truth = cofactor(truth, pin, inputs[pin]);
        }
        if (is_constant(truth)) return truth & 1;
        std::array<Id, gate_inputs + 2> key{static_cast<Id>(truth), static_cast<Id>(truth >> 32)};
        for (unsigned pin = 0; pin < gate_inputs; ++pin)
            key[2 + pin] = derivative(truth, pin) ? inputs[pin] : 0;
        const auto [entry, added] = applied_.try_emplace(key);
        if (!added) return entry->second;
        bool too_large = false;
        const Ids terms = expand(truth, inputs, 0, too_large);
        if (!too_large) return entry->second = intern(terms);
        Ids sources;
        for (unsigned pin = 0; pin < gate_inputs; ++pin) {
            const Polynomial& input = polynomials_[key[2 + pin]];
            sources = unite(sources, unite(input.linear, input.factors));
        }
        monomials_.push_back({sources, true, truth, inputs});
        return entry->second = intern({static_cast<Id>(monomials_.size() - 1)});
    }

    // Library cells may build an XOR from several gates, with huge products between them that cancel again.
    Id written_out(Id polynomial) {
        const auto [entry, added] = written_out_.try_emplace(polynomial, polynomial);
        if (!added || attempts_left_ == 0) return entry->second;
        try {
            Drawing drawing;
            Ids terms;
            drawing.diagrams.for_each_term(draw(polynomial, drawing), [&](const Ids& sources) {
                if (terms.size() == largest_product) throw Diagrams::TooLarge{};
                terms.push_back(monomial(sources));
            });
            std::sort(terms.begin(), terms.end());
            return entry->second = intern(terms);
        } catch (const Diagrams::TooLarge&) {
            --attempts_left_;
            return polynomial;
        }
    }

    struct Drawing {
        Diagrams diagrams;
        std::unordered_map<Id, Id> of_polynomial;
    };

    Id draw(Id polynomial, Drawing& drawing) const {
        auto& [diagrams, drawn] = drawing;
        if (const auto found = drawn.find(polynomial); found != drawn.end()) return found->second;
        Id sum = 0;
        for (const Id term : polynomials_[polynomial].monomials) {
            const Monomial& m = monomials_[term];
            Id product = m.opaque ? draw_gate(m.truth, m.inputs, 0, drawing) : 1;
            for (const Id source : m.opaque ? Ids{} : m.sources)
                product = diagrams.multiply(product, diagrams.variable(source));
            sum = diagrams.add(sum, product);
        }
        return drawn[polynomial] = sum;
    }

    Id draw_gate(uint64_t truth, const Inputs& inputs, unsigned pin, Drawing& drawing) const {
        if (is_constant(truth)) return truth & 1;
        const Id base = draw_gate(cofactor(truth, pin, false), inputs, pin + 1, drawing);
        const Id slope = draw_gate(derivative(truth, pin), inputs, pin + 1, drawing);
        if (slope == 0) return base;
        return drawing.diagrams.add(base, drawing.diagrams.multiply(draw(inputs[pin], drawing), slope));
    }

    Ids expand(uint64_t truth, const Inputs& inputs, unsigned pin, bool& too_large) {
        if (is_constant(truth) || too_large) return truth ? Ids{0} : Ids{};
        const Ids base = expand(cofactor(truth, pin, false), inputs, pin + 1, too_large);
        const Ids slope = expand(derivative(truth, pin), inputs, pin + 1, too_large);
        const Ids product = multiply(polynomials_[inputs[pin]].monomials, slope, too_large);
        Ids sum;
        std::set_symmetric_difference(base.begin(), base.end(), product.begin(), product.end(),
                                      std::back_inserter(sum));
        return sum;
    }

    Ids multiply(const Ids& a, const Ids& b, bool& too_large) {
        if (b == Ids{0}) return a;
        too_large = too_large || a.size() * b.size() > largest_product;
        Ids terms, kept;
        for (const Id x : a) {
            for (const Id y : b) {
                too_large = too_large || monomials_[x].opaque || monomials_[y].opaque;
                if (too_large) return {};
                terms.push_back(monomial(unite(monomials_[x].sources, monomials_[y].sources)));
            }
        }
        std::sort(terms.begin(), terms.end());
        for (const Id term : terms) {
            if (!kept.empty() && kept.back() == term) {
                kept.pop_back();
            } else {
                kept.push_back(term);
            }
        }
        return kept;
    }

    static Ids unite(const Ids& a, const Ids& b) {
        Ids both;
        std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
        return both;
    }

    Id monomial(const Ids& sources) {
        const auto [entry, added] = monomial_ids_.try_emplace(sources, static_cast<Id>(monomials_.size()));
        if (added) monomials_.push_back({sources, false});
        return entry->second;
    }

    Id intern(const Ids& terms) {
        const auto [entry, added] = polynomial_ids_.try_emplace(terms, static_cast<Id>(polynomials_.size()));
        if (!added) return entry->second;
        Polynomial polynomial{terms, {}, {}, 0, false};
        for (const Id term : terms) {
            const Monomial& m = monomials_[term];
            Ids& part = m.sources.size() == 1 && !m.opaque ? polynomial.linear : polynomial.factors;
            part.insert(part.end(), m.sources.begin(), m.sources.end());
            polynomial.degree = std::max(polynomial.degree, m.sources.size());
            polynomial.opaque = polynomial.opaque || m.opaque;
        }
        Ids& factors = polynomial.factors;
        std::sort(factors.begin(), factors.end());
        factors.erase(std::unique(factors.begin(), factors.end()), factors.end());
        polynomials_.push_back(std::move(polynomial));
        return entry->second;
    }

    const Circuit& circuit_;
    Ids of_net_, variables_;
    std::vector<Inputs> last_inputs_;
    std::vector<Monomial> monomials_;
    std::vector<Polynomial> polynomials_;
    std::unordered_map<Ids, Id, Hash> monomial_ids_, polynomial_ids_;
    std::unordered_map<std::array<Id, gate_inputs + 2>, Id, Hash> applied_;
    std::unordered_map<Id, Id> written_out_;
    // A failed one is slow, and a design with many formulas that really are huge would take many minutes.
    unsigned attempts_left_ = 64;
};

}  // namespace leakage
