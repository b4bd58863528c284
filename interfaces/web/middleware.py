"""What is done around every request, and the sessions that only the console has."""

import logging
import re
import time
from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import AuthenticationMiddleware
from django.contrib.messages.middleware import MessageMiddleware
from django.contrib.sessions.middleware import SessionMiddleware
from django.core.signals import request_started
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.csrf import CsrfViewMiddleware
from django.urls import Resolver404, resolve

from orgs.api.in_flight import room_for
from orgs.console.pages import memberships_of
from orgs.console.refusals import refusal, too_large
from orgs.console.repeats import SentForm
from truthlock.core import metrics, tracing
from truthlock.core.errors import NoRoomError, UnavailableError

logger = logging.getLogger(__name__)

View = Callable[[HttpRequest], HttpResponse]

CONSOLE_PATHS = ("/console/", "/account/")

_SENT_FORM = "truthlock.sent_form"
_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def page_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", _POLICY)
        return response

    return middleware


@receiver(request_started)
def ignore_charset(environ: dict[str, Any], **more: Any) -> None:
    """Before any middleware, Django decodes the query with whatever codec Content-Type names, and fails on `hex`."""
    if "CONTENT_TYPE" in environ:
        environ["CONTENT_TYPE"] = re.sub(r"(?i);\s*charset[^;]*", "", environ["CONTENT_TYPE"])


def measured(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        metrics.REQUESTS.labels(_route(request), response.status_code).observe(time.perf_counter() - started)
        return response

    return middleware


def traced(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        with tracing.span("request", request.headers.get("traceparent", "")) as span:
            response = get_response(request)
            span.update_name(f"{request.method} {_route(request)}")
            span.set_attribute("http.response.status_code", response.status_code)
        return response

    return middleware


def _route(request: HttpRequest) -> str:
    """Return the URL pattern, since the path itself may hold a verify code."""
    return f"/{request.resolver_match.route}" if request.resolver_match else "other"


def _sender(request: HttpRequest) -> object:
    """Return the organization that the page belongs to. Pages outside the person's organizations share one name."""
    try:
        slug = resolve(request.path_info).kwargs.get("slug")
    except Resolver404:
        slug = None
    return memberships_of(request.user).filter(org__slug=slug).values_list("org", flat=True).first() or "console"


def _limit_bodies_in_flight(get_response: View) -> View:
    """This runs before the CSRF check, which reads the body. Only a signed-in person may send a large one."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or not request.user.is_authenticated:
            return get_response(request)
        try:
            with room_for(request, _sender(request)):
                return get_response(request)
        except NoRoomError as error:
            response = refusal(request, error)
            response["Retry-After"] = str(error.retry_after)
            return response

    return middleware


class ConsoleOnly:
    """Django's session, CSRF, authentication and message middleware. The API and the public pages go round them."""

    def __init__(self, get_response: View) -> None:
        self._plain = get_response
        self._csrf = CsrfViewMiddleware(
            AuthenticationMiddleware(MessageMiddleware(_limit_bodies_in_flight(get_response)))
        )
        self._with_session: Any = SessionMiddleware(self._csrf)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not request.path_info.startswith(CONSOLE_PATHS):
            return self._plain(request)
        response: HttpResponse = self._with_session(request)
        if sent := request.META.get(_SENT_FORM):
            response = sent.finish(response)
        # Under `no-referrer` a browser posts forms with `Origin: null`, which the CSRF check refuses.
        response["Referrer-Policy"] = "same-origin"
        response.setdefault("Cache-Control", "no-store")
        if response.status_code == 302 and "HX-Request" in request.headers:
            # htmx would follow the redirect unseen, and put a whole page where a part of one belongs.
            response.status_code = 200
            response["HX-Redirect"] = response["Location"]
        return response

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponseBase | None:
        if not request.path_info.startswith(CONSOLE_PATHS):
            return None
        if refused := too_large(request):
            return refused
        forged = self._csrf.process_view(request, *view)
        sent = SentForm.of(request)
        request.META[_SENT_FORM] = sent
        # A repeated form gets the first one's reply. That passed the CSRF check, and may have changed the token.
        return (sent and sent.earlier_reply) or forged

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        """allauth does not catch a failure to read the OpenID provider's configuration."""
        if not (request.path_info.startswith("/account/oidc/") and isinstance(exception, OSError)):
            return None
        logger.warning("The OpenID provider could not be reached: %s", exception)
        return refusal(request, UnavailableError("Single sign-on failed, since its provider is out of reach."))
