"""Values as they are read from a sentence."""

import time

import pytest

from grading.exactness import Bound, Date, Identifier, Quantity, find_values


def only(kind, text):
    (value,) = [candidate for candidate in find_values(text) if isinstance(candidate, kind)]
    return value


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("12,000", 12_000),
        ("12 000", 12_000),
        ("1.234.567,5", 1_234_567.5),
        ("12\u00a0345", 12_345),
        ("thirty (30)", 30),
        ("0,35", 0.35),
        (".5", 0.5),
        ("−15", -15),
        ("minus fifteen", -15),
        ("twenty-five", 25),
        ("two hundred and five", 205),
        ("1.2 million", 1_200_000),
        ("1 1/2", 1.5),
        ("1/8th", 0.125),
        ("an eighth of a", 0.125),
        ("2½", 2.5),
        ("3 × 10⁶", 3e6),
        ("4e-3", 0.004),
    ],
)
def test_a_number_is_read_as_people_write_it(text, amount):
    assert only(Quantity, f"It came to {text} kg.").amount == pytest.approx(amount)


@pytest.mark.parametrize(
    ("text", "family"),
    [
        ("5 Nm", "torque"),
        ("5 nm", "length"),
        ("5 mA", "current"),
        ("5 °C", "temperature"),
        ("5%", "share"),
        ("$5", "money"),
        ("5 euros", "money"),
        ("5 MiB", "data"),
        ("5 working days", "time"),
        ("5 crates", "count"),
    ],
)
def test_a_unit_tells_what_is_measured(text, family):
    assert only(Quantity, f"It is {text}.").unit.family == family


@pytest.mark.parametrize("text", ["5-10 kg", "5 to 10 kg", "between 5 and 10 kg", "5 kg – 10 kg", "5000 g to 10 kg"])
def test_a_range_is_its_two_ends(text):
    assert [end.amount * end.unit.factor for end in find_values(f"It weighs {text}.")] == pytest.approx([5, 10])


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("The load is 5 kg.", Bound.NONE),
        ("The load is up to 5 kg.", Bound.AT_MOST),
        ("The load must not exceed 5 kg.", Bound.AT_MOST),
        ("The load is a maximum of 5 kg.", Bound.AT_MOST),
        ("The load is under 5 kg.", Bound.BELOW),
        ("The load is 5 kg or more.", Bound.AT_LEAST),
        ("The load is no less than 5 kg.", Bound.AT_LEAST),
        ("The load is > 5 kg.", Bound.ABOVE),
    ],
)
def test_a_bound_is_read_from_the_words_around(text, bound):
    assert only(Quantity, text).bound is bound


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("2025-03-04", [(2025, 3, 4)]),
        ("4th of March 2025", [(2025, 3, 4)]),
        ("Mar. 4, 2025", [(2025, 3, 4)]),
        ("25/03/2025", [(2025, 3, 25)]),
        ("03/04/2025", [(2025, 3, 4), (2025, 4, 3)]),
        ("March 2025", [(2025, 3, None)]),
        ("4 March", [(None, 3, 4)]),
    ],
)
def test_a_date_keeps_every_reading(text, readings):
    assert list(only(Date, f"Date: {text}.").readings) == readings


@pytest.mark.parametrize("text", ["KX-200", "M8", "v2.4.1", "10.0.4.1", "--dry-run", "/etc/hosts", "a@example.org"])
def test_an_identifier_is_no_quantity(text):
    assert [(type(value), value.text) for value in find_values(f"Choose {text} here.")] == [(Identifier, text)]


@pytest.mark.parametrize("text", ["It is red [3].", "2. Open the lid.", "No one may enter.", "Support is open 24/7."])
def test_marks_and_idioms_state_no_value(text):
    assert find_values(text) == ()


def test_a_list_shares_its_unit():
    assert [(value.amount, value.unit.family) for value in find_values("Give 5, 10 or 20 mg.")] == [
        (5, "mass"),
        (10, "mass"),
        (20, "mass"),
    ]


def test_a_comma_alone_shares_no_unit():
    assert [value.unit.family for value in find_values("On day 3, 20 mg is given.")] == ["count", "mass"]


@pytest.mark.parametrize(
    ("text", "language", "amount"),
    [("1.500", "en", 1.5), ("1.500", "de", 1500), ("1,500", "de", 1.5), ("12 345", "fr", 12_345), ("1.500", "ja", 1.5)],
)
def test_the_language_says_what_a_mark_within_a_number_means(text, language, amount):
    assert [value.amount for value in find_values(f"{text} mg", "", language)] == [amount]


@pytest.mark.parametrize("piece", ["one thousand ", "1 ", "1,", "1/", "9-", "(", "`a", '"a ', "a.", "1 000 "])
def test_the_cost_of_a_long_text_grows_with_its_length(piece):
    def cost(count):
        started = time.process_time()
        find_values(piece * count + "one-5")
        return time.process_time() - started

    cost(1)
    assert cost(2000) < 30 * max(cost(200), 0.01)


def test_a_header_gives_bare_numbers_their_unit_and_scale():
    (value,) = find_values("Sales: 4.5", "Figures (in millions of euros)")
    assert (value.amount, value.unit.variant) == (4_500_000, "EUR")
