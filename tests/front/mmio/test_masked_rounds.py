"""The peripheral with DOM passes the leakage checks, and they catch faults that leave its answers right."""

import re

import pytest
from ascon_hls import leakage
from ascon_hls.leakage import evidence, probing
from ascon_hls.leakage.peripheral import round_based, scenarios
from ascon_hls.leakage.stimulus import Job
from leakage import designs
from support import slow_after_first

MASKED, GUARDS = "mmio-masked1", "mmio-masked1,guards"
DATAPATH, ROUND, COMPARATOR = "datapath/word/dom.hpp", "datapath/word/dom_round.hpp", "masking/word_comparator.hpp"


def decryption(config):
    return scenarios.keyed("a decryption", config, Job("Ascon-AEAD128", True, 0, 5))


def test_both_directions_are_proved_and_a_wipe_leaves_no_secret():
    bench = designs.bench(MASKED)
    scenario = round_based.both_directions(bench.config)
    scenario.wipe()
    scenario.abort()
    scenario.read_interrupts()
    scenario.beats[-1].gap = 20
    found = probing.prove(bench, [scenario], None)
    assert found.passed and all(check.passed for check in bench.checks()), found.detail
    assert bench.residue() == []


# What the failure must mention, and the change.
MUTANTS = {
    "a word's masks beside their cross terms": (
        "data_generator_random",
        (DATAPATH, "guards ? 0 : 11", "guards ? 0 : 19"),
    ),
    "shares that are stored as they come": ("s_apb_PWDATA", (DATAPATH, "work.refreshes ? random : 0", "0")),
    "a third term without a mask": ("data_crossed", (ROUND, "borrowed = masks.x[2]", "borrowed = 0")),
    "a fold onto the gate's own mask": ("data_comparator", (COMPARATOR, ": rotated(own, 3)", ": rotated(own, 1)")),
    "the tag's difference is joined": (
        "data_held",
        (DATAPATH, "work.reveals ? shown | verdict : 0", "work.reveals || command.compare ? shown | verdict : 0"),
    ),
}


@pytest.mark.parametrize("name", slow_after_first(MUTANTS))
def test_the_proof_catches_a_mutant(name):
    mentioned, change = MUTANTS[name]
    bench = designs.bench(MASKED, [change])
    found = probing.prove(bench, [decryption(bench.config)], None)
    assert not found.passed and re.search(rf"at clock \d+ sees .*{mentioned}", found.detail), found.detail
    assert bench.checks()[0].passed


def test_guards_pass_the_rank_test():
    bench = designs.bench(GUARDS)
    found = evidence.rank_test(bench, [decryption(bench.config)])
    assert found.passed and all(check.passed for check in bench.checks()), found.detail


@pytest.mark.slow
def test_the_rank_test_catches_guards_from_their_own_column():
    bench = designs.bench(GUARDS, [(DATAPATH, "x[row], guard_offset)", "x[row], 0)")])
    assert not evidence.rank_test(bench, [decryption(bench.config)]).passed


@pytest.mark.slow
@pytest.mark.parametrize(("config", "method"), [(f"{MASKED},bus=axi-lite", "probing proof"), (GUARDS, "evidence")])
def test_the_whole_check_passes(config, method):
    verdict = leakage.check(config, effort="short")
    assert verdict.passed and method in verdict.method, verdict.summary
    assert all(exemption.registers.startswith("data_held_") for exemption in verdict.exemptions)
