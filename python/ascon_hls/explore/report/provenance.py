"""The sections on what ran: Vivado's runs, what is missing, and the versions behind the figures."""

from __future__ import annotations

from ascon_hls.explore.report.document import Block, Code, Section, Subheading
from ascon_hls.explore.report.study import Study
from ascon_hls.explore.report.tables import Cell, Table, number
from ascon_hls.explore.sweep.results import Point
from ascon_hls.targets.records import Implementation


def _run_row(point: Point, made: Implementation) -> dict[str, Cell]:
    return {
        "Configuration": point.task.config,
        "MHz tried": made.mhz,
        "Timing": "met" if made.met_mhz else f"MISSED: {made.timing_failure or 'negative slack or no clock'}",
        "Setup slack, ns": made.wns_ns,
        "Hold slack, ns": made.whs_ns,
        "MHz derived from slack": made.slack_mhz,
        "Core LUTs": made.luts,
        "Overlay LUTs": made.overlay_luts,
        "LUTs, Vitis estimate": made.hls_estimate_luts,
        "Power estimate, W": made.power_w,
        "Build": made.build_id,
    }


def vivado_runs(study: Study) -> Section | None:
    runs: dict[tuple[str, str, str], list[dict[str, Cell]]] = {}
    for point in study.points:
        for made in point.implementations if point.task.part else ():
            runs.setdefault((made.part, made.stage, made.tool), []).append(_run_row(point, made))
    blocks: list[Block] = [
        "Only runs that met timing are plotted or ranked. Nothing was routed for a clock derived from slack."
    ]
    for index, ((part, stage, tool), rows) in enumerate(runs.items(), 1):
        source = f"{tool}: the utilization, timing and power reports after routing. Power is for the whole device."
        blocks += [Subheading(f"{part}, {stage}"), Table.of(f"runs-{index}", rows, source)]
    return Section("Vivado runs", blocks) if runs else None


def missing(study: Study) -> Section | None:
    blocks: list[Block] = []
    if pending := [point.task.name for point in study.points if point.status == "pending"]:
        blocks.append(f"The sweep has not finished these points; running it again resumes: {', '.join(pending)}.")
    for point in study.points:
        if point.status == "failed":
            blocks.append(Code(point.log or "No log was kept.", f"{point.task.name} failed: {point.error}"))
    rows: list[dict[str, Cell]] = [
        {
            "Not plotted": point.task.config,
            "Tool": made.tool,
            "Area": made.area and f"{number(made.area)} {made.area_unit}",
            "MHz": made.mhz,
            "Reason": "no clocks were counted" if made.area else "the tool reported no area",
        }
        for point, made in study.unplaced
    ]
    if rows:
        blocks.append(Table.of("unplaced", rows, "Plots and rankings need both an area and a throughput."))
    if study.skipped:
        rows = [{"Skipped": skip.parameters, "Reason": skip.reason} for skip in study.skipped]
        blocks.append(Table.of("skipped", rows, "The rules for legal configurations."))
    return Section("Failed and skipped points", blocks) if blocks else None


def versions(study: Study) -> Section | None:
    environments = [point.environment for point in study.points if point.environment]
    if not environments:
        return None
    tools = sorted({f"{name} {version}" for where in environments for name, version in where.tools.items()})
    kernels = sorted({where.kernel for where in environments})
    blocks: list[Block] = [f"Tools: {', '.join(tools)}. Digest of the kernel's sources: {', '.join(kernels)}."]
    if len(kernels) > 1:
        blocks.append("These points come from different versions of the kernel. Run the sweep again to align them.")
    return Section("Versions", blocks)
