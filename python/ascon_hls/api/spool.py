"""Bytes that wait to be read again, in bounded memory and with no plaintext on the disk."""

from __future__ import annotations

import hashlib
import os
import tempfile
import weakref
from collections.abc import Iterator

#: The most that a spool holds in memory, and the size of each block in its file.
BLOCK_BYTES = 1 << 20

_SALT_BYTES = 16


class Spool:
    """Full blocks go to an unnamed file, under a key that is only ever in memory.

    The key stream is SHAKE's, since a hasher must go on while the core is busy. The file is used by offset and with
    no buffer, unlike a `SpooledTemporaryFile`, so that a forked child cannot disturb its parent.
    """

    def __init__(self) -> None:
        self._key = os.urandom(32)
        self._descriptor = -1
        self._writer: int | None = None  # The process that may add to the file.
        self._blocks = 0
        self._tail = bytearray()

    def __len__(self) -> int:
        return self._blocks * BLOCK_BYTES + len(self._tail)

    def append(self, data: bytes | memoryview) -> None:
        """If this fails, the spool is as before."""
        blocks, tail, rest = self._blocks, self._tail, memoryview(data)
        while len(rest) > (room := BLOCK_BYTES - len(tail)):
            if self._writer != os.getpid():
                self._move_to_new_file()
            salt = os.urandom(_SALT_BYTES)
            _store(self._descriptor, blocks, salt + self._masked(salt, tail + rest[:room]))
            blocks, tail, rest = blocks + 1, bytearray(), rest[room:]
        tail += rest
        self._blocks, self._tail = blocks, tail

    def __iter__(self) -> Iterator[bytes]:
        for index in range(self._blocks):
            record = _load(self._descriptor, index)
            yield self._masked(record[:_SALT_BYTES], record[_SALT_BYTES:])
        yield bytes(self._tail)

    def copy(self) -> Spool:
        twin = Spool()
        for block in self:
            twin.append(block)
        return twin

    def _masked(self, salt: bytes, block: bytes | bytearray) -> bytes:
        stream = hashlib.shake_128(self._key + salt).digest(len(block))
        return (int.from_bytes(block, "little") ^ int.from_bytes(stream, "little")).to_bytes(len(block), "little")

    def _move_to_new_file(self) -> None:
        file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, file.close)
        for index in range(self._blocks):
            _store(file.fileno(), index, _load(self._descriptor, index))
        self._descriptor, self._writer = file.fileno(), os.getpid()


class SpoolReader:
    """Reads a spool from its start, as a binary file."""

    def __init__(self, spool: Spool) -> None:
        self._blocks, self._rest = iter(spool), memoryview(b"")

    def read(self, size: int, /) -> bytes:
        rest = self._rest or memoryview(next(self._blocks, b""))
        self._rest = rest[size:]
        return bytes(rest[:size])


def _store(descriptor: int, index: int, record: bytes) -> None:
    done = 0
    try:
        while done < len(record):
            done += os.pwrite(descriptor, record[done:], index * len(record) + done)
    except OSError as error:
        raise OSError(error.errno, error.strerror, tempfile.gettempdir()) from None


def _load(descriptor: int, index: int) -> bytes:
    size = _SALT_BYTES + BLOCK_BYTES
    if len(record := os.pread(descriptor, size, index * size)) != size:
        raise OSError("a temporary file has lost data")
    return record
