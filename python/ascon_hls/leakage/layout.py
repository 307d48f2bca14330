"""The beats that the host's driver sends, with a mark on each wire that carries a seed, a share or data."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascon_hls import _host
from ascon_hls.api.jobs import Decrypt, Encrypt
from ascon_hls.config import Config
from ascon_hls.errors import DeviceError
from ascon_hls.spec import identity
from ascon_hls.spec.variants import AEAD_VARIANTS, key_size

#: One row of 128 wires for each beat. A wire is 0, 1 or VARIABLE.
Layout = NDArray[np.int64]
VARIABLE = -1

OK, PENDING, BAD_TAG, UNSEEDED, MALFORMED, ABORTED = 1, 2, 3, 5, 6, 7
_SEQUENCE = slice(4, 6)
_FILLS = [bytes([number]) for number in range(9)]  # A random byte is the same in nine transfers once in 2**64 times.
_ROOMY = 1024
_START_SEED = 0xF1


def status(config: Config, code: int) -> bytes:
    """The answer to a Status whose sequence number is 0."""
    return bytes([code]) + b"\1AH\0\0" + identity.encode(config)


def seed(config: Config) -> Layout:
    return _learn(config, [None] * len(_FILLS))


def job(config: Config, variant: str, decrypt: bool, ad: int, message: int, tag: int, beats: int = _ROOMY) -> Layout:
    """The first transfer, of at most `beats`, of a job with these sizes of associated data, message and tag."""
    kind, size = (Decrypt, message + tag) if decrypt else (Encrypt, message)
    jobs = (kind(fill * key_size(variant), fill * 16, fill * ad, fill * size, variant, tag) for fill in _FILLS)
    return _learn(config, list(jobs), beats)


def _learn(config: Config, jobs: Sequence[Encrypt | Decrypt | None], beats: int = _ROOMY) -> Layout:
    """Whatever differs between transfers that have the same shape is a variable."""
    build = Config(algorithms=AEAD_VARIANTS, masking=config.masking, order=config.order)
    packed = np.array([_pack(build, job, beats) for job in jobs])
    packed[:, -1, _SEQUENCE] = 0
    varies = (packed != packed[0]).any(axis=0).repeat(8, axis=1)
    return np.where(varies, VARIABLE, np.unpackbits(packed[0], axis=1, bitorder="little").astype(np.int64))


def _pack(config: Config, job: Encrypt | Decrypt | None, beats: int) -> NDArray[np.uint8]:
    """The first transfer of a job. The one before it seeds a masked core, and None asks for that."""
    core = _Listener(config)
    driver = _host.open_transport(core, 16 * beats)
    seeding = core.request
    with contextlib.suppress(DeviceError), contextlib.closing(driver):
        if job:
            driver.run_one(job, None)
    return np.frombuffer(core.first_job if job else seeding, np.uint8).reshape(-1, 16)


class _Listener:
    """A transport that answers an abort and a seed as a core does, and fails at the first job."""

    front, timeout, longest_span = "frames", 1.0, 1 << 30

    def __init__(self, config: Config) -> None:
        self.request = self.first_job = b""
        self._config = config

    def allocate(self, size: int) -> bytearray:
        return bytearray(size)

    def submit(self, spans: dict[str, tuple[Any, int, int]]) -> None:
        request = bytes(spans["input"][0][: spans["input"][2]])
        aborts = len(request) < 16
        if not aborts and request[0] != _START_SEED:
            self.first_job = self.first_job or request
            raise DeviceError("there is no core")
        self.request, reply = b"" if aborts else request, spans["output"][0]
        reply[:16] = status(self._config, ABORTED if aborts else OK)
        reply[_SEQUENCE] = request[-16:][_SEQUENCE]

    def wait(self, seconds: float) -> int:
        return 16

    def explain_stall(self) -> str:
        return ""

    def flush(self, *span: object) -> None: ...

    reset = check = close = flush
