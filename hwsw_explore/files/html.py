"""Tables of names and values in HTML, for Jupyter."""

from collections.abc import Mapping
from html import escape
from typing import Any

from hwsw_explore.files.spelling import spell

_CELL = 'style="text-align: left; overflow-wrap: anywhere"'


def html_table(heading: str, rows: Mapping[str, tuple[Any, str]]) -> str:
    """A line for each name that has a value, with that value and its meaning."""
    lines = [
        _row("td", name, spell(value), meaning)
        for name, (value, meaning) in rows.items()
        if value is not None
    ]
    return "\n".join(["<table>", _row("th", heading, "value", "meaning"), *lines, "</table>"])


def folded(summary: str, content: str) -> str:
    """Content that shows when its summary is clicked."""
    return f"<details><summary>{summary}</summary>\n{content}\n</details>"


def html_text(text: str) -> str:
    """Text that stays text. MathJax looks for pairs of dollar signs, but not across elements."""
    return escape(text).replace("$", "<span>$</span>")


def _row(tag: str, *cells: str) -> str:
    return f"<tr>{''.join(f'<{tag} {_CELL}>{html_text(cell)}</{tag}>' for cell in cells)}</tr>"
