"""Reading a file's bytes or text, and finding the package's data files."""

import os
import re
from pathlib import Path

from hwsw_explore.errors import DesignError

DATA = Path(__file__).parent.parent / "data"
MAX_FILE_BYTES = 4_000_000

# Left to choose among all code pages, a detector takes the few accents of a file for any of them.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def read_bytes(path: Path, most: int = -1) -> bytes:
    """The first `most` bytes of a file, or all. Raises `DesignError` if it cannot be read."""
    try:
        with path.open("rb") as file:
            return file.read(most)
    except (OSError, ValueError) as error:
        raise DesignError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None


def read_whole(path: Path, most: int | None = None) -> bytes:
    """All the bytes of a file, which is refused if it has more than `most`.

    A device may never end, so it always has a limit.
    """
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
    """Decode UTF-8, UTF-16 or Windows-1252, and turn all line ends into LF.

    >>> decode("# café\\r\\n".encode("cp1252"))
    '# café\\n'
    """
    import chardet  # slow to import, and `--help` reads no file

    # The line ends keep a last "é" in Windows-1252 from passing for UTF-8 that was cut short.
    found = chardet.detect(raw + b"\n\n", max_bytes=len(raw) + 2, include_encodings=_ENCODINGS)
    return re.sub(r"\r\n?", "\n", raw.decode(found["encoding"] or "utf-8", errors="replace"))


def is_path(text: str | Path, folder: Path = Path()) -> bool:
    """Whether a user's text means a file rather than a built-in name.

    >>> is_path("mine.toml"), is_path("B-163")
    (True, False)
    """
    path = Path(text)
    return bool(path.suffix) or len(path.parts) > 1 or os.path.isfile(folder / path)
