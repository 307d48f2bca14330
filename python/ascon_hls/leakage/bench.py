"""A netlist on the test bench: runs scenarios, and keeps what the runs show about answers, control and randomness."""

from __future__ import annotations

import enum
import os
from collections import defaultdict

import numpy as np

from ascon_hls.config import Config
from ascon_hls.leakage import generator, scenarios
from ascon_hls.leakage.engine import Engine
from ascon_hls.leakage.generator import Part
from ascon_hls.leakage.netlist import Netlist
from ascon_hls.leakage.reference import Bytes
from ascon_hls.leakage.stimulus import LANES, Loop, Reason, Scenario, Sliced, to_bytes
from ascon_hls.leakage.stream import Stream
from ascon_hls.leakage.verdict import Check, Exemption, Refusal
from ascon_hls.spec import identity

# Longer than a warm-up of one step a clock, and than two permutations of the narrowest datapath.
_PATIENCE = 10_000
_REASONS = list(Reason)
_OUTPUTS = (Reason.CIPHERTEXT, Reason.TAG)


class Fault(enum.IntEnum):
    HANDSHAKE = 0
    PIN = 1
    STATE = 2
    REUSE = 3
    FOREIGN = 4
    UNFIT = 5
    OUTPUT = 6
    RARE = 7


_FAULTS = {
    Fault.HANDSHAKE: ("control", "{net} depends on secrets or data at clock {clock}"),
    Fault.PIN: ("control", "{net} depends on secrets or masks at clock {clock}"),
    Fault.STATE: (
        "randomness",
        "the generator's {net} depends on {source}, which is no seed, at clock {clock}",
    ),
    Fault.REUSE: ("randomness", "the bit in {net} is used at clock {other} and again at clock {clock}"),
    Fault.FOREIGN: ("randomness", "{net} takes a value that is no bit of Trivium's key stream at clock {clock}"),
    Fault.UNFIT: ("randomness", "{net} gives a mask from the warm-up, or one mixed from other bits, at clock {clock}"),
    Fault.OUTPUT: ("control", "the receiver can read more than an answer from {net} at clock {clock}"),
    Fault.RARE: ("control", "a secret or mask meets a rare condition or an ignored input in {net} at clock {clock}"),
}


