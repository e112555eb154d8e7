"""The package's data files, and the one place where text files and names are read."""

import codecs
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from hwsw_explore.errors import DesignError

DATA = Path(__file__).parent
MAX_FILE_BYTES = 4_000_000


def read_text(path: Path) -> str:
    """The text of a file, with LF line ends, whichever editor saved it."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise DesignError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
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
    try:
        # Text that is pasted from a web page or a paper has no-break spaces.
        return tomllib.loads(read_text(path).replace("\N{NO-BREAK SPACE}", " "))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise DesignError(f"{path} is not valid TOML: {error}") from None


def match_name(name: str, accepted: Iterable[str]) -> str | None:
    """The accepted spelling of `name`. Case, hyphens and underscores make no difference."""
    wanted = _bare(name)
    return next((known for known in accepted if _bare(known) == wanted), None)


def _bare(name: str) -> str:
    return re.sub(r"[-_\s]", "", name).lower()
