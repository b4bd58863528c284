import json
import re
import sys
import time
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claims.extraction.base import Answer, ExtractedClaim
from claims.extraction.context import context_of
from claims.extraction.segments import read_segments
from reliance.guard.editing import ClaimEdit, edit
from tests.claims.extraction.reading import TAXONOMY, accounted, extract, listed
from tests.shared import SHARED, needs_shared

MARKUP = [
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    "\n- ",
    "\n  * ",
    "\n1. ",
    " 2. ",
    "\n# ",
    "\n> ",
    "\n```\n",
    "|",
    "\n|---|---|\n",
]
MARKS = [*".,:;?!()[]\"'`*_\\。•✅❌🔧\x00\u2028\ue000İ", "**", ". ", ", ", ": ", "[1]", "<br>", "&amp;", "(Passage 1)"]
PHRASES = [
    *("Yes", "No", "It", "its", "They", "This", "and", "but", "which", "if", "not", "For", "the following", "Here is"),
    *("The X200", "the tank", "Aspirin", "holds", "weighs", "is", "does", "Remove", "5 kg", "red", "I think", "Sorry"),
    *("What", "How much", "Can I", "Who", "of", "to", "steps", "according to passage 2", "[a](https://a.example)"),
]
TRIVIAL = re.compile(r"\(Passage 1\)|\b(?:\d{1,3}|[a-h])[.)]|\[[xX1]\]|(?:```|~~~) ?[\w+#.-]*|<br>|&amp;")
pieces = st.sampled_from(MARKUP + MARKS + [f" {phrase}" for phrase in PHRASES] + [f"{phrase} " for phrase in PHRASES])
texts = st.one_of(st.text(max_size=60), *[st.lists(pieces, min_size=3, max_size=40).map("".join)] * 4)


def check_spans(response, drafts):
    for draft in drafts:
        assert 0 <= draft.start < draft.end <= len(response)
        assert draft.text.strip()
        assert response[draft.start : draft.end].strip()
    assert all(first.end <= second.start for first, second in pairwise(drafts))


def words_left_out(response, drafts):
    """Only list numbers, a fence's language, and tags and citations that stand alone need no claim.

    A table's header is in no span where its rows have its words.
    """
    headers = [segment.block.header for segment in read_segments(response) if segment.block.header]
    rest = list(response)
    for held in [*drafts, *headers]:
        rest[held.start : held.end] = " " * (held.end - held.start)
    return re.findall(r"[^\W_]+", TRIVIAL.sub("", "".join(rest)))


@st.composite
def spans_of(draw, response):
    cuts = sorted(draw(st.sets(st.integers(0, len(response)), max_size=6)) | {0, len(response)})
    return [span for span in pairwise(cuts) if response[slice(*span)].strip() and draw(st.integers(0, 4))]


@st.composite
def numbered_answers(draw):
    """No two words are alike, so each can be traced."""
    joints = [*MARKUP, " ", " ", " ", ". ", ": ", ", and the ", "; ", " | ", " | | ", "**", "\n| ", " |\n|-|-|\n| "]
    chosen = draw(st.lists(st.sampled_from(joints), min_size=2, max_size=24))
    return "".join(f"W{number}x{joint}" for number, joint in enumerate(chosen))


def numbered_words(text):
    return re.findall(r"W\d+x", text)


@given(texts)
def test_spans_are_valid_and_hold_every_word(response):
    drafts = extract(response)
    check_spans(response, drafts)
    assert words_left_out(response, drafts) == []


@given(numbered_answers())
def test_every_word_is_in_the_text_of_a_claim(response):
    held = {word for draft in extract(response) for word in numbered_words(draft.text)}
    assert held == set(numbered_words(response))


@given(texts)
def test_the_coverage_check_changes_nothing_in_the_local_extractors_output(response):
    drafts = extract(response)
    assert accounted(response, *drafts) == drafts


@given(texts.filter(str.strip))
def test_a_listed_claim_that_is_the_whole_response_stays_the_only_one(response):
    whole = listed(response, response)
    assert accounted(response, *whole) == whole


@given(numbered_answers(), st.data())
def test_each_segment_is_graded_in_one_piece_however_a_caller_cuts_the_answer(response, data):
    parts = [response[start:end] for start, end in data.draw(spans_of(response))]
    claims = [set(numbered_words(draft.text)) for draft in accounted(response, *listed(response, *parts))]
    for segment in read_segments(response):
        assert any(claim.issuperset(numbered_words(segment.text)) for claim in claims)


