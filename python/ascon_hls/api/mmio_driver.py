"""The driver of the `mmio` front end. It makes the accesses that docs/cores/mmio.md describes, on a model's bus."""

from __future__ import annotations

import contextlib
import functools
import os
from array import array
from collections.abc import Callable, Iterator

from ascon_hls import _codec
from ascon_hls.api.driver import Cancelled, Driver, cancellation
from ascon_hls.api.jobs import DECRYPT, HASH, Fields
from ascon_hls.api.table import Table
from ascon_hls.config import Config, ConfigError
from ascon_hls.engines.mmio_model import WRITE, MmioModel
from ascon_hls.errors import DeviceError, DeviceTimeout, SetupError
from ascon_hls.spec import mmio
from ascon_hls.spec.parameters import SPECS
from ascon_hls.spec.variants import TABLE, Mode

_KEY, _NONCE, _NONCE_MASK, _ASSOCIATED, _MESSAGE = range(5)
_WORD = 4
_BLOCK = 16
# A larger buffer would only take longer to wipe.
_MAX_PIECE = 1 << 14
_MAX_POLLS = 10_000

_Read = Callable[[int, memoryview], int]
_Give = Callable[[memoryview], None]


class MmioDriver(Driver):
    """One peripheral in one model, which it owns. No key stays in the core after its job."""

    def __init__(self, engine: str, model: MmioModel, buffer_size: int) -> None:
        super().__init__()
        self.engine = engine
        self._model = model
        self._piece = min(buffer_size, _MAX_PIECE)
        self._running = self._dirty = False
        self._final_cycles: int | None = None
        try:
            self.config = _read_config(self._read(mmio.ID), model.bus)
            self._wait_until_ready()
            if self.config.has_generator:
                self._send(mmio.SEED, None, memoryview(os.urandom(12)))
        except BaseException:
            self._closed = True
            model.close()
            raise

    @property
    def cycles(self) -> int:
        return self._model.clocks if self._final_cycles is None else self._final_cycles

    @property
    def core_seconds(self) -> float:
        return self._model.seconds

    def _execute(self, jobs: tuple[Fields, ...], write: Callable[[bytes], None] | None) -> list[bytes | None]:
        with contextlib.closing(_codec.JobReader(jobs, write, self.config.algorithm_mask)) as reader, self._turn():
            results: list[bytes | None] = []
            try:
                for index, job in enumerate(jobs):
                    read, give = functools.partial(reader.read, index), functools.partial(reader.give, index)
                    results.append(reader.result(index, self._run(job, read, give)))
            except BaseException:
                for index in range(min(len(results) + 1, len(jobs))):
                    reader.result(index, False)
                raise
            return results

    def _execute_many(self, table: Table) -> None:
        # NumPy takes longer to load than most commands take to run.
        from ascon_hls.api import mmio_table

        with self._turn():
            long = mmio_table.run(table, self._transfer, masked=self.config.shares > 1)
        self._execute_rows(table, long)

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        """A failure wipes the core: at once, or else before the next call."""
        if self._running:
            raise RuntimeError("the device was called from inside one of its own jobs")
        try:
            self._running = True
            if self._dirty:
                self._wipe()
            self._dirty = True
            yield
            self._dirty = False
        except BaseException:
            with contextlib.suppress(Exception):
                self._wipe()
            raise
        finally:
            self._running = False
            if self._closed:
                self._release()

    def _validate(self, job: Fields) -> None:
        _codec.JobReader((job,), lambda piece: None, self.config.algorithm_mask).close()

    def _release(self) -> None:
        # A call that closes the device from inside a job ends at its next access, and comes here again.
        if not self._running:
            self._final_cycles = self.cycles
            self._model.close()

    # ---- Jobs

    def _run(self, job: Fields, read: _Read, give: _Give) -> bool:
        """Whether the result is authentic."""
        kind, code, *_, length = job
        if kind == HASH:
            self._hash(code, int(length), read, give)
            return True
        with _scratch(3 * _BLOCK) as secrets:
            key, nonce, mask = secrets[:_BLOCK], secrets[_BLOCK:-_BLOCK], secrets[-_BLOCK:]
            for part, into in ((_KEY, key), (_NONCE, nonce), (_NONCE_MASK, mask)):
                read(part, into)
            _add(nonce, mask)
            self._write_secret(mmio.KEY, key)
            flags = mmio.START["FORGET_KEY"].mask | (mmio.START["DECRYPT"].mask if kind == DECRYPT else 0)
            self._write(mmio.START, code | flags)
            self._write_secret(mmio.NONCE, nonce)
        self._absorb(mmio.ASSOCIATED, mmio.ASSOCIATED_LAST, functools.partial(read, _ASSOCIATED), optional=True)
        return self._crypt(functools.partial(read, _MESSAGE), give, int(length), kind == DECRYPT)

    def _hash(self, code: int, length: int, read: _Read, give: _Give) -> None:
        self._write(mmio.START, code)
        if TABLE[code].mode is Mode.CUSTOM_XOF:
            with _scratch(mmio.MAX_CUSTOMIZATION) as room:
                customization = room[: read(_ASSOCIATED, room)]
                self._write(mmio.CUSTOMIZATION, len(customization))
                self._send(mmio.ASSOCIATED, mmio.ASSOCIATED_LAST, customization)
        self._absorb(mmio.MESSAGE, mmio.MESSAGE_LAST, functools.partial(read, _MESSAGE))
        piece = self._piece - self._piece % _WORD
        for at in range(0, length, piece):
            self._receive(mmio.DIGEST, min(piece, length - at), give)
        if TABLE[code].mode is not Mode.HASH:
            self._write(mmio.CONTROL, mmio.CONTROL["STOP"].mask)

    def _absorb(
        self, register: mmio.Register, last: mmio.Register, read: Callable[[memoryview], int], *, optional: bool = False
    ) -> None:
        with _scratch(self._piece) as room:
            for index, (piece, ends) in enumerate(_pieces(read, room, 0)):
                if piece or index or not optional:
                    self._send(register, last if ends else None, piece)

    def _crypt(self, read: Callable[[memoryview], int], give: _Give, tag_bytes: int, decrypting: bool) -> bool:
        held = tag_bytes if decrypting else 0
        with _scratch(self._piece) as room:
            for piece, ends in _pieces(read, room, held):
                if ends and len(piece) < held:
                    self._wipe()
                    return False
                text = piece[: len(piece) - held] if ends else piece
                self._send(mmio.MESSAGE, mmio.MESSAGE_LAST if ends else None, text, give)
            if decrypting:
                self._send(mmio.TAG, mmio.TAG_LAST if tag_bytes < _BLOCK else None, piece[len(text) :])
                return self._read(mmio.VERDICT) == 1
        self._receive(mmio.TAG, _BLOCK, lambda tag: give(tag[:tag_bytes]))
        return True

    # ---- Registers

    def _write_secret(self, register: mmio.Register, value: memoryview) -> None:
        if self.config.shares > 1:
            with _scratch(_BLOCK) as share:
                share[:] = os.urandom(_BLOCK)
                _add(value, share)
                self._send(register, None, share)
        self._send(register, None, value)

    def _send(
        self, register: mmio.Register, last: mmio.Register | None, data: memoryview, give: _Give | None = None
    ) -> None:
        """Write the whole words, and then the rest to `last`. With `give`, read OUTPUT after each."""
        whole, rest = divmod(len(data), _WORD)
        then = [mmio.OUTPUT.offset] if give else []
        addresses = bytes([register.offset | WRITE, *then]) * whole
        if last:
            addresses += bytes([last.offset + _WORD * rest | WRITE, *(then if rest else [])])
        step = 1 + len(then)
        with _words(len(addresses)) as words, _scratch(_WORD * (whole + bool(last))) as padded:
            padded[: len(data)] = data
            memoryview(words)[::step] = padded.cast("I")
            self._transfer(addresses, words)
            if give:
                padded.cast("I")[: len(words) // step] = memoryview(words)[1::step]
                give(padded[: len(data)])

    def _receive(self, register: mmio.Register, size: int, give: _Give) -> None:
        with _words(-(-size // _WORD)) as words:
            self._transfer(bytes([register.offset]) * len(words), words)
            give(memoryview(words).cast("B")[:size])

    def _write(self, register: mmio.Register, value: int) -> None:
        self._transfer(bytes([register.offset | WRITE]), array("I", [value]))

    def _read(self, register: mmio.Register) -> int:
        word = array("I", [0])
        self._transfer(bytes([register.offset]), word)
        return word[0]

    def _transfer(self, addresses: bytes, words: array[int]) -> None:
        if self._model.transfer(addresses, words, self._poll):
            status = array("I", [0])
            self._model.transfer(bytes([mmio.STATUS.offset]), status)
            causes = ", ".join(flag.name for flag in mmio.ERRORS if flag.of(status[0]))
            raise DeviceError(f"the core refused an access: {causes or 'it sets no error flag'}")

    def _poll(self) -> None:
        self._check_open()
        if (cancelled := cancellation.get()) is not None and cancelled.is_set():
            raise Cancelled("the call was cancelled")

    def _wipe(self) -> None:
        """Also in a call that is cancelled. A model only runs during accesses, so this waits for the wipe."""
        self._model.transfer(bytes([mmio.CONTROL.offset | WRITE]), array("I", [mmio.CONTROL["WIPE"].mask]))
        self._wait_until_ready()

    def _wait_until_ready(self) -> None:
        status = array("I", [0])
        for _ in range(_MAX_POLLS):
            self._model.transfer(bytes([mmio.STATUS.offset]), status)
            if mmio.STATUS["READY"].of(status[0]):
                return
        raise DeviceTimeout(f"the core is not ready after {_MAX_POLLS:,} reads of STATUS")


def _read_config(word: int, bus: str) -> Config:
    fields = {field.name: field.of(word) for field in mmio.ID.fields}
    if (fields["MAGIC"], fields["VERSION"]) != (mmio.MAGIC, mmio.VERSION):
        raise SetupError(f"the core's ID, {word:#010x}, is not that of version {mmio.VERSION} of the register map")
    try:
        algorithms, datapath = (SPECS[name].from_number(fields[name.upper()]) for name in ("algorithms", "datapath"))
        config = Config(algorithms, front="mmio", bus=bus, datapath=datapath)
        masking = "ti" if datapath == "serial" else "dom"
        return config.replace(masking=masking, guards=bool(fields["GUARDS"])) if fields["MASKED"] else config
    except ConfigError as error:
        raise SetupError(f"the core reports a build that this package does not know: {error}") from error


def _pieces(read: Callable[[memoryview], int], room: memoryview, held: int) -> Iterator[tuple[memoryview, bool]]:
    """Pieces of whole words, and then a last one, which has the input's last `held` bytes if there are so many."""
    filled = 0
    while count := read(room[filled:]):
        filled += count
        if filled == len(room):
            size = (filled - held) // _WORD * _WORD
            yield room[:size], False
            filled -= size
            room[:filled] = room[size:]
    yield room[:filled], True


def _add(value: memoryview, other: memoryview) -> None:
    for at, byte in enumerate(other):
        value[at] ^= byte


@contextlib.contextmanager
def _scratch(size: int) -> Iterator[memoryview]:
    room = memoryview(bytearray(size))
    try:
        yield room
    finally:
        _codec.wipe(room)


@contextlib.contextmanager
def _words(count: int) -> Iterator[array[int]]:
    words = array("I", bytes(_WORD * count))
    try:
        yield words
    finally:
        _codec.wipe(memoryview(words))
