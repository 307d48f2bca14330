"""Measures the hosts: the speed of `sim` against pyascon, and peak memory on a large file."""

from __future__ import annotations

import functools
import os
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ascon_hls
from ascon_hls import _codec, cache, models, tools
from ascon_hls.config import parse
from ascon_hls.errors import Error
from ascon_hls.flow.report import software
from ascon_hls.flow.sweep.results import Record

FILE_BYTES = 1 << 30
_PRESET = "all"
_PACKAGE = Path(ascon_hls.__file__).parent
# Linux starts a child's peak at its parent's size, so a bare interpreter stands between.
_LAUNCHER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
if not status:
    print(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(bool(status))
"""


class Codec(Record):
    """What bench-codec writes: speeds as fractions of memcpy's."""

    memcpy_mb_per_s: float
    plain: float
    wiped: float
    interleaved: float
    bare_copies: float


class Host(Record):
    version: int = 1
    software: software.Software
    sim_mbit_per_s: float
    pyascon_mbit_per_s: float
    python_peak_mb: float
    cpp_peak_mb: float
    codec: Codec


def sim_and_pyascon() -> tuple[float, float]:
    """Mbit/s of each on the same 64 KiB, which they have to encrypt alike."""
    import ascon

    arguments = os.urandom(16), os.urandom(16), b"", os.urandom(software.LONG_BYTES), software.PYASCON_VARIANT
    with ascon_hls.open("sim", _PRESET) as device:
        if device.encrypt(*arguments) != ascon.encrypt(*arguments):
            raise Error("sim and pyascon give different ciphertexts")
        calls = [functools.partial(encrypt, *arguments) for encrypt in (device.encrypt, ascon.encrypt)]
        ours, theirs = software.seconds_per_call(calls, rounds=9)
    return 8e-6 * software.LONG_BYTES / ours, 8e-6 * software.LONG_BYTES / theirs


def peak_mb(command: Sequence[str | Path]) -> float:
    """The largest resident size of a command."""
    return int(tools.run(Path(command[0]).name, [sys.executable, "-IS", "-c", _LAUNCHER, *command]).split()[-1]) / 1e6


def file_peak_mb(program: Sequence[str | Path], size: int) -> float:
    """The larger peak of encrypting a file and decrypting it again, on the default simulated core."""
    with tempfile.TemporaryDirectory(prefix="ascon-hls-bench-") as name:
        key, plain, sealed = (Path(name, file) for file in ("key", "plain", "sealed"))
        key.write_text(os.urandom(16).hex())
        with plain.open("wb") as file:
            file.truncate(size)
        options: list[str | Path] = ["--key-file", key]
        encrypting = peak_mb([*program, "encrypt", *options, plain, "-o", sealed])
        plain.unlink()
        decrypting = peak_mb([*program, "decrypt", *options, sealed, "-o", plain])
        if plain.stat().st_size != size:
            raise Error(f"{Path(program[-1]).name} decrypted {plain.stat().st_size} bytes of {size}")
    return max(encrypting, decrypting)


def _cached_peak_mb(program: Sequence[str | Path], code: Sequence[Path]) -> float:
    """A gigabyte takes minutes, and peak memory changes only with the host's code."""

    def build(folder: Path) -> None:
        print(f"Measuring {Path(program[-1]).name} on a file of {FILE_BYTES >> 20:,} MiB", file=sys.stderr)
        (folder / "peak").write_text(str(file_peak_mb(program, FILE_BYTES)))

    return float(
        (cache.entry("peak", [str(FILE_BYTES), sys.version, Path(__file__), *code], build) / "peak").read_text()
    )


def measure(codec_json: Path, application: Path) -> Host:
    codec = Codec.model_validate_json(codec_json.read_bytes())
    sim, pyascon = sim_and_pyascon()
    timed = software.measure()
    code = [*sorted(_PACKAGE.glob("*.py")), _PACKAGE / "engines", _PACKAGE / "cli", Path(_codec.__file__)]
    code.append(models.native_model(parse(_PRESET)))
    with ThreadPoolExecutor() as threads:
        python = threads.submit(_cached_peak_mb, [sys.executable, "-m", "ascon_hls"], code)
        cpp = threads.submit(_cached_peak_mb, [application.resolve()], [application])
    peaks = {"python_peak_mb": python.result(), "cpp_peak_mb": cpp.result()}
    return Host(version=1, software=timed, sim_mbit_per_s=sim, pyascon_mbit_per_s=pyascon, codec=codec, **peaks)
