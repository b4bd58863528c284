"""Reading a request's body."""

import hashlib
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from rest_framework.request import Request

from truthlock.core.errors import TruthLockError
from truthlock.proofs.canonical import canonical, load_json

_DIGITS_OF_A_SMALL_LENGTH = 4


class LengthRequiredError(TruthLockError):
    status = 411
    code = "length_required"


def is_upload(request: Request) -> bool:
    return request.content_type.startswith("multipart/form-data")


def read_if_small(request: Request) -> bool:
    """Read a small body before any query, so that a slow sender holds no connection. Return whether it was."""
    length = request.META.get("CONTENT_LENGTH") or "0"
    is_small = length.isdecimal() and len(length) <= _DIGITS_OF_A_SMALL_LENGTH and not is_upload(request)
    return is_small and request.body is not None


def length_of(request: Request) -> int:
    length = request.META.get("CONTENT_LENGTH", "")
    if not length and "HTTP_TRANSFER_ENCODING" in request.META:
        raise LengthRequiredError("Send the body with a Content-Length.")
    return int(length or 0)


def check_size(request: Request, *, uploads: bool) -> None:
    """Refuse on the headers alone, before any of the body is read."""
    length = length_of(request)
    if is_upload(request) and not uploads:
        raise TruthLockError("The body must be JSON.", code="malformed_json")
    settings.LIMITS.check("file_bytes" if is_upload(request) else "request_bytes", length)


def check_values(request: Request) -> None:
    """Count a JSON body's values without parsing it. A value of three bytes can take hundreds of bytes to parse."""
    most = settings.LIMITS.request_values
    if is_upload(request) or len(request.body) <= most:
        return
    most_quotes = 4 * most  # A value and its key have two quotation marks each.
    without_escapes = request.body.replace(b"\\\\", b"").replace(b'\\"', b"")
    parts = without_escapes.split(b'"', most_quotes + 1)
    outside_strings = parts[::2]
    values = sum(part.count(b",") + part.count(b"[") + part.count(b"{") for part in outside_strings)
    if len(parts) > most_quotes + 1 or values > most:
        raise settings.LIMITS.exceeded("request_values")


def json_body(request: Request) -> Any:
    try:
        return load_json(request.body.decode("utf-8-sig", "surrogatepass") or "{}")
    except ValueError as error:
        raise TruthLockError(f"The body is not JSON that can be read: {error}.", code="malformed_json") from None


def form(request: Request) -> "tuple[dict[str, list[str]], UploadedFile[bytes] | None]":
    """Return a form's fields, and its `file`."""
    data: Any = request.data or QueryDict()
    return {name: values for name, values in data.lists() if name not in request.FILES}, request.FILES.get("file")


def fingerprint(request: Request) -> str:
    """Return a hash of what a request asks for. A form's boundary, which changes on each retry, is no part of it."""
    total = hashlib.sha256(request.path.encode() + b"\0")
    if not is_upload(request):
        total.update(request.body)
        return total.hexdigest()
    fields, upload = form(request)
    total.update(canonical(fields))
    if upload:
        for chunk in upload.chunks():
            total.update(chunk)
        upload.seek(0)
    return total.hexdigest()
