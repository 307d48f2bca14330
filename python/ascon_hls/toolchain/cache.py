"""The build cache: one folder for each combination of sources, parameters and tools."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

import platformdirs
from filelock import FileLock

from ascon_hls.text import user_path

_READ_BYTES = 1 << 20


def folder() -> Path:
    """Where builds are kept: ASCON_HLS_CACHE, or the user's cache folder."""
    chosen = os.environ.get("ASCON_HLS_CACHE")
    return user_path(chosen).resolve() if chosen else platformdirs.user_cache_path("ascon-hls")


def key(inputs: Iterable[str | Path]) -> str:
    """A digest of texts, files and folders. Names and contents count; location and time stamps do not."""
    digest = hashlib.sha256()

    def add(data: bytes) -> None:
        digest.update(len(data).to_bytes(8, "little") + data)

    for item in inputs:
        if isinstance(item, str):
            add(item.encode())
            continue
        files = [path for path in sorted(item.rglob("*")) if path.is_file()] if item.is_dir() else [item]
        for path in files:
            name = path.relative_to(item.parent)
            if not any(part.startswith(".") or part == "__pycache__" for part in name.parts[1:]):
                add(os.fsencode(name))
                add(path.read_bytes())
    return digest.hexdigest()[:24]


def entry(name: str, inputs: Iterable[str | Path], build: Callable[[Path], object]) -> Path:
    """The folder built from `inputs`. If there is none, or it is damaged, `build` fills an empty one.

    Processes that want the same entry wait for one build, and a failed or killed build leaves no entry.
    The files of an entry must not be changed once it is built.
    """
    inputs = list(inputs)
    digest = key(inputs)
    final = folder() / f"{name}-{digest}"
    if _is_intact(final):
        return final
    locks = folder() / "locks"
    locks.mkdir(parents=True, exist_ok=True)
    with FileLock(locks / final.name):
        if _is_intact(final):
            return final
        for useless in (final, *folder().glob(f"{final.name}.*")):
            _remove(useless)
        # A tool that outlives a killed build must not write into the next build's folder.
        partial = final.with_name(f"{final.name}.{os.getpid()}")
        partial.mkdir()
        try:
            build(partial)
            # A source that was edited meanwhile would leave the wrong build under this key.
            if key(inputs) == digest:
                _publish(partial, final)
                return final
        finally:
            _remove(partial)
    return entry(name, inputs, build)


def _checksums_of(final: Path) -> Path:
    return final.parent / "checksums" / final.name


def _checksum(path: Path) -> str:
    """A CRC finds accidents, and is quick enough to be checked at every use."""
    crc = 0
    with path.open("rb") as file:
        while piece := file.read(_READ_BYTES):
            crc = zlib.crc32(piece, crc)
        return f"{file.tell()} bytes, CRC {crc:08x}{', executable' * os.access(path, os.X_OK)}"


def _is_intact(final: Path) -> bool:
    try:
        recorded = dict(json.loads(_checksums_of(final).read_bytes())["files"])
        return final.is_dir() and all(_checksum(final / name) == value for name, value in recorded.items())
    except (OSError, ValueError, LookupError, TypeError):
        return False


def _publish(partial: Path, final: Path) -> None:
    """Everything reaches the disk before the entry gets its name, so a power cut cannot leave half of one."""
    contents = [path for path in partial.rglob("*") if path.is_file() or path.is_dir()]
    recorded = {str(path.relative_to(partial)): _checksum(path) for path in contents if path.is_file()}
    checksums = _checksums_of(final)
    checksums.parent.mkdir(exist_ok=True)
    _remove(checksums)
    checksums.write_text(json.dumps({"files": recorded}))
    for path in (*contents, partial, checksums):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    partial.rename(final)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
