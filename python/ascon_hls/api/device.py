"""The API, which is the same on every engine."""

from __future__ import annotations

import dataclasses
import mmap
import os
import weakref
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, overload

from ascon_hls.api import files, roles
from ascon_hls.api.coroutines import asynchronous
from ascon_hls.api.driver import Driver
from ascon_hls.api.jobs import (
    BytesLike,
    Decrypt,
    Encrypt,
    Fields,
    Hash,
    Job,
    Mac,
    Readable,
    borrow_nothing,
    borrowed,
    check_contents,
    codec_fields,
    detached,
    wipe,
)
from ascon_hls.api.objects import Aead, Hasher
from ascon_hls.config import Config
from ascon_hls.engines.transport import Transport
from ascon_hls.errors import InvalidTag

if TYPE_CHECKING:
    from ascon_hls.api.arrays import Many, OneOrMany, Verdicts
    from ascon_hls.api.packets import Bytes, Packets

NONCE_BYTES = 16

_Device = TypeVar("_Device", bound="Device")


def _is_file(value: object) -> bool:
    # The codec takes a mapped file as the buffer that it also is.
    return hasattr(value, "read") and not isinstance(value, mmap.mmap)


def _prepare(jobs: Sequence[Job]) -> tuple[Fields, ...]:
    """The jobs as a driver takes them, after the checks that are the same for every core."""
    if borrow_nothing(plain := tuple(map(codec_fields, jobs))):
        return plain
    prepared, inputs = [], []
    for index, job in enumerate(jobs):
        for name, value in borrowed(job).items():
            role = name if len(jobs) == 1 else f"job {index}'s {name}"
            check_contents(role, value)
            if _is_file(value):
                inputs.append((role, value))
                if (reader := files.patient(value)) is not value:
                    job = dataclasses.replace(job, **{name: reader})
        prepared.append(codec_fields(job))
    if len(inputs) > 1:
        roles.read_once(inputs)
    return tuple(prepared)


def _check_output(associateddata: object, source: object, destination: files.Destination, *, encrypts: bool) -> None:
    if _is_file(associateddata):
        roles.protect(destination, {"the associated data": associateddata})
    files.check_in_place(source, destination, may_append=encrypts)


