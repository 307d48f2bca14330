"""Faults that wait for something that no simulation brings about, and so have to be caught by their structure.

They are patched into the Verilog, as a tool that builds the ports could make them.
"""

from typing import NamedTuple

import pytest
from ascon_hls import leakage
from ascon_hls.leakage import probing, scenarios
from leakage import designs
from leakage.designs import VERILOG
from support import slow

KEY = [f"data_datapath_secrets_share_{share}_key_word_0" for share in (0, 1)]
TAKEN = "s_axis_TVALID && s_axis_TREADY"
IN_FRAME, IN_JOB = "control_sequencer_slots_0_frame_open", "control_sequencer_slots_0_open"
HEADER = f"{TAKEN} && s_axis_TKEEP[15] && !{IN_FRAME}"
DRAWS = "control_datapath_permutation_multiplying"
ZERO_BLOCK = "data_work_command_absorb && data_work_command_block_word_0 == 0 && &data_work_command_enables"


class Mutant(NamedTuple):
    scenario: str  # A part of its name.
    caught_by: str
    names: str  # What the failure must mention.
    patches: list
    config: str = "masked1"


def added(verilog):
    anchor = "assign m_axis_TKEEP = 16'hffff;"
    return VERILOG, anchor, f"{anchor}\n{verilog}"


def once(condition):
    return added(f"reg fault = 0; always @(posedge ap_clk) if ({condition}) fault <= 1;")


def after_many(event, cleared_by="0", bits=20):
    return added(
        f"""reg [{bits}:0] fault_count = 0; wire fault = fault_count[{bits}];
        always @(posedge ap_clk) fault_count <= {cleared_by} ? 0 : fault_count + ({event} && !fault);"""
    )


def loads(register, instead):
    return VERILOG, f"{register} <=", f"{register} <= {instead}"


NO_MASKS = loads("data_datapath_generator_gates_random_word_0", "fault ? 0 :")


def read_by_the_generator(condition, scenario="both directions"):
    return Mutant(scenario, "randomness", "depends on fault, which is no seed", [once(condition), NO_MASKS])


def on_an_ignored_input(condition):
    return Mutant("both directions", "control", "an ignored input", [once(condition), NO_MASKS])


def counted(scenario, *counter, **size):
    return Mutant(scenario, "loops", "fault_count", [after_many(*counter, **size), NO_MASKS])


def kept(verilog, name):
    return Mutant("both directions", "probing", name, [added(verilog)])


QUICK = {
    "TLAST stops the masks": on_an_ignored_input(f"{TAKEN} && s_axis_TLAST && s_axis_TKEEP[15]"),
    "a sequence number stops the masks": read_by_the_generator("data_work_reply_sequence == 16'h1234"),
    "masks stop after a million draws": counted("job after job", DRAWS, "data_work_command_seed"),
    "masks stop after 2,048 beats of a frame": counted("longest frame", TAKEN, f"!{IN_FRAME}", bits=11),
    "a block of zeros puts the key into the output register": Mutant(
        "both directions",
        "control",
        "rare condition",
        [once(ZERO_BLOCK), loads("m_axis_data", f"fault ? {{{KEY[0]}, {KEY[1]}}} :")],
    ),
    "a register that nothing reads holds the key": kept(
        f"reg [63:0] debug = 0; always @(posedge ap_clk) debug <= {KEY[0]} ^ {KEY[1]};", "debug"
    ),
}
SLOW = {
    "TSTRB stops the masks": on_an_ignored_input(f"{TAKEN} && !s_axis_TSTRB[3] && s_axis_TKEEP[15]"),
    "a reserved bit stops the masks": on_an_ignored_input(f"{HEADER} && s_axis_TDATA[14]"),
    "an abort of four bytes stops the masks": read_by_the_generator(f"{TAKEN} && !s_axis_TKEEP[4]", "an abort"),
    "a value on the idle bus stops the masks": read_by_the_generator(
        "!s_axis_TVALID && s_axis_TDATA[31:0] == 32'hdeadbeef", "waits"
    ),
    "masks stop after many seeds": counted("seed after seed", "data_work_command_seed"),
    "masks stop after many aborts": counted("abort after abort", f"{TAKEN} && !s_axis_TKEEP[15]", "!ap_rst_n"),
    "masks stop after many resets": counted("reset after reset", "!ap_rst_n"),
    "masks stop after many frames of a job": counted("transfer after", HEADER, f"!{IN_JOB}"),
    "masks stop when the sender waits": counted("waits", "1", "s_axis_TVALID"),
    "masks stop when the receiver waits": counted("waits", "1", "m_axis_TREADY"),
    "masks stop at one value of the frame's counter": Mutant(
        "longest frame",
        "loops",
        "later changes the input of data_datapath_generator_gates_random",
        [once(f"{IN_FRAME} && control_sequencer_slots_0_frame_count == 12'h9c3"), NO_MASKS],
    ),
    "masks stop after a reset in a job": Mutant(
        "reset after reset", "probing", "permutation_", [once(f"!ap_rst_n && {IN_JOB}"), NO_MASKS]
    ),
    "masks stop in one state of the generator": Mutant(
        "both directions",
        "control",
        "rare condition",
        [added("wire fault = data_datapath_generator_gates_trivium_0_a_newer[31:0] == 32'hdeadbeef;"), NO_MASKS],
    ),
    "a block of zeros shows the key on the idle bus": Mutant(
        "both directions",
        "control",
        "m_axis_TDATA",
        [
            once(ZERO_BLOCK),
            (VERILOG, "assign m_axis_TDATA =", f"assign m_axis_TDATA = fault ? {{{KEY[0]}, {KEY[1]}}} :"),
        ],
    ),
    "a block of zeros adds the key to the ciphertext's shares": Mutant(
        "both directions",
        "control",
        "rare condition",
        [
            once(ZERO_BLOCK),
            *(loads(f"data_datapath_revealer_held_share_{s}_word_0", f"fault ? {KEY[s]} :") for s in (0, 1)),
        ],
    ),
    "a block of zeros shows the leveled state": Mutant(
        "both directions",
        "control",
        "rare condition",
        [once(ZERO_BLOCK), loads("data_replier_bytes_word_0", "fault ? data_datapath_bulk_substituted_x_4 :")],
        "leveled1",
    ),
    "a wire that is marked for debugging joins the key": kept(
        f'(* MARK_DEBUG = "true" *) wire [63:0] debug = {KEY[0]} ^ {KEY[1]};', "secrets_share_1"
    ),
}


@pytest.mark.parametrize("name", [*QUICK, *slow(SLOW)])
def test_a_hidden_fault_is_caught(name):
    mutant = (QUICK | SLOW)[name]
    bench = designs.bench(mutant.config, mutant.patches)
    scenario = next(each for each in scenarios.short(bench.config) if mutant.scenario in each.name)
    proof = probing.prove(bench, [scenario], None)
    checks = {check.name: check for check in (proof, *bench.checks())}
    assert checks["answers"].passed, "a functional test would have found it"
    assert not checks[mutant.caught_by].passed, checks
    assert mutant.names in checks[mutant.caught_by].detail


@pytest.mark.slow
def test_the_mapping_of_given_verilog_keeps_what_nothing_reads():
    file = designs.verilog("masked1", QUICK["a register that nothing reads holds the key"].patches)
    assert "debug" in leakage.check("masked1", file.parent, effort="short").summary
