import subprocess
from html import escape

import pandas as pd
import pytest
from markdown_it import MarkdownIt

import hwsw_explore as hx
from hwsw_explore.report.tables.csv_file import results_csv
from tests.support.cli import hwsw
from tests.support.tools import require

SMALL = {"curve": "sect113r1", "scalar_bits": 12}
ALONE = "curve == B-163 and host == none and status == ok"


def test_markdown_shows_the_knobs_that_vary_and_the_main_figures(results):
    assert hx.table(results, where=ALONE) == (
        "|   digit |   area (LUTs) |   cycles |   clock_mhz |   time_us |\n"
        "|--------:|--------------:|---------:|------------:|----------:|\n"
        "|       4 |          4946 |     4652 |       138.2 |     33.66 |\n"
        "|      16 |          5951 |     1412 |       119.0 |     11.87 |\n"
    )


def test_latex(results):
    assert hx.table(results, where=ALONE, columns="curve, time-us", format="latex").split("\n") == [
        r"\begin{tabular}{lr}",
        r"\hline",
        r" curve   &   time\_us \\",
        r"\hline",
        r" B-163   &      33.66 \\",
        r" B-163   &      11.87 \\",
        r"\hline",
        r"\end{tabular}",
        "",
    ]


def test_a_design_that_failed_its_check_shows_no_figures(results):
    results.loc[9, "status"] = "error"
    rows = results.iloc[8:10]
    assert "1412" not in hx.table(rows, columns=["digit", "cycles"])
    assert hx.table(rows).endswith("| error    |\n")


def test_default_columns_warn_of_rows_that_do_not_compare(results):
    rows = results.iloc[8:10].assign(area_source=["estimated", "synthesised"], verified=None)
    assert "| area_source   | verified   |" in hx.table(rows)


def test_small_values_keep_their_digits(results):
    rows = results.iloc[8:10].assign(energy_uj=[0.00123456, 12.5])
    assert hx.table(rows, columns="energy_uj").split()[-5::3] == ["0.001235", "12.500000"]


def test_any_frame_and_a_result_can_be_set(results, result):
    assert "| B-163      |     1412 |" in hx.table(results.groupby("curve")[["cycles"]].min())
    assert f" {result.cycles} |" in hx.table(result)


@pytest.mark.parametrize("text", ["a|b", "*a* _b_ c_d", "<b>&amp;", "[a](b) `c`", "a\\|~~b~~ $"])
def test_text_stays_text_in_markdown(results, text):
    table = hx.table(results[:1].assign(formulas=text), columns="formulas")
    page = MarkdownIt().enable(["table", "strikethrough"]).render(table)
    assert f'<td style="text-align:left">{escape(text)}</td>' in page


def test_text_stays_text_in_latex(results):
    rows = results[:1].assign(formulas="[a]\\input{b}_50%&#$\n~^--λ")
    assert hx.table(rows, columns="formulas", format="latex").split("\n")[4] == (
        r" {[}a{]}\textbackslash{}input\{b\}\_50\%\&\#\$ "
        r"\textasciitilde{}\textasciicircum{}-{}-\ensuremath{\lambda} \\"
    )


def test_latex_gets_no_character_that_it_cannot_set(results):
    rows = results[:1].assign(formulas="Dvořák ''Ω'' 曲")
    assert hx.table(rows, columns="formulas", format="latex").split("\n")[4] == (
        r" Dvo\v{r}\'ak '{}'\ensuremath{\Omega}'{}' {[}U+66F2{]} \\"
    )


def test_text_that_looks_like_a_number_is_not_reformatted(results):
    rows = results[:3].assign(formulas=["007", "1e3", "1.50"])
    assert hx.table(rows, columns="formulas").split()[5::3] == ["007", "1e3", "1.50"]


def test_a_latex_table_without_rows_declares_its_columns(results):
    table = hx.table(results[:0], columns="curve,status", format="latex")
    assert table.startswith(r"\begin{tabular}{ll}")


def test_latex_sets_every_character_without_a_package(tmp_path):
    require("pdflatex")
    rows = pd.DataFrame({"text": [chr(code) * 2 for code in range(0x2300)]})
    tables = (hx.table(rows[first : first + 256], format="latex") for first in rows.index[::256])
    page = r"\documentclass{article}\begin{document}" + "\n".join(tables) + r"\end{document}"
    (tmp_path / "page.tex").write_text(page, encoding="utf-8")
    command = ["pdflatex", "-draftmode", "-interaction=batchmode", "-halt-on-error", "page.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert b"Missing character" not in (tmp_path / "page.log").read_bytes()


def test_a_carriage_return_in_text_does_not_end_a_row(results, tmp_path):
    path = tmp_path / "results.csv"
    path.write_text(results_csv(results[:1].assign(reason="a\rb", formulas="Lopez_Dahab")))
    assert hx.load(path)[["reason", "formulas"]].to_numpy().tolist() == [["a\nb", "lopez-dahab"]]


def test_one_file_keeps_the_front_of_its_own_objectives(sample, tmp_path):
    path = tmp_path / "results.csv"
    path.write_text(results_csv(hx.load(sample, objectives="cycles")))
    options = ("--where", "pareto", "--columns", "cycles")
    assert hwsw("table", path, *options).out.split()[5::3] == ["1412", "3936"]
    assert hwsw("table", path, path, *options).out == hwsw("table", sample, *options).out


def test_the_command_prints_or_writes(sample, results, tmp_path):
    assert hwsw("table", sample, sample, "--where", ALONE).out == hx.table(results, where=ALONE)
    assert hwsw("table", sample, "--out", tmp_path / "t.tex").status == 0
    *lines, mark = (tmp_path / "t.tex").read_text().splitlines(keepends=True)
    assert "".join(lines) == hx.table(results, format="latex")
    assert mark.startswith("% Generated by hwsw_explore ")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--columns", "cycels"], "Did you mean 'cycles'?"),
        (["--format", "html"], "Accepted: markdown, latex"),
        (["--out", "table.csv"], "Accepted: .md, .tex"),
    ],
)
def test_bad_options(sample, options, message):
    run = hwsw("table", sample, *options)
    assert run.status == 2
    assert message in run.err


def test_a_filtered_table_still_says_which_design_it_shows():
    table = hx.load(*(hx.evaluate(**SMALL, digit=digit) for digit in (8, 16)))
    heading, _, row = hx.table(table, where="digit > 8").splitlines()
    assert (heading.split()[1], row.split()[1]) == ("digit", "16")
    own = hx.table(table, columns={"Digit": "D & w", "cycles": "N"}, format="latex")
    assert own.splitlines()[2].split() == ["D", "\\&", "w", "&", "N", "\\\\"]


def test_a_table_shows_where_rows_depart_from_their_presets():
    presets = ["jiang2008/original-d42", "jiang2008/variant1-d42"]
    as_published, changed = (
        hx.table(hx.load(*(hx.evaluate(preset=name, **knobs) for name in presets))).splitlines()[0]
        for knobs in ({}, {"digit": 41})
    )
    assert "digit" in changed
    assert "digit" not in as_published


def test_a_table_shows_a_knob_that_is_not_its_hosts_default():
    rows = [hx.evaluate(**SMALL, host="avr", bus_cycles=40), hx.evaluate(**SMALL, host="arm7tdmi")]
    header = hx.table(hx.load(*rows)).replace("\\", "").splitlines()[0]
    assert "bus_cycles" in header
    assert "bus_width" not in header
