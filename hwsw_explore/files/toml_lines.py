"""Diagnostics for TOML files: the line of a key, and the remedy for a syntax error."""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence

from hwsw_explore.files.names import bare

_POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
_PAIR = re.compile(r"\s*([\w.-]{1,40})\s*([=:])([^#]*)")
_KEY = re.compile(r"""(?:^|[\[{,.])\s*["']?([\w -]{1,40}?)["']?\s{0,40}(?=[=.\]])""")
_STRAIGHT = str.maketrans(dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb\u2018\u2019\u201a", '"'))
# It may be part of a private key, which no message quotes.
_LONG_HEX = re.compile(r"(?:[0-9a-f][:\s]?){8}", re.IGNORECASE)
_LONGEST_SHOWN = 100


def explain(error: tomllib.TOMLDecodeError, text: str) -> tuple[int, str]:
    """The number of the faulty line, and the cause, with the right spelling if there is one."""
    position, lines = _POSITION.search(str(error)), text.rstrip().split("\n")
    number = min(int(position[1]), len(lines)) if position and position[1] else len(lines)
    cause, line = _POSITION.sub("", str(error))[:_LONGEST_SHOWN], lines[number - 1]
    if cause.startswith("Cannot overwrite"):
        return number, "this key is given twice"
    if advice := _advice(line):
        return number, advice
    if position and not position[1]:
        return number, f"the file ends too soon ({cause.lower()})"
    return number, cause[0].lower() + cause[1:]


def line_of(keys: Sequence[str | int], text: str) -> int | None:
    """The line of a nested key. `("designs", 2, "digit")` is the digit of the third such table."""
    found, wanted, number = _keys(text), "", None
    for key in keys:
        wanted, times = (bare(key), 1) if isinstance(key, str) else (wanted, key)
        for _ in range(times):
            if (number := next((n for n, name in found if bare(name) == wanted), None)) is None:
                return None
    return number


def _keys(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), start=1):
        yield from ((number, name) for name in _KEY.findall(line.partition("#")[0].strip()))


def _advice(line: str) -> str | None:
    """The cause of a common mistake in a `key = value` line, with the corrected line."""
    pair = _PAIR.match(line)
    if not pair or _parses(line):
        return None
    key, sign, typed = pair[1], pair[2], pair[3].strip()
    value = typed.translate(_STRAIGHT)
    if not value:
        return f"{key} has no value" if sign == "=" else None
    if value.count("[") > value.count("]") or value.startswith(("{", '"""', "'''")):
        return None
    if re.search(r"\s[\w-]+\s*=", value):
        return "each key needs a line of its own"
    if value != typed:
        cause = "quotes must be straight"
    elif sign == ":":
        cause = "a key is followed by ="
    elif value.lower() in ("true", "false"):
        cause = "true and false are in lower case"
    elif "\\" in value:
        cause = "a backslash within double quotes must be doubled"
    elif value.count('"') % 2 or value.count("'") % 2:
        cause = "a quote is not closed"
    elif "," in value and not value.startswith("["):
        cause = "a list needs brackets, and a fraction a decimal point"
    else:
        cause = "names, ranges and hex numbers need quotes"
    shown = '"..."' if len(value) > _LONGEST_SHOWN or _LONG_HEX.search(value) else _mended(value)
    return f"{cause}. Write {key} = {shown}"


def _mended(value: str) -> str:
    """The valid TOML for a value that lacks quotes or brackets, or has the wrong case."""
    if _parses(f"key = {value}"):
        return value
    if value.lower() in ("true", "false"):
        return value.lower()
    items = value.removeprefix("[").removesuffix("]").split(",")
    if value.startswith("[") or items[1:]:
        return f"[{', '.join(_mended(item.strip('[] ')) for item in items if item.strip())}]"
    return json.dumps(value.strip("\"'"), ensure_ascii=False)


def _parses(line: str) -> bool:
    try:
        tomllib.loads(line)
    except (ValueError, RecursionError):
        return False
    return True
