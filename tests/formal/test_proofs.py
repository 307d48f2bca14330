"""Every preset keeps the promises in its front end's properties file, and each proof fails on a planted fault."""

import pytest
from ascon_hls.config import parse
from ascon_hls.spec.fronts import FRONTS
from formal import prover
from leakage import designs

# The one bus that no preset has.
AXI_LITE = "mmio,bus=axi-lite,algorithms=nist"
PRESETS = [*(preset for front in FRONTS.values() for preset in front.presets), AXI_LITE]
FIRST_PRESETS = [*(next(iter(front.presets)) for front in FRONTS.values()), AXI_LITE]


def cases(presets, slow=()):
    """A preset's proofs share one model, so they stay on one worker."""
    return [
        pytest.param(
            preset, label, marks=[pytest.mark.xdist_group(f"proofs-{preset}")] + [pytest.mark.slow] * (preset in slow)
        )
        for preset in presets
        for label in prover.labels(parse(preset))
    ]


@pytest.mark.parametrize("front", FRONTS)
def test_a_front_end_has_properties(front):
    assert prover.labels(parse(next(iter(FRONTS[front].presets)))), (
        f"write tests/formal/{front}.sv: see docs/internals/verification.md"
    )


@pytest.mark.parametrize(("preset", "label"), cases(PRESETS, slow=("leveled1", "packet8", "eth25", "eth100")))
def test_a_property_holds(preset, label):
    assert prover.holds(parse(preset), label)


@pytest.mark.parametrize(("preset", "label"), cases(FIRST_PRESETS, slow=("eth1",)))
def test_a_proof_fails_on_the_fault_that_is_planted_for_it(preset, label):
    assert not prover.holds(parse(preset), label, fault=label)


KERNEL_FAULTS = {
    "a permutation that never ends": (
        "tiny",
        "takes_input",
        "datapath/block/passes.hpp",
        "(rounds_left - 1) & 15",
        "rounds_left",
    ),
    "a pass that never ends": (
        "tiny",
        "takes_input",
        "datapath/block/passes.hpp",
        "(slice + 1) % Slices",
        "(slice + 1) % (Slices / 2)",
    ),
    "an abort without TLAST": (
        "compact",
        "answers_abort",
        "front/frames/sequencer.hpp",
        "work.reply.status = work.reply.last = true;",
        "work.reply.status = true;",
    ),
    "a response that does not wait for READY": (
        AXI_LITE,
        "answers_only_requests",
        "front/mmio/axi_lite.hpp",
        "!bus.responding || taken",
        "true",
    ),
    "an answer on APB that lasts two clocks": (
        "mmio",
        "answers_only_requests",
        "front/mmio/peripheral.hpp",
        "next.reply = refuses ?",
        "next.reply = c.reply == Reply::Refused ? Reply::Done : refuses ?",
    ),
}


@pytest.mark.parametrize("name", KERNEL_FAULTS)
def test_a_proof_fails_on_a_fault_in_the_kernel(name, tmp_path):
    preset, label, *patch = KERNEL_FAULTS[name]
    designs.patched_copy(tmp_path, [patch])
    assert not prover.holds(parse(preset), label, source_root=tmp_path)
