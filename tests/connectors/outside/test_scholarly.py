import re
from datetime import date

import pytest
from django.core.cache import cache

from connectors.base import ConnectorUnavailableError
from connectors.outside.documents import read_text
from connectors.outside.scholarly import arxiv, crossref, datacite, retractions
from connectors.outside.scholarly.abstracts import as_html
from connectors.outside.scholarly.papers import Paper, names_of
from connectors.outside.service import expected_shape
from connectors.passages import Currency
from tests.connectors.outside import stand_ins
from tests.connectors.outside.kit import AWKWARD, asked, connector, refusal, search
from tests.connectors.outside.rigs import PAPER_SEARCHES, playing, recording, unretracted
from tests.connectors.outside.stand_ins import DOI, RETRACTION, WORK, is_retraction_check, items
from tests.shared import needs_shared

TODAY = date(2026, 1, 1)


def at_crossref(url, name):
    """As the check of a citation asks."""
    with expected_shape():
        record = retractions.work(name, retractions.crossref(url))
        return record and crossref.paper_of(record)


LOOK_UPS = {
    "arxiv": lambda url, name: arxiv.look_up(name, arxiv.arxiv(url)),
    "crossref": at_crossref,
    "datacite": lambda url, name: datacite.look_up(name, datacite.datacite(url)),
}


@pytest.mark.parametrize("kind", PAPER_SEARCHES)
def test_a_paper_has_one_name_and_its_retraction_is_found_through_any_service(org, server, kind):
    def answer(request):
        is_crossref = kind == "crossref" or is_retraction_check(request)
        return items(WORK | {"updated-by": [RETRACTION]}) if is_crossref else getattr(stand_ins, kind)(request)

    (hit,) = search(playing(kind, server, answer), AWKWARD[2] + " 4.2")
    assert (hit.document, hit.title, hit.retracted) == (f"doi:{DOI}", "Retracted: R5 manual", True)
    assert hit.stamp.expires == date(2025, 9, 1)
    query = next(value for value in asked(server.requests[0]).values() if "chiller" in value)
    assert re.fullmatch(r"[a-z ]+", re.sub(r"abs:|abstracts\.value:| OR |^\(|\) AND hasabstract$", " ", query))


@pytest.mark.parametrize(
    ("kind", "marked"),
    [
        ("arxiv", {"more": "<a:comment>Withdrawn due to an error in Lemma 2</a:comment>"}),
        ("openalex", {"is_retracted": True}),
        ("openalex", {"title": "RETRACTED ARTICLE: R5 manual"}),
        ("pubmed", {"kind": "Retracted Publication"}),
    ],
)
def test_a_services_own_mark_of_retraction_counts(org, server, kind, marked):
    (hit,) = search(playing(kind, server, unretracted(lambda request: getattr(stand_ins, kind)(request, **marked))))
    assert (hit.retracted, hit.stamp.currency(TODAY)) == (True, Currency.EXPIRED)


@pytest.mark.parametrize(
    ("title", "abstract"),
    [
        ("R5 manual [Retracted]", ""),
        ("R5 manual (Retracted article. See vol. 9, 2025)", ""),
        ("WITHDRAWN — R5 manual", ""),
        ("Retraction Note to: R5 manual", ""),
        ("R5 manual", "<p>This article has been retracted.</p>"),
        ("R5 manual", "The authors have withdrawn their manuscript."),
    ],
)
def test_a_publishers_mark_in_the_title_or_abstract_counts(title, abstract):
    assert Paper(("pmid:71",), title, abstract).retracted


def test_a_retracted_copy_with_no_abstract_still_counts_against_the_other(org, server):
    marked = {"is_retracted": True, "abstract_inverted_index": None}
    copies = [stand_ins.openalex(None, **changes)[1]["results"][0] for changes in ({}, marked)]
    assert search(playing("openalex", server, unretracted(lambda request: (200, {"results": copies})))) == []


