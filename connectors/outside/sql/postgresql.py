"""PostgreSQL."""

import math
import re
import struct
from collections.abc import Mapping
from contextlib import closing
from functools import partial
from typing import Any, Literal

from connectors.base import ConnectorUnavailableError
from connectors.outside.credentials import reveal
from connectors.outside.documents import Document, DocumentSpec
from connectors.outside.fields import Fields, Table
from connectors.outside.limits import with_current_documents
from connectors.outside.queries import parameters, placeholders
from connectors.outside.resilience.deadlines import remaining, too_slow
from connectors.outside.spec import ResultCount
from connectors.outside.sql.server import DatabaseServer, Port, driver
from connectors.outside.sql.statements import SYNTAX, Query

_CANCELLED = "57014"
_MEANINGS = {
    "25006": "the query would write",
    "28000": "the user is not let in",
    "28P01": "the password is wrong",
    "3D000": "there is no such database",
    "42501": "the user lacks a privilege",
    "42601": "the query has a syntax error",
    "42703": "there is no such column",
    "42883": "there is no such function or operator",
    "42P01": "there is no such table",
}


class RejectedError(ConnectorUnavailableError):
    """The server's own words may repeat the claim, so they are kept out of the message."""

    def __init__(self, state: str, words: str) -> None:
        state = state if re.fullmatch(r"\w{5}", state) else "unknown"
        super().__init__(f"PostgreSQL answered that {_MEANINGS.get(state, 'the query failed')} (SQLSTATE {state}).")
        self.words = words


class PostgresqlServer(DatabaseServer):
    port: Port = 5432

    def select(self, query: str, values: Mapping[str, Any]) -> Table:
        pg8000 = driver("pg8000.native", "postgresql-connector")
        login = {"user": reveal(self.user), "password": reveal(self.password or ""), "database": reveal(self.database)}
        tls = self.tls_context() or False
        with self.tunnel() as opened:
            try:
                with closing(pg8000.Connection(**login, host=self.host, sock=opened, ssl_context=tls)) as connection:
                    connection.run(
                        "START TRANSACTION READ ONLY; SET LOCAL client_encoding = 'UTF8'; SET LOCAL DateStyle = ISO;"
                        f"SET LOCAL statement_timeout = {math.ceil(remaining() * 1000)}"
                    )
                    rows = connection.run(query, **{name: values[name] for name in placeholders(query, SYNTAX)})
                    return Table([column["name"] for column in connection.columns], rows)
            except pg8000.DatabaseError as error:
                state = error.args[0]["C"]
                words = error.args[0]["M"]
                raise (too_slow() if state == _CANCELLED else RejectedError(state, words)) from None
            except (pg8000.InterfaceError, OSError, struct.error) as error:
                raise self.broken(error) from None


class PostgresqlSpec(PostgresqlServer, DocumentSpec):
    label = "PostgreSQL"

    type: Literal["postgresql"]
    query: Query
    limit: ResultCount = 20
    fields: Fields = Fields()

    def fetch(self, claim: str) -> list[Document]:
        return with_current_documents(partial(self._best, claim), self.limit)

    def _best(self, claim: str, limit: int) -> list[Document]:
        return self.fields.of_table(self.select(self.query, parameters(claim, limit)))
