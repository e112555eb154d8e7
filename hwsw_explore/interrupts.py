"""Letting Ctrl-C interrupt a long call into native code."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

_POLL_SECONDS = 0.05

_Answer = TypeVar("_Answer")


def interruptible(work: Callable[[], _Answer], stop: Callable[[], object] | None = None) -> _Answer:
    """Call `work` and return its result, or raise `KeyboardInterrupt` promptly on Ctrl-C.

    Python raises that only in the main thread, between its own instructions, and it is lost if
    those belong to a callback from native code. So the work gets a thread, and this one waits.

    Args:
        work: The call.
        stop: Ends it early. Without this, interrupted work runs to its end in the background.
    """
    answer: Future[_Answer] = Future()

    def run() -> None:
        if answer.set_running_or_notify_cancel():
            try:
                answer.set_result(work())
            except BaseException as error:
                answer.set_exception(error)

    try:
        threading.Thread(target=run, name=__name__).start()
        while not answer.done():
            wait([answer], _POLL_SECONDS)  # on Windows, Ctrl-C does not end a wait
    finally:
        answer.cancel()
        # Repeatedly, since native code misses a request that comes before it has begun.
        while stop and not answer.done():
            stop()
            wait([answer], _POLL_SECONDS)
    return answer.result()


def is_work_left() -> bool:
    """Whether interrupted work is still running. Python would wait for it before it exits."""
    return any(thread.name == __name__ for thread in threading.enumerate())
