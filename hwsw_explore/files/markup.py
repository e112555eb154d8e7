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
_GREEK_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_LATEX |= {
    letter: f"$\\{name}$"
    for letter, name in zip("ΓΔΘΛΞΠΣΥΦΨΩ", _GREEK_CAPITALS.split(), strict=True)
}
# What LaTeX sets without a package. Any other character stops it with an error.
_PLAIN_LATEX = re.compile(r"[ -~¡-ª¬®-º¼-ÏÑ-Ýß-ïñ-ýÿ\u2010-\u2014\u2018\u2019“”†‡•…‰€™←-↓ıŁłŒœ]")
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)


def markdown_text(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", _one_line(text))


def latex_text(text: str) -> str:
    escaped = "".join(map(_latex_character, unicodedata.normalize("NFC", _one_line(text))))
    return re.sub(r"([-'])(?=\1)", r"\1{}", escaped)  # a pair would become a dash or a quote


def _latex_character(character: str) -> str:
    if character in _LATEX or _PLAIN_LATEX.match(character):
        return _LATEX.get(character, character)
    parts = unicodedata.normalize("NFD", character)
    if parts[0].isascii() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def plot_text(text: str, limit: int = 48) -> str:
    """Between two dollar signs, matplotlib would see mathematics. A long path keeps both ends."""
    line = _one_line(text)
    if len(line) > limit:
        line = f"{line[: limit // 3]}\N{HORIZONTAL ELLIPSIS}{line[limit // 3 - limit + 1 :]}"
    return line.replace("$", r"\$")


def _one_line(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)
