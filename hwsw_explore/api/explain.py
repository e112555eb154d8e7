"""`hx.explain`."""

from collections.abc import Mapping
from typing import Any
from warnings import warn

import pandas as pd

from hwsw_explore.api.arguments import Source, as_space
from hwsw_explore.errors import DesignError, HwswWarning
from hwsw_explore.evaluation.result import Result
from hwsw_explore.explanations.explain import explain_design
from hwsw_explore.explanations.explanation import Explanation
from hwsw_explore.results.expression import parse_objectives, wrong_way
from hwsw_explore.results.parameters import empty_table

_MEASURED = ("cycles", "area", "fmax_mhz")


def explain(design: Source = None, *, minimize: str | None = None, **knobs: Any) -> Explanation:
    """Say where a design's cycles, area and clock go, and which changes of knobs help most.

    Args:
        design: A `Design`, a design file, a `Result` or a row of results. Keywords add knobs, or
            change them.
        minimize: A column or an expression. The default is "area*time_us", or "time_us" for a
            design without hardware.

    Returns:
        A record that prints as text, and as tables in a notebook. It has the design's `result`,
        `minimize`, the design's own `objective`, the number of changes `evaluated`, and the best
        `changes`, best first. Each has `knobs`, `objective`, `gain` and its own `result`.

    Raises:
        DesignError: For bad input, or an objective that the design lacks. If the knobs cannot be
            had together, it also names single changes that mend that.

    Examples:
        >>> import hwsw_explore as hx
        >>> toy = hx.curve(polynomial="x^41 + x^3 + 1", a=1, b=0x1B7)
        >>> best = hx.explain(curve=toy, host="avr", partition="software").changes[0]
        >>> "partition=full" in best.knobs, hx.evaluate(best.result).time_us == best.objective
        (True, True)
    """
    space = as_space(design, knobs, explain)
    objective, *others = (
        [None] if minimize is None else parse_objectives(minimize, empty_table(space))
    )
    if others:
        raise DesignError(
            f"explain takes one objective, not {1 + len(others)}."
            " Accepted: a column, or an expression such as area*time_us"
        )
    if objective and objective.higher_is_better:
        raise wrong_way(objective)
    explanation = explain_design(space.only_design(), objective)
    own = explanation.result
    given = _figures_of(design)
    if not knobs and any(value != getattr(own, name) for name, value in given.items()):
        warn(
            "the figures differ from this result's: explain compares estimates, with the default"
            " scalar and the host's profile",
            HwswWarning,
            stacklevel=2,
        )
    return explanation


def _figures_of(design: Source) -> dict[str, Any]:
    """What a result or a row of results says of its design."""
    row = design.row() if isinstance(design, Result) else design
    row = row.iloc[0] if isinstance(row, pd.DataFrame) else row
    if not isinstance(row, Mapping | pd.Series):
        return {}
    return {name: row[name] for name in _MEASURED if not pd.isna(row.get(name))}
