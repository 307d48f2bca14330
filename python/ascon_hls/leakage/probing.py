"""The probing proof with glitches and transitions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from ascon_hls.leakage.bench import Bench
from ascon_hls.leakage.stimulus import Scenario
from ascon_hls.leakage.verdict import Check

NAME = "probing"
#: Unless all pairs are proved, the probes of a set lie at most this many clocks apart, which is one round of DOM.
SPAN = 2


def method(order: int, samples: int | None, scenarios: int) -> str:
    """What `prove` covers, in the verdict's words."""
    if order == 1:
        covered = "all probes"
    elif samples:
        covered = "sampled sets of probes"
    else:
        covered = "all pairs of probes" if order == 2 else f"all sets of probes within {SPAN + 1} clocks"
    return f"probing proof, order {order}, {covered} of {scenarios} scenarios"


def prove(bench: Bench, scenarios: Iterable[Scenario], samples: int | None) -> Check:
    """Prove every single probe and, above order 1, `samples` sets of probes in each window.

    None asks for every pair at order 2, and for every set within SPAN at a higher order.
    """
    engine, order = bench.engine, max(bench.config.order, 1)
    all_pairs = order == 2 and not samples
    counted = ("listed", "pair_proofs") if all_pairs else ("distant_sets", "possible_sets")
    totals: dict[str, float] = defaultdict(float)
    for scenario in scenarios:
        complete = bench.run(scenario)
        engine.call("prove_pairs" if all_pairs else "prove", order=order, samples=samples or 0, span=SPAN)
        if engine["failure"].size:
            return Check(NAME, False, _failure(bench, scenario))
        if not complete:
            return Check(NAME, False, f"'{scenario.name}' could not be followed to its end")
        for name in ("probe_clocks", "sets", *counted):
            totals[name] += engine.number(name)
        totals["scenarios"] += 1
    detail = f"all {totals['probe_clocks']:,.0f} single probes of {totals['scenarios']:.0f} scenarios"
    if all_pairs:
        return Check(
            NAME,
            True,
            f"{detail}, and all {totals['sets']:.3g} pairs of them at any distance; "
            f"{totals['listed']:,.0f} pairs share masks, and took {totals['pair_proofs']:,.0f} proofs",
        )
    detail += f", in {engine.number('windows'):,.0f} distinct windows"
    if order > 1:
        share = totals["sets"] / totals["possible_sets"]
        detail += (
            f"; {totals['sets']:,.0f} of the {totals['possible_sets']:.3g} sets of {order} probes "
            f"within {SPAN + 1} clocks ({100 * share:.3g}%), and {totals['distant_sets']:,.0f} sets further apart"
        )
    return Check(NAME, True, detail)


def _failure(bench: Bench, scenario: Scenario) -> str:
    netlist, seen = bench.netlist, bench.engine.rows("seen", 2)
    probes = [
        f"a probe on {netlist.place(net)} at clock {clock} sees "
        + netlist.listed(source for probe, source in seen if probe == number)
        for number, (net, clock) in enumerate(bench.engine.rows("failure", 2))
    ]
    return f"no proof in '{scenario.name}': " + "; ".join(probes)
