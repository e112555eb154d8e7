"""A process that evaluates one point at a time, and the handle that starts and stops it.

Every point runs in such a process, on any executor. So a crash or a hang costs only that point,
and no two threads ever share PyRTL's working block, which is one for each process.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from queue import SimpleQueue
from threading import Event, Lock, Thread, Timer
from typing import Any

from hwsw_explore.errors import DesignError, HwswError
from hwsw_explore.sweeps.points import Point
from hwsw_explore.sweeps.provenance import code_version
from hwsw_explore.sweeps.task import Outcome, Setup, accident, evaluate_point

# A fresh interpreter, which neither imports the user's script again nor pandas. Its answers go to
# a copy of standard output, where nothing that a library prints can get between them.
_PROGRAM = (
    f"import os; answers = os.dup(1); os.dup2(2, 1); from {__name__} import serve; serve(answers)"
)
_LOST = (OSError, EOFError, ValueError, pickle.UnpicklingError)
#: Netlists are many small objects that die together, and frequent collections only rescan them.
_ALLOCATIONS_PER_COLLECTION = 50_000


class Worker:
    """The process starts with the first point, and again after it was lost.

    Attributes:
        code: The version of the code that the process runs.
    """

    def __init__(self) -> None:
        self.code: str | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._lock = Lock()

    def evaluate(self, point: Point, setup: Setup, simulate: bool) -> Outcome:
        process = self._process
        if process is None or process.poll() is not None:
            process = self._start()
        assert process.stdin
        assert process.stdout
        late = Event()

        def give_up() -> None:
            late.set()
            self._stop()

        timer = Timer(setup.time_limit_s, give_up)
        timer.daemon = True
        try:
            self.code = self.code or pickle.load(process.stdout)
            timer.start()
            process.stdin.write(pickle.dumps((point, setup, simulate)))
            process.stdin.flush()
            answer: Outcome | DesignError = pickle.load(process.stdout)
        except _LOST:
            self._stop()
            reason = _loss(process.wait(), late.is_set(), setup)
            if self.code is None and process.wait() > 0:  # every other point would fail too
                raise HwswError(f"cannot start {sys.executable}: {reason}") from None
            return accident(point, reason)
        finally:
            timer.cancel()
            if timer.is_alive():
                timer.join()
        if isinstance(answer, DesignError):
            raise answer
        return answer if self.code == setup.code else answer._replace(lasting=False)

    def close(self) -> None:
        """Stop for good. Any thread may call this, also while another waits for an answer."""
        self._closed = True
        self._stop()

    def _start(self) -> subprocess.Popen[bytes]:
        self._stop()
        path = os.pathsep.join(os.path.abspath(entry) for entry in sys.path)
        with self._lock:
            if self._closed:
                raise HwswError("the worker is closed")
            try:
                # In a session of its own, so that Ctrl-C reaches only the process that tidies up.
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _PROGRAM],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env={**os.environ, "PYTHONPATH": path},
                    start_new_session=True,
                )
            except OSError as error:
                raise HwswError(f"cannot start a worker process: {error.strerror}") from None
            self.code = None
            return self._process

    def _stop(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process is not None:
            _kill_with_tools(process.pid)
            process.wait()
            for pipe in filter(None, (process.stdin, process.stdout)):
                with suppress(OSError):
                    pipe.close()


def _loss(status: int, late: bool, setup: Setup) -> str:
    if late:
        return f"no answer within time_limit={setup.time_limit_s:g} seconds"
    how = f"status {status}" if status >= 0 else f"signal {-status} ({signal.strsignal(-status)})"
    return f"the worker process ended with {how}"


def _kill_with_tools(pid: int) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)


def serve(answers: int) -> None:
    """The worker process's main function."""
    requests: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_listen, args=(requests,), daemon=True).start()
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    answer: object = code_version()
    with suppress(BrokenPipeError), open(answers, "wb") as pipe:
        while True:
            pipe.write(pickle.dumps(answer))
            pipe.flush()
            try:
                answer = evaluate_point(*requests.get())
            except DesignError as error:
                answer = DesignError(str(error))  # not every subclass survives pickling


def _listen(requests: SimpleQueue[Any]) -> None:
    """The pipe ends when the parent does, even by kill -9. Then stop at once, busy or not."""
    try:
        with open(0, "rb", closefd=False) as pipe:
            while True:
                requests.put(pickle.load(pipe))
    finally:
        _kill_with_tools(os.getpid())
