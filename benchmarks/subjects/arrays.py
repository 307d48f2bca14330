"""The array calls: the host's own time, each figure beside its baseline, and how time and memory grow."""

from __future__ import annotations

import argparse
import functools
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import ascon_hls
import numpy as np
from ascon_hls.errors import Error
from ascon_hls.explore.report import software
from ascon_hls.explore.report.document import Section
from ascon_hls.explore.report.tables import Cell, Table
from ascon_hls.explore.sweep import results
from ascon_hls.targets.records import Record
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from benchmarks import verdicts
from benchmarks.subjects.host import peak_mb
from benchmarks.verdicts import Target

PACKETS = 100_000
FULL_SIZE_PACKETS = 10_000
#: Linux counts resident memory only to about a quarter of a megabyte, so that figure needs more packets.
MEMORY_PACKETS = 400_000
ROUNDS = 7
#: How many times an AESGCM loop's packets per second each preset's host has to reach.
GOALS = {"packet8": 20, "compact": 3, "line-rate": 3}
#: The same for seal_many on packet8.
SEALING_GOAL = 15

_FILE = "arrays.json"
_SHORT, _FULL = 64, 1536
_KEY = bytes(range(16))
_ONE_CALL = """
import sys, numpy, ascon_hls
config, count = sys.argv[1], int(sys.argv[2])
with ascon_hls.open("sim", config) as device:
    nonces, rows = device.allocate(count, 16), device.allocate(count, 64)
    nonces.view(numpy.uint64)[:, 0], rows[:] = numpy.arange(count), 1
    device.encrypt_many(bytes(16), nonces, None, rows, device.allocate(count, 80))
"""


class Short(Record):
    """One preset on 64-byte packets. Times are nanoseconds for each packet."""

    config: str
    host_ns: float
    aesgcm_ns: float
    #: With a tenth of the packets.
    tenth_ns: float
    #: Peak memory of the whole process, less that of a call with one packet.
    mb: float
    tenth_mb: float


class Arrays(Record):
    version: int = 1
    machine: str
    packets: int
    full_size_packets: int
    short: list[Short]
    full_size_ns: float
    memcpy_ns: float
    cpp_ns: float
    #: Python's call, in turns with that one.
    python_ns: float
    sealing_ns: float
    sealing_aesgcm_ns: float


class _Cpp(Record):
    """What bench-packets writes."""

    config: str
    packets: int
    host_seconds_per_packet: dict[int, float]


def _best(timers: Sequence[Callable[[], float]]) -> list[float]:
    """They take turns, and each one's best round counts: other work only ever adds time."""
    rounds = [[timer() for timer in timers] for _ in range(ROUNDS)]
    return [min(column) for column in zip(*rounds, strict=True)]


def _nanoseconds(call: Callable[[], object], count: int, device: ascon_hls.Device | None = None) -> float:
    return 1e9 * software.own_seconds(call, device) / count


def _encrypting(device: ascon_hls.Device, count: int, size: int) -> Callable[[], float]:
    """A timer of `encrypt_many` on allocated arrays, once that has given the same as a single call."""
    nonces = np.frombuffer(os.urandom(16 * count), np.uint8).reshape(count, 16)
    rows, sealed = device.allocate(count, size), device.allocate(count, size + 16)
    rows[:] = np.frombuffer(os.urandom(size), np.uint8)
    call = functools.partial(device.encrypt_many, _KEY, nonces, None, rows, sealed)
    call()
    if bytes(sealed[-1]) != device.encrypt(_KEY, bytes(nonces[-1]), None, bytes(rows[-1])):
        raise Error(f"encrypt_many and encrypt differ on {device.config}")
    return functools.partial(_nanoseconds, call, count, device)


def _sealing(device: ascon_hls.Device, count: int) -> Callable[[], float]:
    """A timer of `seal_many` on allocated arrays, once a single call has opened its last box."""
    rows, boxes = device.allocate(count, _SHORT), device.allocate(count, _SHORT + 32)
    rows[:] = np.frombuffer(os.urandom(_SHORT), np.uint8)
    call = functools.partial(device.seal_many, _KEY, rows, None, boxes)
    call()
    if device.unseal(_KEY, bytes(boxes[-1])) != bytes(rows[-1]):
        raise Error(f"seal_many and unseal differ on {device.config}")
    return functools.partial(_nanoseconds, call, count, device)


def _cpp_nanoseconds(program: Path) -> float:
    """One call in C++, right after an untimed one."""
    cpp = _Cpp.model_validate_json(subprocess.check_output([program, "--once"]))
    if (cpp.config, cpp.packets) != ("packet8", PACKETS):
        raise Error(f"bench-packets ran {cpp.packets} packets on {cpp.config}, not {PACKETS} on packet8")
    return 1e9 * cpp.host_seconds_per_packet[_SHORT]


def _aesgcm_loop(count: int) -> Callable[[], float]:
    encrypt, packet = AESGCM(_KEY).encrypt, os.urandom(_SHORT)
    nonces = [number.to_bytes(12, "big") for number in range(count)]
    return functools.partial(_nanoseconds, lambda: [encrypt(nonce, packet, None) for nonce in nonces], count)


def _memcpy(count: int) -> Callable[[], float]:
    source, copy = np.ones(count * _FULL, np.uint8), np.ones(count * _FULL, np.uint8)
    return functools.partial(_nanoseconds, functools.partial(np.copyto, copy, source), count)


