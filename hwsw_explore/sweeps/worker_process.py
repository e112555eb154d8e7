"""How a worker process sets itself up, and how it is killed.

This module imports little, so that a new process is set up before its slow imports begin.
"""

import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection
from threading import Thread

import psutil

#: Netlists are many small objects that die together, and frequent collections only rescan them.
_ALLOCATIONS_PER_COLLECTION = 50_000


@contextmanager
def interrupts_blocked() -> Iterator[None]:
    """Block Ctrl-C in this thread, so that a process it starts is safe until `initialize`."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def initialize(parent: Connection) -> None:
    """Set up a new worker. `parent` is a pipe that closes when the parent ends, even by kill -9."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    if sys.platform != "win32":
        os.setsid()  # the tools that the worker starts join its process group
    os.dup2(2, 1)  # what a library prints must not mix with the command's output
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    Thread(target=_exit_with_parent, args=(parent,), daemon=True).start()


def kill_with_tools(pid: int) -> None:
    """Kill a worker process and the programs that it has started."""
    with suppress(OSError, psutil.Error):
        if sys.platform == "win32":
            worker = psutil.Process(pid)
            for process in (*worker.children(recursive=True), worker):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        else:
            os.killpg(pid, signal.SIGKILL)


def _exit_with_parent(parent: Connection) -> None:
    with suppress(EOFError, OSError):
        parent.recv_bytes()
    kill_with_tools(os.getpid())
