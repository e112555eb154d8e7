"""`hx.table`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from hwsw_explore.api.load import Table, chosen_rows
from hwsw_explore.errors import DesignError
from hwsw_explore.files.names import known_name
from hwsw_explore.files.output import check_file, write_file
from hwsw_explore.report.tables.text_table import (
    FORMATS,
    SUFFIXES,
    default_columns,
    text_table,
    without_failed_figures,
)
from hwsw_explore.results.expression import with_columns

_MARKED_AS = {"markdown": ".md", "latex": ".tex"}


def table(
    source: Table,
    *,
    columns: str | Sequence[str] | Mapping[str, str] | None = None,
    where: str | None = None,
    format: str | None = None,
    out: str | Path | None = None,
) -> str:
    """Set results as a table for a document.

    Args:
        source: A table, a `Result` or a results.csv. Rows keep their order.
        columns: Their names or expressions, or a mapping from those to headings of your own. The
            default is the knobs that vary, and the main figures.
        where: A condition on the rows, such as "pareto and area <= 10000".
        format: "markdown" or "latex". The default follows `out`, and is otherwise Markdown.
        out: A .md or .tex file to write. It replaces only an earlier, unchanged table.

    Returns:
        The table's text. A row that is not `ok` shows no figures.

    Examples:
        >>> import hwsw_explore as hx
        >>> text = hx.table(hx.evaluate(curve="sect113r1"), columns="curve,digit")
        >>> [cell.strip() for cell in text.splitlines()[-1].strip("|").split("|")]
        ['sect113r1', '16']
    """
    language = _language(format, None if out is None else Path(out))
    if out is not None:
        check_file(Path(out), _MARKED_AS[language])
    among = chosen_rows(source, None)
    rows = chosen_rows(among, where)
    if columns is None:
        columns = default_columns(rows, among)
    given = columns.split(",") if isinstance(columns, str) else list(columns)
    rows, names = with_columns(without_failed_figures(rows), given)
    headings = {
        name: str(columns[key]) if isinstance(columns, Mapping) else None
        for name, key in zip(names, given, strict=True)
    }
    if not headings:
        raise DesignError("a table needs at least one column")
    text = text_table(rows, headings, language)
    if out is not None:
        write_file(Path(out), text, _MARKED_AS[language])
    return text


def _language(format: str | None, out: Path | None) -> str:
    if format is not None:
        return known_name("format", format, FORMATS)
    if out is not None and out.suffix.lower() not in SUFFIXES:
        raise DesignError(f"cannot tell the format of {out}. Accepted: {', '.join(SUFFIXES)}")
    return "markdown" if out is None else SUFFIXES[out.suffix.lower()]
