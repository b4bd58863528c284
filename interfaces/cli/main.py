"""The entry point of the `truthlock` command."""

import atexit
import gc
import os
import sys

from interfaces.cli.commands import HELP_OPTIONS, OFFLINE, help_text


def run(arguments: list[str]) -> int:
    """Return the exit code."""
    if len(arguments) == 1 and arguments[0] in HELP_OPTIONS:
        print(help_text())
        return 0
    # Importing click takes longer than all the rest of `--help`.
    from interfaces.cli.dispatch import dispatch

    return dispatch(arguments)


def _shorten_startup() -> None:
    """An offline check spends most of its time on imports, and ends before it has any garbage worth collecting."""
    gc.disable()
    atexit.register(gc.freeze)  # Or the interpreter would still search every object for garbage as it exits.
    # To find its plug-ins, pydantic would read the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")


def main() -> None:
    arguments = sys.argv[1:]
    if arguments and arguments[0] in OFFLINE:
        _shorten_startup()
    sys.exit(run(arguments))
