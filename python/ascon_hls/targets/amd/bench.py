"""Runs the C test bench of a plain-port top on Verilog, in Verilator.

The bench calls the top once a clock, and expects that clock's outputs from the same call. A version of the top that
clocks the Verilog takes the kernel's place, so Verilog that answers even one clock later fails.
"""

from __future__ import annotations

import re
from pathlib import Path

from ascon_hls import rtl
from ascon_hls.config import Config
from ascon_hls.rtl import verilate
from ascon_hls.targets.amd.hls import files_for_vitis
from ascon_hls.targets.amd.workspace import Workspace
from ascon_hls.toolchain import sources, tools

STEP = "bench"
_SECONDS = 600

_TOP = """\
#include "verilated_top.hpp"

extern "C" __attribute__((visibility("default"))) void {name}({parameters}) {{
    Vcore& core = verilated_top::core();
{inputs}
    core.eval();
{outputs}
    verilated_top::clock(core);
}}
"""


def run(space: Workspace, config: Config, folder: Path, runs: int) -> None:
    """Raises ToolError, with the bench's message, unless the Verilog in `folder` passes with each of `runs` seeds."""
    step, kernels = space.step(STEP), space.sources / "kernels"
    top, bench = (space.sources / path for path in files_for_vitis(config))
    standin = sources.root() / "kernels" / "standin"
    (step / "ascon_config.hpp").write_text(config.header())
    compiler = [
        *tools.compiler(),
        "-std=c++14",
        "-w",
        *(f"-I{path}" for path in (step, space.sources / "hls", kernels, standin)),
    ]

    # The preprocessor first, as a top's ports may depend on the configuration.
    source = tools.run("the C++ compiler", [*compiler, "-E", "-P", str(top)])
    driver = step / "top" / "top.cpp"
    driver.parent.mkdir(exist_ok=True)
    driver.write_text(_verilated_top(config.front_end.top, source))
    for header in (standin / "ap_int.h", kernels / "verilated_top.hpp"):
        (driver.parent / header.name).write_bytes(header.read_bytes())

    files = rtl.verilog_files(folder)
    model = verilate.library(files, rtl.top_module(files, ("ap_clk", "ap_rst_n")), driver)
    space.run(STEP, [*compiler, bench, model, "-pthread", "-o", "bench"])
    for seed in range(1, runs + 1):
        (step / "seed.txt").write_text(str(seed))
        space.run(STEP, [step / "bench"], _SECONDS)


def _verilated_top(name: str, source: str) -> str:
    signature = re.search(rf"\bvoid {name}\(([^)]*)\)", source)
    if signature is None:
        raise ValueError(f"the kernel defines no function {name}")
    inputs, outputs = [], []
    for parameter in signature[1].split(","):
        port = re.findall(r"\w+", parameter)[-1]
        if "&" in parameter and "const" not in parameter.split():
            outputs.append(f"    verilated_top::get(core.{port}, {port});")
        else:
            inputs.append(f"    verilated_top::put({port}, core.{port});")
    return _TOP.format(name=name, parameters=signature[1], inputs="\n".join(inputs), outputs="\n".join(outputs))
