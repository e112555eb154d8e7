"""Markers and lines that stay apart in grey, and their samples for a legend."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from numpy.typing import ArrayLike

from hwsw_explore.report.plots.figure import BLACK, COLOURS, INK
from hwsw_explore.report.plots.legend import Entry
from hwsw_explore.report.plots.origins import ORIGIN_NAMES, WITHOUT_SOURCE, FigureOrigins
from hwsw_explore.report.plots.page import Page

# Ten markers and seven kinds of line give 70 pairs before one comes again.
_MARKERS = "os^DvPX<>p"
_DASHES = (
    "-",
    (0, (4, 1.5)),
    (0, (1.2, 1.2)),
    (0, (4, 1.2, 1, 1.2)),
    (0, (7, 2)),
    (0, (3, 1, 1, 1, 1, 1)),
    (0, (2, 3)),
)
#: The black edges of more markers than this would run together.
_DENSE = 40
HOLLOW, FULL = "none", "full"
#: The more certain a figure, the more of its marker is filled.
_FILLS = dict(zip(ORIGIN_NAMES, (HOLLOW, "left", "bottom", FULL), strict=True))
_FILLS |= dict.fromkeys(WITHOUT_SOURCE, "right")
#: The weight of the least certain origin's line, and how much the range widens with each origin.
_LIGHTEST, _WEIGHT_RANGE = 0.6, 0.55


class Style(NamedTuple):
    """How a group is drawn. `weight` is a multiple of the usual width of a line."""

    colour: Any = INK
    marker: str = "o"
    dashes: Any = "-"
    weight: float = 1


def style_of(number: int) -> Style:
    colour, marker, dashes = (each[number % len(each)] for each in (COLOURS, _MARKERS, _DASHES))
    return Style(colour, str(marker), dashes)


def line_of(origins: FigureOrigins, origin: object, group: Style | None) -> Style:
    """The line of an origin. A group's is heavier if more certain, and others differ in dashes."""
    if not origins.mixed:
        return group or Style()
    count, rank = len(origins.mixed), origins.mixed.index(str(origin))
    if group is None:
        return Style(dashes=_DASHES[count - 1 - rank])
    return group._replace(weight=_LIGHTEST + _WEIGHT_RANGE * count * rank / (count - 1))


def fill_of(origins: FigureOrigins, origin: object) -> str:
    return _FILLS[str(origin)] if origins.mixed else FULL


def marker_size(page: Page) -> float:
    return 4.2 if page.compact else 5.6


def line_width(page: Page) -> float:
    return 0.9 if page.compact else 1.2


def draw_marks(
    page: Page, x: ArrayLike, y: ArrayLike, style: Style, fill: str, faint: float = 0
) -> None:
    """Draw markers, in one colour or in one each. `faint` ones are smaller by that factor."""
    size = marker_size(page) * (faint or 1)
    common: dict[str, Any] = {
        "s": size**2,
        "alpha": 0.5 if faint else 1,
        "zorder": 2 if faint else 3,
    }
    if fill == FULL:
        edge: dict[str, Any] = {
            "edgecolors": BLACK,
            "linewidths": 0 if faint or np.size(x) > _DENSE else 0.4,
        }
        page.axes.scatter(x, y, marker=style.marker, facecolors=style.colour, **edge, **common)
        return
    # A hollow marker hides no other, such as the estimate of the same design.
    outline: dict[str, Any] = {
        "facecolors": "none",
        "edgecolors": style.colour,
        "linewidths": 0.6 if faint else 0.8,
    }
    page.axes.scatter(x, y, marker=style.marker, **outline, **common)
    if fill != HOLLOW:
        half = MarkerStyle(style.marker, fill)  # type: ignore[arg-type]
        page.axes.scatter(x, y, marker=half, facecolors=style.colour, linewidths=0, **common)


def mark_options(page: Page, style: Style, fill: str = FULL) -> dict[str, Any]:
    """The properties of a `Line2D` in this style."""
    return {
        "color": style.colour,
        "marker": style.marker,
        "linestyle": style.dashes,
        "linewidth": line_width(page) * style.weight,
        "markersize": marker_size(page),
        "markeredgewidth": 0.8 if fill != FULL else 0.4,
        "fillstyle": fill,
    }


def sample(page: Page, style: Style, fill: str = FULL, **changes: Any) -> Line2D:
    return Line2D([], [], **mark_options(page, style, fill) | changes)


def origin_entries(page: Page, origins: FigureOrigins, lines: Mapping[str, Style]) -> list[Entry]:
    """The fill of each origin, on one of its `lines` if it has any."""
    ink = {"markerfacecolor": INK, "markeredgecolor": INK}
    styles = {name: lines.get(name, Style(dashes="")) for name in origins.mixed}
    return [
        (sample(page, style._replace(marker="o"), _FILLS[name], **ink), name)
        for name, style in styles.items()
    ]
