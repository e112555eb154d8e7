"""Where the plotted figures are from: the cost model, synthesis, or place and route."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from hwsw_explore.cost.record import ESTIMATED, ROUTED, SYNTHESISED
from hwsw_explore.report.plots.captions import Note
from hwsw_explore.results.expression import expression_named

#: The flow for an FPGA gives a clock only if it routes.
AREA_SYNTHESISED = "synthesised area only"
#: From the least certain to the most.
ORIGIN_NAMES = (ESTIMATED, AREA_SYNTHESISED, SYNTHESISED, ROUTED)
_OF_AREA = {"area", "luts", "ffs", "slices", "brams", "area_ge", "power_uw", "energy_uj"}
_OF_CLOCK = {"fmax_mhz", "clock_mhz", "time_us", "power_uw", "energy_uj"}


class FigureOrigins(NamedTuple):
    """The origins of some figures.

    Attributes:
        of_rows: Each row's origin, one of `ORIGIN_NAMES`. A row that states none is estimated.
        mixed: The origins that occur, if there are several. Marks must then tell them apart.
        notes: What is to be said of the origins, where marks do not say it.
    """

    of_rows: "pd.Series[str]"
    mixed: list[str]
    notes: list[Note]


def origins(rows: pd.DataFrame, figures: Iterable[str]) -> FigureOrigins:
    """The origins of these columns or expressions. A count of cycles has none."""
    # Nothing is known of a user's own column, so it may depend on both.
    read = {
        column
        for expression in map(expression_named, figures)
        for column in (expression.columns if expression else ("area", "time_us"))
    }
    shows_area, shows_clock = bool(read & _OF_AREA), bool(read & _OF_CLOCK)
    stated = rows.reindex(columns=["area_source", "clock_source", "route_seeds", "host_source"])
    area, clock = stated["area_source"], stated["clock_source"]
    names = pd.Series(ESTIMATED, rows.index)
    if shows_area or shows_clock:
        names[area.isin([SYNTHESISED])] = AREA_SYNTHESISED if shows_clock else SYNTHESISED
    if shows_clock:
        names = names.mask(clock.isin([SYNTHESISED, ROUTED]), clock)
    # Software has no hardware whose figures could be of another origin than the others'.
    software = rows.reindex(columns=["partition"])["partition"].isin(["software"])
    if names[~software].nunique() == 1:
        names[software] = names[~software].iloc[0]
    present = [name for name in ORIGIN_NAMES if (names == name).any()]
    notes = []
    if len(present) == 1:
        shown = {"area": area} if shows_area else {}
        notes += _one_origin(shown | ({"clock": clock} if shows_clock else {}))
    for column in ("route_seeds",) * shows_clock + ("host_source",):
        if len(values := sorted(stated[column].dropna().unique())) > 1:
            notes.append(Note(f"The rows differ in {column}: {' and '.join(map(str, values))}."))
    return FigureOrigins(names, present if len(present) > 1 else [], notes)


def _one_origin(sources: dict[str, "pd.Series[str]"]) -> list[Note]:
    said = {figure: source for figure, each in sources.items() for source in each.dropna()[:1]}
    if len(said) == 2 and said["area"] == said["clock"]:
        return [Note(f"Area and clock are {said['area']}.")]
    text = ", ".join(f"{figure} is {source}" for figure, source in said.items())
    return [Note(f"{text.capitalize()}.")] if text else []
