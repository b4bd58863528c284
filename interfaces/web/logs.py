"""Log lines that hold no customer's text. An error's message may quote one, so only its type and stack are kept."""

import json
import logging
import traceback
from datetime import UTC, datetime

from orgs.infra import disk
from orgs.scope import org_id_if_any
from truthlock.core import tracing


def _fields(record: logging.LogRecord) -> dict[str, str]:
    fields = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname,
        "logger": record.name,
        "message": _message(record),
    }
    if org_id := org_id_if_any():
        fields["org"] = str(org_id)
    if parent := tracing.traceparent():
        fields["trace_id"] = parent.split("-")[1]
    if record.exc_info and (error := record.exc_info[1]):
        fields |= {"error": type(error).__qualname__, "stack": "".join(traceback.format_tb(error.__traceback__))}
        if disk.caused(error):
            fields["message"] += f" {disk.FULL}"
    return fields


def _message(record: logging.LogRecord) -> str:
    """Django would log a request's path, which may hold a verify code or a sign-in link."""
    if not hasattr(record, "request"):
        return record.getMessage()
    route = getattr(getattr(record.request, "resolver_match", None), "route", "an unknown route")
    return f"HTTP {getattr(record, 'status_code', 500)} at {route}"


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_fields(record))


class PlainFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _fields(record)
        line = "{time} {level} {logger}: {message}".format_map(fields)
        return f"{line}\n{fields['stack']}{fields['error']}" if "error" in fields else line
