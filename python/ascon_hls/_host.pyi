"""The C++ driver, bound in host/python."""

import os
from collections.abc import Callable
from typing import Any, Protocol

from ascon_hls.api.arrays import Rows, Verdicts
from ascon_hls.api.jobs import BytesLike, Job
from ascon_hls.api.stalls import Stalls

_Path = str | os.PathLike[str]
#: "input" or "output", and on a packet core also "keys", "descriptors" or "results".
_Port = str

class Transport(Protocol):
    """host/transport/transport.hpp describes each of these. A span is a buffer, a start and a size."""

    front: str
    timeout: float
    longest_span: int

    def allocate(self, size: int) -> Any: ...
    def submit(self, spans: dict[str, tuple[Any, int, int]]) -> None: ...
    def wait(self, seconds: float) -> int | None: ...
    def flush(self, span: tuple[Any, int, int]) -> None: ...
    def reset(self) -> None: ...
    def check(self) -> None: ...
    def explain_stall(self) -> str: ...
    def close(self) -> None: ...

class Allocation:
    @property
    def address(self) -> int: ...

class Driver:
    @property
    def bus(self) -> str | None: ...
    def identity(self) -> dict[str, int]: ...
    def usage(self) -> tuple[int, float] | None:
        """A model's clocks, and the seconds spent in it."""
    def validate(self, job: Job) -> None: ...
    def run(self, jobs: tuple[Job, ...], allow_repeated_nonces: bool, /) -> list[bytes | None]: ...
    def run_one(self, job: Job, write: Callable[[bytes], None] | None) -> bytes:
        """With `write`, the result goes there piece by piece."""
    def run_boxed(self, job: Job) -> bytes:
        """Seals or unseals. The job's own nonce is not used."""
    def run_rows(
        self, job: Job, inputs: tuple[Rows, ...], out: Rows, ok: Verdicts, boxed: bool, allow_repeated_nonces: bool, /
    ) -> None:
        """Runs the job for each row of the keys, nonces, associated data and messages."""
    def allocate(self, size: int) -> Allocation: ...
    def close(self) -> None: ...

def open_transport(transport: Transport, buffer_size: int, /) -> Driver:
    """Takes over the transport, and closes it even if it fails."""

def open_model(library: _Path, stalls: Stalls, buffer_size: int, /) -> Driver: ...
def copy_rows(into: Rows, rows: Rows, count: int, /) -> None: ...
def wipe(buffer: bytearray, /) -> None:
    """Zeroes it. In a class, this binds as a method does."""

SEALED_MAGIC: bytes

def run_sealed(driver: Driver, job: Job, write: Callable[[bytes], None], names_variant: bool, lends: bool, /) -> None:
    """Writes or reads a sealed file, which is the job's message. With `lends`, `write` must not keep its piece."""

class Model:
    """A model's ports, with no driver. Each is idle until it is offered or expects something."""

    def __init__(self, library: _Path, /) -> None: ...
    @property
    def front(self) -> str: ...
    @property
    def clocks(self) -> int: ...
    def set_stalls(self, stalls: Stalls, /) -> None: ...
    def offer(self, port: _Port, /, *packets: BytesLike) -> None:
        """Each packet ends in TLAST."""
    def expect(self, port: _Port, size: int, packets: int = 1) -> None:
        """Takes at most `size` bytes, until that many TLASTs have come."""
    def run(self, max_clocks: int, /) -> bool:
        """Whether all that was offered and expected has passed. Raises DeviceError for a broken rule."""
    def moved(self, port: _Port, /) -> int:
        """The number of bytes that have passed."""
    def passed(self, port: _Port, /) -> bytes: ...
    def packets(self, port: _Port, /) -> list[bytes]:
        """Those that have ended."""
    def rest(self) -> None:
        """Leaves every port idle."""
    def reset(self) -> None:
        """Also pulls the core's reset."""

class BoardLock:
    """The lock that the C++ host takes too. An empty folder stands for the usual one."""

    def __init__(self, folder: _Path, /) -> None: ...
    def release(self) -> None: ...
