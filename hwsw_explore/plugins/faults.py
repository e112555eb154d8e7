"""Turning an exception in a user's code into one line that says where it was."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from traceback import walk_tb

from hwsw_explore.errors import HwswError, InfeasibleError, PluginError

_LONGEST = 300


@contextmanager
def blaming(paths: Collection[str], otherwise: Callable[[], str]) -> Iterator[None]:
    """Raise `PluginError` for any exception, with the last line that ran in one of these files.

    If none did, the place is `otherwise()`. An `InfeasibleError` is no fault, and passes.
    """
    try:
        yield
    except (InfeasibleError, PluginError):
        raise
    except (Exception, SystemExit) as error:
        frames = [(frame.f_code, line) for frame, line in walk_tb(error.__traceback__)]
        places = [
            (code.co_filename, line)
            for code, line in frames
            if code.co_filename in paths and not is_generated(code.co_qualname)
        ]
        if isinstance(error, SyntaxError) and error.filename in paths and error.lineno:
            places.append((str(error.filename), error.lineno))
        place = "{}, line {}".format(*places[-1]) if places else otherwise()
        # In Python, the cause keeps the whole traceback for a debugger.
        raise PluginError(f"{place}: {described(error)}") from error


def is_generated(qualified_name: str) -> bool:
    """Whether `dataclass` wrote the code of this name."""
    return qualified_name.startswith("__create_fn__")


def described(error: BaseException) -> str:
    """An exception's type and message, on one line.

    >>> described(ValueError("too\\n  wide")), described(AssertionError())
    ('ValueError: too wide', 'AssertionError')
    """
    text = " ".join(str(error.msg if isinstance(error, SyntaxError) else error).split())
    cut = text if len(text) <= _LONGEST else f"{text[:_LONGEST]}..."
    if isinstance(error, HwswError):
        return cut
    return f"{type(error).__name__}: {cut}" if cut else type(error).__name__
