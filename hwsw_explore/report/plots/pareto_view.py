"""What a Pareto plot shows, apart from any library that draws it. Its text is not escaped."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from hwsw_explore.evaluation.result import OK
from hwsw_explore.files.spelling import spell
from hwsw_explore.report.plots import groups
from hwsw_explore.report.plots.captions import Note, cut
from hwsw_explore.report.plots.groups import Group
from hwsw_explore.report.plots.origins import FigureOrigins, origins
from hwsw_explore.report.plots.published import comparable
from hwsw_explore.report.plots.selection import Selection
from hwsw_explore.results.columns import differs, varying_knobs
from hwsw_explore.results.expression import higher_is_better, parse_expression
from hwsw_explore.results.schema import COLUMN_TYPES
from hwsw_explore.results.table import FRONT_KEYS, on_front, own_scalar


class Front(NamedTuple):
    """The best rows among some of one origin, from the best in x to the best in y.

    Attributes:
        group: The number of its group, or None if it runs through several.
        has_steps: Whether it has more than one point, and so a line.
    """

    name: str
    rows: pd.DataFrame
    origin: str
    group: int | None
    has_steps: bool


@dataclass(frozen=True)
class ParetoView:
    """The designs of a Pareto plot, sorted into groups and fronts.

    Attributes:
        keys: The columns whose values name the groups.
        groups: The rows that share a marker. Together they are all rows.
        shade: A column with too many numbers for groups, which a colour bar shows.
        front_keys: The columns whose values name the fronts.
        fronts: One for each value of those and each origin: an estimate beats no measurement.
        digit_series: Rows that differ only in digit, in its order.
        label_knobs: The knobs that tell the designs on the fronts apart.
        published: The comparable published designs: the columns x and y, `label` and `brief`.
    """

    keys: list[str]
    groups: list[Group]
    shade: str | None
    front_keys: list[str]
    fronts: list[Front]
    origins: FigureOrigins
    digit_series: list[pd.DataFrame]
    label_knobs: list[str]
    published: pd.DataFrame
    notes: list[Note]


def pareto_view(selection: Selection, published: bool = False) -> ParetoView:
    """Find the fronts of a selection that has some rows. Each group of `by` has its own."""
    rows, x, y, by = selection.rows, selection.x, selection.y, selection.by
    shade = by[0] if len(by) == 1 and _is_a_scale(rows[by[0]]) else None
    if by:
        keys = [key for key in groups.front_keys(rows) if key not in by] + ([] if shade else by)
        front_keys = keys
    else:
        keys, front_keys = groups.usual_keys(rows, besides=(x, y)), groups.front_keys(rows)
    parts = groups.split(rows, keys)
    rivals = parts if keys == front_keys else groups.parts_of(rows, front_keys)
    comparing = ~own_scalar(rows)
    sources = origins(rows, [x, y, *filter(None, [shade])])
    own = bool(keys) and keys == front_keys
    fronts = []
    for number, (name, part) in enumerate(rivals):
        for origin, alike in part[comparing[part.index]].groupby(sources.of_rows):
            front = _front(alike, x, y)
            has_steps = len(front.drop_duplicates([x, y])) > 1
            fronts.append(Front(name, front, str(origin), number if own else None, has_steps))
    best = pd.concat([front.rows for front in fronts])

    varying = varying_knobs(rows)
    knobs, notes = _label_knobs(rows, best, varying, keys, repeat_numbers=keys != front_keys)
    # The legend then gives the lines the names of their groups or origins.
    if (own or sources.mixed) and any(front.has_steps for front in fronts):
        notes.append(Note("Steps are Pareto fronts.", "Steps are fronts."))
    if not comparing.all():
        notes.append(Note("Designs that ran a scalar of their own are on no front."))
    others = rows[:0]
    if published:
        others, note = comparable(rows, x, y)
        sources.notes.append(note)
    series = _digit_series(parts, sources, varying)
    notes += sources.notes
    return ParetoView(keys, parts, shade, front_keys, fronts, sources, series, knobs, others, notes)


def _is_a_scale(column: "pd.Series[float]") -> bool:
    return pd.api.types.is_numeric_dtype(column) and column.nunique() > groups.FEW_GROUPS


def _front(rows: pd.DataFrame, x: str, y: str) -> pd.DataFrame:
    costs = {
        axis: -rows[name] if higher_is_better(name) else rows[name]
        for axis, name in (("x", x), ("y", y))
    }
    table = rows[FRONT_KEYS].assign(status=OK, **costs)
    best = rows[on_front(table, [parse_expression(axis, table) for axis in costs])]
    return best.sort_values(x, ascending=not higher_is_better(x), kind="stable")


def _digit_series(
    parts: Sequence[Group], sources: FigureOrigins, varying: Sequence[str]
) -> list[pd.DataFrame]:
    if "digit" not in varying:
        return []
    others = [knob for knob in varying if knob != "digit"]
    return [
        rows.sort_values("digit")
        for _, part in parts
        for _, rows in part.groupby([sources.of_rows, *others], dropna=False)
        # Rows that repeat a digit differ in something else, which the table does not show.
        if rows["digit"].nunique() == len(rows) > 2
    ]


def _label_knobs(
    rows: pd.DataFrame,
    best: pd.DataFrame,
    varying: list[str],
    keys: Sequence[str],
    repeat_numbers: bool,
) -> tuple[list[str], list[Note]]:
    """The knobs whose values the labels give, and notes that name them and the other knobs."""
    # Along a front that runs through several groups, their numbers are short enough to repeat.
    told = [key for key in keys if not (repeat_numbers and rows[key].dtype.kind in "iuf")]
    varying = [knob for knob in varying if knob not in told]
    if any(key not in COLUMN_TYPES for key in told):  # the user's own name for some knobs' values
        parts = groups.parts_of(rows, told)
        varying = [knob for knob in varying if any(differs(part, knob) for _, part in parts)]
    shared = [knob for knob in varying if len(best) > 1 and not differs(best, knob)]
    knobs = [knob for knob in varying if knob not in shared]
    notes = [Note(f"Labels: {', '.join(knobs)}.")] if knobs else []
    pairs = ", ".join(
        f"{knob}={cut(spell(value))}" + " where it applies" * bool(best[knob].isna().any())
        for knob in shared
        for value in best[knob].dropna()[:1]
    )
    if pairs:
        notes.append(Note(f"Throughout the front: {pairs}.", f"Front: {pairs}."))
    return knobs, notes
