import json

import pytest

from interfaces.evaluation.examples import read_examples
from tests.shared import SHARED, needs_shared
from truthlock.core.errors import InvalidInputError

CLAIM = 'Set the "eco" dial to 4,5 °C; no higher.'
QUOTED = '"' + CLAIM.replace('"', '""') + '"'
ROWS = [{"claim": CLAIM, "label": "supported"}, {"claim": "It is red.", "label": False, "group": "x"}]


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "rows").write_bytes(text.encode(encoding))
    return read_examples(tmp_path / "rows")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "\n\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS),
        json.dumps(ROWS, indent=2),
        f"claim,label\n{QUOTED},supported\nIt is red.,unsupported",
        f"Our test set\r\n\r\n Label ;Claim;\r\nTRUE;{QUOTED};\r\n;;\r\nNot supported;It is red.;\r\n",
        f"sep=\t\nclaim\tlabel\n{CLAIM}\t1\nIt is red.\t0\n",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    found = [(example.claim, example.label) for example in read(tmp_path, text, encoding)]
    assert found == [(CLAIM, "supported"), ("It is red.", "unsupported")]


def test_a_csv_row_can_bring_a_document(tmp_path):
    (example,) = read(tmp_path, 'claim,label,evidence,title\nIt is red.,yes,"Red.\nAll of it.",Paint')
    assert [(document.title, document.text) for document in example.documents] == [("Paint", "Red.\nAll of it.")]


def test_errors_are_found_by_their_words_where_they_first_occur(tmp_path):
    row = {"response": "Café: red, round, red.", "errors": ["red", "round"], "claims": [], "truth": "It is blue."}
    (example,) = read(tmp_path, json.dumps(row))
    assert [(span.start, span.end) for span in example.unsupported_spans] == [(6, 9), (11, 16)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("text,verdict\na,b", "columns claim and label"),
        ("claim,label\na,yes\nb,perhaps", "rows:3: label: 'perhaps' is not one of"),
        ("claim,label\na,-1", "rows:2: label"),
        ("claim,label\na,", "rows:2: label: this is required"),
        ("label,claim\nyes,It costs 1,200.", "rows:2: this has more cells"),
        ('label,claim\nyes,"a\nno,b', "rows:2: a quotation mark"),
        ("claim,label,label\na,yes,no", "twice"),
        ('{"claim": "a", "label": 1}\n\n{"claim": "b"', "rows:3: this is not valid JSON"),
        ('{"claim": "\\ud800", "label": 1}', "lone surrogate"),
        ('{"response": "abc"}', "errors: give a list.* or unsupported_spans"),
        ('{"response": "abc", "errors": "b"}', "errors: give a list"),
        ('{"response": "abc", "errors": ["b", "d"]}', r"rows:1: errors\[1\]: these words are not in the response"),
        ('{"response": "a c", "errors": [" "]}', r"errors\[0\]"),
        ('{"response": "abc", "errors": [], "history": [{"role": "tool", "content": ""}]}', r"history\[0\].role"),
        ('{"response": "abc", "unsupported_spans": [{"start": 1, "end": 9}]}', "not a stretch of the response"),
    ],
)
def test_a_mistake_is_named_by_its_line(tmp_path, text, message):
    with pytest.raises(InvalidInputError, match=message):
        read(tmp_path, text)


@needs_shared
def test_every_row_of_the_sets_of_whole_answers_is_read():
    paths = list((SHARED / "data" / "answers").glob("*/answers.jsonl"))
    assert paths
    for path in paths:
        assert len(read_examples(path)) == path.read_bytes().count(b"\n")


@needs_shared
def test_every_row_of_the_public_sets_is_read():
    for path in (SHARED / "data" / "dev").glob("*.jsonl"):
        if not path.name.endswith(".corpus.jsonl"):
            assert len(read_examples(path)) == path.read_bytes().count(b"\n")
