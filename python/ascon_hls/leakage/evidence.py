"""The rank test and the G-test, for schemes that have no fresh masks for the proof to work with."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ascon_hls.leakage.bench import Bench
from ascon_hls.leakage.stimulus import LANES, Scenario
from ascon_hls.leakage.verdict import Check

RANK, G_TEST = "rank test", "G-test"
#: The chance that the G-test fails a design that does not leak, over all its tuples.
FALSE_ALARM = 1e-4
_SPARE_TRACES = 256  # As in native/statistics.hpp.
_SPARSE = 20
_LARGEST_TUPLE = 14


def method(scenarios: int) -> str:
    return f"rank test and G-test (evidence) on {scenarios} scenarios"


def rank_test(bench: Bench, scenarios: Iterable[Scenario]) -> Check:
    """Compare the affine rank of what each probe sees, between fixed and random secrets.

    The first scenario is tested at every clock, and the others at each distinct window.
    """
    engine, tests, count = bench.engine, 0, 0
    for count, scenario in enumerate(scenarios, 1):
        if not bench.run(scenario):
            return Check(RANK, False, f"'{scenario.name}' could not be followed to its end")
        batches = math.ceil((2 * bench.widest_cone + _SPARE_TRACES) / LANES)
        fixed, random = (
            np.stack([scenario.draw(scenario.random, lanes) for _ in range(batches)]) for lanes in (LANES, 0)
        )
        engine.call("rank", fixed=fixed, random=random, batches=batches, every_clock=count == 1)
        if engine["failure"].size:
            net, clock, low, high, *sources = engine["failure"].tolist()
            where = _where(bench, scenario, net, clock, sources)
            return Check(RANK, False, f"rank {low} with fixed secrets and {high} with random ones {where}")
        tests += int(engine["tests"][0])
    return Check(RANK, True, f"equal ranks at {tests:,} probes of {count} scenarios")


class _Tuple(NamedTuple):
    surprise: float
    net: int
    clock: int
    sources: list[int]


def g_test(bench: Bench, scenario: Scenario, traces: int, tuples: int) -> Check:
    """Compare the distributions of sampled tuples of the bits that one probe sees."""
    engine = bench.engine
    if not bench.run(scenario):
        return Check(G_TEST, False, f"'{scenario.name}' could not be followed to its end")
    size = min(_LARGEST_TUPLE, int(math.log2(traces / _SPARSE)))
    engine.call("tuples", count=tuples, size=size)
    batches = math.ceil(traces / LANES)
    for _ in range(batches):
        engine.call("count", variables=scenario.draw(scenario.random, LANES // 2))
    engine.call("histograms")
    tested = list(_tuples(engine["histograms"]))
    worst, limit = max(tested), math.log10(len(tested) / FALSE_ALARM)
    score = f"-log10 p = {worst.surprise:.1f} (limit {limit:.1f})"
    if worst.surprise > limit:
        return Check(G_TEST, False, f"{score} {_where(bench, scenario, worst.net, worst.clock, worst.sources)}")
    return Check(
        G_TEST, True, f"{len(tested):,} tuples of up to {size} bits, {batches * LANES:,} traces: at most {score}"
    )


def _tuples(words: NDArray[np.uint32]) -> Iterator[_Tuple]:
    while words.size:
        net, clock, size = words[:3].tolist()
        sources, counts, words = np.split(words[3:], [size, size + (2 << size)])
        yield _Tuple(surprise(counts.reshape(2, -1)), net, clock, sources.tolist())


def surprise(counts: NDArray[np.uint32]) -> float:
    """-log10 of the chance that two samples of one distribution differ as much as these two rows."""
    sparse = counts.sum(axis=0) < _SPARSE
    table = np.column_stack([counts[:, ~sparse], counts[:, sparse].sum(axis=1)]).astype(float)
    table = table[:, table.any(axis=0)]
    freedom = table.shape[1] - 1
    if freedom == 0:
        return 0.0
    groups, bins, total = table.sum(axis=1), table.sum(axis=0), table.sum()
    g = 2 * np.sum(table * np.log(np.maximum(table, 1) * total / np.outer(groups, bins)))
    # Williams' correction for small counts, then Wilson and Hilferty's normal form of chi-squared.
    g /= 1 + (total * np.sum(1 / groups) - 1) * (total * np.sum(1 / bins) - 1) / (6 * total * freedom)
    variance = 2 / (9 * freedom)
    z = (np.cbrt(g / freedom) - 1 + variance) / math.sqrt(variance)
    return -math.log10(max(math.erfc(z / math.sqrt(2)) / 2, 1e-300))


def _where(bench: Bench, scenario: Scenario, net: int, clock: int, sources: list[int]) -> str:
    netlist = bench.netlist
    return f"in '{scenario.name}': a probe on {netlist.place(net)} at clock {clock} sees {netlist.listed(sources)}"
