"""Constraints that have the database itself refuse to change a table's rows."""

from typing import Any

from django.db import models
from django.db.backends.ddl_references import Statement, Table

_TRIGGER = "CREATE TRIGGER %(name)s BEFORE %(change)s ON %(table)s "
_ACTIONS = {
    "sqlite": "BEGIN SELECT RAISE(ABORT, 'append-only'); END",
    "postgresql": "FOR EACH %(level)s EXECUTE FUNCTION append_only()",
}
_CHANGES = {"sqlite": ("UPDATE", "DELETE"), "postgresql": ("UPDATE", "DELETE", "TRUNCATE")}
_FUNCTION = (
    "CREATE OR REPLACE FUNCTION append_only() RETURNS trigger LANGUAGE plpgsql"
    " AS $$ BEGIN RAISE EXCEPTION 'append-only'; END $$"
)


class AppendOnly(models.BaseConstraint):
    """Triggers against updates and deletes.

    As a constraint, and unlike SQL in a migration, they come back when a later migration rebuilds the table.
    """

    def _triggers(self, vendor: str) -> dict[str, str]:
        return {f"{self.name}_{change.lower()}": change for change in _CHANGES[vendor]}

    def constraint_sql(self, model: Any, schema_editor: Any) -> Any:
        vendor = schema_editor.connection.vendor
        table = Table(model._meta.db_table, schema_editor.quote_name)
        if vendor == "postgresql":
            schema_editor.deferred_sql.append(_FUNCTION)
        for name, change in self._triggers(vendor).items():
            level = "STATEMENT" if change == "TRUNCATE" else "ROW"
            schema_editor.deferred_sql.append(
                Statement(_TRIGGER + _ACTIONS[vendor], name=name, change=change, table=table, level=level)
            )

    create_sql = constraint_sql

    def remove_sql(self, model: Any, schema_editor: Any) -> Any:
        vendor = schema_editor.connection.vendor
        place = f" ON {schema_editor.quote_name(model._meta.db_table)}" if vendor == "postgresql" else ""
        for name in self._triggers(vendor):
            schema_editor.execute(f"DROP TRIGGER IF EXISTS {name}{place}")

    def validate(self, *args: Any, **kwargs: Any) -> None:
        """The constraint never refuses a new row."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AppendOnly) and self.deconstruct() == other.deconstruct()

    def __hash__(self) -> int:
        return hash(self.name)


class NeverUpdated(AppendOnly):
    """For rows that are deleted when their time is up."""

    def _triggers(self, vendor: str) -> dict[str, str]:
        return {name: change for name, change in super()._triggers(vendor).items() if change != "DELETE"}
