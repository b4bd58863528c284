"""The route that LiteLLM calls."""

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.response import Response

from orgs.accounts.access import find_key
from orgs.api.authentication import KeyAuthentication
from orgs.api.base import OrgView, public_url
from orgs.api.schema import documented
from orgs.models import ApiKey
from orgs.roles import Capability
from reliance.gateways import litellm
from truthlock.core.schema import FieldError, parse


class HeaderKeyAuthentication(KeyAuthentication):
    """LiteLLM sends its `api_key` as `X-Api-Key`."""

    def authenticate(self, request: Request) -> tuple[None, ApiKey]:
        if "X-Api-Key" not in request.headers:
            return super().authenticate(request)
        if key := find_key(request.headers["X-Api-Key"].strip()):
            return None, key
        raise AuthenticationFailed("This API key is unknown or revoked.")


class HeaderKeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = HeaderKeyAuthentication
    name = "headerKey"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "apiKey", "in": "header", "name": "X-Api-Key"}


class LiteLlmView(OrgView):
    authentication_classes = [HeaderKeyAuthentication]
    needs = {"POST": Capability.SUBMIT}
    keeps_replies = False  # A verdict may rest on several records, and hold their texts. A repeat checks them again.

    @documented("Answer LiteLLM", {200: litellm.GuardrailVerdict}, body=litellm.GuardrailCall)
    def post(self, request: Request) -> Response:
        """LiteLLM's generic guardrail. Its options are `TruthLock-*` headers: see docs/reference/gateways.md."""
        call = self.body(litellm.GuardrailCall)
        site = public_url(request)
        verdict = litellm.judge(call, _options(request), actor=self.actor, site=site, request_id=self.request_id)
        return Response(verdict.model_dump(exclude_none=True))


def _options(request: Request) -> litellm.GatewayOptions:
    given = {
        name.lower().removeprefix("truthlock-").replace("-", "_"): value
        for name, value in request.headers.items()
        if name.lower().startswith("truthlock-")
    }
    try:
        return parse(litellm.GatewayOptions, given)
    except FieldError as error:
        raise FieldError((litellm.header_for(str(error.path[0])),), error.problem) from None
