"""Serving an MCP host that starts this process."""

import click

from attestations import signing
from interfaces.cli.common import in_org, public_site
from interfaces.mcp import stdio
from interfaces.mcp.tool import Caller
from orgs.roles import COMMAND_LINE


@click.command()
@in_org
def mcp() -> None:
    """Serve the MCP tools on standard input and output. No server need be running."""
    signing.check_signer()
    stdio.serve(Caller(COMMAND_LINE, public_site()))
