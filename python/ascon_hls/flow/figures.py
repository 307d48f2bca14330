"""All that the open flow can say about one configuration, as `ascon-hls synth` reports it."""

from __future__ import annotations

from typing import Any

from ascon_hls.config import Config, parse
from ascon_hls.flow import rtl, synth

FORMAT_VERSION = 1
GENERATOR_REGISTERS = "data_generator_"
_MFS_STALLS_FROM_UNROLL = 4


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
    return found


def describe(found: dict[str, Any]) -> str:
    return "\n".join(f"{key}: {value}" for key, value in found.items())
