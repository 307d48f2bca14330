"""What only the peripheral's back end can meet: another job in the hardware, an error, or no peripheral at all."""

import random
from pathlib import Path

import pytest
from ascon_hls import Encrypt, Hash
from ascon_hls.spec.variants import variant
from ascon_hls.toolchain.tools import ToolError
from support import expected

from firmware import checks
from firmware.rig import jobs, machine_for
from firmware.rig.cv32e40x import MASKS, Conditions, Cv32e40x, with_peripheral
from firmware.rig.machine import RUNNER, Program
from firmware.rig.script import UNWRITTEN, Script, Status

AEAD = "Ascon-AEAD128"
STATUS, READY = 0x04, 1


def test_a_displaced_job_fails_and_leaves_its_successor_alone():
    script = Script(machine_for("mmio"))
    first, second = script.context(), script.context()
    key, lost, digest = script.put(bytes(16)), script.room(9), script.room(32)
    calls = [
        script.call("ascon_aead128_start_encrypt", first, key, key),
        script.call("ascon_hash256_start", second),
        script.call("ascon_encrypt", first, lost, key, 9),
        script.call("ascon_absorb", second, key, 16),
        script.call("ascon_digest", second, digest, 32),
    ]
    readings = script.get(lost), script.get(digest)
    script.run()
    assert [call.status for call in calls] == [Status.OK, Status.OK, Status.PERIPHERAL, Status.OK, Status.OK]
    assert [reading.data for reading in readings] == [UNWRITTEN * 9, expected(Hash(bytes(16)))]


def test_a_wrong_address_is_reported():
    machine = Cv32e40x("mmio")
    machine.peripheral_base = 0x20000  # Memory.
    script = Script(machine)
    outcomes = [jobs.whole(script, job) for job in (Encrypt(bytes(16), bytes(16), b"", b"secret"), Hash(b""))]
    script.run()
    assert all(outcome.calls[0].status is Status.PERIPHERAL for outcome in outcomes)
    assert all(set(outcome.output.data) == set(UNWRITTEN) for outcome in outcomes)


def test_a_job_leaves_no_key_and_no_state_in_the_peripheral():
    machine = machine_for("mmio")
    script, chance, looks = Script(machine), random.Random(0), []
    for job, _ in (case for row in checks.variants_of(machine) for case in checks.known_cases(row)):
        jobs.whole(script, job)
        looks.append(script.call("read_peripheral", STATUS))
        jobs.in_pieces(script, job, chance)
        looks.append(script.call("read_peripheral", STATUS))
    context, key = script.context(), script.put(bytes(16))
    script.call("ascon_aead128_start_encrypt", context, key, key)
    during = script.call("read_peripheral", STATUS)
    script.call("abandon", context)
    looks.append(script.call("read_peripheral", STATUS))
    script.run()
    assert {look.returned for look in looks} == {READY} and during.returned > READY


def with_handler(name, gap):
    digest = ",".join(map(str, expected(Hash(b""))))
    options = f"-DHANDLER={name}", f"-DEMPTY_DIGEST={digest}"
    program = Program((RUNNER, Path(__file__).with_name("handlers.c")), options)
    machine = Cv32e40x("mmio", program, Conditions(max_wait_states=2, max_interrupt_gap=gap))
    return machine, checks.random_cases(checks.variants_of(machine), 16)


def test_an_interrupt_handler_cannot_spoil_the_call_that_it_interrupts():
    machine, cases = with_handler("HASHES", 1500)
    cases = [(job, right) for job, right in cases if getattr(job, "taglength", 16) == 16]
    assert checks.wrong(machine, cases, pieces=False) == [] and machine.interrupts > 30


def test_the_handler_is_told_that_the_peripheral_is_busy():
    machine, cases = with_handler("HASHES_OR_STOPS", 1500)
    with pytest.raises(ToolError, match=f"the cause {Status.BUSY:d}$"):
        checks.wrong(machine, cases, pieces=False)


def test_an_error_in_the_peripheral_gives_no_wrong_output_and_spares_the_next_job():
    machine, cases = with_handler("WRITES_ASTRAY", 2500)
    cases = [(job, right) for job, right in cases * 2 if getattr(job, "taglength", 16) == 16]
    script = Script(machine)
    outcomes = [jobs.whole(script, job) for job, _ in cases]
    script.run()
    failed = [outcome.calls[0].status is Status.PERIPHERAL for outcome in outcomes]
    for (_, right), outcome, has_failed in zip(cases, outcomes, failed, strict=True):
        assert not any(outcome.output.data) if has_failed else outcome.result() == right
    assert not all(failed[failed.index(True) :])


def test_a_build_with_masks_drives_an_unmasked_peripheral_too():
    machine = Cv32e40x("mmio", MASKS)
    assert checks.wrong(machine, checks.known_cases(variant(AEAD)), pieces=False) == []


@pytest.mark.slow
@pytest.mark.parametrize("pieces", [False, True], ids=["whole", "pieces"])
@pytest.mark.parametrize(
    "config", ["mmio-alu,algorithms=nist", "mmio-serial,algorithms=nist", "mmio-ti-serial", "mmio-masked1"]
)
def test_the_other_datapaths(config, pieces):
    masked = "algorithms" not in config
    machine = with_peripheral(config, MASKS if masked else None)
    rows = [variant(AEAD)] if masked else checks.variants_of(machine)
    cases = [case for row in rows for case in checks.known_cases(row)] + checks.random_cases(rows, 8, max_length=20)
    assert checks.wrong(machine, cases, pieces=pieces) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("program", "job"),
    [(None, Encrypt(bytes(16), bytes(16), b"", b"secret")), (MASKS, Hash(b""))],
    ids=["a masked peripheral without masks", "a variant that was not built"],
)
def test_a_peripheral_that_cannot_run_the_job_is_reported(program, job):
    script = Script(with_peripheral("mmio-ti-serial", program))
    outcome = jobs.whole(script, job)
    script.run()
    assert outcome.calls[0].status is Status.PERIPHERAL and set(outcome.output.data) == set(UNWRITTEN)
