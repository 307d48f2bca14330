"""How a call reads a binary file that it is given."""

from __future__ import annotations

import contextlib
import io
import os
import select
import weakref
from collections.abc import Callable, Sized
from dataclasses import dataclass
from typing import Any, TypeVar

from ascon_hls.api import cancellation, roles

#: The classes of file that are known to keep no view of a buffer that they are given.
PLAIN_FILES = (io.BytesIO, io.FileIO, io.BufferedReader, io.BufferedWriter, io.BufferedRandom)

_Piece = TypeVar("_Piece", bytes, int)


@dataclass
class _Left:
    """How the last call left a file that it took bytes from. A pipe has no position."""

    position: int | None
    at_end: bool


# A WeakKeyDictionary forgets a file in Python code, which would drop a Ctrl-C.
_left: dict[weakref.ref[Any], _Left] = {}


class Reader:
    """Gives a file's bytes as soon as there are any, and waits for a non-blocking file.

    It refuses a file that an earlier call has used up or left half read, unless that has been moved since. A retry
    would otherwise seal or hash the rest, or nothing, without a word.
    """

    def __init__(self, file: Any) -> None:
        self._file = self.__wrapped__ = file
        self._ahead = b""
        self._started = self._ended = False
        self._mark: _Left | None = None  # Set once it has taken bytes.
        # Its `read` waits for the full count. Without blocking, its `read1` cannot tell a pause from the end.
        waits = type(file) is io.BufferedReader and not is_non_blocking(file)
        self._read = file.read1 if waits else file.read
        #: Whether to use `readinto`, which on a pipe can wait although it has bytes.
        self.reads_in_place = is_stored(file)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def peek(self, size: int) -> bytes:
        """The next `size` bytes, or fewer at the end only. They are still there to be read."""
        while len(self._ahead) < size and (piece := self._take_bytes(size - len(self._ahead))):
            self._ahead += piece
        return self._ahead[:size]

    def read(self, size: int, /) -> bytes:
        if not self._ahead:
            return self._take_bytes(size)
        piece, self._ahead = self._ahead[:size], self._ahead[size:]
        return piece

    def readinto(self, view: memoryview, /) -> int:
        if self._ahead or self._ended:
            piece = self.read(len(view))
            view[: len(piece)] = piece
            return len(piece)
        # A sealed file's every batch comes this way, and the checks would cost more than the copy.
        if self._mark and self._mark.position is not None and (count := self._file.readinto(view)):
            self._mark.position += count
            return int(count)
        return int(self._take(lambda: self._file.readinto(view)))

    def _take_bytes(self, size: int) -> bytes:
        return b"" if self._ended or not size else self._take(lambda: self._read(size))

    def _take(self, read: Callable[[], _Piece]) -> _Piece:
        earlier = None if self._started else self._as_it_was_left()
        if earlier and not earlier.at_end:
            raise self._spent("stopped in the middle of")
        with cancellation.blocking():
            piece = self._wait_for(read)
        self._ended = (len(piece) if isinstance(piece, Sized) else piece) == 0
        if earlier and self._ended:
            raise self._spent("has read all of")
        self._started = True
        if self._mark or not self._ended:
            self._mark = _Left(self._position(), self._ended)
            with contextlib.suppress(TypeError):  # Some objects cannot be referred to weakly.
                _left[weakref.ref(self._file, _left.pop)] = self._mark
        return piece

    def _wait_for(self, read: Callable[[], _Piece]) -> _Piece:
        while True:
            try:
                piece = read()
                if piece is not None or not is_non_blocking(self._file):
                    return piece
            except BlockingIOError:
                if not is_non_blocking(self._file):
                    raise
            wait(self._file, select.POLLIN)

    def _as_it_was_left(self) -> _Left | None:
        with contextlib.suppress(TypeError, KeyError):
            if (left := _left[weakref.ref(self._file)]).position == self._position():
                return left
        return None

    def _position(self) -> int | None:
        try:
            return int(self._file.tell())
        except (AttributeError, OSError, ValueError):
            return None

    def _spent(self, what: str) -> ValueError:
        name = getattr(self._file, "name", None)
        name = name if isinstance(name, str) else "this stream"
        return ValueError(f"an earlier call {what} {name}; seek to its start, or open it again")


def is_stored(file: Any) -> bool:
    """Whether it is a plain file in memory or on a disk, which never keeps a call waiting."""
    return type(file) in PLAIN_FILES and bool(file.seekable())


def is_non_blocking(file: object) -> bool:
    number = roles.descriptor(file)
    return number is not None and not os.get_blocking(number)


def wait(file: Any, event: int) -> None:
    poller = select.poll()
    poller.register(file, event)
    poller.poll()
