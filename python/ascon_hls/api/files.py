"""Inputs and outputs for jobs on files: bounded memory, and no output unless the job succeeds."""

from __future__ import annotations

import contextlib
import errno
import io
import os
import re
import select
import stat
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, Protocol

from ascon_hls.api import cancellation, roles
from ascon_hls.api.jobs import Readable
from ascon_hls.api.reader import Reader, is_non_blocking, is_stored, wait
from ascon_hls.api.spool import Spool


class Writable(Protocol):
    """A binary file, or anything else that writes like one."""

    def write(self, data: bytes, /) -> int | None: ...


Source = str | os.PathLike[str] | Readable
Destination = str | os.PathLike[str] | Writable
Write = Callable[[bytes], None]

_COPY_BYTES = 1 << 20
_DESCRIPTOR_FOLDER = re.compile(r"/dev/fd|/proc/.+/fd")
_MAX_LINKS = 40


def patient(file: Readable) -> Reader:
    """The file as a call reads it."""
    return file if isinstance(file, Reader) else Reader(file)


@contextlib.contextmanager
def reading(source: Source) -> Iterator[Reader]:
    """Open a path. A file that is open already is left open."""
    if isinstance(source, (str, os.PathLike)):
        with Path(source).open("rb") as file:
            yield Reader(file)
    elif isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
        raise TypeError(f"source must be a path or a binary file, not {type(source).__name__}")
    else:
        yield patient(source)


def read_up_to(file: Readable, size: int) -> bytes:
    """Read `size` bytes, or fewer at the end only. A pipe may give them a few at a time."""
    reader, data = patient(file), bytearray()
    while piece := reader.read(min(size - len(data), _COPY_BYTES)):
        data += piece
    return bytes(data)


def create_private(path: str, data: bytes) -> None:
    """Write a new file that only its owner can read. Raises FileExistsError if the name is taken."""
    with io.FileIO(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600), "w") as file, _blaming(path):
        try:
            write_all(file, data)
            os.fsync(file.fileno())
        except BaseException:
            Path(path).unlink()
            raise


@contextlib.contextmanager
def writing(destination: Destination, *, withhold: bool, private: bool = False) -> Iterator[Write]:
    """Give a function that writes to the destination.

    A regular file is replaced in one step when the block ends without an error. An open file, a pipe or a device
    cannot be replaced: it gets the data as it comes or, with `withhold`, only after such an end.
    A `private` file is for its owner alone, unless it replaces one that was shared with just a group.
    """
    if isinstance(destination, (str, os.PathLike)):
        if os.fspath(destination).endswith("/"):
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(destination))
        with _writing_path(Path(destination), withhold, private) as write:
            yield write
    elif isinstance(destination, io.TextIOBase) or not hasattr(destination, "write"):
        raise TypeError(f"destination must be a path or a binary file, not {type(destination).__name__}")
    else:
        with _writing_stream(destination, withhold) as write:
            yield write


def check_in_place(source: object, destination: Destination, *, may_append: bool) -> None:
    """Raise unless the destination is another file than the source, or one that it can safely take the place of.

    Call this before opening anything: a new file could take the number of a closed descriptor that is named.
    """
    is_open = not isinstance(destination, (str, os.PathLike)) or _names_descriptor(Path(destination))
    found = roles.status(source)
    if found and stat.S_ISREG(found.st_mode) and (not is_open or (may_append and found.st_size)):
        return
    # An empty source is most likely one that the shell has just emptied, to make it the output.
    roles.protect(destination, {"also the input": source})


def _names_descriptor(path: Path) -> bool:
    """Whether it leads to a descriptor, as /dev/stdout does. The file behind that must not be replaced.

    Raises OSError if that descriptor is closed, or is for reading only: Linux would open its file for writing anyway.
    """
    link = path
    for _ in range(_MAX_LINKS):
        if _DESCRIPTOR_FOLDER.fullmatch(os.path.realpath(link.parent)):
            with _blaming(path):
                if not link.lstat().st_mode & stat.S_IWUSR:
                    raise OSError(errno.EBADF, "it is open for reading only")
            return True
        if not link.is_symlink():
            break
        link = link.parent / link.readlink()
    return False


@contextlib.contextmanager
def _writing_path(path: Path, withhold: bool, private: bool) -> Iterator[Write]:
    try:
        existing = path.stat()
    except FileNotFoundError:
        existing = None
    if _names_descriptor(path) or (existing and not stat.S_ISREG(existing.st_mode)):
        with path.open("ab", buffering=0) as stream, _writing_stream(stream, withhold) as write:
            yield write
        return
    if existing and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    target = path.resolve()
    with _blaming(path):
        file = _unnamed_file(target.parent)
    with file:
        yield _writer(file, path)
        with _blaming(path):
            _publish(file, target, existing, _permissions(existing, private))


