"""The leakage check of a masked core, on the gates that each target has made of it."""

from __future__ import annotations

from ascon_hls import leakage
from ascon_hls.config import Config
from ascon_hls.targets.interface import Gates
from ascon_hls.targets.records import Leakage


def check(config: Config, gates: Gates | None, effort: str) -> Leakage:
    """A target without `gates` of its own is judged by the netlist that `ascon-hls leakage` examines."""
    if gates is None:
        verdict = leakage.check(config, effort=effort)
        return Leakage(passed=verdict.passed, summary=verdict.summary, method=f"{verdict.method}, {effort} effort")
    from ascon_hls.leakage import checks

    try:
        verdict = checks.cached_verdict(checks.Design(*gates), config, effort, lambda step: None)
    except leakage.Refusal as refusal:
        return Leakage(passed=False, summary=f"{gates.description} cannot be examined: {refusal}")
    return Leakage(
        passed=verdict.passed,
        summary=f"on {gates.description}, {verdict.summary}",
        method=f"{verdict.method}, {effort} effort, on {gates.description}",
    )