def test_while_crossref_is_down_a_health_check_spends_no_search(org, server):
    config = playing("openalex", server, lambda it: (500, {}) if is_retraction_check(it) else stand_ins.openalex(it))
    with pytest.raises(ConnectorUnavailableError, match="Crossref"):
        connector(config).health()
    assert all(map(is_retraction_check, server.requests))


def test_a_partial_retraction_is_not_stated_as_a_retraction(org, server):
    def statement(*notices):
        config = playing("retraction_watch", server, lambda request: items(WORK | {"updated-by": notices}))
        return search(config, f"The study (doi:{DOI}) was retracted.")[0].passage.text

    partial = {"type": "partial_retraction", "updated": {"date-parts": [[2025, 4, 1]]}}
    assert statement(partial).endswith("had only a part of it retracted in April 2025.")
    assert statement(partial, RETRACTION).endswith("was retracted in September 2025.")


def test_a_paper_about_retraction_is_not_retracted():
    for title in ("Retraction of the eyelid: a review", "Withdrawn-child syndrome", "Citing retracted articles"):
        assert not Paper(("doi:10.1000/a",), title, "This drug was withdrawn in 2004.").retracted
    assert not crossref.paper_of(WORK | {"updated-by": [RETRACTION | {"type": "correction"}]}).retracted


def test_a_paper_that_could_not_be_checked_for_a_retraction_does_not_pass(org, server):
    config = playing("openalex", server, lambda it: (500, {}) if is_retraction_check(it) else stand_ins.openalex(it))
    assert refusal(config) == "Crossref answered with HTTP 500."


def test_every_doi_is_asked_after(server):
    server.answer = lambda it: items() if "filter" in it.path else (200, {"status": "ok", "message": WORK})
    dois = [f"10.5555/{number}" for number in range(41)]
    assert retractions.retractions([*dois, "10.5555/a,type:b"], retractions.crossref(server.url)) == {}
    *batches, single = server.requests
    filters = {condition for batch in batches for condition in asked(batch)["filter"].split(",")}
    assert filters == {f"doi:{doi}" for doi in dois}
    assert single.path == "/works/10.5555%2Fa%2Ctype%3Ab"


def test_names_are_the_same_however_a_service_writes_them():
    written = names_of(["https://doi.org/10.48550/arXiv.2503.00001", "10.5555/R5", None], pmid="https://x.example/71")
    assert written == names_of([DOI], pmid=71, arxiv="http://arxiv.org/abs/2503.00001v3")
    assert written == ("doi:10.5555/r5", "arxiv:2503.00001", "pmid:71")


@pytest.mark.parametrize(
    ("abstract", "text"),
    [
        (
            "<jats:title>Abstract</jats:title><jats:p>We saw 10<jats:sup>6</jats:sup> cells.</jats:p>",
            "We saw 10⁶ cells.",
        ),
        (
            "We saw <mml:math><mml:msup><mml:mn>10</mml:mn><mml:mn>6</mml:mn></mml:msup></mml:math> cells.",
            "We saw 10⁶ cells.",
        ),
        ("The ratio is <math><msqrt><mn>2</mn></msqrt></math> here.", "The ratio is √(2) here."),
        ("It held for p<q and\n  r>s, in 3 * 4 * 5 trials.", "It held for p<q and r>s, in 3 * 4 * 5 trials."),
    ],
)
def test_an_abstract_keeps_its_values(abstract, text):
    assert [passage.text for passage in read_text(as_html(abstract), "html")] == [text]


