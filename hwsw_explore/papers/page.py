"""A paper's Markdown page: the checks, the conclusions, and its tables in their own layout."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import floor, log10

from hwsw_explore.files.markup import markup_table
from hwsw_explore.papers.checks import checks
from hwsw_explore.papers.compare import Reproduction, Row
from hwsw_explore.papers.figure import Basis, Rows
from hwsw_explore.papers.paper import PrintedColumn, PrintedTable

_LEGEND = (
    "Each cell is the published figure → **ours** (the error). † marks a calibrated figure: a"
    " setting was chosen with it in view, so it is no prediction. ‡ marks an input. Times are our"
    " cycles at the paper's clock. The published figures were transcribed by a language model"
    " from the paper's text, so check any that you quote against the paper."
)
_MARKS: Mapping[str, str] = {Basis.CALIBRATED: "†", Basis.INPUT: "‡"}


def page(reproduction: Reproduction, plots: Mapping[str, str]) -> str:
    """The text of the page. `plots` has the caption for each picture's file."""
    paper, bench = reproduction.paper, reproduction.bench
    verdicts = (
        (*check[:3], "met" if check.met else "**missed**", check.calibrated)
        for check in checks(reproduction)
    )
    headings = ("Figures", "Wanted", "Found", "Verdict", "Calibrated rows")
    parts = [f"# {paper.title}", "## Tolerances", markup_table(headings, verdicts)]
    if findings := list(paper.findings(bench)):
        lines = (
            (each.claim, "holds" if each.holds else "**does not hold**", each.evidence)
            for each in findings
        )
        parts += ["## Conclusions", markup_table(("Conclusion", "Verdict", "Our figures"), lines)]
    parts += ["## Plots", *(f"![{caption}]({file})" for file, caption in plots.items())]
    for study in paper.studies(bench):
        parts += [f"## {study.title}", study.text, markup_table(study.header, study.lines)]
    parts += ["## Tables", _LEGEND]
    for layout in paper.layouts:
        parts += _table(layout, [row for row in reproduction.rows if row.table == layout.table])
    parts += ["## Fits", markup_table(("Fit", "Setting"), (fit[:2] for fit in paper.fits))]
    return "\n\n".join(parts) + "\n"


def place(
    layout: PrintedTable, rows: Iterable[Row]
) -> dict[tuple[str, ...], dict[PrintedColumn, Row]]:
    """The rows arranged as the paper prints them: by line, and then by column."""
    lines: dict[tuple[str, ...], dict[PrintedColumn, Row]] = {}
    for row in rows:
        for column in layout.columns:
            if Rows(column.designs, column.metrics).cover(row.design, row.metric):
                lines.setdefault(layout.label(row.design, row.metric), {})[column] = row
    return lines


def _table(layout: PrintedTable, rows: Sequence[Row]) -> Iterator[str]:
    lines = place(layout, rows)
    notes: dict[str, int] = {}

    def cell(row: Row | None, column: PrintedColumn) -> str:
        if row is None:
            return ""
        mark = f"<sup>{notes.setdefault(row.note, len(notes) + 1)}</sup>" if row.note else ""
        return f"{_pair(row, column.scale)}{mark}"

    def bases(column: PrintedColumn) -> str:
        return ", ".join(sorted({line[column].basis for line in lines.values() if column in line}))

    body = [
        (*label, *(cell(line.get(column), column) for column in layout.columns))
        for label, line in lines.items()
    ]
    padding = [""] * (len(layout.stub) - 1)
    body.append(("*Basis*", *padding, *(f"*{bases(column)}*" for column in layout.columns)))
    yield f"### {layout.title}"
    yield markup_table((*layout.stub, *(column.heading for column in layout.columns)), body)
    if notes:
        yield "\n".join(f"{number}. {note}" for note, number in notes.items())


def _pair(row: Row, scale: float) -> str:
    published = f"{row.published / scale:,.10g}"
    if row.reproduced is None:
        return f"{published} → none"
    error = f" ({row.error_pct:+.1f}%)" if abs(row.error_pct or 0) >= 0.05 else ""
    ours = _four_digits(row.reproduced / scale)
    return f"{published} → **{ours}**{_MARKS.get(row.basis, '')}{error}"


def _four_digits(value: float) -> str:
    """The value with four significant digits, or with all of its whole part."""
    decimals = max(0, 3 - floor(log10(value))) if value else 0
    return f"{round(value, decimals):,.12g}"
