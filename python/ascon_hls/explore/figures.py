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
from ascon_hls.rtl.verilate import PORT_DRIVERS
from ascon_hls.targets import synth
from ascon_hls.targets.interface import Ratio, Request
from ascon_hls.targets.records import Leakage, Task

FORMAT_VERSION = 1


def collect(
    config: Config | str,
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
    task = Task(config=str(parse(config)), route=route, time_limit=timeout, target=tuple(target), files=paths)
    targets.check(task.targets, paths)
    found: dict[str, Any] = {"version": FORMAT_VERSION, "config": task.config}
    request = Request(task, simulate=clocks)
    for chosen in map(targets.load, task.targets):
        design = chosen.design(request)
        found |= chosen.sections(design, request)
        if leakage and design.config.shares > 1 and (gates := chosen.gates(design, request)):
            found.setdefault("leakage", {})[chosen.name] = leaks.check(design, gates, leakage).model_dump()
    if clocks and parse(config).front not in PORT_DRIVERS:
        found["note"] = "No clocks are counted: only a program can drive this core. `make processors` runs one."
    elif clocks:
        counted = found["clocks"] = measure.clocks(config)
        works = {"long": counted["variants"][counted["variant"]], **counted["batches"]}
        found["efficiency"] = {
            name: {key: round(work["bits_per_clock"] * ratio.factor, 4) for key, ratio in _ratios(found).items()}
            for name, work in works.items()
            if "bits_per_clock" in work
        }
    return found


def _ratios(found: dict[str, Any]) -> dict[str, Ratio]:
    return {key: ratio for name in targets.selectable() for key, ratio in targets.load(name).ratios(found).items()}


def describe(found: dict[str, Any]) -> str:
    """The result of `collect` as text."""
    parts = [f"Configuration {found['config']}"]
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
        parts.append(f"Throughput over area, {found['clocks']['variant']} (from the figures above)\n{_table(rows)}")
    return "\n\n".join(filter(None, parts))


def _table(rows: list[dict[str, Any]]) -> str:
    return textwrap.indent(tabulate(rows, "keys", "plain", floatfmt=",.2f", intfmt=","), "  ")