@contextlib.contextmanager
def _writing_stream(stream: Writable, withhold: bool) -> Iterator[Write]:
    write = _writer(stream, getattr(stream, "name", None))
    if not withhold:
        yield write
        return
    spool = Spool()
    yield spool.append
    for block in spool:
        write(block)


def write_all(file: Writable, data: bytes) -> None:
    """Write all of the data, or raise. An unbuffered file may take only a part, and a non-blocking one none."""
    rest: Any = data
    try:
        while rest:
            rest = memoryview(rest)[_write_some(file, rest) :]
    except BaseException:
        # The data may be on loan, and the traceback keeps this view of it.
        if rest is not data:
            rest.release()
        raise


def _write_some(file: Writable, data: bytes) -> int:
    try:
        count = file.write(data)
    except BlockingIOError as error:
        wait(file, select.POLLOUT)
        return getattr(error, "characters_written", 0)
    if count is None and isinstance(file, io.RawIOBase):
        if not is_non_blocking(file):
            raise BlockingIOError(errno.EAGAIN, "the destination must be a blocking file")
        wait(file, select.POLLOUT)
        return 0
    if type(count) is not int:
        return len(data)  # Many writers return no count.
    if count <= 0:
        raise OSError(errno.EIO, "the destination takes no more data")
    return count


def flush(file: Any) -> None:
    """Flush a file, and wait if it is a non-blocking one that is full."""
    while True:
        with contextlib.suppress(BlockingIOError):
            file.flush()
            return
        wait(file, select.POLLOUT)


def _writer(file: Writable, name: object) -> Write:
    is_buffered = isinstance(file, io.BufferedWriter)

    def write(data: bytes) -> None:
        try:
            write_all(file, data)
            if is_buffered:
                flush(file)
        except OSError:
            with _blaming(name):
                raise

    return write if is_stored(file) else cancellation.blocking()(write)


def _copy(spool: BinaryIO, write: Write) -> None:
    spool.seek(0)
    while piece := spool.read(_COPY_BYTES):
        write(piece)


@contextlib.contextmanager
def _blaming(name: object) -> Iterator[None]:
    """Make an error name the file that the user knows, not a temporary one."""
    try:
        yield
    except OSError as error:
        if error.errno is None or not isinstance(name, (str, os.PathLike)):
            raise
        raise OSError(error.errno, error.strerror, os.fspath(name)) from None


def _unnamed_file(folder: Path) -> BinaryIO:
    """A private file that vanishes with the process. Where the file system allows, it can be given a name later."""
    try:
        return io.FileIO(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o600), "r+")
    except (AttributeError, OSError):
        return tempfile.TemporaryFile(dir=folder, buffering=0)


def _publish(file: BinaryIO, target: Path, existing: os.stat_result | None, mode: int) -> None:
    # A link cannot replace a file, so the finished data has another name for a moment.
    staged = target.with_name(f".ascon-hls-{os.urandom(8).hex()}")
    try:
        _finish(file, existing, mode)
        try:
            # The first argument is absolute; naming a descriptor only makes Python follow that link.
            os.link(f"/proc/self/fd/{file.fileno()}", staged, src_dir_fd=file.fileno())
        except OSError:
            with io.FileIO(os.open(staged, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600), "w") as copy:
                _copy(file, _writer(copy, None))
                _finish(copy, existing, mode)
        staged.replace(target)
    except BaseException:
        staged.unlink(missing_ok=True)
        raise


def _finish(file: BinaryIO, existing: os.stat_result | None, mode: int) -> None:
    """Put the data on the disk, with its permissions and the owner of the file that it replaces."""
    os.fsync(file.fileno())
    # Only root can give a file away, and FAT has no permissions.
    if existing:
        with contextlib.suppress(OSError):
            os.fchown(file.fileno(), existing.st_uid, existing.st_gid)
    with contextlib.suppress(OSError):
        os.fchmod(file.fileno(), mode)


def _permissions(existing: os.stat_result | None, private: bool) -> int:
    mode = existing.st_mode & 0o777 if existing else 0o666 & ~_umask()
    return mode & stat.S_IRWXU if private and (not existing or mode & stat.S_IRWXO) else mode


def _umask() -> int:
    # os.umask can only read it by changing it, for every thread.
    found = re.search(rb"^Umask:\s*([0-7]+)", Path("/proc/self/status").read_bytes(), re.MULTILINE)
    return int(found[1], 8) if found else 0o077
