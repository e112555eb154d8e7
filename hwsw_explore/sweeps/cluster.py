"""Evaluating points on a Dask cluster, or on any other `concurrent.futures.Executor`."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    wait,
)
from contextlib import ExitStack, contextmanager
from itertools import islice
from threading import Lock, Timer
from typing import Any
from uuid import UUID, uuid4

from hwsw_explore.errors import DesignError, HwswError
from hwsw_explore.sweeps.executors import Finished
from hwsw_explore.sweeps.points import Point
from hwsw_explore.sweeps.provenance import code_version
from hwsw_explore.sweeps.task import Outcome, Setup, accident
from hwsw_explore.sweeps.worker import Worker

_CONNECT_SECONDS = 10
_BATCHES_IN_FLIGHT = 512
#: A batch shares a schedule and repays the executor's overhead, in about a second of work.
_SIMULATED_BATCH, _SCHEDULED_BATCH = 4, 16
_IDLE_SECONDS = 20


class ClusterWorkers:
    """Sends points in batches, each with the contents of every file that it needs.

    Args:
        executor: A Dask scheduler's address, a Dask client, or an `Executor`. It is left running.
        jobs: A limit on the batches that are submitted at one time.
    """

    def __init__(self, executor: object, jobs: int | None) -> None:
        self._cleanup = ExitStack()
        if isinstance(executor, str):
            executor = self._cleanup.enter_context(_connect(executor))
        if hasattr(executor, "get_executor"):
            # Dask would otherwise answer a repeated batch from memory, with its passing errors.
            executor = executor.get_executor(pure=False)
        if not isinstance(executor, Executor):
            raise DesignError(
                f"an executor of type {type(executor).__name__} is not accepted."
                " Accepted: a Dask client, or a concurrent.futures.Executor"
            )
        self._executor = executor
        self._room = jobs or _BATCHES_IN_FLIGHT
        self._running: dict[Future[Any], Sequence[Point]] = {}
        self._run = uuid4()

    def tools(self, setup: Setup) -> tuple[tuple[str, str], ...]:
        try:
            return self._executor.submit(_worker_versions, _Parcel((), setup, self._run)).result()
        except HwswError:
            raise
        except Exception as error:
            raise DesignError(
                f"the executor cannot run hwsw_explore ({type(error).__name__}: {error})."
                " It must be running, with the same version installed on all its machines"
            ) from None

    def run(
        self, points: Iterator[Point], setup: Setup, simulate: bool, finished: Finished
    ) -> None:
        size = 1 if setup.uses_tools else _SIMULATED_BATCH if simulate else _SCHEDULED_BATCH
        again: deque[list[Point]] = deque()
        while True:
            while len(self._running) < self._room:
                if not (batch := again.popleft() if again else list(islice(points, size))):
                    break
                self._submit(batch, setup, simulate)
            if not self._running:
                return
            done = wait(self._running, return_when=FIRST_COMPLETED).done
            # Failures come last, because they may end the run before the others are stored.
            for future in sorted(done, key=lambda each: each.cancelled() or bool(each.exception())):
                asked = self._running.pop(future)
                if (outcomes := _outcomes(future, asked)) is None:
                    again.extend([point] for point in asked)
                    continue
                for point, outcome in zip(asked, outcomes, strict=True):
                    finished(point, outcome)

    def close(self) -> None:
        for future in self._running:
            future.cancel()
        # A thread pool cannot cancel a batch that has begun, and would wait for it after Ctrl-C.
        _pool.stop(self._run)
        self._cleanup.close()

    def _submit(self, batch: Sequence[Point], setup: Setup, simulate: bool) -> None:
        parcel = _Parcel(batch, setup, self._run)
        try:
            future = self._executor.submit(_evaluate_batch, parcel, simulate)
        except Exception as error:
            raise _executor_lost(error) from None
        self._running[future] = batch


class _Parcel:
    """Opaque, because Dask looks through lists and dataclasses for tasks of its own."""

    def __init__(self, points: Sequence[Point], setup: Setup, run: UUID) -> None:
        self.points, self.setup, self.run = points, setup, run


def _outcomes(future: Future[list[Outcome]], batch: Sequence[Point]) -> list[Outcome] | None:
    """None if the batch failed, and its points must be tried alone to see which is to blame."""
    try:
        return future.result()
    except HwswError:
        raise
    except (BrokenExecutor, CancelledError, ConnectionError) as error:
        raise _executor_lost(error) from None
    except Exception as error:
        return None if len(batch) > 1 else [accident(batch[0], f"{type(error).__name__}: {error}")]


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


# All that follows runs on the executor's machines.


def _worker_versions(parcel: _Parcel) -> tuple[tuple[str, str], ...]:
    _check_code(code_version(), parcel.setup.code)
    return parcel.setup.tools_here()


def _evaluate_batch(parcel: _Parcel, simulate: bool) -> list[Outcome]:
    setup, outcomes = parcel.setup, []
    if (tools := setup.tools_here()) != setup.tools:
        raise DesignError(
            f"one worker has the tools {dict(tools)}, and another {dict(setup.tools)}."
            " All need the same versions"
        )
    with _pool.borrow(setup, parcel.run) as worker:
        for point in parcel.points:
            outcomes.append(worker.evaluate(point, setup, simulate))
            _check_code(worker.code or setup.code, setup.code)
    return outcomes


def _check_code(here: str, wanted: str) -> None:
    if here != wanted:
        raise DesignError(
            f"a worker has different code: hwsw_explore {here}, not {wanted}."
            " Install the same hwsw_explore and Python on all machines, and restart the workers"
        )


class _WorkerPool:
    """Worker processes wait a while for the next batch, with their caches."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        #: With the versions that each has loaded.
        self._waiting: dict[Worker, tuple[object, Timer]] = {}
        self._busy: dict[Worker, UUID] = {}
        self._lock = Lock()

    @contextmanager
    def borrow(self, setup: Setup, run: UUID) -> Iterator[Worker]:
        versions = setup.code, setup.tools
        with self._lock:
            fit = [each for each, (loaded, _) in self._waiting.items() if loaded == versions]
            worker = fit[-1] if fit else Worker()
            if fit:
                self._waiting.pop(worker)[1].cancel()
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
                timer = Timer(_IDLE_SECONDS, self._dismiss, [worker])
                timer.daemon = True
                timer.start()
                self._waiting[worker] = versions, timer

    def stop(self, run: UUID) -> None:
        """End the workers that are busy with a batch of this run."""
        with self._lock:
            for worker in [each for each, its_run in self._busy.items() if its_run == run]:
                del self._busy[worker]
                worker.close()

    def _dismiss(self, worker: Worker) -> None:
        with self._lock:
            if self._waiting.pop(worker, None):
                worker.close()


_pool = _WorkerPool()
if hasattr(os, "register_at_fork"):
    # Two processes that talked to one worker would get each other's answers.
    os.register_at_fork(after_in_child=_pool.forget)
