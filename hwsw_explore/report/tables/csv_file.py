"""results.csv: writing it, and reading it back, also after a spreadsheet has saved it again."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from hwsw_explore.errors import DesignError
from hwsw_explore.report.tables.csv_sheet import REQUIRED, as_text, from_text, read_sheet
from hwsw_explore.report.tables.csv_values import COMMA, POINT, read_value
from hwsw_explore.results.table import COLUMN_TYPES, column_words, usual_spelling, with_types

# time_us is cycles / clock_mhz. Rounding stays within this factor; a lost decimal mark does not.
_TIME_TOLERANCE = 5


def results_csv(table: pd.DataFrame) -> str:
    spelt = pd.DataFrame({as_text(name): _spelt(table[name]) for name in table.columns})
    return spelt.to_csv(index=False, lineterminator="\n")


def _spelt(column: "pd.Series[Any]") -> "pd.Series[Any]":
    if pd.api.types.is_bool_dtype(column):
        return column.map({True: "true", False: "false"})
    return column if pd.api.types.is_numeric_dtype(column) else column.map(as_text)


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


def _decimal_marks(sheet: pd.DataFrame, delimiter: str) -> list[str]:
    """The decimal mark under which the most numbers can be read; both, if nothing decides."""
    numbers = {
        (cell, kind)
        for name in sheet.columns
        if (kind := COLUMN_TYPES.get(name)) in (int, float)
        for cell in sheet[name].unique()
        if POINT in cell or COMMA in cell
    }
    readable = {
        mark: sum(_can_read(cell, kind, mark) for cell, kind in numbers) for mark in (POINT, COMMA)
    }
    as_written = delimiter == COMMA and not any(COMMA in cell for cell, _ in numbers)
    marks = [mark for mark, count in readable.items() if count == max(readable.values())]
    return marks[:1] if as_written else marks


def _can_read(cell: str, kind: type, mark: str) -> bool:
    try:
        read_value(cell, kind, mark)
    except ValueError:
        return False
    return True


def _unambiguous(cell: str, kind: type, marks: Iterable[str]) -> Any:
    first, *others = (read_value(cell, kind, mark) for mark in marks)
    if others and others[0] != first:
        raise ValueError(
            f"may mean {first:.12g} or {others[0]:.12g}, and no other number in the file decides."
            " Save it with commas between cells, decimal points and no thousands separators"
        )
    return first


def _known_column(
    path: Path, name: str, cells: "pd.Series[str]", marks: list[str]
) -> "pd.Series[Any]":
    kind, values = COLUMN_TYPES[name], {}
    for line, cell in cells.drop_duplicates().items():
        try:
            values[cell] = _word(name, cell) if kind is str else _unambiguous(cell, kind, marks)
        except ValueError as error:
            raise DesignError(f"{path}, line {line}: {name} {cell[:40]!r} {error}") from None
    return pd.Series([values[cell] for cell in cells.tolist()], dtype=object)


def _word(name: str, cell: str) -> str | None:
    """Names get their usual spelling, so that equal designs stay equal."""
    if name in REQUIRED and not cell:
        raise ValueError("is empty")
    known = usual_spelling(name, cell)
    if name == "status" and known is None:
        raise ValueError(f"is not one of {', '.join(column_words(name))}")
    return known or from_text(cell) or None


def _other_column(cells: Sequence[str], marks: Sequence[str]) -> "pd.Series[Any]":
    """A user's own column is text, unless every cell is plainly a number or a truth value."""
    given = set(cells) - {""}
    if given and {cell.lower() for cell in given} <= {"true", "false"}:
        return pd.Series([read_value(cell, bool, POINT) for cell in cells], dtype="boolean")
    # Leading zeros and long runs of digits are identifiers, which a number would damage.
    if given and all(re.fullmatch(r"(?!0\d|\d{16})-?\d.*", cell) for cell in given):
        whole = all(re.fullmatch(r"-?\d+", cell) for cell in given)
        kind = int if whole else float
        fitting = [mark for mark in marks if all(_can_read(cell, kind, mark) for cell in given)]
        with suppress(ValueError):
            values = [_unambiguous(cell, kind, fitting or marks) for cell in cells]
            return pd.Series(values, dtype="Int64" if whole else "float64")
    return pd.Series([from_text(cell) or None for cell in cells], dtype="str")


def _check_times(path: Path, sheet: pd.DataFrame, table: pd.DataFrame) -> None:
    """A spreadsheet in another locale reads 333.051 as 333051, and saves that."""
    expected = table["cycles"].astype(float) / table["clock_mhz"]
    ratio = table["time_us"] / expected
    for row in table.index[(ratio > _TIME_TOLERANCE) | (ratio < 1 / _TIME_TOLERANCE)][:1]:
        raise DesignError(
            f"{path}, line {sheet.index[row]}: time_us {sheet['time_us'].iloc[row]!r} is"
            f" far from cycles / clock_mhz = {expected[row]:.6g}. A spreadsheet may have taken"
            " decimal points for thousands separators: import the original with English numbers"
        )
