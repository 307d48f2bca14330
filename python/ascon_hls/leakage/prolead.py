"""PROLEAD's configuration for the exported netlist: a seed, then an encryption under a fixed or a random key."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from ascon_hls.leakage import scenarios
from ascon_hls.leakage.bench import Bench
from ascon_hls.leakage.stimulus import Job, Role, Scenario
from ascon_hls.leakage.stream import Stream

Signals = dict[str, str]

_RESET_CLOCKS = 3  # As in native/master.hpp.
_PROBED_CLOCKS = 8
_RUNS_PER_STEP, _STEPS, _CONTROL_STEPS = 5120, 20, 2
_AT_RESET = {
    **{"ap_rst_n": "1'b0", "m_axis_TREADY": "1'b1", "s_axis_TVALID": "1'b0", "s_axis_TLAST": "1'b0"},
    **{"s_axis_TKEEP[15:0]": "16'hffff", "s_axis_TSTRB[15:0]": "16'hffff", "s_axis_TDATA[127:0]": "128'h" + "0" * 32},
}


def configuration(bench: Bench, leaking: bool = False) -> dict[str, object]:
    """A first-order test of the clocks after the last share. With `leaking`, the control that must fail it."""
    scenario = Stream("PROLEAD", bench.config)
    scenario.seed()
    scenario.add(Job(scenarios.variants(bench.config)[0], False, 0, 16))
    bench.run(scenario)
    taken, secrets = bench.engine["taken"].tolist(), scenario.secrets[0]
    # PROLEAD has no exemptions, so the run ends before shares first meet. It counts clocks from 1.
    clocks = min((clock for _, clock, _ in bench.engine.rows("exemptions", 3)), default=taken[-1])
    loaded = next(clock + 1 for clock, beat in zip(taken, scenario.beats, strict=True) if secrets[-1, 0] in beat.wires)

    values = _values(scenario, leaking)
    steps = [(0, _AT_RESET), (_RESET_CLOCKS, {"ap_rst_n": "1'b1"})]
    for before, beat in zip([_RESET_CLOCKS, *taken], scenario.beats, strict=False):
        if before + 1 < clocks:
            steps.append((before + 1, {"s_axis_TVALID": "1'b1", **dict(_data([values[wire] for wire in beat.wires]))}))
    ends = [start for start, _ in steps[1:]] + [clocks]
    return {
        "performance": {
            "max_number_of_threads": "half",
            "minimize_probing_sets": "trivial",
            "number_of_entries_in_report": 10,
        },
        "simulation": {
            "groups": [f"{len(secrets)}'h{digit * (len(secrets) // 4)}" for digit in "$0"],
            "number_of_clock_cycles": clocks,
            "input_sequence": [
                {
                    "signals": [{"name": name, "value": value} for name, value in signals.items()],
                    "hold_for_cycles": end - start,
                }
                for (start, signals), end in zip(steps, ends, strict=True)
            ],
            "number_of_simulations": _RUNS_PER_STEP * (_CONTROL_STEPS if leaking else _STEPS),
            "number_of_simulations_per_step": _RUNS_PER_STEP,
        },
        "hardware": {"clock_signal_name": "ap_clk"},
        "side_channel_analysis": {
            "order": 1,
            "transitional_leakage": True,
            "clock_cycles": [f"{loaded + 1}-{min(loaded + _PROBED_CLOCKS, clocks)}"],
        },
    }


def _values(scenario: Scenario, leaking: bool) -> list[str | tuple[int, int]]:
    """For each variable: a digit, with $ for a random one, or a share and a bit of the group."""
    digits = {Role.SEED: "1" if leaking else "$", Role.IGNORED: "0"}
    values: list[str | tuple[int, int]] = [
        digits.get(role, str(int(lanes[0]) & 1)) for role, lanes in zip(scenario.roles, scenario.values, strict=True)
    ]
    # TI and guards draw so few bits that a constant seed need not show, so their control also has one share.
    unshared = leaking and (scenario.config.masking == "ti" or scenario.config.guards)
    for bit, shares in enumerate(scenario.secrets[0]):
        for share, wire in enumerate(shares):
            values[wire] = "0" if unshared and share else (share, bit)
    return values


def _data(wires: Sequence[str | tuple[int, int]]) -> Iterator[tuple[str, str]]:
    """One assignment for each run of digits, and for each run of bits of one share."""

    def run_of(position: int) -> tuple[int, int] | None:
        value = wires[position]
        return None if isinstance(value, str) else (value[0], value[1] - position)

    for run, group in itertools.groupby(range(len(wires)), run_of):
        positions = list(group)
        low, high = positions[0], positions[-1]
        if run:
            value = f"group_in{run[0]}[{high + run[1]}:{low + run[1]}]"
        else:
            value = f"{len(positions)}'b" + "".join(str(wires[position]) for position in reversed(positions))
        yield f"s_axis_TDATA[{high}:{low}]", value
