"""Finding the cells of a table, whatever a spreadsheet has put around them."""

import csv
import re
from collections.abc import Iterator, Sequence
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from hwsw_explore.errors import DesignError
from hwsw_explore.files.names import match_name
from hwsw_explore.files.text import decode, read_whole
from hwsw_explore.results.layout import LAYOUTS, Layout

_DELIMITERS = ",;\t|"
_MAX_TITLE_ROWS = 50
_SAMPLED_LINES = 10 * _MAX_TITLE_ROWS  # a title may span lines
_EDGE = f"(?:^|$|[{_DELIMITERS}])"
_REQUIRED = "|".join(name for layout in LAYOUTS for name in layout.required)
#: A required heading, with the delimiters on both sides, which a neighbour may share.
_HEADING = re.compile(rf'(?i)(?=({_EDGE}[ "_-]*(?:{_REQUIRED})[ "_-]*{_EDGE}))')
# A leading apostrophe keeps a spreadsheet from running the text. Text that already has one before
# such a sign gets another, so that reading can always take one away.
_FORMULA = re.compile(r"'*\s*[-+=@]")


def escape_cell(value: Any) -> Any:
    """The value as it is written to a CSV file, so that no spreadsheet takes it for a formula."""
    if not isinstance(value, str):
        return value
    text = re.sub(r"\r\n?", "\n", value)  # the writer would not quote a lone CR
    return f"'{text}" if _FORMULA.match(text) else text


def unescape_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


class _Record(NamedTuple):
    """A row, and the file's lines that it takes, by number. A quoted cell may span several."""

    cells: list[str]
    lines: dict[int, str]


class _Header(NamedTuple):
    """The kind of table, and the places of its two required columns."""

    layout: Layout
    required: Sequence[int]


class Sheet(NamedTuple):
    """A table's text. `cells` is indexed by the line on which each row ends."""

    cells: pd.DataFrame
    delimiter: str
    layout: Layout


def read_sheet(path: Path) -> Sheet:
    raw = read_whole(path)
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise DesignError(f"{path} is a workbook. Save it as CSV")
    lines = StringIO(decode(raw)).readlines()
    delimiter = _delimiter(lines)
    records = _records(path, lines, delimiter)
    top, layout = _up_to_header(path, records)
    header = top[-1].cells
    known = [match_name(heading, layout.types) for heading in header]
    required = [known.index(name) for name in layout.required]
    found = _Header(layout, required)
    last_known = max(index for index, name in enumerate(known) if name)
    for record in top:
        _check_no_entry_lost(path, record, found, "stands above the header")
    rows = {}
    for record in records:
        given = record.cells
        row = given + [""] * (len(header) - len(given))
        is_remark = sum(map(bool, row)) == 1
        if is_remark or row == header or not any(row[index] for index in required):
            # A gap, a total or the like.
            _check_no_entry_lost(path, record, found, "does not have the header's columns")
            continue
        if len(record.lines) > 1 and len(_entry_lines(record, found)) > 1:
            raise _open_quote(path, record)
        if any(row[len(header) :]) or len(given) <= last_known:
            raise DesignError(
                f"{path}, line {min(record.lines)}: the row has {len(given)} cells,"
                f" and the header {len(header)}"
            )
        rows[max(record.lines)] = row[: len(header)]
    names = [known[n] or unescape_cell(each) or f"column {n + 1}" for n, each in enumerate(header)]
    sheet = pd.DataFrame(list(rows.values()), list(rows), names, dtype=object)
    sheet = sheet.iloc[:, [n for n, each in enumerate(header) if each or sheet.iloc[:, n].any()]]
    for name in sheet.columns[sheet.columns.duplicated()]:
        raise DesignError(f"{path} has two columns named {name}")
    return Sheet(sheet, delimiter, layout)


