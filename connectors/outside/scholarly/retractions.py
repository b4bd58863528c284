"""Which papers are retracted, by Crossref's record. That holds Retraction Watch's data, and the publishers' own."""

import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date
from typing import Any
from urllib.parse import quote

from connectors.outside.resilience.rate_limit import Pace
from connectors.outside.scholarly.papers import day_of
from connectors.outside.service import Service, expected_shape, listed, written

CROSSREF_URL = "https://api.crossref.org"

_RETRACTING = {"retraction", "partial_retraction", "withdrawal", "removal"}
_DOIS_PER_REQUEST = 40

# The key says whether a contact address is given. Each pace is a little under Crossref's limit, since requests do not
# arrive as evenly as they leave.
_LISTS = {False: Pace(1.05, at_once=1), True: Pace(0.35, at_once=3)}
_SINGLE_WORKS = {False: Pace(0.21, at_once=1, lane=":single"), True: Pace(0.11, at_once=3, lane=":single")}


def crossref(url: str, contact: str | None = None) -> Service:
    """A contact address selects the polite pool, which allows more."""
    return Service(url, "Crossref", params={"mailto": contact}, pace=_LISTS[bool(contact)], by_address=True)


def retractions(dois: Collection[str], service: Service) -> dict[str, date | None]:
    """Return those that are retracted, in lower case, each with the day if that is known."""
    with expected_shape("Crossref"):
        found = {record["DOI"].lower(): retracting(record) for record in works(dois, service, "DOI,updated-by")}
        return {doi: earliest(updates) for doi, updates in found.items() if updates}


def retracting(work: Any, link: str = "updated-by") -> list[Any]:
    """A paper lists its notices in `updated-by`, and a notice its papers in `update-to`. A correction is not one."""
    return [update for update in listed(work.get(link, [])) if kind_of(update) in _RETRACTING]


def kind_of(update: Any) -> str:
    return written(update["type"]).lower().replace(" ", "_").replace("-", "_")


def earliest(updates: list[Any]) -> date | None:
    days = [day_of(*update["updated"]["date-parts"][0]) for update in updates if update.get("updated")]
    return min(filter(None, days), default=None)


def works(dois: Collection[str], service: Service, select: str) -> Iterator[Any]:
    """Yield the records of those that Crossref knows."""
    plain = sorted({doi for doi in dois if "," not in doi})
    for start in range(0, len(plain), _DOIS_PER_REQUEST):
        wanted = ",".join(f"doi:{doi}" for doi in plain[start : start + _DOIS_PER_REQUEST])
        yield from search_works(service, {"filter": wanted, "rows": str(_DOIS_PER_REQUEST), "select": select})
    # A comma would start another filter, so a DOI that has one is looked up by itself.
    for doi in sorted(set(dois).difference(plain)):
        if record := work(doi, service):
            yield record


def search_works(service: Service, params: dict[str, str]) -> list[Any]:
    return listed(_message(service.get("/works", params).body)["items"])


def work(doi: str, service: Service) -> Any | None:
    pace = _SINGLE_WORKS[bool(service.params.get("mailto"))]
    reply = replace(service, pace=pace).get(f"/works/{quote(doi, safe='')}", also=[404])
    return None if not reply.ok and b"Resource not found" in reply.body else _message(reply.body)


def _message(body: bytes) -> Any:
    reply = json.loads(body)
    if reply["status"] != "ok" or not reply["message"]:
        raise ValueError("a failure")
    return reply["message"]
