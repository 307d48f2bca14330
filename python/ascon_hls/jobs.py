"""The jobs that `Device.run` takes. They are checked when they run, against the device's build."""

from __future__ import annotations

import functools
from dataclasses import dataclass, field
from typing import Protocol

from ascon_hls.config import VARIANTS, variant_name


class Readable(Protocol):
    """A binary file, or anything else that reads like one."""

    def read(self, size: int, /) -> bytes: ...


BytesLike = bytes | bytearray | memoryview

#: Kind, variant code, key, nonce, nonce mask, associated data, message and length: see host/python/job_list.hpp.
Fields = tuple[int, int, object, object, object, object, object, int]

_ENCRYPT, _DECRYPT, _HASH, _MAC = range(4)


@dataclass(frozen=True, slots=True)
class Encrypt:
    """Gives the ciphertext, followed by the tag."""

    key: BytesLike = field(repr=False)
    nonce: BytesLike
    associateddata: BytesLike | Readable | None = field(repr=False)
    plaintext: BytesLike | Readable = field(repr=False)
    variant: str = "Ascon-AEAD128"
    taglength: int = 16
    noncemask: BytesLike | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Decrypt:
    """Gives the plaintext, or an `InvalidTag`. The tag is at the end of `ciphertext`."""

    key: BytesLike = field(repr=False)
    nonce: BytesLike
    associateddata: BytesLike | Readable | None = field(repr=False)
    ciphertext: BytesLike | Readable = field(repr=False)
    variant: str = "Ascon-AEAD128"
    taglength: int = 16
    noncemask: BytesLike | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Hash:
    """Gives a digest, or the output of an XOF."""

    message: BytesLike | Readable = field(repr=False)
    variant: str = "Ascon-Hash256"
    hashlength: int = 32
    customization: BytesLike = b""


@dataclass(frozen=True, slots=True)
class Mac:
    """Gives a tag, or the output of a PRF."""

    key: BytesLike = field(repr=False)
    message: BytesLike | Readable = field(repr=False)
    variant: str = "Ascon-Mac"
    taglength: int = 16


Job = Encrypt | Decrypt | Hash | Mac


def key_size(variant: str) -> int:
    """The bytes in a key of a keyed variant."""
    return 20 if variant_name(variant) == "Ascon-80pq" else 16


def codec_fields(job: Job) -> Fields:
    """The job as the codec reads it."""
    if not isinstance(job, Job):
        raise TypeError(f"a job is an Encrypt, Decrypt, Hash or Mac, not {type(job).__name__}")
    if not isinstance(job.variant, str):
        raise TypeError(f"variant must be a name such as 'Ascon-AEAD128', not {type(job.variant).__name__}")
    code = _wire_code(job.variant)
    if isinstance(job, Encrypt):
        return _ENCRYPT, code, job.key, job.nonce, job.noncemask, job.associateddata, job.plaintext, job.taglength
    if isinstance(job, Decrypt):
        return _DECRYPT, code, job.key, job.nonce, job.noncemask, job.associateddata, job.ciphertext, job.taglength
    if isinstance(job, Hash):
        return _HASH, code, b"", b"", None, job.customization, job.message, job.hashlength
    return _MAC, code, job.key, b"", None, None, job.message, job.taglength


@functools.lru_cache(maxsize=64)
def _wire_code(variant: str) -> int:
    return VARIANTS.index(variant_name(variant))
