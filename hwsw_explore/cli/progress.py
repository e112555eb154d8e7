"""Progress on standard error: of one design's route, and of a sweep or a search."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

import typer

_HEARTBEAT_SECONDS = 30


class _StepPrinter(logging.Handler):
    """Prints each message with the time that has passed."""

    def __init__(self) -> None:
        super().__init__()
        self._start = time.monotonic()

    def emit(self, record: logging.LogRecord) -> None:
        typer.echo(f"{_elapsed(self._start)} {record.getMessage()}", err=True)


@contextmanager
def showing_steps() -> Iterator[None]:
    """Print the steps of synthesis and routing, which the library only logs."""
    logger, printer = logging.getLogger("hwsw_explore.cost"), _StepPrinter()
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(printer)
    try:
        yield
    finally:
        logger.removeHandler(printer)
        logger.setLevel(level)


@contextmanager
def watching(routing: bool) -> Iterator[Callable[[int, int], None] | None]:
    """Progress for a log: a line at every tenth, and while routing also one every half minute.

    A terminal gets the usual bar.
    """
    tenths, count, start, over = 0, "0", time.monotonic(), Event()

    def log(done: int, total: int) -> None:
        nonlocal tenths, count
        before, tenths, count = tenths, 10 * done // max(total, 1), f"{done}/{total}"
        if tenths > before:
            typer.echo(f"Evaluated {count}", err=True)

    def heartbeat() -> None:
        while not over.wait(_HEARTBEAT_SECONDS):
            typer.echo(f"Still routing after {_elapsed(start)}; evaluated {count}", err=True)

    on_terminal = sys.stderr.isatty()
    if routing and not on_terminal:
        Thread(target=heartbeat, daemon=True).start()
    try:
        yield None if on_terminal else log
    except KeyboardInterrupt:
        typer.echo("hwsw: interrupted. The same command goes on from here", err=True)
        raise
    finally:
        over.set()


def _elapsed(start: float) -> str:
    minutes, seconds = divmod(int(time.monotonic() - start), 60)
    return f"{minutes}:{seconds:02}"
