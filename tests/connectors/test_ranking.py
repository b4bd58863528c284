from connectors.index.ranking import Candidate, choose, index_terms, query_terms
from connectors.passages import Passage


def chosen(*scores, limit=9):
    return choose("query", [Candidate(Passage("text"), "", "", *pair) for pair in scores], limit=limit)


def test_words_and_meaning_both_count():
    assert chosen((10, 0.1), (8, 0.8), (0, 0.9), limit=2) == [1, 0]


def test_meaning_decides_where_no_word_matched():
    assert chosen((0, 0.2), (0, 0.6)) == [1, 0]
    assert chosen() == []


def test_a_row_is_found_by_its_title_headings_and_columns():
    row = Passage("Door | 12", headings=("Kilns",), table_header=("Part", "Mass"))
    assert set(query_terms("the mass of a kiln door in the catalogue")) <= set(index_terms(row, "Catalogue"))
