// GF(2) polynomials as decision diagrams, in which a product of long sums takes little room.
#pragma once

#include <algorithm>
#include <array>
#include <exception>
#include <unordered_map>
#include <utility>

#include "lanes.hpp"

namespace leakage {

// Diagrams 0 and 1 are the constants. Variables are ordered as they first come up.
class Diagrams {
public:
    struct TooLarge : std::exception {};

    Id variable(Id source) {
        const auto level = std::find(sources_.begin(), sources_.end(), source) - sources_.begin();
        if (static_cast<size_t>(level) == sources_.size()) sources_.push_back(source);
        return node({static_cast<Id>(level + 1), 0, 1});
    }

    Id add(Id a, Id b) {
        if (a > b) std::swap(a, b);
        if (a == 0 || a == b) return a == 0 ? b : 0;
        return remembered(sums_, a, b, [&](const Node& x, const Node& y) -> Node {
            return {x.level, add(x.rest, y.rest), add(x.factor, y.factor)};
        });
    }

    Id multiply(Id a, Id b) {
        if (a > b) std::swap(a, b);
        if (a <= 1 || a == b) return a == 0 ? 0 : b;
        return remembered(products_, a, b, [&](const Node& x, const Node& y) -> Node {
            const Id at_zero = multiply(x.rest, y.rest);
            const Id at_one = multiply(add(x.rest, x.factor), add(y.rest, y.factor));
            return {x.level, at_zero, add(at_zero, at_one)};
        });
    }

    // Calls `take` with the sorted sources of each term.
    template <typename Take>
    void for_each_term(Id diagram, const Take& take, Ids sources = {}) const {
        if (diagram == 1) take(sources);
        if (diagram <= 1) return;
        const Node& top = nodes_[diagram];
        for_each_term(top.rest, take, sources);
        const Id source = sources_[top.level - 1];
        sources.insert(std::lower_bound(sources.begin(), sources.end(), source), source);
        for_each_term(top.factor, take, std::move(sources));
    }

private:
    // rest + variable * factor
    struct Node {
        Id level, rest, factor;
    };
    using Results = std::unordered_map<std::array<Id, 2>, Id, Hash>;
    static constexpr size_t most_results = size_t{1} << 17;

    Id node(const Node& wanted) {
        if (wanted.factor == 0) return wanted.rest;
        const auto [entry, added] =
            ids_.try_emplace({wanted.level, wanted.rest, wanted.factor}, static_cast<Id>(nodes_.size()));
        if (added) nodes_.push_back(wanted);
        return entry->second;
    }

    // `combine` gets both operands split at the same variable.
    template <typename Combine>
    Id remembered(Results& results, Id a, Id b, const Combine& combine) {
        if (const auto found = results.find({a, b}); found != results.end()) return found->second;
        if (results.size() >= most_results) throw TooLarge{};
        const Id level = std::max(nodes_[a].level, nodes_[b].level);
        const auto split = [&](Id id) { return nodes_[id].level == level ? nodes_[id] : Node{level, id, 0}; };
        const Id result = node(combine(split(a), split(b)));
        return results[{a, b}] = result;
    }

    Ids sources_;  // By level, less one.
    std::vector<Node> nodes_{{0, 0, 0}, {0, 1, 0}};
    std::unordered_map<std::array<Id, 3>, Id, Hash> ids_;
    Results sums_, products_;
};

}  // namespace leakage
