"""The tasks that run on a cluster's machines, or in the threads or processes of an executor."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from multiprocessing import current_process
from multiprocessing.util import Finalize
from threading import Lock, Timer
from uuid import UUID

from hwsw_explore.errors import DesignError
from hwsw_explore.sweeps.points import Point
from hwsw_explore.sweeps.provenance import code_version
from hwsw_explore.sweeps.task import PointResult, RunContext, ToolVersions
from hwsw_explore.sweeps.worker import Worker

_IDLE_SECONDS = 20
#: Above that of the queues which loky needs in order to stop a worker.
_EXIT_PRIORITY = 100


class Batch:
    """The points of one task. It is a plain class, since Dask searches dataclasses for tasks."""

    def __init__(self, points: Sequence[Point], context: RunContext, run: UUID) -> None:
        self.points, self.context, self.run = points, context, run


def report_tools(batch: Batch) -> ToolVersions:
    """The versions of this machine's tools. Raises `DesignError` if its code is different."""
    _check_code(code_version(), batch.context.code)
    return batch.context.installed_tools()


def evaluate_batch(batch: Batch, simulate: bool) -> list[PointResult]:
    """Evaluate the points in a worker. Raises `DesignError` if its code or tools are different."""
    context, results = batch.context, []
    if (tools := context.installed_tools()) != context.tools:
        raise DesignError(
            f"one worker has the tools {dict(tools)}, and another {dict(context.tools)}."
            " All need the same versions"
        )
    # Dask's processes are daemons, which may have no children lest those be orphaned. Ours never
    # are: a worker ends with its parent.
    if current_process().daemon:
        current_process().daemon = False
    with pool.borrow(context, batch.run) as worker:
        for point in batch.points:
            results.append(worker.evaluate(point, context, simulate))
            _check_code(worker.code or context.code, context.code)
    return results


def _check_code(here: str, wanted: str) -> None:
    if here != wanted:
        raise DesignError(
            f"a worker has different code: hwsw_explore {here}, not {wanted}."
            " Install the same hwsw_explore and Python on all machines, and restart the workers"
        )


class WorkerPool:
    """This process's workers. An idle one is kept a while, so that its caches serve more tasks."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        #: With the versions that each has loaded, and the timer that will close it.
        self._idle: dict[Worker, tuple[object, Timer]] = {}
        self._busy: dict[Worker, UUID] = {}
        self._lock = Lock()
        self._at_exit: object = None

    @contextmanager
    def borrow(self, context: RunContext, run: UUID) -> Iterator[Worker]:
        """The most recently used idle worker with the right versions, or a new one."""
        versions = context.code, context.tools
        with self._lock:
            # An executor's process waits for its children as it exits, and skips `atexit`.
            self._at_exit = self._at_exit or Finalize(None, self._close_all, (), {}, _EXIT_PRIORITY)
            if fit := [each for each, (loaded, _) in self._idle.items() if loaded == versions]:
                worker = fit[-1]
                self._idle.pop(worker)[1].cancel()
            else:
                worker = Worker()
            self._busy[worker] = run
        try:
            yield worker
        except BaseException:
            with self._lock:
                self._busy.pop(worker, None)
            worker.close()
            raise
        with self._lock:
            if self._busy.pop(worker, None):  # or else it was stopped
                timer = Timer(_IDLE_SECONDS, self._retire, [worker])
                timer.daemon = True
                timer.start()
                self._idle[worker] = versions, timer

    def stop(self, run: UUID) -> None:
        """Close the workers that are busy with a batch of this run."""
        with self._lock:
            for worker in [each for each, its_run in self._busy.items() if its_run == run]:
                del self._busy[worker]
                worker.close()

    def _retire(self, worker: Worker) -> None:
        with self._lock:
            if self._idle.pop(worker, None):
                worker.close()

    def _close_all(self) -> None:
        for worker in [*self._idle, *self._busy]:
            worker.close()


pool = WorkerPool()
if hasattr(os, "register_at_fork"):
    # Two processes that talked to one worker would get each other's results.
    os.register_at_fork(after_in_child=pool.reset)
