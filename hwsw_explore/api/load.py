"""`hx.load`, and what the views accept as a table."""

from collections.abc import Sequence
from os import PathLike
from os.path import exists, isdir
from pathlib import Path

import pandas as pd

from hwsw_explore.errors import DesignError
from hwsw_explore.evaluation.result import PARETO, Result
from hwsw_explore.report.tables.csv_file import read_table
from hwsw_explore.report.tables.reproduction import is_reproduction, merge_reproductions
from hwsw_explore.results.condition import parse_condition
from hwsw_explore.results.expression import parse_objectives
from hwsw_explore.results.layout import LAYOUTS, RESULTS
from hwsw_explore.results.parameters import parameter_columns
from hwsw_explore.results.table import as_table, merge, with_own_front

Table = pd.DataFrame | Result | str | Path


def load(*files: Table, objectives: str | Sequence[str] | None = None) -> pd.DataFrame:
    """Read and merge tables of results.

    Args:
        files: results.csv files, also as a spreadsheet saves them, or the folders that hold them.
            Tables and results in memory may stand among them. Or else reproduction.csv files.
        objectives: The columns or expressions to minimise for the `pareto` column. Without them,
            one table keeps its own objectives, or its search's winners. The front of several is
            in area and time_us.

    Returns:
        One row for each design. Of two, the later is kept, unless only the earlier was simulated
        and both are of one version. Unknown columns are kept, and missing ones are empty.
        `winner` stays true for a design that won a search.

    Raises:
        DesignError: For a cell that cannot be read, or that could mean two numbers.

    Examples:
        >>> import hwsw_explore as hx
        >>> small, fast = (hx.evaluate(curve="sect113r1", digit=n) for n in (4, 16))
        >>> hx.load(small, fast, small)["digit"].tolist()
        [4, 16]
    """
    if not files:
        raise DesignError("load needs a results.csv, such as out/results.csv")
    tables = [_as_frame(file) for file in files]
    if all(map(is_reproduction, tables)):
        if objectives is not None:
            raise DesignError("objectives do not apply to a reproduction, which has no front")
        return merge_reproductions(tables)
    if any(map(is_reproduction, tables)):
        raise DesignError("a reproduction cannot be merged with results. Give one kind of table")
    if any(name not in table.columns for table in tables for name in RESULTS.required):
        raise DesignError(f"a table of results needs the columns {' and '.join(RESULTS.required)}")
    if objectives is None:
        return merge(tables, None)
    own = pd.concat([table[parameter_columns(table)] for table in tables])
    return merge(tables, parse_objectives(objectives, own))


def chosen_rows(source: Table, where: str | None) -> pd.DataFrame:
    """The rows that meet the condition. An index with a name, as `groupby` leaves, is a column."""
    table = _as_frame(source)
    if table is not source and not is_reproduction(table):
        # A file's own marks stand, unless one is missing or an edit has made it false.
        own, checked = table[PARETO], with_own_front(table)
        if own.isna().any() or (own & ~checked[PARETO]).any():
            table = checked
    named = [name for name in table.index.names if name is not None and name not in table.columns]
    table = (table.reset_index(named) if named else table).reset_index(drop=True)
    table = table.set_axis([str(name) for name in table.columns.to_flat_index()], axis="columns")
    return table if where is None else table[parse_condition(where, table).mask(table)]


def _as_frame(source: object) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source
    if isinstance(source, Result):
        return as_table([source.row()])
    if not isinstance(source, str | PathLike):
        raise DesignError(f"expected a table, a Result or a CSV file, not {type(source).__name__}")
    path = Path(source)
    if isdir(path):
        files = [path / layout.file for layout in LAYOUTS]
        path = next(filter(exists, files), files[0])
    return read_table(path)
