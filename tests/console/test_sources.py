"""Uploading, editing and superseding sources."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile as File

from hierarchies.console.source_forms import free_id
from tests.connectors.reading.files import drawn, typed
from tests.console.visitors import Visitor
from tests.tenants import CHARGE, UNKNOWN, grades, source

FACTS = {"revision": "2", "effective": "2025-06-01"}


@pytest.fixture
def operator(tenant):
    return Visitor(tenant, "operator")


def upload(operator, *files, **typed):
    return operator.open("add-sources").press("Add", {"uploads": list(files)} | FACTS | typed)


def test_many_files_are_read_by_jobs_and_one_bad_file_spoils_no_other(tenant, operator):
    weight = UNKNOWN.encode("utf-16")
    page = upload(
        operator,
        File("Weight.txt", weight),
        File("Weight.md", f"{UNKNOWN} It is blue.".encode()),
        File("Cut.pdf", b"%PDF-1.7 cut"),
    )
    assert all("Waiting" in row for row in page.rows)
    assert len(tenant.get("sources")["results"]) == 1
    tenant.work()
    page = operator.open("uploads")
    assert ["damaged" in page.rows[0], "Searchable" in page.rows[1], "Searchable" in page.rows[2]] == [True] * 3
    assert {listed["id"] for listed in tenant.get("sources")["results"]} == {"manual", "weight-2", "weight-2-2"}
    assert UNKNOWN in page.follow("Weight").text
    assert grades(tenant.verify(UNKNOWN)) == ["verified"]


@pytest.mark.parametrize(
    ("typed", "mistake"),
    [
        ({"uploads": []}, "Choose files or paste text."),
        ({"text": "Both."}, "but not both"),
        ({"uploads": [], "text": "Untitled."}, "Pasted text needs a title."),
        ({"effective": ""}, "Give this day"),
        ({"expires": "2020-01-01"}, "before it is effective"),
        ({"uploads": [File("good.md", b"Good."), File("a.gz", b"\x1f\x8b\x08")]}, "“a.gz”: Gzip archives cannot"),
    ],
)
def test_a_mistake_starts_nothing_and_keeps_what_was_typed(operator, typed, mistake):
    page = upload(operator, File("a.md", b"Some text."), **typed)
    assert (page.status, page.value("revision")) == (422, "2")
    assert mistake in page.text
    assert operator.open("uploads").rows == []


def test_the_impact_is_shown_before_a_source_is_superseded(newcomer):
    newcomer.apply([source(), source("next", "Nothing of the charge.", revision="2")])
    record = newcomer.verify(CHARGE)
    operator = Visitor(newcomer, "operator")
    page = operator.open("supersede", "manual")
    assert "1 record relies on this source" in page.text
    assert CHARGE in page.text
    assert "Superseded" in page.press("Supersede", {"by": "next"}).text
    assert "Stale." in operator.open("record", record["id"]).text
    assert grades(newcomer.refreshed(record)) == ["unconfirmed"]
    assert "cycle" in operator.open("supersede", "next").press("Supersede", {"by": "manual"}).text


def test_dates_change_at_once_and_a_new_title_is_indexed_first(tenant, operator):
    operator.open("edit-source", "manual").press("Save", {"expires": "2099-01-01"})
    assert tenant.get("sources/manual")["expires"] == "2099-01-01"
    operator.open("edit-source", "manual").press("Save", {"title": "Handbook"})
    assert tenant.get("sources/manual")["title"] == "Manual"
    tenant.work()
    assert tenant.get("sources/manual")["title"] == "Handbook"
    assert grades(tenant.verify(CHARGE)) == ["verified"]


def test_an_edit_never_undoes_a_supersession_that_it_did_not_see(newcomer):
    newcomer.apply([source(), source("next")])
    operator = Visitor(newcomer, "operator")
    opened = operator.open("edit-source", "manual")
    opened.press("Save", {"title": "Handbook"})
    newcomer.post("sources/manual/supersede", {"by": ["next"]})
    newcomer.work()
    assert "Somebody changed" in operator.open("uploads").rows[0]
    assert "Somebody changed" in opened.press("Save").text
    assert newcomer.get("sources/manual")["currency"] == "superseded"


def test_sources_are_filtered_and_paged(newcomer):
    newcomer.apply(
        [source(f"s{number}", "Same.") for number in range(26)] + [source("old", "Same.", expires="2025-04-01")]
    )
    reader = Visitor(newcomer, "auditor")
    assert [len(reader.open("sources").rows), len(reader.open("sources").follow("Next").rows)] == [25, 2]
    assert len(reader.open("sources", currency="expired").rows) == 1
    assert "Nothing matches" in reader.open("sources", q="absent").text
    assert "ends before this page" in reader.open("sources", page="9").text


@pytest.mark.parametrize(("title", "expected"), [("Café / 2", "café-2"), ("***", "source"), ("Request", "request-2")])
def test_any_title_gives_an_id(title, expected):
    assert free_id(title, ()) == expected


def test_a_page_is_shown_beside_what_was_read_from_it(tenant, operator):
    def figures(canvas):
        for x, cell in ((72, "Oats"), (250, "4.5"), (330, "3.0")):
            canvas.drawString(x, 500, cell)

    upload(operator, File("Crops.pdf", drawn(typed("The barn is red."), typed("The gate is blue."), figures)))
    tenant.work()
    first = operator.open("source", "crops-2").follow("Compare with the original")
    assert ("The barn is red." in first.text, "The gate is blue." in first.text) == (True, False)
    doubted = first.follow("Next in doubt").text
    assert all(words in doubted for words in ("Page 3 of 3", "Oats 4.5 3.0", "In doubt", "which row or column"))
    assert [operator.open("source-page", *where).status for where in (("crops-2", 4), ("manual", 1))] == [404, 404]
    assert [notice["page"] for notice in tenant.get("sources/crops-2")["notices"]] == [3]
