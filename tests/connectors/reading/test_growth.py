"""Reading gives out text in proportion to what it was given, or refuses."""

import pytest

from connectors.reading import allowance
from connectors.reading.rows import WIDEST
from connectors.reading.splitting import LONGEST
from tests.connectors.reading.files import passages, refusal


def size(found):
    return sum(len(passage.text) + len(passage.context) for passage in found)


def wide_row(columns):
    header = ",".join(["Id", *(f"Name {at}" for at in range(columns)), "Notes"])
    cells = ",".join(
        ["K-1", *(f"valve {at} " + "shut " * 9 + "tight" for at in range(columns)), "pump runs " * 30 * columns]
    )
    return f"{header}\n{cells}\n"


@pytest.mark.parametrize("columns", [100, 400])
def test_a_wide_row_with_a_long_cell_gives_text_in_proportion(columns):
    source = wide_row(columns)
    found = passages("a.csv", source)
    assert size(found) < 2 * len(source)
    assert max(len(passage.text) for passage in found) < 2 * LONGEST


def test_each_part_of_a_wide_row_has_its_key_and_its_own_column_names():
    found = passages("a.csv", wide_row(100))
    parts = [dict(zip(passage.table_header, passage.text.split(" | "), strict=True)) for passage in found]
    assert all(part["Id"] == "K-1" for part in parts)
    named = {name: cell for part in parts for name, cell in part.items()}
    assert all(named[f"Name {at}"].startswith(f"valve {at} ") for at in range(100))
    assert " ".join(part.get("Notes", "") for part in parts).count("pump") == 3000


def test_a_long_header_is_not_repeated_over_empty_cells():
    names = ",".join(f"Question {at} " + "why " * 20 for at in range(200))
    found = passages("a.csv", names + "\n" + "".join(f"K-{at},{at}\n" for at in range(50)))
    assert [passage.text for passage in found] == [f"K-{at} | {at}" for at in range(50)]
    assert all(len(passage.context) < WIDEST / 10 for passage in found)


LONG = "word " * 45
NESTED_TABLE = "<table><tr><th>A<th>B<tr><td rowspan=30>{}<td>1" + "<tr><td>1" * 29 + "</table>"
MULTIPLYING = {
    "headings": ("a.md", "".join(f"{'#' * level} {LONG}\n" for level in range(1, 7)) + "- a\n" * 1000),
    "lead-ins": ("a.html", f"<ul><li>{LONG}" * 30 + "<li>a" * 1000),
    "headers": ("a.csv", ",".join([f"{LONG}{name}" for name in "abcdefgh"]) + "\n" + "a,1\n" * 1000),
    "merged cells": ("a.html", f"<table><tr><th>A<th>B<tr><td rowspan=900>{LONG * 50}<td>1" + "<tr><td>1" * 899),
    "nested merges": (
        "a.html",
        NESTED_TABLE.format(NESTED_TABLE.format(NESTED_TABLE.format(NESTED_TABLE.format(LONG)))),
    ),
    "nested rereading": ("a.html", "<p><b><object>" * 40 + "Stop."),
}


@pytest.mark.parametrize("shape", MULTIPLYING)
def test_text_that_repeating_multiplies_past_the_limit_is_refused(shape, monkeypatch):
    monkeypatch.setattr(allowance, "FREE", 10_000)
    error = refusal(*MULTIPLYING[shape])
    assert (error.code, "characters, the limit" in error.message) == ("document_too_large", True)
