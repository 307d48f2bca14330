"""The Verilog as an engineer gets it: its header, comments, names and registers."""

import importlib.metadata
import json
import re
import shutil

import pytest
from ascon_hls import config, rtl
from ascon_hls.cli import main
from ascon_hls.leakage import checks, netlist
from ascon_hls.rtl import registers
from ascon_hls.targets import synth
from ascon_hls.toolchain import sources, tools
from rtl.benches import lint
from support import slow

LARGE = ("eth25", "eth100")


def register_bits(text):
    return sum(int(high) - int(low) + 1 for high, low in re.findall(r"reg \[(\d+):(\d+)] \w+ =", text))


@pytest.mark.parametrize("preset", [pytest.param(p, marks=[pytest.mark.slow] * (p in LARGE)) for p in config.PRESETS])
def test_no_linter_warns_and_none_is_told_not_to(preset, tmp_path):
    file = rtl.verilog(preset)
    assert set(re.findall(r"lint_off ?(\w*)", file.read_text())) <= {"TIMESCALEMOD", "DECLFILENAME"}  # Not about logic.
    lint(file.read_text(), file.stem, tmp_path)


def test_the_header_says_what_the_file_is():
    compact, fast = (rtl.verilog(preset).read_text().partition("module")[0] for preset in ("compact", "fast"))
    for fact in (
        f"ascon-hls {importlib.metadata.version('ascon-hls')} ",
        "Configuration: compact\n",
        "Identifier: MIT",
    ):
        assert fact in compact
    assert len({re.search(r"Source digest: (\w+)", header)[1] for header in (compact, fast)}) == 2


def test_wires_have_the_sections_names_and_lines_of_the_source():
    text = rtl.verilog("compact").read_text()
    assert str(sources.root()) not in text and not re.search(r"\b_\d+\b", text)
    section = re.search(r"// ---- .*round > diffuse\n(.*?)\n\n", text, re.S)[1]
    wires = re.findall(r"wire \[63:0] (\w+) = [^;]*;  // (\S+):(\d+)", section)
    assert len(wires) == 10 and "permuted_x_0" in [name for name, _, _ in wires]
    for _, file, line in wires:
        assert "rotate_right" in (sources.root() / file).read_text().splitlines()[int(line) - 1]


def test_an_edit_that_changes_no_logic_rebuilds_nothing(tmp_path):
    for path in shutil.copytree(sources.root() / "hls", tmp_path / "hls").rglob("*.hpp"):
        path.write_text("// A new line.\n" + re.sub(r"\b(permuted|diffuse)\b", r"my_\1", path.read_text()))
    original, edited = rtl.verilog("compact"), rtl.verilog("compact", tmp_path)
    assert "my_permuted" in edited.read_text()
    assert rtl.logic_only(edited) == rtl.logic_only(original) != rtl.logic_only(rtl.verilog("fast"))


def test_two_exports_share_a_design(tmp_path):
    for preset, name in (("compact", "small_core"), ("fast", "Fast2")):
        assert main(["rtl", "--config", preset, "--name", name, "-o", str(tmp_path)]) == 0
    tools.run("Icarus", ["iverilog", "-tnull", "-ssmall_core", "-sFast2", "small_core.v", "Fast2.v"], cwd=tmp_path)


@pytest.mark.parametrize("name", ["", "2x", "a b", "../up", "a;b", "x\n", "é", "module", "logic", "ap_clk", "a" * 101])
def test_a_bad_name_is_refused_and_writes_nothing(tmp_path, capsys, name):
    assert main(["rtl", "--config", "compact", "--name", name, "-o", str(tmp_path / "out")]) != 0
    assert "cannot name" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("preset", ["compact", *slow(["leveled1", "ti"])])
def test_pinning_keeps_no_register_that_synthesis_would_drop(preset):
    # Yosys also recodes a small state machine or two.
    declared = register_bits(rtl.verilog(preset).read_text())
    mapped = checks.synthesize(config.parse(preset), None)
    kept = netlist.read(mapped.path, mapped.top).registers  # With the stages of shift-register cells.
    assert declared == pytest.approx(len(kept), abs=8)


def test_yosys_sees_a_pinned_register_that_nothing_reads(tmp_path):
    source = tmp_path / "spy.v"
    source.write_text("module spy(input c, a, b);\nreg both;\nalways @(posedge c) both <= a ^ b;\nendmodule\n")

    def flip_flops():
        cells = json.loads(synth.yosys([source], ["proc", "opt"]).read_text())["modules"]["spy"]["cells"]
        return [cell["type"] for cell in cells.values()].count("$dff")

    assert flip_flops() == 0
    source.write_text(registers.keep_shares_apart(source.read_text()))
    assert flip_flops() == 1
