"""The two containers of the array calls: `Packets` for mixed sizes, and the memory behind `Device.allocate`."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ascon_hls import _host
from ascon_hls.api.jobs import BytesLike, bytes_view, own_copy

Bytes = NDArray[np.uint8]

MAX_ALLOCATED_BYTES = 1 << 40
_BEAT_BYTES = 16


class Packets:
    """Byte strings of mixed sizes in one block of memory. `packets[i]` is a writable view of one, as a uint8 array."""

    def __init__(self, data: BytesLike | Bytes, sizes: ArrayLike, starts: ArrayLike | None = None) -> None:
        """Cut `data` into packets, without copying it. They follow one another unless `starts` says where they are."""
        memory = np.asarray(data if isinstance(data, np.ndarray) else bytes_view("data", data))
        if memory.dtype != np.uint8 or memory.ndim != 1 or not memory.flags.c_contiguous:
            raise TypeError("data must be bytes, or a contiguous uint8 array of one dimension")
        self._sizes = _counts("sizes", sizes, memory.size)
        self._starts = (
            np.cumsum(self._sizes) - self._sizes if starts is None else _counts("starts", starts, memory.size)
        )
        if len(self._starts) != len(self._sizes):
            raise ValueError(f"there are {len(self._sizes)} sizes, but {len(self._starts)} starts")
        end = int((self._starts + self._sizes).max(initial=0))
        if end > memory.size:
            raise ValueError(f"the packets end at byte {end}, but the data has {memory.size}")
        first = int(self._starts.min(initial=end))
        self._starts -= first
        self._sizes.flags.writeable = self._starts.flags.writeable = False
        self._data: Bytes = memory[first:end]
        # Whether these are consecutive rows of an allocation.
        self._whole = False

    @classmethod
    def from_list(cls, packets: Iterable[BytesLike | Bytes]) -> Packets:
        """Copy these bytes-like values."""
        items: list[Any] = list(packets)
        if not set(map(type, items)) <= {bytes, bytearray}:
            # These copies are wiped, since they may be of keys.
            items = [own_copy(bytes_view(f"packet {index}", item)) for index, item in enumerate(items)]
        return cls(bytearray().join(items), np.fromiter(map(len, items), np.int64, len(items)))

    def to_list(self) -> list[bytes]:
        return [bytes(packet) for packet in self]

    @property
    def data(self) -> Bytes:
        """The memory from the first byte of any packet to the last."""
        return self._data

    @property
    def starts(self) -> NDArray[np.int64]:
        """Where each packet starts in `data`."""
        return self._starts

    @property
    def sizes(self) -> NDArray[np.int64]:
        return self._sizes

    def __len__(self) -> int:
        return len(self._sizes)

    def __iter__(self) -> Iterator[Bytes]:
        return map(self.__getitem__, range(len(self)))

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> Bytes: ...

    @overload
    def __getitem__(self, index: slice | NDArray[Any] | list[int]) -> Packets: ...

    def __getitem__(self, index: Any) -> Bytes | Packets:
        """One packet, or the packets that a slice, a mask such as `ok` or an array of indices selects."""
        starts, sizes = self._starts[index], self._sizes[index]
        if starts.ndim == 0:
            return self._data[starts : starts + sizes]
        chosen = Packets(self._data, sizes, starts)
        chosen._whole = self._whole and isinstance(index, slice) and index.step in (None, 1)
        return chosen

    def __setitem__(self, index: SupportsIndex, packet: BytesLike | Bytes) -> None:
        """Overwrite one packet with as many bytes."""
        row, view = self[operator.index(index)], bytes_view("a packet", packet)
        if view.nbytes != len(row):
            raise ValueError(f"packet {index} has {len(row)} bytes, not {view.nbytes}")
        row[:] = np.frombuffer(view.tobytes(), np.uint8)

    def __reduce__(self) -> tuple[Any, ...]:
        return Packets, (self._data, self._sizes, self._starts)

    def __repr__(self) -> str:
        return f"<ascon_hls.Packets: {len(self)} packets, {int(self._sizes.sum())} bytes>"


def _counts(name: str, values: ArrayLike, most: int) -> NDArray[np.int64]:
    counts = np.asarray(values)
    if counts.ndim != 1 or (counts.size and counts.dtype.kind not in "iu"):
        raise TypeError(f"{name} must be a list of integers")
    if counts.size and not 0 <= int(counts.min()) <= int(counts.max()) <= most:
        raise ValueError(f"{name} must be from 0 to {most}")
    return counts.astype(np.int64)


def _pitch(used: Any) -> Any:
    """The bytes from a row to the next: whole beats, and at least one."""
    return (used + (used == 0) + _BEAT_BYTES - 1) // _BEAT_BYTES * _BEAT_BYTES


class Home(NamedTuple):
    """Where whole, consecutive rows of `Device.allocate` lie, so that a DMA can use them in place."""

    allocation: _host.Allocation
    #: Of the first row's headroom.
    offset: int
    headroom: int


class _Allocation:
    """A driver's buffer, as the `base` of every array that is a view of it."""

    def __init__(self, driver: _host.Driver, total: int, headroom: int, row_size: int | None) -> None:
        if total > MAX_ALLOCATED_BYTES:
            raise ValueError(f"cannot allocate {total} bytes; the most is {MAX_ALLOCATED_BYTES}")
        self.driver, self.headroom, self.row_size = driver, headroom, row_size
        try:
            self.memory = driver.allocate(max(total, _BEAT_BYTES))
        except MemoryError:
            raise ValueError(f"cannot allocate {total} bytes; there is not that much memory") from None
        self.__array_interface__ = {
            "version": 3,
            "typestr": "|u1",
            "shape": (total,),
            "data": (self.memory.address, False),
        }

    def offset(self, array: Bytes) -> int:
        return int(array.ctypes.data - self.memory.address) - self.headroom


