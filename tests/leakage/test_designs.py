"""The real designs pass."""

import pytest
from ascon_hls import config, leakage, rtl
from ascon_hls.leakage import checks, evidence, probing, scenarios
from ascon_hls.leakage.stimulus import Job, Reason
from ascon_hls.leakage.stream import Stream
from leakage import designs, foreign
from support import slow

PROOF, EVIDENCE = "probing proof, order 1, all probes of", "rank test and G-test (evidence) on"
PAIRS = "probing proof, order 2, all pairs of probes of"


def assert_passed(*found):
    assert [check for check in found if not check.passed] == []


@pytest.mark.parametrize("configuration", [pytest.param("masked2", marks=pytest.mark.slow), "leveled1"])
def test_the_proof_holds_on_generic_gates(configuration):
    bench = designs.bench(configuration)
    assert_passed(probing.prove(bench, scenarios.short(bench.config), samples=300), *bench.checks())
    reasons = " ".join(exemption.reason for exemption in bench.exemptions())
    assert ("leveled mode" in reasons) == bench.config.leveled


def test_two_messages_in_one_datapath_are_proved():
    bench = designs.bench("masked1,interleave=2")
    scenario = scenarios.both_directions(bench.config, "Ascon-AEAD128")
    outputs = [reason for beat in scenario.beats for reason, _ in beat.public]
    assert outputs.index(Reason.PLAINTEXT) < outputs.index(Reason.TAG), "the two jobs do not overlap"
    assert_passed(probing.prove(bench, [scenario], None), *bench.checks())


@pytest.mark.slow
def test_the_scenarios_show_a_key_that_enters_an_unseeded_ring():
    patch = "front/frames/sequencer.hpp", "if (masked_ring && job.refused)", "if (false)"
    bench = designs.bench("masked1,interleave=2", [patch])
    refused = (scenario for scenario in scenarios.standard(bench.config) if "refused" in scenario.name)
    assert not probing.prove(bench, refused, None).passed


@pytest.mark.parametrize("configuration", ["ti", *slow(["masked1,guards", "leveled1,guards"])])
def test_the_evidence_holds_on_generic_gates(configuration):
    bench = designs.bench(configuration)
    scenario = scenarios.both_directions(bench.config, "Ascon-AEAD128")
    assert_passed(evidence.rank_test(bench, [scenario]), evidence.g_test(bench, scenario, 20_000, 500), *bench.checks())


@pytest.mark.parametrize("configuration", ["masked1", *slow(["leveled1,guards", "ti"])])
def test_no_register_depends_on_a_secret_after_a_reset(configuration):
    bench, job = designs.bench(configuration), Job("Ascon-AEAD128", True, 0, 17)
    for cut, after in ((9, 0), (-4, 9), (-3, 2), (-1, 18), (-1, 30), (-1, 75)):
        scenario = Stream("a reset", bench.config)
        scenario.seed()
        scenario.add(job, cut)
        bench.run(scenario)
        assert bench.residue()
        scenario.reset(after)
        scenario.identify()
        bench.run(scenario)
        assert bench.residue() == []


@pytest.mark.slow
def test_a_full_run_covers_every_pair():
    bench = designs.bench("masked2")
    scenario = Stream("four bytes of a key", bench.config)
    scenario.seed()
    scenario.add(Job("Ascon-AEAD128", False, 0, 0), cut=3)
    scenario.abort()
    assert_passed(probing.prove(bench, [scenario], samples=None))
    assert bench.engine.number("sets") == bench.engine.number("possible_sets") > 10_000


def test_other_names_and_added_registers_change_nothing(tmp_path):
    folder = foreign.write(rtl.verilog("masked1"), tmp_path / "verilog")
    bench = checks.open_bench(designs.gates(*rtl.verilog_files(folder)), config.parse("masked1"))
    assert not any("generator" in name for name in bench.netlist.names)
    scenario = scenarios.both_directions(bench.config, "Ascon-AEAD128")
    assert_passed(probing.prove(bench, [scenario], None), *bench.checks())


def test_a_window_is_proved_once():
    bench = designs.bench("masked1", luts=True)
    proofs = []
    for blocks in (3, 20):
        scenario = Stream("blocks", bench.config)
        scenario.seed()
        scenario.add(Job("Ascon-AEAD128", False, 0, 16 * blocks))
        assert_passed(probing.prove(bench, [scenario], None))
        proofs.append(bench.engine.number("proofs"))
    assert proofs[1] < proofs[0] / 2 < bench.engine.number("probe_clocks") / 10


@pytest.mark.slow
@pytest.mark.parametrize(
    ("configuration", "effort", "method"),
    [
        ("masked1", "standard", PROOF),
        ("masked2", "standard", PAIRS),
        ("masked2,interleave=2", "standard", PAIRS),
        ("masked1,interleave=2", "standard", PROOF),
        ("leveled1", "standard", PROOF),
        ("ti", "standard", EVIDENCE),
        ("masked1,guards", "standard", EVIDENCE),
        ("leveled1,guards", "standard", EVIDENCE),
        ("leveled1,gadget", "standard", PROOF),
        ("masked1,leveled", "short", PROOF),
        ("masked1,algorithms=aead", "short", PROOF),
        ("masked1,partition=8", "short", PROOF),
        ("leveled1,gadget,order=2", "short", "probing proof, order 2, sampled"),
        *((f"masked1,order={order}", "short", f"probing proof, order {order}, sampled") for order in (3, 4, 5)),
    ],
)
def test_the_mapped_netlist_passes(configuration, effort, method):
    verdict = leakage.check(configuration, effort=effort)
    assert verdict.passed, verdict.summary
    assert verdict.method.startswith(method)
    assert ("is not masked" in verdict.method) == ("leveled" in configuration)


@pytest.mark.slow
def test_a_folder_of_foreign_verilog_passes(tmp_path):
    verdict = leakage.check("masked1", foreign.write(rtl.verilog("masked1"), tmp_path / "verilog"), effort="short")
    assert verdict.passed, verdict.summary
    assert "the given Verilog" in verdict.netlist
