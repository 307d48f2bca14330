"""Synthesizes a design and runs the checks that suit its masking."""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ascon_hls import rtl
from ascon_hls.api import known_answers
from ascon_hls.config import Config
from ascon_hls.leakage import evidence, guards, netlist, peripheral, probing, scenarios, tvla
from ascon_hls.leakage.bench import Bench
from ascon_hls.leakage.stimulus import Scenario
from ascon_hls.leakage.verdict import Check, Verdict
from ascon_hls.targets import synth, ultrascale
from ascon_hls.toolchain import cache, tools

Progress = Callable[[str], object]

_TOP_PORTS = "ap_clk", "(?:s_axis_TDATA|irq)", "(?:m_axis_TDATA|irq)"

# The builds forbid a vendor's tool to remove any register, and attributes can keep other logic too. Yosys has to
# keep as much, since what nothing reads can still leak.
_KEPT = "t:$*ff* t:$*latch* %u %co:+[Q] w:* %i t:FD* t:$mem*"
_KEEPING_ATTRIBUTES = "KEEP", "DONT_TOUCH", "MARK_DEBUG", "SYN_KEEP", "SYN_PRESERVE", "PRESERVE", "NOPRUNE"
_KEEP = f"setattr -set keep 1 {_KEPT} " + " ".join(f"a:{name} a:{name.lower()}" for name in _KEEPING_ATTRIBUTES)


class Effort(NamedTuple):
    scenarios: Callable[[Config], Iterator[Scenario]]
    complete_order: int  # All sets of probes are proved up to this order.
    pairs: int | None  # Above it: in each window, or None for all. Larger sets cost more, so fewer are drawn.
    tvla_traces: int
    g_traces: int
    g_tuples: int


EFFORTS = {
    "short": Effort(scenarios.short, 1, 500, 10_000, 50_000, 1000),
    "standard": Effort(scenarios.standard, 2, 1000, 100_000, 1_000_000, 2000),
    "full": Effort(scenarios.full, 2, None, 100_000, 1_000_000, 6000),
}


class Step(str):
    """The name of the work that starts, with the share of all work that is done."""

    done: float

    def __new__(cls, name: str, done: float = 0) -> Step:
        step = super().__new__(cls, name)
        step.done = done
        return step


class Design(NamedTuple):
    """A Yosys netlist."""

    path: Path
    top: str
    description: str


def synthesize(config: Config, verilog: Path | None) -> Design:
    """The netlist that `ascon-hls synth` counts, or the same mapping of the Verilog in a folder."""
    files = rtl.verilog_files(verilog or config)
    top = rtl.top_module(files, _TOP_PORTS)
    area = ultrascale.synthesize(files, top, first=[f"hierarchy -top {top}; proc", _KEEP] if verilog else [])
    origin = "the given Verilog" if verilog else "the open flow's Verilog"
    return Design(
        area.netlist, top, f"{origin}, mapped by {area.tool}: {area.luts:,} LUTs, {area.flip_flops:,} flip-flops"
    )


def as_gates(files: Sequence[Path], liberty: Path | None = None) -> Design:
    """A netlist as it stands, with each cell opened up into simple gates. Its cells are in `files` or in `liberty`."""
    top, commands = rtl.top_module(files, _TOP_PORTS), []
    if liberty:
        copy = cache.entry("liberty", [liberty], lambda folder: shutil.copyfile(liberty, folder / "cells.lib"))
        commands.append(f'read_liberty -ignore_miss_func "{copy / "cells.lib"}"')
    commands += [
        f"hierarchy -top {top}; proc -noopt",
        _KEEP,
        "flatten; opt_clean; techmap; opt_expr -keepdc; opt_clean -purge",
    ]
    return Design(synth.yosys(files, commands), top, "the given gates")


def open_bench(design: Design, config: Config) -> Bench:
    if config.front == "mmio":
        return peripheral.PeripheralBench(design.path, design.top, config)
    return Bench(netlist.read(design.path, design.top), config)


def cached_verdict(design: Design, config: Config, effort: str, progress: Progress) -> Verdict:
    def build(folder: Path) -> None:
        (folder / "verdict.json").write_text(json.dumps(examine(design, config, effort, progress).as_json()))

    sources = Path(__file__).parent, Path(known_answers.__file__)
    inputs = design.path, design.description, str(config), effort, *sources, tools.package_version("scalib")
    return Verdict.from_json(json.loads((cache.entry("leakage", inputs, build) / "verdict.json").read_text()))


def examine(design: Design, config: Config, effort: str, progress: Progress) -> Verdict:
    settings, bench = EFFORTS[effort], open_bench(design, config)
    if config.front == "mmio":
        return peripheral.examine(bench, design.description, effort, progress)
    runs, by_evidence = list(settings.scenarios(config)), config.masking == "ti" or config.guards
    steps = len(runs) + by_evidence + 1

    def announced() -> Iterator[Scenario]:
        for number, scenario in enumerate(runs):
            progress(Step(scenario.name, number / steps))
            yield scenario

    checks: list[Check] = []
    if by_evidence:
        method = evidence.method(len(runs))
        checks.append(evidence.rank_test(bench, announced()))
        progress(Step(evidence.G_TEST, len(runs) / steps))
        checks.append(
            evidence.g_test(bench, scenarios.fixed_versus_random(config), settings.g_traces, settings.g_tuples)
        )
        if config.order == 2:
            pairs, rounds = guards.check(bench.netlist)
            checks.append(pairs)
            method += f", {rounds}"
    else:
        order = max(config.order, 1)
        samples = settings.pairs * 4 // order**2 if settings.pairs and order > settings.complete_order else None
        method = probing.method(order, samples, len(runs))
        checks.append(probing.prove(bench, announced(), samples))
    if config.leveled:
        method += "; the state between initialization and the last block is not masked"
    progress(Step(tvla.NAME, 1 - 1 / steps))
    t_test, scores = tvla.assess(bench, scenarios.fixed_versus_random(config), settings.tvla_traces)
    checks += [*bench.checks(), t_test]
    return Verdict(str(config), design.description, effort, method, tuple(checks), tuple(bench.exemptions()), scores)
