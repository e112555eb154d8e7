"""Designs and their figures as the numbers that a model learns from."""

from collections.abc import Hashable, Iterator, Mapping, Sequence

import numpy as np

from hwsw_explore.searches.gaussian_process import Array

#: What is known of a design before it is evaluated: numbers, names, and None for what it lacks.
Traits = Mapping[str, Hashable]

#: With more names than this, a trait is one feature, which says only whether two designs differ.
_MOST_NAMES = 8


def encode(designs: Sequence[Traits]) -> tuple[list[Hashable], Array]:
    """The features in which the designs differ, and a row of values for each.

    >>> names, rows = encode([{"digit": 2, "mac": False}, {"digit": 4, "mac": False}, {"digit": 8}])
    >>> names, rows.round(2).tolist()
    (['digit', 'mac'], [[0.0, 0.5, 1.0], [0.0, 0.0, 1.0]])
    """
    traits = dict.fromkeys(trait for design in designs for trait in design)
    features = {
        name: row
        for trait in traits
        for name, row in _features(trait, [design.get(trait) for design in designs])
    }
    return list(features), np.array(list(features.values()), float).reshape(-1, len(designs))


def logarithms(values: Array) -> Array:
    """The values on a scale of ratios. It keeps their order, also at zero and below."""
    sizes = np.minimum(np.abs(values), 1e300)
    if (values > 0).all():
        return np.asarray(np.log(sizes))
    unit = min(sizes[sizes > 0], default=1.0)
    return np.asarray(np.sign(values) * (np.log(sizes + unit) - np.log(unit)))


def _features(trait: str, values: Sequence[Hashable]) -> Iterator[tuple[Hashable, Array]]:
    """A trait of numbers runs from 0 to 1. One of names has a feature for each name."""
    levels = {value: code for code, value in enumerate(dict.fromkeys(values))}
    codes = np.array([levels[value] for value in values])
    numbers = {code: value for value, code in levels.items() if type(value) in (int, float)}
    if len(numbers) > 1:
        logs, scale = logarithms(np.array(list(numbers.values()), float)), np.zeros(len(levels))
        scale[list(numbers)] = (logs - logs.min()) / (np.ptp(logs) or 1)
        yield trait, scale[codes]
        if None in levels:
            yield (trait, None), 1.0 * (codes == levels[None])
    elif 2 < len(levels) <= _MOST_NAMES:
        # Two designs with different names differ in two of these, and so by 1 in all.
        yield from (((trait, name), 0.5**0.5 * (codes == code)) for name, code in levels.items())
    elif len(levels) > 1:
        yield trait, 1.0 * codes
