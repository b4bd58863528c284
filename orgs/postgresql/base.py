"""Sets the time limits once connected, since PgBouncer refuses a connection that starts with them."""

from typing import Any

from django.db.backends.postgresql import base, operations

# A machine that freezes while it holds an organization's lock must not hold up the rest for long.
_TIME_LIMITS = {"lock_timeout": "10s", "idle_in_transaction_session_timeout": "60s"}


class DatabaseOperations(operations.DatabaseOperations):
    def last_executed_query(self, cursor: Any, sql: str, params: Any) -> str:
        """The driver keeps no text for a prepared statement, which Django's query log would then show as None."""
        return super().last_executed_query(cursor, sql, params) or sql


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations

    def _configure_connection(self, connection: Any) -> bool:
        """Django makes this the pool's `configure` hook, and takes no other. Return whether to commit."""
        super()._configure_connection(connection)  # type: ignore[misc]
        operators_own = self.settings_dict["OPTIONS"].get("options", "")
        for name, value in _TIME_LIMITS.items():
            if name not in operators_own:
                connection.execute(f"SET {name} = '{value}'")
        return True