def _short(config: str) -> Short:
    with ascon_hls.open("sim", config) as device:
        timers = [_encrypting(device, count, _SHORT) for count in (PACKETS, PACKETS // 10)]
        host, tenth, aesgcm = _best([*timers, _aesgcm_loop(PACKETS)])
    counts = 1, MEMORY_PACKETS // 10, MEMORY_PACKETS
    idle, some, most = (peak_mb([sys.executable, "-c", _ONE_CALL, config, str(n)]) for n in counts)
    return Short(config=config, host_ns=host, aesgcm_ns=aesgcm, tenth_ns=tenth, mb=most - idle, tenth_mb=some - idle)


def run(options: argparse.Namespace) -> Arrays:
    in_cpp = functools.partial(_cpp_nanoseconds, options.build / "host/release/bench/bench-packets")
    short = [_short(config) for config in GOALS]
    with ascon_hls.open("sim", "packet8") as device:
        full_size, memcpy = _best([_encrypting(device, FULL_SIZE_PACKETS, _FULL), _memcpy(FULL_SIZE_PACKETS)])
        sealing, aesgcm = _best([_sealing(device, PACKETS), _aesgcm_loop(PACKETS)])
        in_python = _encrypting(device, PACKETS, _SHORT)
        cpp, _warming_up, python = _best([in_cpp, in_python, in_python])
    return Arrays(
        sealing_ns=sealing,
        sealing_aesgcm_ns=aesgcm,
        machine=software.machine(),
        packets=PACKETS,
        full_size_packets=FULL_SIZE_PACKETS,
        short=short,
        full_size_ns=full_size,
        memcpy_ns=memcpy,
        cpp_ns=cpp,
        python_ns=python,
    )


def targets(arrays: Arrays) -> list[Target]:
    found = [
        Target(
            s.config,
            "64 B, times an AESGCM loop's packets per second",
            s.aesgcm_ns / s.host_ns,
            "at least",
            GOALS[s.config],
        )
        for s in arrays.short
    ]
    sealing = arrays.sealing_aesgcm_ns / arrays.sealing_ns
    found += [
        Target(
            "packet8", "64 B, seal_many, times an AESGCM loop's packets per second", sealing, "at least", SEALING_GOAL
        ),
        Target("packet8", "1,536 B, time over that of one memcpy", arrays.full_size_ns / arrays.memcpy_ns, "under", 1),
        Target("C++ host, packet8", "64 B, times Python's speed", arrays.python_ns / arrays.cpp_ns, "at least", 1),
    ]
    for s in arrays.short:
        found += [
            Target(s.config, "ten times the packets, times the time", 10 * s.host_ns / s.tenth_ns, "at most", 11),
            Target(
                s.config,
                "ten times the packets, times the memory",
                s.mb / s.tenth_mb if s.tenth_mb > 0 else None,
                "at most",
                11,
            ),
        ]
    return found


def _times(arrays: Arrays) -> Table:
    def row(host: str, config: str, size: int, ns: float, baseline: str, baseline_ns: float) -> dict[str, Cell]:
        return {
            "Call": host,
            "Configuration": config,
            "Packet bytes": size,
            "ns per packet": ns,
            "Baseline": baseline,
            "Its ns per packet": baseline_ns,
            "Times as fast": baseline_ns / ns,
        }

    rows = [
        row("encrypt_many", s.config, _SHORT, s.host_ns, "a loop over AESGCM.encrypt", s.aesgcm_ns)
        for s in arrays.short
    ]
    rows += [
        row("seal_many", "packet8", _SHORT, arrays.sealing_ns, "a loop over AESGCM.encrypt", arrays.sealing_aesgcm_ns),
        row("encrypt_many", "packet8", _FULL, arrays.full_size_ns, "one memcpy of the payload", arrays.memcpy_ns),
        row("encrypt_many in C++", "packet8", _SHORT, arrays.cpp_ns, "the Python host", arrays.python_ns),
    ]
    source = (
        f"Measured on {arrays.machine}: the wall time of one call on allocated arrays, less the time inside "
        f"the native model. A call has {arrays.packets:,} short packets or {arrays.full_size_packets:,} full-size "
        f"ones. It takes turns with its baseline, and the best of {ROUNDS} rounds counts. A board also spends time on "
        "its DMA and its caches, which is not in these figures. On a shared machine, times and ratios can change by "
        "a factor of two between runs. The C++ call runs in a process of its own. It and its baseline each "
        "follow an untimed call."
    )
    return Table.of("array-calls", rows, source)


def tables(arrays: Arrays) -> dict[str, Table]:
    source = (
        f"The times above. Time grows from {arrays.packets // 10:,} packets of 64 bytes to {arrays.packets:,}, and "
        f"memory from {MEMORY_PACKETS // 10:,} to {MEMORY_PACKETS:,}. Memory is the resident peak of a process that "
        "makes one call, arrays included, less that with a single packet."
    )
    return {
        "The host's own time": _times(arrays),
        "Targets of the array calls": verdicts.table(targets(arrays), source),
    }


def save(arrays: Arrays, folder: Path) -> None:
    results.write(folder / _FILE, arrays)


def sections(folder: Path) -> list[Section]:
    return [Section("The array calls", [_times(Arrays.model_validate_json((folder / _FILE).read_bytes()))])]
