"""All that the open tools can say about one configuration, as `ascon-hls synth` reports it."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tabulate import tabulate

from ascon_hls import targets
from ascon_hls.config import Config, parse
from ascon_hls.explore import leaks, measure
from ascon_hls.targets import synth
from ascon_hls.targets.interface import Ratio, Request
from ascon_hls.targets.records import Leakage, OwnCore, Task

FORMAT_VERSION = 1


def collect(
    config: Config | str | OwnCore,
    *,
    clocks: bool = True,
    route: bool = False,
    timeout: float = synth.TIME_LIMIT,
    target: Sequence[str] = (),
    files: Mapping[str, Path] | None = None,
    leakage: str | None = None,
) -> dict[str, Any]:
    """The figures as JSON values, in sections by tool. `files` are those that the chosen targets take.

    `leakage` is the effort of a masked core's leakage check, on each target that makes gates of its own.
    """
    paths = {key: str(path.resolve(strict=True)) for key, path in (files or {}).items()}
    core, name = (config, config.top) if isinstance(config, OwnCore) else (None, str(parse(config)))
    task = Task(core=core, config=name, route=route, time_limit=timeout, target=tuple(target), files=paths)
    targets.check(task.targets, paths)
    found: dict[str, Any] = {"version": FORMAT_VERSION, "config": None if core else name}
    request = Request(task, simulate=clocks)
    for chosen in map(targets.load, task.targets):
        design = chosen.design(request)
        found |= chosen.sections(design, request)
        if leakage and design.config and design.config.shares > 1 and (gates := chosen.gates(design, request)):
            found.setdefault("leakage", {})[chosen.name] = leaks.check(design.config, gates, leakage).model_dump()
    rates: dict[str, float | None] = {}
    if core:
        found["core"], rates = core.model_dump(), {"long": core.bits_per_clock}
    elif clocks and not parse(name).front_end.meter:
        found["note"] = f"No clocks are counted: {measure.NO_METER}."
    elif clocks:
        counted = found["clocks"] = measure.clocks(name)
        works = {"long": counted["variants"][counted["variant"]], **counted["batches"]}
        rates = {work: figures.get("bits_per_clock") for work, figures in works.items()}
    if any(rates.values()):
        found["efficiency"] = {
            work: {key: round(rate * ratio.factor, 4) for key, ratio in _ratios(found).items()}
            for work, rate in rates.items()
            if rate
        }
    return found


def _ratios(found: dict[str, Any]) -> dict[str, Ratio]:
    return {key: ratio for name in targets.selectable() for key, ratio in targets.load(name).ratios(found).items()}


def describe(found: dict[str, Any]) -> str:
    """The result of `collect` as text."""
    core = found.get("core")
    parts = ["Your core {top}, in {verilog}".format(**core) if core else f"Configuration {found['config']}"]
    parts += ["\n".join(targets.load(name).describe(found)) for name in targets.selectable()]
    parts += [f"Leakage check: {Leakage(**verdict)}" for verdict in found.get("leakage", {}).values()]
    parts.append(found.get("note", ""))
    if counted := found.get("clocks"):
        singles = [
            {"one message": name}
            | {f"{int(size):,} B": clocks for size, clocks in one["message_clocks"].items()}
            | {"per block": one.get("clocks_per_block"), "bit/clock": one.get("bits_per_clock")}
            for name, one in counted["variants"].items()
        ]
        batches = [
            {counted["variant"]: f"{name} batch"}
            | {key: batch[key] for key in ("packets", "bytes", "clocks")}
            | {"bit/clock": batch["bits_per_clock"]}
            for name, batch in counted["batches"].items()
        ]
        parts += [f"Clocks ({counted['tool']})\n{_table(singles)}", _table(batches)]
    if found.get("efficiency"):
        ratios = _ratios(found)
        rows = [
            {"": "long message" if work == "long" else f"{work} batch"}
            | {ratios[key].unit: value for key, value in values.items()}
            for work, values in found["efficiency"].items()
        ]
        stated = "at the {clocks_per_block:g} clocks for {block_bytes} bytes that you stated"
        basis = stated.format(**core) if core else f"{found['clocks']['variant']} (from the figures above)"
        parts.append(f"Throughput over area, {basis}\n{_table(rows)}")
    return "\n\n".join(filter(None, parts))


def _table(rows: list[dict[str, Any]]) -> str:
    return textwrap.indent(tabulate(rows, "keys", "plain", floatfmt=",.2f", intfmt=","), "  ")
