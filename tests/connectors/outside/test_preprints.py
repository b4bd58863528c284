"""A preprint that was withdrawn from arXiv supports nothing, whichever service still lists it."""

import json

import pytest

from connectors.outside.resilience.rate_limit import Pace
from connectors.outside.scholarly import arxiv
from orgs.jobs.queue import enqueue
from tests.connectors.outside import stand_ins
from tests.connectors.outside.kit import asked, refusal, search
from tests.connectors.outside.rigs import INDEXES, playing
from tests.tenants import CHARGE, grades

WITHDRAWN = "<a:comment>This paper has been withdrawn by the author</a:comment>"


class Services:
    """arXiv, and a service that lists one of its preprints with no mark of any kind."""

    def __init__(self, kind, comment=""):
        self.kind = kind
        self.comment = comment
        self.is_down = False

    def __call__(self, request):
        if request.path.startswith("/query"):
            return (500, b"") if self.is_down else stand_ins.arxiv(request, more=self.comment)
        status, body = getattr(stand_ins, self.kind)(request)
        text = body.decode() if isinstance(body, bytes) else json.dumps(body)
        return status, text.replace(stand_ins.DOI, "10.48550/arXiv.2503.00001").encode()


@pytest.mark.parametrize("comment", ["", WITHDRAWN], ids=["standing", "withdrawn"])
@pytest.mark.parametrize("kind", INDEXES)
def test_arxiv_is_asked_after_a_preprint_that_another_service_finds(org, server, kind, comment):
    (hit,) = search(playing(kind, server, Services(kind, comment)))
    assert (hit.document, hit.retracted) == ("arxiv:2503.00001", bool(comment))
    assert asked(server.requests[-1])["id_list"] == "2503.00001"


def test_a_preprint_that_could_not_be_checked_does_not_pass(org, server):
    services = Services("semantic_scholar")
    services.is_down = True
    assert refusal(playing("semantic_scholar", server, services)) == "arXiv answered with HTTP 500."


def test_a_published_paper_does_not_depend_on_arxiv(org, server):
    assert search(playing("semantic_scholar", server))
    assert not any(map(stand_ins.is_withdrawal_check, server.requests))


@pytest.mark.parametrize("kind", ["arxiv", "semantic_scholar"])
def test_a_later_withdrawal_makes_the_claims_that_rely_on_it_stale(newcomer, server, kind, monkeypatch):
    monkeypatch.setattr(arxiv, "PACE", Pace())
    services = Services(kind)
    config = playing(kind, server, services)
    config.pop("api_key", None)
    newcomer.apply([{"id": "papers", "connector": config["id"]}], connectors=[config])
    record = newcomer.verify(CHARGE)
    assert grades(record) == ["verified"]
    services.comment = WITHDRAWN
    with newcomer.scope():
        enqueue("follow_retractions")
    newcomer.work("follow_retractions")
    assert newcomer.standing(record)["stale"]
    assert grades(newcomer.refreshed(record)) == ["unconfirmed"]
