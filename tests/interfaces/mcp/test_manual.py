"""docs/reference/mcp.md names the real command, address and tools."""

import json
import re
from pathlib import Path
from urllib.parse import urlsplit

from django.test import Client

from interfaces.cli.mcp import mcp
from interfaces.mcp.registry import TOOLS

MANUAL = (Path(__file__).parents[3] / "docs/reference/mcp.md").read_text(encoding="utf-8")
STDIO, HTTP = (json.loads(sample)["mcpServers"]["truthlock"] for sample in re.findall(r"```json\n(.*)\n```", MANUAL))


def test_the_command_takes_the_arguments_shown():
    assert mcp.make_context(STDIO["args"][0], STDIO["args"][1:]).params == {"org": "demo"}


def test_the_address_answers_to_the_header_shown(tenant):
    headers = {name: value.replace("KEY", tenant.key()) for name, value in HTTP["headers"].items()}
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    reply = Client().post(urlsplit(HTTP["url"]).path, ping, "application/json", headers=headers | {"Accept": "*/*"})
    assert reply.json()["result"] == {}


def test_every_tool_is_in_the_manual():
    assert [tool.name for tool in TOOLS if f"`{tool.name}`" not in MANUAL] == []
