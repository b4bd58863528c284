"""Answering only to the names that the operator gives. A request's own `Host` may go into links and signed records."""

import re
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse

from orgs.api.problems import error_page, problem

View = Callable[[HttpRequest], HttpResponse]

_UNKNOWN = (
    "This server does not answer to the host name in the request. "
    "The operator can set TRUTHLOCK_PUBLIC_URL, or list the name in TRUTHLOCK_ALLOWED_HOSTS."
)


def known_hosts_only(get_response: View) -> View:
    """Django itself looks at the header only when something asks for the host."""

    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            request.get_host()
        except DisallowedHost:
            if not any(re.search(probe, request.path_info.removeprefix("/")) for probe in settings.PROBE_PATHS):
                return error_page(request, problem(400, "unknown_host", _UNKNOWN))
        return get_response(request)

    return middleware
