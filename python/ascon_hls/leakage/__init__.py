"""Leakage checks on the synthesized netlist of the kernel. docs/security.md gives the model and its limits."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from ascon_hls.config import AEAD_VARIANTS, Config, parse
from ascon_hls.leakage.verdict import Check, Refusal, Verdict
from ascon_hls.toolchain import tools

__all__ = ["EFFORTS", "Check", "Refusal", "Verdict", "check"]

EFFORTS = ("short", "standard", "full")


def check(
    config: Config | str,
    verilog: Path | str | None = None,
    *,
    effort: str = "standard",
    progress: Callable[[str], object] = lambda step: None,
) -> Verdict:
    """Examine the open flow's Verilog for `config`, or the Verilog in a folder that was built for it.

    A leak gives a verdict that has not passed. A design that cannot be examined raises `Refusal`.
    Verdicts are cached on the netlist, the checker's source and the effort.
    """
    config = parse(config)
    if effort not in EFFORTS:
        raise ValueError(f"effort must be one of {', '.join(EFFORTS)}, not {effort!r}")
    if not set(config.algorithms) & set(AEAD_VARIANTS):
        raise Refusal(f"{config} is not masked, and has no AEAD for the checks to run")
    for package in ("numpy", "scalib", "ascon"):
        tools.package_version(package)
    from ascon_hls.leakage import checks

    progress("synthesis")
    design = checks.synthesize(config, None if verilog is None else Path(verilog))
    return checks.cached_verdict(design, config, effort, progress)
