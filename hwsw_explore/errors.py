"""The exceptions that the package raises on purpose."""

from collections.abc import Iterable
from difflib import get_close_matches


class HwswError(Exception):
    """Base of all errors. The message is complete and fit to show to a user."""


class DesignError(HwswError, ValueError):
    """A knob, value or file is not accepted."""


class InfeasibleError(DesignError):
    """Each knob is valid, but they cannot be had together. In a sweep this is a row."""


class FormulaError(DesignError):
    """A formula cannot be read, or disagrees with the group law."""


class ExceptionalInputError(HwswError):
    """The scalar and the point lead to a case that the formulae do not cover."""


class CheckError(HwswError):
    """One of the package's checks of its own work failed."""


def unknown_name(what: str, name: object, accepted: Iterable[str]) -> str:
    """The message for a name that is not in `accepted`, with the nearest one as a suggestion."""
    names = list(accepted)
    by_lower_case = {known.lower(): known for known in names}
    nearest = get_close_matches(str(name).lower(), by_lower_case, n=1)
    hint = f" Did you mean {by_lower_case[nearest[0]]!r}?" if nearest else ""
    return f"unknown {what} {name!r}.{hint} Accepted: {', '.join(names)}"
