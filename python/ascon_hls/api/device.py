"""The API, which is the same on every engine."""

from __future__ import annotations

import copy
import dataclasses
import mmap
import os
import weakref
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeVar, overload

from ascon_hls.api import files, roles
from ascon_hls.api.coroutines import Worker, asynchronous
from ascon_hls.api.jobs import (
    BytesLike,
    Decrypt,
    Encrypt,
    Hash,
    Job,
    Mac,
    Readable,
    borrow_nothing,
    borrowed,
    check_contents,
    lent,
    wipe,
)
from ascon_hls.api.objects import Aead, Hasher
from ascon_hls.api.reader import PLAIN_FILES
from ascon_hls.config import Config, ConfigError
from ascon_hls.errors import InvalidTag, SetupError
from ascon_hls.spec import identity

if TYPE_CHECKING:
    from ascon_hls import _host
    from ascon_hls.api.arrays import Many, OneOrMany, Verdicts
    from ascon_hls.api.packets import Bytes, Packets

NONCE_BYTES = 16

_Device = TypeVar("_Device", bound="Device")


def _is_file(value: object) -> bool:
    # A job takes a mapped file as the buffer that it also is.
    return hasattr(value, "read") and not isinstance(value, mmap.mmap)


def _prepare(jobs: tuple[Job, ...]) -> tuple[Job, ...]:
    """The jobs with a reader around each file, after the checks that only Python can make."""
    for kind in set(map(type, jobs)):
        if not issubclass(kind, Job):
            raise TypeError(f"a job is an Encrypt, Decrypt, Hash or Mac, not {kind.__name__}")
    if borrow_nothing(jobs):
        return jobs
    prepared, inputs = [], []
    for index, job in enumerate(jobs):
        for name, value in borrowed(job).items():
            role = name if len(jobs) == 1 else f"job {index}'s {name}"
            check_contents(role, value)
            if _is_file(value):
                inputs.append((role, value))
                job = copy.copy(job)
                object.__setattr__(job, name, files.patient(value))
        prepared.append(job)
    if len(inputs) > 1:
        roles.read_once(inputs)
    return tuple(prepared)


def _config_of(driver: _host.Driver) -> Config:
    try:
        config = identity.from_fields(driver.identity())
        return config.replace(bus=driver.bus) if driver.bus else config
    except ConfigError as error:
        driver.close()
        raise SetupError(f"the core reports a build that this package does not know: {error}") from error


def _check_output(associateddata: object, source: object, destination: files.Destination, *, encrypts: bool) -> None:
    if _is_file(associateddata):
        roles.protect(destination, {"the associated data": associateddata})
    files.check_in_place(source, destination, may_append=encrypts)


def _feeds(job: Job, destination: files.Destination) -> bool:
    return any(roles.reaches(destination, file) for file in borrowed(job).values())


