"""The array calls: checks the caller's arrays, and hands them to the driver as rows."""

from __future__ import annotations

import contextlib
import math
from typing import Any, NamedTuple, Union

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from ascon_hls import _host
from ascon_hls.api import jobs, packets
from ascon_hls.api.jobs import Borrowed, BytesLike, Decrypt, Encrypt, Hash
from ascon_hls.api.packets import Bytes, Home, Packets

#: One byte string for each job.
Many = Union[NDArray[Any], Packets, list[bytes], Borrowed]  # noqa: UP007 (NumPy 1.21's aliases have no |.)
#: The same, or one for all.
OneOrMany = Many | BytesLike
Verdicts = NDArray[np.bool_]

_NONCE_BYTES = 16
_MESSAGE_NAMES = ("plaintexts", "ciphertexts", "messages", "rows", "boxes")


class Rows(NamedTuple):
    """One byte string for each job. host/python/columns.hpp reads this."""

    #: Contiguous, from the first byte of the first row to the last byte of the last.
    memory: Bytes
    #: If all have one size: that, and the step from row to row. With a step of 0, every job has the same row.
    size: int = 0
    stride: int = 0
    #: For mixed sizes, where each row starts in `memory`, and its size.
    starts: NDArray[np.int64] | None = None
    sizes: NDArray[np.int64] | None = None
    home: Home | None = None


def run(
    driver: _host.Driver, job: Encrypt | Decrypt | Hash, given: dict[str, Any], out: Any, repeats: bool
) -> tuple[Any, Verdicts]:
    """Run `job` for each row of what is `given`: by name, any key and nonces, the associated data and the messages.

    A cipher that is given no nonces seals or unseals.
    """
    *_, (associated_name, associated), (name, messages) = given.items()
    boxed = "key" in given and "nonces" not in given
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(jobs.wipe, job)
        jobs.check_contents("noncemask", getattr(job, "noncemask", None))
        call = _Call(driver, cleanup, name, messages, any_elements=boxed)
        inputs = (
            call.equal_rows("key", given.get("key", b"")),
            call.equal_rows("nonces", given.get("nonces", b"")),
            call.rows(call.associated_data(associated_name, associated)),
            call.rows(call.messages),
        )
        sizes = _result_sizes(job, inputs[-1], _NONCE_BYTES * boxed)
        result = call.blank(sizes) if out is None else call.checked_output(out, sizes)
        # Through a spare array, a call that fails also leaves an input that it was to replace.
        direct = out is None or (_is_plain(result) and not any(_overlap(result, rows) for rows in inputs))
        filled = call.rows(result if direct else call.temporary(call.blank(sizes)))
        ok = np.zeros(call.count, np.bool_)
        driver.run_rows(job, inputs, filled, ok, boxed, repeats)
        if not direct:
            call.copy(result, filled)
        return result if out is None else out, ok


