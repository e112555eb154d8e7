"""The Pareto plot drawn by Plotly, for a notebook or as one HTML file. Lengths are in pixels."""

import html
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any, cast

import numpy as np
import pandas as pd
from matplotlib.colors import LogNorm
from numpy.typing import ArrayLike, NDArray
from plotly.graph_objects import Figure

from hwsw_explore.errors import DesignError
from hwsw_explore.files.markup import plotly_text
from hwsw_explore.report.plots import scales
from hwsw_explore.report.plots.captions import cut, cut_apart
from hwsw_explore.report.plots.figure import BLACK, GREY, INK
from hwsw_explore.report.plots.marks import Style
from hwsw_explore.report.plots.origins import ORIGIN_NAMES, WITHOUT_SOURCE
from hwsw_explore.report.plots.page import PageOptions
from hwsw_explore.report.plots.pareto_look import pareto_look
from hwsw_explore.report.plots.pareto_view import ParetoView, pareto_view
from hwsw_explore.report.plots.selection import Selection
from hwsw_explore.report.plots.tooltips import design_tooltips, figure_lines
from hwsw_explore.report.plots.typeset import has_mathematics
from hwsw_explore.results.columns import title

#: A trace, or a part of the layout, in Plotly's schema.
Spec = dict[str, Any]

_PIXELS_PER_INCH, _LEAST_INCHES = 96, (6, 4)
#: Without a size the plot is as wide as its window, and the notes are wrapped for this width.
_USUAL_WIDTH, _USUAL_HEIGHT = 760, 520
_LEFT, _BELOW = 80, 56
_NOTE_TYPE, _NOTE_PITCH, _NOTE_CHARACTER = 11, 15, 6.2
_NAME_CHARACTERS = 40
#: Plotly's names for matplotlib's markers.
_SYMBOLS = {
    "o": "circle",
    "s": "square",
    "^": "triangle-up",
    "D": "diamond",
    "v": "triangle-down",
    "P": "cross",
    "X": "x",
    "<": "triangle-left",
    ">": "triangle-right",
    "p": "pentagon",
}
#: Plotly cannot fill half a marker, so a dot marks the origins between hollow and filled.
_FILLS = dict(zip(ORIGIN_NAMES, ("-open", "-open-dot", "-dot", ""), strict=True))
_FAINT = {"size": 8, "opacity": 0.5}
_FRONT = "front"

