"""arXiv, Crossref, DataCite and doi.org, played by one loopback server."""

from urllib.parse import parse_qs, unquote, urlsplit

REAL = "10.1000/real1"
RETRACTED = "10.1000/gone1"
NOTICE = "10.1000/notice1"
CORRECTED = "10.1000/mended1"
LIKE_ARXIV = "10.1145/3448016.3452841"
DATASET = "10.5061/set1"
OTHER_AGENCY = "10.1400/m1"
INVENTED = "10.1000/none1"
PREPRINT = "2101.00001"
WITHDRAWN = "2101.00002"
PUBLISHED_THEN_RETRACTED = "2101.00003"


def _update(kind, doi):
    return {"type": kind, "DOI": doi, "updated": {"date-parts": [[2020, 2, 3]]}}


_WORKS = {
    REAL: {},
    LIKE_ARXIV: {},
    CORRECTED: {"updated-by": [_update("correction", NOTICE)]},
    RETRACTED: {"updated-by": [_update("correction", NOTICE), _update("retraction", NOTICE)]},
    NOTICE: {"update-to": [_update("retraction", RETRACTED)]},
}
_PREPRINTS = {
    PREPRINT: "",
    WITHDRAWN: "<comment>Withdrawn by the authors</comment>",
    PUBLISHED_THEN_RETRACTED: f"<doi>{RETRACTED}</doi>",
}


def settings_for(server):
    return {f"{name}_url": f"{server.url}/{name}" for name in ("arxiv", "crossref", "datacite", "doi")}


def answer(request):
    url = urlsplit(request.path)
    service = url.path.split("/")[1]
    name = unquote(url.path.split("/")[-1])
    query = parse_qs(url.query)
    if service == "arxiv":
        return 200, _feed(query["id_list"][0])
    if service == "crossref" and "filter" in query:
        return 200, {"status": "ok", "message": {"items": [_work(query["filter"][0].removeprefix("doi:"))]}}
    if service == "crossref":
        return (200, {"status": "ok", "message": _work(name)}) if name in _WORKS else (404, b"Resource not found.")
    if service == "datacite" and name == DATASET:
        return 200, {"data": {"attributes": {"doi": name, "titles": [{"title": "Frost readings"}]}}}
    if service == "datacite":
        return 404, {"errors": [{"status": "404"}]}
    return (200, {"responseCode": 1}) if name in (DATASET, OTHER_AGENCY) else (404, {"responseCode": 100})


def _work(doi):
    return {"DOI": doi, "title": ["On chillers"]} | _WORKS[doi]


def _feed(name):
    entry = (
        f"<entry><id>http://arxiv.org/abs/{name}v1</id><title>On frost</title><summary>It is cold.</summary>"
        f"<updated>2021-01-01T00:00:00Z</updated>{_PREPRINTS[name]}</entry>"
        if name in _PREPRINTS
        else ""
    )
    return f"<feed><totalResults>{int(bool(entry))}</totalResults>{entry}</feed>".encode()
