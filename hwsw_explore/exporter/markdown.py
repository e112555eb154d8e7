"""Pieces of Markdown, in which a user's text stays text."""

import re
from collections.abc import Iterable, Sequence
from textwrap import fill

_LINE_LENGTH = 100
# An underscore inside a word means nothing, and names are full of them.
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def escaped(text: str) -> str:
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return _MARKUP.sub(r"\\\g<0>", line).translate(_ENTITIES)


def paragraph(*sentences: str) -> str:
    text = " ".join(" ".join(sentences).split())
    return fill(text, _LINE_LENGTH, break_long_words=False, break_on_hyphens=False)


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def code(lines: Iterable[str]) -> str:
    return "\n".join(f"    {line}".rstrip() for line in lines)
