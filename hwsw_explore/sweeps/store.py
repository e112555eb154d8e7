"""The result store: finished rows in an SQLite file, which several runs may use at once."""

import json
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from hwsw_explore.errors import DesignError
from hwsw_explore.files.output import prepare_folder
from hwsw_explore.sweeps.store_files import foreign_side_file

APPLICATION_ID = int.from_bytes(b"hwsw")
FORMAT = 1
_BUSY_SECONDS = 60
_SMALLEST_DATABASE_BYTES = 512
_IF_DAMAGED = "If it is a damaged store, deleting it costs only time"


class Store:
    """A persistent map from keys to rows. A row survives a crash once `put` returns.

    SQLite does not notice a changed byte in a row, so each has a checksum, which covers its key
    too. The checksums have a table of their own, so that 0.1.0 can go on using the same file.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        prepare_folder(path.parent)
        with self._translate_errors():
            self._check_paths()
            self._database = sqlite3.connect(
                path.absolute(), timeout=_BUSY_SECONDS, isolation_level=None
            )
            try:
                self._prepare()
            except BaseException:
                self._database.close()
                raise

    def get(self, key: str) -> dict[str, Any] | None:
        """The row without its empty cells, or None if it is absent or damaged."""
        with self._translate_errors():
            found = self._database.execute(
                "SELECT CAST(row AS BLOB), CAST(checksum AS BLOB)"
                " FROM rows JOIN checksums USING (key) WHERE key = ?",
                (key,),
            ).fetchone()
        if found is None or found[1] != _checksum(key.encode(), found[0]):
            return None
        try:
            return dict(json.loads(found[0]))
        except (ValueError, TypeError):  # damaged before it had a checksum
            return None

    def put(self, rows: Mapping[str, Mapping[str, Any]]) -> None:
        """Store the rows in one transaction."""
        with self._translate_errors(), self._transaction():
            for key, row in rows.items():
                text = json.dumps({name: cell for name, cell in row.items() if cell is not None})
                self._database.execute("INSERT OR REPLACE INTO rows VALUES (?, ?)", (key, text))
                self._database.execute(
                    "INSERT OR REPLACE INTO checksums VALUES (?, ?)",
                    (key, _checksum(key.encode(), text.encode())),
                )

    def close(self) -> None:
        with suppress(sqlite3.Error):  # what it could not tidy up, the next run will
            self._database.close()

    def _check_paths(self) -> None:
        """Refuse the files that SQLite would damage without an error.

        It writes to a device and over a file of one byte, and deletes a user's side file.
        """
        if self.path.exists() and not self.path.is_file():
            raise DesignError(
                f"cannot use the store {self.path}: it is not a regular file."
                " Name another file with --store"
            )
        if self.path.exists() and 0 < self.path.stat().st_size < _SMALLEST_DATABASE_BYTES:
            raise self._not_a_store()
        if taken := foreign_side_file(self.path):
            raise DesignError(
                f"the store {self.path} needs the name {taken}, which another file has."
                " Name another file with --store"
            )

    def _prepare(self) -> None:
        if self._pragma("page_count") == 0:
            with self._transaction():
                if not self._pragma("schema_version"):  # or another run was quicker
                    self._database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                    self._database.execute(f"PRAGMA user_version = {FORMAT}")
                    self._database.execute("CREATE TABLE rows (key TEXT PRIMARY KEY, row TEXT)")
        if self._pragma("application_id") != APPLICATION_ID:
            raise self._not_a_store()
        if (found := self._pragma("user_version")) != FORMAT:
            raise DesignError(
                f"the store {self.path} has format {found}, and this version reads format"
                f" {FORMAT}. Name another file with --store. {_IF_DAMAGED}"
            )
        self._add_checksums()
        self._enable_wal()

    def _add_checksums(self) -> None:
        """Make the table if the store is new or from 0.1.0, whose rows are taken as they are."""
        if self._pragma("table_info(checksums)") is not None:
            return
        self._database.create_function("checksum_of", 2, _checksum)
        with self._transaction():
            self._database.execute(
                "CREATE TABLE IF NOT EXISTS checksums (key TEXT PRIMARY KEY, checksum BLOB)"
                " WITHOUT ROWID"
            )
            self._database.execute(
                "INSERT OR IGNORE INTO checksums"
                " SELECT key, checksum_of(CAST(key AS BLOB), CAST(row AS BLOB)) FROM rows"
            )

    def _enable_wal(self) -> None:
        """Switch to a write-ahead log, so that a commit waits neither for readers nor the disk."""
        deadline = time.monotonic() + _BUSY_SECONDS
        while True:
            try:
                self._pragma("journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                # This is the one statement that does not wait for a lock by itself.
                if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
        self._database.execute("PRAGMA synchronous = NORMAL")

    def _pragma(self, text: str) -> Any:
        answer = self._database.execute(f"PRAGMA {text}").fetchall()
        return answer[0][0] if answer else None

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield

    def _not_a_store(self) -> DesignError:
        return DesignError(
            f"{self.path} is not a result store, and was left as it is."
            f" Name another file with --store. {_IF_DAMAGED}"
        )

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:  # SQLite quotes bad bytes
            name = getattr(error, "sqlite_errorname", "")
            if name == "SQLITE_NOTADB":
                raise self._not_a_store() from None
            advice = f"Name another file with --store. {_IF_DAMAGED}"
            if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                advice = "If the disk is full, make room and run the same command: nothing is lost"
            elif name.startswith("SQLITE_CORRUPT"):
                advice = "It is damaged, and deleting it costs only time"
            raise DesignError(f"cannot use the store {self.path}: {error}. {advice}") from None


def _checksum(key: bytes | None, row: bytes | None) -> bytes:
    return sha256(b"%s\0%s" % (key or b"", row or b"")).digest()
