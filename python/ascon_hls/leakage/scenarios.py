"""The runs that the checks examine. On an interleaved core their jobs run side by side, unless they say otherwise."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from ascon_hls.api import known_answers
from ascon_hls.api.jobs import Encrypt
from ascon_hls.config import Config
from ascon_hls.leakage.stimulus import Job
from ascon_hls.leakage.stream import Stream
from ascon_hls.spec.variants import AEAD_VARIANTS, TABLE

_RATES = {row.name: row.rate for row in TABLE}


def variants(config: Config) -> list[str]:
    return [name for name in config.algorithms if name in AEAD_VARIANTS]


def known_answer(variant: str) -> tuple[Job, bytes]:
    """An encryption whose lane 0 is an official vector, and that vector's ciphertext and tag."""
    case, answer = known_answers.cases(variant)[0]
    assert isinstance(case, Encrypt)
    inputs = [bytes(part) for part in (case.key, case.nonce, case.associateddata, case.plaintext)]  # type: ignore[arg-type]
    return Job(variant, False, len(inputs[2]), len(inputs[3]), known=inputs), answer


def _seeded(name: str, config: Config, jobs: list[Job]) -> Stream:
    scenario = Stream(name, config)
    scenario.seed()
    with scenario.side_by_side():
        for job in jobs:
            scenario.add(job)
    return scenario


def both_directions(config: Config, variant: str) -> Stream:
    known, answer = known_answer(variant)
    jobs = [known, Job(variant, True, 0, 2 * _RATES[variant] + 5)]
    scenario = _seeded(f"{variant}, both directions", config, jobs)
    scenario.known_answer = variant, answer
    return scenario


def fixed_versus_random(config: Config) -> Stream:
    """For TVLA and the G-test: three jobs, and so three fixed keys, or one job for each of more variants."""
    names = variants(config)
    shapes = [(False, 3, 17), (True, 0, 17), (False, 0, 0), (True, 3, 0)][: max(3, len(names))]
    jobs = [Job(names[number % len(names)], *shape) for number, shape in enumerate(shapes)]
    return _seeded("fixed versus random", config, jobs)


def _clocks_per_round(config: Config) -> int:
    return 2 * config.partition + 1 if config.partition > 1 else 1 + (config.masking == "dom")


def _stall(scenario: Stream, starve: bool) -> Stream:
    """Beats come just before, just after or long after the core could take them, and TREADY drops at random."""
    per_round, random = _clocks_per_round(scenario.config), scenario.random
    late = [rounds * per_round + offset for rounds in (6, 8, 12) for offset in range(-3, 4)]
    choices = [14 * per_round + 44] if starve else [0, 0, 0, 1, 2, 3] * 3 + late
    # Between the beats of a key, a gap of any length is the same to the core.
    holds_shares = [np.isin(beat.wires, np.concatenate(scenario.secrets)).any() for beat in scenario.beats]
    scenario.gaps = [int(random.choice([0, 1, 2] if quick else choices)) for quick in holds_shares]
    scenario.ready = np.repeat(np.arange(100) % 2, random.integers(1, 40, 100)).tolist()
    return scenario


def _add_neighbour(scenario: Stream) -> None:
    """On an interleaved core, a job that outlasts the next one."""
    if scenario.config.interleave > 1:
        scenario.add(Job(variants(scenario.config)[0], False, 0, 81))


def _interrupted(name: str, config: Config, jobs: list[tuple[Job, int]]) -> Stream:
    scenario = Stream(name, config)
    for job, cut in jobs:
        scenario.seed()
        with scenario.side_by_side():
            _add_neighbour(scenario)
            scenario.add(job, cut)
        scenario.abort()
    scenario.seed()
    scenario.add(Job(jobs[0][0].variant, False, 0, 0))
    return scenario


def _refused(config: Config, variant: str) -> Stream:
    """A job before the seed, and one that ends before its tag."""
    scenario = Stream(f"{variant}, refused jobs", config)
    with scenario.side_by_side():
        _add_neighbour(scenario)
        scenario.add(Job(variant, False, 3, 17))
    scenario.seed()
    with scenario.side_by_side():
        _add_neighbour(scenario)
        scenario.add(Job(variant, True, 3, 17), cut=-3)
        scenario.give_up()
        scenario.add(Job(variant, True, 0, 0, tag=4))
    return scenario


def _slots(config: Config, variant: str) -> Iterator[Stream]:
    """What only an interleaved core meets. Successive jobs take different slots, whose turns differ in length."""
    scenario = Stream(f"{variant}, one slot idle", config)
    scenario.seed()
    for decrypt in (False, False, True, True):
        scenario.add(Job(variant, decrypt, 3, 17))
    scenario.add(Job(variant, True, 0, 17), cut=-4)
    scenario.abort()
    yield scenario

    scenario = Stream(f"{variant}, a new seed beside a live job", config)
    scenario.seed()
    with scenario.side_by_side():
        scenario.add(Job(variant, True, 0, 17))
        scenario.seed()
        scenario.add(Job(variant, False, 0, 0))
    yield scenario


def _again_and_again(config: Config, variant: str) -> Iterator[Stream]:
    """Whatever a design may count, one of these goes on without the event that would clear the count."""
    jobs = Stream("job after job", config)
    jobs.seed()

    def both() -> None:
        with jobs.side_by_side():
            # The decryption is first, so that it has left its traces when a buffered port takes the loop's first beat.
            jobs.add(Job(variant, True, 0, 0))
            jobs.add(Job(variant, False, 1, 1))

    jobs.repeat(both)
    yield jobs

    seeds = Stream("seed after seed", config)

    def seeded_job() -> None:
        seeds.seed()
        seeds.add(Job(variant, False, 0, 0))

    seeds.repeat(seeded_job)
    yield seeds
    yield _interruptions("abort after abort", config, variant, Stream.abort)
    yield _interruptions("reset after reset", config, variant, lambda scenario: scenario.reset(after=5))


