"""Where the plotted figures are from: the cost model, synthesis, or place and route."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from hwsw_explore.cost.record import ESTIMATED, ROUTED, SYNTHESISED
from hwsw_explore.design.design import KNOBS
from hwsw_explore.report.plots.captions import Note
from hwsw_explore.results.expression import expression_named

#: The flow for an FPGA gives a clock only if it routes.
AREA_SYNTHESISED = "synthesised area only"
#: From the least certain to the most.
ORIGIN_NAMES = (ESTIMATED, AREA_SYNTHESISED, SYNTHESISED, ROUTED)
#: Rows whose plotted figures depend on no source. A plot has only one of these names.
NO_HARDWARE, FIXED_CLOCK = WITHOUT_SOURCE = ("no hardware", "fixed clock")
_SIZES = {"area", "luts", "ffs", "slices", "brams", "dsps", "area_ge"}
_OF_AREA = {*_SIZES, "power_uw", "energy_uj"}
_OF_CLOCK = {"clock_mhz", "time_us", "power_uw", "energy_uj"}
_NOT_OF_HOST = {*_SIZES, *KNOBS, "fmax_mhz", "registers"}
_STATED = ["area_source", "clock_source", "route_seeds", "host_source"]


class FigureOrigins(NamedTuple):
    """The origins of some figures.

    Attributes:
        of_rows: Each row's origin, from `ORIGIN_NAMES` or `WITHOUT_SOURCE`. It is the same for all
            unless they are `mixed`. A row that states none is estimated.
        mixed: The origins that occur, if there are several. Marks must then tell them apart.
        notes: What is to be said of the origins, where marks do not say it.
    """

    of_rows: "pd.Series[str]"
    mixed: list[str]
    notes: list[Note]


def origins(rows: pd.DataFrame, figures: Iterable[str]) -> FigureOrigins:
    """The origins of these columns or expressions. A count of cycles has none."""
    read = {column for name in figures for column in _columns_behind(rows, name)}
    known = rows.reindex(columns=[*_STATED, "partition", "clock_mhz", "fmax_mhz"])
    hardware = ~known["partition"].isin(["software"])
    # A clock that the user or the host has set does not depend on how fast the core could run.
    fixed = (known["clock_mhz"] - known["fmax_mhz"]).fillna(0) != 0
    on_area = hardware & bool(read & _OF_AREA)
    on_clock = hardware & (~fixed & bool(read & _OF_CLOCK) | ("fmax_mhz" in read))
    area, clock = known["area_source"][on_area], known["clock_source"][on_clock]

    names, mixed, notes = pd.Series(ESTIMATED, rows.index), [], []
    synthesised = on_area & known["area_source"].isin([SYNTHESISED])
    timed = on_clock & known["clock_source"].isin([SYNTHESISED, ROUTED])
    if synthesised[on_area].nunique() > 1 or clock.where(timed, ESTIMATED).nunique() > 1:
        names[synthesised] = SYNTHESISED
        names[synthesised & on_clock] = AREA_SYNTHESISED
        names = names.mask(timed, known["clock_source"])
        names[~on_area & ~on_clock] = NO_HARDWARE if on_area.any() else FIXED_CLOCK
        mixed = [name for name in (*WITHOUT_SOURCE, *ORIGIN_NAMES) if (names == name).any()]
    else:
        notes += _one_origin(area, clock, some_fixed=bool((hardware & ~on_clock).any()))
    on_host = pd.Series(bool(read - _NOT_OF_HOST), rows.index)
    for column, depending in {"route_seeds": on_clock, "host_source": on_host}.items():
        if len(values := sorted(known[column][depending].dropna().unique())) > 1:
            notes.append(Note(f"The rows differ in {column}: {' and '.join(map(str, values))}."))
    if read & _OF_AREA and not hardware.all():
        brief = "A host's area is not counted."
        notes.append(Note("A host's area is not counted, so software has none.", brief))
    return FigureOrigins(names, mixed, notes)


def _columns_behind(rows: pd.DataFrame, name: str) -> tuple[str, ...]:
    if rows[name].dtype.kind not in "iuf":
        return ()
    # Nothing is known of a user's own numbers, so they may depend on everything.
    expression = expression_named(name)
    return expression.columns if expression else ("area", "time_us")


def _one_origin(area: "pd.Series[str]", clock: "pd.Series[str]", some_fixed: bool) -> list[Note]:
    sources = {"area": area, "clock": clock}
    said = {figure: source for figure, each in sources.items() for source in each.dropna()[:1]}
    if "clock" in said and some_fixed:
        said["clock"] += " unless fixed"
    if len(said) == 2 and said["area"] == said["clock"]:
        return [Note(f"Area and clock are {said['area']}.")]
    text = ", ".join(f"{figure} is {source}" for figure, source in said.items())
    return [Note(f"{text.capitalize()}.")] if text else []