class _Call:
    """The rows of one call, and the copies that are wiped when it ends."""

    def __init__(
        self, driver: _host.Driver, cleanup: contextlib.ExitStack, name: str, messages: Any, *, any_elements: bool
    ) -> None:
        self._driver, self._cleanup, self._name, self._any_elements = driver, cleanup, name, any_elements
        self.messages = self._array(name, messages)
        if isinstance(self.messages, np.ndarray) and self.messages.ndim != 2:
            raise ValueError(
                f"{name} needs two dimensions, a row for each packet, but has the shape {self.messages.shape}"
            )
        self.count = len(self.messages)

    def temporary(self, rows: Any) -> Any:
        self._cleanup.callback(_memory(rows).fill, 0)
        return rows

    def _array(self, name: str, value: Any) -> Any:
        """Packets, or an array of uint8."""
        value = value.loan if isinstance(value, Borrowed) else value
        if isinstance(value, Packets):
            return value
        if isinstance(value, (list, tuple)):
            try:
                return self.temporary(Packets.from_list(value))
            except TypeError as error:
                raise TypeError(f"{name}: {error}") from None
        array = np.asarray(value if isinstance(value, np.ndarray) else jobs.bytes_view(name, value))
        if array.dtype == np.uint8 and (array.ndim <= 2 or not self._any_elements):
            return array
        if not self._any_elements:
            raise TypeError(f"{name} must be an array of uint8, not of {array.dtype}")
        if array.dtype.hasobject or array.ndim == 0:
            raise TypeError(f"{name} must be an array of numbers or records, with a row for each packet")
        rows = _row_bytes(array)
        if rows is None and name == "out":
            raise ValueError("each row of out must be contiguous, unless it is an array of uint8 in two dimensions")
        return self.temporary(_row_bytes(array.copy())) if rows is None else rows

    def one_or_many(self, name: str, value: Any) -> Any:
        rows = self._array(name, value)
        if isinstance(rows, np.ndarray) and rows.ndim == 1:
            row = rows if rows.flags.c_contiguous else self.temporary(rows.copy())
            return np.ndarray((self.count, len(row)), np.uint8, row, strides=(0, 1))
        if isinstance(rows, np.ndarray) and rows.ndim != 2:
            raise ValueError(f"{name} needs a row for each packet, but has the shape {rows.shape}")
        if len(rows) != self.count:
            raise ValueError(f"{name} has {len(rows)} rows, but {self._name} has {self.count}")
        return rows

    def associated_data(self, name: str, value: Any) -> Any:
        """It may have any size, so a flat array of numbers could be one value, or have one for each row."""
        value = value.loan if isinstance(value, Borrowed) else value
        is_flat = isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind not in "VSUO"
        if is_flat and (1 < len(value) == self.count if value.dtype == np.uint8 else self._any_elements):
            raise ValueError(
                f"{name} could be one value for all rows, or have one for each: "
                "pass array.tobytes() for the first, or array[:, None] for the second"
            )
        return self.one_or_many(name, b"" if value is None and name == "associateddata" else value)

    def equal_rows(self, name: str, value: Any) -> Rows:
        rows = self.one_or_many(name, value)
        if not isinstance(rows, Packets):
            return self.rows(rows)
        sizes = np.unique(rows.sizes) if self.count else [0]
        if len(sizes) > 1:
            raise ValueError(f"{name} has rows of {sizes[0]} and of {sizes[-1]} bytes")
        array = self.temporary(np.empty((self.count, int(sizes[0])), np.uint8))
        self.copy(array, self.rows(rows))
        return self.rows(array)

    def rows(self, value: Bytes | Packets) -> Rows:
        if isinstance(value, Packets):
            return Rows(value.data, starts=value.starts, sizes=value.sizes, home=packets.home(self._driver, value))
        count, size = value.shape
        if value.size == 0:
            return Rows(np.empty(0, np.uint8), size)
        array: Bytes = value if _is_plain(value) else self.temporary(value.copy())
        stride = array.strides[0] if count > 1 else size
        memory = array[0] if count == 1 or stride == 0 else _span(array)
        return Rows(memory, size, stride, home=packets.home(self._driver, array))

    def blank(self, sizes: Any) -> Bytes | Packets:
        if not isinstance(self.messages, Packets):
            return _empty((self.count, sizes))
        sizes = np.broadcast_to(sizes, self.count)
        return Packets(_empty(int(sizes.sum(dtype=float))), sizes)

    def checked_output(self, out: Any, sizes: Any) -> Any:
        if not isinstance(out, (np.ndarray, Packets)):
            raise TypeError(f"out must be a uint8 array or Packets, not {type(out).__name__}")
        rows = self._array("out", out)
        mixed = isinstance(rows, Packets)
        if len(rows) != self.count if mixed else rows.shape[:-1] != (self.count,):
            raise ValueError(f"out needs {self.count} rows, but has the shape {(len(rows),) if mixed else rows.shape}")
        found = rows.sizes if mixed else rows.shape[1]
        if np.count_nonzero(differ := sizes != found):
            row = int(np.argmax(differ))
            wanted, given = (each[row] if np.ndim(each) else each for each in (sizes, found))
            raise ValueError(f"row {row} of out needs {wanted} bytes, not {given}")
        if _overlaps_itself(rows):
            raise ValueError("the rows of out overlap one another")
        if not _memory(rows).flags.writeable:
            raise ValueError("out is read-only")
        return rows

    def copy(self, into: Bytes | Packets, rows: Rows) -> None:
        if isinstance(into, Packets) or _is_plain(into):
            _host.copy_rows(self.rows(into), rows, self.count)
        else:
            into[...] = rows.memory.reshape(into.shape)


