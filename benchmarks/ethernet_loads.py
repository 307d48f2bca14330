"""Sequences of frames for the Ethernet encryptor, and what a model makes of them at the line rate."""

from __future__ import annotations

import random
from collections.abc import Sequence

from ascon_hls import ethernet
from ascon_hls.config import Config
from ascon_hls.errors import DeviceError
from ascon_hls.ethernet.model import GROWTH, LINE_RATES
from ascon_hls.targets.records import Record

SHORTEST = 14
#: Sizes with their counts.
Runs = list[tuple[int, int]]

_STANDARD = 1518
#: Those that waste most of a row, of a lap of the widest loop, or of a beat.
_AWKWARD = (14, 29, 33, 76, 97, 140)


class Outcome(Record):
    """Of both directions, whichever is worse."""

    frames: int
    lost: int
    #: The line's time for the frames, over the time in which they went in. It shows that the load was full.
    load: float
    #: The most clocks from a frame's first beat in to its first beat out, unless frames were lost.
    latency: int | None = None
    #: From the transmitter's first frame out to its last.
    clocks: int


def line_clocks(config: Config, size: int) -> float:
    """With the padding, the FCS, the preamble and the gap."""
    return (max(size + GROWTH, 60) + 24) / float(LINE_RATES[config.port_bits])


def keyed(engine: str, config: Config) -> ethernet.Encryptor:
    """An end that receives its own frames, and drops what it cannot take at once."""
    end = ethernet.open(engine, config)
    end.accept(end.new_key())
    end.switch()
    end.drops_when_full = True
    return end


def carry(end: ethernet.Encryptor, sizes: Sequence[int]) -> Outcome:
    """Sends the frames through the transmitter, and its output through the receiver."""
    noise = random.Random(1).randbytes(end.config.max_frame + 256)
    plain = [noise[n % 256 : n % 256 + size] for n, size in enumerate(sizes)]
    needed = sum(line_clocks(end.config, size) for size in sizes[:-1])
    frames, loads, latencies, spans = plain, [], [], []
    for direction in end.model.transmitter, end.model.receiver:
        direction.offer(frames)
        direction.finish()
        starts, sent = direction.collect()
        frames = [each.frame for each in sent]
        loads.append(needed / (starts[-1] - starts[0]) if needed else 1)
        latencies.append(max(each.clock - start for each, start in zip(sent, starts, strict=False)))
        spans.append(sent[-1].clock - sent[0].clock)
    lost = len(plain) - len(frames)
    if not lost and frames != plain:
        raise DeviceError(f"{end.config} changed a frame")
    return Outcome(
        frames=len(sizes), lost=lost, load=min(loads), latency=None if lost else max(latencies), clocks=spans[0]
    )


def expanded(runs: Runs) -> list[int]:
    return [size for size, count in runs for _ in range(count)]


def _filling(config: Config, size: int, clocks: float) -> tuple[int, int]:
    return size, round(clocks / line_clocks(config, size)) + 1


def _stay(config: Config) -> float:
    """About the clocks that the longest frame is under way."""
    return config.max_frame / 2 + line_clocks(config, config.max_frame)


def _sizes(config: Config) -> list[int]:
    """All of them, or for jumbo frames a sample that has every remainder of the widest beat."""
    step = 1 if config.max_frame <= _STANDARD else 141
    return list(range(config.max_frame, SHORTEST - 1, -step))


def every_size(config: Config) -> list[int]:
    """A run of each, the longest first. The transmitter cannot make up time on a full line, so whatever any size
    falls short adds to the latency of all that follow. A run has more frames than the loop has places."""
    least = {8: 2, 64: 10, 512: 40}[config.port_bits]
    return expanded([(size, max(least, _filling(config, size, 600)[1])) for size in _sizes(config)])


def shuffled(config: Config) -> list[int]:
    sizes = _sizes(config) * (4 if config.port_bits == 512 else 1)
    random.Random(1).shuffle(sizes)
    return sizes


def imix() -> list[int]:
    sizes = expanded([(60, 7), (590, 4), (1514, 1)]) * 100
    random.Random(1).shuffle(sizes)
    return sizes


def longest_among_runts(config: Config) -> list[int]:
    return expanded([run for s in _AWKWARD for run in ((config.max_frame, 1), _filling(config, s, 2 * _stay(config)))])


def waves(config: Config) -> Runs:
    """Long frames fill the loop, short ones queue behind them, and the next long one has to wait for those."""
    return [(config.max_frame, 26), (76, config.max_frame // 10)] * 2


def ending(config: Config, runs: Runs) -> list[int]:
    """With one more long frame, and all the shortest ones that can pile up behind it."""
    return expanded([*runs, (config.max_frame, 1), _filling(config, SHORTEST, 1.4 * _stay(config))])


def search(config: Config, clocks: float) -> list[int]:
    """Climbs from the waves towards a loss or a longer latency, for about so many clocks of the native model."""
    dice = random.Random(1)
    sizes = (*_AWKWARD, *(config.max_frame * n // 6 for n in range(1, 7)))
    best, worst = waves(config)[:2], (0, 0)
    trial = waves(config)
    with keyed("sim", config) as end:
        while end.cycles < clocks:
            outcome = carry(end, ending(config, trial))
            if (score := (outcome.lost, outcome.latency or 0)) >= worst:
                best, worst = trial, score
            trial = [
                (dice.choice(sizes) if dice.random() < 0.05 else size, max(1, round(count * dice.uniform(0.85, 1.15))))
                for size, count in best
            ]
            if len(trial) < 10 and dice.random() < 0.3:
                trial.insert(dice.randrange(len(trial) + 1), (dice.choice(sizes), dice.randint(1, 12)))
    return ending(config, best)
