"""A form that is sent twice, by a double click or a reload, acts once. The repeat gets the first reply.

Django masks the CSRF token anew for each page that it draws. So two requests with the same address and the same fields
came from one drawing of one form. The reply is kept encrypted under a digest of that request, which is not stored.
"""

import hashlib
import json
from typing import Self

from cryptography.fernet import InvalidToken
from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse

from orgs.console.pages import CREATED
from orgs.console.refusals import refusal
from orgs.jobs import notifications
from orgs.secrets import cipher_with
from truthlock.core.errors import ConflictError
from truthlock.proofs.canonical import sha256

REPLAYED_FOR = 10 * 60
"""Seconds. A reply may show a secret or sign somebody in, so later a repeat is only told that it is one."""

_IN_FLIGHT = "in flight"
_IN_FLIGHT_SECONDS = 5 * 60
_WAIT_SECONDS = 60
_SIGN_IN_PAGES = ("account_login", "account_reauthenticate", "mfa_reauthenticate")


class SentForm:
    def __init__(self, request: HttpRequest) -> None:
        digest = _digest(request)
        self._request = request
        self._key = f"sent-form:{sha256(digest)}"
        self._cipher = cipher_with(settings.SECRET_KEY, digest)
        self.earlier_reply = self._begin()
        """None if this is the request that is to act."""

    @classmethod
    def of(cls, request: HttpRequest) -> Self | None:
        return cls(request) if request.method == "POST" and "csrfmiddlewaretoken" in request.POST else None

    def finish(self, response: HttpResponse) -> HttpResponse:
        """Return the reply to send. After a refusal the form may be sent again, since it did nothing."""
        if self.earlier_reply is not None:
            self.earlier_reply.cookies.update(self._cookies)  # Last, or the session's middleware would end them.
            return self.earlier_reply
        if _has_acted(response):
            cache.set(self._key, self._cipher.encrypt(_dumped(response)).decode(), settings.SESSION_COOKIE_AGE)
        else:
            cache.delete(self._key)
        notifications.notify(self._key)
        return response

    def _begin(self) -> HttpResponse | None:
        self._cookies = HttpResponse().cookies
        while not cache.add(self._key, _IN_FLIGHT, _IN_FLIGHT_SECONDS):
            kept = notifications.wait_for(lambda: cache.get(self._key), _is_finished, _WAIT_SECONDS, self._key)
            if kept == _IN_FLIGHT:
                return self._refusal("This form has been sent already, and is still being worked on.")
            if kept is not None:
                return self._replay(kept)
        return None

    def _replay(self, kept: str) -> HttpResponse:
        try:
            reply = json.loads(self._cipher.decrypt(kept, REPLAYED_FOR))
        except InvalidToken:
            return self._refusal("This form has been sent already, so nothing more was done.")
        for cookie in reply["cookies"]:
            self._cookies.load(cookie)
        if location := reply["headers"].get("Location"):
            return HttpResponseRedirect(location)
        return HttpResponse(reply["body"], status=reply["status"], headers=reply["headers"])

    def _refusal(self, message: str) -> HttpResponse:
        return refusal(self._request, ConflictError(message))


def _digest(request: HttpRequest) -> bytes:
    # An account's form may sign somebody in, so its repeat may come from nobody or from them.
    sender = str(request.user.pk) if request.path_info.startswith("/console/") else None
    digest = hashlib.sha256(json.dumps([sender, request.get_full_path(), sorted(request.POST.lists())]).encode())
    for name in request.FILES:
        for upload in request.FILES.getlist(name):
            digest.update(json.dumps([name, upload.name, upload.size]).encode())
            for chunk in upload.chunks():
                digest.update(chunk)
            upload.seek(0)
    return digest.digest()


def _is_finished(kept: object) -> bool:
    return kept != _IN_FLIGHT


def _has_acted(response: HttpResponse) -> bool:
    if response.status_code == 302:
        return response["Location"].partition("?")[0] not in map(reverse, _SIGN_IN_PAGES)
    return response.status_code == CREATED


def _dumped(response: HttpResponse) -> bytes:
    reply = {
        "status": response.status_code,
        "headers": dict(response.headers),
        "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
        "body": response.content.decode(),
    }
    return json.dumps(reply).encode()
