"""Escaping text for Markdown, LaTeX and plots, and laying out tables in the first two."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from pylatexenc.latexencode import RULE_DICT, UnicodeToLatexConversionRule, UnicodeToLatexEncoder

# An underscore inside a word means nothing, and names are full of them.
_MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_PLOTLY_ENTITIES = _ENTITIES | str.maketrans({"%": "&#37;", "$": "&#36;"})

#: Where pylatexenc's own choice would not print the character in LaTeX's default fonts.
_LATEX_OVERRIDES = {
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # after a row's end, these would be its options
    "`": r"\textasciigrave",
    '"': r"\texttt{\char34}",
    "|": r"\textbar",
    "\N{MICRO SIGN}": r"\ensuremath{\mu}",
    "\N{NON-BREAKING HYPHEN}": "-",
    "\N{MINUS SIGN}": r"\ensuremath{-}",
}
_LATEX = UnicodeToLatexEncoder(
    conversion_rules=[
        UnicodeToLatexConversionRule(RULE_DICT, str.maketrans(_LATEX_OVERRIDES)),
        "defaults",
    ],
    replacement_latex_protection="braces-after-macro",
    unknown_char_warning=False,
)
#: For most other characters, pylatexenc gives a macro of some package.
_NEEDS_NO_PACKAGE = re.compile(
    r"[ -ª¬-º¼-ÏÑ-Ýß-ïñ-ýÿıŁłŒœ\u0391-\u03c9\u2010-\u2014\u2018\u2019“”†‡•…‰€™←-↓\u2212≤≥]"
)
#: The macro for each combining accent that those fonts have.
_ACCENTS = str.maketrans(
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
    "`'^~=u.\"rHvdc",
)


class Latex(str):
    r"""A table's heading or caption that is LaTeX already, and is not escaped.

    Examples:
        >>> import hwsw_explore as hx
        >>> heading = {"area*time_us": hx.Latex(r"$A \cdot T$")}
        >>> text = hx.table(hx.evaluate(curve="sect113r1"), columns=heading, format="latex")
        >>> print(text.splitlines()[2].strip())
        $A \cdot T$ \\
    """

    __slots__ = ()


def markdown_text(text: str) -> str:
    r"""The text on one line, escaped so that Markdown shows it as it is.

    >>> print(markdown_text("time_us | *fast* <b>"))
    time_us \| \*fast\* &lt;b&gt;
    """
    line = " ".join(_one_line(text).split())
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", line).translate(_ENTITIES)


def latex_text(text: str) -> str:
    r"""The text on one line, for LaTeX without packages. What it cannot set becomes a code point.

    >>> print(latex_text("50% of λ_1, 曲"))
    50\% of \ensuremath{\lambda}\_1, {[}U+66F2{]}
    """
    escaped = "".join(map(_latex_character, unicodedata.normalize("NFC", _one_line(text))))
    return re.sub(r"([-'])(?=\1)", r"\1{}", escaped)  # a pair would become a dash or a quote


def _latex_character(character: str) -> str:
    if _NEEDS_NO_PACKAGE.match(character):
        return str(_LATEX.unicode_to_latex(character))
    parts = unicodedata.normalize("NFD", character)
    if len(parts) == 2 and parts[0].isascii() and ord(parts[1]) in _ACCENTS:
        return f"\\{parts[1].translate(_ACCENTS)}{{{parts[0]}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def plot_text(text: str) -> str:
    """The text on one line for matplotlib, where two dollar signs would enclose mathematics."""
    return _one_line(text).replace("$", r"\$")


def plotly_text(text: str) -> str:
    """The text on one line for Plotly, which reads tags, templates and mathematics in it.

    >>> plotly_text("<b>%{x} $1")
    '&lt;b&gt;&#37;{x} &#36;1'
    """
    return _one_line(text).translate(_PLOTLY_ENTITIES)


def _one_line(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)


def markup_table(
    headings: Sequence[str],
    rows: Iterable[Iterable[object]],
    style: str = "pipe",
    alignments: Sequence[str] | None = None,
) -> str:
    """A table of cells that are already escaped, in one of tabulate's styles.

    Cells are never read as numbers. They are padded only if `alignments` gives "left" or "right"
    for each column.

    >>> print(markup_table(["id", "time"], [["007", "1.50"]]))
    | id | time |
    |------|--------|
    | 007 | 1.50 |
    """
    from tabulate import tabulate  # slow to import, and every plot needs this module

    cells = [list(map(str, row)) for row in rows]
    return tabulate(
        cells, headings, style, disable_numparse=True, stralign=None, colalign=alignments
    )
