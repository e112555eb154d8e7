"""The package's data files, and the one place where text files and names are read."""

import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from hwsw_explore.data.toml_lines import explain, line_of
from hwsw_explore.errors import DesignError, unknown_name

DATA = Path(__file__).parent
MAX_FILE_BYTES = 4_000_000
MAX_KEY_PARTS = 32

# tomllib's time and memory grow with the square of a dotted key's length.
_DEEP_KEY = re.compile(rf"^(?:[^\n.,=#]*\.){{{MAX_KEY_PARTS}}}", re.MULTILINE)
_SEPARATORS = re.compile(r"[-_\s\N{HYPHEN}-\N{EM DASH}\N{MINUS SIGN}]")
# Left to choose among all code pages, a detector takes the few accents of a file for any of them.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")

_Value = TypeVar("_Value")


def read_bytes(path: Path, most: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except (OSError, ValueError) as error:
        raise DesignError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None


def read_whole(path: Path, most: int | None = None) -> bytes:
    """Refuses more than `most` bytes. A device may never end, so it always has a limit."""
    if most is None and os.path.exists(path) and path.is_char_device():
        most = MAX_FILE_BYTES
    raw = read_bytes(path, most + 1 if most else -1)
    if most and len(raw) > most:
        raise DesignError(f"{path} is larger than the limit of {most:,} bytes")
    return raw


def read_text(path: Path) -> str:
    """The text of a file, whichever editor saved it."""
    return decode(read_whole(path, MAX_FILE_BYTES))


def decode(raw: bytes) -> str:
    """The text, with LF line ends."""
    import chardet  # slow to import, and `--help` reads no file

    # The line ends keep a last "é" in Windows-1252 from passing for UTF-8 that was cut short.
    found = chardet.detect(raw + b"\n\n", max_bytes=len(raw) + 2, include_encodings=_ENCODINGS)
    return re.sub(r"\r\n?", "\n", raw.decode(found["encoding"] or "utf-8", errors="replace"))


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path), path)


def parse_toml(text: str, path: Path) -> dict[str, Any]:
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
    """Starts each refusal with the TOML file's name, and with the line that `under` points to."""
    try:
        yield
    except DesignError as error:
        line = line_of(error.keys, text, lambda found, wanted: _bare(found) == _bare(wanted))
        raise DesignError(f"{name}{f', line {line}' if line else ''}: {error}") from None


@contextmanager
def under(*keys: str | int) -> Iterator[None]:
    """Marks each refusal as one about the value of this key, or of this place in a list."""
    try:
        yield
    except DesignError as error:
        error.keys = (*keys, *error.keys)
        raise


def is_path(text: str | Path, folder: Path = Path()) -> bool:
    """Whether a file is meant. A bare word that is no file is taken for a misspelt name."""
    path = Path(text)
    return bool(path.suffix) or len(path.parts) > 1 or os.path.isfile(folder / path)


def match_name(name: str, accepted: Iterable[str]) -> str | None:
    """The accepted spelling of `name`. Case, hyphens and underscores make no difference."""
    names = list(accepted)
    if name in names:
        return names[names.index(name)]
    wanted = _bare(name)
    return next((known for known in names if _bare(known) == wanted), None)


def known_name(what: str, name: object, accepted: Iterable[str]) -> str:
    """As `match_name`, but an unknown name is refused with a suggestion."""
    names = list(accepted)
    if not isinstance(name, str) or (known := match_name(name, names)) is None:
        raise DesignError(unknown_name(what, name, names))
    return known


def known_keys(
    what: str, table: Mapping[str, _Value], accepted: Iterable[str]
) -> dict[str, _Value]:
    """The table under the accepted spellings of its keys. None may be unknown, or given twice."""
    names, written = list(accepted), dict[str, str]()
    for key in table:
        with under(key):
            if (earlier := written.setdefault(known_name(what, key, names), key)) != key:
                with under(1):  # its next occurrence
                    raise DesignError(f"{earlier} is given twice, the second time as {key}")
    return {name: table[key] for name, key in written.items()}


def _bare(name: str) -> str:
    return _SEPARATORS.sub("", name).lower()
