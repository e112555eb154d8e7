"""A plot's page: its titles, legend and notes, fitted around the axes. Lengths are in points."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from warnings import warn

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from hwsw_explore.errors import DesignError
from hwsw_explore.files.markup import plot_text
from hwsw_explore.report.plots import room
from hwsw_explore.report.plots.captions import Note, cut, cut_apart
from hwsw_explore.report.plots.figure import INK, new_axes, root_figure
from hwsw_explore.report.plots.legend import Entry, LegendBox
from hwsw_explore.report.plots.typeset import PRINT_TYPE, SCREEN_TYPE, text_width, wrap

USUAL_SIZE = (8.0, 5.0)
#: From this width and height on, a given page has the larger type and the full notes.
_ROOMY = (7.5 * 72, 4 * 72)
#: The axes have at least these shares of the page's width and of its height.
_LEAST_SHARES = (0.33, 0.42)
_GAP = 2
#: The distance between lines of text, as a multiple of its size.
LEADING = 1.25
_GROWTH, _GROWTH_STEPS = 1.2, 8


@dataclass(frozen=True)
class PageOptions:
    """What the user has said of the page. The titles may have mathematics, already checked.

    Attributes:
        size: The width and height in inches. Without it and `ax`, the page is as large as needed.
        create: Makes axes on a new figure of a width and a height.
    """

    size: tuple[float, float] | None = None
    ax: Axes | None = None
    title: str | None = None
    xlabel: str | None = None
    ylabel: str | None = None
    create: Callable[[float, float], Axes] = new_axes


class Page:
    """Axes to draw on, and the text around them. It takes plain text, and escapes it.

    Attributes:
        compact: Whether the page is as small as one in a paper.
        least: The smallest width and height of the axes at which their contents can be read.
        advice: What else than a larger page would make the plot fit.
    """

    def __init__(self, options: PageOptions, wanted: tuple[float, float] = USUAL_SIZE) -> None:
        self._options = options
        self._fixed = options.size is not None or options.ax is not None
        self.axes = options.ax or options.create(*options.size or wanted)
        self._room, self._limit = room.room_of(self.axes), room.limit_of(self.axes)
        self.compact = self._fixed and bool((room.size_of(self._room) < _ROOMY).any())
        self.type = PRINT_TYPE if self.compact else SCREEN_TYPE
        self.least, self.advice = (0.0, 0.0), ""
        self._titles = ["", "", ""]
        self._legend: LegendBox | None = None
        self._legend_inside = False
        self._notes: list[Note] = []
        self._note: Text | None = None
        self._bar_title: tuple[Axes, str] | None = None
        self._margins = Bbox([[0, 0], [0, 0]])
        self.axes.spines[["top", "right"]].set_visible(False)
        self.style_ticks(self.axes)

    @property
    def width(self) -> float:
        """That of a line of text. It leaves the wider border that `tight_layout` may yet need."""
        tight = max(room.PAD, room.TIGHT_PAD * rcParams["font.size"])
        return float(self._room.width - 2 * (room.PAD if room.is_constrained(self.axes) else tight))

    def style_ticks(self, axes: Axes) -> None:
        axes.tick_params(labelsize=self.type.tick)
        if self.compact:
            axes.tick_params(length=2.5, width=0.6, pad=2)
            axes.spines[:].set_linewidth(0.6)
            axes.xaxis.labelpad = axes.yaxis.labelpad = 2

    def add_grid(self) -> None:
        self.axes.grid(alpha=0.25, linewidth=0.4 if self.compact else 0.6)
        self.axes.set_axisbelow(True)

    def set_titles(self, title: str, x: str = "", y: str = "") -> None:
        """Give the plot and its axes these titles, unless the user has given others."""
        given = (self._options.title, self._options.xlabel, self._options.ylabel)
        usual = ("\n".join(map(plot_text, text.split("\n"))) for text in (title, x, y))
        self._titles = [
            own if text is None else text for text, own in zip(given, usual, strict=True)
        ]

    def set_bar_title(self, bar: Axes, title: str) -> None:
        self._bar_title = (bar, plot_text(title))

    def set_legend(self, entries: Sequence[Entry], title: str = "", inside: bool = False) -> None:
        """Explain the marks. With `inside`, an empty corner of the axes may be used."""
        names = cut_apart([text for _, text in entries], 32 if self.compact else 48)
        size, width = self.type.legend, self.width - 4 * self.type.legend
        texts = [wrap(plot_text(text), width, size) for text in (cut(title, 96), *names)]
        named = [(sample, text) for (sample, _), text in zip(entries, texts[1:], strict=True)]
        self._legend = LegendBox(self.axes, named, texts[0] or None, size) if entries else None
        self._legend_inside = inside

    def add_notes(self, notes: Iterable[Note]) -> None:
        """Put small print under the plot. It stays with it wherever that is pasted."""
        self._notes += notes

    def say_empty(self, reason: str) -> None:
        text = wrap(plot_text(reason), 0.7 * self.width, self.type.tick)
        place = {"transform": self.axes.transAxes, "ha": "center", "va": "center"}
        self.axes.text(0.5, 0.5, text, place, color=INK, fontsize=self.type.tick)
        self.axes.set(xticks=[], yticks=[])

    def rows_that_fit(self, wanted: int, pitch: float, note: Note | None = None) -> int:
        """How many rows fit beside the text so far, and beside `note` if that is not all."""
        if not self._fixed:
            return wanted
        below = 0.0
        if self._legend:
            below = self._legend.measure(self._legend.columns_within(self.width))[1] + _GAP
        self._fit(0, below + self._height_of(self._note_text()))
        height = room.frame_of(self.axes).height
        if wanted * pitch > height and note:
            height -= self._height_of(self._note_text(note)) - self._height_of(self._note_text())
        return max(1, min(wanted, int(height / pitch)))

    def finish(self) -> Axes:
        """Lay the page out. If its size is free, it grows until everything fits."""
        fits = self._arrange()
        for _ in range(0 if self._fixed else _GROWTH_STEPS):
            if fits:
                break
            figure = root_figure(self.axes)
            figure.set_size_inches(*figure.get_size_inches() * _GROWTH)
            self._room = self._limit = room.room_of(self.axes)
            fits = self._arrange()
        if not fits:
            self._refuse()
        room.keep_inset(self.axes)
        return self.axes

    def _refuse(self) -> None:
        """Say that the plot does not fit. Axes that the user gave may still be rearranged."""
        size, accepted = room.size_of(self._room) / 72, "a larger size"
        lack = (np.array(self.least) - room.size_of(room.frame_of(self.axes))).clip(0) / 72
        if lack.any():
            accepted = "a size of about {:.1f}x{:.1f}".format(*size + lack + 0.1 * (lack > 0))
        message = "the plot's text does not fit on {:.3g}x{:.3g} inches.".format(*size)
        message += f" Accepted: {accepted}" + f", or {self.advice}" * bool(self.advice)
        if self._options.ax is None:
            root_figure(self.axes).clear()  # or a notebook would show it under the error
            raise DesignError(message)
        warn(message, stacklevel=4)

    def _arrange(self) -> bool:
        axes, text = self.axes, self._note_text()
        for earlier in filter(None, (axes.get_legend() if self._legend else None, self._note)):
            earlier.remove()
        self._note = None
        below = self._height_of(text)
        self._fit(0, below)
        if room.overlap(axes.get_xticklabels()):
            axes.tick_params("x", labelrotation=90)
            self._fit(0, below)
        under = self._put_legend(self._legend, below) if self._legend else 0
        if text:
            self._note = axes.annotate(
                text,
                xy=(0, 0),
                xycoords=("axes fraction", axes.xaxis.label),
                xytext=(self._left_edge(), -under - _GAP * bool(axes.get_xlabel())),
                textcoords="offset points",
                va="top",
                fontsize=self.type.small,
                linespacing=1.1,
                color=INK,
                annotation_clip=False,
            )
        texts = room.fixed_texts(axes)
        least = np.maximum(_LEAST_SHARES * room.size_of(self._room), self.least)
        large = bool((room.size_of(room.frame_of(axes)) >= least).all())
        return large and room.is_within(axes, texts, self._room) and not room.overlap(texts)

    def _put_legend(self, legend: LegendBox, below: float) -> float:
        """Put the legend where it leaves the axes largest. Returns the height it takes below."""
        if self._legend_inside and legend.put_inside():
            return 0
        frame = room.frame_of(self.axes)
        across = legend.columns_within(self.width)
        under = legend.measure(across)[1] + _GAP
        width, height = legend.measure(1)
        if (columns := ceil(height / frame.height)) > 1:
            width, height = legend.measure(columns)
        # On a large page it is easier to read beside the axes, even if it costs more there.
        cost_below = under / frame.height * (1 if self.compact else 3)
        if height <= frame.height and (width + _GAP) / frame.width < cost_below:
            self._fit(width + _GAP, below)
            legend.put_at(columns, (1, 1), self._margins.x1 + _GAP, 0)
            return 0
        self._fit(0, below + under)
        legend.put_at(across, (0, 0), self._left_edge(), self._margins.y0 - _GAP)
        return under

    def _left_edge(self) -> float:
        """Where text under the axes starts, as a distance from their own left edge."""
        return float(self._room.x0 + room.PAD - room.frame_of(self.axes).x0)

    def _fit(self, beside: float, below: float) -> None:
        """Make the axes as large as their ticks, their titles and this much other text allow."""
        free = self._room.padded(-room.PAD).get_points() + np.array([[0, below], [-beside, 0]])
        # The titles are wrapped to the axes, whose size depends on the titles.
        for _ in range(4):
            before = room.frame_of(self.axes)
            self._wrap_titles(before)
            self._margins = room.margins_of(self.axes)
            low, high = free - self._margins.get_points()
            low, high = np.maximum(low, self._limit.p0), np.minimum(high, self._limit.p1)
            after = Bbox([low, np.maximum(high, low + room.size_of(self._room) / 5)])
            if np.allclose(after.get_points(), before.get_points(), rtol=0, atol=0.3):
                break
            room.move(self.axes, after)

    def _wrap_titles(self, frame: Bbox) -> None:
        size, (title, x, y) = self.type.title, self._titles
        title, centred = wrap(title, self.width, size), self._options.title is not None
        # A title that is wider than the axes reaches over their ticks.
        half = text_width(title, size) / 2
        edges = np.array([self._room.x0 + room.PAD + half, self._room.x1 - room.PAD - half])
        middle = np.clip(frame.width / 2 if centred else half, *edges - frame.x0)
        self.axes.set_title(
            title,
            loc="center" if centred else "left",
            x=(middle if centred else middle - half) / frame.width,
            fontsize=size,
            pad=4 if self.compact else 6,
        )
        self.axes.set_xlabel(wrap(x, frame.width, size), fontsize=size)
        self.axes.set_ylabel(wrap(y, frame.height, size), fontsize=size)
        if self._bar_title:
            bar, text = self._bar_title
            bar.set_ylabel(wrap(text, frame.height, size), fontsize=size)

    def _note_text(self, *more: Note) -> str:
        sentences = (
            note.brief if self.compact and note.brief is not None else note.text
            for note in (*self._notes, *more)
        )
        text = plot_text(" ".join(filter(None, sentences)))
        return wrap(text, self.width - _GAP, self.type.small)

    def _height_of(self, note: str) -> float:
        return (note.count("\n") + 1) * self.type.small * LEADING + _GAP if note else 0