class Bench:
    def __init__(self, netlist: Netlist, config: Config) -> None:
        self.netlist, self.config = netlist, config
        self.engine = Engine(netlist)
        self.parts = [Part.DATAPATH] * len(netlist.names)
        self.scenarios = self.clocks = 0
        self.widest_cone = 0
        self._random_bits = self._answers = self._loops = 0
        self._known: set[str] = set()
        self._failures: dict[str, str] = {}
        self._exempt: dict[Reason, tuple[set[int], dict[str, list[int]]]] = defaultdict(lambda: (set(), {}))
        self._prepare()

    def _prepare(self) -> None:
        self._identify()
        if self.config.masking != "none":
            self._find_generator(scenarios.both_directions(self.config, scenarios.variants(self.config)[0]))

    def _find_generator(self, scenario: Scenario) -> None:
        """`scenario` has to take every register through a change."""
        self._drive(scenario, generator.telling_values(scenario), watch=True)
        self.parts = generator.find(self.netlist, self.engine["varies"].tolist())

    def run(self, scenario: Scenario) -> bool:
        """Make the engine's trace that of `scenario`. False if a fault cut the trace short."""
        self._compare(scenario, self._drive(scenario, scenario.values))
        public = [entry for beat in scenario.beats for entry in beat.public]
        self.engine.call(
            "trace",
            variables=scenario.values,
            roles=scenario.roles,
            jobs=[wires.min() for wires in scenario.secrets],
            parts=self.parts,
            seeds=scenario.seeds,
            public=np.vstack([scenario.values[:0], *(bits for _, bits in public)]),
            reasons=[_REASONS.index(reason) for reason, bits in public for _ in bits],
            are_answers=[reason is not Reason.BULK for reason in _REASONS],
        )
        clocks, _, self.widest_cone, random_bits = self.engine["sizes"].tolist()
        self.scenarios += 1
        self.clocks += clocks
        self._random_bits += random_bits
        for source, clock, reason in self.engine.rows("exemptions", 3):
            registers, when = self._exempt[_REASONS[reason]]
            registers.add(source)
            if when.setdefault(scenario.name, [clock])[-1] < clock:
                when[scenario.name].append(clock)
        faults = self.engine.rows("faults", 4)
        for kind, net, clock, other in faults:
            check, text = _FAULTS[Fault(kind)]
            read = self.netlist.place(other) if kind == Fault.STATE else ""
            text = text.format(net=self.netlist.place(net), clock=clock, other=other, source=read)
            self._failures.setdefault(check, f"{text} of '{scenario.name}'")
        complete = all(kind >= Fault.REUSE for kind, *_ in faults)
        for loop in scenario.loops if complete else ():
            self._check_loop(scenario, loop)
        return complete

    def residue(self) -> list[str]:
        """The registers that still depend on a secret at the end of the latest run."""
        return [self.netlist.names[register] for register in self.engine["residue"].tolist()]

    def checks(self) -> list[Check]:
        """What all runs so far have shown."""
        outputs = sum(Part.OUTPUT in part for part in self.parts)
        details = {
            "answers": f"{self._answers:,} beats match the reference under {LANES} keys each, "
            f"and the known answer of {', '.join(sorted(self._known)) or 'no variant'}",
            "control": f"no handshake, enable or reset depends on a secret in {self.clocks:,} clocks, "
            "and no output shows more than the answers",
            "randomness": f"{self._random_bits:,} bits from {outputs:,} output registers, "
            "each a different bit of Trivium's key stream and none used twice",
        }
        if self._loops:
            details["loops"] = f"the control state repeats in {self._loops} loops, so longer runs bring nothing new"
        return [Check(name, name not in self._failures, self._failures.get(name, ok)) for name, ok in details.items()]

    def exemptions(self) -> list[Exemption]:
        return [
            Exemption(self._family(registers), reason.value, clocks)
            for reason, (registers, clocks) in self._exempt.items()
        ]

    def _check_loop(self, scenario: Scenario, loop: Loop) -> None:
        taken = dict(zip(scenario.beats, self.engine["taken"].tolist(), strict=True))
        first, last = (taken[beat] + clocks for beat, clocks in (loop.first, loop.last))
        self.engine.call("loop", first=first, last=last, laps=loop.most_laps or 0)
        self._loops += 1
        counters, changed = self.netlist.listed(self.engine["counters"].tolist()), self.engine["changed"].tolist()
        problem = f"what {counters} held at clock {first} of '{scenario.name}' has not come back by clock {last}"
        if counters and loop.most_laps is None:
            self._failures.setdefault("loops", problem)
        elif changed:
            self._failures.setdefault("loops", f"{problem}, and later changes {self.netlist.place(changed[0])}")

    def _family(self, registers: set[int]) -> str:
        common = os.path.commonprefix([self.netlist.names[register] for register in registers])  # noqa: RUF071
        if len(common) > 8:
            return f"{common}* ({len(registers)} bits)"
        return self.netlist.listed(registers)

    def _identify(self) -> None:
        scenario = Stream("identify", self.config)
        scenario.identify()
        if self._drive(scenario, scenario.values)[0][0, identity.BYTES].tobytes() != identity.encode(self.config):
            raise Refusal(
                f"the design does not identify itself as {self.config}; name the configuration it was built for"
            )

    def _drive(self, scenario: Scenario, values: Sliced, watch: bool = False) -> list[Bytes]:
        beats = scenario.beats
        self.engine.call(
            "drive",
            bits=scenario.wires(),
            gaps=np.resize(scenario.gaps, len(beats)) + np.array([beat.gap for beat in beats]),
            stalls=[beat.stall for beat in beats],
            resets=[beat.reset for beat in beats],
            answered=[beat.answer is not None for beat in beats],
            noisy=scenario.noisy,
            ready=scenario.ready,
            variables=values,
            patience=_PATIENCE,
            watch=watch,
        )
        answers = self.engine["answers"].view(np.uint64).reshape(-1, 128, LANES // 64)
        if not self.engine["finished"][0]:
            raise Refusal(f"the design stops after {len(answers)} answers in '{scenario.name}'")
        return [to_bytes(answer) for answer in answers]

    def _compare(self, scenario: Scenario, answers: list[Bytes]) -> None:
        expected = [scenario.beats[number].answer for number in self.engine["answered"].tolist()]
        self._answers += len(answers)
        for number, (got, wanted) in enumerate(zip(answers, expected, strict=True)):
            if not np.array_equal(got, wanted):
                self._failures.setdefault("answers", f"answer {number} of '{scenario.name}' is not the reference's")
        if scenario.known_answer:
            variant, answer = scenario.known_answer
            sizes = [
                sum(len(bits) for reason, bits in beat.public if reason in _OUTPUTS) // 8
                for beat in scenario.beats
                if beat.answer is not None
            ]
            output = b"".join(got[0, :size].tobytes() for got, size in zip(answers, sizes, strict=True))
            self._known.add(variant)
            if output != answer:
                self._failures.setdefault("answers", f"the known answer of {variant} is wrong")
