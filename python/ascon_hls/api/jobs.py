"""The jobs that `Device.run` takes. They are checked when they run, against the device's build.

A job copies the buffers that it is given, so that a caller may count up one nonce, or refill one message, between jobs.
"""

from __future__ import annotations

import functools
import itertools
import operator
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol

from ascon_hls.spec.variants import TABLE, VARIANTS, variant_name


class Readable(Protocol):
    """A binary file, or anything else that reads like one."""

    def read(self, size: int, /) -> bytes: ...


BytesLike = bytes | bytearray | memoryview


@dataclass(frozen=True, slots=True)
class Borrowed:
    """See `borrow`."""

    loan: Any = field(repr=False)


# In a buffer's format, these codes are addresses. Zf, Zd and Zg are complex numbers, and :x: is a field's name.
_ADDRESS_CODE = re.compile(r"[OPz&X]|Z(?![fdg])")
_FIELD_NAME = re.compile(r":[^:]*:")


class _Copy(bytearray):
    """A job's own copy of a buffer, which is zeroed when it is dropped."""

    wipe: ClassVar[Callable[[_Copy], None]]
    __del__: ClassVar[Callable[[_Copy], None]]

    def __new__(cls, *_: object) -> _Copy:
        _bind_wipe()
        return super().__new__(cls)


@functools.cache
def _bind_wipe() -> None:
    """A finalizer written in Python would drop a Ctrl-C, and then leave the copy as it is."""
    from ascon_hls import _host  # The build tools work without it.

    _Copy.wipe = _Copy.__del__ = _host.wipe


_SETTLED = {bytes, _Copy, type(None)}


def generate_key(variant: str = "Ascon-AEAD128") -> bytes:
    """A new key from the operating system's generator."""
    facts = TABLE[variant_code(variant)]
    if not facts.key_bytes:
        raise ValueError(f"{facts.name} takes no key")
    return os.urandom(facts.key_bytes)


def borrow(data: Any) -> Borrowed:
    """Spare a job or a coroutine its copy of `data`, which must then stay as it is until the result is there."""
    check_contents("what is borrowed", data)
    return data if isinstance(data, Borrowed) else Borrowed(data)


def lent(value: Any) -> Any:
    """For a call that ends before its caller goes on, and so needs no copy."""
    view = contents(value)
    return value if view is None else Borrowed(view)


def by_value(value: Any) -> Any:
    """A copy of a buffer that its owner could change. Anything else is left as it is, for the checks to judge."""
    view = contents(value)
    return value if view is None else _Copy(view)


def contents(value: Any) -> memoryview | None:
    """A view of a buffer that could change, unless it holds addresses."""
    return None if _holds_addresses(value) else _view(value)


def own_copy(view_or_size: memoryview | int) -> bytearray:
    """A copy, or room for one, which is zeroed when it is dropped."""
    return _Copy(view_or_size)


def bytes_view(name: str, value: Any) -> memoryview:
    """Raise TypeError unless the value is bytes-like."""
    check_contents(name, value)
    try:
        return memoryview(value) if (view := _view(value)) is None else view
    except TypeError:
        raise TypeError(f"{name} must be bytes-like, not {type(value).__name__}") from None


def _view(value: Any) -> memoryview | None:
    if value is None or type(value) is bytes:
        return None
    try:
        return memoryview(value)
    except TypeError:
        return None
    except ValueError:
        # NumPy describes neither its dates nor its variable-length strings in any format.
        dtype = getattr(value, "dtype", None)
        return None if dtype is None or dtype.hasobject else memoryview(value.view(f"V{dtype.itemsize}"))


def _holds_addresses(value: Any) -> bool:
    view = _view(value)
    if view is None:
        return getattr(getattr(value, "dtype", None), "hasobject", False) is True
    return view.format != "B" and bool(_ADDRESS_CODE.search(_FIELD_NAME.sub("", view.format)))


class _Job:
    __slots__ = ()
    #: As host::Kind numbers them.
    _kind: ClassVar[int]
    _buffers: ClassVar[tuple[str, ...]]
    _values: ClassVar[Callable[[Any], tuple[Any, ...]]]

    def __init_subclass__(cls) -> None:
        cls._values = operator.attrgetter(*cls._buffers)

    def __post_init__(self) -> None:
        for name in self._buffers:
            value = getattr(self, name)
            if value is not None and type(value) is not bytes:
                object.__setattr__(self, name, by_value(value))


@dataclass(frozen=True, slots=True)
class Encrypt(_Job):
    """Gives the ciphertext, followed by the tag."""

    _kind = 0
    _buffers = ("key", "nonce", "associateddata", "plaintext", "noncemask")

    key: BytesLike = field(repr=False)
    nonce: BytesLike
    associateddata: BytesLike | Borrowed | Readable | None = field(repr=False)
    plaintext: BytesLike | Borrowed | Readable = field(repr=False)
    variant: str = "Ascon-AEAD128"
    taglength: int = 16
    noncemask: BytesLike | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Decrypt(_Job):
    """Gives the plaintext, or an `InvalidTag`. The tag is at the end of `ciphertext`."""

    _kind = 1
    _buffers = ("key", "nonce", "associateddata", "ciphertext", "noncemask")

    key: BytesLike = field(repr=False)
    nonce: BytesLike
    associateddata: BytesLike | Borrowed | Readable | None = field(repr=False)
    ciphertext: BytesLike | Borrowed | Readable = field(repr=False)
    variant: str = "Ascon-AEAD128"
    taglength: int = 16
    noncemask: BytesLike | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Hash(_Job):
    """Gives a digest, or the output of an XOF."""

    _kind = 2
    _buffers = ("message", "customization")

    message: BytesLike | Borrowed | Readable = field(repr=False)
    variant: str = "Ascon-Hash256"
    hashlength: int = 32
    customization: BytesLike = b""


@dataclass(frozen=True, slots=True)
class Mac(_Job):
    """Gives a tag, or the output of a PRF."""

    _kind = 3
    _buffers = ("key", "message")

    key: BytesLike = field(repr=False)
    message: BytesLike | Borrowed | Readable = field(repr=False)
    variant: str = "Ascon-Mac"
    taglength: int = 16


Job = Encrypt | Decrypt | Hash | Mac


def borrowed(job: Job) -> dict[str, Any]:
    """By name, what the job has not copied: its files, what it borrows, and values of a wrong type."""
    return {name: value for name in job._buffers if type(value := getattr(job, name)) not in _SETTLED}


def borrow_nothing(batch: Iterable[Job]) -> bool:
    """Whether `borrowed` is empty for every job. Most batches hold only bytes, and this is far quicker for them."""
    return set(map(type, itertools.chain.from_iterable(type(job)._values(job) for job in batch))) <= _SETTLED


def wipe(job: Job) -> None:
    """Zero the job's copies now, even if a traceback keeps it alive."""
    for name in job._buffers:
        if type(value := getattr(job, name)) is _Copy:
            value.wipe()


def check_contents(name: str, value: Any) -> None:
    """An array of objects is a buffer too, but of their addresses."""
    if _holds_addresses(value):
        raise TypeError(f"{name} must be bytes-like, not an array of objects or pointers")


def variant_code(variant: object) -> int:
    if not isinstance(variant, str):
        raise TypeError(f"variant must be a name such as 'Ascon-AEAD128', not {type(variant).__name__}")
    return _variant_code(variant)


@functools.lru_cache(maxsize=64)
def _variant_code(variant: str) -> int:
    return VARIANTS.index(variant_name(variant))
