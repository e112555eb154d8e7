"""How Markdown and LaTeX write a table's text, numbers, rules and caption."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from hwsw_explore.errors import DesignError
from hwsw_explore.files.markup import Latex, latex_text, markdown_text, markup_table
from hwsw_explore.report.tables.precision import Number

_LABEL = re.compile(r"[A-Za-z0-9][A-Za-z0-9:._/+-]*")
_POWER = re.compile(r"\^(-?\d+(?:\.\d+)?)(?![\w.^])")


@dataclass(frozen=True)
class Language(ABC):
    """A markup language, with the options of one table.

    Attributes:
        for_print: Whether default headings and units are spelt for readers, and not as typed.
    """

    suffix: ClassVar[str]
    for_print: ClassVar[bool]

    booktabs: bool = False
    caption: str | None = None
    label: str | None = None

    @abstractmethod
    def text(self, text: str) -> str:
        """The text escaped, unless it is marked as `Latex`."""

    def title(self, title: str) -> str:
        """A default heading, which may be an expression."""
        return self.text(title)

    @abstractmethod
    def number(self, number: Number) -> str: ...

    @abstractmethod
    def table(
        self, headings: Sequence[str], rows: Sequence[Sequence[str]], alignments: Sequence[str]
    ) -> str:
        """The whole table, from headings and cells that are already in this language."""


@dataclass(frozen=True)
class MarkdownTable(Language):
    suffix, for_print = ".md", False

    def __post_init__(self) -> None:
        if self.booktabs or self.label is not None:
            raise DesignError(
                f"{'booktabs' if self.booktabs else 'label'} does not apply to Markdown."
                " Use format latex, or a .tex file"
            )

    def text(self, text: str) -> str:
        if isinstance(text, Latex):  # Jupyter, GitHub and Pandoc set what stands between dollars
            return " ".join(text.split()).replace("|", r"\|")
        return markdown_text(text)

    def number(self, number: Number) -> str:
        return number.digits + ("" if number.exponent is None else f"e{number.exponent}")

    def table(
        self, headings: Sequence[str], rows: Sequence[Sequence[str]], alignments: Sequence[str]
    ) -> str:
        # Pandoc makes a caption of this paragraph, and it reads as one elsewhere.
        caption = "" if self.caption is None else f"Table: {self.text(self.caption)}\n\n"
        return caption + markup_table(headings, rows, "pipe", alignments) + "\n"


@dataclass(frozen=True)
class LatexTable(Language):
    suffix, for_print = ".tex", True

    def __post_init__(self) -> None:
        if self.label is not None and not _LABEL.fullmatch(self.label):
            raise DesignError(
                f"label {self.label[:40]!r} is not accepted. Accepted: a letter or a digit,"
                " and then also : . _ / + -, such as tab:designs"
            )

    def text(self, text: str) -> str:
        if isinstance(text, Latex):  # a rule would take a leading bracket for its option
            return "{}" * text.lstrip().startswith("[") + text
        return latex_text(text)

    def title(self, title: str) -> str:
        parts = _POWER.split(title.replace("²", "^2").replace("³", "^3"))
        return "".join(f"$^{{{x}}}$" if n % 2 else latex_text(x) for n, x in enumerate(parts))

    def number(self, number: Number) -> str:
        if number.exponent is None:
            return number.digits.replace("-", "$-$")
        return rf"${number.digits} \times 10^{{{number.exponent}}}$"

    def table(
        self, headings: Sequence[str], rows: Sequence[Sequence[str]], alignments: Sequence[str]
    ) -> str:
        # tabulate's own booktabs style escapes the cells, and without rows it declares no columns.
        _, *lines = markup_table(headings, rows, "latex_raw", alignments).split("\n")
        if self.booktabs:
            rules = [index for index, line in enumerate(lines) if line == r"\hline"]
            lines[rules[0]], lines[rules[-2]] = r"\toprule", r"\midrule"
            lines[rules[-1]] = r"\bottomrule"
        lines.insert(0, rf"\begin{{tabular}}{{{''.join(side[0] for side in alignments)}}}")
        if self.caption is not None or self.label is not None:
            # A label needs a caption, even an empty one, or it refers to the section's number.
            caption = rf"\caption{{{self.text(self.caption or '')}}}"
            label = [] if self.label is None else [rf"\label{{{self.label}}}"]
            top = [r"\begin{table}", r"\centering", caption, *label, r"\smallskip"]
            lines = [*top, *lines, r"\end{table}"]
        return "\n".join(lines) + "\n"


LANGUAGES: dict[str, type[Language]] = {"markdown": MarkdownTable, "latex": LatexTable}
