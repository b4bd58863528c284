"""MySQL."""

import math
import struct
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

_TIMED_OUT = (1969, 3024)  # MariaDB's, and MySQL's.
_CLIENT_ERRORS = range(2000, 3000)
_MEANINGS = {
    1044: "the user may not open the database",
    1045: "the user or password is wrong",
    1049: "there is no such database",
    1054: "there is no such column",
    1064: "the query has a syntax error",
    1142: "the user lacks a privilege",
    1146: "there is no such table",
    1191: "no FULLTEXT index has those columns",
    1792: "the query would write",
}


class MysqlSpec(DatabaseServer, DocumentSpec):
    label = "MySQL"

    type: Literal["mysql"]
    port: Port = 3306
    query: Query
    limit: ResultCount = 20
    fields: Fields = Fields()

    def fetch(self, claim: str) -> list[Document]:
        return with_current_documents(partial(self._best, claim), self.limit)

    def _best(self, claim: str, limit: int) -> list[Document]:
        pymysql = driver("pymysql", "mysql-connector")
        tls = self.tls_context()
        connection = pymysql.Connection(
            host=self.host,
            user=reveal(self.user),
            password=reveal(self.password or "").encode(),
            database=reveal(self.database),
            charset="utf8mb4",
            ssl=tls,
            ssl_disabled=tls is None,
            defer_connect=True,
        )
        with self.tunnel() as opened:
            try:
                connection.connect(opened)
                with closing(connection):
                    table = self._select(connection, claim, limit)
            except (pymysql.MySQLError, OSError, struct.error) as error:
                raise self._failure(error) from None
        return self.fields.of_table(table)

    def _select(self, connection: Any, claim: str, limit: int) -> Table:
        """The driver would splice values into the query, so the server is made to prepare it and bind them."""
        cursor = connection.cursor()
        names = placeholders(self.query, SYNTAX)
        values = parameters(claim, limit)
        if "MariaDB" in connection.get_server_info():
            cursor.execute("SET max_statement_time = %s", [math.ceil(remaining())])
        else:
            cursor.execute("SET max_execution_time = %s", [math.ceil(remaining() * 1000)])
        cursor.execute("SET SESSION TRANSACTION READ ONLY")
        statement = SYNTAX.sub(lambda found: "?" if found["name"] else found[0], self.query)
        cursor.execute("PREPARE search FROM %s", [statement])
        cursor.execute("SET " + ", ".join(f"@{name} = %({name})s" for name in values), values)
        cursor.execute("EXECUTE search USING " + ", ".join(f"@{name}" for name in names))
        return Table([column[0] for column in cursor.description], cursor.fetchall())

    def _failure(self, error: Exception) -> ConnectorUnavailableError:
        number = error.args[0] if error.args and not isinstance(error, OSError) else None
        if not isinstance(number, int) or not number or number in _CLIENT_ERRORS:
            return self.broken(error)
        if number in _TIMED_OUT:
            return too_slow()
        meaning = _MEANINGS.get(number, "the query failed")
        return ConnectorUnavailableError(f"MySQL answered that {meaning} (error {number}).")
