"""What every API view shares: the key, its organization's scope, the role check, rate limits and idempotency."""

from contextlib import ExitStack
from typing import Any, ClassVar, TypeVar
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from pydantic import BaseModel
from rest_framework.exceptions import MethodNotAllowed
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from orgs import idempotency
from orgs.accounts.access import actor_of
from orgs.api import bodies, bursts, in_flight
from orgs.api.authentication import KeyAuthentication
from orgs.infra import database
from orgs.infra.rate_limits import count_request
from orgs.models import ApiKey, CachedReply
from orgs.roles import Actor, Capability
from orgs.scope import org_scope
from truthlock.core.errors import ForbiddenError
from truthlock.core.schema import parse

ModelT = TypeVar("ModelT", bound=BaseModel)


class _AlreadyAnsweredError(Exception):
    def __init__(self, cached: CachedReply) -> None:
        self.cached = cached


def reply(body: BaseModel, status: int = 200) -> Response:
    return Response(body.model_dump(mode="json"), status=status)


def public_url(request: HttpRequest | Request) -> str:
    """Return the address at which callers reach this service, with no final slash."""
    return str(settings.PUBLIC_URL or request.build_absolute_uri("/")).rstrip("/")


class OrgView(APIView):
    authentication_classes = [KeyAuthentication]

    needs: ClassVar[dict[str, Capability]]
    """The capability that each method needs. A method that is not listed is not allowed."""
    takes_uploads: ClassVar[bool] = False
    keeps_replies: ClassVar[bool] = True
    """If not, a repeat under an Idempotency-Key is answered afresh, with the same `request_id`."""
    queues_posts: ClassVar[bool] = False
    """Whether one key's POSTs run one at a time. Such a view calls `leave_queue` before it waits."""

    actor: Actor
    cached: CachedReply | None = None

    def body(self, spec: type[ModelT]) -> ModelT:
        return parse(spec, bodies.json_body(self.request))

    def query(self, spec: type[ModelT]) -> ModelT:
        return parse(spec, self.request.query_params.dict())

    @property
    def request_id(self) -> UUID | None:
        """The same for each retry under one Idempotency-Key. A row that takes it is found again after a crash."""
        return self.cached.id if self.cached else None

    def reply_holds_texts_of(self, verification_id: UUID) -> None:
        """Have the cached reply erased along with the verification."""
        if self.cached:
            idempotency.tie_to(self.cached, verification_id)

    def keep_no_reply(self) -> None:
        """Have a repeat under the same Idempotency-Key answered afresh."""
        if self.cached:
            self.cached.delete()
            self.cached = None

    def leave_queue(self) -> None:
        self._queue_place.close()

    def may_repeat(self, first_reply: bytes) -> bool:
        """A view that allows or grades says whether its reply still holds. If not, a repeat is answered afresh."""
        return True

    @property
    def allowed_methods(self) -> list[str]:
        return [*self.needs, "HEAD"] if "GET" in self.needs else list(self.needs)

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with ExitStack() as self._scope, ExitStack() as self._queue_place:
            return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        is_read = bodies.read_if_small(request)
        if self.queues_posts and is_read and request.method == "POST":
            # The queue goes by the header as it was sent, because looking the key up is part of the work.
            self._queue_place.enter_context(bursts.one_at_a_time(request.headers.get("Authorization", "")))
        super().initial(request, *args, **kwargs)
        key = request.auth
        method = "GET" if request.method == "HEAD" else str(request.method)
        assert isinstance(key, ApiKey)
        self._scope.enter_context(org_scope(key.org_id))
        self.actor = actor_of(key)
        count_request(f"key:{key.id}", "requests_per_minute")
        if method not in self.needs:
            raise MethodNotAllowed(method)
        if self.needs[method] not in self.actor.capabilities:
            raise ForbiddenError(f"This needs the capability {self.needs[method]}, which the role {key.role} lacks.")
        bodies.check_size(request, uploads=self.takes_uploads)
        self._scope.enter_context(in_flight.room_for(request._request, key.org_id))
        if not is_read:
            database.release_connection()
        bodies.check_values(request)
        if method == "POST" and (idempotency_key := request.META.get("HTTP_IDEMPOTENCY_KEY")):
            self.cached = self._begin_idempotent(idempotency_key, request)

    def _begin_idempotent(self, key: str, request: Request) -> CachedReply:
        """Return the row that will keep this request's reply, unless an earlier reply is to be given again."""
        cached = idempotency.begin(key, bodies.fingerprint(request))
        if cached.status is not None:
            if self.keeps_replies and self.may_repeat(bytes(cached.body)):
                raise _AlreadyAnsweredError(cached)
            idempotency.begin_again(cached)
        return cached

    def handle_exception(self, exc: Exception) -> Any:
        if not isinstance(exc, _AlreadyAnsweredError):
            return super().handle_exception(exc)
        headers = {"Content-Type": "application/json", "Idempotent-Replayed": "true"}
        return HttpResponse(bytes(exc.cached.body), status=exc.cached.status, headers=headers)

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Response:
        final = super().finalize_response(request, response, *args, **kwargs)
        final["Cache-Control"] = "no-store"
        if self.cached:
            content = final.render().content if isinstance(final, Response) else final.content
            idempotency.finish(self.cached, final.status_code, content if self.keeps_replies else b"")
        return final
