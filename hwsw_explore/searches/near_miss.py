"""A search's outcome in words: a design as arguments, and why nothing or software won."""

import shlex
from collections.abc import Mapping
from typing import Any

import pandas as pd

from hwsw_explore.design.space import Space
from hwsw_explore.evaluation.result import OK
from hwsw_explore.files.spelling import spell
from hwsw_explore.results.expression import names_of, with_figures
from hwsw_explore.searches.search import Goal


def why_no_winner(table: pd.DataFrame, goal: Goal, space: Space, subject: str = "") -> str:
    """A message that names the nearest miss: what it fails, its figures and its knobs."""
    start = f"no design{subject} that was evaluated"
    names = list(names_of(goal.minimize))
    rows = as_rows(with_figures(table[table["status"] == OK], goal.minimize).dropna(subset=names))
    if not rows or goal.where is None:
        return f"{start} has {' and '.join(names)}"
    nearest = min(rows, key=goal.where.shortfall)
    failed = [part for part in goal.where.parts() if not part.holds(nearest)]
    columns = dict.fromkeys(name for part in failed for name in part.columns)
    figures = (f"{name} {spell(nearest.get(name)) or 'empty'}" for name in columns)
    some = len(failed) < len(goal.where.parts())
    which = f"fails {' and '.join(part.text for part in failed)}, with" if some else "has"
    return (
        f"{start} meets {goal.where.text}."
        f" The nearest miss {which} {', '.join(figures)}: {as_pairs(nearest, space)}"
    )


def won_without_hardware(winners: pd.DataFrame, goal: Goal) -> str | None:
    """A caution if a product such as area*time_us is 0 for want of a core, however slow."""
    software = as_rows(winners[winners["partition"] == "software"])
    for objective in goal.minimize:
        if len(objective.columns) > 1 and any(objective.value(row) == 0 for row in software):
            return (
                f"partition=software wins with {objective.name} = 0, since a host's area is not"
                " counted. To compare the cores, add the condition area > 0"
            )
    return None


def as_rows(table: pd.DataFrame) -> list[dict[Any, Any]]:
    """The rows as dictionaries, with None for empty cells."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def as_pairs(row: Mapping[str, Any], space: Space) -> str:
    """The arguments that make `hwsw run` build this design of the space."""
    knobs = dict.fromkeys(knob for grid in space.grids for knob in grid)
    values = {knob: row[knob] for knob in knobs if row.get(knob) is not None}
    return shlex.join(
        f"{knob}={str(value).lower() if isinstance(value, bool) else value}"
        for knob, value in values.items()
    )
