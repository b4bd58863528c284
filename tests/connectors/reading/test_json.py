import json

import pytest

from tests.connectors.reading.files import passages, refusal, rows, texts

ORDERS = {"orders": [{"id": "A-1", "note": "*a* <b>", "paid": False}, {"id": "A-2", "note": None, "paid": True}]}
PRETTY = json.dumps(ORDERS, indent=2)
ONE_LINE = json.dumps(ORDERS)
ROWS = [(("id", "note", "paid"), "A-1 | *a* <b> | false"), (("id", "note", "paid"), "A-2 | null | true")]


def captioned(data):
    return [(passage.lead_in, passage.text) for passage in passages("a.json", json.dumps(data))]


def test_each_object_is_a_row_under_its_path():
    assert rows("a.json", PRETTY) == ROWS
    assert {lead_in for lead_in, _ in captioned(ORDERS)} == {"orders"}


def test_numbers_stay_as_typed():
    assert texts("a.json", '{"a": 64.20, "b": 1e3, "c": 12345678901234567890, "d": [1, 200]}') == [
        "64.20 | 1e3 | 12345678901234567890 | 1; 200"
    ]


def test_what_is_nested_says_whose_it_is():
    data = [{"id": "A-1", "total": 9, "to": {"city": "Oslo"}, "items": [{"sku": "K"}]}]
    assert rows("a.json", json.dumps(data))[0] == (("id", "total", "to.city"), "A-1 | 9 | Oslo")
    assert captioned(data)[1] == ("(id: A-1) > items", "K")


def test_records_listed_by_name_get_a_row_each():
    assert captioned({"plans": {"basic": {"fee": 5}, "pro": {"fee": 9}}}) == [
        ("plans", "basic | 5"),
        ("plans", "pro | 9"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        '{"town": "Oslo", "fee": 5}\n{"town": "Rome", "fee": 9}\n',
        '{"columns": ["town", "fee"], "rows": [["Oslo", 5], ["Rome", 9]]}',
        '[["town", "fee"], ["Oslo", 5], ["Rome", 9]]',
        json.dumps({"text": '[{"town": "Oslo", "fee": 5}, {"town": "Rome", "fee": 9}]'}),
    ],
)
def test_other_ways_to_write_a_table(text):
    assert rows("a.json", text) == [(("town", "fee"), "Oslo | 5"), (("town", "fee"), "Rome | 9")]


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ('{"a": 1,\n"b": ', "damaged_document", "Line 2"),
        ('{"fee": 5, "fee": 9}', "damaged_document", "'fee' twice"),
        ("[" * 100_000 + "1", "damaged_document", "nested"),
        ("{}", "no_text", "no"),
        (json.dumps({"k" * 50_000: dict.fromkeys(range(5000), 1)}), "document_too_large", "limit"),
    ],
    ids=["cut", "twice", "deep", "empty", "long key"],
)
def test_refusals(text, code, words):
    error = refusal("a.json", text)
    assert error.code == code
    assert words in error.message


@pytest.mark.parametrize(
    "text",
    [
        PRETTY,
        f"TOOL RESULT\n{PRETTY}\nThat is all.",
        f"list_orders() returned: {ONE_LINE}",
        f"<tool_result>{ONE_LINE}</tool_result>",
        f"```json\n{PRETTY}\n```",
        f"Asked for orders.\n\nTool output:\n```json\n{PRETTY}\n```",
        f"- Result: {ONE_LINE}",
    ],
)
def test_a_result_in_text_reads_as_the_file_does(text):
    assert rows("a.md", text) == ROWS


@pytest.mark.parametrize("label", ["Put this in app.json:", "## Settings", "Example tool output:"])
def test_an_example_in_a_manual_stays_code(label):
    assert texts("a.md", f"{label}\n\n```json\n{PRETTY}\n```")[-1] == PRETTY


@pytest.mark.parametrize(
    "text",
    ['Never send {"force": true} to it.', 'Send `{"force": true}`', f"TOOL RESULT\n{PRETTY[:-5]}", "Seen in [1, 2]"],
)
def test_a_sentence_or_broken_json_stays_as_typed(text):
    assert rows("a.md", text) == []
    assert texts("a.md", text)


def test_markup_still_hides_json():
    assert texts("a.md", f"Shown.\n\n<div hidden>\n{ONE_LINE}\n</div>") == ["Shown."]
