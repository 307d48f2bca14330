"""A user's own Verilog, measured by our method and set beside our cores."""

import csv
import json

import pytest
from ascon_hls.cli import main
from ascon_hls.explore.sweep import space
from explore import synthetic

FILES = {
    "a_top.sv": """`include "inc/width.svh"
        module mine(input logic Clk_i, input logic [`WIDTH-1:0] a, b, output logic [`WIDTH-1:0] q);
            logic [`WIDTH-1:0] x;
            part inner(a, b, x);
            always_ff @(posedge Clk_i) q <= (x & q) ^ z_pkg::ONES;
        endmodule""",
    "part.v": "(* keep_hierarchy *) module part(input [7:0] a, b, output [7:0] x); assign x = a ^ b; endmodule",
    "z_pkg.sv": "package z_pkg; localparam logic [7:0] ONES = 8'hff; endpackage",
    "inc/width.svh": "`define WIDTH 8\n",
}
CORE = '[[core]]\nverilog = "my rtl"\ntop = "mine"\nclocks_per_block = 8\n'


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my rtl" / "inc").mkdir(parents=True)
    for name, text in FILES.items():
        (tmp_path / "my rtl" / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    return tmp_path / "my rtl"


def synth(folder, *options):
    return main(["synth", "--verilog", str(folder), "--top", "mine", *options])


def test_synth_counts_it_whole(folder, capsys):
    assert synth(folder, "--clocks-per-block", "8", "--json") == 0
    found = json.loads(capsys.readouterr().out)
    assert [found["area"][key] for key in ("luts", "flip_flops", "levels")] == [16, 8, 2]
    assert found["efficiency"] == {"long": {"bits_per_clock_per_1000_luts": 1000}}
    assert synth(folder, "--clocks-per-block", "8") == 0
    assert "that you stated" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("target", ["ecp5", "asic"])
def test_the_other_targets_find_its_clock(folder, capsys, target):
    assert synth(folder, "--target", target, "--json") == 0
    assert json.loads(capsys.readouterr().out)[target]["mhz"] > 100


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (["--top", "mien"], 1, "did you mean mine?"),
        (["--top", "a; shell"], 1, "unknown top module"),
        (["--config", "fast"], 2, "cannot both be given"),
        (["--route", "--clock", "Clk"], 1, "did you mean Clk_i?"),
    ],
)
def test_a_mistake_is_named(folder, capsys, options, code, message):
    assert synth(folder, *options) == code and message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CORE.replace("clocks_per_block = 8", ""), "core 1: clocks_per_block: Field required"),
        (CORE + CORE, "core 2: another core is called mine"),
        (CORE.replace("my rtl", "nowhere"), "nowhere is not a folder"),
    ],
)
def test_a_mistake_in_a_space_file_is_named(folder, tmp_path, text, message):
    (tmp_path / "space.toml").write_text(text)
    with pytest.raises(space.SpaceError, match=message):
        space.read(tmp_path / "space.toml")


def test_a_sweep_measures_it_and_the_report_marks_it(folder, run_sweep, tmp_path):
    (point,), _ = run_sweep(CORE + 'name = "<b>ours</b> 2"')
    assert point.implementations[0].luts == 16 and point.known_answers is None
    ours = synthetic.save(tmp_path / "ours", [synthetic.point("compact")])
    for sweeps in ([tmp_path / "out"], [tmp_path / "out", ours]):
        assert main(["report", *map(str, sweeps), "--no-software"]) == 0
    report = tmp_path / "out" / "report"
    row, _ = csv.DictReader((report / "tables" / "points.csv").read_text().splitlines())
    assert (row["Configuration"], row["bit/clock per 1000 LUTs"]) == ("<b>ours</b> 2 (your figures)", "1000.0")
    assert "your figures" in (report / "efficiency.svg").read_text()
    assert "<b>ours" not in (report / "report.html").read_text()

    (folder / "inc" / "width.svh").write_text("`define WIDTH 8 // Changed.\n")
    assert "0 from earlier runs" in run_sweep(CORE + 'name = "<b>ours</b> 2"')[1]
