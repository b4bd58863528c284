import pytest

from truthlock.core.language import ENGLISH, language_of


@pytest.mark.parametrize(
    "text",
    [
        "",
        "No.",
        "42 %",
        "Tighten impeller nut.",
        "Gabriel García Márquez was born in Aracataca.",
        "Dexamethasone suppresses hypothalamic signalling.",
        "The capital of Japan is written 東京 on the signs.",
        "Use 10 Ω, 22 Ω or 47 kΩ.",
        "Run `Der Kessel muss alle sechs Monate geprüft werden` first.",
        "Run:\n```\necho La caldera debe revisarse cada seis meses\n```",
    ],
)
def test_terse_text_names_symbols_and_code_count_as_english(text):
    assert language_of(text) == ENGLISH


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Der Kessel muss alle sechs Monate geprüft werden.", "de"),
        ("La chaudière doit être vérifiée tous les six mois.", "fr"),
        ("Kattilan säiliöön mahtuu neljäkymmentä litraa.", "fi"),
        ("Zbiornik mieści czterdzieści litrów wody.", "pl"),
        ("Η δεξαμενή χωράει σαράντα λίτρα.", "el"),
    ],
)
def test_another_language_is_named(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    "text",
    ["La caldera debe revisarse cada seis meses.", "Tanki hubeba lita arobaini za maji.", "水箱是红色的。", "Нет."],
)
def test_a_short_foreign_sentence_is_not_taken_for_english(text):
    assert language_of(text) != ENGLISH


def test_a_long_text_is_judged_by_its_start():
    assert language_of("The boiler must be checked twice a year. " * 60 + "Der Kessel ist leer. " * 50_000) == ENGLISH
