"""Finds and runs a command. Each command is loaded only when it is run, so that the offline checks need no Django."""

import atexit
import os
import sys
from importlib import import_module

import click

from interfaces.cli.commands import COMMANDS, FORKING, HELP_OPTIONS, OFFLINE, help_text
from truthlock.core.errors import TruthLockError
from truthlock.proofs.errors import ProofError

USAGE_ERROR = 64
INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_help(self, ctx: click.Context) -> str:
        return help_text()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, _ = COMMANDS[cmd_name]
        if cmd_name in FORKING:
            _share_metrics()
        if cmd_name not in OFFLINE:
            os.environ["DJANGO_SETTINGS_MODULE"] = "truthlock.settings"
            import_module("django").setup()
        command: click.Command = getattr(import_module(f"interfaces.cli.{module}"), _function_name(cmd_name))
        return command


def _share_metrics() -> None:
    """Give the processes of one server a folder to count in. The library reads this when it is first imported."""
    import shutil  # These two are imported here, so that no other command waits for them.
    import tempfile

    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ and "prometheus_client" not in sys.modules:
        folder = tempfile.mkdtemp(prefix="truthlock-metrics-")
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        atexit.register(shutil.rmtree, folder, ignore_errors=True)


def _function_name(command: str) -> str:
    return "evaluate" if command == "eval" else command.replace("-", "_")


@click.group(cls=_Commands, context_settings={"help_option_names": HELP_OPTIONS})
@click.version_option(package_name="truthlock-server")
def truthlock() -> None:
    """The group that holds every command."""


def dispatch(arguments: list[str]) -> int:
    """Return the exit code. A user's mistake gets one message, and no traceback."""
    try:
        return truthlock.main(arguments, "truthlock", standalone_mode=False) or 0
    except click.UsageError as error:
        error.show()
        return USAGE_ERROR
    except click.Abort:
        return INTERRUPTED
    except ProofError as error:
        click.echo(f"Not valid: {error}", err=True)
        return error.exit_code
    except (TruthLockError, OSError) as error:
        click.echo(f"Error: {error}", err=True)
        return 1
