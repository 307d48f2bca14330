"""Refuses one file in two roles, under whatever names: an output that is an input, or a stream that is read twice."""

from __future__ import annotations

import contextlib
import os
import stat
from collections import defaultdict
from collections.abc import Iterable, Mapping

# /dev/null, /dev/zero and their kin give every reader the same.
_MEMORY_DEVICES = 1


def descriptor(file: object) -> int | None:
    """The number of an open file, if it has one."""
    try:
        return int(file.fileno())  # type: ignore[attr-defined]
    except (AttributeError, OSError, ValueError, TypeError):
        return None


def status(file: object) -> os.stat_result | None:
    """What lies behind a path or an open file, if anything does."""
    target = file if isinstance(file, (str, os.PathLike)) else descriptor(file)
    with contextlib.suppress(OSError):
        return None if target is None else os.stat(target)  # noqa: PTH116
    return None


def reaches(output: object, source: object) -> bool:
    """Whether writing to `output` changes what `source` gives. A terminal or a socket keeps its directions apart."""
    written, read = status(output), status(source)
    if written is None or read is None:
        return output is source and hasattr(source, "getbuffer")
    return os.path.samestat(written, read) and not (stat.S_ISCHR(read.st_mode) or stat.S_ISSOCK(read.st_mode))


def protect(output: object, inputs: Mapping[str, object]) -> None:
    """Raise ValueError if the output is one of the inputs, which are given by their roles."""
    for role, source in inputs.items():
        if reaches(output, source):
            raise ValueError(f"{_name(output)} is {role}; choose another output")


def read_once(inputs: Iterable[tuple[str, object]]) -> None:
    """Raise ValueError if two of the inputs, each with its role, would take bytes from each other."""
    roles: dict[object, str] = {}
    opened: defaultdict[object, list[tuple[str, int]]] = defaultdict(list)
    for role, source in inputs:
        found, number = status(source), descriptor(source)
        identity: object = (
            None if isinstance(source, (str, os.PathLike)) else id(getattr(source, "__wrapped__", source))
        )
        if found and _is_stream(found):
            identity = found.st_dev, found.st_ino
        elif found and number is not None and stat.S_ISREG(found.st_mode):
            opened[found.st_dev, found.st_ino].append((role, number))
        if identity in roles:
            raise ValueError(f"{_name(source)} cannot be both {roles[identity]} and {role}")
        if identity is not None:
            roles[identity] = role
    for group in opened.values():
        if len(group) > 1:
            _check_separate_positions(group)


def is_consumed(source: object) -> bool:
    """Whether reading the file leaves nothing for a second reader who opens it by name."""
    found = status(source)
    return found is not None and _is_stream(found)


def _is_stream(found: os.stat_result) -> bool:
    if stat.S_ISCHR(found.st_mode):
        return os.major(found.st_rdev) != _MEMORY_DEVICES
    return stat.S_ISFIFO(found.st_mode) or stat.S_ISSOCK(found.st_mode)


def _check_separate_positions(group: list[tuple[str, int]]) -> None:
    """Copies of a descriptor share their position. The only way to tell is to move one, and look at the others."""
    positions = {number: os.lseek(number, 0, os.SEEK_CUR) for _, number in group}
    try:
        for index, (_, number) in enumerate(group):
            os.lseek(number, index, os.SEEK_SET)
        for index, (role, number) in enumerate(group):
            if (other := os.lseek(number, 0, os.SEEK_CUR)) != index:
                raise ValueError(f"one open file cannot be both {role} and {group[other][0]}")
    finally:
        for number, position in positions.items():
            os.lseek(number, position, os.SEEK_SET)


def _name(file: object) -> str:
    name = file if isinstance(file, (str, os.PathLike)) else getattr(file, "name", None)
    if not isinstance(name, (str, os.PathLike)):
        return "one open file"
    return {"<stdin>": "standard input", "<stdout>": "standard output"}.get(str(name), str(name))
