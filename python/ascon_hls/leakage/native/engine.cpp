// The calls that engine.py makes. Arguments and results are named arrays of 32-bit words.
#include <cstring>
#include <memory>
#include <string>

#include "loops.hpp"
#include "master.hpp"
#include "pairs.hpp"
#include "proof.hpp"
#include "statistics.hpp"
#include "tracer.hpp"

namespace leakage {
namespace {

class Engine {
public:
    std::map<std::string, Ids> arrays;

    void call(const std::string& name) {
        static const std::map<std::string, void (Engine::*)()> calls = {{"load", &Engine::load},
                                                                        {"drive", &Engine::drive},
                                                                        {"trace", &Engine::trace},
                                                                        {"loop", &Engine::loop},
                                                                        {"prove", &Engine::prove},
                                                                        {"prove_pairs", &Engine::prove_pairs},
                                                                        {"rank", &Engine::rank},
                                                                        {"toggles", &Engine::toggles},
                                                                        {"tuples", &Engine::tuples},
                                                                        {"count", &Engine::count},
                                                                        {"histograms", &Engine::histograms}};
        (this->*calls.at(name))();
    }

private:
    Id number(const char* name) const { return arrays.at(name).at(0); }

    void put(const char* name, double value) {
        arrays[name].resize(2);
        std::memcpy(arrays[name].data(), &value, sizeof value);
    }

    std::vector<Lanes> lanes(const char* name, size_t part = 0, size_t parts = 1) const {
        const Ids& words = arrays.at(name);
        const size_t size = words.size() / parts;
        std::vector<Lanes> values(size * sizeof(Id) / sizeof(Lanes));
        if (size) std::memcpy(values.data(), words.data() + part * size, size * sizeof(Id));
        return values;
    }

    void load() {
        const Ids& rows = arrays.at("gates");
        for (const Id* row = rows.data(); row != rows.data() + rows.size(); row += gate_inputs + 2) {
            circuit_.gates.push_back(
                {{row[0], row[1], row[2], row[3], row[4], row[5]}, row[6] | uint64_t{row[7]} << 32});
        }
        circuit_.next = arrays.at("next");
        circuit_.initial = arrays.at("initial");
        circuit_.outputs = arrays.at("outputs");
        circuit_.pins = arrays.at("pins");
        circuit_.physical = arrays.at("physical");
        circuit_.compile();
        polynomials_ = std::make_unique<Polynomials>(circuit_);
    }

    // Offers the beats, each after its gap, until the answers have come. Later calls repeat these clocks.
    void drive() {
        stimulus_ = {arrays.at("bits"), {}};
        Master master({arrays.at("gaps"), arrays.at("stalls"), arrays.at("resets"), arrays.at("answered"),
                       arrays.at("ready"), number("noisy") != 0, number("patience")});
        Simulator simulator(circuit_, stimulus_, lanes("variables"));
        Ids& answers = arrays["answers"] = {};
        Ids& varies = arrays["varies"] = Ids(circuit_.sources());
        while (master.goes_on()) {
            simulator.step(stimulus_.clocks.emplace_back(master.drive()));
            if (master.clock(simulator[circuit_.outputs[0]].get(0), simulator[circuit_.outputs[1]].get(0))) {
                for (Id i = 0; i < net::data_bits; ++i) {
                    const Lanes& bit = simulator[circuit_.outputs[Circuit::handshake_outputs + i]];
                    answers.resize(answers.size() + sizeof bit / sizeof(Id));
                    std::memcpy(&answers[answers.size() - sizeof bit / sizeof(Id)], &bit, sizeof bit);
                }
            }
            if (number("watch")) note_variation(simulator, varies);
        }
        arrays["taken"] = master.taken;
        arrays["answered"] = master.answered;
        arrays["finished"] = {master.has_all_answers() && master.taken.size() == arrays.at("gaps").size()};
    }

