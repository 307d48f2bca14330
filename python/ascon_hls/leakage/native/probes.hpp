// The probes of a trace, what they see at each clock, and the windows in which they see the same.
#pragma once

#include "circuit.hpp"
#include "digests.hpp"
#include "trace.hpp"

namespace leakage {

// A probe on a register's input or on an output sees every register and port in that net's cone. Probes on
// other nets see less, and so does any probe whose cone lies within another, so neither is listed.
struct Probes {
    Ids nets;
    std::vector<Ids> cones;    // Without the sources that are public throughout.
    std::vector<Ids> readers;  // By source: the probes that see it.
    Ids covering;              // By source: the probe that covers its input, or `none`.
    std::vector<Ids> fed;      // By probe: the registers whose inputs it covers.

    Probes(const Circuit& circuit, const Trace& trace)
        : readers(circuit.sources()), covering(circuit.sources(), none) {
        std::vector<Ids> cone_of(circuit.nets());
        for (const Ids& values : trace.values) {
            for (Id source = 0; source < values.size(); ++source) {
                if (cone_of[source].empty() && !trace.graph.is_public(values[source]))
                    cone_of[source] = {source};
            }
        }
        for (Id i = 0; i < circuit.gates.size(); ++i) {
            Ids& cone = cone_of[circuit.sources() + i];
            for (const Id input : circuit.gates[i].inputs)
                cone.insert(cone.end(), cone_of[input].begin(), cone_of[input].end());
            std::sort(cone.begin(), cone.end());
            cone.erase(std::unique(cone.begin(), cone.end()), cone.end());
        }

        std::vector<std::pair<Id, Id>> ends;  // A net, and the register that it feeds.
        ends.reserve(circuit.next.size() + circuit.outputs.size() + circuit.sources());
        for (Id i = 0; i < circuit.next.size(); ++i)
            ends.emplace_back(circuit.next[i], net::first_register + i);
        for (const Id output : circuit.outputs) ends.emplace_back(output, none);
        for (const Id net : unread_nets(circuit)) ends.emplace_back(net, none);
        for (Id source = 0; source < circuit.sources(); ++source) ends.emplace_back(source, none);
        std::stable_sort(ends.begin(), ends.end(),
                         [&](auto a, auto b) { return cone_of[a.first].size() > cone_of[b.first].size(); });
        for (const auto& [end, reg] : ends) {
            if (cone_of[end].empty()) continue;
            const Id probe = add(end, cone_of[end]);
            if (reg == none) continue;
            covering[reg] = probe;
            fed[probe].push_back(reg);
        }
    }

    Id size() const { return static_cast<Id>(nets.size()); }

    // The probes that see something at `clock` that they did not see in the clock before.
    Ids active(const Trace& trace, Id clock) const {
        const Ids &before = trace.values[clock - 1], &now = trace.values[clock];
        std::vector<bool> changed(size());
        for (Id source = 0; source < now.size(); ++source) {
            if (now[source] == before[source] || trace.graph.is_public(now[source])) continue;
            for (const Id probe : readers[source]) changed[probe] = true;
        }
        Ids found;
        for (Id probe = 0; probe < size(); ++probe) {
            if (changed[probe]) found.push_back(probe);
        }
        return found;
    }

    // Appends the nodes in the probe's cone before and after the clock edge: glitches and transitions.
    void observe(const Trace& trace, Id probe, Id clock, Ids& nodes) const {
        const Ids &before = trace.values[clock - 1], &now = trace.values[clock];
        for (const Id source : cones[probe]) {
            if (!trace.graph.is_public(now[source])) nodes.push_back(now[source]);
            if (before[source] != now[source] && !trace.graph.is_public(before[source]))
                nodes.push_back(before[source]);
        }
    }

private:
    // An attribute can keep a gate that nothing reads.
    static Ids unread_nets(const Circuit& circuit) {
        std::vector<bool> read(circuit.nets());
        for (const Gate& gate : circuit.gates) {
            for (const Id input : gate.inputs) read[input] = true;
        }
        for (const Id input : circuit.next) read[input] = true;
        Ids unread;
        for (Id net = circuit.sources(); net < circuit.nets(); ++net) {
            if (!read[net]) unread.push_back(net);
        }
        return unread;
    }

    Id add(Id end, const Ids& cone) {
        for (const Id probe : readers[cone[0]]) {
            if (std::includes(cones[probe].begin(), cones[probe].end(), cone.begin(), cone.end()))
                return probe;
        }
        for (const Id source : cone) readers[source].push_back(size());
        nets.push_back(end);
        cones.push_back(cone);
        fed.emplace_back();
        return size() - 1;
    }
};

// A window is the registers at two successive clocks and the recent part of the graph behind them, with its
// nodes renamed in order of appearance. It follows from the control of the last few rounds. A proof that
// stays within one window holds for every clock that has the same one.
class Windows {
public:
    explicit Windows(const Trace& trace) : trace_(trace), names_(trace.graph.nodes.size(), none) {}

    // The order below which nodes lie outside the window.
    Id horizon(Id clock) const {
        return order_of(std::max(trace_.layers[clock], depth - 1) - (depth - 1), Phase::Factor);
    }

    Digest digest(Id clock) {
        const Graph& graph = trace_.graph;
        const Id oldest = horizon(clock);
        digest_ = {};
        for (const Id at : {clock - 1, clock}) {
            for (const Id node : trace_.values[at]) add(graph.is_public(node) ? none : name(node));
        }
        for (size_t i = 0; i < named_.size(); ++i) {  // NOLINT(modernize-loop-convert): the list grows.
            const Id id = named_[i];
            const Node& node = graph[id];
            const bool recent = node.order >= oldest;
            add(recent ? uint64_t{node.operand_count} << 8 | static_cast<Id>(node.kind) << 1 | node.secret
                       : node.secret);
            if (!recent) continue;
            for (const Id operand : graph.operands(id)) add(name(operand));
        }
        for (const Id id : named_) names_[id] = none;
        named_.clear();
        return digest_;
    }

private:
    static constexpr Id depth = 3;  // In layers. A proof rarely reaches further back.

    Id name(Id node) {
        if (names_[node] == none) {
            names_[node] = static_cast<Id>(named_.size());
            named_.push_back(node);
        }
        return names_[node];
    }

    void add(uint64_t value) { digest_.add(value); }

    const Trace& trace_;
    Ids names_, named_;
    Digest digest_;
};

}  // namespace leakage
