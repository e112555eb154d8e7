"""The figures of a pair of moves, foretold from those of each alone. No user sees them."""

from math import sqrt

from hwsw_explore.results.schema import HIGHER_IS_BETTER
from hwsw_explore.results.terms import Row


def combined(base: Row, first: Row, second: Row, *, hopeful: bool = False) -> Row:
    """The row that is to be expected, or the one that may be hoped for."""
    row = {}
    for name, old in base.items():
        # A move to another kind of unit takes a plug-in's parameters away.
        a, b = first.get(name, old), second.get(name, old)
        if a == old or b == old or not all(isinstance(each, int | float) for each in (old, a, b)):
            row[name] = b if a == old else a
        elif not old:
            row[name] = a + b
        elif name in HIGHER_IS_BETTER:
            row[name] = a * b / old
        else:
            low, high = sorted((a / old, b / old))
            row[name] = old * _joint_factor(low, high, hopeful)
    return row


def _joint_factor(low: float, high: float, hopeful: bool) -> float:
    """The factor on a cost from two moves, which alone give these.

    Two rises may add up and not multiply. It is hopeful to think the same of two savings, or that
    one move removes what the other makes worse.

    >>> _joint_factor(2, 3, False), _joint_factor(0.5, 0.75, True), _joint_factor(0.5, 4, True)
    (4, 0.25, 1.0)
    """
    if low > 1:
        return low + high - 1
    if not hopeful:
        return low * high
    return low * sqrt(high) if high > 1 else max(low + high - 1, low * high / 2)


def with_cycles(row: Row, cycles: int) -> Row:
    """The row with its true cycles, and the time and energy that follow."""
    time_us = cycles / row["clock_mhz"]
    energy_uj = row["power_uw"] and row["power_uw"] * time_us / 1e6
    return {**row, "cycles": cycles, "time_us": time_us, "energy_uj": energy_uj}