@given(numbered_answers(), st.data())
def test_each_segment_is_graded_in_one_piece_whatever_an_extractor_writes(response, data):
    drafts = []
    for start, end in data.draw(spans_of(response)):
        said = data.draw(st.lists(st.sampled_from(numbered_words(response)), min_size=1))
        drafts.append(ExtractedClaim(" ".join(said), start, end, "fact"))
    result = accounted(response, *drafts)
    for segment in read_segments(response):
        assert any(set(numbered_words(draft.text)).issuperset(numbered_words(segment.text)) for draft in result)
    assert [draft.start for draft in result] == sorted(draft.start for draft in result)
    assert accounted(response, *result) == result


@given(texts, texts, st.data())
def test_a_figure_is_scored_whatever_surrounds_it_and_whatever_its_type(before, after, data):
    response = f"{before} 8731 kg {after}"
    drafts = [
        ExtractedClaim(response[start:end], start, end, "opinion") for start, end in data.draw(spans_of(response))
    ]
    assert any("8731" in draft.text for draft in accounted(response, *drafts) if TAXONOMY.is_scored(draft.type))


@given(numbered_answers(), st.data())
def test_guard_shows_only_words_of_claims_that_it_kept_and_none_without_its_leads(answer, data):
    response = f"<think>W999x</think>{answer}"
    pieces = [
        ClaimEdit(draft.start, draft.end, draft.text, barred=data.draw(st.booleans())) for draft in extract(response)
    ]
    edited = edit(response, pieces, "[…]")
    kept = [piece for piece, treatment in zip(pieces, edited.treatments, strict=True) if treatment == "kept"]
    shown = set(numbered_words(edited.text))
    assert shown == {word for piece in kept for word in numbered_words(piece.text)}
    for piece in kept:
        leads = context_of(Answer(response), (piece.start, piece.end)).leads
        assert not piece.barred
        assert shown.issuperset(numbered_words(" ".join(leads)))


def cost_of(response):
    """Return the calls made, and the characters put out, from the answer to its guarded text."""
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    extract(response)  # Loads what is loaded on first use.
    read_segments.cache_clear()
    answer = Answer(response)
    sys.setprofile(count)
    try:
        drafts = accounted(response, *extract(response))
        contexts = [context_of(answer, (draft.start, draft.end)) for draft in drafts]
        pieces = [ClaimEdit(draft.start, draft.end, draft.text, barred=draft is drafts[0]) for draft in drafts]
        edit(response, pieces, "[…]")
    finally:
        sys.setprofile(None)
    return calls, sum(len(context.wording + context.preceding) for context in contexts)


@pytest.mark.parametrize(
    ("opening", "unit"),
    [
        *(("", unit) for unit in ["It is red. ", "the tank is red, and ", "- a:\n", "A:\n", "| a | 1 ", "**a ", "(a "]),
        ("# ", "\n- item"),
        ("word ", "\n- item"),
        ("| name ", "|\n| 1 "),
        ("names ", "|\n|-|\n| 1 "),
    ],
)
def test_work_and_output_grow_linearly(opening, unit):
    small, large = (cost_of(opening * (size // 5) + unit * (size // len(unit))) for size in (400, 1600))
    assert large[0] < 5 * small[0]
    assert large[1] < 5 * small[1]


def seconds_for(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def test_a_listed_claim_that_nearly_occurs_everywhere_is_found_at_once():
    response = "a " * 100_000 + "b"
    assert seconds_for(lambda: listed(response, response[100_000:])) < 5


def test_a_long_conversation_is_not_read_again_for_each_claim():
    response = "".join(f"- {number} kg\n" for number in range(500))
    question = "1 2 3 4 " * 60_000
    drafts = [ExtractedClaim(draft.text, draft.start, draft.end, "opinion") for draft in extract(response)]
    assert seconds_for(lambda: accounted(response, *drafts, question=question)) < 5


@needs_shared
def test_real_answers_are_covered():
    with (SHARED / "data/dev/ragtruth.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines][::10]
    for row in rows:
        drafts = extract(row["response"], row["question"])
        check_spans(row["response"], drafts)
        assert words_left_out(row["response"], drafts) == []


@given(st.text("ab .", min_size=1, max_size=12), st.data())
def test_a_listed_claim_is_its_first_occurrence_as_whole_words_or_else_its_first(response, data):
    start = data.draw(st.integers(0, len(response) - 1))
    text = response[start : data.draw(st.integers(start + 1, len(response)))]
    if text.strip():
        whole = re.search(rf"(?<!\w){re.escape(text)}(?!\w)", response)
        assert listed(response, text)[0].start == (whole.start() if whole else response.find(text))
