"""Each check catches the faults that it is there for."""

import gc
import re

import pytest
from ascon_hls.leakage import evidence, probing, tvla
from ascon_hls.leakage.stimulus import Job
from ascon_hls.leakage.stream import Stream
from leakage import designs
from leakage.mutants import GUARD_OFFSET_0, MUTANTS
from support import slow


@pytest.fixture(autouse=True)
def no_garbage_collection():
    """It would take half the time of reading a netlist."""
    gc.disable()
    yield
    gc.enable()


def one_job(config, decrypt, message, cut=None):
    scenario = Stream("one job", config)
    scenario.seed()
    scenario.add(Job("Ascon-AEAD128", decrypt, 0, message), cut)
    return scenario


def run(check, bench, traces=20_000):
    """Each check gets as short a run as shows all its mutants."""
    config = bench.config
    if check == "g":
        return evidence.g_test(bench, one_job(config, False, 0, cut=-3), traces, tuples=1000)
    if check == "tvla":
        return tvla.assess(bench, one_job(config, False, 0, cut=-3), traces=2000)[0]
    scenario = one_job(config, False, 0, cut=-3) if config.order == 2 else one_job(config, True, 17)
    if check == "proof":
        return probing.prove(bench, [scenario], samples=None)
    if check == "rank":
        return evidence.rank_test(bench, [scenario])
    bench.run(scenario)
    return next(found for found in bench.checks() if found.name == check)


@pytest.mark.parametrize(("configuration", "checks"), [("masked1", "rank g tvla"), ("masked2", "proof")])
def test_the_same_short_runs_pass_without_a_fault(configuration, checks):
    bench = designs.bench(configuration, luts=configuration == "masked1")
    for check in checks.split():
        found = run(check, bench)
        assert found.passed, found.detail
    assert ("pairs of them at any distance" in found.detail) == (configuration == "masked2")


# Each has a relative that `make test` runs.
SLOW = (
    "unmasking always live",
    "unmasking gated only by AND",
    "terms summed before their register",
    "one mask for all columns",
    "one mask for three pairs of shares",
    "no mask for one pair of shares",
    "the next column's mask in one column for one clock",
    "guard offset 0 in front of chi",
    "guards without a shared rate",
    "threshold unrolled twice",
    "a partial comparison is unmasked",
    "the tree unmasks the verdict on each quarter",
    "the tree feeds a gate its own result",
    "leveled state unmasked before the key addition",
    "gadget multiplexer between domains",
    "the unmasked bulk state on the idle bus",
    "masks that are products of each other",
)
QUICK = [name for name in MUTANTS if name not in SLOW]


@pytest.mark.parametrize("name", [*QUICK, *slow(SLOW)])
def test_a_mutant_is_caught(name):
    mutant = MUTANTS[name]
    bench = designs.bench(mutant.config, mutant.patches)
    for check in mutant.caught_by.split():
        found = run(check, bench, mutant.traces)
        assert not found.passed, f"{found.name} missed it: {found.detail}"
        assert re.search(r"at clock \d+", found.detail), found.detail
        assert check == "tvla" or mutant.names in found.detail, found.detail
    answers = bench.checks()[0]
    assert answers.passed, f"a functional test would have found it: {answers.detail}"


def test_a_guard_offset_within_one_sum_does_not_compile():
    with pytest.raises(Exception, match="guard offset"):
        designs.verilog("masked1,guards", [GUARD_OFFSET_0])


def test_a_patch_ignores_white_space_and_must_apply_once():
    assert designs.patch("a  =\n b+1;", "a = b + 1", "c") == "c;"
    for text in ("a = b + 2", "a=b+1; a=b+1"):
        with pytest.raises(AssertionError, match="exactly once"):
            designs.patch(text, "a = b + 1", "c")
