"""Compiles the movers and the core, and links them into a platform for XRT."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from pathlib import Path

from ascon_hls.config import Config, parse
from ascon_hls.targets.amd import boards, firmware, hls, platforms
from ascon_hls.targets.amd.core import is_masked, make_core, require_streams
from ascon_hls.targets.amd.record import RECORD, STEM, Build, sha256
from ascon_hls.targets.amd.vivado import with_reports
from ascon_hls.targets.amd.workspace import (
    BuildError,
    Options,
    Workspace,
    offering_open_rtl,
    program,
    workspace,
)
from ascon_hls.toolchain.tcl import tcl_word
from ascon_hls.toolchain.tools import ToolError

_STEP = "link"


def link(
    config: Config | str,
    xpfm: Path,
    folder: Path,
    options: Options,
    *,
    mhz: float | None = None,
    part: str | None = None,
    device_tree: Path | None = None,
    core_mhz: float | None = None,
) -> Build:
    """Only if timing is met do ascon.xclbin, ascon.json and, for Kria, firmware/ appear in `folder`.

    `core_mhz` puts the core on another of the platform's clocks than the movers.
    """
    config, xpfm = parse(config), xpfm.resolve()
    require_streams(config, "xclbin")
    front = config.front_end
    if xpfm.suffix.lower() != ".xpfm" or not xpfm.is_file():
        setting = options.setting("platform")
        raise ValueError(f"{setting} must be the path of a .xpfm file, and {xpfm} is not one")
    part = boards.part(part, options.boards) if part else None
    programs = ["v++", "platforminfo", "vivado", "vitis_hls"]
    with workspace(folder, options, programs, "xclbin", [f"{STEM}.xclbin", f"firmware/{STEM}", RECORD]) as space:
        platform = platforms.describe(space, xpfm, part)
        clock = platform.clock(mhz)
        core_clock = clock if core_mhz is None else platform.clock(core_mhz)
        real_mhz, real_core_mhz = platform.clocks_mhz[clock], platform.clocks_mhz[core_clock]
        if platform.is_kria:
            # Whatever can stop the packaging does so before the long steps.
            program("bootgen")
            firmware.add_device_tree(space, xpfm, device_tree.resolve() if device_tree else None)
        core = make_core(space, "xclbin", config, platform.part, export="xo", mhz=real_core_mhz)
        movers = [hls.synthesize_mover(space, name, platform.part, real_mhz) for name in front.movers]
        build = dataclasses.replace(
            core.build,
            tools={**core.build.tools, "vitis_hls": movers[0].report.version},
            platform=xpfm.stem,
            requested_mhz=mhz,
            clock_mhz=real_mhz,
            requested_core_mhz=core_mhz,
            core_clock_mhz=None if core_clock == clock else real_core_mhz,
        )
        kernels = [str(core.package), *(str(mover.exported) for mover in movers)]
        clocks = {front.top: core_clock, **dict.fromkeys(front.movers, clock)}
        with offering_open_rtl(options, after_vitis=True):
            build = _run_linker(space, build, xpfm, kernels, {} if mhz is None and core_mhz is None else clocks)
        if not build.met:
            return build.suggesting(round(offered, 3) for offered in platform.clocks_mhz.values())

        xclbin = space.step(_STEP) / f"{STEM}.xclbin"
        build = dataclasses.replace(build, sha256=sha256(xclbin))
        results = [xclbin, build.write(space.work)]
        if platform.is_kria:
            results.insert(0, firmware.package(space, space.step(_STEP) / "temp/link/int/system.bit", *results))
        space.publish(*results)
        return build


def _write_options(space: Workspace, build: Build, clocks: Mapping[str, int]) -> Path:
    """The linker's options for this build. They make its Vivado run write our reports after routing."""
    step, scripts = space.step(_STEP), space.sources / "overlay"
    masked = is_masked(build.config)
    values = {"top": build.config.front_end.top, "masked": masked, "core_mhz": build.core_clock_mhz or ""}
    settings = space.write_settings(_STEP, values)
    sourced = (f"source {tcl_word(path)}\n" for path in (settings, scripts / "common.tcl", scripts / "reports.tcl"))
    (step / "after_route.tcl").write_text("".join(sourced) + "finish [write_reports]\n")

    lines = ["[vivado]", f"prop=run.impl_1.STEPS.ROUTE_DESIGN.TCL.POST={step / 'after_route.tcl'}"]
    if masked:
        synthesis = "-keep_equivalent_registers -no_lc -resource_sharing off"
        lines.append(f"prop=run.__KERNEL__.{{STEPS.SYNTH_DESIGN.ARGS.MORE OPTIONS}}={{{synthesis}}}")
    if clocks:
        # v++ puts a clock converter into a stream whose two ends have different clocks.
        lines += ["[clock]", *(f"id={clock}:{kernel}_1" for kernel, clock in clocks.items())]
    (step / "build.cfg").write_text("\n".join(lines) + "\n")
    return step / "build.cfg"


def _run_linker(space: Workspace, build: Build, xpfm: Path, kernels: list[str], clocks: Mapping[str, int]) -> Build:
    command: list[str | Path] = [program("v++"), "--link", "--target", "hw", "--platform", xpfm]
    command += ["--config", space.sources / "overlay" / f"{build.config.front}_link.cfg"]
    command += ["--config", _write_options(space, build, clocks)]
    command += ["--save-temps", "--temp_dir", "temp", "--output", f"{STEM}.xclbin", *kernels]
    space.say(f"v++: linking for {xpfm.stem} at {build.clock_mhz:.0f} MHz (logs: {space.step(_STEP)})")
    failure: ToolError | None = None
    try:
        space.run(_STEP, command)
    except ToolError as error:
        failure = error
    facts = space.facts(_STEP)
    if facts is None:
        raise failure or BuildError(f"v++ wrote no timing report{space.see(_STEP)}")
    build = with_reports(build, space, _STEP, facts)
    # v++ fails by itself when timing is missed. The reports then say more than its message does.
    if failure and build.met:
        raise failure
    return build
