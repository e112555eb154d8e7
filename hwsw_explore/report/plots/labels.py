"""Labels that never overlap.

They are placed each time that the axes are drawn, since only then are the axes' size and limits
known. So they stay apart when a user resizes or zooms, and a label without room is left out.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.text import Text
from numpy.typing import NDArray

from hwsw_explore.report.plots.figure import GREY, INK, SMALL

Points = NDArray[np.float64]

# Lengths are in points.
_DISTANCES = (5, 10, 17, 26, 38, 54, 74)
_LEADER_FROM = 6
_MARKER_RADIUS = 3
_GAP = 1.5
#: Nearer than this to another labelled point, a label would seem to be that one's.
_CLEARANCE = 6
# A front has nothing below and to the left of it, so that side is tried first.
_ANGLES = np.radians([225, 200, 250, 180, 270, 45, 20, 70, 0, 90, 315, 135])
_COST_OF_HIDING_A_MARKER = 45
_COST_OF_CROSSING_A_LINE = 14


class Label(NamedTuple):
    x: float
    y: float
    text: str


class _Arranger(Artist):
    """An invisible artist that is drawn first, and positions the texts that come after it."""

    def __init__(self, axes: Axes) -> None:
        super().__init__()
        self.set_zorder(-100)
        self.set_in_layout(False)
        self._host = axes
        axes.add_artist(self)


class PointLabels(_Arranger):
    """Labels beside their points, the most important first. They avoid `markers` and `lines`."""

    def __init__(
        self, axes: Axes, labels: Sequence[Label], markers: Points, lines: Sequence[Line2D]
    ) -> None:
        super().__init__(axes)
        self._markers, self._lines = markers, lines
        style: dict[str, Any] = {"ha": "center", "va": "center", "color": INK, "fontsize": SMALL}
        self._texts = [
            axes.annotate(text, (x, y), (0, 0), textcoords="offset points", zorder=6, **style)
            for x, y, text in labels
        ]
        self._leaders = [Line2D([], [], color=GREY, linewidth=0.5, zorder=2.5) for _ in labels]
        for text, leader in zip(self._texts, self._leaders, strict=True):
            text.set_in_layout(False)
            leader.set_in_layout(False)
            axes.add_artist(leader)

    def draw(self, renderer: RendererBase) -> None:
        axes = self._host
        pixels = axes.figure.dpi / 72
        frame = axes.bbox.get_points() / pixels
        markers = np.unique((axes.transData.transform(self._markers) / pixels).round(), axis=0)
        paths = (axes.transData.transform_path(line.get_path()) for line in self._lines)
        lines = np.vstack([np.empty((0, 2)), *(_along(path.vertices, pixels) for path in paths)])
        boxes, leaders = np.empty((0, 4)), np.empty((0, 2))
        labelled = np.reshape([text.xy for text in self._texts], (-1, 2))
        anchors = axes.transData.transform(labelled) / pixels
        for text, leader, anchor in zip(self._texts, self._leaders, anchors, strict=True):
            text.set_visible(False)
            leader.set_visible(False)
            if not ((frame[0] <= anchor) & (anchor <= frame[1])).all():
                continue
            text.set_visible(True)
            half = _size(text, renderer) / pixels / 2
            options, ends, costs = _positions(anchor, half + _GAP)
            hidden = _covered(options, markers, _MARKER_RADIUS)
            costs += _COST_OF_HIDING_A_MARKER * hidden.clip(0, 3)
            costs += _COST_OF_CROSSING_A_LINE * (_covered(options, lines) > 0)
            free = (options[:, :2] >= frame[0]).all(1) & (options[:, 2:] <= frame[1]).all(1)
            free &= ~_overlap(options, boxes) & (_covered(options, leaders) == 0)
            rivals = anchors[np.hypot(*(anchors - anchor).T) > _MARKER_RADIUS]
            free &= _covered(options, rivals, _CLEARANCE) == 0
            for best in np.flatnonzero(free)[np.argsort(costs[free], kind="stable")]:
                trail = np.linspace(anchor, ends[best], 30)
                if not _covered(boxes, trail[3:]).any():
                    boxes, leaders = np.vstack([boxes, options[best]]), np.vstack([leaders, trail])
                    text.xyann = tuple(options[best].reshape(2, 2).mean(0) - anchor)
                    leader.set_data(axes.transData.inverted().transform(trail[[0, -1]] * pixels).T)
                    leader.set_visible(bool(np.hypot(*(ends[best] - anchor)) > _LEADER_FROM))
                    break
            else:
                text.set_visible(False)


def _positions(anchor: Points, half: Points) -> tuple[Points, Points, Points]:
    """Candidate boxes for a point's label, the ends of their leader lines, and their costs."""
    directions = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_DISTANCES), 1))
    distances = np.repeat(_DISTANCES, len(_ANGLES))
    ends = anchor + directions * distances[:, None]
    centres = ends + (directions * 1.5).clip(-1, 1) * half
    costs = distances + np.tile(np.arange(len(_ANGLES)), len(_DISTANCES)) * 0.7
    return np.hstack([centres - half, centres + half]), ends, costs


def _covered(boxes: Points, points: Points, margin: float = 0) -> NDArray[np.int_]:
    """How many of the points each box covers."""
    inside = (points >= boxes[:, None, :2] - margin) & (points <= boxes[:, None, 2:] + margin)
    return np.asarray(inside.all(2).sum(1))


def _overlap(boxes: Points, others: Points) -> NDArray[np.bool_]:
    meet = (others[:, 2:] > boxes[:, None, :2]) & (others[:, :2] < boxes[:, None, 2:])
    return np.asarray((meet[..., 0] & meet[..., 1]).any(axis=1))


def _along(vertices: Any, pixels: float) -> Points:
    """Points along a line, closer together than a label is high."""
    corners = np.asarray(vertices) / pixels
    lengths = np.concatenate([[0], np.hypot(*np.diff(corners, axis=0).T).cumsum()])
    stops = np.linspace(0, lengths[-1], min(2000, 2 + int(lengths[-1] / 4)))
    return np.column_stack([np.interp(stops, lengths, each) for each in corners.T])


class BoxLabels(_Arranger):
    """Texts inside bars or cells. Each box shows the first of its wordings that fits."""

    def __init__(self, axes: Axes) -> None:
        super().__init__(axes)
        self._boxes: list[tuple[Points, Text, Sequence[str]]] = []

    def add(
        self, x: float, y: float, width: float, height: float, texts: Sequence[str], colour: str
    ) -> None:
        """Label the box whose left edge is at `x` and whose middle is at `y`."""
        text = self._host.text(
            x + width / 2, y, texts[0], ha="center", va="center", fontsize=SMALL, color=colour
        )
        text.set(in_layout=False, clip_on=True)
        corners = np.array([[x, y - height / 2], [x + width, y + height / 2]], dtype=float)
        self._boxes.append((corners, text, texts))

    def draw(self, renderer: RendererBase) -> None:
        for corners, text, wordings in self._boxes:
            room = np.ptp(self._host.transData.transform(corners), axis=0) - 1
            sizes = _sizes(text, wordings, renderer)
            text.set_visible(any((size <= room).all() for size in sizes))


def _sizes(text: Text, wordings: Sequence[str], renderer: RendererBase) -> Iterator[Points]:
    """The text's size with each wording, level and then upright. It keeps the last one tried."""
    for wording in wordings:
        for rotation in (0, 90):
            text.set(text=wording, rotation=rotation, visible=True)
            yield _size(text, renderer)


def _size(text: Text, renderer: RendererBase) -> Points:
    return np.array(text.get_window_extent(renderer).size)
