"""Times software on this machine, to stand beside the accelerator, and our own host's share of a call."""

from __future__ import annotations

import functools
import os
import platform
import re
import time
import timeit
from collections.abc import Callable, Sequence
from importlib import metadata
from pathlib import Path

from pydantic import Field

import ascon_hls
from ascon_hls.config import Config
from ascon_hls.targets.records import SIZES, Record

LONG_BYTES = 1 << 16
A53_CYCLES_PER_BYTE = 7.3
A53_MHZ = 1200
A53_MBIT_PER_S = 8 * A53_MHZ / A53_CYCLES_PER_BYTE
PYASCON_VARIANT = "Ascon-128a"  # The rate and rounds of AEAD128, which this release of pyascon predates.

_ROUND_SECONDS = 0.005
# The host's work depends on how a core is fed, and not on its datapath. So one preset stands for each way.
_HOST_PRESETS = ("compact", "line-rate", "masked1", "packet8")
_HOST_ROUNDS = 5
# Of one batch. The model has to run them all, so a masked core, whose model and host are both slow, gets fewer.
_BATCH_BLOCKS, _MASKED_BATCH_BLOCKS = 60_000, 6_000


class Library(Record):
    name: str
    version: str
    mbit_per_s: dict[int, float]  # By message size.


class HostRates(Record):
    """Mbit/s by message size, if the core took no time at all."""

    single: dict[int, float]  # `encrypt`
    batch: dict[int, float]  # `encrypt_many`


class Software(Record):
    machine: str
    libraries: list[Library]
    hosts: dict[str, HostRates] = Field(default_factory=dict)  # By preset.

    def host(self, config: Config) -> HostRates | None:
        """The host of the preset that is fed as this core is."""
        if config.front != "frames":
            return self.hosts.get("packet8") if config.front == "packet" else None
        return self.hosts.get("masked1" if config.shares > 1 else "line-rate" if config.interleave > 1 else "compact")


def seconds_per_call(calls: Sequence[Callable[[], object]], rounds: int = 3) -> list[float]:
    """Processor time for each. They take turns, and the best round counts: other work only ever adds time."""

    def one_round(call: Callable[[], object]) -> float:
        count = 1
        while (seconds := timeit.timeit(call, timer=time.process_time, number=count)) < _ROUND_SECONDS:
            count *= 4
        return seconds / count

    times = [[one_round(call) for call in calls] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def own_seconds(call: Callable[[], object], device: ascon_hls.Device | None = None) -> float:
    """The wall time of one call, less what it spends inside the device's model."""

    def inside() -> float:
        return (device and device.core_seconds) or 0

    before, start = inside(), time.perf_counter()
    call()
    return time.perf_counter() - start - (inside() - before)


def host_rates(preset: str) -> HostRates:
    import numpy as np

    key, rates = os.urandom(16), HostRates(single={}, batch={})
    with ascon_hls.open("sim", preset) as device:

        def rate(call: Callable[[], object], payload: int) -> float:
            return 8e-6 * payload / min(own_seconds(call, device) for _ in range(_HOST_ROUNDS))

        blocks = _MASKED_BATCH_BLOCKS if device.config.shares > 1 else _BATCH_BLOCKS
        for size in SIZES if device.config.front == "packet" else (*SIZES, LONG_BYTES):
            # The results are thrown away, so the nonces may repeat from round to round.
            rates.single[size] = rate(functools.partial(device.encrypt, key, os.urandom(16), None, bytes(size)), size)
            if size in SIZES:
                count = blocks // (size // 16 + 3)
                nonces = np.frombuffer(os.urandom(16 * count), np.uint8).reshape(count, 16)
                rows, out = device.allocate(count, size), device.allocate(count, size + 16)
                call = functools.partial(device.encrypt_many, key, nonces, None, rows, out)
                rates.batch[size] = rate(call, count * size)
    return rates


def machine() -> str:
    """The kind of processor and Python, with nothing that identifies the host."""
    try:
        model = re.search(r"^model name\s*:\s*(.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    except OSError:
        model = None
    return f"{model[1].strip() if model else platform.machine()}, Python {platform.python_version()}"


def measure() -> Software:
    """One encryption per call from Python, on one core, under a key that has been set up before."""
    import ascon
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    key, nonce = os.urandom(16), os.urandom(16)
    aes, short_nonce = AESGCM(key), nonce[:12]

    def timed(name: str, package: str, call_on: Callable[[bytes], Callable[[], object]]) -> Library:
        """No function of ours stands between the timer and the library, as none does for our own calls."""
        sizes = (*SIZES, LONG_BYTES)
        seconds = seconds_per_call([call_on(bytes(size)) for size in sizes])
        rates = {size: 8e-6 * size / taken for size, taken in zip(sizes, seconds, strict=True)}
        return Library(name=name, version=f"{package} {metadata.version(package)}", mbit_per_s=rates)

    libraries = [
        timed(
            f"pyascon {PYASCON_VARIANT}",
            "ascon",
            lambda data: functools.partial(ascon.encrypt, key, nonce, b"", data, PYASCON_VARIANT),
        ),
        timed("AES-128-GCM", "cryptography", lambda data: functools.partial(aes.encrypt, short_nonce, data, None)),
    ]
    return Software(machine=machine(), libraries=libraries, hosts={name: host_rates(name) for name in _HOST_PRESETS})
