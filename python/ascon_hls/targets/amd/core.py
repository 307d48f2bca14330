"""Makes the core for a vendor build, from either RTL: checked, and packaged if asked."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from pathlib import Path

from ascon_hls import rtl
from ascon_hls.config import Config
from ascon_hls.rtl.export import deliverable
from ascon_hls.spec.fronts import FRONTS
from ascon_hls.targets.amd import buses, checks, hls, verilog
from ascon_hls.targets.amd.record import Build
from ascon_hls.targets.amd.workspace import BuildError, Options, Workspace, offering_open_rtl


@dataclass(frozen=True)
class Core:
    verilog: Path
    package: Path | None  # The IP folder or the .xo file.
    build: Build  # What is known so far.


def programs(options: Options) -> list[str]:
    """The programs that `make_core` may need."""
    return ["vivado", "vitis_hls"] if options.rtl == "vitis" else ["vivado"]


def require_streams(config: Config, product: str) -> None:
    """Refuse an "overlay" or an "xclbin" of a front end that no DMA can feed."""
    if not config.front_end.movers:
        fed = " and ".join(name for name, front in FRONTS.items() if front.movers)
        raise ValueError(
            f"the front end {config.front} has no {product}: only {fed} have streams for a DMA; "
            "`ascon-hls ip` packages it for a design of your own"
        )


def is_masked(config: Config) -> bool:
    return config.shares > 1


def make_core(
    space: Workspace, kind: str, config: Config, part: str, top: str = "", export: str = "", mhz: float = hls.IP_MHZ
) -> Core:
    """The core, under the name `top` if there is one, and packaged as "ip" or "xo" if `export` says so.

    `mhz` is the clock for which Vivado synthesizes a package from Vitis HLS.
    """
    top, build = top or config.front_end.top, Build(kind, config, space.options.rtl, part, tools={})
    with offering_open_rtl(space.options):
        if space.options.rtl == "open":
            core = _prepare(space, build, None, top, export)
        elif is_masked(config) or config.front_end.plain:
            # Vitis exports its Verilog as it is, but a masked core needs attributes, and plain ports need their buses.
            solution = hls.synthesize_core(space, config, part)
            core = _prepare(space, _with_solution(space, build, solution), solution.verilog, top, export)
        else:
            solution = hls.synthesize_core(space, config, part, top, export, mhz)
            core = Core(solution.verilog, solution.exported if export else None, _with_solution(space, build, solution))
        if core.package and not (result := core.package / ("component.xml" if export == "ip" else "")).is_file():
            raise BuildError(f"the export left no {result.name} in {result.parent}")
    return core


def _with_solution(space: Workspace, build: Build, solution: hls.Solution) -> Build:
    if is_masked(build.config):
        checks.refuse_bypasses(solution.verilog)
    return dataclasses.replace(
        build,
        tools={"vitis_hls": solution.report.version},
        csim="passed" if space.options.csim else "skipped",
        csynth=solution.report,
        cosim=solution.cosim,
        known_answers=checks.check_known_answers(space, build.config, solution.verilog),
    )


def _constraints(space: Workspace, config: Config, top: str) -> list[Path]:
    if not config.front_end.wrapper:
        return [space.sources / "overlay" / "shares.xdc"] if is_masked(config) else []
    crossings = space.step("package") / f"{top}.xdc"
    crossings.write_text(deliverable(config, top)[Path("constraints", crossings.name)])
    return [crossings]


def _prepare(space: Workspace, build: Build, source: Path | None, top: str, export: str) -> Core:
    """Check, rename and package the Verilog in `source`, or else the open flow's."""
    config = build.config
    if is_masked(config):
        build = dataclasses.replace(build, leakage=checks.check_leakage(space, config, source))
    staged = verilog.stage(rtl.verilog_files(source or config), space.work / "verilog", top, masked=is_masked(config))
    if not export:
        return Core(staged, None, build)

    space.say(f"Vivado: packaging {top}")
    front = config.front_end
    declared = buses.find(rtl.verilog_files(staged), top) if front.plain else []
    clock_of = {bus: clock.port for clock in front.clocks for bus in clock.buses}
    settings = {
        "part": build.part,
        "top": top,
        "streams": " ".join(front.streams),
        "buses": " ".join(f"{bus.tcl()} {clock_of.get(bus.name, front.clocks[0].port)}" for bus in declared),
        "clocks": " ".join(f"{clock.port} {clock.reset}" for clock in front.clocks),
        "verilog": staged,
        "constraints": " ".join(map(str, _constraints(space, config, top))),
        "export": export,
        "description": f"Ascon core ({config})",
        **hls.IP_IDENTITY,
    }
    facts = space.run_script("package", "vivado", "overlay/package.tcl", settings)
    package = space.step("package") / (f"{top}.xo" if export == "xo" else "ip")
    return Core(staged, package, dataclasses.replace(build, tools={**build.tools, "vivado": facts["vivado"]}))
