"""The package's data files, and the one place where text files and names are read."""

import codecs
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from hwsw_explore.errors import DesignError, unknown_name

DATA = Path(__file__).parent
MAX_FILE_BYTES = 4_000_000
MAX_KEY_PARTS = 32

# tomllib's time and memory grow with the square of a dotted key's length.
_DEEP_KEY = re.compile(rf"^(?:[^\n.,=#]*\.){{{MAX_KEY_PARTS}}}", re.MULTILINE)
_SEPARATORS = re.compile(r"[-_\s\N{HYPHEN}-\N{EM DASH}\N{MINUS SIGN}]")

_Value = TypeVar("_Value")


def read_bytes(path: Path, most: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except (OSError, ValueError) as error:
        raise DesignError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None


def read_text(path: Path) -> str:
    """The text of a file, with LF line ends, whichever editor saved it."""
    raw = read_bytes(path, MAX_FILE_BYTES + 1)
    if len(raw) > MAX_FILE_BYTES:
        raise DesignError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    return re.sub(r"\r\n?", "\n", decode(raw))


def decode(raw: bytes) -> str:
    """Text in any of the encodings that editors and spreadsheets save."""
    utf16 = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return raw.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode("cp1252", errors="replace")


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
        raise DesignError(f"{path} is not valid TOML: {error}") from None
    except RecursionError:
        raise DesignError(f"{path} nests its lists or tables too deeply") from None
    except ValueError:
        raise DesignError(f"{path} has a number of thousands of digits") from None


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
        if (earlier := written.setdefault(known_name(what, key, names), key)) != key:
            raise DesignError(f"{earlier} is given twice, the second time as {key}")
    return {name: table[key] for name, key in written.items()}


def _bare(name: str) -> str:
    return _SEPARATORS.sub("", name).lower()
