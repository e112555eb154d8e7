"""Writing results.csv, and reading it or reproduction.csv, also as a spreadsheet saves them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from hwsw_explore.errors import DesignError
from hwsw_explore.report.tables.csv_sheet import Sheet, escape_cell, read_sheet, unescape_cell
from hwsw_explore.report.tables.csv_values import COMMA, POINT, possible_marks, read_value
from hwsw_explore.report.tables.reproduction import with_all_columns
from hwsw_explore.results.layout import RESULTS, Layout
from hwsw_explore.results.table import with_types

# Some columns follow from others. Rounding stays within this factor; a lost decimal mark does not.
_TOLERANCE = 5


def results_csv(table: pd.DataFrame) -> str:
    """The table as the text of a results.csv."""
    spelt = pd.DataFrame({escape_cell(name): _spelt(table[name]) for name in table.columns})
    return spelt.to_csv(index=False, lineterminator="\n")


def _spelt(column: "pd.Series[Any]") -> "pd.Series[Any]":
    if pd.api.types.is_bool_dtype(column):
        return column.map({True: "true", False: "false"})
    return column if pd.api.types.is_numeric_dtype(column) else column.map(escape_cell)


def read_table(path: Path) -> pd.DataFrame:
    """The file's rows, with every known column and then the file's other ones."""
    sheet = read_sheet(path)
    cells, layout, marks = sheet.cells, sheet.layout, _decimal_marks(sheet)
    values = {
        name: _known_column(path, layout, name, cells[name], marks)
        if name in layout.types
        else _other_column(cells[name].tolist(), marks)
        for name in cells.columns
    }
    if layout is RESULTS:
        table = with_types(pd.DataFrame(values))
        times = table["cycles"].astype(float) / table["clock_mhz"]
        _check_agreement(path, cells, table["time_us"], times.rename("cycles / clock_mhz"))
    else:
        table = with_all_columns(pd.DataFrame(values))
        ours = table["published"] * (1 + table["error_pct"] / 100)
        _check_agreement(path, cells, table["reproduced"], ours.rename("published, with error_pct"))
    return table


def _decimal_marks(sheet: Sheet) -> Sequence[str]:
    """The decimal marks that the numbers of the known columns allow."""
    numbers = [
        (cell, kind)
        for name in sheet.cells.columns
        if (kind := sheet.layout.types.get(name)) in (int, float)
        for cell in sheet.cells[name].unique()
    ]
    marks = possible_marks(numbers, (POINT, COMMA))
    as_we_write = sheet.delimiter == COMMA and not any(COMMA in cell for cell, _ in numbers)
    return marks[:1] if as_we_write else marks


def _known_column(
    path: Path, layout: Layout, name: str, cells: "pd.Series[str]", marks: Sequence[str]
) -> "pd.Series[Any]":
    kind, values = layout.types[name], {}
    for line, cell in cells.drop_duplicates().items():
        try:
            if kind is float and layout is not RESULTS and cell.endswith("%"):
                raise ValueError("may mean that number or a hundredth of it. Save it without %")
            values[cell] = (
                _word(layout, name, cell) if kind is str else read_value(cell, kind, marks)
            )
        except ValueError as error:
            raise DesignError(f"{path}, line {line}: {name} {cell[:40]!r} {error}") from None
    return pd.Series([values[cell] for cell in cells.tolist()], dtype=object)


def _word(layout: Layout, name: str, cell: str) -> str | None:
    """The value of a text cell. A name gets its usual spelling, so that equal designs match."""
    if name in layout.required and not cell:
        raise ValueError("is empty")
    known = layout.spelling(name, cell)
    if name == layout.required[1] and known is None:
        raise ValueError(f"is not one of {', '.join(layout.words)}")
    return known or unescape_cell(cell) or None


def _other_column(cells: Sequence[str], marks: Sequence[str]) -> "pd.Series[Any]":
    """A user's own column: text, unless every cell is plainly a number or a truth value."""
    given = set(cells) - {""}
    if given and {cell.lower() for cell in given} <= {"true", "false"}:
        return pd.Series([read_value(cell, bool, marks) for cell in cells], dtype="boolean")
    # Leading zeros and long runs of digits are identifiers, which a number would damage.
    if given and all(re.fullmatch(r"(?!0\d|\d{16})-?\d.*", cell) for cell in given):
        whole = all(re.fullmatch(r"-?\d+", cell) for cell in given)
        kind = int if whole else float
        fitting = possible_marks(((cell, kind) for cell in given), marks)
        with suppress(ValueError):
            values = [read_value(cell, kind, fitting) for cell in cells]
            return pd.Series(values, dtype="Int64" if whole else "float64")
    return pd.Series([unescape_cell(cell) or None for cell in cells], dtype="str")


def _check_agreement(
    path: Path, cells: pd.DataFrame, given: "pd.Series[float]", expected: "pd.Series[float]"
) -> None:
    """Refuse a figure that lost its decimal mark, as when 333.051 is saved as 333051."""
    name, ratio = str(given.name), given / expected
    for row in given.index[(ratio > _TOLERANCE) | (ratio < 1 / _TOLERANCE)][:1]:
        raise DesignError(
            f"{path}, line {cells.index[row]}: {name} {cells[name].iloc[row]!r} is"
            f" far from {expected.name} = {expected[row]:.6g}. A spreadsheet may have taken"
            " decimal points for thousands separators: import the original with English numbers"
        )
