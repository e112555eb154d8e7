"""Finding the cells of a results.csv, whatever a spreadsheet has put around them."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any

from hwsw_explore.data import decode, match_name, read_bytes
from hwsw_explore.errors import DesignError
from hwsw_explore.explore.table import COLUMN_TYPES

REQUIRED = ("curve", "status")

_DELIMITERS = ",;\t|"
_MAX_TITLE_ROWS = 50
# A leading apostrophe keeps a spreadsheet from running the text. Text that already has one before
# such a sign gets another, so that reading can always take one away.
_FORMULA = re.compile(r"'*\s*[-+=@]")


def as_text(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = re.sub(r"\r\n?", "\n", value)  # the writer would not quote a lone CR
    return f"'{text}" if _FORMULA.match(text) else text


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


@dataclass(frozen=True)
class Sheet:
    """The cells under each heading, and the line on which each row ends."""

    path: Path
    delimiter: str
    columns: dict[str, Sequence[str]]
    lines: Sequence[int]

    def error(self, name: str, cell: str, problem: str) -> DesignError:
        line = self.lines[self.columns[name].index(cell)]
        return DesignError(f"{self.path}, line {line}: {name} {cell[:40]!r} {problem}")


def read_sheet(path: Path) -> Sheet:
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
            name = known[index] or from_text(heading) or f"column {index + 1}"
            if name in columns:
                raise DesignError(f"{path} has two columns named {name}")
            columns[name] = column
    return Sheet(path, delimiter, columns, lines)


def _decoded(path: Path) -> str:
    """Unlike the files that people write, results have no limit on their size."""
    raw = read_bytes(path)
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