def test_a_pubmed_section_keeps_its_label_and_no_entity_is_loaded(org, server, tmp_path):
    (tmp_path / "private").write_text("private words")

    def answer(request):
        _, body = stand_ins.pubmed(request, abstract='<AbstractText Label="AIM">To test it.&x;</AbstractText>')
        return 200, f'<!DOCTYPE a [<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">]>'.encode() + body

    (hit,) = search(playing("pubmed", server, unretracted(answer)))
    assert (hit.passage.headings, hit.passage.text) == (("AIM",), "To test it.")


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("arxiv", b"<feed><totalResults>9</totalResults></feed>"),
        (
            "arxiv",
            b"<feed><totalResults>1</totalResults><entry><id>https://arxiv.org/api/errors#bad</id><title>Error</title>"
            b"<summary>bad</summary><updated>2026-01-01</updated></entry></feed>",
        ),
        ("pubmed", b"<eSearchResult><Count>0</Count><ERROR>Backend failed</ERROR></eSearchResult>"),
        ("crossref", {"status": "failed", "message": {"items": []}}),
        ("semantic_scholar", {"total": 3}),
    ],
)
def test_a_failure_inside_a_200_is_not_an_empty_result(org, server, kind, body):
    assert "expected shape" in refusal(playing(kind, server, lambda request: (200, body)))


def test_retraction_watch_speaks_only_to_claims_about_retraction(org, server):
    config = playing("retraction_watch", server)
    assert (search(config, f"The R5 holds 4 kg (doi:{DOI})."), server.requests) == ([], [])
    assert search(config, f"The study (doi:{DOI}) was retracted.")
    assert asked(server.requests[0])["filter"] == f"doi:{DOI}"


@pytest.mark.parametrize(
    ("service", "name", "found", "absent"),
    [
        ("arxiv", "arXiv:2503.00001", stand_ins.arxiv(None), stand_ins.arxiv(None, found=False)),
        ("crossref", DOI, (200, {"status": "ok", "message": WORK}), (404, b"Resource not found.")),
        (
            "datacite",
            f"https://doi.org/{DOI}",
            (200, {"data": {"attributes": {"doi": DOI, "titles": [{"title": "R5 manual"}]}}}),
            (404, {"errors": [{"status": "404"}]}),
        ),
    ],
    ids=["arxiv", "crossref", "datacite"],
)
def test_a_look_up_keeps_found_absent_and_no_answer_apart(server, service, name, found, absent):
    def look_up(reply, name=name):
        cache.clear()
        server.answer = lambda request: reply
        return LOOK_UPS[service](server.url, name)

    assert (look_up(found).title, look_up(absent)) == ("R5 manual", None)
    assert service == "crossref" or look_up(found, "no id") is None
    for reply in [(404, b"<html>No such route</html>"), (200, b"{}"), (500, b"")]:
        with pytest.raises(ConnectorUnavailableError):
            look_up(reply)


@needs_shared
@pytest.mark.parametrize(
    ("service", "status", "file", "expected"),
    [
        ("arxiv", 200, "arxiv/hit.xml", ("Caprice Stanley", 2016, None)),
        ("arxiv", 200, "arxiv/unknown-id.xml", None),
        ("crossref", 200, "retraction-watch/retracted-work.json", ("AJ Wakefield", 1998, date(2010, 2, 6))),
        ("crossref", 404, "crossref/not-found.txt", None),
        ("datacite", 200, "datacite-doi/datacite-hit.json", ("Ollomo, Benjamin", 2011, None)),
        ("datacite", 404, "datacite-doi/datacite-not-found.json", None),
    ],
)
def test_a_recorded_look_up(server, service, status, file, expected):
    server.answer = lambda request: (status, recording(file))
    paper = LOOK_UPS[service](server.url, "1605.08386" if service == "arxiv" else DOI)
    assert (paper and (paper.authors[0], paper.published.year, paper.retracted_on)) == expected


@needs_shared
def test_a_recorded_error_is_no_paper_and_a_recorded_correction_no_retraction(server):
    server.answer = lambda request: (200, recording("crossref/work-with-correction.json"))
    assert not LOOK_UPS["crossref"](server.url, DOI).retracted
    server.answer = lambda request: (200, recording("arxiv/error-malformed-id.xml"))
    with pytest.raises(ConnectorUnavailableError):
        LOOK_UPS["arxiv"](server.url, "1605.08386")
