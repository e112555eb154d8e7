"""Plots fit to print, measured from what is drawn and from the files."""

import re
from io import BytesIO
from itertools import combinations, zip_longest
from pathlib import Path

import matplotlib
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image, ImageOps

import hwsw_explore as hx
from hwsw_explore.report.plots.figure import OPERATION_COLOURS
from tests.support.cli import hwsw
from tests.support.plots import drawn_texts, faults, grid, made_up, note, three_origins

COLUMN, WIDE = (3.4, 2.6), (7, 2.3)
REPRODUCTION = Path(__file__).parents[3] / "results/reproduction.csv"
MATHS = {"title": r"Ladder over $\mathbb{F}_{2^{163}}$", "ylabel": r"$t_{kP}$ in $\mu$s"}
LONG = [f"curves/of/my/own/with/a/long/path/{name}.toml" for name in ("first", "second", "third")]
#: A source and the options. The first of each kind is named after it.
PLOTS = {
    "pareto": ("old", {}),
    "pareto by two": ("few", {"by": "multipliers,digit", "where": "digit < 10", **MATHS}),
    "pareto by origin": ("mixed", {"by": "multipliers"}),
    "pareto long names": ("long", {"y": "area^2*time_us"}),
    "published": ("asic", {"published": True}),
    "colour bar": ("many", {"by": "digit"}),
    "lines": ("old", {"x": "digit", "y": "cycles"}),
    "lines over words": ("long", {"x": "curve"}),
    "lines by origin": ("mixed", {"x": "digit", "y": "area*time_us"}),
    "heatmap": ("few", {"kind": "heatmap", "by": "cycles"}),
    "heatmap of many": ("many", {"kind": "heatmap", "where": "area != 3940"}),
    "time": ("old", {"kind": "time"}),
    "time of many": ("many", {"kind": "time", "where": "digit <= 20"}),
    "errors": ("reproduction", {}),
    "scatter": ("reproduction", {"kind": "scatter"}),
    "schedule": ("result", {}),
    "schedule with ports": ("ram", {}),
    "dataflow": ("result", {"kind": "dataflow"}),
    "dataflow of a doubling": ("ram", {"kind": "dataflow"}),
    "area": ("result", {"kind": "area"}),
    "cycles": ("ram", {"kind": "time"}),
}


@pytest.fixture(scope="module")
def sources(sample, result):
    ram = {"storage": "ram", "partition": "group", "host": "avr", "method": "naf"}
    return {
        "old": hx.load(sample),
        "few": grid([4, 8, 16, 41]),
        "many": grid(range(1, 61)),
        "mixed": three_origins(grid([4, 16, 41])),
        "long": made_up(9, curve=LONG * 3),
        "asic": grid([4, 16, 41], target="asic"),
        "reproduction": hx.load(REPRODUCTION),
        "result": result,
        "ram": hx.evaluate(curve="sect113r1", scalar_bits=4, **ram),
    }


@pytest.mark.parametrize(
    ("name", "size"),
    [(name, COLUMN) for name in PLOTS] + [(name, WIDE) for name in PLOTS if name.count(" ") < 1],
)
def test_all_text_is_on_the_page_and_apart(sources, name, size):
    source, options = PLOTS[name]
    axes = hx.plot(sources[source], size=size, **options)
    assert faults(axes.figure) == []
    assert tuple(axes.figure.get_size_inches()) == size
    assert axes.get_position().height > 0.42
    assert axes.get_position().width > (0.33 if name == "time" else 0.55)


def test_the_measure_finds_faults():
    figure = FigureCanvasAgg(Figure(figsize=COLUMN)).figure
    one, other, _ = (figure.text(x, 0.5, "words") for x in (0.1, 0.15, 0.6))
    far, small = figure.text(0.95, 0.1, "words"), figure.text(0.1, 0.1, "words", size=5)
    assert faults(figure) == [("small", small), ("off the page", far), (one, other)]


@pytest.mark.parametrize("layout", [None, "constrained", "tight"])
def test_a_users_axes_keep_to_their_own_part_of_the_figure(sources, layout):
    figure = FigureCanvasAgg(Figure(figsize=(7, 2.6), layout=layout)).figure
    left, right = figure.subplots(1, 2)
    hx.plot(sources["many"], by="digit", ax=left)
    hx.plot(sources["result"], ax=right)
    assert faults(figure) == []


