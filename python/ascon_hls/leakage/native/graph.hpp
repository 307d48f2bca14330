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

// Nodes sort by layer, and by phase within it. A layer is one round of products, however many clocks it
// takes, so all of its masks sort above all of its products. A random bit sorts just before its first use, so
// nothing that sorts earlier depends on it.
enum class Phase : Id { Factor, Product, Mask, Sum };

constexpr Id phases = 4;

constexpr Id order_of(Id layer, Phase phase) { return phases * (layer + 1) + static_cast<Id>(phase); }
constexpr Id none = ~Id{0};

struct Node {
    Kind kind;
    bool secret;  // A Secret is among its ancestors.
    Id order;     // Above that of its operands, or equal with a higher number.
    Id first_operand, operand_count;
    Id join;       // The set of shares of a public value that it belongs to, or `none`.
    Id round = 0;  // The most products on a path from a leaf to it.
};

struct Span {
    const Id *first, *past;
    const Id* begin() const { return first; }
    const Id* end() const { return past; }
};

// Nodes 0 and 1 are the constants.
struct Graph {
    std::vector<Node> nodes = std::vector<Node>(2, {Kind::Public, false, 0, 0, 0, none});
    Ids operand_pool;
    std::vector<Ids> joins;  // Disjoint sets of nodes, each with a public XOR.
    Id layer = 0;

    const Node& operator[](Id id) const { return nodes[id]; }
    bool is_public(Id id) const { return nodes[id].kind <= Kind::Released; }

    // Its layer, counted from one.
    Id level(Id id) const { return nodes[id].order / phases; }

    Span operands(Id id) const {
        const Id* first = operand_pool.data() + nodes[id].first_operand;
        return {first, first + nodes[id].operand_count};
    }

    // What a node is when everything public that was added to it alone is taken away.
    Id without_public_terms(Id id) const {
        while (nodes[id].kind == Kind::Sum && nodes[id].operand_count == 1) id = *operands(id).begin();
        return id;
    }

    Id leaf(Kind kind) {
        nodes.push_back({kind, kind == Kind::Secret, kind == Kind::Random ? none : 0, 0, 0, none});
        return static_cast<Id>(nodes.size() - 1);
    }

    // Starts a new layer if a product of this one could not have `factor` as an operand.
    void make_room_for_product_of(Id factor) {
        if (nodes[factor].kind >= Kind::Sum && nodes[factor].order >= order_of(layer, Phase::Product))
            ++layer;
    }

    Id combine(Kind kind, const Ids& inputs) {
        const bool sum = kind == Kind::Sum;
        for (const Id id : inputs) {
            if (!sum) make_room_for_product_of(id);
        }
        Node node{kind, false, order_of(layer, sum ? Phase::Sum : Phase::Product), 0, 0, none};
        node.first_operand = static_cast<Id>(operand_pool.size());
        node.operand_count = static_cast<Id>(inputs.size());
        for (const Id id : inputs) {
            Node& input = nodes[id];
            node.secret = node.secret || input.secret;
            node.round = std::max(node.round, input.round + !sum);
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
