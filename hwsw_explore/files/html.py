"""Tables of names and values in HTML, for Jupyter."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

from hwsw_explore.files.spelling import spell

_CELL = 'style="text-align: left; overflow-wrap: anywhere"'


def html_table(heading: str, rows: Mapping[str, tuple[Any, str]]) -> str:
    """A line for each name that has a value, with that value and its meaning."""
    lines = (
        (name, spell(value), meaning)
        for name, (value, meaning) in rows.items()
        if value is not None
    )
    return html_lines(lines, (heading, "value", "meaning"))


def html_lines(lines: Iterable[Sequence[str]], header: Sequence[str] = ()) -> str:
    """A table of plain text, under a header if there is one."""
    head = [_row("th", *header)] if header else []
    return "\n".join(["<table>", *head, *(_row("td", *line) for line in lines), "</table>"])


def folded(summary: str, content: str) -> str:
    """Content that shows when its summary is clicked."""
    return f"<details><summary>{summary}</summary>\n{content}\n</details>"


def html_text(text: str) -> str:
    """Text that stays text. MathJax looks for pairs of dollar signs, but not across elements."""
    return escape(text).replace("$", "<span>$</span>")


def _row(tag: str, *cells: str) -> str:
    return f"<tr>{''.join(f'<{tag} {_CELL}>{html_text(cell)}</{tag}>' for cell in cells)}</tr>"
