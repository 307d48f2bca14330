"""Objects in the style of other libraries: a cipher as in `cryptography`, and a hash as in `hashlib`."""

from __future__ import annotations

import operator
import threading
from typing import Protocol

from ascon_hls.api.jobs import BytesLike, Decrypt, Encrypt, Hash, Job, bytes_view, generate_key, own_copy, wipe
from ascon_hls.api.spool import Spool, SpoolReader
from ascon_hls.config import Config
from ascon_hls.errors import InvalidTag
from ascon_hls.spec import variants

_NONCE = bytes(16)
_DIGEST_BYTES = 32


class _Device(Protocol):
    @property
    def config(self) -> Config: ...

    def validate(self, job: Job) -> None: ...

    def _one(self, job: Job) -> bytes: ...


class Aead:
    """A key and its device; see `Device.aead`. The object's copy of the key is zeroed when it is dropped."""

    def __init__(
        self, device: _Device, key: BytesLike, variant: str, taglength: int, noncemask: BytesLike | None
    ) -> None:
        trial = Encrypt(key, _NONCE, None, b"", variant, taglength, noncemask)
        try:
            device.validate(trial)
        finally:
            wipe(trial)
        self._device, self._key, self._tag_bytes = device, own_copy(memoryview(key)), operator.index(taglength)
        self._options = variant, self._tag_bytes, None if noncemask is None else own_copy(memoryview(noncemask))

    generate_key = staticmethod(generate_key)

    def encrypt(self, nonce: BytesLike, data: BytesLike, associated_data: BytesLike | None = None) -> bytes:
        """The ciphertext, followed by the tag. The nonce has 16 bytes; never use one twice with a key."""
        return self._device._one(Encrypt(self._key, nonce, associated_data, data, *self._options))

    def decrypt(self, nonce: BytesLike, data: BytesLike, associated_data: BytesLike | None = None) -> bytes:
        """The plaintext. Raises `InvalidTag` if the tag at the end of `data` is wrong or cut short."""
        return self._device._one(Decrypt(self._key, nonce, associated_data, data, *self._options))

    def encrypt_into(self, nonce: BytesLike, data: BytesLike, associated_data: BytesLike | None, buf: BytesLike) -> int:
        """As `encrypt`, into a buffer of just the result's size, which it returns."""
        with _writable(buf, bytes_view("data", data).nbytes + self._tag_bytes) as view:
            view[:] = self.encrypt(nonce, data, associated_data)
            return len(view)

    def decrypt_into(self, nonce: BytesLike, data: BytesLike, associated_data: BytesLike | None, buf: BytesLike) -> int:
        """As `decrypt`, into a buffer of just the result's size, which it returns. A wrong tag zeroes the buffer."""
        with _writable(buf, max(bytes_view("data", data).nbytes - self._tag_bytes, 0)) as view:
            try:
                view[:] = self.decrypt(nonce, data, associated_data)
            except InvalidTag:
                view[:] = bytes(len(view))
                raise
            return len(view)


def _writable(buffer: BytesLike, size: int) -> memoryview:
    view = bytes_view("buf", buffer)
    if view.readonly or not view.c_contiguous:
        raise TypeError("buf must be a writable, contiguous buffer")
    if view.nbytes != size:
        raise ValueError(f"buf needs {size} bytes, not {view.nbytes}")
    return view.cast("B") if size else memoryview(bytearray())


class Hasher:
    """A hash that takes its message in pieces; see `Device.hasher`.

    No core can set a half-done hash aside. So `update` only records the data, and `digest` sends all of it to the core.
    """

    def __init__(self, device: _Device, data: BytesLike, variant: str, customization: BytesLike) -> None:
        self._customization = bytes_view("customization", customization).tobytes()
        device.validate(Hash(b"", variant, _DIGEST_BYTES, self._customization))
        facts = variants.variant(variant)
        self.name = facts.name.lower()
        #: 0 for an XOF, as for SHAKE.
        self.digest_size = _DIGEST_BYTES if facts.mode is variants.Mode.HASH else 0
        self.block_size = facts.rate
        self._device = device
        self._lock = threading.Lock()
        self._limit = device.config.max_packet if device.config.front == "packet" else None
        self._spool = Spool()
        self._digest = b""
        self.update(data)

    def update(self, data: BytesLike, /) -> None:
        view = bytes_view("data", data)
        if not view.nbytes:
            return
        with self._lock:
            if self._limit is not None and len(self._spool) + view.nbytes > self._limit:
                raise ValueError(
                    f"this core hashes at most {self._limit} bytes; use a preset with no limit, such as compact"
                )
            self._digest = b""
            self._spool.append(view.cast("B") if view.c_contiguous else view.tobytes())

    def digest(self, length: int | None = None) -> bytes:
        """The digest of the data so far. An XOF needs a `length`, and always starts from its first byte."""
        if (length is None) != bool(self.digest_size):
            raise TypeError(f"{self.name} {'needs a' if length is None else 'takes no'} length")
        size = self.digest_size if length is None else operator.index(length)
        if size < 0:
            raise ValueError("length cannot be negative")
        with self._lock:
            if size > len(self._digest):
                self._digest = self._device._one(Hash(SpoolReader(self._spool), self.name, size, self._customization))
            return self._digest[:size]

    def hexdigest(self, length: int | None = None) -> str:
        return self.digest(length).hex()

    def copy(self) -> Hasher:
        """An object that goes on from here on its own."""
        twin = Hasher.__new__(Hasher)
        with self._lock:
            vars(twin).update(vars(self), _lock=threading.Lock(), _spool=self._spool.copy())
        return twin

    __copy__ = copy

    def __repr__(self) -> str:
        return f"<ascon_hls.Hasher {self.name}>"
