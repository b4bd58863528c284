"""The pages that refuse a request."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from truthlock.core.errors import ForbiddenError, LimitExceededError, TruthLockError

_HEADINGS = {403: "Not allowed", 404: "Not found", 413: "Too large", 429: "Too much at once", 503: "Out of reach"}
_FORM_BYTES = 1_000_000
"""Room for a form's fields, beside any files."""


def refusal(request: HttpRequest, error: TruthLockError, **context: object) -> HttpResponse:
    """With an organization in `context`, the page keeps its navigation."""
    heading = _HEADINGS.get(error.status, "That cannot be done")
    template = "console/refusal.html" if context else "console/account/refusal.html"
    response = render(request, template, {"heading": heading, "message": error.message, **context}, status=error.status)
    if "HX-Request" in request.headers:
        _swap(response, target="main", selected="main", how="outerHTML")
    return response


def sign_in_again(request: HttpRequest) -> HttpResponse:
    """Answer a form whose sign-in has ended. What was typed stays in the browser, to be sent after the next."""
    return _keeping_form(request, "console/account/_sign_in_again.html", "#sign-in-again")


def second_factor_needed(request: HttpRequest, org_name: str) -> HttpResponse:
    if keeps_page(request):
        return _keeping_form(request, "console/account/_second_factor_needed.html", "#second-factor-needed")
    return render(request, "console/account/second_factor_needed.html", {"name": org_name}, status=403)


def keeps_page(request: HttpRequest) -> bool:
    """Leaving for another page would lose a form, be it this one or one on the page that asks for a part."""
    return request.method == "POST" or "HX-Request" in request.headers


def _keeping_form(request: HttpRequest, notice: str, selector: str) -> HttpResponse:
    if "HX-Request" in request.headers:
        response = render(request, notice, status=403)
        _swap(response, target="#notice", selected=selector, how="innerHTML")
        return response
    fields = [(name, value) for name, values in request.POST.lists() for value in values]
    return render(request, "console/account/held_form.html", {"fields": fields, "notice": notice}, status=403)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Each sign-in changes the token, so a form that was open in another tab fails the check."""
    own_origins = (f"{request.scheme}://{request.get_host()}", *settings.CSRF_TRUSTED_ORIGINS)
    if request.path_info.startswith("/console/") and request.headers.get("Origin") in own_origins:
        return sign_in_again(request)
    problem = "The form was out of date, or came from another site. Go back, reload the page, and send it again."
    return refusal(request, ForbiddenError(problem))


def too_large(request: HttpRequest) -> HttpResponse | None:
    """Refuse on the headers alone, before the CSRF check reads the body."""
    length = request.headers.get("Content-Length", "")
    excess = int(length) - _FORM_BYTES if length.isdecimal() else 0
    if excess <= 0:
        return None
    if not request.user.is_authenticated:
        if "HX-Request" in request.headers:
            return sign_in_again(request)
        return refusal(request, LimitExceededError("Sign in, and then send this again."))
    try:
        settings.LIMITS.check(
            "file_bytes" if request.content_type == "multipart/form-data" else "request_bytes", excess
        )
    except LimitExceededError as error:
        return refusal(request, error)
    return None


def _swap(response: HttpResponse, *, target: str, selected: str, how: str) -> None:
    response["HX-Retarget"] = target
    response["HX-Reselect"] = selected
    response["HX-Reswap"] = how
