"""A database's tables: how they stand, and bringing them up to this release."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.apps.registry import Apps
from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections
from django.db.migrations.executor import MigrationExecutor

from interfaces.operations.home import make_home
from orgs.infra import database
from truthlock.core.errors import NotFoundError, UnavailableError
from truthlock.settings.databases import SQLITE_FILE


def ensure_database() -> None:
    """Create or migrate the database, in a home folder that is made if it is new."""
    make_home()
    with _explained(), database.setup_lock():
        migrate(DEFAULT_DB_ALIAS, _installed_name())


def pending_migrations() -> int:
    """Count them, and change nothing. Raise NotFoundError where nothing has been installed."""
    if not database.is_postgres() and not (settings.HOME / SQLITE_FILE).is_file():
        raise no_installation()  # Connecting would make the file.
    with _explained():
        executor = _executor(DEFAULT_DB_ALIAS, _installed_name())
    if not any(app == "orgs" for app, _ in executor.loader.applied_migrations):
        raise no_installation()
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def no_installation() -> NotFoundError:
    return NotFoundError(
        f"There is no installation {_place()}. Check that this command has the same TRUTHLOCK_HOME "
        "or TRUTHLOCK_DATABASE_URL as the server. `truthlock apply` makes a new one."
    )


def migrate(alias: str, name: str) -> None:
    """`name` is the database's, for messages."""
    connection = connections[alias]
    executor = _executor(alias, name)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
        call_command("migrate", database=alias, verbosity=0)


def mirror(alias: str) -> Apps:
    """Give an empty database the tables that the installation has, of whichever release. Return their models."""
    loader = _executor(DEFAULT_DB_ALIAS, _installed_name()).loader
    plan = MigrationExecutor(connections[alias]).migration_plan(loader.graph.leaf_nodes())
    steps = [(step.app_label, step.name) for step, _ in plan]
    last_of_each_app = dict(step for step in steps if step in loader.applied_migrations)
    return MigrationExecutor(connections[alias]).migrate(list(last_of_each_app.items())).apps


def _executor(alias: str, name: str) -> MigrationExecutor:
    executor = MigrationExecutor(connections[alias])
    loader = executor.loader
    unknown = loader.applied_migrations.keys() - loader.disk_migrations.keys()
    if any(app in loader.migrated_apps for app, _ in unknown):
        raise UnavailableError(f"{name} was last used by a newer TruthLock. Upgrade this one.")
    return executor


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise UnavailableError(f"{_installed_name()} cannot be used: {str(error).splitlines()[0]}") from error


def _installed_name() -> str:
    return f"The database {_place()}"


def _place() -> str:
    return "at TRUTHLOCK_DATABASE_URL" if database.is_postgres() else f"in {settings.HOME}"
