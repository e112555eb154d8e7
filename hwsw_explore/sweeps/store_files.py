"""The files that SQLite keeps beside a database. It overwrites or deletes any with their names."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

#: How each begins, once it has a header.
_HEADERS = {
    "-journal": bytes.fromhex("d9d505f920a163d7"),
    "-wal": bytes.fromhex("377f06"),
    "-shm": (3007000).to_bytes(4, sys.byteorder)[:3],
}
_BLANK_BYTES = 12  # a journal's header is zero this far until the journal is complete
# The first connection cuts the -shm file to three bytes, and then extends it by whole pages.
_SHM_CUT_BYTES, _SHM_PAGE_BYTES = 3, 4096


def foreign_side_file(database: Path) -> Path | None:
    """A file with one of those names that is not SQLite's, if there is one."""
    real = os.path.realpath(database)
    for ending in _HEADERS:
        with suppress(FileNotFoundError):
            if not _is_sqlites(real, ending):
                return Path(real + ending)
    return None


def _is_sqlites(database: str, ending: str) -> bool:
    status = os.lstat(database + ending)
    if not stat.S_ISREG(status.st_mode):
        return False
    if ending == "-shm" and os.path.exists(f"{database}-wal"):
        # It may be in use, and closing it here would drop all of this process's locks on it.
        return status.st_size == _SHM_CUT_BYTES or status.st_size % _SHM_PAGE_BYTES == 0
    with open(database + ending, "rb") as file:
        start = file.read(_BLANK_BYTES)
    unwritten = not any(start) and os.path.exists(database)
    return not start or unwritten or start.startswith(_HEADERS[ending])