class Device:
    """An open core; see `ascon_hls.open`. Threads may share it, and their calls then take turns."""

    def __init__(self, transport: Transport | Driver) -> None:
        """Take over the driver of any front end, or a bare transport to a core with the `frames` front end."""
        if isinstance(transport, Driver):
            self._driver = transport
        else:
            # Imported here so that the build tools work without the compiled codec.
            from ascon_hls.api.link import Link

            self._transport = transport
            self._driver = Link(transport)
        self._finalizer = weakref.finalize(self, self._driver.close)

    @property
    def engine(self) -> str:
        """The engine's name."""
        return self._driver.engine

    @property
    def config(self) -> Config:
        """The build, as the core itself reports it."""
        return self._driver.config

    @property
    def cycles(self) -> int | None:
        """Clocks so far on "sim" and "rtl"; None on hardware."""
        return self._driver.cycles

    @property
    def core_seconds(self) -> float | None:
        """Time spent inside the model so far on "sim" and "rtl"; None on hardware. The rest of a call is the host's."""
        return self._driver.core_seconds

    def close(self) -> None:
        """Release the core, after any call that is running. Closing twice is harmless."""
        self._finalizer()

    def __enter__(self: _Device) -> _Device:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<ascon_hls.Device {self.engine} {self.config}{'' if self._finalizer.alive else ', closed'}>"

    def run(self, jobs: Iterable[Job]) -> list[bytes | InvalidTag]:
        """Run a batch. The results are in order, with an `InvalidTag` in the place of a failed decryption."""
        # A generator may refill one large buffer for each job.
        batch = jobs if isinstance(jobs, Sequence) else [detached(job) for job in jobs]
        results = self._driver.execute(_prepare(batch))
        return [InvalidTag() if result is None else result for result in results]

    def validate(self, job: Job) -> None:
        """Raise the TypeError or ValueError that running the job would raise. Nothing is sent, and no file is read."""
        self._driver.validate(*_prepare([job]))

    def encrypt(
        self,
        key: BytesLike,
        nonce: BytesLike,
        associateddata: BytesLike | Readable | None,
        plaintext: BytesLike,
        variant: str = "Ascon-AEAD128",
        taglength: int = 16,
        noncemask: BytesLike | None = None,
    ) -> bytes:
        """The ciphertext, followed by the tag. Never use a nonce twice with one key."""
        return self._one(Encrypt(key, nonce, associateddata, plaintext, variant, taglength, noncemask))

    def decrypt(
        self,
        key: BytesLike,
        nonce: BytesLike,
        associateddata: BytesLike | Readable | None,
        ciphertext: BytesLike,
        variant: str = "Ascon-AEAD128",
        taglength: int = 16,
        noncemask: BytesLike | None = None,
    ) -> bytes:
        """The plaintext. Raises `InvalidTag` if the tag at the end of `ciphertext` is wrong or cut short."""
        return self._one(Decrypt(key, nonce, associateddata, ciphertext, variant, taglength, noncemask))

    def hash(
        self,
        message: BytesLike | Readable,
        variant: str = "Ascon-Hash256",
        hashlength: int = 32,
        customization: BytesLike = b"",
    ) -> bytes:
        """The digest of bytes or of a binary file. Only the XOFs have other lengths than 32."""
        return self._one(Hash(message, variant, hashlength, customization))

    def mac(
        self, key: BytesLike, message: BytesLike | Readable, variant: str = "Ascon-Mac", taglength: int = 16
    ) -> bytes:
        """The tag of bytes or of a binary file. Compare tags with `hmac.compare_digest`."""
        return self._one(Mac(key, message, variant, taglength))

    def encrypt_many(
        self,
        key: OneOrMany,
        nonces: OneOrMany,
        associateddata: OneOrMany | None,
        plaintexts: Many,
        out: Bytes | Packets | None = None,
        *,
        variant: str = "Ascon-AEAD128",
        taglength: int = 16,
        noncemask: BytesLike | None = None,
    ) -> Bytes | Packets:
        """Encrypt each row of a uint8 array, or of `Packets`, with its own nonce. A result row ends in the tag."""
        job = Encrypt(b"", b"", None, b"", variant, taglength, noncemask)
        return self._many(job, out, key=key, nonces=nonces, associateddata=associateddata, plaintexts=plaintexts)[0]

    def decrypt_many(
        self,
        key: OneOrMany,
        nonces: OneOrMany,
        associateddata: OneOrMany | None,
        ciphertexts: Many,
        out: Bytes | Packets | None = None,
        *,
        variant: str = "Ascon-AEAD128",
        taglength: int = 16,
        noncemask: BytesLike | None = None,
    ) -> tuple[Bytes | Packets, Verdicts]:
        """The plaintexts, and for each whether its tag was right. A row that failed is zeros."""
        job = Decrypt(b"", b"", None, b"", variant, taglength, noncemask)
        return self._many(job, out, key=key, nonces=nonces, associateddata=associateddata, ciphertexts=ciphertexts)

    def hash_many(
        self,
        messages: Many,
        variant: str = "Ascon-Hash256",
        hashlength: int = 32,
        customization: OneOrMany = b"",
        out: Bytes | Packets | None = None,
    ) -> Bytes | Packets:
        """The digest of each row of a uint8 array, or of `Packets`."""
        return self._many(Hash(b"", variant, hashlength), out, customization=customization, messages=messages)[0]

    @overload
    def allocate(self, count: int, size: int, headroom: int = 0) -> Bytes: ...

    @overload
    def allocate(self, count: int, size: Iterable[int], headroom: int = 0) -> Packets: ...

    def allocate(self, count: int, size: Any, headroom: int = 0) -> Bytes | Packets:
        """Rows of zeros that a packet core reads and writes in place. With a list of sizes, they are `Packets`.

        If the packets have associated data, give its size as `headroom`.
        """
        from ascon_hls.api import packets

        return packets.allocate(self._driver, count, size, headroom)

    def aead(
        self, key: BytesLike, variant: str = "Ascon-AEAD128", taglength: int = 16, noncemask: BytesLike | None = None
    ) -> Aead:
        """A cipher with this key, and with the methods of `cryptography`'s AESGCM."""
        return Aead(self, key, variant, taglength, noncemask)

    def hasher(self, data: BytesLike = b"", variant: str = "Ascon-Hash256", customization: BytesLike = b"") -> Hasher:
        """A hash object as in `hashlib`. It keeps its data, in a temporary file if need be, until a digest is due."""
        return Hasher(self, data, variant, customization)

    def encrypt_file(
        self,
        key: BytesLike,
        nonce: BytesLike | None,
        associateddata: BytesLike | Readable | None,
        source: files.Source,
        destination: files.Destination,
        variant: str = "Ascon-AEAD128",
        taglength: int = 16,
        noncemask: BytesLike | None = None,
    ) -> None:
        """Encrypt between paths or binary files. If `nonce` is None, a random one is put in front of the output."""
        _check_output(associateddata, source, destination, encrypts=True)
        prefix = b""
        if nonce is None:
            nonce = prefix = os.urandom(NONCE_BYTES)
        with files.reading(source) as file:
            self._stream(Encrypt(key, nonce, associateddata, file, variant, taglength, noncemask), destination, prefix)

    def decrypt_file(
        self,
        key: BytesLike,
        nonce: BytesLike | None,
        associateddata: BytesLike | Readable | None,
        source: files.Source,
        destination: files.Destination,
        variant: str = "Ascon-AEAD128",
        taglength: int = 16,
        noncemask: BytesLike | None = None,
    ) -> None:
        """Undo `encrypt_file`. Nothing reaches the destination unless the tag is right."""
        _check_output(associateddata, source, destination, encrypts=False)
        with files.reading(source) as file:
            if nonce is None:
                # A file that ends inside the nonce has no tag either, and fails on that.
                nonce = files.read_up_to(file, NONCE_BYTES).ljust(NONCE_BYTES, b"\0")
            self._stream(Decrypt(key, nonce, associateddata, file, variant, taglength, noncemask), destination)

    def stream(self, job: Job, destination: files.Destination) -> None:
        """Run one job, whose message may be a binary file, and write its result to a path or a binary file."""
        self.validate(job)
        if isinstance(job, (Encrypt, Decrypt)):
            message = job.plaintext if isinstance(job, Encrypt) else job.ciphertext
            _check_output(job.associateddata, message, destination, encrypts=isinstance(job, Encrypt))
        else:
            roles.protect(destination, {"also the input": job.message})
        # The job that runs is wiped, and the caller may want to run this one again.
        self._stream(dataclasses.replace(job), destination)

    run_async = asynchronous(run)
    encrypt_async = asynchronous(encrypt)
    decrypt_async = asynchronous(decrypt)
    hash_async = asynchronous(hash)
    mac_async = asynchronous(mac)
    encrypt_many_async = asynchronous(encrypt_many, arrays=True)
    decrypt_many_async = asynchronous(decrypt_many, arrays=True)
    hash_many_async = asynchronous(hash_many, arrays=True)
    encrypt_file_async = asynchronous(encrypt_file)
    decrypt_file_async = asynchronous(decrypt_file)
    stream_async = asynchronous(stream)

    def _many(self, job: Encrypt | Decrypt | Hash, out: Any, **given: Any) -> tuple[Bytes | Packets, Verdicts]:
        # NumPy takes longer to load than most commands take to run.
        from ascon_hls.api import arrays

        return arrays.run(self._driver, job, given, out)

    def _one(self, job: Job, write: files.Write | None = None) -> bytes:
        try:
            (result,) = self._driver.execute(_prepare([job]), write)
        finally:
            wipe(job)
        if result is None:
            raise InvalidTag
        return result

    def _stream(self, job: Job, destination: files.Destination, prefix: bytes = b"") -> None:
        withhold = isinstance(job, Decrypt) or any(roles.reaches(destination, file) for file in borrowed(job).values())
        with files.writing(destination, withhold=withhold, private=isinstance(job, Decrypt)) as write:
            # The prefix waits for the first piece, so that a refused job writes nothing.
            def write_after_prefix(piece: bytes) -> None:
                nonlocal prefix
                write(prefix + piece if prefix else piece)
                prefix = b""

            self._one(job, write_after_prefix)
