"""A SQLite file in one of the folders that the operator lists."""

import sqlite3
import time
from contextlib import closing
from functools import partial
from typing import Literal

from connectors.base import ConnectorUnavailableError
from connectors.outside.documents import Document, DocumentSpec
from connectors.outside.fields import MOST_RESULTS, Fields, Table
from connectors.outside.folders import permitted_file
from connectors.outside.limits import with_current_documents
from connectors.outside.queries import parameters
from connectors.outside.resilience.deadlines import remaining, too_slow
from connectors.outside.spec import ResultCount
from connectors.outside.sql.statements import Query
from truthlock.core.outbound import MAX_REPLY_BYTES

_STEPS_BETWEEN_CHECKS = 1_000
_BARRED_FUNCTIONS = ("fts3_tokenizer", "load_extension")
"""Some builds have these on. They take and give addresses in this process's memory, or run a library."""
_SEARCH_PRAGMAS = ("data_version", "page_size")
"""Full-text search reads these itself. Others can tell of the server, such as where the file lies."""


class SqliteSpec(DocumentSpec):
    label = "SQLite"

    type: Literal["sqlite"]
    path: str
    query: Query
    limit: ResultCount = 20
    fields: Fields = Fields()

    def fetch(self, claim: str) -> list[Document]:
        return with_current_documents(partial(self._best, claim), self.limit)

    def _best(self, claim: str, limit: int) -> list[Document]:
        uri = f"{permitted_file(self.path).as_uri()}?mode=ro"
        seconds = remaining()
        ends = time.monotonic() + seconds
        try:
            with closing(sqlite3.connect(uri, uri=True, timeout=seconds)) as connection:
                connection.executescript("PRAGMA query_only = ON; PRAGMA trusted_schema = OFF")
                connection.set_authorizer(_authorize)
                connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
                connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_REPLY_BYTES)
                connection.set_progress_handler(lambda: time.monotonic() > ends, _STEPS_BETWEEN_CHECKS)
                table = _read(connection.execute(self.query, parameters(claim, limit)))
        except sqlite3.Error as error:
            raise _failure(error) from None
        return self.fields.of_table(table)


def _authorize(action: int, pragma: str | None, function: str | None, *_: str | None) -> int:
    """The query is the tenant's, and runs inside this process."""
    is_barred_function = action == sqlite3.SQLITE_FUNCTION and function in _BARRED_FUNCTIONS
    is_barred_pragma = action == sqlite3.SQLITE_PRAGMA and pragma not in _SEARCH_PRAGMAS
    return sqlite3.SQLITE_DENY if is_barred_function or is_barred_pragma else sqlite3.SQLITE_OK


def _read(cursor: sqlite3.Cursor) -> Table:
    rows = list[tuple[object, ...]]()
    size = 0
    while len(rows) <= MOST_RESULTS and (row := cursor.fetchone()):
        rows.append(row)
        size += sum(len(value) for value in row if isinstance(value, str | bytes))
        if size > MAX_REPLY_BYTES:
            raise ConnectorUnavailableError(f"The rows are larger than {MAX_REPLY_BYTES:,} bytes.")
    return Table([column[0] for column in cursor.description], rows)


def _failure(error: sqlite3.Error) -> ConnectorUnavailableError:
    name = getattr(error, "sqlite_errorname", "SQLITE_ERROR")
    if name in ("SQLITE_INTERRUPT", "SQLITE_BUSY"):
        return too_slow()
    # What follows a colon may be a word of the claim.
    words = str(error).partition(":")[0] if str(error).startswith("no such") else "the query failed"
    return ConnectorUnavailableError(f"SQLite answered: {words} ({name}).")
