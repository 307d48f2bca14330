"""The project's targets, each beside its measured figure and a peer's."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Iterator
from dataclasses import dataclass

from ascon_hls.config import PARTITIONS, PRESETS, Config, parse
from ascon_hls.flow.report import hardware, peers
from ascon_hls.flow.report.benchmark.host import Host
from ascon_hls.flow.report.study import SUSTAINED_BYTES, Entry, Study, efficiency
from ascon_hls.flow.report.tables import Cell, Table, number
from ascon_hls.flow.sweep.results import LONG, MIX, Load, Operation, Size

_RELATIONS = {"at least": operator.ge, "at most": operator.le, "under": operator.lt}
_PER_LUT = "bit/clock per 1000 LUTs"
_PER_LUT4 = "Mbit/s per LUT4, ECP5"


@dataclass(frozen=True)
class Target:
    subject: str
    figure: str
    measured: float | None
    relation: str | None = None  # None if the figure is only reported.
    bound: float = 0
    single: float | None = None  # The same figure for one message, beside a batch's.
    peer: str | None = None

    @property
    def verdict(self) -> str:
        if self.measured is None:
            return "MISSED: not measured"
        if self.relation is None:
            return "reported"
        return "met" if _RELATIONS[self.relation](self.measured, self.bound) else "MISSED"

    @property
    def missed(self) -> bool:
        return self.verdict.startswith("MISSED")


class _Core:
    """A configuration's figures in the open flow, or None for those that the sweep lacks."""

    def __init__(self, study: Study, config: Config | str) -> None:
        self.config = parse(config)
        mapped, routed = study.group("synthesis"), study.group("routed")
        self.mapped = mapped.find(self.config) if mapped else None
        self.routed = routed.find(self.config) if routed else None
        self.luts = self.mapped.luts if self.mapped else None

    def load(self, size: Size, *, batch: bool = False) -> Load | None:
        return self.mapped.point.load("aead", size, batch=batch) if self.mapped else None

    def per_block(self, operation: Operation = "aead") -> float | None:
        return hardware.clocks_per_block(self.mapped, operation) if self.mapped else None

    def bits(self, size: Size, *, batch: bool = False) -> float | None:
        load = self.load(size, batch=batch)
        return load.bits_per_clock if load else None

    def per_lut(self, size: Size = LONG, *, batch: bool = False) -> float | None:
        return efficiency(self.load(size, batch=batch), self.luts)

    def per_lut_without_generator(self) -> float | None:
        return efficiency(self.load(LONG), self.mapped.made.luts_without_generator) if self.mapped else None

    def per_lut4(self, size: Size = LONG, *, batch: bool = False) -> float | None:
        load = self.load(size, batch=batch)
        return self.routed.rate(load) / self.routed.luts if self.routed and load else None


def _beside(peer: peers.Peer, value: float | None = None) -> str:
    return f"{number(value or peer.efficiency)} {peer.label}"


def _round_based(study: Study) -> Iterator[Target]:
    best = _beside(peers.BLUELIGHT)
    goals = (("compact", 8, 10.5, best), ("fast", 4, 12, best), ("nist", 8, 9.5, _beside(peers.ASCON_VERILOG)))
    for name, clocks, ratio, peer in (*goals, ("all", 8, 0, None)):
        core = _Core(study, name)
        yield Target(name, "clocks per block", core.per_block(), "at most", clocks)
        yield Target(name, _PER_LUT, core.per_lut(), "at least" if ratio else None, ratio, peer=peer)
        if name == "compact":
            peer = _beside(peers.BLUELIGHT, peers.BLUELIGHT.mbit_per_s_per_lut4)
            yield Target(name, _PER_LUT4, core.per_lut4(), "at least", 1.5, peer=peer)
            short = core.load(16)
            yield Target(name, "clocks for a 16-byte message", short.clocks if short else None, "at most", 40)
        if name == "nist":
            yield Target(name, "clocks per Hash256 block", core.per_block("hash"), "at most", 12)


def _line_rate(study: Study) -> Iterator[Target]:
    name, core = "line-rate", _Core(study, "line-rate")
    routed_peer = _beside(peers.BLUELIGHT, peers.BLUELIGHT.mbit_per_s_per_lut4)
    for figure, read, bound, peer in (
        ("bit/clock", core.bits, 110, None),
        (_PER_LUT, core.per_lut, 16, _beside(peers.BLUELIGHT)),
        (_PER_LUT4, core.per_lut4, 2.2, routed_peer),
    ):
        batch, single = read(SUSTAINED_BYTES, batch=True), read(SUSTAINED_BYTES)
        yield Target(name, f"256 x 1,536 B: {figure}", batch, "at least", bound, single, peer)
    yield Target(name, "1,200 mixed packets: bit/clock", core.bits(MIX, batch=True), "at least", 80, core.bits(LONG))


