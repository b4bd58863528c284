"""The guard route, and the route that LiteLLM calls."""

import json
import time
from uuid import UUID

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.response import Response

from orgs.access import find_key
from orgs.api.authentication import KeyAuthentication
from orgs.api.base import OrgView, public_url, reply
from orgs.api.queries import Wait
from orgs.api.schema import documented
from orgs.models import ApiKey
from orgs.roles import Capability
from reliance.api.repeats import still_holds
from reliance.policy import Decision
from truthlock.core.schema import FieldError, parse
from truthlock.gateways import litellm, streaming
from truthlock.gateways.guarding import Guarded, GuardOptions, await_grading, guard


class GuardView(OrgView):
    needs = {"POST": Capability.CHECK}

    @documented("Guard an answer", {200: Guarded}, body=GuardOptions, query=(Wait,))
    def post(self, request: Request, verification_id: UUID) -> Response:
        """A reliance check, and the answer with caveats added or claims left out. 409 if unfinished after `wait`."""
        options, wait = self.body(GuardOptions), self.query(Wait).seconds
        deadline = time.monotonic() + wait
        self.reply_holds_texts_of(verification_id)
        await_grading(verification_id, wait)
        left = max(0, deadline - time.monotonic())
        return reply(guard(verification_id, options, wait=left, actor=self.actor, site=public_url(request)))

    def may_repeat(self, first_reply: bytes) -> bool:
        first = json.loads(first_reply)
        if first.get("repaired"):  # Its text rests on another record, which may have changed too.
            return False
        decisions = [first["decision"], *(claim["decision"] for claim in first["claims"])]
        allows = bool(first["text"]) or Decision.ALLOW in decisions
        return not allows or still_holds(UUID(first["reliance_check"]))


class ReleaseView(OrgView):
    needs = {"POST": Capability.SUBMIT}
    keeps_replies = False  # A repeat is graded again, and no text is kept.

    @documented("Release a part of a stream", {200: streaming.Released}, body=streaming.Unfinished)
    def post(self, request: Request) -> Response:
        """How much of an answer that is still being written may be shown. Verify and guard it once it is whole."""
        return reply(streaming.release(self.body(streaming.Unfinished)))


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
        """LiteLLM's generic guardrail. Its options are `TruthLock-*` headers, which docs/gateways.md lists."""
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
