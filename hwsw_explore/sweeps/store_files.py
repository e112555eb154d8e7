"""A database's side files: the journal, write-ahead log and index that SQLite keeps beside it.

SQLite overwrites or deletes any file with one of their names, and reports no error. Only a file's
header tells a user's file from one that a killed run has left, which must be accepted.
"""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

#: The magic numbers of SQLite's file format.
_HEADERS = {
    "-journal": bytes.fromhex("d9d505f920a163d7"),
    "-wal": bytes.fromhex("377f06"),
    "-shm": (3007000).to_bytes(4, sys.byteorder)[:3],
}
_BLANK_BYTES = 12  # a journal's header is zero this far until the journal is complete
# The first connection cuts the -shm file to three bytes, and then extends it by whole pages.
_SHM_CUT_BYTES, _SHM_PAGE_BYTES = 3, 4096


def foreign_side_file(database: Path) -> Path | None:
    """A file that has the name of a side file but is not SQLite's, if there is one."""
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
