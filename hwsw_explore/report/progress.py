"""Progress bars for terminals and notebooks."""

import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from hwsw_explore.sweeps.evaluator import Progress

_SECONDS_BETWEEN_UPDATES = 0.25


def visible_progress(own: Progress | None) -> AbstractContextManager[Progress | None]:
    """A progress callback: the caller's `own`, or a passing bar in a notebook or on a terminal."""
    if own:
        return nullcontext(own)
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel"):
        return _notebook_bar()
    return _terminal_bar() if sys.stderr and sys.stderr.isatty() else nullcontext()


@contextmanager
def _terminal_bar() -> Iterator[Progress]:
    from rich import progress
    from rich.console import Console

    # The running time shows life while one point, such as a route, takes minutes.
    usual = progress.Progress.get_default_columns()
    columns = (*usual, progress.MofNCompleteColumn(), progress.TimeElapsedColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Evaluating", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def _notebook_bar() -> Iterator[Progress]:
    """A bar in plain HTML, because Rich's needs ipywidgets in a notebook."""
    handle = sys.modules["IPython.display"].display({"text/plain": ""}, raw=True, display_id=True)
    due = 0.0

    def update(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_UPDATES
            text = f"Evaluating {done:,}/{total:,}"
            bar = f'<progress value="{done}" max="{total}"></progress> {text}'
            handle.update({"text/html": bar, "text/plain": text}, raw=True)

    try:
        yield update
    finally:
        handle.update({"text/plain": ""}, raw=True)
