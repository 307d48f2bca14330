"""Runs Vitis HLS on the core and the movers, and insists on II=1."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ascon_hls.config import Config, parse
from ascon_hls.targets.amd import boards, reports
from ascon_hls.targets.amd.workspace import (
    DEFAULT_OPTIONS,
    BuildError,
    Options,
    TimeLimit,
    Workspace,
    offering_open_rtl,
    workspace,
)
from ascon_hls.toolchain.tools import ToolError

IP_IDENTITY = {"vendor": "ascon_hls", "library": "hls", "version": "1.0"}
#: The file of each in kernels/movers/.
MOVERS = {"ascon_mm2s": "mm2s.cpp", "ascon_s2mm": "s2mm.cpp"}
MOVERS |= dict.fromkeys(("ascon_keys", "ascon_descriptors", "ascon_results"), "record_movers.cpp")
# The clock for which an exported IP is synthesized, when the design around it is not known.
IP_MHZ = 250

# The source already says what happens in each clock. A loose period stops Vitis from cutting a call
# into stages, which would break II=1, and leaves the real clock to Vivado.
_CORE_PERIOD_NS = 200
# The same goes for the movers' loop counters, whose delay Vitis overestimates.
_MOVER_PERIOD_NS = 6.667


@dataclass(frozen=True)
class Solution:
    verilog: Path
    exported: Path  # The IP folder or the .xo file, if one was asked for.
    report: reports.Csynth
    cosim: str | None = None


def period_ns(mhz: float) -> float:
    """Vivado counts in picoseconds. Rounding down never times a slower clock than the one reported."""
    return math.floor(1e6 / mhz) / 1000


def files_for_vitis(config: Config) -> tuple[Path, Path]:
    """The top's source and its C test bench, as paths in the repository."""
    front = config.front_end
    if not front.bench:
        raise ValueError(f"the front end {front.name} has no C test bench")
    return Path(front.source), Path(front.bench)


def settings(
    top: str,
    source: Path,
    include: list[Path],
    part: str,
    export: str,
    *,
    testbench: Path | None = None,
    mhz: float = IP_MHZ,
) -> dict[str, object]:
    """What kernels/hls.tcl reads."""
    return {
        "top": top,
        "source": source,
        "include": " ".join(map(str, include)),
        "defines": "",
        "plain": False,
        "testbench": testbench or "",
        "csim": testbench is not None,
        "part": part,
        "period_ns": _MOVER_PERIOD_NS if top in MOVERS else _CORE_PERIOD_NS,
        "ip_period_ns": period_ns(mhz),
        "export": export,
        "flow_target": "vitis" if export == "xo" else "vivado",
        **IP_IDENTITY,
    }


def _synthesize(space: Workspace, top: str, values: Mapping[str, object]) -> Solution:
    space.say(f"Vitis HLS: {top}")
    try:
        space.run_script(top, "vitis_hls", "kernels/hls.tcl", values)
    except ToolError as error:
        if space.stage(top) == "csim":
            # The compiler and linker that Vitis brings can be too old for the host's C library.
            error.args = (f"{error}; {space.options.setting('csim', False)} skips C simulation",)
        raise
    solution = space.step(top) / "project" / "solution"
    report = solution / "syn" / "report" / "csynth.xml"
    if not report.is_file():
        raise BuildError(f"Vitis HLS wrote no {report.name}{space.see(top)}")
    return Solution(
        verilog=solution / "syn" / "verilog",
        exported=space.step(top) / f"{top}.xo" if values["export"] == "xo" else solution / "impl" / "ip",
        report=reports.csynth(report),
    )


def synthesize_core(
    space: Workspace, config: Config, part: str, top: str = "", export: str = "", mhz: float = IP_MHZ
) -> Solution:
    """Simulate and synthesize the core, renamed if `top` is given, and export it as "ip" or "xo" if asked."""
    front, include = config.front_end, [space.sources / "hls", space.sources / "kernels"]
    if front.wrapper:
        raise ValueError(f"the front end {front.name} has several tops, and Vitis HLS builds only one")
    source, bench = files_for_vitis(config)
    top = top or front.top
    (include[0] / "ascon_config.hpp").write_text(config.header())
    values = settings(top, space.sources / source, include, part, export, testbench=space.sources / bench, mhz=mhz)
    values |= {"csim": space.options.csim, "plain": front.plain}
    if top != front.top:
        values["defines"] = f"-D{front.top}={top}"
    solution = _synthesize(space, top, values)
    _check_schedule(space, config, top, solution.report)
    cosim = _cosimulate(space, top) if space.options.cosim else None
    return Solution(solution.verilog, solution.exported, solution.report, cosim)


def _check_schedule(space: Workspace, config: Config, top: str, report: reports.Csynth) -> None:
    front = config.front_end
    if report.interval != 1:
        fault = f"reached II={report.interval or 'undef'} for {config}, and the core needs II=1"
    elif front.plain and not front.block_ram and report.latency != 0:
        # With RAMs there are always two stages. The bench then shows whether all ports are in one.
        fault = f"reached a latency of {report.latency or 'undef'} for {config}, and its handshakes need 0"
    elif front.block_ram and not report.estimate.brams:
        fault = f"used no block RAM for {config}, so it has split the RAMs into registers"
    else:
        return
    raise BuildError(f"Vitis HLS {fault}{space.see(top)}")


def vitis_rtl(config: Config | str, part: str, folder: Path, options: Options = DEFAULT_OPTIONS) -> Path:
    """Stop at Vitis's Verilog, unchecked, and return its folder, which is verilog/ in `folder`."""
    config, part = parse(config), boards.part(part, options.boards)
    with workspace(folder, options, ["vitis_hls"], "vitis-rtl", ["verilog"]) as space, offering_open_rtl(options):
        space.publish(synthesize_core(space, config, part).verilog)
    return folder / "verilog"


def _cosimulate(space: Workspace, top: str) -> str:
    space.say(f"Vitis HLS: co-simulation, for at most {space.options.cosim:g} s")
    try:
        space.run_script(top, "vitis_hls", "kernels/cosim.tcl", {}, limit=space.options.cosim)
    except TimeLimit:
        if space.seconds_left() == 0:
            raise
        space.say("warning: co-simulation did not end in time, so it shows nothing")
        return "timed out"
    return "passed"


def synthesize_mover(space: Workspace, top: str, part: str, mhz: float = IP_MHZ) -> Solution:
    """Synthesize a mover and export it as a kernel."""
    movers = space.sources / "kernels" / "movers"
    solution = _synthesize(space, top, settings(top, movers / MOVERS[top], [movers], part, "xo", mhz=mhz))
    intervals = solution.report.loop_intervals
    if set(intervals.values()) != {1}:
        reached = ", ".join(f"II={ii} in {loop}" for loop, ii in intervals.items() if ii != 1) or "no pipelined loop"
        raise BuildError(f"{top} needs II=1, but Vitis HLS made {reached}{space.see(top)}")
    return solution
