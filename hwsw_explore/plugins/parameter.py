"""A plug-in's own parameters, which are knobs of the designs that use it."""

import re
from collections.abc import Iterable
from dataclasses import MISSING, Field, field
from typing import Any, TypeVar

from hwsw_explore.errors import brief
from hwsw_explore.knobs import Count, Knob, OneOf, Real, Redoes, Switch

_Value = TypeVar("_Value", int, str)
#: The key of a field's metadata under which `parameter` keeps its values.
VALUES = "values"
_LARGEST = 2**53
_TRIED = range(1, 1025)
# A word that no table could take for a number or a truth value, and that needs no quotes.
_WORD = re.compile(r"(?!(true|false)$)[a-z][\w-]*", re.ASCII | re.IGNORECASE)


def parameter(default: _Value, values: Iterable[_Value]) -> _Value:
    """Declare a plug-in's field as a parameter that accepts only some values.

    Args:
        default: Its value in a design that does not set it.
        values: A range of whole numbers, or a list of whole numbers or of words. `explain`
            chooses among them.

    Examples:
        >>> import hwsw_explore as hx
        >>> from dataclasses import dataclass
        >>> @dataclass(frozen=True)
        ... class Mine(hx.Unit):
        ...     lanes: int = hx.parameter(4, range(1, 65))
        >>> Mine.lanes
        4
    """
    listed: Any = values if isinstance(values, range) else tuple(values)
    ends: Any = (*listed[:1], *listed[-1:]) if isinstance(listed, range) else listed
    numbers = all(type(each) is int for each in (default, *ends))
    if not numbers and not all(isinstance(x, str) and _WORD.fullmatch(x) for x in (default, *ends)):
        raise ValueError(
            "a parameter's values are all whole numbers, or all words such as 'fast'."
            " For true and false, declare a bool"
        )
    if default not in listed:
        raise ValueError(f"the default {brief(default)} is not among the values")
    declared: Any = field(default=default, metadata={VALUES: listed})
    return declared  # type: ignore[no-any-return]


def as_knob(declared: Field[Any], owner: str) -> Knob | None:
    """The knob that a dataclass's field stands for, or None if its default cannot be a knob's."""
    default, listed = declared.default, declared.metadata.get(VALUES)
    values: Count | Real | Switch | OneOf
    tried = None
    if listed and isinstance(default, str):
        values = OneOf(listed)
    elif listed:
        is_span = isinstance(listed, range) and listed.step == 1
        tried = listed[: len(_TRIED)] if is_span else sorted(listed)
        values = Count(listed[0], listed[-1]) if is_span else Count(tried[0], tried[-1], (*tried,))
    elif default is MISSING or type(default) not in (bool, int, float):
        return None
    elif isinstance(default, bool):
        values = Switch()
    elif isinstance(default, float) or declared.type in (float, "float"):
        values, default = Real(-_LARGEST, _LARGEST), float(default)
    else:
        values, tried = Count(-_LARGEST, _LARGEST), _TRIED
    return Knob(
        declared.name,
        f"A parameter of {owner}",
        values,
        default,
        redoes=Redoes.UNIT,
        worth_trying=None if tried is None else lambda _: tried,
    )
