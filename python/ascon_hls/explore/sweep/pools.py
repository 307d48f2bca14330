"""Where points run: on this machine, or on the workers of a Dask cluster."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from multiprocessing.pool import ThreadPool
from typing import Any, Protocol

from ascon_hls.errors import Error
from ascon_hls.explore.sweep import environment, worker
from ascon_hls.explore.sweep.results import Environment, Point
from ascon_hls.explore.sweep.worker import Outcome
from ascon_hls.targets.records import Task

CONNECT_SECONDS = 10
WORKER_SECONDS = 60


class ClusterError(Error):
    """A Dask cluster cannot be reached, or cannot run this sweep."""


class Pool(Protocol):
    def environments(self, tasks: Sequence[Task]) -> list[Environment]:
        """The sources and tools that each task would meet."""

    def run(self, tasks: Sequence[Task]) -> Iterator[Outcome]:
        """The outcomes, as they finish."""


class Local:
    def __init__(self, jobs: int | None = None) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._jobs = jobs or cores or 1

    def environments(self, tasks: Sequence[Task]) -> list[Environment]:
        return environment.probe_all(tasks)

    def run(self, tasks: Sequence[Task]) -> Iterator[Outcome]:
        # These threads only wait for processes. Unlike an executor's, they do not hold up an interrupted sweep.
        with ThreadPool(max(min(self._jobs, len(tasks)), 1)) as threads:
            yield from threads.imap_unordered(worker.run, tasks)


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client

    def environments(self, tasks: Sequence[Task]) -> list[Environment]:
        answers = self._client.run(_probe, tasks, on_error="return")
        kernel = environment.kernel_digest()
        first: list[Environment] | None = None
        for address, answer in sorted(answers.items()):
            if isinstance(answer, BaseException):
                raise ClusterError(f"the worker {address} cannot run this sweep: {answer}")
            if any(found.kernel != kernel for found in answer):
                raise ClusterError(f"the worker {address} has other kernel sources; install this ascon-hls there")
            for mine, theirs in zip(answer, first or answer, strict=True):
                if mine != theirs:
                    what = f"{mine.tools} against {theirs.tools}" if mine.tools != theirs.tools else "another ascon-hls"
                    raise ClusterError(f"the worker {address} differs from {min(answers)}: {what}")
            first = answer
        if first is None:
            raise ClusterError("the cluster has no workers")
        return first

    def run(self, tasks: Sequence[Task]) -> Iterator[Outcome]:
        import distributed

        running = {self._client.submit(worker.run, task, pure=False): task for task in tasks}
        for future in distributed.as_completed(running, loop=self._client.loop):  # type: ignore[no-untyped-call]
            try:
                outcome = future.result()
            except CancelledError:
                raise ClusterError("the connection to the scheduler was lost; run again to resume") from None
            except Exception as error:
                cause = f"{type(error).__name__}: {error}"
                outcome = Outcome(Point(task=running[future], status="failed", error=cause, log=cause))
            yield outcome
            future.release()


async def _probe(tasks: Sequence[Task]) -> list[Environment]:
    """Dask calls this in a worker's event loop, which has to go on answering while Vivado starts."""
    return await asyncio.to_thread(environment.probe_all, tasks)


@contextlib.contextmanager
def cluster(address: str) -> Iterator[Cluster]:
    """Connect to a Dask scheduler, and wait for its first worker."""
    import distributed

    # Dask logs tracebacks for the faults that are reported here in one line.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    if not address.strip():
        raise ClusterError("the scheduler's address is empty")
    try:
        client: Any = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, asyncio.TimeoutError) as error:
        raise ClusterError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except (TimeoutError, asyncio.TimeoutError):  # One class only from Python 3.11 on.
            raise ClusterError(f"no worker joined {address} in {WORKER_SECONDS} seconds") from None
        yield Cluster(client)
