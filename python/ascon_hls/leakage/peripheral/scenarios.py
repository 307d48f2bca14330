"""The runs that the checks examine on the bit-serial core, whose jobs take many thousands of clocks."""

from __future__ import annotations

from collections.abc import Iterator

from ascon_hls.config import Config
from ascon_hls.leakage.peripheral.accesses import Accesses
from ascon_hls.leakage.scenarios import known_answer
from ascon_hls.leakage.stimulus import Job
from ascon_hls.spec import mmio

_AEAD = "Ascon-AEAD128"
_PAUSES = 0, 0, 1, 70, 2, 0, 400


def keyed(name: str, config: Config, *jobs: Job) -> Accesses:
    scenario = Accesses(name, config)
    scenario.seed()
    scenario.load_key(jobs[0].known[0] if jobs and jobs[0].known else b"")
    for job in jobs:
        scenario.add(job)
    scenario.abort()
    return scenario


def first_round(config: Config) -> Accesses:
    """Key and nonce, and then a pause that is longer than a round."""
    scenario = Accesses("the first round", config)
    scenario.load_key()
    scenario.add(Job(_AEAD, False, 0, 0), cut=9)
    scenario.gaps = [0] * len(scenario.beats) + [400]
    scenario.read_interrupts()
    return scenario


def encryption(config: Config) -> Accesses:
    job, answer = known_answer(_AEAD)
    scenario = keyed("an encryption", config, job)
    scenario.known_answer = _AEAD, answer
    return scenario


def fixed_versus_random(config: Config) -> Accesses:
    """For TVLA and the G-test: the shortest job that has an output and a verdict."""
    return keyed("fixed versus random", config, Job(_AEAD, True, 0, 5))


def short(config: Config) -> Iterator[Accesses]:
    """Both directions, with pauses on the bus, PEEK and a short tag."""
    yield first_round(config)
    yield encryption(config)
    scenario = keyed("a decryption with pauses", config, Job(_AEAD, True, 0, 6, tag=9, pause=True))
    scenario.gaps = _PAUSES
    yield scenario


def standard(config: Config) -> Iterator[Accesses]:
    """Also a key that is used twice, the other lengths of a last word, and jobs that end early."""
    yield from short(config)
    yield keyed("two jobs under one key", config, Job(_AEAD, False, 0, 0), Job(_AEAD, True, 2, 19))
    yield from early_ends(config)


def early_ends(config: Config) -> Iterator[Accesses]:
    scenario = Accesses("jobs that are stopped, under new keys", config)
    scenario.seed()
    # Within each share of the nonce, before an output is read, and within a tag.
    for cut in (3, 7, 10, -3):
        scenario.load_key()
        scenario.add(Job(_AEAD, True, 0, 4), cut)
        scenario.abort()
    scenario.wipe()
    scenario.abort()
    yield scenario

    scenario = Accesses("a decryption that asks for its tag", config)
    scenario.seed()
    scenario.load_key()
    scenario.add(Job(_AEAD, True, 0, 0), cut=-4)
    for register in (mmio.OUTPUT, mmio.TAG, mmio.VERDICT, mmio.KEY):
        scenario.refuse(register)
    scenario.abort()
    yield scenario
