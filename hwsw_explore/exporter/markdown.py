"""Paragraphs, lists and code blocks in Markdown."""

from collections.abc import Iterable
from textwrap import fill

_LINE_LENGTH = 100


def paragraph(*sentences: str) -> str:
    text = " ".join(" ".join(sentences).split())
    return fill(text, _LINE_LENGTH, break_long_words=False, break_on_hyphens=False)


def bullets(*items: str) -> str:
    return "\n".join(paragraph(f"- {item}").replace("\n", "\n  ") for item in items)


def code(lines: Iterable[str]) -> str:
    return "\n".join(f"    {line}".rstrip() for line in lines)