def _memory(rows: Bytes | Packets) -> Bytes:
    return rows.data if isinstance(rows, Packets) else rows


def _row_bytes(array: NDArray[Any]) -> Any:
    """A view with the bytes of `array[i]` as its row i, or None if those do not lie together."""
    shape = len(array), array.itemsize * math.prod(array.shape[1:])
    if 0 in shape:
        return np.empty(shape, np.uint8)
    if not array[:1].flags.c_contiguous:
        return None
    if array.flags.c_contiguous:
        return array.reshape(-1).view(np.uint8).reshape(shape)
    return as_strided(array[:1].reshape(-1).view(np.uint8), shape, (array.strides[0], 1))


def _span(array: Bytes) -> Bytes:
    """From the first byte of the first row to the last byte of the last."""
    if array.flags.c_contiguous:
        return array.reshape(-1)
    return as_strided(array, ((len(array) - 1) * array.strides[0] + array.shape[1],), (1,))


def _empty(shape: int | tuple[int, int]) -> Bytes:
    try:
        return np.empty(shape, np.uint8)
    except (MemoryError, ValueError):
        raise ValueError("the results do not fit in memory") from None


def _result_sizes(job: Encrypt | Decrypt | Hash, messages: Rows, nonce_bytes: int) -> Any:
    if isinstance(job, Hash):
        return packets.whole_number("hashlength", job.hashlength)
    added = nonce_bytes + packets.whole_number("taglength", job.taglength)
    sizes = messages.size if messages.sizes is None else messages.sizes
    return sizes + added if isinstance(job, Encrypt) else np.maximum(sizes - added, 0)


def _is_plain(rows: Bytes | Packets) -> bool:
    """Whether the driver can use it as it is."""
    return isinstance(rows, Packets) or (rows.strides[0] >= 0 and (rows.strides[1] == 1 or rows.shape[1] <= 1))


def _overlap(out: Bytes | Packets, rows: Rows) -> bool:
    return bool(np.may_share_memory(_memory(out), rows.memory))


def _overlaps_itself(rows: Bytes | Packets) -> bool:
    if isinstance(rows, Packets):
        starts, ends = rows.starts, rows.starts + rows.sizes
        if np.all(starts[1:] >= ends[:-1]):
            return False
        filled = rows.sizes > 0
        return bool(np.any(np.sort(starts[filled])[1:] < np.sort(ends[filled])[:-1]))
    span = 1
    for step, count in sorted(zip(map(abs, rows.strides), rows.shape, strict=True)):
        if rows.size and count > 1 and step < span:
            return True
        span += step * (count - 1)
    return False


def as_of_now(name: str, value: Any) -> Any:
    """For a coroutine, a copy of an argument. The output is not copied, nor is data that is allocated or borrowed."""
    if isinstance(value, (list, tuple)):
        return [jobs.by_value(item) for item in value]
    if name == "out" or isinstance(value, (bytes, Borrowed)):
        return value
    if not isinstance(value, (np.ndarray, Packets)):
        view = jobs.contents(value)
        return jobs.by_value(value) if view is None or view.ndim == view.itemsize == 1 else _copy(np.asarray(view))
    if name in _MESSAGE_NAMES and packets.is_allocated(value):
        return value
    return Packets(_copy(value.data), value.sizes, value.starts) if isinstance(value, Packets) else _copy(value)


def _copy(array: NDArray[Any]) -> NDArray[Any]:
    """It is zeroed when it is dropped."""
    if array.dtype.hasobject or array.nbytes == 0:
        return array
    copy: NDArray[Any] = np.ndarray(array.shape, array.dtype, jobs.own_copy(array.nbytes))
    copy[...] = array
    return copy
