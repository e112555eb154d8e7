"""Tables to plot, and reading a plot back from what matplotlib draws."""

from itertools import combinations
from unittest.mock import patch

import numpy as np
import pandas as pd
from matplotlib.text import Text

import hwsw_explore as hx


def made_up(count, **columns):
    """Designs that are all on the front."""
    digit = np.arange(1, count + 1)
    rows = {"digit": digit, "area": 1000 + 90 * digit, "time_us": 500 / digit}
    return hx.load(
        pd.DataFrame(rows | {"curve": "B-163", "target": "artix7", "status": "ok"} | columns)
    )


def grid(digits, **columns):
    """Designs with one to three multipliers, each at these digits."""
    digit, multipliers = (each.ravel() for each in np.meshgrid(digits, [1, 2, 3]))
    cycles = 900 + 160_000 // (digit * multipliers)
    figures = {
        "area": 3000 + (400 + 90 * digit) * multipliers,
        "time_us": cycles / 200,
        "cycles": cycles,
        "host_cycles": 300,
        "bus_cycles_total": 500,
        "area_source": "estimated",
        "clock_source": "estimated",
    }
    return made_up(len(digit), digit=digit, multipliers=multipliers, **figures | columns)


def three_origins(table):
    """The designs as estimated, as synthesised and as routed, each time smaller and slower."""
    smaller = table.assign(area_source="synthesised", area=table["area"] - 500)
    routed = smaller.assign(clock_source="routed", time_us=table["time_us"] * 1.5)
    return hx.load(table, smaller, routed)


def drawn_texts(figure):
    """Each text that a drawing of the figure puts on the canvas, with its box in pixels."""
    drawn, draw = {}, Text.draw

    def record(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            drawn[text] = Text.get_window_extent(text, renderer)

    with patch.object(Text, "draw", record):
        figure.canvas.draw()
    return drawn


def faults(figure):
    """The texts that leave the page, that overlap, or that are under 6 points."""
    drawn, page = drawn_texts(figure), figure.bbox
    found = [("small", text) for text in drawn if text.get_fontsize() < 6]
    found += [
        ("off the page", text)
        for text, box in drawn.items()
        if not all(page.contains(*corner) for corner in box.corners())
    ]
    pairs = combinations(drawn, 2)
    return found + [(one, other) for one, other in pairs if drawn[one].fully_overlaps(drawn[other])]


def labels(axes):
    """The texts at the points, or in the bars and cells."""
    axes.figure.canvas.draw()
    return [text for text in axes.texts if text.get_visible() and not text.get_in_layout()]


def note(axes):
    return " ".join(word for t in axes.texts if t.get_in_layout() for word in t.get_text().split())


def fronts(axes):
    steps = (line for line in axes.lines if line.get_drawstyle() == "steps-post")
    return [line.get_xydata().tolist() for line in steps]


def legend(axes):
    """The legend's samples, by their texts."""
    box = axes.get_legend()
    return dict(zip((text.get_text() for text in box.get_texts()), box.legend_handles, strict=True))
