"""`/mcp`, behind the same keys, roles, rate limit and scope as the API."""

from django.http import HttpResponse
from rest_framework.request import Request

from interfaces.mcp.tool import Caller
from orgs.api.base import OrgView, public_url
from orgs.roles import Capability


class McpView(OrgView):
    schema = None
    needs = {"POST": Capability.READ}
    """Every role has it. Each tool needs a capability of its own."""

    def post(self, request: Request) -> HttpResponse:
        from interfaces.mcp import http  # The SDK is slow to load, and many installations never use it.

        self.keep_no_reply()  # A host sends the same Idempotency-Key, if any, with every message.
        return http.answer(request._request, Caller(self.actor, public_url(request)))
