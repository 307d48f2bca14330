"""The peripheral's Verilog keeps docs/cores/mmio.md on both buses, and the scenarios that say so can fail."""

import pytest
from ascon_hls.spec.fronts import MMIO
from leakage import designs
from support import icarus, slow

APB, AXI_LITE = "mmio,algorithms=nist", "mmio,algorithms=nist,bus=axi-lite"


def failures(config, folder, **options):
    return icarus.failures(config, folder, "front.mmio.scenarios", {"MMIO_CONFIG": config}, **options)


@pytest.mark.parametrize("config", [APB, AXI_LITE, *slow([*MMIO.presets, "mmio-masked1,guards,bus=axi-lite"])])
def test_the_scenarios_pass(config, tmp_path):
    assert failures(config, tmp_path) == {}


@pytest.mark.parametrize(
    ("config", "scenario"),
    [
        ("mmio-ti-serial", "stuck_randomness_stops_the_core"),
        ("mmio-masked1", "a_kept_key_gets_new_shares_in_every_job"),
    ],
)
def test_a_masked_core_minds_its_masks(config, scenario, tmp_path):
    assert failures(config, tmp_path, only=scenario) == {}


# The scenario that must notice, what it must say, and the change to hls/ascon/front/mmio/.
FAULTS = {
    "a response that does not wait for READY": (
        ("every_length_both_ways", ""),
        ("axi_lite.hpp", "!bus.responding || taken", "true"),
    ),
    "strobes that are ignored": (
        ("writes_of_less_than_a_word", "is taken"),
        ("registers.hpp", "a.strobes == whole_word", "a.strobes != 0"),
    ),
    "a wipe that keeps the key": (
        ("a_wipe_leaves_nothing", "leaves data"),
        ("peripheral.hpp", "!(stops && (a.data & control_wipe) != 0)", "true"),
    ),
    "no interrupt for an error": (
        ("every_misuse", "no interrupt"),
        ("peripheral.hpp", "(c.interrupts & interrupts_error) != 0", "false"),
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_scenario_fails_on_a_fault_in_the_kernel(name, tmp_path):
    (scenario, complaint), (file, *change) = FAULTS[name]
    designs.patched_copy(tmp_path, [(f"front/mmio/{file}", *change)])
    assert complaint in failures(AXI_LITE, tmp_path / "build", only=scenario, source_root=tmp_path)[scenario]
