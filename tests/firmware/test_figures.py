"""The published figures are those of today's library, and each target can be missed."""

import pytest
from ascon_hls import Encrypt
from ascon_hls.explore.report import build
from support import ROOT

from benchmarks.subjects import processors
from firmware.rig import BACKENDS, jobs, machine_for
from firmware.rig.script import Script

FOLDER = ROOT / "docs" / "results"


def test_every_back_end_has_every_size():
    found = {(row.backend, row.algorithm, row.bytes) for row in processors.load(FOLDER)}
    names = "Ascon-AEAD128", "Ascon-Hash256"
    assert {(backend, name, size) for backend in BACKENDS for name in names for size in (16, 128, 1536)} <= found


@pytest.mark.parametrize("backend", [backend for backend in BACKENDS if backend not in ("avr", "cortex-m3")])
def test_the_stored_cycles_are_current(backend):
    """The other two have the distribution's compilers, so their counts may differ."""
    script = Script(machine_for(backend))
    script.probe_first()
    [call] = jobs.whole(script, Encrypt(bytes(16), bytes(16), b"", bytes(128))).calls
    script.run()
    stored = processors.find(processors.load(FOLDER), backend, processors.AEAD)
    assert call.cycles == stored.cycles, "run `make results ONLY=processors`"


def test_instructions_are_never_given_as_cycles():
    rows = processors.load(FOLDER)
    assert {row.backend for row in rows if row.instructions} == {"cortex-m3", "rv32"}
    assert {row.backend for row in rows if row.cycles is None} == {"cortex-m3"}


def test_the_docs_show_the_stored_figures():
    text = build.markdown(processors.sections(FOLDER), "results/")
    assert text.strip() in (ROOT / "docs" / "results.md").read_text(), "run `make results ONLY=processors`"


def test_each_target_can_be_missed():
    rows = processors.load(FOLDER)
    for row in rows:
        row.cycles = row.instructions = row.flash_bytes = row.luts = 1_000_000
    assert [target.missed for target in processors.targets(rows)] == [True] * 14
