"""Removal of the // and /* */ comments that formulae pasted from Magma or C may have."""

import re
from itertools import islice

from hwsw_explore.ir.lexer import Line

# After these words stands free text or a path, which may hold a '//' as a web address does.
_TEXT = re.compile(r"\s*(?:(?:source|extends)\s*:(?!=)|fails\s+when\b)\s*\S", re.IGNORECASE)
_OPENING = re.compile(r"#|//|/\*")
_OPENING_IN_TEXT = re.compile(r"#|(?<=\s)(?://|/\*)")


def blank_comments(lines: list[str], file: str) -> list[str]:
    """The lines with spaces for each `//` and `/* */` comment, so that all else keeps its place."""
    blanked = []
    unclosed: tuple[Line, int] | None = None
    for index, line in enumerate(lines):
        pieces, position, opening = [], 0, _OPENING
        if not unclosed and (text := _TEXT.match(line)):
            pieces, position, opening = [text[0]], text.end(), _OPENING_IN_TEXT
        while position < len(line):
            if unclosed:
                closing = line.find("*/", position)
                end, unclosed = (len(line), unclosed) if closing < 0 else (closing + 2, None)
                pieces.append(" " * (end - position))
            elif not (mark := opening.search(line, position)):
                pieces.append(line[position : (end := len(line))])
            elif mark[0] != "/*":
                pieces.append(line[position : mark.start()])
                break
            elif opening is _OPENING_IN_TEXT and not _is_closed(lines, index, mark.end()):
                pieces.append(line[position : (end := mark.end())])
            else:
                pieces.append(line[position : mark.start()] + "  ")
                end, unclosed = mark.end(), (Line(file, index + 1, line), mark.start())
            position = end
        blanked.append("".join(pieces))
    if unclosed:
        raise unclosed[0].error(unclosed[1], "this comment is never closed with '*/'")
    return blanked


def _is_closed(lines: list[str], index: int, position: int) -> bool:
    """Whether a `/*` in free text opens a comment, that is, has a `*/` of its own."""
    if "*/" in lines[index][position:]:
        return True
    for line in islice(lines, index + 1, None):
        before, closing, _ = line.partition("*/")
        if closing or "/*" in before:
            return not (_OPENING.search(before) or _TEXT.match(before))
    return False
