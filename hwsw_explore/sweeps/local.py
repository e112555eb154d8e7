"""Evaluating points on this machine's cores."""

import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import islice
from typing import Protocol

from loky import cpu_count

from hwsw_explore.sweeps.points import Point
from hwsw_explore.sweeps.task import PointResult, RunContext, ToolVersions
from hwsw_explore.sweeps.worker import Worker

#: On Windows, Ctrl-C does not end a wait.
POLL_SECONDS = 0.2
_CHUNK_POINTS = 256
#: A worker's pipes, and on macOS its semaphores.
_OPEN_FILES_PER_WORKER = 20

OnResult = Callable[[Point, PointResult], None]


class Workers(Protocol):
    """Whatever evaluates points: this machine, or a cluster."""

    def tools(self, context: RunContext) -> ToolVersions:
        """The versions of the workers' outside tools. Raises `DesignError` if one is missing."""

    def run(
        self, points: Iterator[Point], context: RunContext, simulate: bool, finished: OnResult
    ) -> None:
        """Evaluate the points, drawing them lazily, and call `finished` in this thread for each."""

    def close(self) -> None: ...


class LocalWorkers:
    """One worker for each job, each with a queue of its own.

    A queue is filled with a chunk of neighbouring points, so that the worker's cached schedules,
    prices and simulators serve them. When no chunk is left, an idle worker steals the far half of
    the longest queue. The workers and their caches last until `close`.
    """

    def __init__(self, jobs: int | None) -> None:
        self._queues = {Worker(): deque[Point]() for _ in range(jobs or cpu_count())}
        self._threads = ThreadPoolExecutor(len(self._queues))
        _allow_open_files(_OPEN_FILES_PER_WORKER * len(self._queues))

    def tools(self, context: RunContext) -> ToolVersions:
        return context.installed_tools()

    def run(
        self, points: Iterator[Point], context: RunContext, simulate: bool, finished: OnResult
    ) -> None:
        running: dict[Future[PointResult], tuple[Worker, Point]] = {}

        def dispatch(worker: Worker) -> None:
            if point := self._next_point(self._queues[worker], points):
                future = self._threads.submit(worker.evaluate, point, context, simulate)
                running[future] = worker, point

        for worker in self._queues:
            dispatch(worker)
        while running:
            for future in wait(running, POLL_SECONDS, FIRST_COMPLETED).done:
                worker, point = running.pop(future)
                finished(point, future.result())
                dispatch(worker)

    def close(self) -> None:
        for worker in self._queues:
            worker.close()
        self._threads.shutdown()

    def _next_point(self, queue: deque[Point], points: Iterator[Point]) -> Point | None:
        if not queue:
            queue.extend(islice(points, _CHUNK_POINTS))
        if not queue:
            longest = max(self._queues.values(), key=len)
            queue.extendleft([longest.pop() for _ in range((len(longest) + 1) // 2)])
        return queue.popleft() if queue else None


def _allow_open_files(count: int) -> None:
    """Raise the soft limit on open files, often 256 or 1,024, if `count` would take over half."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < 2 * count:
            wanted = 2 * count if hard == resource.RLIM_INFINITY else min(2 * count, hard)
            with suppress(ValueError):  # macOS has a ceiling below the hard limit
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
