"""The builds that end in Vivado: the core as IP, the core routed alone, and an overlay for a board."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping
from pathlib import Path

from ascon_hls.config import Config, parse
from ascon_hls.rtl import verilog_files
from ascon_hls.targets.amd import boards, hls, reports
from ascon_hls.targets.amd.core import is_masked, make_core, programs, require_streams
from ascon_hls.targets.amd.record import RECORD, STEM, Build, sha256
from ascon_hls.targets.amd.workspace import DEFAULT_OPTIONS, Options, Workspace, offering_open_rtl, workspace


def ip_name(config: Config) -> str:
    """The name of a configuration's IP and top module, which no other configuration has."""
    return f"{config.front_end.top}_{config.slug}"


def export_ip(config: Config | str, part: str, folder: Path, options: Options = DEFAULT_OPTIONS) -> Build:
    """Write the core to `folder` as Vivado IP (ip/) and as plain Verilog (verilog/)."""
    config, part = parse(config), boards.part(part, options.boards)
    with workspace(folder, options, programs(options), "ip", ["ip", "verilog", RECORD]) as space:
        core = make_core(space, "ip", config, part, ip_name(config), export="ip")
        assert core.package
        build = dataclasses.replace(core.build, sha256=sha256(*verilog_files(core.verilog)))
        space.publish(core.package, core.verilog, build.write(space.work))
        return build


def out_of_context(
    config: Config | str, part: str, mhz: float, folder: Path, options: Options = DEFAULT_OPTIONS
) -> Build:
    """Place and route the core alone. Missed timing is a result, not an error: see `Build.met`."""
    config, part = parse(config), boards.part(part, options.boards)
    if len(config.front_end.clocks) > 1:
        raise ValueError(f"the front end {config.front} has several clocks, and this build times only one")
    if not 1 <= mhz <= 1000:
        raise ValueError(f"the clock must be from 1 to 1000 MHz, not {mhz:g}")
    with workspace(folder, options, programs(options), "out-of-context", [RECORD]) as space:
        core = make_core(space, "out-of-context", config, part)
        space.say(f"Vivado: {config} alone on {part} at {mhz:g} MHz")
        settings = {
            "part": part,
            "top": config.front_end.top,
            "verilog": core.verilog,
            "masked": is_masked(config),
            "period_ns": hls.period_ns(mhz),
        }
        with offering_open_rtl(options, after_vitis=True):
            facts = space.run_script("route", "vivado", "overlay/out_of_context.tcl", settings)
        build = dataclasses.replace(
            with_reports(core.build, space, "route", facts, alone=True),
            sha256=sha256(*verilog_files(core.verilog)),
            requested_mhz=mhz,
            clock_mhz=mhz,
        )
        space.publish(build.write(space.work))
        return build


def bitstream(
    config: Config | str,
    board: str,
    mhz: float,
    folder: Path,
    options: Options = DEFAULT_OPTIONS,
    *,
    core_mhz: float | None = None,
) -> Build:
    """Build the overlay at the fastest clock up to `mhz` that the board can make. `core_mhz` gives the core its own.

    Only if timing is met do ascon.bit, ascon.hwh and ascon.json appear in `folder`: see `Build.met`.
    """
    config, target = parse(config), boards.board(board, options.boards)
    require_streams(config, "overlay")
    clock, core_clock = target.clock(mhz), None if core_mhz is None else target.core_clock(core_mhz)
    if options.board_files and not options.board_files.is_dir():
        raise ValueError(f"the board files' folder {options.board_files} does not exist")
    with workspace(folder, options, programs(options), "overlay", [f"{STEM}.bit", f"{STEM}.hwh", RECORD]) as space:
        for asked, made in ((mhz, clock), (core_mhz, core_clock)):
            if asked and made and not math.isclose(made, asked, rel_tol=0.005):
                space.say(f"{target.name} cannot make {asked:g} MHz; building for {made:g} MHz")
        core = make_core(space, "overlay", config, target.part, export="ip", mhz=core_clock or clock)
        space.say(f"Vivado: the overlay for {target.name} at {clock:g} MHz (log: {space.step('overlay')}/vivado.log)")
        settings = {
            "part": target.part,
            "board_part": target.board_part,
            "board_files": options.board_files.resolve() if options.board_files else "",
            "board_files_setting": space.options.setting("board_files"),
            "ip": core.package,
            "front": config.front,
            "top": config.front_end.top,
            "mhz": f"{clock:g}",
            "core_mhz": f"{core_clock:g}" if core_clock else "",
            "masked": is_masked(config),
            **hls.IP_IDENTITY,
        }
        with offering_open_rtl(options, after_vitis=True):
            facts = space.run_script("overlay", "vivado", "overlay/bitstream.tcl", settings)
        bit, hwh = (space.step("overlay") / f"{STEM}{suffix}" for suffix in (".bit", ".hwh"))
        real_mhz = float(facts["clock_mhz"])
        # Vivado's own view of the PLL, in case a release's preset differs from the table.
        pll_mhz = round(real_mhz * int(facts["divisor0"]) * int(facts["divisor1"]))
        if not math.isclose(pll_mhz, target.pll_mhz, rel_tol=0.005):
            space.say(f"warning: the preset's IOPLL runs at {pll_mhz} MHz, not at the {target.pll_mhz:g} of pll_mhz")
        build = dataclasses.replace(
            core.build,
            sha256=sha256(bit),
            board=target.name,
            requested_mhz=mhz,
            clock_mhz=real_mhz,
            requested_core_mhz=core_mhz,
            core_clock_mhz=float(facts["core_clock_mhz"]) if core_clock else None,
        )
        build = with_reports(build, space, "overlay", facts).suggesting(boards.pll_clocks(pll_mhz, boards.MAX_CORE_MHZ))
        record = build.write(space.work)
        if build.met:
            space.publish(hwh, bit, record)
        return build


def with_reports(build: Build, space: Workspace, step: str, facts: Mapping[str, str], *, alone: bool = False) -> Build:
    """Add what overlay/reports.tcl wrote in a step. `alone` says that the core is the whole design."""
    folder = space.step(step)
    whole, core_report = reports.utilization(folder / "utilization.rpt"), folder / "core_utilization.rpt"
    shared = int(facts["shared_lut_sites"]) if "shared_lut_sites" in facts else None
    if shared:
        space.say(f"warning: Vivado put two of the masked core's LUTs in one site, {shared} times")
    return dataclasses.replace(
        build,
        tools={**build.tools, "vivado": facts["vivado"]},
        timing=reports.timing(folder / "timing.rpt", folder / "bus_skew.rpt" if build.core_clock_mhz else None),
        power=reports.power(folder / "power.rpt"),
        core=whole if alone else reports.utilization(core_report) if core_report.exists() else None,
        overlay=None if alone else whole,
        shared_lut_sites=shared,
    )