def users_figure(sources, names, shape=(1, 2)):
    """A figure without a layout engine. Axes that get no plot of ours have one of the user's."""
    figure = FigureCanvasAgg(Figure(figsize=(3.5 * shape[1], 2.6 * shape[0]))).figure
    for axes, name in zip_longest(figure.subplots(*shape, squeeze=False).flat, names):
        if name:
            hx.plot(sources[PLOTS[name][0]], ax=axes, **PLOTS[name][1])
        else:
            axes.set(xlabel="the user's x", ylabel="the user's y", title="Mine")
    return figure


@pytest.mark.parametrize(
    ("names", "shape"),
    [
        (["time of many"], (1, 1)),
        (["pareto", "lines by origin"], (1, 2)),
        (["colour bar", None, "schedule", "heatmap of many"], (2, 2)),
    ],
)
def test_tight_layout_keeps_the_text_on_the_page_and_apart(sources, names, shape):
    figure = users_figure(sources, names, shape)
    for _ in range(2):
        figure.tight_layout()
        assert faults(figure) == []


def test_a_file_that_is_cut_to_its_contents_loses_no_text(sources):
    figure, inked = users_figure(sources, ["pareto", "lines by origin"]), []
    figure.tight_layout()
    for box in (None, "tight"):
        figure.savefig(png := BytesIO(), bbox_inches=box)
        left, top, right, bottom = ImageOps.invert(Image.open(png).convert("L")).getbbox()
        inked.append((right - left, bottom - top))
    assert inked[1] == pytest.approx(inked[0], abs=2)
    assert faults(figure) == []


def test_the_users_twin_and_the_users_position_hold(sources):
    figure = users_figure(sources, ["lines by origin"])
    axes = figure.axes[0]
    twin = axes.twinx()
    figure.tight_layout()
    assert faults(figure) == []
    assert twin.bbox.bounds == pytest.approx(axes.bbox.bounds)
    axes.set_position((0.1, 0.4, 0.3, 0.5))
    figure.canvas.draw()
    assert axes.get_position().bounds == pytest.approx((0.1, 0.4, 0.3, 0.5))


def test_a_page_of_free_size_grows_for_its_text():
    table = made_up(45, multipliers=1, host=[f"the processor number {n}" for n in range(45)])
    figure = hx.plot(table, "multipliers", "host", "area", kind="heatmap").figure
    assert faults(figure) == []
    assert figure.get_figheight() > 5


def test_what_cannot_fit_is_refused_and_on_a_users_axes_warned_of(tmp_path):
    table = made_up(16, formulas=[f"the formulae of author {n}" for n in range(16)])
    message = r"does not fit on 3.4x2.6 inches. Accepted: a larger size, or fewer groups"
    with pytest.raises(hx.DesignError, match=message):
        hx.plot(table, by="formulas", size=COLUMN, out=tmp_path / "plot.pdf")
    assert list(tmp_path.iterdir()) == []
    with pytest.warns(UserWarning, match=message):
        hx.plot(table, by="formulas", ax=Figure(figsize=COLUMN).subplots())


def test_a_large_graph_names_a_size_at_which_every_node_is_labelled(result):
    options = {"kind": "dataflow", "block": "finish"}
    with pytest.raises(hx.DesignError, match="a size of about") as refusal:
        hx.plot(result, size=COLUMN, **options)
    axes = hx.plot(result, size=re.search(r"about (\S+),", str(refusal.value))[1], **options)
    assert faults(axes.figure) == []
    assert all(text.get_visible() for text in axes.texts)


def test_bars_that_do_not_fit_are_summed_or_said_to_be_missing(sources, result):
    axes = hx.plot(result, kind="area", size=COLUMN)
    assert sum(bar.get_width() for bar in axes.patches) == result.area
    assert axes.get_yticklabels()[-1].get_text().endswith(" others")
    axes = hx.plot(sources["many"], kind="time", where="digit <= 20", size=COLUMN)
    names = [text.get_text() for text in axes.get_yticklabels()]
    assert (names[0], names[-1]) == ("3, 20", "1, 1")
    assert f"{len(names)} of 60 designs" in note(axes)


