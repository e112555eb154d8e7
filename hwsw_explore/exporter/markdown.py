"""Paragraphs, lists and code blocks in Markdown."""

import re
from collections.abc import Iterable
from textwrap import fill

_LINE_LENGTH = 100
# At the start of a line, these would open a list, a heading or a quotation.
_BEFORE_A_MARKER = re.compile(r" (?=(?:[-+*=#>]+|\d+[.)])(?: |$))")
_UNBREAKABLE = "\0"


def paragraph(*sentences: str) -> str:
    text = _BEFORE_A_MARKER.sub(_UNBREAKABLE, " ".join(" ".join(sentences).split()))
    lines = fill(text, _LINE_LENGTH, break_long_words=False, break_on_hyphens=False)
    return lines.replace(_UNBREAKABLE, " ")


def bullets(*items: str) -> str:
    return "\n".join(paragraph(f"- {item}").replace("\n", "\n  ") for item in items)


def code(lines: Iterable[str]) -> str:
    return "\n".join(f"    {line}".rstrip() for line in lines)
