"""Tables on the terminal."""

from collections.abc import Iterable, Sequence
from typing import Any

import typer

from hwsw_explore.files.spelling import spell


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print plain columns, never cut or wrapped, so that every figure can be read and copied."""
    values = [list(row) for row in rows]
    numeric = [
        all(isinstance(row[column], int | float | None) for row in values)
        for column in range(len(header))
    ]
    lines = [list(header), *([spell(value) for value in row] for row in values)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        cells = zip(line, widths, numeric, strict=True)
        text = "  ".join(c.rjust(w) if right else c.ljust(w) for c, w, right in cells).rstrip()
        typer.secho(text, bold=number == 0)
