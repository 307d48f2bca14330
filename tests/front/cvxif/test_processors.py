"""The library refuses a processor with a hazard, and each adapter gives right results on a model of them all."""

import random
import subprocess

import pytest
from ascon_hls import Encrypt, Hash
from ascon_hls.toolchain import tools
from firmware import checks
from firmware.rig import jobs
from firmware.rig.cv32e40x import Conditions, Cv32e40x, Wiring, design
from firmware.rig.hazard_model import ALL_HAZARDS, HAZARDS, HazardModel
from firmware.rig.script import UNWRITTEN, Script, Status

pytestmark = pytest.mark.xdist_group("hazard_model")
both_units = pytest.mark.parametrize("backend", ["cvxif", "cvxif-bru"])


def is_refused(machine):
    """Every kind of call has to say so, and to write nothing."""
    script = Script(machine)
    work = Encrypt(bytes(16), bytes(16), b"", b"secret"), Hash(b""), Hash(b"", "Ascon-CXOF128", 8, b"x")
    outcomes = [jobs.whole(script, job) for job in work]
    outcomes += [jobs.in_pieces(script, job, random.Random(0)) for job in work]
    script.run()
    return all(
        outcome.calls[0].status is Status.PROCESSOR
        and outcome.calls[-1].status is not Status.OK
        and (outcome.context or set(outcome.output.data) == set(UNWRITTEN))
        for outcome in outcomes
    )


def wrong(machine):
    rows = checks.variants_of(machine)
    cases = checks.random_cases(rows, 11 if machine.backend == "cvxif" else 1)
    return checks.wrong(machine, cases, pieces=False) + checks.wrong(machine, cases[:4], pieces=True)


@pytest.mark.parametrize("hazard", HAZARDS)
def test_each_hazard_alone_is_refused(hazard):
    assert is_refused(HazardModel("cvxif", None, Conditions(wiring=Wiring.DIRECT, hazards=1 << HAZARDS.index(hazard))))


def test_the_rotation_unit_is_refused_too():
    assert is_refused(HazardModel("cvxif-bru", None, Conditions(wiring=Wiring.DIRECT, hazards=ALL_HAZARDS)))


@both_units
def test_a_cv32e40x_that_drops_results_is_refused(backend):
    assert is_refused(Cv32e40x(backend, None, Conditions(wiring=Wiring.DIRECT)))


@both_units
def test_a_processor_without_hazards_needs_no_adapter(backend):
    assert wrong(HazardModel(backend, None, Conditions(wiring=Wiring.DIRECT))) == []


@both_units
@pytest.mark.parametrize("wiring", [Wiring.ADAPTED, Wiring.CVE2], ids=["cv32e40px", "cve2"])
def test_the_adapters_under_interrupts_and_wait_states(backend, wiring):
    conditions = Conditions(max_wait_states=2, max_interrupt_gap=150, wiring=wiring, hazards=ALL_HAZARDS)
    machine = HazardModel(backend, None, conditions)
    assert wrong(machine) == [] and machine.interrupts > 30
    assert wiring is Wiring.CVE2 or machine.kills > 0


def test_no_adapter_closes_a_combinational_loop():
    options = "--lint-only", "-Wno-fatal", "-Wno-lint", "-Werror-UNOPTFLAT", "--no-timing", "--top-module", "soc"
    command = [tools.program("verilator", "verilator"), *options, *design(HazardModel.processor)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