# The policy lets the page run its own script and make a picture of itself, and load nothing.
_PAGE = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; \
script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:">
<title>{title}</title>
</head>
<body>
{plot}
</body>
</html>
"""


class _Axis:
    """An axis with the scale of the printed plot.

    Plotly's logarithmic axes have no linear stretch. Only zero lies in one, so zero is drawn
    at the positive number that has its place, and the tick there reads 0.
    """

    def __init__(self, values: NDArray[np.float64]) -> None:
        self._zero = 0.0
        is_log = scales.wants_log(values)
        # If asked for more ticks, Plotly labels every digit of a decade, and the labels collide.
        self.layout: Spec = {"type": "log", "nticks": 3} if is_log else {"type": "linear"}
        if is_log and values.min() == 0:
            threshold, decades = scales.zero_stretch(values)
            self._zero = threshold / 10**decades
            ticks = next(scales.round_ticks(0, values.max(), threshold))
            self.layout |= _ticks(self.places(ticks), ticks)

    def places(self, values: ArrayLike) -> NDArray[np.float64]:
        numbers = np.asarray(values, dtype=float)
        return np.where(numbers == 0, self._zero, numbers)


class _Traces:
    """The marks and lines of a view, and the parts of the layout that they need."""

    def __init__(self, selection: Selection, view: ParetoView) -> None:
        self._selection, self._view = selection, view
        self._xy = [selection.x, selection.y]
        both = (selection.rows, view.published)
        points = np.vstack([rows.reindex(columns=self._xy).to_numpy(dtype=float) for rows in both])
        self._axes = [_Axis(values) for values in points.T]
        self._look = pareto_look(view)
        self._best = pd.concat(front.rows for front in view.fronts).index
        self.layout: Spec = {"xaxis": self._axes[0].layout, "yaxis": self._axes[1].layout}
        self._shades = pd.Series(np.nan, selection.rows.index)
        if view.shade:
            self._add_colour_bar(view.shade)

    def all(self) -> list[Spec]:
        """The traces, from the lowest to the topmost."""
        return [*self._legend(), *self._fronts(), *self._designs(), *self._published()]

    def _add_colour_bar(self, column: str) -> None:
        numbers = self._selection.rows[column].dropna().astype(float)
        norm, low, high = scales.shade_scale(numbers), numbers.min(), numbers.max()
        self._shades[numbers.index] = np.asarray(norm(numbers.to_numpy()))
        choices = scales.round_ticks if isinstance(norm, LogNorm) else scales.even_ticks
        ticks = [tick for tick in next(choices(low, high)) if low <= tick <= high]
        name = plotly_text(cut(title(column, self._selection.rows), _NAME_CHARACTERS))
        bar = {"title": {"text": name, "side": "right"}, "thickness": 14}
        bar |= _ticks(norm(np.array(ticks)), ticks)
        self.layout["coloraxis"] = {"colorscale": "Viridis", "cmin": 0, "cmax": 1, "colorbar": bar}
        self.layout["legend"] = {"xref": "container", "x": 1, "xanchor": "right"}  # beyond the bar

    def _at(self, rows: pd.DataFrame, **trace: Any) -> Spec:
        x, y = (axis.places(rows[name]) for axis, name in zip(self._axes, self._xy, strict=True))
        return {"x": x, "y": y, "mode": "markers", "showlegend": False} | trace

    def _legend(self) -> Iterator[Spec]:
        view, rows = self._view, self._selection.rows
        names = cut_apart([name for _, name in self._look.group_samples], _NAME_CHARACTERS)
        for number, (style, _) in enumerate(self._look.group_samples):
            look = {"marker": _marker(style), **_behind_marker(style)}
            yield _sample(names[number], legendgroup=str(number), **look)
        for style, name in self._look.front_samples:
            yield _sample(name, mode="lines", line=_line(style), legendgroup=_FRONT)
        if len(self._best) < len(rows):
            name = "not on a front" if len(view.fronts) > 1 else "not on the front"
            yield _sample(name, marker=_marker(Style()) | _FAINT)
        if view.shade and self._shades.isna().any():
            yield _sample(f"no {view.shade}", marker=_marker(Style(GREY)))
        for origin in view.origins.mixed:
            line = _behind_marker(self._look.origin_lines.get(origin, Style(dashes="")))
            yield _sample(origin, marker=_marker(Style(), origin), **line)

    def _fronts(self) -> Iterator[Spec]:
        for front, line in zip(self._view.fronts, map(_line, self._look.fronts), strict=True):
            group = _FRONT if front.group is None else str(front.group)
            yield self._at(front.rows, mode="lines", line=line, legendgroup=group, hoverinfo="skip")

    def _designs(self) -> Iterator[Spec]:
        view, rows = self._view, self._selection.rows
        tooltips = design_tooltips(self._selection, view)
        numbers = pd.concat(pd.Series(n, group.rows.index) for n, group in enumerate(view.groups))
        looks = [rows.index.isin(self._best), numbers, view.origins.of_rows, self._shades.notna()]
        for (leads, number, origin, shaded), part in rows.groupby(looks):
            style = self._look.groups[cast(int, number)]
            marker = _marker(style, str(origin) if view.origins.mixed else "")
            marker |= {} if leads else _FAINT
            if shaded:
                marker |= {"color": self._shades[part.index].to_numpy(), "coloraxis": "coloraxis"}
            elif view.shade:
                marker["color"] = GREY
            texts = [_lines(tooltips[row]) for row in part.index]
            yield self._at(
                part, marker=marker, legendgroup=str(number), hovertext=texts, hoverinfo="text"
            )

    def _published(self) -> Iterator[Spec]:
        if len(rows := self._view.published):
            figures = figure_lines(rows, self._xy).values()
            texts = [
                _lines([*label.split("\n"), *lines])
                for label, lines in zip(rows["label"], figures, strict=True)
            ]
            star = {"symbol": "star", "size": 14, "color": BLACK}
            hover = {"hovertext": texts, "hoverinfo": "text"}
            yield self._at(rows, name="published", showlegend=True, marker=star, **hover)


def pareto_figure(options: PageOptions, selection: Selection, published: bool) -> Figure:
    """The figure. Without any rows it says why there are none."""
    if options.ax is not None:
        raise DesignError("ax does not apply to an interactive plot, which is a figure of Plotly's")
    figure = Figure(layout=_layout(options, selection))
    notes = []
    if selection.lack:
        figure.add_annotation(_annotation([selection.lack], x=0.5, y=0.5))
        figure.update_layout(xaxis_showticklabels=False, yaxis_showticklabels=False)
    else:
        view = pareto_view(selection, published)
        traces = _Traces(selection, view)
        figure.add_traces(traces.all())
        heading = plotly_text(cut(", ".join(view.keys), _NAME_CHARACTERS))
        figure.update_layout(traces.layout, legend_title_text=heading)
        # The first note explains the printed labels, whose work the tooltips do here.
        notes = [note.text for note in view.notes[bool(view.label_knobs) :]]
    _set_size(figure, options.size, " ".join(notes))
    return figure


def html_page(figure: Figure) -> str:
    """A page that holds the figure and Plotly's script."""
    plot = figure.to_html(
        full_html=False, include_plotlyjs=True, div_id="plot", config={"displaylogo": False}
    )
    name = html.unescape(figure.layout.title.text.replace("<br>", " "))
    return _PAGE.format(title=html.escape(name or "Pareto plot"), plot=plot)


