"""The runs that the checks examine on the peripheral with a generator. They match those of the stream cores."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ascon_hls.config import Config
from ascon_hls.leakage.peripheral.accesses import Accesses
from ascon_hls.leakage.peripheral.scenarios import early_ends, keyed
from ascon_hls.leakage.scenarios import known_answer
from ascon_hls.leakage.stimulus import Job, Loop, Moment

_AEAD = "Ascon-AEAD128"
_BLOCK = 16
# Clocks after which every chore and a warm-up are over.
_REST = 120
# The accesses of a job up to the end of its nonce.
_OPENING = 9


def both_directions(config: Config) -> Accesses:
    job, answer = known_answer(_AEAD)
    scenario = keyed("both directions under one key", config, job, Job(_AEAD, True, 0, 2 * _BLOCK + 5))
    scenario.known_answer = _AEAD, answer
    return scenario


def fixed_versus_random(config: Config) -> Accesses:
    """For TVLA and the G-test."""
    return keyed("fixed versus random", config, Job(_AEAD, False, 3, 17), Job(_AEAD, True, 0, 17))


def _with_pauses(name: str, config: Config, *jobs: Job, noisy: bool = False) -> Accesses:
    """Accesses come back to back, a little late, or around the end of the rounds."""
    scenario = keyed(name, config, *jobs)
    choices = [0, 0, 1, 2, 3] * 4 + [*range(13, 20), *range(28, 45, 3)]
    scenario.gaps, scenario.noisy = scenario.random.choice(choices, len(scenario.beats)).tolist(), noisy
    return scenario


def _again_and_again(config: Config) -> Iterator[Accesses]:
    """Whatever a design may count, one of these goes on without the event that would clear the count."""

    def jobs(scenario: Accesses) -> None:
        scenario.add(Job(_AEAD, False, 1, 1))
        scenario.add(Job(_AEAD, True, 0, 0))

    def keys(scenario: Accesses) -> None:
        scenario.load_key()
        scenario.add(Job(_AEAD, False, 0, 0))

    def seeds(scenario: Accesses) -> None:
        scenario.seed()
        scenario.add(Job(_AEAD, False, 0, 0))

    def stops(scenario: Accesses) -> None:
        scenario.add(Job(_AEAD, False, 0, 0), cut=_OPENING)
        scenario.abort()

    def resets(scenario: Accesses) -> None:
        scenario.add(Job(_AEAD, False, 0, 0), cut=_OPENING)
        scenario.reset(after=5)
        scenario.seed()
        scenario.load_key()

    for name, lap in {"job": jobs, "key": keys, "seed": seeds, "stop": stops, "reset": resets}.items():
        yield _repeated(f"{name} after {name}", config, lap)


def _repeated(name: str, config: Config, lap: Callable[[Accesses], None]) -> Accesses:
    scenario = Accesses(name, config)
    scenario.seed()
    scenario.load_key()
    scenario.repeat(lambda: lap(scenario))
    return scenario


def _endless(config: Config, content: str) -> Accesses:
    """Block after block of "associated data", "plaintext" or "ciphertext"."""
    associated, size = content == "associated data", 4 * _BLOCK
    job = Job(_AEAD, content == "ciphertext", size * associated, size * (not associated))
    scenario = keyed(f"block after block of {content}", config)
    first, per_block = len(scenario.beats) + _OPENING, 4 if associated else 8
    scenario.add(job)
    second, fourth = (Moment(scenario.beats[first + block * per_block]) for block in (1, 3))
    scenario.loops.append(Loop(second, fourth))
    return scenario


def _waits(config: Config) -> Accesses:
    """The master stays away for ever: between the shares of key and nonce, and all through a decryption."""
    scenario = keyed("endless waits", config, Job(_AEAD, True, 0, 4))
    scenario.noisy = True
    for at in (6, 10, 15, 19, 20, 22, 24, 26, 27):
        scenario.beats[at + 1].gap = _REST
        scenario.wait_after(scenario.beats[at], _REST)
    return scenario


def _resets(config: Config, step: int) -> Iterator[Accesses]:
    """Within each share of the nonce, and `step` clocks apart through each later part of a decryption."""
    job = Job(_AEAD, True, 0, _BLOCK)
    # By the accesses before it: the clocks of what runs then.
    spans = {1: 14, 3: 1, 7: 1, _OPENING: 36, _OPENING + 7: 20, -5: 36, -3: 1, -1: 1, None: 16}
    moments = [(cut, after) for cut, clocks in spans.items() for after in range(0, clocks, step)]
    for first in range(0, len(moments), 6):
        scenario = Accesses(f"resets {first // 6 + 1}", config)
        for cut, after in [*moments[first : first + 6], (None, 0)]:
            scenario.seed()
            scenario.load_key()
            scenario.add(job, cut)
            scenario.reset(after)
        yield scenario


def _unseeded(config: Config) -> Accesses:
    scenario = Accesses("a key before the seed", config)
    scenario.refuse_key()
    scenario.abort()
    scenario.seed()
    scenario.load_key()
    scenario.add(Job(_AEAD, True, 0, 0))
    return scenario


def short(config: Config) -> Iterator[Accesses]:
    """Both directions, pauses on the bus, PEEK, a short tag, and the loops."""
    yield both_directions(config)
    yield _with_pauses("a decryption with pauses", config, Job(_AEAD, True, 3, 17, tag=9, pause=1))
    yield from _again_and_again(config)
    yield _endless(config, "ciphertext")
    yield _waits(config)


def standard(config: Config, reset_step: int = 7) -> Iterator[Accesses]:
    """Also every length of a last block and of a tag, jobs that end early, refused accesses and resets."""
    yield from short(config)
    yield _endless(config, "plaintext")
    yield _endless(config, "associated data")
    for size in range(_BLOCK):
        associated, message = (0, _BLOCK + size, size)[size % 3], size + _BLOCK * (size % 4 > 1)
        jobs = (Job(_AEAD, decrypt, associated, message, _BLOCK - size % 13) for decrypt in (False, True))
        yield keyed(f"last blocks of {size} bytes", config, *jobs)
    for noisy in (False, True):
        jobs = (Job(_AEAD, decrypt, _BLOCK, _BLOCK + 7, pause=int(noisy)) for decrypt in (False, True))
        yield _with_pauses(f"pauses on a {'busy' if noisy else 'still'} bus", config, *jobs, noisy=noisy)
    yield from early_ends(config)
    yield _unseeded(config)
    yield from _resets(config, reset_step)


def full(config: Config) -> Iterator[Accesses]:
    """Also a reset in every clock."""
    return standard(config, reset_step=1)
