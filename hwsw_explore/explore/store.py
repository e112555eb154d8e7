"""Finished rows in an SQLite file, which several runs may use at once."""

import json
import os
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from hwsw_explore.data.output import prepare_folder
from hwsw_explore.errors import DesignError

APPLICATION_ID = int.from_bytes(b"hwsw")
FORMAT = 1
_BUSY_SECONDS = 60
_SMALLEST_DATABASE_BYTES = 512
#: How the files that SQLite keeps beside a database begin, once they have a header.
_LOG_HEADERS = {"-journal": b"\xd9\xd5\x05", "-wal": b"\x37\x7f\x06"}


class Store:
    """Rows by key. Each is safe from a crash once `put` returns."""

    def __init__(self, path: Path) -> None:
        self.path = path
        prepare_folder(path.parent)
        with self._own_errors():
            self._check_paths()
            self._database = sqlite3.connect(path.absolute(), _BUSY_SECONDS, isolation_level=None)
            try:
                self._prepare()
            except BaseException:
                self._database.close()
                raise

    def get(self, key: str) -> dict[str, Any] | None:
        """The row, without its empty cells."""
        with self._own_errors():
            found = self._database.execute("SELECT row FROM rows WHERE key = ?", (key,)).fetchone()
            return dict(json.loads(found[0])) if found else None

    def put(self, rows: Mapping[str, Mapping[str, Any]]) -> None:
        """All of the rows, or none."""
        with self._own_errors(), self._transaction():
            for key, row in rows.items():
                text = json.dumps({name: cell for name, cell in row.items() if cell is not None})
                self._database.execute("INSERT OR REPLACE INTO rows VALUES (?, ?)", (key, text))

    def close(self) -> None:
        with suppress(sqlite3.Error):  # what it could not tidy up, the next run will
            self._database.close()

    def _check_paths(self) -> None:
        """SQLite would write to a device or over a file of one byte, and delete a foreign log."""
        if self.path.exists() and not self.path.is_file():
            raise DesignError(
                f"cannot use the store {self.path}: it is not a regular file."
                " Name another file with --store"
            )
        if self.path.exists() and 0 < self.path.stat().st_size < _SMALLEST_DATABASE_BYTES:
            raise self._foreign()
        for ending, header in _LOG_HEADERS.items():
            log = f"{os.path.realpath(self.path)}{ending}"
            with suppress(FileNotFoundError), open(log, "rb") as file:
                if file.read(len(header)).strip(b"\0") not in (b"", header):
                    raise DesignError(
                        f"the store {self.path} needs the name {log}, which another file has."
                        " Name another file with --store"
                    )

    def _prepare(self) -> None:
        if self._ask("page_count") == 0:
            with self._transaction():
                if not self._ask("schema_version"):  # or another run was quicker
                    self._database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                    self._database.execute(f"PRAGMA user_version = {FORMAT}")
                    self._database.execute("CREATE TABLE rows (key TEXT PRIMARY KEY, row TEXT)")
        if self._ask("application_id") != APPLICATION_ID:
            raise self._foreign()
        if (found := self._ask("user_version")) != FORMAT:
            raise DesignError(
                f"the store {self.path} has format {found}, and this version reads format"
                f" {FORMAT}. Name another file with --store"
            )
        self._use_log()

    def _use_log(self) -> None:
        """With a write-ahead log, a commit waits neither for readers nor for the disk."""
        deadline = time.monotonic() + _BUSY_SECONDS
        while True:
            try:
                self._ask("journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                # This is the one statement that does not wait for a lock by itself.
                if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
        self._database.execute("PRAGMA synchronous = NORMAL")

    def _ask(self, pragma: str) -> Any:
        return self._database.execute(f"PRAGMA {pragma}").fetchone()[0]

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield

    def _foreign(self) -> DesignError:
        return DesignError(
            f"{self.path} is not a result store, and was left as it is."
            " Name another file with --store"
        )

    @contextmanager
    def _own_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, json.JSONDecodeError) as error:
            name = getattr(error, "sqlite_errorname", "")
            if name == "SQLITE_NOTADB":
                raise self._foreign() from None
            advice = "Name another file with --store"
            if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                advice = "If the disk is full, make room and run the same command: nothing is lost"
            raise DesignError(f"cannot use the store {self.path}: {error}. {advice}") from None
