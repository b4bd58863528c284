"""The checks with no model in them, from the terminal."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from grading.check_results import CheckResult, CheckStatus
from grading.checks import requests
from grading.checks.config import Checks
from interfaces.cli.common import read_input
from interfaces.operations.schema import ensure_database
from orgs.organizations import find_org
from orgs.scope import org_scope
from truthlock.core.schema import parse
from truthlock.core.terminal import printable

EXIT_CODES = {CheckStatus.CHECKED: 0, CheckStatus.REFUTED: 2, CheckStatus.UNVERIFIABLE: 3}


@click.group()
def check() -> None:
    """Check a quotation, a citation, arithmetic, a code base or a snippet, with no model.

    Exits 0 if it is checked, 2 if it is refuted and 3 if it is unverifiable.
    """


def _command(ask: Callable[..., requests.CheckRequest]) -> click.Command:
    # An expression or a pattern may start with a dash.
    @check.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
    @click.option("--org", metavar="SLUG", help="Use this organization's settings, and not the defaults.")
    @click.option("--json", "as_json", is_flag=True, help="Print the result as the API gives it.")
    @wraps(ask)
    def command(org: str | None, as_json: bool, **arguments: Any) -> None:
        result = _result(ask(**arguments), org)
        if as_json:
            click.echo(result.model_dump_json(indent=2).encode())
        else:
            click.echo(f"{result.status}: {printable(result.detail)}")
            for line in (result.evidence or "").splitlines():
                click.echo(f"  {printable(line)}")
        click.get_current_context().exit(EXIT_CODES[result.status])

    return command


def _result(asked: requests.CheckRequest, slug: str | None) -> CheckResult:
    if slug is None:
        return asked.run(Checks())
    ensure_database()
    with org_scope(find_org(slug).id):
        return requests.perform(asked)


@_command
@click.argument("quote")
@click.argument("url")
def quote(**arguments: str) -> requests.CheckRequest:
    """Check that QUOTE is on the page at URL."""
    return parse(requests.QuoteCheck, arguments)


@_command
@click.argument("identifier")
@click.option("--title", help="The title under which it is cited, to compare with the real one.")
def citation(**arguments: str | None) -> requests.CheckRequest:
    """Check that a DOI or an arXiv id names a real work, not retracted."""
    return parse(requests.CitationCheck, arguments)


@_command
@click.argument("expression")
@click.argument("claimed_result")
def math(**arguments: str) -> requests.CheckRequest:
    """Check that EXPRESSION comes to CLAIMED_RESULT."""
    return parse(requests.MathCheck, arguments)


@_command
@click.argument("pattern")
@click.argument("path", default=".")
@click.option("--regex", is_flag=True, help="Read PATTERN as an RE2 regular expression.")
def repo(**arguments: str | bool) -> requests.CheckRequest:
    """Check that PATTERN is under PATH, which is within TRUTHLOCK_REPO_ROOTS."""
    return parse(requests.RepoCheck, arguments)


@_command
@click.argument("file", type=click.Path(allow_dash=True))
@click.argument("expected_output")
def code(file: str, expected_output: str) -> requests.CheckRequest:
    """Check that the Python in FILE, or - for standard input, prints EXPECTED_OUTPUT."""
    return parse(requests.CodeCheck, {"snippet": read_input(file), "expected_output": expected_output})
