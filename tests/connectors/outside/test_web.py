from datetime import date

import pytest

from connectors.outside import breaker
from connectors.outside.web.pages import within
from tests.connectors.outside import rigs
from tests.connectors.outside.kit import AWKWARD, SECRET, asked, refusal, search
from tests.connectors.outside.stand_ins import HTML, PAGE
from tests.doubles import Server
from tests.tenants import CHARGE, SWITCH


def web(server, pages, *more, unresponsive=()):
    """An engine that finds the first of `pages`, after any `more`. Its snippets say something that no page does."""
    results = [{"url": url, "content": SWITCH} for url in (*more, *[server.url + path for path in pages][:1])]
    found = (200, {"results": results, "unresponsive_engines": unresponsive})
    return rigs.playing("searxng", server, lambda request: pages.get(request.path, found))


@pytest.mark.parametrize("url", ["https://epa.gov/a", "http://WWW.EPA.gov.:8080/a#b"])
def test_a_domain_holds_itself_and_what_is_under_it(url):
    assert within(url, ["epa.gov"])


@pytest.mark.parametrize(
    "url",
    [
        "https://notepa.gov/",
        "https://epa.gov.other.example/",
        "https://epa.gov@other.example/",
        "https://other.example\\@epa.gov/",
        "https://other.example/?epa.gov#.epa.gov",
        "ftp://epa.gov/",
        "https://[epa.gov/",
        "",
    ],
)
def test_a_domain_holds_no_lookalike(url):
    assert within(url, ["epa.gov"]) is None


def test_the_page_is_the_evidence_and_not_the_snippet(org, server):
    config = web(server, {"/old": (301, b"", {"Location": "/new"}), "/new": (200, PAGE, HTML)})
    assert [(hit.passage.text, hit.url) for hit in search(config)] == [(CHARGE, f"{server.url}/new")]


def test_neither_a_result_nor_a_redirect_leads_out_of_the_domains(org, server):
    with Server(lambda request: (200, PAGE, HTML)) as other:
        outside = other.url.replace("127.0.0.1", "localhost")
        assert search(web(server, {"/moved": (301, b"", {"Location": outside})}, outside)) == []
        assert "redirects outside" in refusal(web(server, {"/away": (302, b"", {"Location": outside})}))
        assert other.requests == []


@pytest.mark.parametrize("reply", [(404, b""), (200, b"\x89PNG", {"Content-Type": "image/png"})])
def test_a_page_that_is_gone_or_no_document_is_left_out(org, server, reply):
    assert search(web(server, {"/page": reply})) == []


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ((500, b""), "HTTP 500"),
        ((302, b"", {"Location": "/page"}), "redirects too often"),
        ((200, b"%PDF-1.7 and no more", {"Content-Type": "application/pdf"}), "cannot be read"),
        ((202, PAGE, HTML), "HTTP 202"),
        ((200, b"", HTML), "is empty"),
        ((200, b'<html><body><div id="app"></div><script src="a.js"></script></body></html>', HTML), "A page of"),
        ((200, b"<title>Just a moment...</title><p>This takes a few seconds.</p>", HTML), "a notice in place"),
        ((200, b"<h1>Down for maintenance</h1><p>We are back at noon.</p>", HTML), "a notice in place"),
    ],
)
def test_a_page_that_cannot_be_read_fails_the_search(org, server, reply, reason):
    assert reason in refusal(web(server, {"/page": reply}))


@pytest.mark.parametrize(("status", "position"), [(403, "closed"), (500, "open")])
def test_one_barred_page_does_not_refuse_every_other_claim(org, server, status, position):
    for _ in range(breaker.FAILURES_TO_OPEN):
        assert f"HTTP {status}" in refusal(web(server, {"/page": (status, b"")}))
    assert breaker.state("makers").position == position


def test_nothing_found_while_engines_are_down_is_an_outage(org, server):
    assert "did not answer" in refusal(web(server, {}, unresponsive=[["bing", "timeout"]]))


@pytest.mark.parametrize(
    ("head", "day"),
    [
        ("", None),
        (
            '<meta name="DC.date" content="2024-01-02"><meta itemprop="dateModified" content="2024-13-01">',
            date(2024, 1, 2),
        ),
        (
            '<script type="application/ld+json">{"@graph": [{"datePublished": "2024-01-02", "dateModified": '
            '"2024-05-06", "comment": {"datePublished": "2025-01-01"}}]}</script>',
            date(2024, 5, 6),
        ),
    ],
)
def test_a_page_is_dated_by_what_it_says_of_itself(org, server, head, day):
    page = f'<html><head><meta charset="utf-8">{head}</head><body><p>Kühler: 4 °C.</p></body></html>'.encode("cp1252")
    (hit,) = search(web(server, {"/page": (200, page, {"Content-Type": "text/html; charset=ISO-8859-1"})}))
    assert (hit.stamp.effective, hit.passage.text) == (day, "Kühler: 4 °C.")


def test_the_engine_gets_plain_words_and_the_key_and_the_page_gets_neither(org, server):
    search(rigs.playing("brave", server), AWKWARD[2] + " ".join(f"{'long' * 9}{number}" for number in range(60)))
    engine, page = server.requests
    words, _, sites = asked(engine)["q"].partition(" site:")
    assert words.replace(" ", "").isalnum()
    assert (sites, len(asked(engine)["q"])) == ("127.0.0.1", 400)
    assert engine.headers["x-subscription-token"] == SECRET
    assert SECRET not in str(page)
    assert asked(engine)["spellcheck"] == "false"


def test_a_long_page_about_such_notices_is_a_page(org, server):
    page = f"<p>The panel shows Access denied.</p>{f'<p>{CHARGE}</p>' * 50}"
    assert search(web(server, {"/page": (200, page.encode(), HTML)}))


@pytest.mark.parametrize(
    "head",
    [
        '<meta property="article:expiration_time" content="2025-06-30T00:00:00Z">',
        '<script type="application/ld+json">{"expires": "2025-06-30"}</script>',
    ],
)
def test_a_page_expires_when_it_says(org, server, head):
    (hit,) = search(web(server, {"/page": (200, PAGE.replace(b"</head>", f"{head}</head>".encode()), HTML)}))
    assert (hit.stamp.effective, hit.stamp.expires) == (date(2025, 3, 1), date(2025, 6, 30))


def test_a_key_in_the_engines_address_stays_apart_from_the_path(org, server):
    search(rigs.playing("searxng", server), url=server.url + "/?token=${KB_TOKEN}")
    assert server.requests[0].path.startswith(f"/search?token={SECRET}&q=")