def _layout(options: PageOptions, selection: Selection) -> Spec:
    given = {"title": options.title, "xlabel": options.xlabel, "ylabel": options.ylabel}
    titles = []
    for (option, text), usual in zip(given.items(), selection.titles, strict=True):
        if text is not None and has_mathematics(text):
            raise DesignError(
                f"an interactive plot cannot set the mathematics in {option}."
                r" Accepted: plain text, with \$ for a dollar sign"
            )
        titles.append(_lines((usual if text is None else text.replace(r"\$", "$")).split("\n")))
    axis = {"tickformat": ",.7~g", "showline": True, "zeroline": False, "ticks": "outside"}
    axis |= {"automargin": True, "gridcolor": "#e8e8e8"}
    return {
        "template": "none",
        "title": {"text": titles[0]},
        "xaxis": axis | {"title": {"text": titles[1], "standoff": 8}},
        "yaxis": axis | {"title": {"text": titles[2], "standoff": 8}},
        "showlegend": True,
        "legend": {"tracegroupgap": 0},
        "hovermode": "closest",
        "hoverlabel": {"align": "left", "bgcolor": "white", "font": {"color": INK, "size": 12}},
        # That button would upload unpublished designs to Plotly's servers.
        "modebar": {"remove": ["sendChartToCloud", "select", "lasso"]},
    }


def _set_size(figure: Figure, inches: tuple[float, float] | None, note: str) -> None:
    """Size the figure, and put the note under its axes."""
    if inches and np.less(inches, _LEAST_INCHES).any():
        raise DesignError(
            "size {:g}x{:g} is too small for an interactive plot.".format(*inches)
            + " Accepted: {}x{} or more".format(*_LEAST_INCHES)
        )
    width, height = (round(side * _PIXELS_PER_INCH) for side in inches) if inches else (None, None)
    lines = textwrap.wrap(note, int(((width or _USUAL_WIDTH) - _LEFT) / _NOTE_CHARACTER))
    room = len(lines) * _NOTE_PITCH
    if lines:
        place = {"x": 0, "y": 0, "xanchor": "left", "yanchor": "top", "yshift": -_BELOW}
        figure.add_annotation(_annotation(lines, font={"size": _NOTE_TYPE}, align="left", **place))
    margin = {"l": _LEFT, "r": 20, "t": 60, "b": _BELOW + room + 8}
    figure.update_layout(width=width, height=height or _USUAL_HEIGHT + room, margin=margin)


def _lines(lines: Iterable[str]) -> str:
    return "<br>".join(map(plotly_text, lines))


def _annotation(lines: Iterable[str], **place: Any) -> Spec:
    return {"text": _lines(lines), "xref": "paper", "yref": "paper", "showarrow": False} | place


def _ticks(places: ArrayLike, values: Iterable[float]) -> Spec:
    texts = [f"{value + 0:,.7g}" for value in values]
    return {"tickvals": np.asarray(places).tolist(), "ticktext": texts}


def _sample(name: str, **look: Any) -> Spec:
    """An entry of the legend. A click on it hides the traces of its `legendgroup`."""
    return {"x": [None], "y": [None], "mode": "markers", "name": plotly_text(name)} | look


def _marker(style: Style, origin: str = "") -> Spec:
    fill = _FILLS.get(origin, "")
    # An open symbol is drawn in the marker's colour, and the dot of a filled one in the line's.
    line = {"color": "white", "width": 1.2 if fill else 0.5}
    if origin in WITHOUT_SOURCE:
        line = {"color": GREY, "width": 3}
    return {
        "symbol": _SYMBOLS[style.marker] + fill,
        "color": style.colour,
        "size": 11,
        "line": line,
    }


def _line(style: Style) -> Spec:
    dashes = "solid" if style.dashes == "-" else ",".join(f"{2 * n:g}px" for n in style.dashes[1])
    return {"color": style.colour, "width": 1.6 * style.weight, "dash": dashes, "shape": "hv"}


def _behind_marker(style: Style) -> Spec:
    return {"mode": "lines+markers", "line": _line(style)} if style.dashes else {}
