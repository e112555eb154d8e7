"""The part of a figure that belongs to some axes, and whether their text fits there.

Boxes and lengths are in points.
"""

from collections.abc import Iterable
from itertools import combinations
from typing import Any, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.gridspec import SubplotSpec
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from hwsw_explore.report.plots.figure import root_figure

#: The blank border, as matplotlib's constrained layout leaves it.
PAD = 3
#: That of `tight_layout`, as a multiple of the usual size of type.
TIGHT_PAD = 1.08
#: How much larger than free-standing axes their room is.
_SURROUND = 1.3


def size_of(box: Bbox) -> NDArray[np.float64]:
    return np.array(box.size)


def in_points(axes: Axes, box: Bbox) -> Bbox:
    return Bbox(box.get_points() * 72 / axes.figure.dpi)


def frame_of(axes: Axes) -> Bbox:
    return in_points(axes, Bbox(axes.bbox.get_points()))


def room_of(axes: Axes) -> Bbox:
    """The axes' cell in their figure's grid, or else their surroundings."""
    figure, frame = in_points(axes, Bbox(axes.figure.bbox.get_points())), frame_of(axes)
    spec = axes.get_subplotspec()
    if spec is not None and spec is spec.get_topmost_subplotspec():
        grid = spec.get_gridspec()
        across, down = (
            np.append(0, np.cumsum(ratios)) / np.asarray(ratios).sum()
            for ratios in (grid.get_width_ratios() or [1], grid.get_height_ratios() or [1])
        )
        low = (across[spec.colspan.start], 1 - down[spec.rowspan.stop])
        high = (across[spec.colspan.stop], 1 - down[spec.rowspan.start])
        cell = Bbox(figure.p0 + np.array([low, high]) * figure.size)
        if cell.contains(*(frame.p0 + size_of(frame) / 2)):
            return cell
    return Bbox.intersection(frame.expanded(_SURROUND, _SURROUND), figure) or frame


def limit_of(axes: Axes) -> Bbox:
    """How far the axes may grow. Where the user has placed them, they only shrink."""
    return room_of(axes) if is_constrained(axes) else frame_of(axes)


def is_constrained(axes: Axes) -> bool:
    return isinstance(root_figure(axes).get_layout_engine(), ConstrainedLayoutEngine)


def margins_of(axes: Axes) -> Bbox:
    """How far the ticks and titles reach beyond each side: negative to the left and below."""
    tight = axes.get_tightbbox(for_layout_only=True)
    assert tight is not None
    return Bbox(in_points(axes, tight).get_points() - frame_of(axes).get_points())


def move(axes: Axes, frame: Bbox) -> None:
    pixels = Bbox(frame.get_points() * axes.figure.dpi / 72)
    in_layout = axes.get_in_layout()
    axes.set_position(pixels.transformed(axes.figure.transSubfigure.inverted()))
    axes.set_in_layout(in_layout)  # or a layout engine would pass over them from now on


class _Inset:
    """A locator that keeps axes as far inside their slot of the grid as they are now.

    `tight_layout` measures how far text reaches beyond the slot, moves the slot by that much, and
    lets the axes fill it. Axes that had shrunk for their text would then push it off the page.
    """

    def __init__(self, axes: Axes) -> None:
        self.get_subplotspec = axes.get_subplotspec  # `tight_layout` asks a locator for this
        self._placed = axes.get_position(original=True)
        self._inset = self._in_points(axes, self._placed) - self._in_points(axes, self._slot(axes))

    def __call__(self, axes: Any, renderer: object) -> Bbox:
        slot = self._slot(axes)
        position: Bbox = axes.get_position(original=True)
        # Any other position is one that the user or a constrained layout has chosen.
        if any(np.allclose(position.extents, each.extents) for each in (slot, self._placed)):
            move(axes, Bbox(self._in_points(axes, slot) + self._inset))  # twins move with them
            self._placed = position = axes.get_position(original=True)
        return position

    @staticmethod
    def _slot(axes: Axes) -> Bbox:
        return cast(SubplotSpec, axes.get_subplotspec()).get_position(root_figure(axes))

    @staticmethod
    def _in_points(axes: Axes, position: Bbox) -> NDArray[np.float64]:
        return in_points(axes, position.transformed(axes.figure.transSubfigure)).get_points()


def keep_inset(axes: Axes) -> None:
    """Let the room that the axes have made for their text outlast a change of the user's grid."""
    in_grid = axes.get_subplotspec() is not None and not is_constrained(axes)
    if in_grid and isinstance(axes.get_axes_locator(), _Inset | None):
        axes.set_axes_locator(_Inset(axes))


def overlap(artists: Iterable[Artist]) -> bool:
    boxes = [each.get_window_extent() for each in artists]
    return any(one.fully_overlaps(other) for one, other in combinations(boxes, 2))


def fixed_texts(axes: Axes) -> list[Artist]:
    """The legend, and the text that does not find its own place at each drawing."""
    texts = [each for each in axes.get_children() if isinstance(each, Text)]
    for each in (axes, *axes.child_axes):
        for axis in (each.xaxis, each.yaxis):
            texts += [axis.label, *axis.get_ticklabels()]
    shown = [text for text in texts if text.get_visible() and text.get_in_layout()]
    return [*filter(Text.get_text, shown), *filter(None, [axes.get_legend()])]


def is_within(axes: Axes, artists: Iterable[Artist], room: Bbox) -> bool:
    corners = (in_points(axes, each.get_window_extent()).get_points() for each in artists)
    return all(room.contains(*low) and room.contains(*high) for low, high in corners)
