"""Sharing points out among this machine's cores."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Protocol

from loky import cpu_count

from hwsw_explore.sweeps.points import Point
from hwsw_explore.sweeps.task import Outcome, Setup
from hwsw_explore.sweeps.worker import Worker

#: A worker takes this many neighbours at a time, so that its caches serve them.
_STRETCH = 256

Finished = Callable[[Point, Outcome], None]


class Workers(Protocol):
    """Whatever evaluates points: this machine, or a cluster."""

    def tools(self, setup: Setup) -> tuple[tuple[str, str], ...]:
        """The versions of the outside tools there. Raises `DesignError` if one is missing."""

    def run(
        self, points: Iterator[Point], setup: Setup, simulate: bool, finished: Finished
    ) -> None:
        """Take points as there is room for them, and call `finished` in this thread for each."""

    def close(self) -> None: ...


class LocalWorkers:
    """One process for each job. It stays between runs, and so do its caches."""

    def __init__(self, jobs: int | None) -> None:
        self._backlogs = {Worker(): deque[Point]() for _ in range(jobs or cpu_count())}
        self._threads = ThreadPoolExecutor(len(self._backlogs))

    def tools(self, setup: Setup) -> tuple[tuple[str, str], ...]:
        return setup.tools_here()

    def run(
        self, points: Iterator[Point], setup: Setup, simulate: bool, finished: Finished
    ) -> None:
        running: dict[Future[Outcome], tuple[Worker, Point]] = {}

        def feed(worker: Worker) -> None:
            if point := self._next_point(self._backlogs[worker], points):
                future = self._threads.submit(worker.evaluate, point, setup, simulate)
                running[future] = worker, point

        for worker in self._backlogs:
            feed(worker)
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                worker, point = running.pop(future)
                finished(point, future.result())
                feed(worker)

    def close(self) -> None:
        for worker in self._backlogs:
            worker.close()
        self._threads.shutdown()

    def _next_point(self, backlog: deque[Point], points: Iterator[Point]) -> Point | None:
        if not backlog:
            backlog.extend(islice(points, _STRETCH))
        if not backlog:  # take over the far half of the longest backlog
            longest = max(self._backlogs.values(), key=len)
            backlog.extendleft([longest.pop() for _ in range((len(longest) + 1) // 2)])
        return backlog.popleft() if backlog else None