    // Bit h of an entry says that the source has differed between the lanes of half h.
    static void note_variation(const Simulator& simulator, Ids& varies) {
        for (Id source = 0; source < varies.size(); ++source) {
            const Lanes& value = simulator[source];
            for (unsigned w = 0; w < lane_words; ++w) {
                const unsigned half = w / (lane_words / 2);
                if (value.word[w] != 0 - uint64_t{value.get(half * lane_count / 2)})
                    varies[source] |= 1u << half;
            }
        }
    }

    void trace() {
        Labels labels{arrays.at("roles"), arrays["jobs"], arrays.at("parts"), arrays["seeds"], {}};
        const std::vector<Lanes> values = lanes("public");
        for (size_t i = 0; i < values.size(); ++i) {
            if (!values[i].normalized().any()) continue;
            const Id reason = arrays.at("reasons")[i];
            labels.public_values.emplace(values[i].normalized(),
                                         PublicValue{reason, arrays.at("are_answers").at(reason) != 0});
        }
        toggles_.reset();
        trace_ = Trace{};
        trace_ = Tracer(circuit_, stimulus_, labels, *polynomials_).run(lanes("variables"));
        probes_ = std::make_unique<Probes>(circuit_, trace_);
        Id widest = 0;
        for (const Ids& cone : probes_->cones) widest = std::max(widest, static_cast<Id>(cone.size()));
        arrays["exemptions"] = trace_.exemptions;
        arrays["faults"] = trace_.faults;
        arrays["sizes"] = {static_cast<Id>(trace_.values.size()), probes_->size(), widest,
                           trace_.random_bits};
        Ids& residue = arrays["residue"] = {};
        for (Id reg = net::first_register; reg < circuit_.sources(); ++reg) {
            if (trace_.graph[trace_.values.back()[reg]].secret) residue.push_back(reg);
        }
    }

    void loop() {
        Loop loop(circuit_, trace_, *polynomials_, number("first"), number("last"));
        const Id changed = loop.first_to_change(number("laps"));
        arrays["changed"] = changed == none ? Ids{} : Ids{changed};
        arrays["counters"] = loop.counters();
    }

    void prove() {
        const ProofOptions options{number("order"), number("samples"), number("span")};
        const ProofResult result = Proof(trace_, *probes_, options, proved_).run();
        put("probe_clocks", static_cast<double>(result.probe_clocks));
        put("proofs", static_cast<double>(result.proofs));
        put("sets", static_cast<double>(result.sets));
        put("distant_sets", static_cast<double>(result.distant_sets));
        put("possible_sets", result.possible_sets);
        put("windows", static_cast<double>(proved_.size()));
        report(result.failure);
    }

    void prove_pairs() {
        const PairResult result =
            PairProof(trace_, *probes_, guess_shares(trace_), arrays.at("seats"), shapes_).run();
        const double probes = static_cast<double>(result.probe_clocks);
        put("probe_clocks", probes);
        put("sets", probes * (probes - 1) / 2);
        put("possible_sets", probes * (probes - 1) / 2);
        put("listed", static_cast<double>(result.listed));
        put("proofs", static_cast<double>(result.single_proofs));
        put("pair_proofs", static_cast<double>(result.pair_proofs));
        report(result.failure);
    }

    // `failure` has rows of net and clock. "seen" gets rows of such a row's number and a source.
    void report(const Ids& failure) {
        arrays["failure"] = failure;
        Ids& seen = arrays["seen"] = {};
        for (size_t row = 0; row < failure.size(); row += 2) {
            const Id clock = failure[row + 1];
            const auto probe = std::find(probes_->nets.begin(), probes_->nets.end(), failure[row]);
            for (const Id source : probes_->cones[probe - probes_->nets.begin()]) {
                const bool hidden = !trace_.graph.is_public(trace_.values[clock][source]) ||
                                    !trace_.graph.is_public(trace_.values[clock - 1][source]);
                if (hidden) seen.insert(seen.end(), {static_cast<Id>(row / 2), source});
            }
        }
    }

