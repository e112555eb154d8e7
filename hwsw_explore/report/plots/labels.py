"""Labels that never overlap.

They are placed each time that the axes are drawn, since only then are the axes' size and limits
known. So they stay apart when a user resizes or zooms, and a label without room is left out.
"""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.text import Text
from numpy.typing import NDArray

from hwsw_explore.report.plots.figure import INK

Points = NDArray[np.float64]

# Lengths are in points.
_DISTANCES = (5, 10, 17, 26, 38, 54, 74)
_LEADER_FROM = 6
_MARKER_RADIUS = 3
_GAP = 1.5
#: A label keeps this far from other labelled points, and without a leader line from any other.
_CLEARANCE, _CLEARANCE_ALONE = 5, 8
#: Points that are nearer than this share a label, if theirs are the same.
_CLUSTER = 9
# A front has nothing below and to the left of it, so that side is tried first.
_ANGLES = np.radians([225, 200, 250, 180, 270, 45, 20, 70, 0, 90, 315, 135])
_COST_OF_HIDING_A_MARKER = 45
_COST_OF_CROSSING_A_LINE = 14
#: On a small page, a label that costs more is left out, unless it is needed.
_STRICT_COST = 19


class Label(NamedTuple):
    """Escaped text for a point. It is `needed` if nothing else says what the point is."""

    x: float
    y: float
    text: str
    needed: bool = False


class _Arranger(Artist):
    """An invisible artist that is drawn first, and positions the texts that come after it."""

    def __init__(self, axes: Axes) -> None:
        super().__init__()
        self.set_zorder(-100)
        self.set_in_layout(False)
        self._host = axes
        axes.add_artist(self)


class PointLabels(_Arranger):
    """Labels beside their points, the most important first. They avoid `markers` and `lines`.

    If `strict`, they stay near their points and hide nothing, and so fewer find room.
    """

    def __init__(
        self,
        axes: Axes,
        labels: Sequence[Label],
        markers: Points,
        lines: Sequence[Line2D],
        size: float,
        strict: bool,
    ) -> None:
        super().__init__(axes)
        self._labels, self._markers, self._lines, self._strict = labels, markers, lines, strict
        style: dict[str, Any] = {"ha": "center", "va": "center", "color": INK, "fontsize": size}
        self._texts = [
            axes.annotate(text, (x, y), (0, 0), textcoords="offset points", zorder=6, **style)
            for x, y, text, _ in labels
        ]
        self._leaders = [Line2D([], [], color=INK, linewidth=0.35, zorder=2.5) for _ in labels]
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
        if legend := axes.get_legend():
            boxes = np.array([legend.get_window_extent(renderer).extents]) / pixels
        labelled = np.reshape([text.xy for text in self._texts], (-1, 2))
        anchors = axes.transData.transform(labelled) / pixels
        said: list[tuple[str, Points]] = []
        for label, text, leader, anchor in zip(
            self._labels, self._texts, self._leaders, anchors, strict=True
        ):
            text.set_visible(False)
            leader.set_visible(False)
            alike = (at for words, at in said if words == label.text)
            repeats = any(np.hypot(*(at - anchor)) < _CLUSTER for at in alike)
            if repeats or not ((frame[0] <= anchor) & (anchor <= frame[1])).all():
                continue
            text.set_visible(True)
            half = _size(text, renderer) / pixels / 2
            options, ends, costs = _positions(anchor, half + _GAP)
            hidden = _covered(options, markers, _MARKER_RADIUS)
            costs += _COST_OF_HIDING_A_MARKER * hidden.clip(0, 3)
            costs += _COST_OF_CROSSING_A_LINE * (_covered(options, lines) > 0)
            free = (options[:, :2] >= frame[0]).all(1) & (options[:, 2:] <= frame[1]).all(1)
            free &= ~_overlap(options, boxes) & (_covered(options, leaders) == 0)
            led = np.hypot(*(ends - anchor).T) > _LEADER_FROM
            free &= _is_plain(options, led, anchor, anchors, markers)
            if self._strict:
                free &= led if label.needed else costs <= _STRICT_COST
            for best in np.flatnonzero(free)[np.argsort(costs[free], kind="stable")]:
                trail = np.linspace(anchor, ends[best], 30)
                if not _covered(boxes, trail[3:]).any():
                    boxes, leaders = np.vstack([boxes, options[best]]), np.vstack([leaders, trail])
                    text.xyann = tuple(options[best].reshape(2, 2).mean(0) - anchor)
                    leader.set_data(axes.transData.inverted().transform(trail[[0, -1]] * pixels).T)
                    leader.set_visible(bool(led[best]))
                    said.append((label.text, anchor))
                    break
            else:
                text.set_visible(False)


def _is_plain(
    boxes: Points, led: NDArray[np.bool_], anchor: Points, labelled: Points, markers: Points
) -> NDArray[np.bool_]:
    """For each box, whether a label there could not be taken for that of another point."""
    rivals, others = (
        each[np.hypot(*(each - anchor).T) > _MARKER_RADIUS] for each in (labelled, markers)
    )
    near = _covered(boxes, others, _CLEARANCE_ALONE)
    return np.asarray((_covered(boxes, rivals, _CLEARANCE) == 0) & (led | (near == 0)))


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
    """Texts inside bars or cells. Each box shows the first of its wordings that fits.

    Text may stand `upright` where it does not fit level. If the boxes are `alike`, as cells are,
    all show the same of their wordings, level, or none does.
    """

    def __init__(self, axes: Axes, size: float, upright: bool = True, alike: bool = False) -> None:
        super().__init__(axes)
        self._size, self._alike = size, alike
        self._rotations = (0, 90) if upright and not alike else (0,)
        self._boxes: list[tuple[Points, Text, Sequence[str]]] = []

    def add(
        self, x: float, y: float, width: float, height: float, texts: Sequence[str], colour: str
    ) -> None:
        """Label the box whose left edge is at `x` and whose middle is at `y`."""
        text = self._host.text(
            x + width / 2, y, texts[0], ha="center", va="center", fontsize=self._size, color=colour
        )
        text.set(in_layout=False, clip_on=True)
        corners = np.array([[x, y - height / 2], [x + width, y + height / 2]], dtype=float)
        self._boxes.append((corners, text, texts))

    def draw(self, renderer: RendererBase) -> None:
        for boxes in [self._boxes] if self._alike else [[box] for box in self._boxes]:
            choices = product(range(len(boxes[0][2])), self._rotations)
            shown = any(all(self._fits(box, *each, renderer) for box in boxes) for each in choices)
            for _, text, _ in boxes:
                text.set_visible(shown)

    def _fits(
        self, box: tuple[Points, Text, Sequence[str]], wording: int, turn: int, by: RendererBase
    ) -> bool:
        """Give the box's text this wording and rotation, and say whether it then fits."""
        corners, text, wordings = box
        text.set_text(wordings[wording])
        text.set_rotation(turn)
        text.set_visible(True)
        room = np.ptp(self._host.transData.transform(corners), axis=0)
        margin = np.array([_GAP, 0] if turn == 0 else [0, _GAP]) * self._host.figure.dpi / 72
        return bool((_size(text, by) + margin <= room).all())


def _size(text: Text, renderer: RendererBase) -> Points:
    return np.array(text.get_window_extent(renderer).size)
