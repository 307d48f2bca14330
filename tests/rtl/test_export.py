"""`ascon-hls rtl` writes a whole deliverable for every front end, and its bench tells a good core from a broken one."""

import itertools
import re
import shutil
import subprocess
import sys

import pytest
from ascon_hls import rtl
from ascon_hls.cli import main
from ascon_hls.config import parse
from ascon_hls.spec.fronts import FRONTS
from support import slow

NAME = "My_core2"
FIRST_PRESETS = [next(iter(front.presets)) for front in FRONTS.values()]
AXI_LITE = "mmio,bus=axi-lite,algorithms=nist"
# Between them, these take every branch of the benches' templates but that for fresh bits.
KINDS = [*FIRST_PRESETS, AXI_LITE, "cvxif-bru"]
QUICK = [*KINDS, "all", "nist,interleave=8", "leveled1", "packet8,algorithms=nist", "cvxif,algorithms=nist"]
OTHERS = ["masked1,algorithms=aead", "nist,interleave=2", "packet,max_packet=32,key_slots=1,algorithms=nist"]
OTHERS += ["masked1,interleave=2", "mmio,algorithms=hash256"]
SLOW = [preset for front in FRONTS.values() for preset in front.presets if preset not in QUICK] + OTHERS


@pytest.fixture
def export(tmp_path):
    def write(config):
        folder = tmp_path / "my rtl"
        assert main(["rtl", "--config", config, "--name", NAME, "-o", str(folder)]) == 0
        return folder

    return write


def run(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=900)


def passes(done):
    """A bench says the same in its words and in its exit code."""
    said = re.findall(r"^(PASS|FAIL):", done.stdout, re.M)[:1]
    assert said == ["FAIL" if done.returncode else "PASS"], done.stdout
    return not done.returncode


def bench(folder, *simulator):
    return passes(run("sh", folder / "bench" / f"run_{NAME}.sh", *simulator))


def break_core(folder):
    """Turns the round's XORs into ORs."""
    design = folder / f"{NAME}.v"
    text, count = re.subn(r"^(\s*wire .* = [^/]*?) \^ (?=.*/round\.hpp)", r"\1 | ", design.read_text(), flags=re.M)
    assert count
    design.write_text(text)


@pytest.mark.parametrize("config", [*QUICK, *slow(SLOW)])
def test_the_bench_passes(export, config):
    assert bench(export(config))


@pytest.mark.parametrize("config", KINDS)
def test_the_bench_fails_on_a_broken_core(export, config):
    folder = export(config)
    break_core(folder)
    assert not bench(folder)


@pytest.mark.parametrize(
    ("config", "port", "value"),
    [
        ("packet", "m_result_TVALID", "1'b0"),
        ("packet", "m_axis_TLAST", "1'bx"),
        ("mmio", "s_apb_PREADY", "1'b0"),
        ("mmio", "s_apb_PSLVERR", "1'b0"),
        ("mmio", "irq", "1'b0"),
        (AXI_LITE, "s_axi_BVALID", "1'b1"),
        (AXI_LITE, "s_axi_RRESP", "2'bx"),
        ("cvxif", "issue_accept", "1'b1"),
        ("cvxif", "result_valid", "1'b0"),
        ("cvxif-bru", "result_rd", "5'd1"),
    ],
)
def test_the_bench_fails_on_a_stuck_or_unknown_output(export, config, port, value):
    folder = export(config)
    design = folder / f"{NAME}.v"
    text, count = re.subn(rf"assign {port} = .*", f"assign {port} = {value};", design.read_text())
    design.write_text(text)
    assert count == 1 and not bench(folder)


def test_the_bench_fails_on_a_coprocessor_that_runs_killed_instructions(export):
    folder = export("cvxif")
    design = folder / f"{NAME}.v"
    header, end, body = design.read_text().partition("\n);")
    design.write_text(header + end + re.sub(r"\bcommit_kill\b", "1'b0", body))
    assert not bench(folder)


@pytest.mark.parametrize("config", slow(KINDS))
def test_the_bench_runs_in_verilator(export, config):
    folder = export(config)
    assert bench(folder, "verilator")
    break_core(folder)
    assert not bench(folder, "verilator")


@pytest.mark.parametrize("tool", ["icarus", *slow(["verilator"])])
def test_fusesoc_runs_the_bench(export, tmp_path, monkeypatch, tool):
    for variable in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    options = "--cores-root", export("compact"), "run", "--target=sim", f"--tool={tool}", NAME
    assert passes(run(sys.executable, "-m", "fusesoc.main", *options, cwd=tmp_path))


@pytest.mark.parametrize("config", FIRST_PRESETS)
def test_the_top_folder_holds_the_design_alone_and_all_files_take_the_name(export, capsys, config):
    folder = export(config)
    assert capsys.readouterr().out == f"{folder / NAME}.v\n"
    assert [file.name for file in rtl.verilog_files(folder)] == [f"{NAME}.v"]
    files = [file for file in folder.rglob("[!.]*") if file.is_file()]
    assert len(files) >= 6 and all(NAME in file.name for file in files)
    top = parse(config).front_end.top
    default = re.compile(rf"\b{top}(_tb)?\b|{top.upper()}")
    assert not [file for file in files if default.search(re.sub(r"//.*", "", file.read_text()))]


@pytest.mark.parametrize("config", KINDS)
def test_the_template_and_the_constants_compile_without_a_warning(export, config):
    folder = export(config)
    macros = re.findall(r"^`define (\w+) (\S+)", (folder / "include" / f"{NAME}.vh").read_text(), re.M)
    assert len(macros) == len(dict(macros)) > 5
    uses = [f"initial $display({f'word[`{name}]' if ':' in value else f'`{name}'});" for name, value in macros]
    lines = [f'`include "include/{NAME}.vh"'] * 2 + ["module mine;", f'`include "template/{NAME}.veo"']
    (folder / "mine.v").write_text("\n".join([*lines, "wire [255:0] word;", *uses, "endmodule\n"]))
    done = run("iverilog", "-Wall", "-tnull", "-smine", "mine.v", f"{NAME}.v", cwd=folder)
    assert (done.returncode, done.stdout) == (0, "")


def test_nothing_is_replaced_if_one_file_cannot_be_written(tmp_path, capsys):
    assert main(["rtl", "--config", "nist", "-o", str(tmp_path)]) == 0
    before = (tmp_path / "ascon_core.v").read_text()
    shutil.rmtree(tmp_path / "bench")
    (tmp_path / "bench").write_text("not a folder")
    assert main(["rtl", "--config", "compact", "-o", str(tmp_path)]) == 1
    assert "bench" in capsys.readouterr().err
    assert (tmp_path / "ascon_core.v").read_text() == before
    assert not list(tmp_path.rglob("*.part"))


@pytest.mark.parametrize("timescale", ["", "`timescale 1ns / 1ps\n"])
def test_the_design_passes_lint_beside_a_file_with_or_without_a_timescale(export, timescale):
    folder = export("cvxif-bru")
    (folder / "mine.v").write_text(f'{timescale}module mine;\n`include "template/{NAME}.veo"\nendmodule\n')
    for files in itertools.permutations(["mine.v", f"{NAME}.v"]):
        done = run("verilator", "--lint-only", "--top-module", "mine", *files, cwd=folder)
        assert done.returncode == 0, done.stdout
