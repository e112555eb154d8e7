"""Matching the names that users type, whatever their case and separators."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from hwsw_explore.errors import DesignError, unknown_name

_SEPARATORS = re.compile(r"[-_\s\N{HYPHEN}-\N{EM DASH}\N{MINUS SIGN}]")

_Value = TypeVar("_Value")


class UnknownKeyError(DesignError):
    """A table has a key that is not among those `accepted`."""

    key: object
    accepted: list[str]


def match_name(name: str, accepted: Iterable[str]) -> str | None:
    """The accepted spelling of `name`. Case, hyphens and underscores make no difference.

    >>> match_name("b163", ["B-163", "K-163"])
    'B-163'
    """
    names = list(accepted)
    if name in names:
        return names[names.index(name)]
    wanted = bare(name)
    return next((known for known in names if bare(known) == wanted), None)


def known_name(what: str, name: object, accepted: Iterable[str]) -> str:
    """The accepted spelling of `name`, or else a `DesignError` that suggests one."""
    names = list(accepted)
    if not isinstance(name, str) or (known := match_name(name, names)) is None:
        raise DesignError(unknown_name(what, name, names))
    return known


def known_keys(
    what: str, table: Mapping[str, _Value], accepted: Iterable[str]
) -> dict[str, _Value]:
    """The table under the accepted spellings of its keys. None may be unknown, or given twice."""
    names, written = list(accepted), dict[str, str]()
    for key in table:
        with under(key):
            if not isinstance(key, str) or match_name(key, names) is None:
                error = UnknownKeyError(unknown_name(what, key, names))
                error.key, error.accepted = key, names
                raise error
            if (earlier := written.setdefault(known_name(what, key, names), key)) != key:
                with under(1):  # its next occurrence
                    raise DesignError(f"{earlier} is given twice, the second time as {key}")
    return {name: table[key] for name, key in written.items()}


def bare(name: str) -> str:
    """A name in lower case and without separators."""
    return _SEPARATORS.sub("", name).lower()


@contextmanager
def under(*keys: str | int) -> Iterator[None]:
    """Record in each `DesignError` the key or list position whose value is being read."""
    try:
        yield
    except DesignError as error:
        error.keys = (*keys, *error.keys)
        raise
