"""Whole cores in the packaged cells."""

import dataclasses
import json
import re

import pytest
from ascon_hls.cli import main
from ascon_hls.config import parse
from ascon_hls.errors import DeviceError
from ascon_hls.explore import leaks, measure
from ascon_hls.explore.report.study import Study
from ascon_hls.leakage import netlist as leakage_netlist
from ascon_hls.targets.asic import circuit, energy, library, mapping, simulation
from ascon_hls.targets.asic.target import TARGET
from ascon_hls.targets.interface import Design, Request
from ascon_hls.targets.records import Task
from targets.asic import toy_library

pytestmark = pytest.mark.xdist_group("asic")


def gates_of(config):
    design, cells = Design.of(config), library.load()
    return circuit.read(mapping.map_to_cells(design.files, design.top, cells), cells, design.clock)


def synth(capsys, config, *options):
    assert main(["synth", "--config", config, "--target", "asic", *options]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("config", ["compact", "mmio"])
def test_synth_gives_area_clock_and_energy(capsys, config):
    found = json.loads(synth(capsys, config, "--json"))
    made, simulated = found["asic"], found["asic"]["simulation"]
    assert (made["stage"], made["area_unit"]) == ("before layout", "kGE")
    assert made["mhz"] > 0 and made["pj_per_bit"] > 0 and simulated["known_answers"]
    assert simulated["clocks"] == pytest.approx(
        found["clocks"]["variants"]["Ascon-AEAD128"]["message_clocks"]["1536"], 0.01
    )
    registers = made["registers"].values()
    assert sum(register["flip_flops"] for register in registers) == made["flip_flops"]
    assert sum(register["gated"] for register in registers) >= 320 + 128
    assert sum(r["flip_flop_ge"] + r["logic_ge"] for r in registers) == pytest.approx(1000 * made["area"], 0.005)
    assert sum(kind["ge"] for kind in made["kinds"].values()) == pytest.approx(1000 * made["area"], 0.001)
    quick = synth(capsys, config, "--no-clocks")
    assert "before layout" in quick and f"{made['area']:g} kGE" in quick and "pJ/bit" not in quick


def test_a_coprocessor_gets_area_and_clock_and_is_told_why_no_more(capsys):
    printed = synth(capsys, "cvxif-bru")
    assert re.search(r"kGE, .* MHz\n", printed) and "no energy" in printed and "No clocks are counted" in printed


def test_a_sweep_and_its_report_take_the_users_library(tmp_path, capsys):
    (tmp_path / "toy.lib").write_text(toy_library.text())
    (tmp_path / "cells.toml").write_text('target = "asic"\nconfig = ["mmio"]\nliberty = "toy.lib"\n')
    assert main(["sweep", str(tmp_path / "cells.toml"), "-o", str(tmp_path)]) == 0
    assert main(["report", str(tmp_path), "--no-software", "--max-area", "50kGE"]) == 0
    (point,) = Study.read([tmp_path / "results.json"]).points
    (made,) = point.implementations
    assert point.known_answers and (made.part, made.stage) == ("toy", "before layout") and made.pj_per_bit > 0
    assert "--liberty" in capsys.readouterr().out


def test_a_wrong_gate_is_found():
    netlist = gates_of("compact")
    broken = next(f.next for f in netlist.flip_flops if "state_x_2" in netlist.registers[f.state])
    gates = [gate._replace(truth=0) if gate.output == broken else gate for gate in netlist.gates]
    with pytest.raises(DeviceError, match="wrong answer for Ascon-AEAD128"):
        energy.check_known_answers(dataclasses.replace(netlist, gates=gates), parse("compact"))


def test_a_core_that_needs_its_power_up_contents_is_found():
    netlist = gates_of("compact")
    victim = next(f for f in netlist.flip_flops if "state_x_2" in netlist.registers[f.state])
    # Five flip-flops are never clocked, and invert a bit of the state unless all of them are 0.
    *stuck, spoiled = range(netlist.nets, netlist.nets + 6)
    truth = sum((row & 1 ^ (row > 1)) << row for row in range(64))
    others = [f._replace(next=spoiled) if f is victim else f for f in netlist.flip_flops]
    changed = dataclasses.replace(
        netlist,
        gates=[*netlist.gates, circuit.Gate(spoiled, (victim.next, *stuck), truth)],
        flip_flops=[*others, *(circuit.FlipFlop(net, net, circuit.ZERO) for net in stuck)],
        nets=spoiled + 1,
    )
    with pytest.raises(DeviceError, match="from random power-up contents"):
        energy.check_known_answers(changed, parse("compact"))


def test_changes_are_counted_and_a_gated_clock_rests():
    netlist = gates_of("compact")
    with simulation.power_up(netlist, "frames", 0) as (device, counters):
        counters[:], start = 0, device.cycles
        measure.count(device, "Ascon-AEAD128", [256])
        clocks, changes = device.cycles - start, counters.copy()  # Closing takes more clocks.
    assert changes[netlist.clock] == 2 * clocks
    assert 0 < min(changes[[*netlist.gated_clocks]]) < clocks
    state = [f.state for f in netlist.flip_flops if "state_x" in netlist.registers[f.state]]
    assert len(state) == 320 and changes[state].mean() == pytest.approx(clocks / 2, 0.1)


def test_the_leakage_check_reads_every_gate_and_flip_flop():
    netlist = gates_of("compact")
    gates = TARGET.gates(Design.of("compact"), Request(Task(config="compact")))
    read = leakage_netlist.read(gates.path, gates.top)
    assert len(read.registers) == len(netlist.flip_flops)
    assert len(read.gates) == len(netlist.gates) + len(netlist.flip_flops)


def test_a_leak_fails_the_command(monkeypatch, capsys):
    monkeypatch.setattr(TARGET, "sections", lambda design, request: {})
    monkeypatch.setattr(TARGET, "gates", lambda design, request: "the gates")
    monkeypatch.setattr(leaks, "check", lambda _, *asked: leaks.Leakage(passed=False, summary=", ".join(asked)))
    assert main(["synth", "--config", "masked1", "--target", "asic", "--no-clocks", "--leakage", "full"]) == 1
    assert "Leakage check: FAILED: the gates, full" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("config", ["masked1", "ti"])
def test_a_masked_core_passes_its_check_on_the_cells(capsys, config):
    found = json.loads(synth(capsys, config, "--json"))
    assert found["leakage"]["asic"]["passed"] and "NangateOpenCellLibrary" in found["leakage"]["asic"]["method"]
    assert found["asic"]["simulation"]["known_answers"]