def allocate(driver: _host.Driver, count: SupportsIndex, size: ArrayLike, headroom: SupportsIndex) -> Bytes | Packets:
    """See `Device.allocate`."""
    count, headroom = whole_number("count", count), whole_number("headroom", headroom)
    if np.ndim(size) == 0:
        width = whole_number("size", size)
        pitch = int(_pitch(headroom + width))
        memory = np.asarray(_Allocation(driver, count * pitch, headroom, width))
        return memory.reshape(count, pitch)[:, headroom : headroom + width]
    sizes = _counts("sizes", size, MAX_ALLOCATED_BYTES)
    if len(sizes) != count:
        raise ValueError(f"there are {len(sizes)} sizes for {count} packets")
    pitches = _pitch(headroom + sizes)
    memory = np.asarray(_Allocation(driver, int(pitches.sum(dtype=float)), headroom, None))
    packets = Packets(memory, sizes, np.cumsum(pitches) - pitches + headroom)
    packets._whole = True
    return packets


def whole_number(name: str, value: Any) -> int:
    if not isinstance(value, SupportsIndex) or isinstance(value, bool):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    if not 0 <= (count := operator.index(value)) <= MAX_ALLOCATED_BYTES:
        raise ValueError(f"{name} must be from 0 to {MAX_ALLOCATED_BYTES}, not {count}")
    return count


def _allocation(rows: Bytes | Packets) -> _Allocation | None:
    base: Any = rows.data if isinstance(rows, Packets) else rows
    while isinstance(base, np.ndarray):
        base = base.base
    return base if isinstance(base, _Allocation) else None


def is_allocated(rows: Bytes | Packets) -> bool:
    return _allocation(rows) is not None


def home(driver: _host.Driver, rows: Bytes | Packets) -> Home | None:
    """None unless these are whole rows: beside a part of a row lie bytes that a DMA must not overwrite."""
    found = _allocation(rows)
    if found is None or found.driver is not driver:
        return None
    if isinstance(rows, Packets):
        # NumPy does not keep the address of an empty view.
        offset, whole = found.offset(rows.data), rows._whole and rows.data.size > 0
    else:
        offset, pitch = found.offset(rows), int(_pitch(found.headroom + rows.shape[1]))
        laid_out = rows.strides[1] == 1 and (len(rows) == 1 or rows.strides[0] == pitch) and offset % pitch == 0
        whole = rows.size > 0 and rows.shape[1] == found.row_size and laid_out
    return Home(found.memory, offset, found.headroom) if whole else None
