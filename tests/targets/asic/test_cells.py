"""Each step of the target on a design and a library that are small enough to work out by hand."""

import pytest
from ascon_hls.cli import main
from ascon_hls.targets.asic import breakdown, circuit, energy, library, mapping, timing
from targets.asic import toy_library

REGISTER = """
module hold(input ap_clk, input load, input [3:0] a, input [3:0] b, output [3:0] q);
    reg [3:0] kept = 4'hF;
    always @(posedge ap_clk) if (load) kept <= ~(a & b);
    assign q = kept;
endmodule
"""


def build(folder, liberty=None, verilog=REGISTER):
    (folder / "my cells.lib").write_text(liberty or toy_library.text())
    (folder / "hold.v").write_text(verilog)
    cells = library.load(folder / "my cells.lib")
    mapped = mapping.map_to_cells([folder / "hold.v"], "hold", cells)
    return cells, mapped, circuit.read(mapped, cells, "ap_clk")


def test_area_clock_and_energy_follow_the_library(tmp_path):
    cells, mapped, netlist = build(tmp_path)
    assert (cells.nand.name, netlist.area) == ("not_both", 4 * 10 + 4 * 2 + 8)
    assert breakdown.by_kind(netlist, cells.nand.area) == {
        "flip-flops": {"cells": 4, "ge": 20},
        "other gates": {"cells": 4, "ge": 4},
        "clock gates": {"cells": 1, "ge": 4},
    }
    kept = breakdown.by_register(netlist, cells.nand.area)["kept"]
    assert kept == {"flip_flops": 4, "gated": 4, "flip_flop_ge": 20, "logic_ge": 8}
    # A gate and the setup time. The input's driver has no delay that depends on its load.
    assert timing.analyze(mapped, cells, "ap_clk", timeout=600).mhz == pytest.approx(1e6 / 150, 0.001)

    # At 2 V, each fF takes 2 fJ. A cell's output adds 10 fJ, and 1 fJ for each fF.
    femtojoules = energy.per_change(netlist, cells)
    (gated_clock,), flip_flop = netlist.gated_clocks, netlist.flip_flops[0]
    nets = [netlist.inputs["a"][0], flip_flop.next, flip_flop.state, gated_clock]
    assert list(femtojoules[nets]) == pytest.approx([2, 2 + 11, 4 + 12, 8 + 14])


def test_a_library_without_a_clock_gate_holds_with_logic(tmp_path):
    _, _, netlist = build(tmp_path, toy_library.text(without=["clock_gate"]))
    assert not netlist.gated_clocks and len(netlist.flip_flops) == 4 and netlist.area > 4 * 10 + 4 * 2 + 8


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_library_as_windows_saves_it_is_the_same(tmp_path, encoding):
    (tmp_path / "plain.lib").write_text(toy_library.text())
    (tmp_path / "saved.lib").write_text(toy_library.text(), encoding, newline="\r\n")
    assert library.load(tmp_path / "saved.lib") == library.load(tmp_path / "plain.lib")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is not a Liberty file"),
        (REGISTER, "is not a Liberty file"),
        (toy_library.text()[:1500], "cannot read the Liberty file"),
        (toy_library.text().replace("area : 10", "area : large"), "cannot read the Liberty file"),
        (toy_library.text().replace("(1, pf)", "(1, jar)"), "jar"),
        (toy_library.text(without=["not_both"]), "no two-input NAND gate"),
        (toy_library.text(without=["flop"]), "no flip-flop"),
    ],
    ids=["empty", "verilog", "cut short", "no number", "no unit", "no NAND", "no flip-flop"],
)
def test_a_bad_library_is_refused_with_the_cause(tmp_path, capsys, content, cause):
    (tmp_path / "cells.lib").write_text(content)
    assert main(["synth", "--config", "compact", "--target", "asic", "--liberty", str(tmp_path / "cells.lib")]) == 1
    assert cause in capsys.readouterr().err


def test_a_huge_library_is_refused_unread(tmp_path):
    with (tmp_path / "huge.lib").open("wb") as file:
        file.truncate(library.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="at most 256 MiB"):
        library.load(tmp_path / "huge.lib")


def test_a_front_end_with_rams_is_refused(capsys):
    assert main(["synth", "--config", "packet", "--target", "asic"]) == 1
    assert "RAM macros" in capsys.readouterr().err
