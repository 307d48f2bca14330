"""PROLEAD is not run here. Its configuration is played on the netlist by the rules of its parser and simulator."""

import json
import random
import re

import pytest
from ascon_hls.leakage import export, netlist
from leakage import designs

# The keys that are used, with the types that PROLEAD's src/Util/SettingsSchema.cpp requires. It refuses unknown keys.
SCHEMA = {
    "performance": {"max_number_of_threads": str, "minimize_probing_sets": str, "number_of_entries_in_report": int},
    "simulation": {
        **{"groups": list, "input_sequence": list, "number_of_clock_cycles": int},
        **{"number_of_simulations": int, "number_of_simulations_per_step": int},
    },
    "hardware": {"clock_signal_name": str},
    "side_channel_analysis": {"order": int, "transitional_leakage": bool, "clock_cycles": list},
}


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    bench, folder = designs.bench("masked1", luts=True), tmp_path_factory.mktemp("export")
    export.write(bench, folder)
    return bench.netlist, *(json.loads((folder / f"prolead{kind}.json").read_text()) for kind in ("", "-control"))


def inputs_by_clock(settings, shares, draw):
    """A signal keeps its value until it is assigned again, a random one too."""
    ports = {name: [None] * len(nets) for name, nets in netlist.INPUTS.items()}
    for step in settings["simulation"]["input_sequence"]:
        for signal in step["signals"]:
            name, high, low = re.fullmatch(r"(\w+)(?:\[(\d+):(\d+)\])?", signal["name"]).groups("0")
            if group := re.fullmatch(r"group_in(\d)\[(\d+):(\d+)\]", signal["value"]):
                share, top, bottom = map(int, group.groups())
                bits = [shares[share] >> bit & 1 for bit in range(bottom, top + 1)]
            else:
                size, base, digits = re.fullmatch(r"(\d+)'([bh])([0-9a-f$]+)", signal["value"]).groups()
                digits = digits if base == "b" else "".join(f"{int(digit, 16):04b}" for digit in digits)
                bits = [draw.getrandbits(1) if digit == "$" else int(digit) for digit in reversed(digits)]
                assert len(bits) == int(size)
            assert len(bits) == int(high) + 1 - int(low)
            ports[name][int(low) : int(high) + 1] = bits
        assert step["hold_for_cycles"] > 0
        yield from [{name: list(bits) for name, bits in ports.items()}] * step["hold_for_cycles"]


def answers(design, clocks):
    """The clock, counted from 1, and the bytes of each output beat."""
    registers = design.initial
    for clock, ports in enumerate(clocks, 1):
        nets = [0, 1, *[None] * (netlist.FIRST_REGISTER - 2), *registers]
        for name, bits in ports.items():
            for net, bit in zip(netlist.INPUTS[name], bits, strict=True):
                nets[net] = bit
        for inputs, truth in design.gates:
            row = 0
            for net in reversed(inputs):
                row += row + nets[net]
            nets.append(truth >> row & 1)
        registers = [nets[net] for net in design.next]
        if nets[design.outputs[1]]:
            yield clock, sum(nets[net] << bit for bit, net in enumerate(design.outputs[3:131])).to_bytes(16, "little")


def test_the_keys_are_those_of_the_parser(exported):
    for settings in exported[1:]:
        assert {part: {key: type(value) for key, value in keys.items()} for part, keys in settings.items()} == SCHEMA
        simulation = settings["simulation"]
        assert simulation["groups"] == ["256'h" + "$" * 64, "256'h" + "0" * 64]
        assert simulation["number_of_simulations_per_step"] % 64 == 0
        assert simulation["number_of_simulations"] % simulation["number_of_simulations_per_step"] == 0
        first, last = map(int, settings["side_channel_analysis"]["clock_cycles"][0].split("-"))
        assert 0 < first < last <= simulation["number_of_clock_cycles"]


def test_the_stimulus_encrypts_under_the_group_and_stops_before_the_ciphertext(exported, sim):
    design, settings, _ = exported
    draw = random.Random(1)
    secret, mask = draw.randbytes(32), draw.getrandbits(256)
    clocks = list(inputs_by_clock(settings, [int.from_bytes(secret, "little") ^ mask, mask], draw))
    assert len(clocks) == settings["simulation"]["number_of_clock_cycles"]
    _, (when, ciphertext), *_ = answers(design, clocks + [{**clocks[-1], "s_axis_TVALID": [0]}] * 6)
    assert when > len(clocks)
    beats = [sum(bit << i for i, bit in enumerate(ports["s_axis_TDATA"])).to_bytes(16, "little") for ports in clocks]
    key_stream = sim.encrypt(secret[:16], secret[16:], b"", bytes(16))[:16]
    assert bytes(a ^ b for a, b in zip(ciphertext, key_stream, strict=True)) in beats


def test_the_control_differs_in_its_seed_alone(exported):
    real, control = (json.dumps(settings["simulation"]["input_sequence"]) for settings in exported[1:])
    assert real.count("$") == 79
    assert control == real.replace("$", "1")
