"""The figures that the papers print."""

import csv
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from hwsw_explore.design.design import Design
from hwsw_explore.design.presets import presets
from hwsw_explore.design.resolve import resolve
from hwsw_explore.files.text import DATA, read_text

#: The design under which a paper lists what holds for all of its designs.
PLATFORM = "platform"


class Published(NamedTuple):
    """A figure from a paper's table.

    `value` is the printed figure, or its correction. The note then has what was printed.
    """

    paper: str
    table: str
    design: str
    metric: str
    unit: str
    value: float
    note: str


def published_rows(paper: str) -> tuple[Published, ...]:
    lines = csv.DictReader(read_text(DATA / "published.csv").splitlines())
    return tuple(_parse(line) for line in lines if line["paper"] == paper)


def published_values(column: str) -> list[str]:
    """A column of the figures of all papers, such as `metric`."""
    return [line[column] for line in csv.DictReader(read_text(DATA / "published.csv").splitlines())]


def _parse(line: Mapping[str, str]) -> Published:
    note = line["note"]
    if line["corrected"]:
        note = f"Printed as {line['value']}. {note}"
    names = (line[column] for column in ("paper", "table", "design", "metric", "unit"))
    paper, table, design, metric, unit = names
    value = float(line["corrected"] or line["value"])
    return Published(paper, table, design, metric, unit, value, note)


def clocks_mhz(rows: Iterable[Published]) -> dict[str, float]:
    """The clock behind each design's times: the stated one, else the design's fastest.

    These are the only published figures that a reproduced one may depend on.
    """
    values = {(row.design, row.metric): row.value for row in rows}
    clocks = {}
    for design, _ in values:
        sources = ((design, "clock"), (PLATFORM, "clock"), (design, "fmax"))
        if found := [values[source] for source in sources if source in values]:
            clocks[design] = found[0]
    return clocks


def published_clock_mhz(design: Design) -> float:
    """The fastest clock that a paper reports for this resolved design, or 0 if it is no preset."""
    return _preset_clocks().get(_hardware(design), 0)


@cache
def _preset_clocks() -> dict[Design, float]:
    clocks = {}
    for paper in {name.partition("/")[0] for name in presets()}:
        rows = published_rows(paper)
        fastest = clocks_mhz(rows) | {row.design: row.value for row in rows if row.metric == "fmax"}
        for design, mhz in fastest.items():
            if (name := f"{paper}/{design}") in presets():
                clocks[_hardware(resolve(Design(preset=name)).design)] = mhz
    return clocks


def _hardware(design: Design) -> Design:
    others = ("preset", "clock_mhz", "host_mhz", "scalar_weight")
    return design.model_copy(update=dict.fromkeys(others))
