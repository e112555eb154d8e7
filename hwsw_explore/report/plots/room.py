"""The part of a figure that belongs to some axes, and whether their text fits there.

Boxes and lengths are in points.
"""

from collections.abc import Iterable
from itertools import combinations

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from hwsw_explore.report.plots.figure import root_figure

#: The blank border, as matplotlib's constrained layout leaves it.
PAD = 3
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
            np.append(0, np.cumsum(ratios)) / np.sum(ratios)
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
    return room_of(axes) if root_figure(axes).get_layout_engine() else frame_of(axes)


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