def _interruptions(name: str, config: Config, variant: str, interrupt: Callable[[Stream], None]) -> Stream:
    scenario = Stream(name, config)

    def begin() -> None:
        scenario.seed()
        scenario.add(Job(variant, False, 0, 0), cut=-5)
        interrupt(scenario)

    scenario.repeat(begin)
    return scenario


def _longest_frame(config: Config, variant: str, decrypt: bool, associated: bool = False) -> Stream:
    content = "associated data" if associated else "ciphertext" if decrypt else "plaintext"
    scenario = _seeded(f"{variant}, the longest frame of {content}", config, [])
    scenario.add_longest_frame(variant, decrypt, associated)
    return scenario


def _transfers(config: Config, variant: str, decrypt: bool) -> Stream:
    scenario = _seeded(f"{variant}, transfer after transfer of {'ciphertext' if decrypt else 'plaintext'}", config, [])
    scenario.add_endless_transfers(variant, decrypt)
    return scenario


def _waits(config: Config, variant: str) -> Stream:
    """Within a job, first the sender and then the receiver stays away."""
    scenario = _seeded("endless waits", config, [Job(variant, False, 0, 0)])
    scenario.noisy, clocks = True, 28 * _clocks_per_round(config) + 40
    loaded, header, block = scenario.beats[-6:-3]
    header.gap = block.stall = clocks
    scenario.wait_after(loaded, clocks)
    scenario.wait_after(block, clocks)
    return scenario


def resets(config: Config, variant: str, step: int) -> Iterator[Stream]:
    """Resets in a warm-up and in a key, and then `step` clocks apart through each later part of a decryption."""
    job, per_round = Job(variant, True, 0, _RATES[variant] + 1), _clocks_per_round(config)
    # The cuts end in the load, the first block, the last block and the received tag.
    spans = {-6: 3 * per_round, -4: 14 * per_round + 8, -3: 10 * per_round + 8, -1: 14 * per_round + 44}
    moments = [(cut, after) for cut, clocks in spans.items() for after in range(0, clocks, step)]
    for first in range(0, len(moments), 4):
        scenario = Stream(f"{variant}, resets {first // 4 + 1}", config)
        if first == 0:
            scenario.seed()
            del scenario.beats[-1]
            scenario.reset(after=4)
        for cut, after in [(9, 0)] * (first == 0) + moments[first : first + 4]:
            scenario.seed()
            scenario.add(job, cut)
            scenario.reset(after)
        # Whatever the reset has left must not meet the next job's shares.
        scenario.seed()
        scenario.add(Job(variant, True, 0, 0))
        yield scenario


def short(config: Config) -> Iterator[Stream]:
    """Both directions of every variant, stalls and an abort, and the loops."""
    names = variants(config)
    for variant in names:
        yield both_directions(config, variant)
    scenario = _interrupted("stalls and an abort", config, [(Job(names[-1], True, 3, 17, tag=9), -1)])
    yield _stall(scenario, starve=False)
    yield from _again_and_again(config, names[0])
    yield _longest_frame(config, names[0], False)
    yield _transfers(config, names[0], True)
    yield _waits(config, names[0])


def standard(config: Config, reset_step: int | None = None) -> Iterator[Stream]:
    """Also every length of a last block and of a tag, late beats, refused jobs, resets and an abort after each beat."""
    yield from short(config)
    yield _transfers(config, variants(config)[0], False)
    # An odd step meets both clocks of a round.
    yield from resets(config, variants(config)[0], reset_step or 6 * _clocks_per_round(config) + 1)
    for variant in variants(config):
        rate = _RATES[variant]
        if variant != variants(config)[0]:
            yield _longest_frame(config, variant, False)
        yield _longest_frame(config, variant, True)
        yield _longest_frame(config, variant, False, associated=True)
        for tail in range(0, rate, 2):
            jobs = [
                Job(variant, decrypt, (0, rate + size, size)[size % 3], size + rate * (size % 4 > 1), 16 - size % 13)
                for size, decrypt in ((tail, True), (tail + 1, True), (tail, False), (tail + 1, False))
            ]
            yield _seeded(f"{variant}, last blocks of {tail} and {tail + 1} bytes", config, jobs)
        for number in range(3):
            jobs = [Job(variant, decrypt, rate * number, 2 * rate + 7, 8 - number, 1) for decrypt in (False, True)]
            scenario = _stall(_seeded(f"{variant}, stalls {number + 1}", config, jobs), starve=number == 1)
            scenario.noisy = number == 2
            yield scenario
        yield _refused(config, variant)
        if config.interleave > 1:
            yield from _slots(config, variant)
        for decrypt, direction in enumerate(("encryption", "decryption")):
            # The cuts count from the end: Tag or Verify, Crypt, Associate, the load, and the last shares.
            job = Job(variant, bool(decrypt), rate + 1, rate + 3)
            for first in (1, 5, 9):
                cuts = [(job, -cut) for cut in range(first, first + 4)]
                scenario = _interrupted(
                    f"{variant}, {direction} aborted {first} to {first + 3} beats early", config, cuts
                )
                yield _stall(scenario, starve=False) if decrypt and first == 5 else scenario
    if len(variants(config)) > 1:
        jobs = [Job(variant, number % 2 == 0, 1, 9) for number, variant in enumerate(variants(config)[::-1] * 2)]
        yield _seeded("one variant after another", config, jobs)


def full(config: Config) -> Iterator[Stream]:
    """Also a reset in every clock."""
    return standard(config, reset_step=1)
