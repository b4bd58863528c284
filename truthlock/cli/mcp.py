"""Serving an MCP host that starts this process."""

import click

from attestations import signing
from orgs.roles import COMMAND_LINE
from truthlock.cli.common import in_org, public_site
from truthlock.mcp import stdio
from truthlock.mcp.tool import Caller


@click.command()
@in_org
def mcp() -> None:
    """Serve the MCP tools on standard input and output. No server need be running."""
    signing.check_signer()
    stdio.serve(Caller(COMMAND_LINE, public_site()))
