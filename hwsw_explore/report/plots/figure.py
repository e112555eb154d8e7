"""The colours of plots, and creating and saving their figures."""

import sys
from io import BytesIO
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from hwsw_explore.ir.graph import Kind

#: Okabe and Ito's palette, which is safe for the colour-blind.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000")
BLUE, ORANGE, GREEN, RED, PINK, SKY, BLACK = COLOURS
GREY, INK = "#999999", "#333333"
#: Those that can meet in one design differ in lightness too, so that they stay apart in grey.
#: Short operations are dark.
OPERATION_COLOURS = {
    Kind.MUL: "#A6D5F2",
    Kind.MAC: BLUE,
    Kind.SQR: ORANGE,
    Kind.ADD: "#00402F",
    Kind.SUB: "#1FAE85",
    Kind.REDUCE: "#EDEDED",
    Kind.SCALE: "#D68AB5",
    Kind.INV: RED,
    Kind.DIV: "#F9F3B0",
}
# No block has both integers and field elements, so they can share colours.
OPERATION_COLOURS |= {
    kind: OPERATION_COLOURS[like]
    for kind, like in (
        (Kind.ORDER_MUL, Kind.MUL),
        (Kind.ORDER_MAC, Kind.MAC),
        (Kind.ORDER_INV, Kind.INV),
        (Kind.XOR, Kind.ADD),
        (Kind.IS_ZERO, Kind.SUB),
        (Kind.SCALAR, Kind.REDUCE),
    )
}

#: What would otherwise differ from run to run is left out.
_METADATA: dict[str, dict[str, Any]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
FILE_KINDS = tuple(_METADATA)
SCREEN_DPI, PRINT_DPI = 150, 300
#: Publishers refuse the Type 3 fonts that are matplotlib's default.
_TRUETYPE: dict[Any, Any] = {"pdf.fonttype": 42, "ps.fonttype": 42}
#: Whatever the user's settings, a file has the figure's size and carries its own glyphs.
_FILE_SETTINGS: dict[Any, Any] = _TRUETYPE | {
    "pdf.use14corefonts": False,
    "savefig.bbox": "standard",
    "svg.fonttype": "path",
    "svg.hashsalt": "hwsw",
    "text.hinting": "no_hinting",  # so that text is as wide in a PNG as in a PDF
}


class TrueTypeFigure(Figure):
    """A figure that embeds TrueType fonts also when the user saves it."""

    def savefig(self, fname: Any, **options: Any) -> None:
        from matplotlib.backends.backend_pdf import PdfPages  # slow to import

        # A file of several pages embeds its fonts as it closes, by the settings of that moment.
        with rc_context({} if isinstance(fname, PdfPages) else _TRUETYPE):
            super().savefig(fname, **options)


def new_axes(width: float, height: float) -> Axes:
    """Axes outside pyplot: they need no display, and nothing keeps them alive."""
    figure = TrueTypeFigure(figsize=(width, height), layout="constrained")
    FigureCanvasAgg(figure)
    return figure.subplots()


def shown_axes(width: float, height: float) -> Axes:
    """New axes. In a notebook they appear under the cell, as pyplot's own do."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    if getattr(shell, "kernel", None) is None:
        return new_axes(width, height)
    from matplotlib import pyplot

    size = (width, height)
    return pyplot.figure(figsize=size, layout="constrained", FigureClass=TrueTypeFigure).subplots()


def root_figure(axes: Axes) -> Figure:
    figure = axes.get_figure(root=True)
    assert figure is not None
    return figure


def figure_bytes(axes: Axes, kind: str, dpi: int = SCREEN_DPI) -> bytes:
    buffer = BytesIO()
    with rc_context(_FILE_SETTINGS):
        root_figure(axes).savefig(buffer, format=kind, dpi=dpi, metadata=_METADATA[kind])
    return buffer.getvalue()


def ink_on(colour: Any) -> str:
    """Black or white, whichever can be read on this colour."""
    red, green, blue = to_rgb(colour)
    return "black" if 0.3 * red + 0.59 * green + 0.11 * blue > 0.5 else "white"
