"""The manual's pages, and the snippets in them.

What follows a fence says what is done with the snippet:

    sh, python          it is run
    KIND title="FILE"   it is written to the file, which a later snippet must use
    diff title="FILE"   it is applied to the file
    pycon               nothing here: it is a docstring's example, which runs as a doctest
    text output         the last snippet must have printed each of its lines
    text figure         nothing: it is a diagram or a formula
"""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

_FENCED = r"^```(?P<kind>[^\n]*?)(?: title=\"(?P<file>[^\"]+)\")?\n(?P<text>.*?)^```$"
# A command in running text. One with a PLACEHOLDER, or without arguments, is only a name.
_INLINE = r"`(?P<command>(?:hwsw [a-z]+|python) [^`]+)`"


class Snippet(NamedTuple):
    kind: str
    file: str | None
    text: str


def snippets(page):
    found = []
    for match in re.finditer(f"{_FENCED}|{_INLINE}", page.read_text("utf-8"), re.M | re.S):
        if match["command"] is None:
            found.append(Snippet(*match.group("kind", "file", "text")))
        elif not re.search("[A-Z]{3}", match["command"]) and "|" not in match["command"]:
            found.append(Snippet("sh", None, " ".join(match["command"].split())))
    return found


def prose(page):
    return re.sub(_FENCED, "", page.read_text("utf-8"), flags=re.M | re.S)
