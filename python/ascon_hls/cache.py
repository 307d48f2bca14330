"""The build cache: one folder for each combination of sources, parameters and tools."""

from __future__ import annotations

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

import platformdirs
from filelock import FileLock


def folder() -> Path:
    """Where builds are kept: ASCON_HLS_CACHE, or the user's cache folder."""
    chosen = os.environ.get("ASCON_HLS_CACHE")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_cache_path("ascon-hls")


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
    """The folder built from `inputs`. If there is none yet, `build` fills an empty one, which is then renamed.

    Processes that want the same entry wait for one build, and a failed or killed build leaves no entry.
    """
    inputs = list(inputs)
    digest = key(inputs)
    final = folder() / f"{name}-{digest}"
    if final.is_dir():
        return final
    locks = folder() / "locks"
    locks.mkdir(parents=True, exist_ok=True)
    with FileLock(locks / final.name):
        if not final.is_dir():
            for abandoned in folder().glob(f"{final.name}.*"):
                shutil.rmtree(abandoned, ignore_errors=True)
            # A tool that outlives a killed build must not write into the next build's folder.
            partial = final.with_name(f"{final.name}.{os.getpid()}")
            partial.mkdir()
            try:
                build(partial)
                # A source that was edited meanwhile would leave the wrong build under this key.
                if key(inputs) == digest:
                    partial.rename(final)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return final if final.is_dir() else entry(name, inputs, build)
