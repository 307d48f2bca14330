"""The files and standard streams that commands read and write."""

from __future__ import annotations

import contextlib
import os
import stat
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from ascon_hls.api import files, roles
from ascon_hls.api.reader import Reader
from ascon_hls.cli.options import progress_style


def named_input(name: str) -> str | BinaryIO:
    """Standard input for "-", or else the name, which must exist.

    Call this before opening anything: a new file could take the number of a closed descriptor that is named.
    """
    if name != "-":
        os.stat(name)  # noqa: PTH116 (a Path would read an empty name as the working folder)
        return name
    if sys.stdin is None:
        raise ValueError("standard input is closed")
    return sys.stdin.buffer


@contextlib.contextmanager
def open_input(name: str) -> Iterator[Reader]:
    """A file by name, or standard input for "-"."""
    source = named_input(name)
    with Path(source).open("rb") if isinstance(source, str) else contextlib.nullcontext(source) as file:
        yield files.patient(file)


def standard_output() -> BinaryIO:
    if sys.stdout is None:
        raise ValueError("standard output is closed")
    return sys.stdout.buffer


class InputsInTurn:
    """The files of a command that reads one after another and prints as it goes. A bad one spoils no other."""

    def __init__(self, names: Sequence[str]) -> None:
        self._consumed: list[object] = []
        self._missing: dict[str, OSError | ValueError] = {}
        printed = roles.status(sys.stdout)
        for name in names:
            try:
                source = named_input(name)
            except (OSError, ValueError) as error:
                self._missing[name] = error
                continue
            # An empty one has nothing to lose, and is what `hash * > sums` gives.
            if printed and printed.st_size:
                self._check_not_output(name, source)

    @contextlib.contextmanager
    def open(self, name: str) -> Iterator[Reader]:
        if name in self._missing:
            raise self._missing[name]
        source = named_input(name)
        self._check_not_output(name, source)
        if name == "-" or roles.is_consumed(source):
            try:
                roles.read_once(("an input", stream) for stream in (*self._consumed, source))
            except ValueError:
                raise ValueError(f"{name} has already been read") from None
            self._consumed.append(source)
        with open_input(name) as file:
            yield file

    @staticmethod
    def _check_not_output(name: str, source: object) -> None:
        if roles.reaches(sys.stdout, source):
            raise ValueError(f"{name} is also the output")


@contextlib.contextmanager
def showing_progress(file: Reader, label: str) -> Iterator[Reader]:
    """The file, with a progress bar that follows its reads."""
    if not (sys.stderr and sys.stderr.isatty()) or file.isatty():
        yield file
        return
    from tqdm import tqdm

    status = os.fstat(file.fileno())
    total = status.st_size if stat.S_ISREG(status.st_mode) else None
    with tqdm.wrapattr(file, "read", total=total, **progress_style(label)) as followed:
        yield Reader(followed)
