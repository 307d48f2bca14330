"""The packet engine's Verilog keeps docs/cores/packet.md, and the scenarios that say so can fail."""

import pytest
from front.packet import simulator
from leakage import designs
from support import slow, slow_after_first

OTHERS = (
    "packet,algorithms=nist,unroll=4,key_slots=5",
    "packet,max_packet=32,key_slots=1,unroll=2",
    "packet,interleave=2,key_slots=256,max_packet=1500",
    "packet,interleave=4,algorithms=nist,max_packet=300",
    "packet8,algorithms=nist",
    "packet8,max_packet=9216",
    "packet8,max_packet=1824,buffer_kib=2",
)


@pytest.mark.parametrize("config", ["packet", "packet8", *slow(OTHERS)])
def test_the_scenarios_pass(config, tmp_path):
    assert simulator.failures(config, tmp_path) == {}


@pytest.mark.slow
@pytest.mark.parametrize("config", ["packet", "packet8"])
def test_the_scenarios_pass_for_every_length_and_every_clock_of_reset(config, tmp_path):
    assert simulator.failures(config, tmp_path, thorough=True) == {}


# The scenario that must notice, what it must say, and the change to hls/ascon/front/packet/.
FAULTS = {
    "plaintext on the wires of an idle port": (
        ("forged_plaintext_reaches_no_wire", "TDATA is not zero"),
        ("sender.hpp", "held.shows ? held.bytes : 0", "held.bytes"),
    ),
    "plaintext released whatever its tag": (
        ("forgeries", "a beat that no packet should give"),
        ("sender.hpp", "verdict == Verdict::Ok", "verdict == Verdict::Ok || verdict == Verdict::BadTag"),
    ),
    "a counter that wraps round": (
        ("counting_slots", "a wrong result"),
        ("counter.hpp", "count == ~uint64_t{0}", "count == 1000"),
    ),
    "a job's key that is not wiped": (
        ("keys_leave_no_copy", "job_keys"),
        ("admission.hpp", "clearing || copies || wipe.enable,", "clearing || copies,"),
    ),
}


@pytest.mark.parametrize("name", slow_after_first(FAULTS))
def test_a_scenario_fails_on_a_fault_in_the_kernel(name, tmp_path):
    (scenario, complaint), (file, *change) = FAULTS[name]
    designs.patched_copy(tmp_path, [(f"front/packet/{file}", *change)])
    assert complaint in simulator.failures("packet", tmp_path / "build", only=scenario, source_root=tmp_path)[scenario]
