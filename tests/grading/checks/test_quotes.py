import csv
import io
from functools import partial
from ipaddress import ip_address
from types import SimpleNamespace

import pytest
from reportlab.pdfgen.canvas import Canvas

from grading.checks.config import Checks
from grading.checks.requests import QuoteCheck
from tests.shared import SHARED, needs_shared
from truthlock.core.outbound import Guard

HTML = {"Content-Type": "text/html"}
PAGE = """<html><head><title>Notes on winter care</title>
<script>let a = "only a script says this";</script></head><body>
<h1>Storing a chiller</h1><p>It&rsquo;s impossible to start below &minus;5&nbsp;&deg;C &amp; it holds 4.25 kg.</p>
<p>Drain the <b>whole</b> loop,<sup><a href="#n">2</a></sup> then run <code>dry</code> twice. You can't skip it.</p>
<p>Café owners &#8212; and others &#8212; should <del>never</del> cover it.</p><p hidden>Nobody sees this line.</p>
<p>冬季必须排空整个回路中的冷却水。</p></body></html>"""


@pytest.fixture
def check(server):
    def run(quote, path="/", host="127.0.0.1", **settings):
        return QuoteCheck(quote=quote, url=server.url.replace("127.0.0.1", host) + path).run(Checks(**settings))

    server.answer = lambda request: (200, PAGE.encode(), HTML)
    return run


@needs_shared
def test_groundchecks_cases_give_their_listed_results(server, check):
    folder = SHARED / "samples/groundcheck"
    kinds = {"/page.html": HTML, "/plain.txt": {"Content-Type": "text/plain"}}
    server.answer = lambda request: (200, (folder / request.path[1:]).read_bytes(), kinds[request.path])
    with (folder / "cases_text.tsv").open() as file:
        cases = list(csv.DictReader(file, delimiter="\t"))
    assert len(cases) == 11
    for case in cases:
        assert check(case["needle"].replace("\\n", "\n"), f"/{case['fixture']}").status == case["status"], case


def test_entities_are_decoded(check):
    result = check("It's impossible to start below -5 °C & it holds")
    assert result.status == "checked"
    assert "it holds 4.25 kg" in result.evidence


def test_words_are_matched_as_a_reader_sees_them(check):
    expected = {
        "STORING   a\nchiller": "checked",
        "Drain the whole loop, then run dry twice.": "checked",
        "Cafe\u0301 owners—and others—should": "checked",
        "必须排空整个回路中": "checked",
        "Drain the whole loop then run": "refuted",
        "only a script says this": "refuted",
        "possible to start below": "refuted",
        "it holds 4.2": "refuted",
        "and it holds 4": "refuted",
        "25 kg. Drain": "refuted",
        "5 °C & it holds": "unverifiable",
        "twice. You can": "refuted",
        "Drain the ... engine": "refuted",
        "Drain the ... twice": "unverifiable",
        "should never cover it": "unverifiable",
        "Nobody sees this line": "unverifiable",
        "Notes on winter care": "unverifiable",
        "Drain": "unverifiable",
        "“Drain the whole loop”": "checked",
    }
    assert {quote: check(quote).status for quote in expected} == expected


@pytest.mark.parametrize(
    ("charset", "declared"), [("cp1252", "iso-8859-1"), ("utf-16", "utf-16"), ("utf-8", "nonsense")]
)
def test_a_page_is_read_in_its_own_encoding(server, check, charset, declared):
    server.answer = lambda request: (
        200,
        "Café\r\nowners’ rule".encode(charset),
        {"Content-Type": f"text/plain; charset={declared}"},
    )
    assert check("café owners' rule").status == "checked"


def test_a_pdf_is_read_within_the_time_limit(server, check, monkeypatch):
    canvas = Canvas(file := io.BytesIO())
    canvas.drawString(72, 700, "Drain the whole loop before the first frost.")
    canvas.save()
    server.answer = lambda request: (200, file.getvalue())
    assert [check(quote).status for quote in ("before the first frost", "after the first frost")] == [
        "checked",
        "refuted",
    ]
    clock = SimpleNamespace(monotonic=iter([0, 1, 21]).__next__)  # The download is quick, and the first page is not.
    monkeypatch.setattr("grading.checks.pages.time", clock)
    assert check("before the first frost").detail == "The page was not read within 20 seconds."


