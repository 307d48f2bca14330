"""The `_async` form of a `Device` method."""

from __future__ import annotations

import contextlib
import contextvars
import functools
import inspect
import os
import types
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Concatenate, ParamSpec, TypeVar

from ascon_hls.api import cancellation
from ascon_hls.api.jobs import by_value

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_BLOCKED_SECONDS = 0.25


class Worker:
    """The thread on which one device's coroutines run their calls. A forked child gets a new one."""

    def __init__(self) -> None:
        self._pools: dict[int, ThreadPoolExecutor] = {}

    def submit(self, call: Callable[[], _Result]) -> Future[_Result]:
        return self._pools.setdefault(os.getpid(), ThreadPoolExecutor(1, "ascon-hls")).submit(call)


def asynchronous(
    method: Callable[Concatenate[Any, _Arguments], _Result], *, arrays: bool = False
) -> Callable[Concatenate[Any, _Arguments], Coroutine[Any, Any, _Result]]:
    """The method as a coroutine, which runs on the device's own thread and stops if it is cancelled."""

    @functools.wraps(method)
    async def run(device: Any, /, *arguments: Any, **keywords: Any) -> _Result:
        import asyncio

        token = cancellation.Token()
        context = contextvars.copy_context()
        context.run(cancellation.current.set, token)
        call: Future[_Result] = device._worker.submit(
            functools.partial(context.run, method, device, *arguments, **keywords)
        )
        try:
            return await asyncio.wrap_future(call)
        except asyncio.CancelledError:
            token.cancelled = True
            await _outlast(call, token)
            raise

    run.__name__ += "_async"
    run.__qualname__ += "_async"
    start = _Copying(run)
    start.names = list(inspect.signature(method).parameters)[1:]
    start.as_of_now = _array_as_of_now if arrays else _as_of_now
    return functools.update_wrapper(start, run)


async def _outlast(call: Future[Any], token: cancellation.Token) -> None:
    """Wait until a cancelled call no longer touches its arguments, or is stuck in a file such as a silent pipe."""
    import asyncio

    ended = asyncio.wrap_future(call)
    ended.add_done_callback(lambda _: ended.cancelled() or ended.exception())  # Or asyncio would log it.
    while not call.cancel() and not call.done():
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.wait([ended], timeout=_BLOCKED_SECONDS)
            if token.blocked:
                return


class _Copying(functools.partial[Any]):
    """A coroutine starts only when it is awaited. By then the caller may have refilled its buffers, so copy at once.

    Before Python 3.12, a `partial` is the only wrapper that `inspect.iscoroutinefunction` sees through.
    """

    names: list[str]
    as_of_now: Callable[[str, Any], Any]

    def __call__(self, device: Any, /, *arguments: Any, **keywords: Any) -> Any:
        copies = [*map(self.as_of_now, self.names, arguments), *arguments[len(self.names) :]]
        return self.func(device, *copies, **{name: self.as_of_now(name, value) for name, value in keywords.items()})

    def __get__(self, device: object, owner: type | None = None) -> Any:
        return self if device is None else types.MethodType(self, device)


def _as_of_now(name: str, value: Any) -> Any:
    if name == "jobs" and isinstance(value, Iterable):
        return list(value)
    return value if name in ("source", "destination") else by_value(value)


def _array_as_of_now(name: str, value: Any) -> Any:
    from ascon_hls.api import arrays

    return arrays.as_of_now(name, value)
