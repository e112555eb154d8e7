"""A worker: a child process that evaluates one point at a time, within a time limit.

Every point runs in a worker, on any executor. So a crash or a hang costs only that point, and no
two threads share PyRTL's working block, which is global to a process.

Each worker is a loky executor with one process. In a shared pool the caller could not choose the
process whose caches suit a point, and the death of one process would fail the points of all.
"""

import gc
import os
import re
import signal
import sys
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack, suppress
from functools import cache
from multiprocessing import Pipe, resource_tracker
from threading import Lock
from typing import Any

import psutil
from loky import ProcessPoolExecutor
from loky.backend import resource_tracker as loky_tracker

from hwsw_explore.errors import HwswError
from hwsw_explore.sweeps.points import Point
from hwsw_explore.sweeps.provenance import code_version
from hwsw_explore.sweeps.task import PointResult, RunContext, evaluate_point, transient_error
from hwsw_explore.sweeps.worker_process import initialize, interrupts_blocked, kill_with_tools

_SAFE_PATH = "PYTHONSAFEPATH"
_ENVIRONMENT = {
    _SAFE_PATH: "1",  # a file in the current folder must not hide a module
    "OPENBLAS_NUM_THREADS": "1",  # or numpy starts a thread for each core in each worker
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",  # loky would take the caches for a leak
}
_trackers_lock = Lock()


class Worker:
    """The handle of a worker. Its process starts with the first point, and again after a crash.

    Attributes:
        code: The version of the code that the process runs.
    """

    def __init__(self) -> None:
        self.code: str | None = None
        self._executor: Any = None
        self._pid: int | None = None
        self._cleanup = ExitStack()
        self._closed = False
        self._lock = Lock()

    def evaluate(self, point: Point, context: RunContext, simulate: bool) -> PointResult:
        """The point's row, which is an `error` row after a crash or at the time limit."""
        try:
            result = self._submit(point, context, simulate).result(context.time_limit_s)
        except TimeoutError:
            reason = f"no answer within time_limit={context.time_limit_s:g} seconds"
        except BrokenExecutor as error:
            reason = _cause_of_death(error)
        else:
            return result if self.code == context.code else result._replace(storable=False)
        self._stop()
        return transient_error(point, reason)

    def close(self) -> None:
        """Stop for good. Any thread may call this, also while another waits for a result."""
        self._closed = True
        self._stop()

    def _submit(self, *task: object) -> Future[PointResult]:
        with self._lock, suppress(BrokenExecutor):  # a death while idle is no fault of this point
            if self._pid and psutil.pid_exists(self._pid):
                return self._executor.submit(evaluate_point, *task)  # type: ignore[no-any-return]
        return self._start().submit(evaluate_point, *task)  # type: ignore[no-any-return]

    def _start(self) -> Any:
        """Start a process and wait for its imports, which do not count against the time limit."""
        self._stop()
        path = os.pathsep.join(os.path.abspath(entry) for entry in sys.path)
        try:
            with _trackers_lock:
                _start_trackers()
            with self._lock:
                if self._closed:
                    raise HwswError("the worker is closed")
                reader, _ = map(self._cleanup.enter_context, Pipe(duplex=False))
                self._executor = executor = ProcessPoolExecutor(
                    max_workers=1,
                    initializer=initialize,
                    initargs=(reader,),
                    env=_ENVIRONMENT | {"PYTHONPATH": path},
                )
                self._cleanup.callback(executor.shutdown, kill_workers=True)
                with interrupts_blocked():
                    started = executor.submit(_finish_start)
            pid, self.code = started.result()
        except OSError as error:
            raise HwswError(f"cannot start a worker process: {error.strerror}") from None
        except BrokenExecutor as error:
            if _exit_status(error) < 0:
                raise
            # Unless a signal ended it, it would fail in the same way at every other point.
            cause = error.__cause__ or _cause_of_death(error)
            raise HwswError(f"cannot start {sys.executable}: {cause}") from None
        with self._lock:
            self._pid = pid if self._executor else None  # another thread may have closed it
        return executor

    def _stop(self) -> None:
        with self._lock:
            self._cleanup.close()
            if self._pid and sys.platform != "win32":
                kill_with_tools(self._pid)  # loky cannot find the tools of a worker that crashed
            self._executor = self._pid = None


@cache
def _start_trackers() -> None:
    """Start the processes that clean up after loky, which would import from the current folder.

    They take no environment but ours. Starting them later would also unblock Ctrl-C.
    """
    with ExitStack() as stack:
        if _SAFE_PATH not in os.environ:
            os.environ[_SAFE_PATH] = "1"
            stack.callback(os.environ.pop, _SAFE_PATH)
        loky_tracker.ensure_running()
        if sys.platform != "win32":
            resource_tracker.ensure_running()


def _finish_start() -> tuple[int, str]:
    """A worker's first task. It returns the process's id and the version of its code."""
    gc.freeze()  # the imported modules are never garbage
    return os.getpid(), code_version()


def _exit_status(error: BrokenExecutor) -> int:
    """The status in loky's message, such as -9 in `{SIGKILL(-9)}`. Windows has none, and gets 0."""
    found = re.search(r"\((-?\d+)\)}", str(error))
    return int(found[1]) if found else 0


def _cause_of_death(error: BrokenExecutor) -> str:
    status = _exit_status(error)
    if status < 0:
        return f"the worker process ended with signal {-status} ({signal.strsignal(-status)})"
    return f"the worker process ended {f'with status {status}' if status else 'unexpectedly'}"
