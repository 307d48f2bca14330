"""Every back end gives the right results on its processor. The simulators also catch any access outside a buffer."""

import random

import pytest
from ascon_hls import Decrypt, Encrypt, Hash
from ascon_hls.api import kat
from ascon_hls.spec import firmware
from support import ROOT, expected, needs_shared, vector_files

from firmware import checks
from firmware.rig import jobs, machine_for
from firmware.rig.cortex_m3 import CortexM3
from firmware.rig.cv32e40x import Cv32e40x
from firmware.rig.script import Script, Status

both_ways = pytest.mark.parametrize("pieces", [False, True], ids=["whole", "pieces"])


def test_the_generated_headers_are_current():
    stored = {name: (ROOT / firmware.FOLDER / name).read_text() for name in firmware.texts()}
    assert stored == firmware.texts(), "run `make spec`"


def test_the_known_answers_both_ways(machine):
    cases = [case for row in checks.variants_of(machine) for case in checks.known_cases(row)]
    assert len(cases) == (6 if machine.backend == "mmio" else 19)
    assert checks.wrong(machine, cases, pieces=False) == []


@both_ways
def test_random_jobs(machine, pieces):
    rows = checks.variants_of(machine)
    count = 4 if not checks.is_quick(machine) else 33 if isinstance(machine, Cv32e40x | CortexM3) else 330
    assert checks.wrong(machine, checks.random_cases(rows, count, seed=pieces), pieces=pieces) == []


def test_every_length_of_the_last_block(machine):
    lengths = range(18) if checks.is_quick(machine) else (0, 16, 19)
    rows = [row for row in checks.variants_of(machine) if row.name in ("Ascon-AEAD128", "Ascon-XOF128")]
    assert (
        checks.wrong(machine, [case for row in rows for case in checks.every_length(row, lengths)], pieces=False) == []
    )


@pytest.mark.slow
@both_ways
def test_every_length_of_every_variant(machine, pieces):
    cases = [case for row in checks.variants_of(machine) for case in checks.every_length(row, range(35))]
    assert checks.wrong(machine, cases, pieces=pieces) == []


@pytest.mark.parametrize("backend", ["cortex-m3", "rv32"])
def test_aligned_blocks_which_take_a_path_of_their_own(backend):
    inputs = bytes(range(16)), bytes(range(16, 32)), bytes(range(33))
    sealing = Encrypt(*inputs, bytes(range(34)))
    work = [sealing, Decrypt(*inputs, expected(sealing)), Hash(bytes(range(17)), "Ascon-XOF128", 24)]
    script = Script(machine_for(backend))
    outcomes = [jobs.whole(script, job, in_place=isinstance(job, Decrypt)) for job in work]
    script.run()
    assert [outcome.result() for outcome in outcomes] == [expected(job) for job in work]


def test_every_byte_of_the_tag_counts(machine):
    inputs = bytes(range(16)), bytes(range(16, 32)), b""
    sealed = expected(Encrypt(*inputs, b"x"))
    places = range(1, 17) if checks.is_quick(machine) else (1, 16)
    forged = [(Decrypt(*inputs, sealed[:at] + bytes([sealed[at] ^ 1]) + sealed[at + 1 :]), None) for at in places]
    assert checks.wrong(machine, [*forged, (Decrypt(*inputs, sealed[:15]), None)], pieces=False) == []


def test_a_new_key_may_be_decrypted_over_the_old_one(machine):
    old, new, nonce = bytes(range(16)), bytes(range(16, 32)), bytes(16)
    script = Script(machine)
    key, sealed = script.put(old), script.put(expected(Encrypt(old, nonce, b"", new)))
    call = script.call("ascon_aead128_decrypt", key, sealed, len(sealed), 0, 0, script.put(nonce), key)
    after = script.get(key)
    script.run()
    assert call.status is Status.OK and after.data == new


def test_the_longest_customization_string():
    job = Hash(b"message", "Ascon-CXOF128", 40, bytes(range(256)))
    for backend in ("native", "avr", "cortex-m3", "cvxif", "mmio"):
        assert checks.wrong(machine_for(backend), [(job, expected(job))], pieces=False) == []


def test_cycles_depend_on_no_secret(machine):
    """Nor on where a forged tag differs."""
    script, chance, calls = Script(machine), random.Random(1), []
    jobs.whole(script, Hash(b""))  # The first job after a reset may take longer.
    for at in (0, 15):
        inputs = [chance.randbytes(size) for size in (16, 16, 3)]
        job = Encrypt(*inputs, chance.randbytes(21))
        forged = bytearray(expected(job))
        forged[21 + at] ^= 1
        calls.append([jobs.whole(script, each).calls[0] for each in (job, Decrypt(*inputs, forged))])
    script.run()
    first, second = ([(call.cycles, call.instructions) for call in pair] for pair in calls)
    assert first == second
    if isinstance(machine, CortexM3):
        assert machine.paths[1:3] == machine.paths[3:] and all(machine.paths)


def _official(machine, step):
    names = {row.name for row in checks.variants_of(machine)}
    files = [path for path in vector_files() if "mac" not in path.name and "prf" not in path.name]
    found = [vectors for vectors in map(kat.read, files) if vectors.variant in names]
    assert {vectors.variant for vectors in found} == names
    return [check for vectors in found for case in vectors.cases[::step] for check in case.checks]


@needs_shared()
def test_the_official_vectors_natively():
    machine = machine_for("native")
    assert checks.wrong(machine, _official(machine, 3), pieces=False) == []


@pytest.mark.slow
@needs_shared()
@both_ways
def test_the_official_vectors(machine, pieces):
    cases = _official(machine, 1 if machine is machine_for("native") else 13 if checks.is_quick(machine) else 97)
    if machine is not machine_for("native"):
        cases = [(job, right) for job, right in cases if _size(job) <= 300]
    assert checks.wrong(machine, cases, pieces=pieces) == []


def _size(job):
    if isinstance(job, Hash):
        return len(job.message) + job.hashlength + len(job.customization)
    return len(job.associateddata) + len(job.plaintext if isinstance(job, Encrypt) else job.ciphertext)
