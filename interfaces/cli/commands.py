"""The list of commands, and the help that shows it. This imports no library, so that `--help` is quick."""

import textwrap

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
"""Each has the module of this package that defines it, and a summary."""

FORKING = {"serve", "worker"}
OFFLINE = {"check-bundle", "check-credential", "check-log", "check-receipt"}
HELP_OPTIONS = ["-h", "--help"]

_HELP_WIDTH = 79
_INTRODUCTION = """\
Usage: truthlock [OPTIONS] COMMAND [ARGS]...

  Grade the claims in an AI's answer against your sources, and sign the record.

  Start with `truthlock demo`. Each command has its own --help.

Options:
  --version   Show the version and exit.
  -h, --help  Show this message and exit.

Commands:"""


def help_text() -> str:
    name_width = max(map(len, COMMANDS))
    lines = [_INTRODUCTION]
    for name, (_, summary) in COMMANDS.items():
        label = f"  {name:{name_width}}  "
        lines += textwrap.wrap(summary, _HELP_WIDTH, initial_indent=label, subsequent_indent=" " * len(label))
    return "\n".join(lines)
