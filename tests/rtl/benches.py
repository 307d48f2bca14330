"""Sends packets through a model's ports, or through a top function compiled natively."""

import subprocess
from pathlib import Path

from ascon_hls.toolchain import sources, tools

HERE = Path(__file__).parent
STANDIN = sources.root() / "kernels" / "standin"


def start(model, request, capacity):
    model.offer("input", request)
    model.expect("output", capacity)


def exchange(model, request, capacity):
    start(model, request, capacity)
    assert model.run(100_000)
    return model.passed("output")


def lint(verilog, top, folder):
    """Fail on any warning of Verilator or Icarus."""
    (folder / f"{top}.v").write_text(verilog)
    for command in (["verilator", "--lint-only", "-Wall"], ["iverilog", "-g2005", "-Wall", "-tnull"]):
        assert tools.run(command[0], [*command, f"{top}.v"], cwd=folder) == ""


def icarus(folder, *texts):
    """The lines that a simulation prints."""
    (folder / "all.v").write_text("\n".join(texts))
    tools.run("Icarus", ["iverilog", "-o", "bench", "all.v"], cwd=folder)
    return tools.run("Icarus", ["vvp", "-n", "bench"], cwd=folder).splitlines()


def run_natively(folder, source, top, include, request):
    command = [*tools.compiler(), "-std=c++14", "-w", f"-DTOP={top}", *(f"-I{path}" for path in include)]
    tools.run("the C++ compiler", [*command, source, HERE / "run_top.cpp", "-o", folder / top])
    return subprocess.run([folder / top], input=request, stdout=subprocess.PIPE, check=True).stdout
