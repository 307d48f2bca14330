"""All that the open flow can say about one configuration, as `ascon-hls synth` reports it."""

from __future__ import annotations

from typing import Any

from ascon_hls.config import Config, parse
from ascon_hls.flow import measure, rtl, synth

FORMAT_VERSION = 1
GENERATOR_REGISTERS = "data_*generator_*random_"
_MFS_STALLS_FROM_UNROLL = 4
_RATIO_UNITS = {
    "bits_per_clock_per_1000_luts": "bit/clock per 1000 LUTs",
    "bits_per_clock_per_1000_luts_without_generator": "without the generator",
    "ecp5_mbit_per_second_per_lut4": "Mbit/s per ECP5 LUT4",
}


def area(config: Config | str, *, generator: bool = True, timeout: float = synth.TIME_LIMIT) -> synth.Area:
    """Synthesize a configuration. `generator=False` replaces a masked kernel's random generator with a port."""
    config = parse(config)
    as_inputs, mfs = None if generator else GENERATOR_REGISTERS, config.unroll < _MFS_STALLS_FROM_UNROLL
    return synth.synthesize([rtl.verilog(config)], rtl.TOP, as_inputs=as_inputs, mfs=mfs, timeout=timeout)


def routed(config: Config | str, *, timeout: float = synth.TIME_LIMIT) -> synth.Routed:
    """Place and route a configuration on an ECP5."""
    config = parse(config)
    return synth.route([rtl.verilog(config)], rtl.TOP, mfs=config.unroll < _MFS_STALLS_FROM_UNROLL, timeout=timeout)


def collect(
    config: Config | str, *, clocks: bool = True, route: bool = False, timeout: float = synth.TIME_LIMIT
) -> dict[str, Any]:
    """The figures as JSON values, in one section for each tool."""
    config = parse(config)
    found: dict[str, Any] = {"version": FORMAT_VERSION, "config": str(config)}
    for section in ("area", "area_without_generator")[: 1 if config.masking == "none" else 2]:
        mapped = area(config, generator=section == "area", timeout=timeout)
        found[section] = {key: getattr(mapped, key) for key in ("tool", "luts", "flip_flops", "levels", "cells")}
    if route:
        placed = routed(config, timeout=timeout)
        found["ecp5"] = {"tool": placed.tool, "lut4s": placed.lut4s, "mhz": placed.mhz}
    if clocks:
        found["clocks"] = measure.clocks(config)
        found["efficiency"] = _efficiency(found)
    return found


def _efficiency(found: dict[str, Any]) -> dict[str, dict[str, float]]:
    """Throughput over area, for a long message and for each batch."""
    counted = found["clocks"]
    works = {"long": counted["variants"][counted["variant"]], **counted["batches"]}
    per_bit = {"bits_per_clock_per_1000_luts": 1000 / found["area"]["luts"]}
    if "area_without_generator" in found:
        per_bit["bits_per_clock_per_1000_luts_without_generator"] = 1000 / found["area_without_generator"]["luts"]
    if "ecp5" in found:
        per_bit["ecp5_mbit_per_second_per_lut4"] = found["ecp5"]["mhz"] / found["ecp5"]["lut4s"]
    return {
        name: {ratio: round(work["bits_per_clock"] * factor, 4) for ratio, factor in per_bit.items()}
        for name, work in works.items()
        if "bits_per_clock" in work
    }


def describe(found: dict[str, Any]) -> str:
    """The result of `collect` as text."""
    lines = [f"Configuration {found['config']}", "", f"Area ({found['area']['tool']})"]
    for section, label in (("area", "whole kernel"), ("area_without_generator", "without the generator")):
        if section in found:
            lines.append(
                "  {:<22}{luts:,} LUTs, {flip_flops:,} flip-flops, {levels} levels".format(label, **found[section])
            )
    if "ecp5" in found:
        lines += ["", "Routed on an ECP5, not an UltraScale+ ({tool})".format(**found["ecp5"])]
        lines.append("  {lut4s:,} LUT4s, {mhz:.1f} MHz".format(**found["ecp5"]))
    if "clocks" in found:
        lines += ["", *_describe_clocks(found["clocks"])]
    if found.get("efficiency"):
        lines += ["", f"Throughput over area, {found['clocks']['variant']} (from the figures above)"]
        for work, ratios in found["efficiency"].items():
            text = ", ".join(f"{value:.2f} {_RATIO_UNITS[ratio]}" for ratio, value in ratios.items())
            lines.append(f"  {'long message' if work == 'long' else f'{work} batch':<22}{text}")
    return "\n".join(lines)


def _describe_clocks(counted: dict[str, Any]) -> list[str]:
    def row(label: str, cells: list[str]) -> str:
        return f"  {label:<16}" + "".join(f"{cell:>11}" for cell in cells)

    sizes = [f"{size:,} B" for size in measure.SHORT_MESSAGES]
    lines = [f"Clocks ({counted['tool']})", row("one message", [*sizes, "per block", "bit/clock"])]
    for name, one in counted["variants"].items():
        long = [f"{one[key]:,.2f}" for key in ("clocks_per_block", "bits_per_clock") if key in one]
        lines.append(row(name, [*(f"{count:,}" for count in one["message_clocks"].values()), *long]))
    if counted["batches"]:
        lines += ["", row(counted["variant"], ["packets", "bytes", "clocks", "", "bit/clock"])]
    for name, batch in counted["batches"].items():
        counts = [f"{batch[key]:,}" for key in ("packets", "bytes", "clocks")]
        lines.append(row(f"{name} batch", [*counts, "", f"{batch['bits_per_clock']:.2f}"]))
    return lines
