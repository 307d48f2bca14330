"""The checks on the `mmio` front end. Its bus is dressed as the streams that the bench drives."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ascon_hls.config import Config
from ascon_hls.leakage import evidence, probing, tvla
from ascon_hls.leakage.bench import Bench
from ascon_hls.leakage.peripheral import ports, round_based, scenarios
from ascon_hls.leakage.peripheral.accesses import Accesses
from ascon_hls.leakage.stimulus import Scenario
from ascon_hls.leakage.verdict import Check, Refusal, Verdict
from ascon_hls.spec import mmio


class Effort(NamedTuple):
    scenarios: Callable[[Config], Iterator[Scenario]]
    tvla_traces: int
    g_traces: int
    g_tuples: int


# A bit-serial job takes 200 times the clocks of a round-based one, so it gets fewer runs and traces.
SERIAL_EFFORTS = {
    "short": Effort(scenarios.short, 2000, 10_000, 5000),
    "standard": Effort(scenarios.standard, 10_000, 50_000, 10_000),
    "full": Effort(scenarios.standard, 100_000, 1_000_000, 10_000),
}
EFFORTS = {
    "short": Effort(round_based.short, 10_000, 50_000, 1000),
    "standard": Effort(round_based.standard, 100_000, 1_000_000, 2000),
    "full": Effort(round_based.full, 100_000, 1_000_000, 6000),
}


class PeripheralBench(Bench):
    def __init__(self, path: Path, top: str, config: Config) -> None:
        if config.shares == 1:
            raise Refusal(f"{config} is not masked; the masked peripherals are mmio-masked1 and mmio-ti-serial")
        super().__init__(ports.read(path, top, config), config)

    def run(self, scenario: Scenario) -> bool:
        assert isinstance(scenario, Accesses)
        if scenario.lacks_fresh_bits:
            self._drive(scenario, scenario.values)
            scenario.spread(self.engine["taken"].tolist())
        return super().run(scenario)

    def checks(self) -> list[Check]:
        """Where the fresh bits come from a port, there is no generator to judge."""
        return [check for check in super().checks() if self.config.has_generator or check.name != "randomness"]

    def _prepare(self) -> None:
        scenario = Accesses("identify", self.config)
        scenario.identify()
        word = int.from_bytes(self._drive(scenario, scenario.values)[0][0, :4].tobytes(), "little")
        expected = {"MAGIC": mmio.MAGIC, "MASKED": 1, "GUARDS": self.config.guards}
        if any(mmio.ID[name].of(word) != value for name, value in expected.items()):
            raise Refusal(f"the design does not identify itself as {self.config}: its ID is {word:#010x}")
        if self.config.has_generator:
            self._find_generator(round_based.both_directions(self.config))


def examine(bench: Bench, description: str, effort: str, progress: Callable[[str], object]) -> Verdict:
    config = bench.config
    settings = (EFFORTS if config.has_generator else SERIAL_EFFORTS)[effort]
    runs = list(settings.scenarios(config))
    compared = (round_based if config.has_generator else scenarios).fixed_versus_random(config)

    def announced() -> Iterator[Scenario]:
        for scenario in runs:
            progress(scenario.name)
            yield scenario

    if config.masking == "ti" or config.guards:
        method, checks = evidence.method(len(runs)), [evidence.rank_test(bench, announced())]
        progress(evidence.G_TEST)
        checks.append(evidence.g_test(bench, compared, settings.g_traces, settings.g_tuples))
    else:
        method, checks = probing.method(1, None, len(runs)), [probing.prove(bench, announced(), None)]
    progress(tvla.NAME)
    t_test, scores = tvla.assess(bench, compared, settings.tvla_traces)
    checks += [*bench.checks(), t_test]
    return Verdict(str(config), description, effort, method, tuple(checks), tuple(bench.exemptions()), scores)
