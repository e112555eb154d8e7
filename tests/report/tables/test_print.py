"""Rules, captions, labels, headings and precision."""

import re
from decimal import Decimal
from string import punctuation

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import hwsw_explore as hx
from hwsw_explore.report.tables.precision import Precision, aligned, rounded
from tests.report.tables.test_reproduction import SHIPPED, TEXT
from tests.report.tables.test_text_table import ALONE
from tests.support.cli import hwsw
from tests.support.latex import compile_latex

AREA_TIME = hx.Latex(r"$A \cdot T$")


def cells(text):
    """The rows of a Markdown or LaTeX table, with the headings first."""
    rows = [line[:-2].split(" & ") for line in text.splitlines() if line.endswith(r"\\")]
    if not rows:
        heading, _, *rest = (line[1:-1].split("|") for line in text.splitlines())
        rows = [heading, *rest]
    return [[cell.strip() for cell in row] for row in rows]


def column(values, **options):
    return [row[0] for row in cells(hx.table(pd.DataFrame({"x": values}), **options))[1:]]


def test_a_float_with_booktabs(results):
    columns = {"digit": "D_1", "area*time_us": AREA_TIME}
    options = {"booktabs": True, "caption": "5% & more", "label": "tab:b_163", "precision": "3s"}
    text = hx.table(results, where=ALONE, columns=columns, **options)
    # 4946 * 33.66 and 5951 * 11.87
    assert [" ".join(line.split()) for line in text.splitlines()] == [
        r"\begin{table}",
        r"\centering",
        r"\caption{5\% \& more}",
        r"\label{tab:b_163}",
        r"\smallskip",
        r"\begin{tabular}{rr}",
        r"\toprule",
        r"D\_1 & $A \cdot T$ \\",
        r"\midrule",
        r"4 & 166000 \\",
        r"16 & 70600 \\",
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]


def test_booktabs_compile_and_each_label_gets_its_tables_number(results, tmp_path):
    own = {"digit": hx.Latex("[$D$]"), "area*time_us": AREA_TIME}
    tables = [
        hx.table(results, columns=own, booktabs=True, caption=hx.Latex("$2^m$"), label="a:b_c"),
        hx.table(results[:0], booktabs=True, label="empty"),
        hx.table(SHIPPED, where="paper == fan2011", booktabs=True, caption="Fan", label="fan"),
    ]
    aux = compile_latex(tmp_path, r"\section{A}" + "".join(tables), r"\usepackage{booktabs}")
    for number, label in enumerate(["a:b_c", "empty", "fan"], start=1):
        assert rf"\newlabel{{{label}}}{{{{{number}}}" in aux


def test_every_default_heading_and_any_caption_compile_without_a_package(results, tmp_path):
    columns = [*results.columns, "area^2*time_us", "cycles-area", "1/(area*cycles)"]
    caption = punctuation + "".join(map(chr, range(0xA0, 0x180))) + "λ≤" + "\n\n\N{MINUS SIGN}曲"
    text = hx.table(results, columns=columns, caption=caption, format="latex")
    assert not any("\\_" in heading or "U+" in heading for heading in cells(text)[0])
    compile_latex(tmp_path, text + r"\listoftables")


@pytest.mark.parametrize(
    ("power", "superscripts"), [("-1", ["-1"]), ("1e-1", []), ("(1/2)", []), ("3^2", ["2"])]
)
def test_only_a_whole_exponent_is_raised(results, power, superscripts):
    text = hx.table(results[:1], columns=[f"multipliers^{power}"], format="latex")
    assert re.findall(r"\$\^\{(.*?)\}\$", text) == superscripts


def test_default_headings_in_latex_are_words_with_units(results):
    rows = results[:1].assign(my_price=1, Area=2)
    columns = "area,double_cycles,area^2*time_us,my_price,Area"
    assert cells(hx.table(rows, columns=columns, format="latex"))[0] == [
        "Area (LUTs)",
        "Double cycles",
        r"Area (LUTs)$^{2}$ \texttimes{} time (\ensuremath{\mu}s)",
        r"my\_price",
        "Area",
    ]


def test_markdown_has_a_caption_and_mathematics(results):
    headings = {"Time-us": hx.Latex("$|t_1|$"), "digit": "$D$"}
    text = hx.table(results, where=ALONE, headings=headings, caption="*All*\n| of them")
    page = MarkdownIt().enable("table").render(text)
    assert page.startswith("<p>Table: *All* | of them</p>\n<table>")
    assert ">$|t_1|$</th>" in page
    assert r"\$D\$" in text


@pytest.mark.parametrize(
    ("values", "precision", "expected"),
    [
        ([2.675, 0.125, -1.5, None, 0.0], 2, ["2.68", "0.13", "-1.50", "", "0.00"]),
        ([12.5, 0.004, -0.04, -0.0, 2e-9], 1, ["12.5", "0.004", "-0.04", "0.0", "2e-9"]),
        ([0.4, 2.5, float("inf")], 0, ["0.4", "3", "inf"]),
        ([9.996, 0.012345, 123456.0, 2.0], "3s", ["10.0", "0.0123", "123000", "2.00"]),
        ([999_999.0, 5.0, 0.0], "2s", ["1.0e6", "5.0e0", "0"]),
        ([4946, 12], "2s", ["4946", "12"]),
        ([4946, 12], {"x": "2s"}, ["4900", "12"]),
        ([2**62 + 1], None, ["4611686018427387905"]),
        ([13_000_000.5, 1000.0], None, ["13000001", "1000"]),
        ([1e300, 1.0], None, ["1.000e300", "1.000e0"]),
    ],
)
def test_precision(values, precision, expected):
    assert column(values, precision=precision) == expected


