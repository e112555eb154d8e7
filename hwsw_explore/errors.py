"""The exceptions that the package raises on purpose."""

import reprlib
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral

_NAMES_LISTED = 100
_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 80


class HwswError(Exception):
    """Base of all errors. The message is complete and fit to show to a user."""


class DesignError(HwswError, ValueError):
    """A knob, value or file is not accepted."""

    #: The keys that lead to the faulty value within a file, from which its line is found.
    keys: tuple[str | int, ...] = ()


class InfeasibleError(DesignError):
    """Each knob is valid, but they cannot be had together. In a sweep this is a row."""


class FormulaError(DesignError):
    """A formula cannot be read, or disagrees with the group law."""


class PluginError(DesignError):
    """A user's unit or method is broken. The message has its file and line."""


class ExceptionalInputError(HwswError):
    """The scalar and the point lead to a case that the formulae do not cover."""


class CheckError(HwswError):
    """One of the package's checks of its own work failed."""


class HwswWarning(UserWarning):
    """A problem that does not stop the call: a knob without effect, or a search with no winner."""


def brief(value: object) -> str:
    """A short form of a user's value for a message, however long or deeply nested it is."""
    try:
        return _BRIEF.repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits
        return "a number of that size"


def unknown_name(what: str, name: object, accepted: Iterable[str]) -> str:
    """The message for a name that is not in `accepted`, with the nearest one as a suggestion.

    >>> unknown_name("bus", "abp", ["apb", "ports"])
    "unknown bus 'abp'. Did you mean 'apb'? Accepted: apb, ports"
    """
    names = list(map(str, accepted))
    by_lower_case = {known.lower(): known for known in names}
    nearest = get_close_matches(brief(name).strip("'").lower(), by_lower_case, n=1)
    hint = f" Did you mean {by_lower_case[nearest[0]]!r}?" if nearest else ""
    listed = ", ".join(names[:_NAMES_LISTED]) + (", ..." if names[_NAMES_LISTED:] else "")
    return f"unknown {what} {brief(name)}.{hint} Accepted: {listed}"


def check_whole(name: str, value: object, low: int, high: int) -> None:
    """Raise `DesignError` unless the value is an integer from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise DesignError(
            f"{name}={value} is not accepted. Accepted: a whole number from {low} to {high:,}"
        )
