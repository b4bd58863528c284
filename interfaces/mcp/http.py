"""Streamable HTTP from a WSGI view: stateless, with one JSON reply to each request, so any process can answer."""

from collections.abc import Callable, MutableMapping
from typing import Any

import anyio
from asgiref.sync import async_to_sync, sync_to_async
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from mcp import types
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings

from interfaces.mcp.server import server_for
from interfaces.mcp.tool import Caller


def answer(request: HttpRequest, caller: Caller) -> HttpResponse:
    origin = "/".join(caller.site.split("/")[:3])
    manager = StreamableHTTPSessionManager(
        server_for(caller, _in_request_thread),
        json_response=True,
        stateless=True,
        # Django has checked the Host header.
        security_settings=TransportSecuritySettings(validate_host=False, allowed_origins=[origin]),
        max_request_body_size=settings.LIMITS.request_bytes,
    )
    return async_to_sync(_exchange)(manager, request, request.body)


async def _in_request_thread(work: Callable[[], types.CallToolResult]) -> types.CallToolResult:
    """That thread holds the request's database connection, and Django gives it back when the request ends."""
    return await sync_to_async(work, thread_sensitive=True)()


async def _exchange(manager: StreamableHTTPSessionManager, request: HttpRequest, body: bytes) -> HttpResponse:
    """Play an ASGI server for one request."""
    headers = [(name.lower().encode("latin-1"), value.encode("latin-1")) for name, value in request.headers.items()]
    scope = {"type": "http", "method": request.method, "path": request.path, "query_string": b"", "headers": headers}
    unread = [{"type": "http.request", "body": body}]
    response = HttpResponse()

    async def receive() -> MutableMapping[str, Any]:
        if not unread:
            await anyio.sleep_forever()  # WSGI never learns that a client has gone.
        return unread.pop()

    async def send(message: MutableMapping[str, Any]) -> None:
        response.status_code = message.get("status", response.status_code)
        for name, value in message.get("headers", ()):
            response[name.decode("latin-1")] = value.decode("latin-1")
        response.write(message.get("body", b""))

    del response["Content-Type"]
    async with manager.run():
        await manager.handle_request(scope, receive, send)
    return response