def _check_no_entry_lost(path: Path, skipped: _Record, header: _Header, why: str) -> None:
    """Refuse to skip a row that holds a design or a figure."""
    if lines := _entry_lines(skipped, header):
        if len(skipped.lines) > 1:
            raise _open_quote(path, skipped)
        entry = header.layout.entry
        raise DesignError(f"{path}, line {lines[0]}: this looks like a {entry}, but {why}")


def _entry_lines(record: _Record, header: _Header) -> list[int]:
    """The lines that, under some delimiter and with quotes ignored, fill both required columns."""
    name, word = header.required

    def is_entry(cells: list[str]) -> bool:
        # A delimiter within quotes, or an inserted cell, moves the later cells to the right.
        return any(
            header.layout.is_word(cells[word + shift]) and cells[name + shift] + cells[name]
            for shift in range(len(cells) - max(header.required))
        )

    return [
        number
        for number, line in record.lines.items()
        if any(is_entry([cell.strip('" \t\n') for cell in line.split(d)]) for d in _DELIMITERS)
    ]


def _open_quote(path: Path, record: _Record) -> DesignError:
    return DesignError(
        f"{path}, line {min(record.lines)}: a quote opens a cell that takes in the rows up to line"
        f' {max(record.lines)}. Close the quote, or remove it. Within a quoted cell, write " as ""'
    )


def _delimiter(lines: Sequence[str]) -> str:
    """The delimiter in the line that looks most like the header.

    CleverCSV is shown only our own headings: titles, remarks and decimal commas would mislead it.
    """
    from clevercsv import Detector  # slow to import, and a sweep only writes

    top = lines[:_SAMPLED_LINES]
    candidates = (top[index:] for index, line in enumerate(top) if _HEADING.search(line))
    header = max(candidates, key=_header_score, default=[""])[0]  # the earliest on a tie
    dialect = Detector().detect("".join(_HEADING.findall(header)), delimiters=_DELIMITERS)
    return (dialect and dialect.delimiter) or ","


def _header_score(lines: Sequence[str]) -> tuple[bool, int]:
    """How much the first line looks like the header.

    What counts first is whether entries below share its delimiter, and then how many columns it
    names: a title may name more columns than a narrow table has.
    """
    own = set("".join(_HEADING.findall(lines[0]))) & set(_DELIMITERS)
    cells = [cell.strip('" \n') for cell in re.split(f"[{_DELIMITERS}]", lines[0])]
    layout = _likeliest(LAYOUTS, cells)
    below = (cell.strip('" \t\n') for line in lines[1:] for d in own for cell in line.split(d))
    return any(map(layout.is_word, below)), _known_names(layout, cells)


def _likeliest(layouts: Sequence[Layout], headings: Sequence[str]) -> Layout:
    return max(layouts, key=lambda layout: _known_names(layout, headings))


def _known_names(layout: Layout, headings: Sequence[str]) -> int:
    return len({match_name(heading, layout.types) for heading in headings} - {None})


def _up_to_header(path: Path, records: Iterator[_Record]) -> tuple[list[_Record], Layout]:
    top = []
    for record in islice(records, _MAX_TITLE_ROWS):
        top.append(record)
        cells = record.cells
        if fitting := [x for x in LAYOUTS if all(match_name(name, cells) for name in x.required)]:
            return top, _likeliest(fitting, cells)
    wanted = ", or ".join(f"{' and '.join(each.required)} as in {each.file}" for each in LAYOUTS)
    raise DesignError(f"{path} is not a table of results: no row names the columns {wanted}")


def _records(path: Path, lines: Sequence[str], delimiter: str) -> Iterator[_Record]:
    # pandas gives neither line numbers nor a row's length, and refuses a quote that ends nowhere.
    # Not strict, which would refuse a cell such as "5" inch and still miss a pair of stray quotes.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    done = 0
    try:
        for row in reader:
            taken = dict(enumerate(lines[done : reader.line_num], start=done + 1))
            done = reader.line_num
            yield _Record([cell.strip() for cell in row], taken)
    except csv.Error as error:
        raise DesignError(f"{path}, line {done + 1}: {error}. Is a quote left open?") from None
