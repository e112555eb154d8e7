"""A legend in an empty corner of the axes, beside them, or under them. Lengths are in points."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox, ScaledTranslation

from hwsw_explore.report.plots.room import size_of
from hwsw_explore.report.plots.typeset import text_width

#: A sample of a line, a marker or a colour, and what it stands for.
Entry = tuple[Artist, str]

# These are multiples of the size of the type.
_LINE_SAMPLE, _OTHER_SAMPLE, _SAMPLE_GAP, _COLUMN_GAP, _BORDER = 2.6, 1.2, 0.5, 1.0, 0.3
#: The corners, as fractions of the axes.
_CORNERS: dict[Any, tuple[int, int]] = {
    "upper right": (1, 1),
    "lower right": (1, 0),
    "upper left": (0, 1),
    "lower left": (0, 0),
}
_CLEARANCE = 4
_MOST_OF_THE_AXES = 0.4


@dataclass(frozen=True)
class LegendBox:
    """The contents of a legend, with its text escaped, and the ways to put it on some axes."""

    axes: Axes
    entries: Sequence[Entry]
    title: str | None
    size: float

    def put_inside(self) -> bool:
        """Put it in a corner where it hides nothing, if there is one."""
        frame, pixels = self.axes.bbox, self.axes.figure.dpi / 72
        for columns in (1, 2):
            legend = self.build(
                columns, frameon=True, borderaxespad=_BORDER, edgecolor="#CCCCCC", framealpha=1
            )
            legend.get_frame().set_linewidth(0.5)
            size = size_of(legend.get_window_extent()) + _BORDER * self.size * pixels
            if (size > size_of(frame)).any() or size.prod() > _MOST_OF_THE_AXES * size_of(
                frame
            ).prod():
                continue
            for name, corner in _CORNERS.items():
                low = frame.p0 + corner * (size_of(frame) - size)
                if not _hides_data(self.axes, Bbox([low, low + size]).padded(_CLEARANCE * pixels)):
                    legend.set_loc(name)
                    return True
        legend.remove()
        return False

    def columns_within(self, width: float) -> int:
        """The fewest columns that make it as low as it can be within `width`."""
        texts = np.array([text_width(text, self.size) for _, text in self.entries])
        extra = (self._sample() + _SAMPLE_GAP + _COLUMN_GAP) * self.size
        room = width + (_COLUMN_GAP - 2 * _BORDER) * self.size
        fitting = [
            columns
            for columns in range(1, len(texts) + 1)
            if sum(part.max() + extra for part in np.array_split(texts, columns)) <= room
        ]
        return min(fitting or [1], key=lambda columns: -(-len(texts) // columns))

    def measure(self, columns: int) -> tuple[float, float]:
        legend = self.build(columns)
        width, height = size_of(legend.get_window_extent()) * 72 / self.axes.figure.dpi
        legend.remove()
        return width, height

    def put_at(self, columns: int, corner: tuple[int, int], right: float, up: float) -> Legend:
        """Put its upper left corner at some distance from a corner of the axes."""
        shift = ScaledTranslation(right / 72, up / 72, self.axes.figure.dpi_scale_trans)
        place: dict[str, Any] = {
            "bbox_to_anchor": corner,
            "bbox_transform": self.axes.transAxes + shift,
        }
        return self.build(columns, borderaxespad=0, **place)

    def build(self, columns: int, frameon: bool = False, **options: Any) -> Legend:
        handles, texts = zip(*self.entries, strict=True)
        return self.axes.legend(
            handles,
            texts,
            title=self.title,
            loc="upper left",
            ncols=columns,
            frameon=frameon,
            fancybox=False,
            fontsize=self.size,
            title_fontsize=self.size,
            alignment="left",
            handlelength=self._sample(),
            handletextpad=_SAMPLE_GAP,
            columnspacing=_COLUMN_GAP,
            borderpad=_BORDER,
            labelspacing=0.25,
            **options,
        )

    def _sample(self) -> float:
        lines = (each for each, _ in self.entries if isinstance(each, Line2D))
        # It takes some length to show dashes, or the weight of a line behind a marker.
        detailed = any(
            line.get_linestyle() != "-" or line.get_marker() not in ("", "None")
            for line in lines
            if line.get_linestyle() != "None"
        )
        return _LINE_SAMPLE if detailed else _OTHER_SAMPLE


def _hides_data(axes: Axes, box: Bbox) -> bool:
    for line in axes.lines:
        path = line.get_transform().transform_path(line.get_path())
        joined = line.get_linestyle() != "None" and len(path) > 1
        if box.count_contains(path.vertices) or (joined and path.intersects_bbox(box, False)):
            return True
    marks = (each.get_offset_transform().transform(each.get_offsets()) for each in axes.collections)
    solids = (each for each in (*axes.patches, *axes.texts) if each.get_in_layout())
    return any(map(box.count_contains, marks)) or any(
        box.overlaps(each.get_window_extent()) for each in solids
    )