@pytest.mark.parametrize(
    "kinds",
    ["add mul mac sqr inv div", "add sub reduce mul mac scale", "add sub reduce mul sqr"],
    ids=["binary", "prime", "prime in software"],
)
def test_operations_differ_in_grey(kinds):
    colours = (OPERATION_COLOURS[kind] for kind in kinds.split())
    pixels = (tuple(round(255 * c) for c in to_rgb(each)) for each in colours)
    greys = [Image.new("RGB", (1, 1), pixel).convert("L").getpixel((0, 0)) for pixel in pixels]
    assert min(abs(one - other) for one, other in combinations(greys, 2)) >= 30


def fonts(pdf):
    """The kinds of font in a PDF, and whether each font has its file there."""
    kinds = set(re.findall(rb"/Subtype /(Type3|Type1|TrueType|CIDFontType2)", pdf))
    return kinds, pdf.count(b"/Type /FontDescriptor") == pdf.count(b"/FontFile2") > 0


@pytest.mark.slow
def test_a_file_has_the_size_and_its_own_fonts_whatever_the_settings(sample, tmp_path):
    settings = {"savefig.bbox": "tight", "svg.fonttype": "none", "pdf.use14corefonts": True}
    words = [f"--{name}={text}" for name, text in MATHS.items()]
    with matplotlib.rc_context(settings):
        for kind in ("pdf", "svg", "png"):
            out = tmp_path / f"plot.{kind}"
            assert hwsw("plot", sample, "--size", "3.4x2.6", *words, "--out", out).status == 0
    pdf, svg = (tmp_path / "plot.pdf").read_bytes(), (tmp_path / "plot.svg").read_text()
    page = re.search(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", pdf).groups()
    assert list(map(float, page)) == pytest.approx([244.8, 187.2])
    assert fonts(pdf) == ({b"CIDFontType2"}, True)
    assert 'width="244.8pt" height="187.2pt"' in svg
    assert "<text" not in svg
    assert Image.open(tmp_path / "plot.png").size == (1020, 780)


def test_the_user_saves_truetype_fonts_too():
    figure, alone, book = hx.plot(made_up(3), **MATHS).figure, BytesIO(), BytesIO()
    figure.savefig(alone, format="pdf")
    assert fonts(alone.getvalue()) == ({b"CIDFontType2"}, True)
    assert matplotlib.rcParams["pdf.fonttype"] == 3
    # Text that is coded in two bytes, for TrueType, would be garbled in the book's Type 3 font.
    with matplotlib.rc_context({"pdf.compression": 0}), PdfPages(book) as pages:
        pages.savefig(figure)
    assert fonts(book.getvalue())[0] == {b"Type3"}
    assert b"(\0P" not in book.getvalue()
    assert b"(P" in book.getvalue()


def test_the_users_titles_replace_ours_and_an_empty_one_is_left_out():
    axes = hx.plot(made_up(3), title="", xlabel="cost in $", ylabel=r"\$ per $2^{10}$")
    shown = [text.get_text() for text in drawn_texts(axes.figure)]
    assert not any("B-163" in text or "LUTs" in text for text in shown)
    assert {r"cost in \$", r"\$ per $2^{10}$"} <= set(shown)


def test_a_long_title_is_wrapped_outside_its_mathematics():
    formula = r"$y^2 + x y = x^3 + a x^2 + b$"
    axes = hx.plot(
        made_up(3), size=COLUMN, title=f"Multiples of a point on the binary curve {formula}"
    )
    assert axes.get_title().split("\n") == ["Multiples of a point on the binary curve", formula]
    assert faults(axes.figure) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"title": r"$\frac{1}$"}, r"cannot set the mathematics in title '$\frac{1}$'"),
        ({"xlabel": r"$\nonsense$"}, r"Unknown symbol: \nonsense"),
        ({"ylabel": "GF($2^m)"}, "a $ is not closed"),
        ({"title": 3}, "title must be text"),
        ({"size": "3.4"}, "such as 3.4x2.6, not '3.4'"),
        ({"size": (86, 66)}, "Accepted: 1 to 40 each"),
        ({"size": (3, float("nan"))}, "size is a width and a height"),
        ({"size": COLUMN, "ax": object()}, "size does not apply with ax"),
    ],
)
def test_bad_pages(sample, options, message):
    with pytest.raises(hx.DesignError, match=re.escape(message)) as error:
        hx.plot(sample, **options)
    assert "\n" not in str(error.value)
