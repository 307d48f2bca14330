"""Writes a command's files into a user's folder, without touching any that the command did not write.

A hidden list in the folder, in the format of sha256sum, holds what was written. A file that is not on it, or that
has been edited since, is the user's.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ascon_hls.errors import Error


class ForeignFileError(Error):
    """A file of the user's stands where an output would go."""


class Outputs:
    """The files of one `owner`, such as a command, in one folder. Names are relative to the folder."""

    def __init__(self, folder: Path, owner: str) -> None:
        self.folder = folder
        self.list = folder / f".ascon-hls-{owner}.sha256"

    def check(self, *names: str) -> None:
        """Raise unless all files of these names, or in folders of these names, are the owner's."""
        written = self._written()
        for name in self._files(names):
            if (_digest_of(self.folder / name), name) not in written:
                raise self._refusal(name)

    def adopt(self, *names: str) -> None:
        """Take what a tool has written in these folders as the owner's."""
        self._record({(_digest_of(self.folder / name), name) for name in self._files(names)})

    def write(self, contents: Mapping[str, str | bytes]) -> None:
        """Add files, or replace the owner's. Each appears whole, and none before all are written."""
        files = {name: data.encode() if isinstance(data, str) else data for name, data in contents.items()}
        new, written = {(_digest(data), name) for name, data in files.items()}, self._written()
        known = written | new
        for name in files:
            if os.path.lexists(self.folder / name) and (_digest_of(self.folder / name), name) not in known:
                raise self._refusal(name)
        with contextlib.ExitStack() as cleanup:
            drafts = {name: cleanup.enter_context(_draft(self.folder / name, data)) for name, data in files.items()}
            self._record(known)  # So that either form of a file is known after a crash.
            for name, draft in drafts.items():
                draft.replace(self.folder / name)
        self._record({entry for entry in written if entry[1] not in files} | new)

    def remove(self, *names: str) -> None:
        """Remove those of these files that are the owner's."""
        written = self._written()
        dropped = {entry for entry in written if entry[1] in names}
        for digest, name in dropped:
            if _digest_of(self.folder / name) == digest:
                (self.folder / name).unlink()
        if dropped:
            self._record(written - dropped)

    def replace_all(self, contents: Mapping[str, str | bytes]) -> None:
        """Write these files, and remove the owner's others."""
        self.write(contents)
        self.remove(*(name for _, name in self._written() if name not in contents))

    def _refusal(self, name: str) -> ForeignFileError:
        path = self.folder / name
        return ForeignFileError(
            f"{path} is not from an earlier run of this command, or was changed since; "
            "move it away, or choose another folder"
        )

    def _files(self, names: Iterable[str]) -> Iterator[str]:
        for name in names:
            path = self.folder / name
            if path.is_dir() and not path.is_symlink():
                yield from self._files(f"{name}/{child.name}" for child in sorted(path.iterdir()))
            elif os.path.lexists(path):
                yield name

    def _written(self) -> set[tuple[str, str]]:
        text = os.fsdecode(self.list.read_bytes()) if self.list.is_file() else ""
        entries = re.findall(r"^([0-9a-f]{64})  ([^/\r\n][^\r\n]*)", text, re.MULTILINE)
        return {(digest, name) for digest, name in entries if ".." not in Path(name).parts}

    def _record(self, entries: set[tuple[str, str]]) -> None:
        text = "".join(f"{digest}  {name}\n" for digest, name in sorted(entries, key=lambda entry: entry[::-1]))
        with _draft(self.list, os.fsencode(text)) as draft:
            draft.replace(self.list)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _digest_of(path: Path) -> str:
    """A link counts by where it points. A folder, a device or a missing file matches nothing."""
    if path.is_symlink():
        return _digest(b"link to " + os.fsencode(path.readlink()))
    if not path.is_file():
        return ""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
    return digest.hexdigest()


@contextlib.contextmanager
def _draft(target: Path, data: bytes) -> Iterator[Path]:
    """A file beside `target`, to be renamed to it."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(target)
        raise
    finally:
        draft.unlink(missing_ok=True)