@pytest.mark.parametrize(
    "reply",
    [
        *((status, PAGE.encode(), HTML) for status in (202, 206, 302, 403, 404, 500, 503)),
        (429, b"Slow down", {"Retry-After": "600"}),
        (200, b"", {"Content-Type": "text/plain"}),
        (200, b"<html><body><div id=app></div><script src=a.js></script>", HTML),
        (200, b"<html><body><h1>Shop</h1><noscript>Turn on JavaScript.</noscript>", HTML),
        (200, b"<html><body>Just a moment...", HTML),
        (200, b"<html><title>Redirecting...</title><body><a href=/new>Click here.</a>", HTML),
        (200, b"<html><title>Sign in to Shop</title><body><p>Password", HTML),
        (200, b"words that are no-\nwhere", {"Content-Type": "text/plain"}),
        (200, b"words **that** are nowhere", {"Content-Type": "text/markdown"}),
        (200, b"<feed><title>words th&#97;t are nowhere</title></feed>", {"Content-Type": "application/xml"}),
        (200, b"\x89PNG\r\n", {"Content-Type": "image/png"}),
        (200, b"%PDF-1.4 cut short", {"Content-Type": "application/pdf"}),
        (302, b"", {"Location": "/"}),
        (302, b"", {"Location": "ftp://127.0.0.1/notes"}),
    ],
)
def test_a_page_that_cannot_be_had_refutes_nothing(server, check, reply):
    server.answer = lambda request: reply
    assert check("words that are nowhere").status == "unverifiable"


def test_each_redirect_passes_the_guard_and_the_organizations_list(server, check, monkeypatch):
    """Both names lead to the test's own server, but the operator has opened only one to tenants."""
    moves = {"/old": "/", "/away": server.url.replace("127.0.0.1", "inside.test")}
    server.answer = lambda r: (301, b"", {"Location": moves[r.path]}) if r.path in moves else (200, PAGE.encode(), HTML)
    guard = Guard(["site.test"], lookup=lambda host: [ip_address("127.0.0.1")])
    monkeypatch.setattr("grading.checks.pages.guard", lambda: guard)
    check = partial(check, "Storing a chiller", host="site.test")
    assert check("/old").status == "checked"
    assert "inside.test has a private address" in check("/away").detail
    assert "inside.test is not among" in check("/away", domains=["site.test"]).detail
    assert "site.test is not among" in check(domains=[]).detail
    assert [request.path for request in server.requests] == ["/old", "/", "/away", "/away"]


@pytest.mark.parametrize("url", ["notes.html", "file:notes.html", "http://", "http://[", "http://me:pw@127.0.0.1:0/"])
def test_what_is_no_web_address_is_not_fetched(url):
    assert "not an http or https URL" in QuoteCheck(quote="some long words", url=url).run(Checks()).detail


@pytest.mark.parametrize(
    ("script", "status"),
    [
        ("<script src=reviews.js></script>", "unverifiable"),
        ('<script>document.write("It never once let us down.")</script>', "unverifiable"),
        ('<script>note.textContent = "It never once let us down."</script>', "unverifiable"),
        ('<script type="application/ld+json">{"name": "R5 (2025)"}</script>', "refuted"),
    ],
)
def test_words_that_a_script_may_add_are_not_refuted_but_a_misquotation_is(server, check, script, status):
    server.answer = lambda request: (200, PAGE.replace("</body>", f"{script}</body>").encode(), HTML)
    assert check("It never once let us down").status == status
    assert check("Drain the upper loop, then run dry twice.").status == "refuted"


def test_two_common_pairs_of_words_are_no_misquotation(server, check):
    more = "<p>We are hiring. Read what we do for our customers.</p><script src=a.js></script></body>"
    server.answer = lambda request: (200, PAGE.replace("</body>", more).encode(), HTML)
    assert check("We are proud to have built this for our customers").status == "unverifiable"
