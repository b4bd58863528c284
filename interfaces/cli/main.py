"""The entry point. Each command is loaded only when it is run, so that the offline checks need no Django."""

import atexit
import gc
import os
import sys
from importlib import import_module

import click

from truthlock.core.errors import TruthLockError
from truthlock.proofs.errors import ProofError

USAGE_ERROR = 64
INTERRUPTED = 130

COMMANDS = {
    "demo": ("serving", "Load the sample organization, grade an answer, and serve."),
    "science": ("science", "Grade one claim about science, with no set-up."),
    "serve": ("serving", "Serve the API, the console and the public pages."),
    "worker": ("working", "Run jobs, in production."),
    "doctor": ("operating", "Check each part of the installation, and say how to mend it."),
    "backup": ("operating", "Copy the whole installation into a folder."),
    "restore": ("operating", "Fill an empty installation from a backup."),
    "apply": ("configuring", "Make an organization match its file."),
    "export-config": ("configuring", "Write an organization's file."),
    "reindex": ("configuring", "Index sources again after a change of model or release."),
    "verify": ("verifying", "Grade an answer, and sign the record."),
    "regrade": ("regrading", "Grade old records again, under today's rules and graders."),
    "check": ("checks", "Check a quotation, a citation, arithmetic or code, with no model."),
    "mcp": ("mcp", "Serve the MCP tools on standard input and output."),
    "eval": ("evaluating", "Measure a configuration on labelled claims, signing nothing."),
    "challenge": ("challenges", "Build, check, attest and score a blind challenge."),
    "questions": ("questions", "Validate, refresh, review and sign off a set of questions about addresses."),
    "source-history": ("source_history", "Show how the official records of an address have changed."),
    "keys": ("access", "Create, list and revoke API keys."),
    "members": ("access", "Add, list and remove people, and make sign-in links."),
    "signing-keys": ("signing_keys", "List, show, rotate, retire and revoke signing keys."),
    "federation": ("federation", "Trust and revoke other verifiers."),
    "models": ("models", "Download the local models."),
    "check-bundle": ("bundles", "Check an export, offline."),
    "check-receipt": ("receipts", "Check a receipt against its content, offline."),
    "check-credential": ("credentials", "Check a Verifiable Credential, offline."),
    "check-log": ("logs", "Check that a log has only been appended to."),
    "check-audit": ("audit_log", "Check an organization's audit log."),
}
_FORKING = {"serve", "worker"}
_OFFLINE = {"check-bundle", "check-credential", "check-log", "check-receipt"}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, _ = COMMANDS[cmd_name]
        if cmd_name in _FORKING:
            _share_metrics()
        if cmd_name not in _OFFLINE:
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


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="truthlock-server")
def truthlock() -> None:
    """Grade the claims in an AI's answer against your sources, and sign the record.

    Start with `truthlock demo`. Each command has its own --help.
    """


def run(arguments: list[str]) -> int:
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


def _tune_for_a_short_life() -> None:
    """An offline check spends most of its time on imports, and ends before it has any garbage worth collecting."""
    gc.disable()
    atexit.register(gc.freeze)  # Or the interpreter would still search every object for garbage as it exits.
    # To find its plug-ins, pydantic would read the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")


def main() -> None:
    arguments = sys.argv[1:]
    if arguments and arguments[0] in _OFFLINE:
        _tune_for_a_short_life()
    sys.exit(run(arguments))
