"""Reading TOML files, with errors that name the line."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hwsw_explore.errors import DesignError
from hwsw_explore.files.text import read_text
from hwsw_explore.files.toml_lines import explain, line_of

MAX_KEY_PARTS = 32

# tomllib's time and memory grow with the square of a dotted key's length.
_DEEP_KEY = re.compile(rf"^(?:[^\n.,=#]*\.){{{MAX_KEY_PARTS}}}", re.MULTILINE)


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path), path)


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    """Parse a file's text. A syntax error becomes a `DesignError` with the line and a remedy."""
    # Text that is pasted from a web page or a paper has no-break spaces.
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    if _DEEP_KEY.search(text):
        raise DesignError(f"{path} has a key of more than {MAX_KEY_PARTS} dotted parts")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line, cause = explain(error, text)
        raise DesignError(f"{path}, line {line} is not valid TOML: {cause}") from None
    except RecursionError:
        raise DesignError(f"{path} nests its lists or tables too deeply") from None
    except ValueError:
        raise DesignError(f"{path} has a number of thousands of digits") from None


@contextmanager
def in_file(name: str | Path, text: str) -> Iterator[None]:
    """Prefix each `DesignError` with the TOML file's name and the line of the faulty key.

    The key is the one that `names.under` has recorded in the error.
    """
    try:
        yield
    except DesignError as error:
        line = line_of(error.keys, text)
        raise DesignError(f"{name}{f', line {line}' if line else ''}: {error}") from None
