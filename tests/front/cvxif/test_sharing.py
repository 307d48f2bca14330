"""Interrupt handlers and tasks use the library at any moment, and no result is wrong."""

from pathlib import Path

import pytest
from ascon_hls import Hash
from firmware import checks
from firmware.rig.cv32e40x import Conditions, Cv32e40x
from firmware.rig.machine import RUNNER, Program
from support import expected

HERE = Path(__file__).parent
DIGESTS = tuple(
    f"-D{name}_DIGEST={','.join(map(str, expected(Hash(message))))}"
    for name, message in (("EMPTY", b""), ("ZEROS", bytes(64)))
)


@pytest.mark.parametrize(("saves", "pieces"), [(False, False), (False, True), (True, False)])
def test_an_interrupt_handler_hashes_in_the_middle_of_a_call(saves, pieces):
    program = Program((RUNNER, HERE / "other_task.c"), (f"-DSAVES={saves:d}", *DIGESTS))
    machine = Cv32e40x("cvxif", program, Conditions(max_interrupt_gap=700))
    cases = checks.random_cases(checks.variants_of(machine), 11)
    assert checks.wrong(machine, cases, pieces=pieces) == [] and machine.interrupts > 30


def two_tasks(backend, *options):
    """For each task, its digests that were right, wrong and refused."""
    program = Program((HERE / "two_tasks.c",), (*DIGESTS, *options))
    counts = Cv32e40x(backend, program, Conditions(max_interrupt_gap=400)).run(b"")
    return counts[:3], counts[3:]


def test_two_tasks_share_the_coprocessor():
    assert all(right > 30 and not wrong and not refused for right, wrong, refused in two_tasks("cvxif"))


def test_a_task_is_told_that_another_has_the_peripheral():
    assert all(right > 30 and not wrong and refused for right, wrong, refused in two_tasks("mmio"))


@pytest.mark.slow
def test_these_tasks_would_spoil_each_other_if_the_library_could_not_hold_off_interrupts():
    assert any(wrong for _, wrong, _ in two_tasks("cvxif", "-DASCON_UNPRIVILEGED"))
