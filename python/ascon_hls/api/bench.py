"""Measures a device through its public calls: in clocks if it is simulated, in wall time if it is real."""

from __future__ import annotations

import itertools
import os
import platform
import statistics
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ascon_hls.api import known_answers
from ascon_hls.api.jobs import Decrypt, Encrypt, Hash, Job, Mac
from ascon_hls.config import AEAD_VARIANTS, Config, variant_name
from ascon_hls.errors import DeviceError
from ascon_hls.spec import variants as spec
from ascon_hls.spec.variants import MAC_VARIANTS, key_size
from ascon_hls.toolchain import build_record

if TYPE_CHECKING:
    from ascon_hls.api.device import Device

FORMAT = "ascon-hls-bench"
VERSION = 1

# Message size and batch size. Clock counts settle early, but a board needs many transfers to show its rate.
_SIMULATED_LOADS = ((64, 1000), (1536, 40), (1 << 16, 1))
_BOARD_LOADS = ((64, 1000), (1536, 1000), (1 << 16, 1), (1 << 24, 1))
_LATENCY_SIZES = (16, 64, 1536)
_LEAST_RUNS = 5
_LEAST_SECONDS = 0.2


@dataclass(frozen=True)
class Measurement:
    """One call of `run` with `batch` messages. A simulated device gives the clocks, a real one the seconds."""

    variant: str
    operation: str
    message_bytes: int
    batch: int
    clocks: int | None = None
    bits_per_clock: float | None = None
    seconds: float | None = None
    mbit_per_s: float | None = None


class Pass(NamedTuple):
    """One call of `run`. A real device counts no clocks."""

    jobs: list[Job]
    clocks: int | None


def measure(
    device: Device, message_bytes: int, batch: int = 1, *, variant: str = "Ascon-AEAD128", decrypt: bool = False
) -> Measurement:
    """Run random messages, with no associated data. Seconds are the median of several runs of the same jobs."""
    variant = variant_name(variant)
    if batch < 1 or message_bytes < 0:
        raise ValueError(f"cannot measure a batch of {batch} messages of {message_bytes} bytes")
    if decrypt and variant not in AEAD_VARIANTS:
        raise ValueError(f"{variant} does not decrypt")
    done = next(itertools.islice(passes(device, variant, [message_bytes] * batch), decrypt, None))
    load = (variant, type(done.jobs[0]).__name__.lower(), message_bytes, batch)
    bits = 8 * message_bytes * batch
    if done.clocks is not None:
        return Measurement(*load, clocks=done.clocks, bits_per_clock=bits / done.clocks)
    seconds = _median_seconds(device, done.jobs)
    return Measurement(*load, seconds=seconds, mbit_per_s=bits / seconds / 1e6)


def passes(
    device: Device, variant: str, sizes: Sequence[int], *, own_keys: bool = False, header: int = 0
) -> Iterator[Pass]:
    """Run random messages of these sizes as one batch. For a cipher, a second pass decrypts and checks them.

    Each of a cipher's messages has `header` bytes of associated data.
    """

    def run(jobs: list[Job]) -> tuple[Pass, list[Any]]:
        before = device.cycles
        results = device.run(jobs)
        return Pass(jobs, None if before is None or device.cycles is None else device.cycles - before), results

    key = os.urandom(key_size(variant))
    cases = [(os.urandom(len(key)) if own_keys else key, os.urandom(size)) for size in sizes]
    if variant not in AEAD_VARIANTS:
        keyed = variant in MAC_VARIANTS
        yield run([Mac(key, message, variant) if keyed else Hash(message, variant) for key, message in cases])[0]
        return
    jobs = [Encrypt(key, os.urandom(16), os.urandom(header), message, variant) for key, message in cases]
    encrypting, sealed = run([*jobs])
    yield encrypting
    undo = zip(jobs, sealed, strict=True)
    decrypting, opened = run([Decrypt(job.key, job.nonce, job.associateddata, text, variant) for job, text in undo])
    if opened != [message for _, message in cases]:
        raise DeviceError(f"the core does not decrypt its own {variant} ciphertext")
    yield decrypting


def report(device: Device, variants: Sequence[str] = ()) -> dict[str, Any]:
    """The document that `ascon-hls bench --json` writes. A device that fails a known answer is not measured."""
    chosen = list(dict.fromkeys(map(variant_name, variants))) or _usual_variants(device.config.algorithms)
    answers = known_answers.check(device)
    passed = all(answers.values())
    simulated = device.cycles is not None

    def measured(loads: Sequence[tuple[int, int]]) -> list[dict[str, Any]]:
        return [
            asdict(measure(device, size, batch, variant=variant, decrypt=decrypt))
            for variant in (chosen if passed else ())
            for decrypt in ((False, True) if variant in AEAD_VARIANTS else (False,))
            for size, batch in _possible(device.config, variant, loads)
        ]

    return {
        "format": FORMAT,
        "version": VERSION,
        "package": metadata.version("ascon-hls"),
        "engine": device.engine,
        "simulated": simulated,
        "host": {"machine": platform.machine(), "python": platform.python_version(), "board": _board_model()},
        "build": _identity(device),
        "clock_mhz": getattr(device, "clock_mhz", None),
        "known_answers": {"passed": passed, "variants": answers},
        "throughput": measured(_SIMULATED_LOADS if simulated else _BOARD_LOADS),
        "latency": measured([(size, 1) for size in _LATENCY_SIZES]),
    }


def _median_seconds(device: Device, jobs: list[Job]) -> float:
    times: list[float] = []
    while len(times) < _LEAST_RUNS or sum(times) < _LEAST_SECONDS:
        start = time.perf_counter()
        device.run(jobs)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def _usual_variants(algorithms: Sequence[str]) -> list[str]:
    """The first cipher and the first of the rest."""
    ciphers = [variant for variant in algorithms if variant in AEAD_VARIANTS]
    others = [variant for variant in algorithms if variant not in AEAD_VARIANTS]
    return ciphers[:1] + others[:1]


def _possible(config: Config, variant: str, loads: Sequence[tuple[int, int]]) -> Sequence[tuple[int, int]]:
    if limit := spec.variant(variant).max_message:
        return [(limit, loads[0][1])]
    if "max_packet" in config.front_end.parameters:
        return list(dict.fromkeys((min(size, config.max_packet), batch) for size, batch in loads))
    return loads


def _identity(device: Device) -> dict[str, Any]:
    bitstream: Path | None = getattr(device, "bitstream", None)
    sha256 = build_record.digest(bitstream) if bitstream else None
    return {
        "config": str(device.config),
        "build_id": sha256 and sha256[:16],
        "sha256": sha256,
        "record": build_record.read(bitstream) if bitstream else None,
    }


def _board_model() -> str | None:
    try:
        return Path("/proc/device-tree/model").read_text(errors="replace").rstrip("\0")
    except OSError:
        return None
