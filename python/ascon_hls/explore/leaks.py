"""The leakage check of a masked core, on the gates that each target has made of it."""

from __future__ import annotations

from collections.abc import Sequence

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


def check_all(config: Config, netlists: Sequence[Gates | None], effort: str) -> Leakage:
    """The first failure, or else a pass that gives the method on each netlist."""
    verdicts = [check(config, gates, effort) for gates in netlists]
    if len(verdicts) == 1:
        return verdicts[0]
    methods = (
        f"{verdict.method}{'' if gates else ', on the netlist of UltraScale+ LUTs'}"
        for verdict, gates in zip(verdicts, netlists, strict=True)
    )
    passed = verdicts[0].model_copy(update={"method": "; ".join(methods)})
    return next((verdict for verdict in verdicts if not verdict.passed), passed)
