"""Each counted nonce is higher than all before it. ABC proves that by induction, and refutes it on planted faults."""

import re
from importlib import resources
from pathlib import Path

import pytest
from ascon_hls import rtl
from ascon_hls.config import parse
from ascon_hls.targets import synth
from ascon_hls.toolchain import cache, tools
from leakage import designs

MONITOR = Path(__file__).with_name("nonces.sv").read_text()
WATCHED = re.findall(r"\.((?:control|data)_admission_\w+)\(", MONITOR)
FREE = "*_word", "control_intake_*", "control_release_*"
STEPS = 8  # A descriptor takes six clocks.


def abc(config, script, *, promise_only, source_root=None):
    text = f"`define PROMISE_ONLY {int(promise_only)}\n{MONITOR}"
    monitor = cache.entry("properties", [text], lambda folder: (folder / "nonces.sv").write_text(text)) / "nonces.sv"
    commands = [
        "proc -noopt; cd ascon_packet",
        "cutpoint " + " ".join(f"w:{name}" for name in FREE),
        "expose " + " ".join(f"w:{name}" for name in WATCHED),
        f'cd; read_verilog -sv -formal "{monitor}"',
        "hierarchy -check -top nonces; proc; flatten; opt_clean; memory; async2sync; chformal -lower",
        "setundef -undriven -anyseq; opt_expr; opt_clean; dffunmap; techmap; aigmap; opt_clean",
        "write_aiger -zinit model.aig; design -reset",
    ]
    built = synth.yosys([rtl.verilog(parse(config), source_root)], commands).parent
    program = resources.files("pyosys") / "yosys-abc"
    return tools.run("ABC", [program, "-c", f"read model.aig; fold; dc2; {script}"], cwd=built, timeout=900)


@pytest.mark.parametrize(
    "config", ["packet", "packet,algorithms=nist,key_slots=5", pytest.param("packet8", marks=pytest.mark.slow)]
)
def test_counted_nonces_never_repeat(config):
    log = abc(config, f"bmc3 -F {STEPS + 1}; ind -F {STEPS}", promise_only=False)
    assert "No output asserted" in log, "the base case fails"
    assert "Networks are equivalent" in log, "the induction fails"


FAULTS = {
    "a key that lowers the counter": ("admission.hpp", " && data.count_is_higher", ""),
    "a counter that wraps round": ("counter.hpp", "count == ~uint64_t{0}", "count == 1000"),
    "a key that revives a spent counter": ("counter.hpp", "spent || (used", "(used"),
    "a key with no rights that encrypts": (
        "admission.hpp",
        "rights.given_nonces ?",
        "rights.given_nonces || control.slot == 0 ?",
    ),
    "a reset that clears the counter": (
        "admission.hpp",
        "next_control.slot = (control.slot + 1) % cleared_rows;",
        "next_control.slot = (control.slot + 1) % cleared_rows; next.counter = NonceCounter{};",
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_in_the_kernel_repeats_one(name, tmp_path):
    file, *change = FAULTS[name]
    designs.patched_copy(tmp_path, [(f"front/packet/{file}", *change)])
    log = abc("packet,key_slots=2", "bmc3 -F 60", promise_only=True, source_root=tmp_path)
    assert "was asserted in frame" in log
