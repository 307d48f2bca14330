"""How a call that runs for an asyncio task learns that the task has been cancelled."""

from __future__ import annotations

import contextlib
import contextvars
from collections.abc import Iterator

from ascon_hls.errors import Error


class Cancelled(Error):
    """The asyncio task that was waiting for this call has been cancelled."""


class Token:
    cancelled = False
    #: The call is inside a file's `read` or `write`, which nothing can interrupt.
    blocked = False


current: contextvars.ContextVar[Token | None] = contextvars.ContextVar("cancellation", default=None)


def check() -> None:
    """The driver calls this about 20 times a second."""
    if (token := current.get()) and token.cancelled:
        raise Cancelled("the call was cancelled")


@contextlib.contextmanager
def blocking() -> Iterator[None]:
    """Around a use of the caller's file. A call that is cancelled meanwhile does nothing after it but clear up."""
    check()
    token = current.get() or Token()
    token.blocked = True
    try:
        yield
    finally:
        token.blocked = False
    check()
