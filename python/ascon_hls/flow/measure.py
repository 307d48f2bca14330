"""Counts clocks in RTL simulation, through the API that users call, so that all framing is included."""

from __future__ import annotations

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ascon_hls
from ascon_hls.config import AEAD_VARIANTS, Config
from ascon_hls.flow.verilate import verilator_version
from ascon_hls.jobs import Decrypt, Encrypt, Hash, Job, Mac, key_size

SHORT_MESSAGES = (16, 64, 1536)
LONG_MESSAGE = 65536
#: Each batch is a pattern of packet sizes, and how often it is repeated before shuffling.
BATCHES = {"mtu": ((1536,), 256), "imix": ((64,) * 7 + (576,) * 4 + (1500,), 100)}
#: A core that would need more clocks than this gets a shorter long message, and smaller batches.
CLOCK_BUDGET = 600_000

_BLOCK_BYTES = {"Ascon-AEAD128": 16, "Ascon-128a": 16, "Ascon-Mac": 32, "Ascon-Prf": 32}
_SHORT_ONLY = "Ascon-PrfShort"


def _timed(device: ascon_hls.Device, jobs: Sequence[Job]) -> tuple[int, list[Any]]:
    before = device.cycles
    results = device.run(jobs)
    if before is None or device.cycles is None:
        raise ValueError(f"the engine {device.engine} does not count clocks")
    return device.cycles - before, results


def count(device: ascon_hls.Device, variant: str, sizes: Sequence[int]) -> int:
    """Clocks for one batch of messages, each with its own key. For an AEAD, the worse of the two directions."""
    rng = random.Random(0)
    keyed = [(rng.randbytes(key_size(variant)), rng.randbytes(size)) for size in sizes]
    if variant in ("Ascon-Mac", "Ascon-Prf", _SHORT_ONLY):
        return _timed(device, [Mac(key, message, variant) for key, message in keyed])[0]
    if variant not in AEAD_VARIANTS:
        return _timed(device, [Hash(message, variant) for _, message in keyed])[0]
    jobs = [Encrypt(key, rng.randbytes(16), b"", message, variant) for key, message in keyed]
    encrypting, sealed = _timed(device, jobs)
    undo = [Decrypt(job.key, job.nonce, b"", text, variant) for job, text in zip(jobs, sealed, strict=True)]
    decrypting, opened = _timed(device, undo)
    if opened != [message for _, message in keyed]:
        raise ascon_hls.DeviceError(f"the core does not decrypt its own {variant} ciphertext")
    return max(encrypting, decrypting)


def _shrink(units: int, unit_bytes: int, clocks_per_byte: float) -> int:
    return max(1, min(units, int(CLOCK_BUDGET / (clocks_per_byte * unit_bytes))))


def single_messages(device: ascon_hls.Device, variant: str) -> dict[str, Any]:
    """One message at a time: whole short jobs, a whole long job, and what one more block costs."""
    if variant == _SHORT_ONLY:
        return {"message_clocks": {"16": count(device, variant, [16])}}
    short = {str(size): count(device, variant, [size]) for size in SHORT_MESSAGES}
    base, block = SHORT_MESSAGES[-1], _BLOCK_BYTES.get(variant, 8)
    size = max(2, _shrink(LONG_MESSAGE // 2048, 2048, short[str(base)] / base)) * 2048
    clocks = count(device, variant, [size])
    return {
        "message_clocks": short,
        "block_bytes": block,
        "clocks_per_block": round((clocks - short[str(base)]) * block / (size - base), 2),
        "long_bytes": size,
        "long_clocks": clocks,
        "bits_per_clock": round(8 * size / clocks, 4),
    }


def batches(device: ascon_hls.Device, variant: str, clocks_per_byte: float) -> dict[str, Any]:
    """The packet mixes of `BATCHES`, each as one call. `clocks_per_byte` is an estimate, for `CLOCK_BUDGET`."""
    found = {}
    for name, (pattern, repeats) in BATCHES.items():
        sizes = list(pattern) * _shrink(repeats, sum(pattern), clocks_per_byte)
        random.Random(0).shuffle(sizes)
        clocks = count(device, variant, sizes)
        bits_per_clock = round(8 * sum(sizes) / clocks, 4)
        found[name] = {"packets": len(sizes), "bytes": sum(sizes), "clocks": clocks, "bits_per_clock": bits_per_clock}
    return found


def clocks(design: Config | str | Path) -> dict[str, Any]:
    """Every count, as JSON values, for a configuration or a folder (a Path) of Verilog.

    `variant`, which the batches use, is the build's first AEAD, or failing that its first variant.
    """
    with ascon_hls.open("rtl", verilog=design) if isinstance(design, Path) else ascon_hls.open("rtl", design) as device:
        names = device.config.algorithms
        main = next((name for name in names if name in AEAD_VARIANTS), names[0])
        # A masked core is seeded before its first keyed job, which is not part of any figure.
        count(device, main, [16])
        variants = {name: single_messages(device, name) for name in names}
        long = variants[main]
        mixes = {}
        if main != _SHORT_ONLY:
            mixes = batches(device, main, long["long_clocks"] / long["long_bytes"] / device.config.interleave)
    return {"tool": f"RTL simulation, {verilator_version()}", "variant": main, "variants": variants, "batches": mixes}
