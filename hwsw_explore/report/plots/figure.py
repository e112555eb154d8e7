"""Creating figures, giving them their common style, and saving them."""

import sys
from collections.abc import Callable, Sequence
from io import BytesIO
from textwrap import fill
from typing import Any

from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from hwsw_explore.ir.graph import Kind

#: Okabe and Ito's palette, which is safe for the colour-blind.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000")
BLUE, ORANGE, GREEN, RED, PINK, SKY, BLACK = COLOURS
GREY, INK = "#999999", "#333333"
OPERATION_COLOURS = {
    Kind.MUL: BLUE,
    Kind.MAC: SKY,
    Kind.SQR: ORANGE,
    Kind.ADD: GREEN,
    Kind.INV: RED,
    Kind.DIV: PINK,
}
SMALL = 7.5
SIZE = (8.0, 5.0)

#: Gives the axes to draw on, when told the width and height in inches that the plot would like.
Canvas = Callable[[float, float], Axes]

#: What would otherwise differ from run to run is left out.
_METADATA: dict[str, dict[str, Any]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
FILE_KINDS = tuple(_METADATA)
_DPI = 150
_NOTE_CHARACTERS_PER_INCH = 16


def new_axes(width: float, height: float) -> Axes:
    """Axes outside pyplot: they need no display, and nothing keeps them alive."""
    figure = Figure(figsize=(width, height), layout="constrained")
    FigureCanvasAgg(figure)
    return figure.subplots()


def shown_axes(width: float, height: float) -> Axes:
    """New axes. In a notebook they appear under the cell, as pyplot's own do."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    if getattr(shell, "kernel", None) is None:
        return new_axes(width, height)
    from matplotlib import pyplot

    return pyplot.figure(figsize=(width, height), layout="constrained").subplots()


def figure_bytes(axes: Axes, kind: str) -> bytes:
    figure, buffer = axes.get_figure(root=True), BytesIO()
    assert figure is not None
    # Publishers refuse the Type 3 fonts that are matplotlib's default.
    with rc_context({"svg.hashsalt": "hwsw", "pdf.fonttype": 42}):
        figure.savefig(buffer, format=kind, dpi=_DPI, metadata=_METADATA[kind])
    return buffer.getvalue()


def set_title(axes: Axes, text: str) -> None:
    axes.set_title(text, loc="left", fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)


def add_legend(axes: Axes, entries: Sequence[tuple[Artist, str]], title: str | None = None) -> None:
    """Put a legend beside the axes, where it hides nothing."""
    if entries:
        handles, texts = zip(*entries, strict=True)
        axes.legend(
            handles,
            texts,
            title=title,
            loc="upper left",
            bbox_to_anchor=(1, 1),
            ncols=1 + (len(entries) - 1) // 22,
            frameon=False,
            fontsize=8,
            title_fontsize=8,
            alignment="left",
        )


def add_note(axes: Axes, sentences: Sequence[str]) -> None:
    """Put small print under the x axis. It stays with the plot wherever that is pasted."""
    if not sentences:
        return
    inches = axes.bbox.width / axes.figure.dpi
    axes.annotate(
        fill(" ".join(sentences), max(30, int(inches * _NOTE_CHARACTERS_PER_INCH))),
        xy=(0, 0),
        xycoords=("axes fraction", axes.xaxis.label),
        xytext=(0, -5),
        textcoords="offset points",
        va="top",
        fontsize=SMALL,
        color=INK,
    )


def say_empty(axes: Axes, reason: str) -> None:
    axes.text(0.5, 0.5, reason, transform=axes.transAxes, ha="center", va="center", color=INK)
    axes.set(xticks=[], yticks=[])


def ink_on(colour: Any) -> str:
    """Black or white, whichever can be read on this colour."""
    red, green, blue = to_rgb(colour)
    return "black" if 0.3 * red + 0.59 * green + 0.11 * blue > 0.5 else "white"
