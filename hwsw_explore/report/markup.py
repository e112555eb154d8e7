"""Keeping text as text in Markdown, LaTeX and plots."""

import re
import unicodedata

_MARKDOWN = re.compile(r"[\\`*\[\]<>|&$~]|(?<![^\W_])_|_(?![^\W_])")
_LATEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    # After a line's end, LaTeX takes these for options.
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "\N{MICRO SIGN}": r"$\mu$",
    "\N{LESS-THAN OR EQUAL TO}": r"$\le$",
    "\N{GREATER-THAN OR EQUAL TO}": r"$\ge$",
}
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma"
    " sigma tau upsilon phi chi psi omega"
)
_LATEX |= {
    chr(code): "$o$" if name == "o" else f"$\\{name}$"
    for code, name in enumerate(_GREEK.split(), ord("\N{GREEK SMALL LETTER ALPHA}"))
}


def markdown_text(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", _one_line(text))


def latex_text(text: str) -> str:
    escaped = "".join(_LATEX.get(character, character) for character in _one_line(text))
    return re.sub(r"-(?=-)", "-{}", escaped)


def plot_text(text: str, limit: int = 48) -> str:
    """Between two dollar signs, matplotlib would see mathematics. A long path keeps both ends."""
    line = _one_line(text)
    if len(line) > limit:
        line = f"{line[: limit // 3]}\N{HORIZONTAL ELLIPSIS}{line[limit // 3 - limit + 1 :]}"
    return line.replace("$", r"\$")


def _one_line(text: str) -> str:
    return "".join(" " if unicodedata.category(each) == "Cc" else each for each in text)
