"""The API, which is the same on every engine."""

from __future__ import annotations

import contextvars
import functools
import os
import threading
import weakref
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Concatenate, ParamSpec, TypeVar

from ascon_hls import files
from ascon_hls.config import Config
from ascon_hls.engines.transport import Transport
from ascon_hls.errors import InvalidTag
from ascon_hls.jobs import BytesLike, Decrypt, Encrypt, Hash, Job, Mac, Readable, codec_fields

NONCE_BYTES = 16

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_Device = TypeVar("_Device", bound="Device")


def _asynchronous(
    method: Callable[Concatenate[Device, _Arguments], _Result],
) -> Callable[Concatenate[Device, _Arguments], Coroutine[Any, Any, _Result]]:
    """The method as a coroutine, which runs on the device's own thread and stops if it is cancelled."""

    @functools.wraps(method)
    async def coroutine(device: Device, /, *arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        import asyncio

        from ascon_hls.engines.link import cancellation

        cancelled = threading.Event()
        context = contextvars.copy_context()
        context.run(cancellation.set, cancelled)
        call = functools.partial(context.run, method, device, *arguments, **keywords)
        try:
            return await asyncio.get_running_loop().run_in_executor(device._worker, call)
        finally:
            cancelled.set()

    coroutine.__name__ += "_async"
    coroutine.__qualname__ += "_async"
    return coroutine


class Device:
    """An open core; see `ascon_hls.open`. Threads may share it, and their calls then take turns."""

    def __init__(self, transport: Transport) -> None:
        # Imported here so that the build tools work without the compiled codec.
        from ascon_hls.engines.link import Link

        self._transport = transport
        self._link = Link(transport)
        self._finalizer = weakref.finalize(self, self._link.close)
        self._worker = ThreadPoolExecutor(1, "ascon-hls")

    @property
    def engine(self) -> str:
        """The engine's name."""
        return self._transport.name

    @property
    def config(self) -> Config:
        """The build, as the core itself reports it."""
        return self._link.config

    @property
    def cycles(self) -> int | None:
        """Clocks so far on "sim" and "rtl"; None on hardware."""
        return self._transport.cycles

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
        results = self._link.execute(tuple(map(codec_fields, jobs)))
        return [InvalidTag() if result is None else result for result in results]

    def validate(self, job: Job) -> None:
        """Raise the TypeError or ValueError that running the job would raise. Nothing is sent, and no file is read."""
        self._link.validate(codec_fields(job))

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
        prefix = b""
        if nonce is None:
            nonce = prefix = os.urandom(NONCE_BYTES)
        with files.reading(source) as file:
            job = Encrypt(key, nonce, associateddata, file, variant, taglength, noncemask)
            self._stream(job, destination, prefix, withhold=files.is_same_file(file, destination))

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
        with files.reading(source) as file:
            if nonce is None:
                # A file that ends inside the nonce has no tag either, and fails on that.
                nonce = files.read_up_to(file, NONCE_BYTES).ljust(NONCE_BYTES, b"\0")
            self.stream(Decrypt(key, nonce, associateddata, file, variant, taglength, noncemask), destination)

    def stream(self, job: Job, destination: files.Destination) -> None:
        """Run one job, whose message may be a binary file, and write its result to a path or a binary file."""
        self._stream(job, destination, b"", withhold=isinstance(job, Decrypt))

    run_async = _asynchronous(run)
    encrypt_async = _asynchronous(encrypt)
    decrypt_async = _asynchronous(decrypt)
    hash_async = _asynchronous(hash)
    mac_async = _asynchronous(mac)
    encrypt_file_async = _asynchronous(encrypt_file)
    decrypt_file_async = _asynchronous(decrypt_file)
    stream_async = _asynchronous(stream)

    def _one(self, job: Job, write: files.Write | None = None) -> bytes:
        (result,) = self._link.execute((codec_fields(job),), write)
        if result is None:
            raise InvalidTag
        return result

    def _stream(self, job: Job, destination: files.Destination, prefix: bytes, *, withhold: bool) -> None:
        with files.writing(destination, withhold=withhold) as write:
            # The prefix waits for the first piece, so that a refused job writes nothing.
            def write_after_prefix(piece: bytes) -> None:
                nonlocal prefix
                write(prefix + piece if prefix else piece)
                prefix = b""

            self._one(job, write_after_prefix)
