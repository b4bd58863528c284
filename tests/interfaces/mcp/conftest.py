"""The official client, connected over each transport. Tests are plain functions: the client runs on a portal."""

import os
from contextlib import asynccontextmanager, contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from django.conf import settings
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.shared._httpx_utils import create_mcp_http_client

from tests.sdk import live
from tests.stack.production import ROOT, STAND_INS


class Host:
    def __init__(self, portal, client):
        self._portal = portal
        self.client = client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self.client.list_tools).tools}

    def attempt(self, name, **arguments):
        return self._portal.call(self.client.call_tool, name, arguments)

    def call(self, name, **arguments):
        """The client checks each result against the tool's output schema."""
        result = self.attempt(name, **arguments)
        assert not result.is_error, result.content
        return result.structured_content

    def refusal(self, name, **arguments):
        result = self.attempt(name, **arguments)
        assert result.is_error
        return result.content[0].text


@contextmanager
def hosting(connecting):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(connecting) as client:
        yield Host(portal, client)


def over_http(url, key, mode="auto"):
    @asynccontextmanager
    async def connect():
        async with (
            create_mcp_http_client(headers={"Authorization": f"Bearer {key}"}) as http,
            Client(streamable_http_client(url, http_client=http), mode=mode) as client,
        ):
            yield client

    return hosting(connect())


def over_stdio(slug, **environ):
    program = STAND_INS[0]
    arguments = [*STAND_INS[1:], "mcp", "--org", slug]
    environ = os.environ | settings.SUBPROCESS_ENVIRON | environ
    return hosting(Client(StdioServerParameters(command=program, args=arguments, env=environ, cwd=ROOT)))


def working(tenant):
    return live.working(tenant, kinds=())


@pytest.fixture(scope="module")
def mcp_url(database):
    with live.serving() as url:
        yield f"{url}/mcp"