    // Stops at the first probe whose bits span less with a fixed secret than with a random one.
    void rank() {
        std::vector<Recorder> fixed, random;
        for (Id i = 0, batches = number("batches"); i < batches; ++i) {
            fixed.push_back({{circuit_, stimulus_, lanes("fixed", i, batches)}, {}});
            random.push_back({{circuit_, stimulus_, lanes("random", i, batches)}, {}});
        }
        Windows windows(trace_);
        Ids& failure = arrays["failure"] = {};
        Id& tests = (arrays["tests"] = {0})[0];
        for (Id clock = 0; clock < trace_.values.size(); ++clock) {
            for (auto* group : {&fixed, &random}) {
                for (Recorder& recorder : *group) recorder.step(stimulus_.clocks[clock], circuit_.sources());
            }
            const Ids active = clock ? probes_->active(trace_, clock) : Ids{};
            if (active.empty() || (!ranked_.insert(windows.digest(clock)).second && !number("every_clock")))
                continue;
            for (const Id probe : active) {
                const std::vector<Bit> bits = observed_bits(trace_, probes_->cones[probe], clock);
                tests += !bits.empty();
                const Id low = affine_rank(fixed, bits),
                         high = low == bits.size() ? low : affine_rank(random, bits);
                if (low == high) continue;
                failure = {probes_->nets[probe], clock, low, high};
                for (const Bit& bit : bits) failure.push_back(bit.source);
                return;
            }
        }
    }

    void toggles() {
        if (!toggles_) toggles_ = std::make_unique<Toggles>(circuit_, trace_);
        Simulator simulator(circuit_, stimulus_, lanes("variables"));
        simulator.held_at_zero = arrays.at("held_at_zero");
        arrays["counts"] = toggles_->count(simulator, stimulus_);
    }

    void tuples() { histograms_ = draw_tuples(trace_, *probes_, number("count"), number("size")); }

    void count() {
        Recorder recorder{{circuit_, stimulus_, lanes("variables")}, {}};
        Id clocks = 0;
        for (Histogram& histogram : histograms_) {
            while (clocks <= histogram.clock) recorder.step(stimulus_.clocks[clocks++], circuit_.sources());
            histogram.add(recorder);
        }
    }

    // For each tuple: its net, clock and size, its sources, then the counts of both groups.
    void histograms() {
        Ids& out = arrays["histograms"] = {};
        for (const Histogram& histogram : histograms_) {
            out.insert(out.end(), {histogram.net, histogram.clock, static_cast<Id>(histogram.bits.size())});
            for (const Bit& bit : histogram.bits) out.push_back(bit.source);
            out.insert(out.end(), histogram.counts.begin(), histogram.counts.end());
        }
        histograms_.clear();
    }

    Circuit circuit_;
    std::unique_ptr<Polynomials> polynomials_;
    Stimulus stimulus_;
    Trace trace_;
    std::unique_ptr<Probes> probes_;
    std::unique_ptr<Toggles> toggles_;
    ProvedWindows proved_;
    ProvedShapes shapes_;
    std::set<Digest> ranked_;
    std::vector<Histogram> histograms_;
};

}  // namespace
}  // namespace leakage

using leakage::Engine;

extern "C" {

void* leakage_open() { return new Engine; }
void leakage_close(void* engine) { delete static_cast<Engine*>(engine); }

void leakage_put(void* engine, const char* name, const uint32_t* words, size_t count) {
    static_cast<Engine*>(engine)->arrays[name].assign(words, words + count);
}

const uint32_t* leakage_get(void* engine, const char* name, size_t* count) {
    const leakage::Ids& words = static_cast<Engine*>(engine)->arrays[name];
    *count = words.size();
    return words.data();
}

// Returns 0, 1 if memory ran out, or 2 for any other failure.
int leakage_call(void* engine, const char* name) {
    try {
        static_cast<Engine*>(engine)->call(name);
        return 0;
    } catch (const std::bad_alloc&) {
        return 1;
    } catch (const std::exception&) {
        return 2;
    }
}
}
