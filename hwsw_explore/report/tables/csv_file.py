"""results.csv: writing it, and reading it back, also after a spreadsheet has saved it again."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from hwsw_explore.errors import DesignError
from hwsw_explore.report.tables.csv_sheet import REQUIRED, escape_cell, read_sheet, unescape_cell
from hwsw_explore.report.tables.csv_values import COMMA, POINT, possible_marks, read_value
from hwsw_explore.results.schema import COLUMN_TYPES, column_words, usual_spelling
from hwsw_explore.results.table import with_types

# time_us is cycles / clock_mhz. Rounding stays within this factor; a lost decimal mark does not.
_TIME_TOLERANCE = 5


def results_csv(table: pd.DataFrame) -> str:
    """The table as the text of a results.csv."""
    spelt = pd.DataFrame({escape_cell(name): _spelt(table[name]) for name in table.columns})
    return spelt.to_csv(index=False, lineterminator="\n")


def _spelt(column: "pd.Series[Any]") -> "pd.Series[Any]":
    if pd.api.types.is_bool_dtype(column):
        return column.map({True: "true", False: "false"})
    return column if pd.api.types.is_numeric_dtype(column) else column.map(escape_cell)


def read_results(path: Path) -> pd.DataFrame:
    """The file's rows, with every known column and then the file's other ones."""
    sheet, delimiter = read_sheet(path)
    marks = _decimal_marks(sheet, delimiter)
    values = {
        name: _known_column(path, name, sheet[name], marks)
        if name in COLUMN_TYPES
        else _other_column(sheet[name].tolist(), marks)
        for name in sheet.columns
    }
    table = with_types(pd.DataFrame(values))
    _check_times(path, sheet, table)
    return table


def _decimal_marks(sheet: pd.DataFrame, delimiter: str) -> Sequence[str]:
    """The decimal marks that the numbers of the known columns allow."""
    numbers = [
        (cell, kind)
        for name in sheet.columns
        if (kind := COLUMN_TYPES.get(name)) in (int, float)
        for cell in sheet[name].unique()
    ]
    marks = possible_marks(numbers, (POINT, COMMA))
    as_we_write = delimiter == COMMA and not any(COMMA in cell for cell, _ in numbers)
    return marks[:1] if as_we_write else marks


def _known_column(
    path: Path, name: str, cells: "pd.Series[str]", marks: Sequence[str]
) -> "pd.Series[Any]":
    kind, values = COLUMN_TYPES[name], {}
    for line, cell in cells.drop_duplicates().items():
        try:
            values[cell] = _word(name, cell) if kind is str else read_value(cell, kind, marks)
        except ValueError as error:
            raise DesignError(f"{path}, line {line}: {name} {cell[:40]!r} {error}") from None
    return pd.Series([values[cell] for cell in cells.tolist()], dtype=object)


def _word(name: str, cell: str) -> str | None:
    """The value of a text cell. A name gets its usual spelling, so that equal designs match."""
    if name in REQUIRED and not cell:
        raise ValueError("is empty")
    known = usual_spelling(name, cell)
    if name == "status" and known is None:
        raise ValueError(f"is not one of {', '.join(column_words(name))}")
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


def _check_times(path: Path, sheet: pd.DataFrame, table: pd.DataFrame) -> None:
    """Refuse times that lost their decimal mark, as when a spreadsheet saves 333.051 as 333051."""
    expected = table["cycles"].astype(float) / table["clock_mhz"]
    ratio = table["time_us"] / expected
    for row in table.index[(ratio > _TIME_TOLERANCE) | (ratio < 1 / _TIME_TOLERANCE)][:1]:
        raise DesignError(
            f"{path}, line {sheet.index[row]}: time_us {sheet['time_us'].iloc[row]!r} is"
            f" far from cycles / clock_mhz = {expected[row]:.6g}. A spreadsheet may have taken"
            " decimal points for thousands separators: import the original with English numbers"
        )