def _partitioned(study: Study) -> Iterator[Target]:
    tiny = _Core(study, "tiny")
    yield Target("tiny", "LUTs", tiny.luts, "at most", 700)
    yield Target("tiny", "clocks per block", tiny.per_block(), "at most", 1200, peer="512 per round, Gross et al.")
    cores = [_Core(study, Config(partition=depth)) for depth in PARTITIONS]
    for wider, deeper in itertools.pairwise(cores):
        figure = f"LUTs, against partition={wider.config.partition}"
        yield Target(
            f"partition={deeper.config.partition}", figure, wider.luts and deeper.luts, "under", wider.luts or 0
        )


def _masked(study: Study) -> Iterator[Target]:
    for order, whole, bare in ((1, 1.4, 1.65), (2, 0.8, 1.0)):
        name, peer = f"masked{order}", peers.SCA[order]
        core = _Core(study, name)
        scaled = f"{_beside(peer)} ({number(peer.efficiency * peers.ASCON_128_TO_AEAD128)} at AEAD128's rate)"
        yield Target(name, "clocks per block", core.per_block(), "at most", 16)
        yield Target(name, _PER_LUT, core.per_lut(), "at least", whole)
        yield Target(
            name, "the same without the generator", core.per_lut_without_generator(), "at least", bare, None, scaled
        )
    leveled = _Core(study, "leveled1")
    yield Target("leveled1", "clocks per block", leveled.per_block(), "at most", 8)
    peer_text = f"{_beside(peers.LEVELED)}, no generator"
    yield Target("leveled1", _PER_LUT, leveled.per_lut(), "at least", 2.5, peer=peer_text)
    if leveled.config.partition > 1:
        other = _Core(study, leveled.config.replace(gadget=not leveled.config.gadget))
        figure = f"the same, against gadget={str(other.config.gadget).lower()}"
        yield Target("leveled1", figure, other.per_lut() and leveled.per_lut(), "at least", other.per_lut() or 0)
    for config in masked_presets():
        entry = _Core(study, config).mapped
        verdict = entry.point.leakage if entry else None
        yield Target(str(config), "leakage checks failed", int(not verdict.passed) if verdict else None, "at most", 0)


def masked_presets() -> list[Config]:
    return [*(config for config in PRESETS.values() if config.shares > 1), parse("masked1,guards")]


def of_the_core(study: Study) -> list[Target]:
    return [*_round_based(study), *_line_rate(study), *_partitioned(study), *_masked(study)]


def of_the_hosts(host: Host) -> list[Target]:
    speedup, codec = host.sim_mbit_per_s / host.pyascon_mbit_per_s, host.codec
    return [
        Target("sim, all", "times pyascon's speed at 64 KiB", speedup, "at least", 200),
        Target("Python host", "peak MB on a 1 GiB file", host.python_peak_mb, "under", 200),
        Target("C++ host", "peak MB on a 1 GiB file", host.cpp_peak_mb, "under", 100),
        Target("codec", "packing and parsing, over memcpy's speed", codec.plain, "at least", 0.25),
        Target("codec", "the same with wiping", codec.wiped),
        Target("codec", "the same, interleaved over 8 slots", codec.interleaved),
        Target("no codec", "its two copies alone, the limit", codec.bare_copies),
    ]


def _table(name: str, targets: list[Target], source: str) -> Table:
    rows: Iterator[dict[str, Cell]] = (
        {
            "Subject": target.subject,
            "Figure": target.figure,
            "Measured": target.measured,
            "One message": target.single,
            "Target": target.relation and f"{target.relation} {round(target.bound, 2):,g}",
            "Verdict": target.verdict,
            "Peer": target.peer,
        }
        for target in targets
    )
    return Table.of(name, rows, source)


def core_table(study: Study) -> Table:
    groups = [group for stage in ("synthesis", "routed") if (group := study.group(stage))]
    entries: list[Entry] = [entry for group in groups for entry in group.entries]
    source = (
        f"{'; '.join(group.tool for group in groups)}; {hardware.simulation(entries)}. Figures are for one long "
        "AEAD128 message unless stated. Beside a batch stands one message: of 1,536 bytes, or a long one for the mix."
    )
    return _table("targets", of_the_core(study), source)


def host_table(host: Host) -> Table:
    source = (
        f"Measured on {host.software.machine}. In one run on Ascon-128a, sim reached {number(host.sim_mbit_per_s)} "
        f"Mbit/s and pyascon {number(host.pyascon_mbit_per_s)}, in processor time. "
        "Memory is the resident peak of encrypting and decrypting on the native model. "
        f"The codec ran 256 packets of 1,536 bytes beside memcpy at {number(host.codec.memcpy_mb_per_s)} MB/s."
    )
    return _table("host-targets", of_the_hosts(host), source)
