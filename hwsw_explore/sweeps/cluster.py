"""Evaluating points on a Dask cluster, or on any other `concurrent.futures.Executor`."""

import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor
from contextlib import ExitStack, suppress
from functools import partial
from itertools import islice
from threading import Event
from typing import Any
from uuid import uuid4

from hwsw_explore.errors import DesignError, HwswError
from hwsw_explore.sweeps.local import POLL_SECONDS, OnResult
from hwsw_explore.sweeps.points import Point
from hwsw_explore.sweeps.remote import Batch, evaluate_batch, pool, report_tools
from hwsw_explore.sweeps.task import PointResult, RunContext, ToolVersions, transient_error

_CONNECT_SECONDS = 10
_BATCHES_IN_FLIGHT = 512
#: A batch shares a schedule and repays the executor's overhead, in about a second of work.
_SIMULATED_BATCH, _SCHEDULED_BATCH = 4, 16

#: Dask's futures and those of `concurrent.futures` share their methods, but no base class.
AnyFuture = Any


class ClusterWorkers:
    """The workers of a cluster or an executor, which get points in batches.

    Args:
        executor: A Dask scheduler's address, a Dask client, or an `Executor`. It is left running.
        jobs: A limit on the batches that are submitted at one time.
    """

    def __init__(self, executor: object, jobs: int | None) -> None:
        self._cleanup = ExitStack()
        if isinstance(executor, str):
            executor = self._cleanup.enter_context(_connect(executor))
        self._submit = _submit_method(executor)
        self._max_batches = jobs or _BATCHES_IN_FLIGHT
        self._running: dict[AnyFuture, Sequence[Point]] = {}
        self._some_done = Event()
        self._run = uuid4()

    def tools(self, context: RunContext) -> ToolVersions:
        try:
            return tuple(self._submit(report_tools, Batch((), context, self._run)).result())
        except HwswError:
            raise
        except Exception as error:
            raise DesignError(
                f"the executor cannot run hwsw_explore ({type(error).__name__}: {error})."
                " It must be running, with the same version installed on all its machines"
            ) from None

    def run(
        self, points: Iterator[Point], context: RunContext, simulate: bool, finished: OnResult
    ) -> None:
        size = 1 if context.uses_tools else _SIMULATED_BATCH if simulate else _SCHEDULED_BATCH
        retries: deque[list[Point]] = deque()
        while True:
            while len(self._running) < self._max_batches:
                if not (batch := retries.popleft() if retries else list(islice(points, size))):
                    break
                self._start(Batch(batch, context, self._run), simulate)
            if not self._running:
                return
            for sent, results in self._collect():
                if results is None:
                    retries.extend([point] for point in sent)
                    continue
                for point, result in zip(sent, results, strict=True):
                    finished(point, result)

    def close(self) -> None:
        for future in self._running:
            with suppress(RuntimeError, OSError):  # a Dask client may have lost its scheduler
                future.cancel()
        # A thread pool cannot cancel a batch that has begun, and would wait for it after Ctrl-C.
        pool.stop(self._run)
        self._cleanup.close()

    def _start(self, batch: Batch, simulate: bool) -> None:
        try:
            future = self._submit(evaluate_batch, batch, simulate)
            future.add_done_callback(lambda _: self._some_done.set())
        except Exception as error:
            raise _executor_lost(error) from None
        self._running[future] = batch.points

    def _collect(self) -> Iterator[tuple[Sequence[Point], list[PointResult] | None]]:
        """Wait briefly, and yield the finished batches. An error that ends the run comes last."""
        self._some_done.wait(POLL_SECONDS)
        self._some_done.clear()
        errors = []
        for future in [each for each in self._running if each.done()]:
            points = self._running.pop(future)
            try:
                yield points, _results(future, points)
            except HwswError as error:
                errors.append(error)
        if errors:
            raise errors[0]


def _submit_method(executor: object) -> Callable[..., AnyFuture]:
    if isinstance(executor, Executor):
        return executor.submit
    dask = sys.modules.get("distributed")  # whoever has a client has imported it
    if dask and isinstance(executor, dask.Client):
        # Dask would otherwise answer a repeated batch from memory, with its transient errors.
        return partial(executor.submit, pure=False)
    raise DesignError(
        f"an executor of type {type(executor).__name__} is not accepted."
        " Accepted: a Dask client, or a concurrent.futures.Executor"
    )


def _results(future: AnyFuture, points: Sequence[Point]) -> list[PointResult] | None:
    """A batch's results, or None if it failed and its points must be retried one by one."""
    if future.cancelled():
        raise _executor_lost(CancelledError())
    try:
        return list(future.result())
    except HwswError:
        raise
    except (BrokenExecutor, CancelledError, ConnectionError) as error:
        raise _executor_lost(error) from None
    except Exception as error:
        reason = f"{type(error).__name__}: {error}"
        return None if len(points) > 1 else [transient_error(points[0], reason)]


def _executor_lost(error: Exception) -> HwswError:
    return HwswError(
        f"the executor stopped working ({type(error).__name__})."
        " With a store, the same command goes on from here"
    )


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise DesignError(
            "a cluster needs Dask, the extra 'cluster': pip install distributed"
        ) from None
    if not address.strip():
        raise DesignError("cluster needs a scheduler's address, such as tcp://127.0.0.1:8786")
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise DesignError(f"cannot reach a Dask scheduler at {address}: {error}") from None
