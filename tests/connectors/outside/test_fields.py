from datetime import date, datetime, timedelta, timezone

import pytest

from connectors.base import ConnectorUnavailableError
from connectors.outside import config_warnings
from connectors.outside.fields import MOST_RESULTS, Fields, Table
from connectors.passages import Currency, Validity

DAY = date(2025, 3, 1)


def document(result, **fields):
    return Fields(**fields).documents([{"text": "It holds 4 kg."} | result])[0]


@pytest.mark.parametrize(
    ("value", "dates"),
    [
        ("2025-03-01", "iso"),
        (" 2025-03-01T23:00:00Z", "iso"),
        ("2025-03-01 08:00:00", "unix_seconds"),
        (DAY, "iso"),
        (datetime(2025, 3, 2, 1, tzinfo=timezone(timedelta(hours=2))), "iso"),
        (1_740_830_400, "unix_seconds"),
        ("1740830400000", "unix_milliseconds"),
    ],
)
def test_a_date_is_read(value, dates):
    assert document({"expires": value}, dates=dates).stamp == Validity(expires=DAY)


@pytest.mark.parametrize("value", ["01/03/2025", "2025-02-30", "2025-03-011", "soon", 20250301, True, ["2025-03-01"]])
def test_a_date_that_cannot_be_read_is_never_taken_for_none(value):
    with pytest.raises(ConnectorUnavailableError, match="`expires` date"):
        document({"expires": value})


def test_a_successor_ends_a_document_from_its_day_or_else_always():
    dated = document({"effective": "2020-01-01", "superseded_by": "a2", "superseded_on": "2025-03-01"}).stamp
    assert [dated.currency(DAY - timedelta(1)), dated.currency(DAY)] == [Currency.IN_FORCE, Currency.SUPERSEDED]
    assert document({"next": ["a2"]}, superseded_by="next").stamp.currency(date(1990, 1, 1)) == Currency.SUPERSEDED
    assert document({"superseded_by": []}).stamp == Validity()


def test_what_a_store_says_of_a_document_stays_one_line_of_text():
    found = document({"id": 7, "title": "R5\n\x00manual", "url": "javascript:alert(1)", "revision": 0})
    assert (found.id, found.title, found.url, found.stamp.revision) == ("7", "R5 manual", "", "0")


def test_documents_with_no_id_are_told_apart():
    assert document({}).id != document({"text": "It holds 5 kg."}).id


def test_html_is_read_as_html():
    assert [passage.text for passage in document({"text": "<p>10<sup>3</sup> h</p>"}, format="html").passages] == [
        "10³ h"
    ]


def test_a_result_with_no_text_fails_the_search():
    with pytest.raises(ConnectorUnavailableError, match="no text at `body`"):
        document({}, text="body")


def test_a_misspelt_column_is_an_error_even_with_no_rows():
    with pytest.raises(ConnectorUnavailableError, match="no column `valid_untill`"):
        Fields(expires="valid_untill").of_table(Table(["text", "valid_until"], []))


def test_too_many_results_are_refused_rather_than_cut():
    with pytest.raises(ConnectorUnavailableError, match="Limit the query"):
        Fields().documents([{"text": ""}] * (MOST_RESULTS + 1))


@pytest.mark.parametrize("column", ["expires", '"valid until"'])
def test_any_column_that_is_named_must_be_there(column):
    with pytest.raises(ConnectorUnavailableError, match="no column"):
        Fields(expires=column).of_table(Table(["text"], []))


def test_a_column_that_a_join_gives_twice_is_an_error():
    with pytest.raises(ConnectorUnavailableError, match="more than one column `expires`"):
        Fields().of_table(Table(["text", "expires", "expires"], [["It holds 4 kg.", DAY, None]]))


def test_a_name_is_found_however_the_store_cases_it():
    (row,) = Fields().of_table(Table(["Text", "EXPIRES", "SupersededBy"], [["It holds 4 kg.", DAY, "a2"]]))
    assert row.stamp == Validity(expires=DAY, superseded_on=date.min)
    assert document({"valid_until": DAY}, expires='"Valid-Until"').stamp == Validity(expires=DAY)
    assert document({"Expires": None, "expires": DAY}).stamp == Validity(expires=DAY)


@pytest.mark.parametrize("value", [0, "0001-01-01T00:00:00Z", "1970-01-01"])
def test_a_zero_for_no_date_leaves_a_document_undated(value):
    assert document({"effective": value}, dates="unix_seconds").stamp.currency(DAY) == Currency.UNDATED


def test_a_named_ending_may_be_null_or_in_only_some_results_or_said_to_be_optional():
    assert document({"meta": {"until": None}}, expires="meta.until").stamp == Validity()
    found = Fields(expires="until").documents([{"text": "Old.", "until": DAY}, {"text": "New."}])
    assert [one.stamp.expires for one in found] == [DAY, None]
    assert document({}, expires="until || ''", superseded_by="next || ''").stamp == Validity()
    assert document({"until": "2025-03-01"}, expires="until || ''").stamp == Validity(expires=DAY)


@pytest.mark.parametrize("more", [{}, {"supersedes": "a0", "superseded": False, "expired": "no", "expire": None}])
def test_results_that_are_all_current_need_not_have_an_ending(more):
    assert document(more, expires="expires", superseded_by="superseded_by").stamp == Validity()


def test_a_test_doubts_an_ending_until_a_result_has_it():
    with config_warnings.gathered() as noted:
        document({"valid_until": DAY}, expires="until")
        assert "No result has `until`" in noted["expires"]
        document({"until": DAY}, expires="until")
    assert noted == {}
