"""`hx.table`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import pandas as pd

from hwsw_explore.api.load import Table, chosen_rows
from hwsw_explore.errors import DesignError
from hwsw_explore.files.names import known_name
from hwsw_explore.files.output import check_file, write_file
from hwsw_explore.report.tables.language import LANGUAGES, Language
from hwsw_explore.report.tables.precision import Precision, parse_precision
from hwsw_explore.report.tables.text_table import (
    Column,
    default_columns,
    holds_numbers,
    text_table,
    without_failed_figures,
)
from hwsw_explore.results.expression import with_columns

_Value = TypeVar("_Value")


def table(
    source: Table,
    *,
    columns: str | Sequence[str] | Mapping[str, str | None] | None = None,
    where: str | None = None,
    headings: Mapping[str, str] | None = None,
    precision: int | str | Mapping[str, int | str] | None = None,
    booktabs: bool = False,
    caption: str | None = None,
    label: str | None = None,
    format: str | None = None,
    out: str | Path | None = None,
) -> str:
    """Set results as a table for a document.

    Args:
        source: A table, a `Result`, a results.csv or a reproduction.csv. Rows keep their order.
        columns: Their names or expressions, or a mapping from those to headings of your own. The
            default is the knobs that vary, and the main figures.
        where: A condition on the rows, such as "pareto and area <= 10000".
        headings: Your own headings for some of the columns. They are text, unless `Latex`.
        precision: Decimals, such as 2, or significant digits, such as "3s", for all columns of
            fractions. Or a mapping from columns to those, or text such as "2,area=3s".
        booktabs: Draw the rules with LaTeX's package booktabs.
        caption: Text, or `Latex`. In LaTeX it makes the table a float.
        label: The name for LaTeX's references to the float, such as "tab:designs".
        format: "markdown" or "latex". The default follows `out`. Without that it is LaTeX with
            `booktabs` or `label`, and otherwise Markdown.
        out: A .md or .tex file to write. It replaces only an earlier, unchanged table.

    Returns:
        The table's text. A row that is not `ok` shows no figures.

    Examples:
        >>> import hwsw_explore as hx
        >>> text = hx.table(hx.evaluate(curve="sect113r1"), columns="curve,digit")
        >>> [cell.strip() for cell in text.splitlines()[-1].strip("|").split("|")]
        ['sect113r1', '16']
    """
    language = _language(format, None if out is None else Path(out), booktabs, caption, label)
    if out is not None:
        check_file(Path(out), language.suffix)
    among = chosen_rows(source, None)
    rows = chosen_rows(among, where)
    if columns is None:
        columns = default_columns(rows, among)
    given = columns.split(",") if isinstance(columns, str) else list(columns)
    rows, names = with_columns(without_failed_figures(rows), given)
    if not names:
        raise DesignError("a table needs at least one column")
    own = dict(zip(names, columns.values(), strict=True)) if isinstance(columns, Mapping) else {}
    own |= _by_column("headings", {} if headings is None else headings, rows, names)
    digits = _precisions(precision, rows, names)
    shown = [
        Column(name, _as_text(own.get(name)), digits.get(name), stored=name in among.columns)
        for name in dict.fromkeys(names)
    ]
    text = text_table(rows, shown, language)
    if out is not None:
        write_file(Path(out), text, language.suffix)
    return text


def _language(
    format: str | None, out: Path | None, booktabs: bool, caption: object, label: object
) -> Language:
    if booktabs not in (True, False):
        raise DesignError(f"booktabs={booktabs!r} is not accepted. Accepted: True, False")
    by_suffix = {kind.suffix: name for name, kind in LANGUAGES.items()}
    if format is None and out is None:
        format = "latex" if booktabs or label is not None else "markdown"
    elif format is None and out is not None and not (format := by_suffix.get(out.suffix.lower())):
        raise DesignError(f"cannot tell the format of {out}. Accepted: {', '.join(by_suffix)}")
    kind = LANGUAGES[known_name("format", format, LANGUAGES)]
    return kind(booktabs, _as_text(caption), _as_text(label))


def _as_text(given: object) -> str | None:
    """Text as it is, so that `Latex` keeps its mark."""
    return given if given is None or isinstance(given, str) else str(given)


def _precisions(given: object, rows: pd.DataFrame, shown: Sequence[str]) -> dict[str, Precision]:
    general, by_name = parse_precision(given)
    named = _by_column("precision", by_name, rows, shown)
    for name in named:
        if not holds_numbers(rows[name]):
            raise DesignError(f"precision does not apply to {name}, which holds no numbers")
    return {name: general for name in shown if general and rows[name].dtype.kind == "f"} | named


def _by_column(
    option: str, given: Mapping[str, _Value], rows: pd.DataFrame, shown: Sequence[str]
) -> dict[str, _Value]:
    """An option's values under the usual spelling of their columns, which must be shown."""
    if not isinstance(given, Mapping):
        raise DesignError(f"{option} is a mapping such as {{'digit': 'D'}}, not {given!r:.40}")
    _, names = with_columns(rows, given)
    for name in names:
        if name not in shown:
            raise DesignError(
                f"{option}: the table does not show {name}. Accepted: {', '.join(shown)}"
            )
        if names.count(name) > 1:
            raise DesignError(f"{option}: {name} is given twice")
    return dict(zip(names, given.values(), strict=True))
