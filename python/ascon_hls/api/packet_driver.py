"""The driver of the `packet` front end. The codec's link does the work, so that Python does none for each packet."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from ascon_hls import _codec
from ascon_hls.api.driver import Cancelled, Driver, cancellation
from ascon_hls.api.jobs import Fields
from ascon_hls.api.table import Table
from ascon_hls.config import ConfigError, presets_of
from ascon_hls.engines.packet_model import PacketModelTransport
from ascon_hls.engines.packet_transport import PacketTransport
from ascon_hls.errors import DeviceError, SetupError
from ascon_hls.spec import identity

_ADVICE = f"split the message, or use a preset with no limit: {', '.join(presets_of('frames'))}"


class PacketDriver(Driver):
    """One packet engine behind one transport, which it owns."""

    def __init__(self, transport: PacketTransport | PacketModelTransport) -> None:
        super().__init__()
        self.engine = transport.name
        self._transport = transport
        self._running = False
        try:
            self._link = _codec.PacketLink(transport, _ADVICE)
            self.config = identity.from_fields(self._link.identity())
        except BaseException as error:
            self._closed = True
            transport.close()
            if isinstance(error, ConfigError):
                raise SetupError(f"the core reports a build that this package does not know: {error}") from error
            raise

    @property
    def cycles(self) -> int | None:
        return self._transport.cycles

    @property
    def core_seconds(self) -> float | None:
        return (
            self._transport.core_seconds if isinstance(self._transport, PacketTransport) else self._link.model_seconds()
        )

    def _execute(self, jobs: tuple[Fields, ...], write: Callable[[bytes], None] | None) -> list[bytes | None]:
        with self._turn():
            return self._link.run(jobs, write, self._poll)

    def _execute_many(self, table: Table) -> None:
        with self._turn():
            self._link.run_table(table, self._poll)

    def _validate(self, job: Fields) -> None:
        self._link.validate(job, lambda piece: None)

    def _allocate(self, size: int) -> Any:
        self._transport.check()
        return self._transport.allocate(size)

    def _release(self) -> None:
        if self._running:
            return  # A signal handler has closed the device under its own call, which ends at the next poll.
        try:
            self._link.set_timeout(self._transport.timeout)
            self._link.close(erase=self._is_ours())
        finally:
            self._transport.close()

    def _is_ours(self) -> bool:
        try:
            self._transport.check()
        except DeviceError:
            return False
        return True

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        if self._running:
            raise RuntimeError("the device was called from inside one of its own jobs")
        self._transport.check()
        self._poll()
        self._link.set_timeout(self._transport.timeout)
        try:
            self._running = True
            yield
        finally:
            self._running = False
            if self._closed:
                self._release()

    def _poll(self) -> None:
        self._check_open()
        if (cancelled := cancellation.get()) is not None and cancelled.is_set():
            raise Cancelled("the call was cancelled")
