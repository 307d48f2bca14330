"""Real programs on the CV32E40X, while its pipeline stalls, is flushed and is interrupted."""

import itertools
import operator
import random
import struct
from pathlib import Path

import pytest
from firmware import checks
from firmware.rig.cv32e40x import Conditions, Cv32e40x, Wiring
from firmware.rig.machine import Program

HERE = Path(__file__).parent
# In the order of hazards.c.
HAZARDS = (
    "nothing",
    "div",
    "mulh",
    "mcycle",
    "load",
    "split store",
    "branch",
    "ecall",
    "fence.i",
    "illegal",
    "mstatus",
)
UNTOUCHED = 0xDEADBEEF
both_units = pytest.mark.parametrize("backend", ["cvxif", "cvxif-bru"])


def behind(backend, hazards, conditions):
    """The machine, the results of an instruction behind each hazard, and the right ones."""
    chance = random.Random(2)
    operands = [chance.getrandbits(32) for _ in hazards]
    steps = (struct.pack("<BI", HAZARDS.index(name), value) for name, value in zip(hazards, operands, strict=True))
    machine = Cv32e40x(backend, Program((HERE / "hazards.c",)), conditions)
    results = list(struct.unpack(f"<{len(hazards)}I", machine.run(struct.pack("<I", len(hazards)) + b"".join(steps))))
    if backend == "cvxif":
        return machine, results, list(itertools.accumulate(operands, operator.xor))
    return machine, results, [value ^ value >> 10 ^ value >> 17 for value in operands]


@both_units
@pytest.mark.parametrize("hazard", ["ecall", "illegal", "fence.i"])
def test_an_instruction_that_is_killed_takes_effect_only_when_it_runs_again(backend, hazard):
    machine, results, right = behind(backend, [hazard] * 4, Conditions())
    assert results == right and machine.kills == 4


@both_units
@pytest.mark.parametrize("hazard", ["div", "mulh", "mcycle", "load"])
def test_the_core_drops_a_result_unless_the_adapter_has_its_ex_ready(backend, hazard):
    slow = 3 * (hazard == "load")
    _, results, right = behind(backend, [hazard] * 6, Conditions(max_wait_states=slow))
    assert results == right
    _, results, _ = behind(backend, [hazard] * 6, Conditions(max_wait_states=slow, wiring=Wiring.DIRECT))
    assert UNTOUCHED in results


@both_units
@pytest.mark.parametrize("wait_states", [0, 3])
@pytest.mark.parametrize("rounds", [15, pytest.param(300, marks=pytest.mark.slow)])
def test_every_hazard_under_interrupts(backend, wait_states, rounds):
    conditions = Conditions(max_wait_states=wait_states, max_interrupt_gap=200)
    machine, results, right = behind(backend, HAZARDS * rounds, conditions)
    assert results == right and machine.interrupts > 3 * rounds


@both_units
def test_jobs_under_interrupts_and_wait_states(backend):
    machine = Cv32e40x(backend, conditions=Conditions(max_wait_states=2, max_interrupt_gap=120))
    cases = checks.random_cases(checks.variants_of(machine), 44 if backend == "cvxif" else 2)
    assert checks.wrong(machine, cases, pieces=False) == []
    assert machine.interrupts > 50 and machine.kills > 0