class Device:
    """An open core; see `ascon_hls.open`. Threads may share it, and their calls then take turns."""

    def __init__(self, engine: str, driver: _host.Driver) -> None:
        #: The engine's name.
        self.engine = engine
        #: The build, as the core itself reports it.
        self.config = _config_of(driver)
        self._driver = driver
        self._worker = Worker()
        self._finalizer = weakref.finalize(self, driver.close)

    @property
    def cycles(self) -> int | None:
        """Clocks so far on "sim" and "rtl"; None on hardware."""
        return usage[0] if (usage := self._driver.usage()) else None

    @property
    def core_seconds(self) -> float | None:
        """Time spent inside the model so far on "sim" and "rtl"; None on hardware. The rest of a call is the host's."""
        return usage[1] if (usage := self._driver.usage()) else None

    def close(self) -> None:
        """Release the core, after any call that is running. Closing twice is harmless."""
        # Not through the finalizer, which Ctrl-C could use up while this waits.
        self._driver.close()
        self._finalizer.detach()

    def __enter__(self: _Device) -> _Device:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<ascon_hls.Device {self.engine} {self.config}{'' if self._finalizer.alive else ', closed'}>"

    def seal(
        self,
        key: BytesLike,
        data: BytesLike,
        associateddata: BytesLike | None = None,
        *,
        variant: str = "Ascon-AEAD128",
    ) -> bytes:
        """A box: a nonce that is drawn here, the ciphertext and the tag. It is 32 bytes longer than the data."""
        return self._boxed(Encrypt(key, b"", lent(associateddata), lent(data), variant))

    def unseal(
        self, key: BytesLike, box: BytesLike, associateddata: BytesLike | None = None, *, variant: str = "Ascon-AEAD128"
    ) -> bytes:
        """The data of a box. Raises `InvalidTag` if the box, the key or the associated data is another."""
        return self._boxed(Decrypt(key, b"", lent(associateddata), lent(box), variant))

    def seal_many(
        self,
        key: OneOrMany,
        rows: Many,
        associateddata: OneOrMany | None = None,
        out: Bytes | Packets | None = None,
        *,
        variant: str = "Ascon-AEAD128",
    ) -> Bytes | Packets:
        """A box for each `rows[i]` of an array of numbers or records, of `Packets` or of a list."""
        job = Encrypt(b"", b"", None, b"", variant)
        return self._many(job, out, key=key, associateddata=associateddata, rows=rows)[0]

    def unseal_many(
        self,
        key: OneOrMany,
        boxes: Many,
        associateddata: OneOrMany | None = None,
        out: Any = None,
        *,
        variant: str = "Ascon-AEAD128",
    ) -> tuple[Any, Verdicts]:
        """The rows, as bytes or in the type of `out`, and for each whether it is authentic. If not, it is zeros."""
        job = Decrypt(b"", b"", None, b"", variant)
        return self._many(job, out, key=key, associateddata=associateddata, boxes=boxes)

    def run(self, jobs: Iterable[Job], *, allow_repeated_nonces: bool = False) -> list[bytes | InvalidTag]:
        """Run a batch. The results are in order, with a false `InvalidTag` in the place of a failed decryption."""
        if not isinstance(jobs, Iterable):
            raise TypeError(f"run takes a list of jobs, not {type(jobs).__name__}")
        results = self._driver.run(_prepare(tuple(jobs)), bool(allow_repeated_nonces))
        return [InvalidTag.as_result() if result is None else result for result in results]

    def validate(self, job: Job) -> None:
        """Raise the TypeError or ValueError that running the job would raise. Nothing is sent, and no file is read."""
        self._driver.validate(*_prepare((job,)))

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
        return self._one(Encrypt(key, nonce, lent(associateddata), lent(plaintext), variant, taglength, noncemask))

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
        return self._one(Decrypt(key, nonce, lent(associateddata), lent(ciphertext), variant, taglength, noncemask))

    def hash(
        self,
        message: BytesLike | Readable,
        variant: str = "Ascon-Hash256",
        hashlength: int = 32,
        customization: BytesLike = b"",
    ) -> bytes:
        """The digest of bytes or of a binary file. Only the XOFs have other lengths than 32."""
        return self._one(Hash(lent(message), variant, hashlength, customization))

    def mac(
        self, key: BytesLike, message: BytesLike | Readable, variant: str = "Ascon-Mac", taglength: int = 16
    ) -> bytes:
        """The tag of bytes or of a binary file. Compare tags with `hmac.compare_digest`."""
        return self._one(Mac(key, lent(message), variant, taglength))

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
        allow_repeated_nonces: bool = False,
    ) -> Bytes | Packets:
        """Encrypt each row of a uint8 array, or of `Packets`, with its own nonce. A result row ends in the tag."""
        job = Encrypt(b"", b"", None, b"", variant, taglength, noncemask)
        given = {"key": key, "nonces": nonces, "associateddata": associateddata, "plaintexts": plaintexts}
        return self._many(job, out, bool(allow_repeated_nonces), **given)[0]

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
        """Encrypt between paths or binary files. With no `nonce`, the result is a sealed file."""
        _check_output(associateddata, source, destination, encrypts=True)
        with files.reading(source) as file:
            job = Encrypt(key, b"" if nonce is None else nonce, associateddata, file, variant, taglength, noncemask)
            if nonce is None:
                self._run_sealed(job, destination, names_variant=True)
            else:
                self._stream(job, destination)

    def decrypt_file(
        self,
        key: BytesLike,
        nonce: BytesLike | None,
        associateddata: BytesLike | Readable | None,
        source: files.Source,
        destination: files.Destination,
        variant: str | None = None,
        taglength: int = 16,
        noncemask: BytesLike | None = None,
    ) -> None:
        """Undo `encrypt_file`. Only verified plaintext reaches the destination. A sealed file names its variant."""
        from ascon_hls._host import SEALED_MAGIC

        _check_output(associateddata, source, destination, encrypts=False)
        with files.reading(source) as file:
            options = "Ascon-AEAD128" if variant is None else variant, taglength, noncemask
            job = Decrypt(key, b"" if nonce is None else nonce, associateddata, file, *options)
            if nonce is not None:
                self._stream(job, destination)
            elif SEALED_MAGIC.startswith(file.peek(len(SEALED_MAGIC))):
                self._run_sealed(job, destination, names_variant=variant is not None)
            else:
                # Version 1 starts with its nonce. A file that ends inside that has no tag either, and fails on it.
                stored = files.read_up_to(file, NONCE_BYTES).ljust(NONCE_BYTES, b"\0")
                self._stream(dataclasses.replace(job, nonce=stored), destination)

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

    seal_async = asynchronous(seal)
    unseal_async = asynchronous(unseal)
    seal_many_async = asynchronous(seal_many, arrays=True)
    unseal_many_async = asynchronous(unseal_many, arrays=True)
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

    def _many(
        self, job: Encrypt | Decrypt | Hash, out: Any, repeats: bool = False, **given: Any
    ) -> tuple[Bytes | Packets, Verdicts]:
        # NumPy takes longer to load than most commands take to run.
        from ascon_hls.api import arrays

        return arrays.run(self._driver, job, given, out, repeats)

    def _one(self, job: Job, write: files.Write | None = None) -> bytes:
        try:
            return self._driver.run_one(_prepare((job,))[0], write)
        finally:
            wipe(job)

    def _boxed(self, job: Job) -> bytes:
        try:
            return self._driver.run_boxed(*_prepare((job,)))
        finally:
            wipe(job)

    def _stream(self, job: Job, destination: files.Destination) -> None:
        decrypts = isinstance(job, Decrypt)
        with files.writing(destination, withhold=decrypts or _feeds(job, destination), private=decrypts) as write:
            self._one(job, write)

    def _run_sealed(self, job: Job, destination: files.Destination, *, names_variant: bool) -> None:
        from ascon_hls._host import run_sealed

        withhold = _feeds(job, destination)
        lends = not withhold and (isinstance(destination, (str, os.PathLike)) or type(destination) in PLAIN_FILES)
        try:
            with files.writing(destination, withhold=withhold, private=isinstance(job, Decrypt)) as write:
                run_sealed(self._driver, _prepare((job,))[0], write, names_variant, lends)
        finally:
            wipe(job)
