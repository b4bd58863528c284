"""An SQLite database as text, and back. The standard library's dump does not restore FTS5 tables."""

import sqlite3
from contextlib import closing

_FTS5_PARTS = ("data", "idx", "content", "docsize", "config")


def dump(file):
    with closing(sqlite3.connect(file)) as database:
        return "".join(f"{statement};\n" for statement in _statements(database))


def load(text, file):
    with closing(sqlite3.connect(file)) as database:
        database.executescript(f"BEGIN;\n{text}COMMIT;")


def _statements(database):
    schema = database.execute("SELECT type, name, sql FROM sqlite_master WHERE sql NOT NULL ORDER BY name").fetchall()
    searches = {name for _, name, sql in schema if sql.startswith("CREATE VIRTUAL TABLE")}
    made_by_sqlite = {"sqlite_sequence", *(f"{name}_{part}" for name in searches for part in _FTS5_PARTS)}
    for kind, name, sql in schema:
        if kind == "table" and name not in made_by_sqlite:
            yield sql
            yield from _inserts(database, name, with_rowid=name in searches)
    yield "DELETE FROM sqlite_sequence"
    yield from _inserts(database, "sqlite_sequence")
    yield from (sql for kind, _, sql in schema if kind != "table")


def _inserts(database, table, with_rowid=False):
    columns = ["rowid"] * with_rowid + [f'"{row[1]}"' for row in database.execute(f'PRAGMA table_info("{table}")')]
    named = f" ({', '.join(columns)})" if with_rowid else ""
    quoted = ", ".join(f"quote({column})" for column in columns)
    for row in database.execute(f'SELECT {quoted} FROM "{table}" ORDER BY rowid'):
        yield f'INSERT INTO "{table}"{named} VALUES ({",".join(row)})'
