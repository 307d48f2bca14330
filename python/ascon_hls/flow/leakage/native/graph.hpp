// Every value that a register holds during a run, as a function of earlier values.
#pragma once

#include "lanes.hpp"

namespace leakage {

enum class Kind : uint8_t {
    Public,     // A constant or a function of public values. Never an operand.
    Released,   // The same, but one of those values is an exempt result, which depends on the key.
    Secret,     // A bit of a key or a nonce.
    Random,     // Uniform, and independent of all other leaves.
    Sum,        // The XOR of its operands and of something public.
    Nonlinear,  // Any function of its operands and of something public.
};

// Within a clock. A random bit sorts just before its first use, so nothing that sorts earlier depends on it.
enum class Phase : Id { Factor, Product, Mask, Sum };

constexpr Id order_of(Id clock, Phase phase) { return 4 * (clock + 1) + static_cast<Id>(phase); }
constexpr Id none = ~Id{0};

struct Node {
    Kind kind;
    bool secret;  // A Secret is among its ancestors.
    Id order;     // Above that of its operands.
    Id first_operand, operand_count;
    Id join;  // The set of shares of a public value that it belongs to, or `none`.
};

struct Span {
    const Id *first, *past;
    const Id* begin() const { return first; }
    const Id* end() const { return past; }
};

// Nodes 0 and 1 are the constants.
struct Graph {
    std::vector<Node> nodes{{Kind::Public, false, 0, 0, 0, none}, {Kind::Public, false, 0, 0, 0, none}};
    Ids operand_pool;
    std::vector<Ids> joins;  // Disjoint sets of nodes, each with a public XOR.

    const Node& operator[](Id id) const { return nodes[id]; }
    bool is_public(Id id) const { return nodes[id].kind <= Kind::Released; }

    Span operands(Id id) const {
        const Id* first = operand_pool.data() + nodes[id].first_operand;
        return {first, first + nodes[id].operand_count};
    }

    Id leaf(Kind kind) {
        nodes.push_back({kind, kind == Kind::Secret, kind == Kind::Random ? none : 0, 0, 0, none});
        return static_cast<Id>(nodes.size() - 1);
    }

    Id combine(Kind kind, const Ids& inputs, Id clock) {
        const bool sum = kind == Kind::Sum;
        Node node{kind, false, order_of(clock, sum ? Phase::Sum : Phase::Product), 0, 0, none};
        node.first_operand = static_cast<Id>(operand_pool.size());
        node.operand_count = static_cast<Id>(inputs.size());
        for (const Id id : inputs) {
            Node& input = nodes[id];
            node.secret = node.secret || input.secret;
            if (input.kind == Kind::Random && input.order >= node.order) input.order = node.order - 1;
            operand_pool.push_back(id);
        }
        nodes.push_back(node);
        return static_cast<Id>(nodes.size() - 1);
    }

    void join(const Ids& shares) {
        for (const Id id : shares) {
            if (nodes[id].join != none) return;
        }
        for (const Id id : shares) nodes[id].join = static_cast<Id>(joins.size());
        joins.push_back(shares);
    }
};

}  // namespace leakage
