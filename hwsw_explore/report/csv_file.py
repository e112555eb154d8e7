"""results.csv: writing it, and reading it back, also after a spreadsheet has saved it again."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from hwsw_explore.algebra.catalog import builtin_name
from hwsw_explore.data import decode, match_name
from hwsw_explore.errors import DesignError
from hwsw_explore.explore.design import KNOBS, knob_info
from hwsw_explore.explore.result import ERROR, INFEASIBLE, OK
from hwsw_explore.explore.table import COLUMN_TYPES, with_types
from hwsw_explore.report.csv_values import COMMA, POINT, read_value

REQUIRED = ("curve", "status")

_DELIMITERS = ",;\t|"
_MAX_TITLE_ROWS = 50
# A leading apostrophe keeps a spreadsheet from running the text. Text that already has one before
# such a sign gets another, so that reading can always take one away.
_FORMULA = re.compile(r"'*\s*[-+=@]")
# time_us is cycles / clock_mhz. Rounding stays within this factor; a lost decimal mark does not.
_TIME_TOLERANCE = 5


def results_csv(table: pd.DataFrame) -> str:
    spelt = pd.DataFrame({_as_text(name): _spelt(table[name]) for name in table.columns})
    return spelt.to_csv(index=False, lineterminator="\n")


def _spelt(column: "pd.Series[Any]") -> "pd.Series[Any]":
    if pd.api.types.is_bool_dtype(column):
        return column.map({True: "true", False: "false"})
    return column if pd.api.types.is_numeric_dtype(column) else column.map(_as_text)


def _as_text(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


@dataclass(frozen=True)
class _Sheet:
    """The cells under each heading, and the line on which each row ends."""

    path: Path
    delimiter: str
    columns: dict[str, Sequence[str]]
    lines: Sequence[int]

    def error(self, name: str, cell: str, problem: str) -> DesignError:
        line = self.lines[self.columns[name].index(cell)]
        return DesignError(f"{self.path}, line {line}: {name} {cell[:40]!r} {problem}")


def read_results(path: Path) -> pd.DataFrame:
    """The file's rows, with every known column and then the file's other ones."""
    sheet = _read_sheet(path)
    marks = _decimal_marks(sheet)
    values = {
        name: _known_column(sheet, name, marks)
        if name in COLUMN_TYPES
        else _other_column(cells, marks)
        for name, cells in sheet.columns.items()
    }
    table = with_types(pd.DataFrame(values))
    _check_times(sheet, table)
    return table


def _read_sheet(path: Path) -> _Sheet:
    text = _decoded(path)
    delimiter, header, rows = _find_header(path, text)
    known = [match_name(heading, COLUMN_TYPES) for heading in header]
    required = [known.index(name) for name in REQUIRED]
    last_known = max(index for index, name in enumerate(known) if name)
    cells, lines = [], []
    for line, given in rows:
        row = given + [""] * (len(header) - len(given))
        is_remark = sum(map(bool, row)) == 1
        if is_remark or row == header or not any(row[index] for index in required):
            continue  # no design, but a gap, a total or the like
        if any(row[len(header) :]) or len(given) <= last_known:
            raise DesignError(
                f"{path}, line {line}: the row has {len(given)} cells, and the header {len(header)}"
            )
        cells.append(row)
        lines.append(line)
    columns: dict[str, Sequence[str]] = {}
    for index, heading in enumerate(header):
        column = [row[index] for row in cells]
        if heading or any(column):
            name = known[index] or _from_text(heading) or f"column {index + 1}"
            if name in columns:
                raise DesignError(f"{path} has two columns named {name}")
            columns[name] = column
    return _Sheet(path, delimiter, columns, lines)


def _decoded(path: Path) -> str:
    """Unlike the files that people write, results have no limit on their size."""
    try:
        raw = path.read_bytes()
    except (OSError, ValueError) as error:
        raise DesignError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise DesignError(f"{path} is a workbook. Save it as CSV")
    return decode(raw)


def _find_header(path: Path, text: str) -> tuple[str, list[str], Iterator[tuple[int, list[str]]]]:
    """The delimiter, the first row that names the required columns, and the rows after it."""
    for delimiter in _DELIMITERS:
        rows = _rows(path, text, delimiter)
        with suppress(DesignError):
            for _, row in islice(rows, _MAX_TITLE_ROWS):
                if all(match_name(name, row) for name in REQUIRED):
                    return delimiter, row, rows
    raise DesignError(
        f"{path} is not a table of results: no row names the columns {' and '.join(REQUIRED)}"
    )


def _rows(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            yield reader.line_num, [cell.strip() for cell in row]
    except csv.Error as error:
        raise DesignError(f"{path}, line {reader.line_num}: {error}") from None


def _decimal_marks(sheet: _Sheet) -> list[str]:
    """The decimal mark under which the most numbers can be read; both, if nothing decides."""
    numbers = {
        (cell, kind)
        for name, cells in sheet.columns.items()
        if (kind := COLUMN_TYPES.get(name)) in (int, float)
        for cell in cells
        if POINT in cell or COMMA in cell
    }
    readable = {
        mark: sum(_can_read(cell, kind, mark) for cell, kind in numbers) for mark in (POINT, COMMA)
    }
    as_written = sheet.delimiter == COMMA and not any(COMMA in cell for cell, _ in numbers)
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


def _known_column(sheet: _Sheet, name: str, marks: Sequence[str]) -> "pd.Series[Any]":
    kind, values = COLUMN_TYPES[name], {}
    for cell in dict.fromkeys(sheet.columns[name]):
        try:
            values[cell] = _word(name, cell) if kind is str else _unambiguous(cell, kind, marks)
        except ValueError as error:
            raise sheet.error(name, cell, str(error)) from None
    return pd.Series([values[cell] for cell in sheet.columns[name]], dtype=object)


def _word(name: str, cell: str) -> str | None:
    """Names get their usual spelling, so that equal designs stay equal."""
    if name in REQUIRED and not cell:
        raise ValueError("is empty")
    if name == "status":
        statuses = (OK, INFEASIBLE, ERROR)
        if (status := match_name(cell, statuses)) is None:
            raise ValueError(f"is not one of {', '.join(statuses)}")
        return status
    if name == "curve":
        return builtin_name(cell) or _from_text(cell) or None
    choices = knob_info(name)["choices"] if name in KNOBS else None
    return match_name(cell, choices or ()) or _from_text(cell) or None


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
    return pd.Series([_from_text(cell) or None for cell in cells], dtype="str")


def _check_times(sheet: _Sheet, table: pd.DataFrame) -> None:
    """A spreadsheet in another locale reads 333.051 as 333051, and saves that."""
    expected = table["cycles"].astype(float) / table["clock_mhz"]
    ratio = table["time_us"] / expected
    for row in table.index[(ratio > _TIME_TOLERANCE) | (ratio < 1 / _TIME_TOLERANCE)][:1]:
        raise DesignError(
            f"{sheet.path}, line {sheet.lines[row]}: time_us {sheet.columns['time_us'][row]!r} is"
            f" far from cycles / clock_mhz = {expected[row]:.6g}. A spreadsheet may have taken"
            " decimal points for thousands separators: import the original with English numbers"
        )