def test_latex_has_minus_signs_and_powers_of_ten():
    assert column([-1.5], format="latex") == ["$-$1.5"]
    assert column([-2.5e-7], format="latex", precision="2s") == [r"$-2.5 \times 10^{-7}$"]


def test_a_large_product_gets_a_power_of_ten(results):
    # 4946 * 4652 and 5951 * 1412
    rows = cells(hx.table(results, where=ALONE, columns="area*cycles,area*digit"))
    assert rows[1:] == [["2.301e7", "19784"], ["8.403e6", "95216"]]


@settings(max_examples=200)
@given(st.floats(allow_nan=False, allow_infinity=False), st.integers(1, 15))
def test_a_printed_number_is_near_its_value_and_zero_only_if_that_is(value, digits):
    exact = Decimal(str(value))
    usual, significant, fixed = (
        Decimal(f"{number.digits}e{number.exponent or 0}")
        for (number,) in (
            aligned([exact], stored=False),
            rounded([exact], Precision(digits, significant=True)),
            rounded([exact], Precision(digits)),
        )
    )
    assert abs(usual - exact) <= abs(exact) / 2000
    assert abs(significant - exact) <= abs(exact) * 5 / 10**digits
    assert abs(fixed - exact) <= Decimal(5) / 10 ** (digits + 1)
    assert bool(fixed) == bool(value)


def test_a_reproduction_is_rounded_row_by_row(tmp_path):
    (tmp_path / "reproduction.csv").write_text(TEXT + "p,1,d,time,us,1.23456,0.001,,input,\n")
    heading, *rows = cells(hx.table(tmp_path, format="latex"))
    assert heading[4:] == ["Unit", "Published", "Reproduced", r"Error (\%)", "Basis"]
    assert [row[4:8] for row in rows] == [
        ["cycles", "42", "42", "0.00"],
        [r"\ensuremath{\mu}s", "53900", "53233", "$-$1.24"],
        ["kB", "24.38", "", ""],
        [r"\ensuremath{\mu}W", "13.4", "13.41", "0.11"],
        ["cycles", "136838", "137628", "0.58"],
        [r"\ensuremath{\mu}s", "1.23456", "0.001", ""],
    ]
    assert cells(hx.table(tmp_path, where="table == 6"))[0][:2] == ["design", "metric"]


def test_the_command_has_the_same_options(sample):
    run = hwsw(
        *("table", sample, "--where", ALONE, "--columns", "digit,area,time_us,area*time_us"),
        *("--heading", "digit=D=$d$, bits", "--latex-heading", f"area * time_us={AREA_TIME}"),
        *("--precision", "1, area=2s", "--booktabs", "--latex-caption", "$m$", "--label", "t"),
    )
    assert cells(run.out)[0][::3] == [r"D=\$d\$, bits", AREA_TIME]
    assert cells(run.out)[1][:3] == ["4", "4900", "33.7"]
    assert "\\caption{$m$}\n\\label{t}\n" in run.out
    assert r"\toprule" in run.out
    assert hwsw("table", sample, "--caption", "$m$").out.startswith(r"Table: \$m\$")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--booktabs --format markdown", "booktabs does not apply to Markdown"),
        ("--label t --out t.md", "label does not apply to Markdown"),
        ("--label a}b", "label 'a}b' is not accepted"),
        ("--label=", "label '' is not accepted"),
        ("--caption a --latex-caption b", "not both"),
        ("--precision 0s", "Accepted: decimals such as 2, or significant digits such as 3s"),
        ("--precision 16", "up to 15"),
        ("--precision 1,2", "given twice for all columns"),
        ("--precision area=1,Area=2", "area is given twice"),
        ("--precision aera=1", "Did you mean 'area'?"),
        ("--precision luts=1", "the table does not show luts"),
        ("--precision curve=1", "curve, which holds no numbers"),
        ("--heading digit", "a heading is COLUMN=TEXT"),
        ("--heading digit=D --latex-heading digit=$D$", "digit is given twice"),
        ("--heading luts=L", "the table does not show luts"),
    ],
)
def test_what_cannot_apply_is_refused(sample, options, message):
    run = hwsw("table", sample, *options.split())
    assert (run.status, run.out) == (2, "")
    assert message in " ".join(run.err.split())


@pytest.mark.parametrize(
    "options",
    [
        {"precision": True},
        {"precision": -1},
        {"precision": 1.5},
        {"precision": [1]},
        {"headings": ["D"]},
        {"booktabs": "no"},
        {"label": "a\n"},
    ],
)
def test_bad_keywords(results, options):
    with pytest.raises(hx.DesignError, match=next(iter(options))):
        hx.table(results, **options)
