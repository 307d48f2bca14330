"""Each step of the target on a design and a library that are small enough to work out by hand."""

import gzip

import pytest
from ascon_hls.cli import main
from ascon_hls.explore.sweep import space
from ascon_hls.targets import given_files
from ascon_hls.targets.asic import breakdown, circuit, energy, liberty_files, library, mapping, timing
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
        (toy_library.text().replace("area : 10", "area : 1e999"), "1e999 is out of range"),
        (toy_library.text().replace("(repeat_)", '("buf[pwd]")'), "'buf[pwd]' may hold only"),
        (toy_library.text().replace("(1, pf)", "(1, jar)"), "jar"),
        (toy_library.text(without=["not_both"]), "no two-input NAND gate"),
        (toy_library.text(without=["flop"]), "no flip-flop"),
    ],
    ids=["empty", "verilog", "cut short", "no number", "endless", "odd name", "no unit", "no NAND", "no flip-flop"],
)
def test_a_bad_library_is_refused_with_the_cause(tmp_path, capsys, content, cause):
    (tmp_path / "cells.lib").write_text(content)
    assert main(["synth", "--config", "compact", "--target", "asic", "--liberty", str(tmp_path / "cells.lib")]) == 1
    assert cause in capsys.readouterr().err


def test_a_library_may_come_gzipped_and_in_several_files(tmp_path):
    clocked = ["flop", "clock_gate"]
    gates = [name for name in toy_library.CELLS if name not in clocked]
    (tmp_path / "gates.lib.gz").write_bytes(gzip.compress(toy_library.text(without=clocked).encode()))
    (tmp_path / "flops.lib").write_text(toy_library.text(without=gates))
    whole, _, expected = build(tmp_path)
    cells = library.load(tmp_path / "flops.lib", tmp_path / "gates.lib.gz")
    assert cells == library.load(tmp_path / "gates.lib.gz", tmp_path / "flops.lib") and cells.cells == whole.cells
    mapped = mapping.map_to_cells([tmp_path / "hold.v"], "hold", cells)
    assert circuit.read(mapped, cells, "ap_clk").area == expected.area
    assert timing.analyze(mapped, cells, "ap_clk", timeout=600).mhz == pytest.approx(1e6 / 150, 0.001)
    with pytest.raises(ValueError, match="flop is there twice"):
        library.load(tmp_path / "flops.lib", tmp_path / "my cells.lib")

    (tmp_path / "space.toml").write_text('target = "asic"\nliberty = ["flops.lib", "gates.lib.gz"]')
    (task,) = space.read(tmp_path / "space.toml").tasks
    assert library.load(*given_files(task.files, "liberty")) == cells


@pytest.mark.parametrize(
    ("mark", "used"),
    [
        ("dont_use : false; is_isolation_cell : false; always_on : false;", True),
        ('dont_use : "FALSE";', True),
        ('dont_use : "TRUE";', False),
        ("is_isolation_cell : true;", False),
        ('always_on : "true";', False),
        ("is_level_shifter : true;", False),
        ('retention_cell : "ret";', False),
    ],
)
def test_marks_are_honoured_by_their_values(tmp_path, mark, used):
    kinds = ("not_both", "flop", "clock_gate")
    marked = "".join(
        toy_library.CELLS[kind].replace(f"({kind}) {{ area :", f"(x_{kind}) {{ {mark} area : 0.5; x :")
        for kind in kinds
    )
    _, _, netlist = build(tmp_path, toy_library.text().removesuffix("}\n") + marked + "}\n")
    assert {each.cell.name for each in netlist.instances} == {"x_" * used + kind for kind in kinds}


def test_a_cells_name_stays_text_in_tcl(tmp_path):
    cells, mapped, _ = build(tmp_path, toy_library.text().replace("(repeat_)", '("buf$x")'))
    assert timing.analyze(mapped, cells, "ap_clk", timeout=600).mhz == pytest.approx(1e6 / 150, 0.001)


def test_a_gzip_file_that_is_cut_or_too_large_is_refused(tmp_path, monkeypatch):
    packed = gzip.compress(toy_library.text().encode())
    (tmp_path / "cells.lib.gz").write_bytes(packed[:-20])
    with pytest.raises(ValueError, match="cannot unpack"):
        library.load(tmp_path / "cells.lib.gz")
    (tmp_path / "cells.lib.gz").write_bytes(packed)
    monkeypatch.setattr(liberty_files, "MAX_BYTES", 2 * len(packed))
    with pytest.raises(ValueError, match="may have at most"):
        library.load(tmp_path / "cells.lib.gz")


def test_a_huge_library_is_refused_unread(tmp_path):
    with (tmp_path / "huge.lib").open("wb") as file:
        file.truncate(liberty_files.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="at most 256 MiB"):
        library.load(tmp_path / "huge.lib")


def test_a_front_end_with_rams_is_refused(capsys):
    assert main(["synth", "--config", "packet", "--target", "asic"]) == 1
    assert "RAM macros" in capsys.readouterr().err
