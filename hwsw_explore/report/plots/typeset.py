"""Measuring and wrapping text, and checking the user's mathematics. Lengths are in points."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from hwsw_explore.errors import DesignError
from hwsw_explore.files.markup import plot_text

_DOLLAR = re.compile(r"(?<!\\)\$")
#: A word runs to the next space that is outside mathematics.
_WORD = re.compile(r"(?:\\\$|\$(?:\\\$|[^$])*\$|\S)+")
#: A word that is too long is broken after a hyphen or the like, or else between characters.
_SYLLABLE = re.compile(r"(?:\\\$|\$(?:\\\$|[^$])*\$|[^-_/…])*[-_/…]?")
_CHARACTER = re.compile(r"\\\$|\$(?:\\\$|[^$])*\$|.")
_PARSER_NOISE = re.compile(r"^\w+Exception: |(, found .*)?\s*\(at char.*")
_SCREEN_DPI = 100


class TypeSizes(NamedTuple):
    """The sizes of type: for titles, for ticks, for legends and names, and for small print."""

    title: float
    tick: float
    legend: float
    small: float


SCREEN_TYPE, PRINT_TYPE = TypeSizes(10, 10, 8, 7.5), TypeSizes(8, 7, 7, 6.5)


def text_width(text: str, font: float | FontProperties) -> float:
    """The width of escaped text, on the screen or in a file, whichever is more."""
    properties = font.copy() if isinstance(font, FontProperties) else FontProperties(size=font)
    return max(_line_width(line, properties) for line in text.split("\n"))


@lru_cache(maxsize=4096)
def _line_width(line: str, font: FontProperties) -> float:
    is_math = has_mathematics(line)
    line = line if is_math else line.replace(r"\$", "$")
    exact = text_to_path.get_text_width_height_descent(line, font, is_math)[0]
    screen: RendererBase = RendererAgg(1, 1, _SCREEN_DPI)  # type: ignore[no-untyped-call]
    hinted = screen.get_text_width_height_descent(line, font, is_math)[0]
    return float(max(exact, hinted * 72 / _SCREEN_DPI))


def wrap(text: str, width: float, size: float) -> str:
    """Break escaped text into lines of at most `width`, but never inside mathematics."""
    if text_width(text, size) <= width:
        return text
    lines = []
    for paragraph in text.split("\n"):
        lines.append("")
        for word in _WORD.findall(paragraph):
            for place, piece in enumerate(_pieces(word, width, size, (_SYLLABLE, _CHARACTER))):
                longer = lines[-1] + " " * (place == 0) + piece if lines[-1] else piece
                if lines[-1] and text_width(longer, size) > width:
                    lines.append(piece)
                else:
                    lines[-1] = longer
    return "\n".join(lines)


def _pieces(word: str, width: float, size: float, breaks: Sequence[re.Pattern[str]]) -> list[str]:
    if not breaks or text_width(word, size) <= width:
        return [word]
    parts = filter(None, breaks[0].findall(word))
    return [piece for part in parts for piece in _pieces(part, width, size, breaks[1:])]


def widest_syllable(text: str, size: float) -> float:
    """The least width to which escaped text can be wrapped with no break between letters."""
    words = _WORD.findall(text)
    return max(
        (text_width(each, size) for word in words for each in _SYLLABLE.findall(word) if each),
        default=0,
    )


def has_mathematics(text: str) -> bool:
    """Whether escaped text has any."""
    return bool(_DOLLAR.search(text))


def with_mathematics(option: str, text: object) -> str:
    r"""A user's title for matplotlib, in which dollar signs enclose mathematics.

    >>> print(with_mathematics("title", "$2^{163}$"), with_mathematics("title", "in $"))
    $2^{163}$ in \$
    """
    if not isinstance(text, str):
        raise DesignError(f"{option} must be text, not {text!r}")
    lines = []
    for given in text.split("\n"):
        parts = [plot_text(part.replace(r"\$", "$")) for part in _DOLLAR.split(given)]
        closed = len(parts) % 2 == 1
        line = ("$" if closed else r"\$").join(parts)
        try:
            # A dollar sign without a partner is a currency, unless TeX follows it.
            if not closed and re.search(r"[\\^{]|_\w\b", "".join(parts[1:]).replace(r"\$", "")):
                raise ValueError("a $ is not closed")
            if has_mathematics(line):
                text_width(line, PRINT_TYPE.title)
        except (ValueError, RecursionError) as error:
            cause = _PARSER_NOISE.sub("", str(error).strip().split("\n")[-1])
            shown = "".join(filter(str.isprintable, given[:80]))
            raise DesignError(
                f"cannot set the mathematics in {option} '{shown}': {cause}."
                r" Accepted: matplotlib's mathtext between two $, and \$ for a dollar sign"
            ) from None
        lines.append(line)
    return "\n".join(lines)
