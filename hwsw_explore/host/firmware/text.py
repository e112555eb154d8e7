"""Pieces of C text. Whatever a user has named passes through `identifiers` or `comment`."""

import re
import textwrap
from collections.abc import Callable, Iterable
from pathlib import Path
from string import Template

_TEMPLATES = Path(__file__).parent / "templates"


def template(name: str, **values: object) -> str:
    """The file of this name in `templates/`, with the values in place of its `$` names.

    The library's own `${name}`, `${NAME}` and `${on_stack}` stay, for `naming.with_name`.
    """
    source = Template((_TEMPLATES / name).read_text(encoding="ascii"))
    text = source.substitute(values, name="${name}", NAME="${NAME}", on_stack="${on_stack}")
    return re.sub(r"\n\s*\n}", "\n}", text)  # where a function's last part is empty


def identifiers(names: Iterable[str], shorten: Callable[[str], str] = str) -> dict[str, str]:
    """A distinct C identifier for each name, fit to follow a prefix. `shorten` is applied first.

    >>> identifiers(["x'", "x*"])
    {"x'": 'x_', 'x*': 'x__'}
    """
    chosen: dict[str, str] = {}
    for name in names:
        plain = re.sub(r"\W+", "_", shorten(name), flags=re.ASCII)[:48]
        while plain in chosen.values():
            plain += "_"
        chosen[name] = plain
    return chosen


def comment(text: str) -> str:
    """A C comment, without the characters that could end it, continue a line or form a trigraph."""
    return "/* " + re.sub(r"[^\w.,:;'()+=^-]+", " ", text, flags=re.ASCII).strip() + " */"


def indented(lines: Iterable[str], levels: int = 1) -> list[str]:
    return [line and "    " * levels + line for line in lines]


def function(signature: str, body: Iterable[str]) -> str:
    return "\n".join([signature, "{", *indented(body), "}", ""])


def counted_loop(counter: str, count: int, body: Iterable[str]) -> list[str]:
    kind = "uint_fast8_t" if count < 256 else "uint_fast16_t"
    return [f"for ({kind} {counter} = {count}; {counter}; {counter}--) {{", *indented(body), "}"]


def wrapped(text: str) -> list[str]:
    """One statement, with its later lines indented."""
    return textwrap.wrap(text, 88, subsequent_indent="    ", break_long_words=False)


def split(value: int, bits: int, width: int) -> list[int]:
    """The `width`-bit words of a value, the lowest first.

    >>> split(0x102, 12, 8)
    [2, 1]
    """
    return [value >> first & (1 << width) - 1 for first in range(0, bits, width)]


def hex_words(value: int, bits: int, width: int) -> list[str]:
    return [f"0x{word:0{width // 4}x}" for word in split(value, bits, width)]


def array(declaration: str, items: Iterable[str]) -> str:
    """The definition of a static array."""
    lines = indented(textwrap.wrap(", ".join(items), 92))
    return "\n".join([f"static {declaration} = {{", *lines, "};"])


def lines_of(statements: Iterable[str], levels: int = 1) -> str:
    """The statements indented, each with its end of line."""
    return "".join(f"{line}\n" for line in indented(statements, levels))


def element_rows(values: Iterable[int], bits: int, width: int) -> str:
    """The inside of an initialiser for an array of elements."""
    rows = (wrapped(f"{{{', '.join(hex_words(value, bits, width))}}},") for value in values)
    return "\n".join(indented(line for row in rows for line in row))
