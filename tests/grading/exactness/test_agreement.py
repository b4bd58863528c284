"""One value against another, with no sentence around them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grading.exactness import Match, agreement, find_values


def match(claimed, stated):
    """Return the worst match among the claimed values, since a range has two."""
    mine, theirs = (find_values(f"It is {text}.") for text in (claimed, stated))
    return min(max(agreement(value, other) for other in theirs) for value in mine)


@pytest.mark.parametrize(
    ("claimed", "stated"),
    [
        ("12000 rpm", "12,000 rpm"),
        ("1800 ml", "1.8 litres"),
        ("600 kPa", "6 bar"),
        ("212 °F", "100 °C"),
        ("90 minutes", "1 hour 30 minutes"),
        ("5 g/l", "500 mg/dl"),
        ("$1.5m", "1,500,000 dollars"),
        ("50 cents", "$0.50"),
        ("5 to 10 cm", "50–100 mm"),
        ("at most 5 kg", "no more than 5 kg"),
        ("at least 5 kg", "5 to 10 kg"),
        ("weekly", "every 7 days"),
        ("6 pm", "18:00"),
        ("4 March 2025", "2025-03-04"),
        ("March 2025", "4 March 2025"),
        ("kx200", "KX-200"),
        ("Q2", "second quarter"),
        ("1250", "$1,250"),
        ("$1250", "1,250 dollars"),
        ("401k", "401(k)"),
        ("401(k)", "401k"),
        ("96kb", "96 KB"),
        ("96 kilobytes", "96kb"),
        ("3.5v to 16v", "3.5 V to 16 V"),
        ("3.5-16 volts", "3.5v to 16v"),
        ("`30s`", "30 seconds"),
        ("30 days", "thirty (30) days"),
        ("0.5", "1/2"),
        ("240 V", "120/240 V"),
        ("150 seconds", "2 minutes 30 seconds"),
        ("9 am to 11 am", "9–11 am"),
        ("9-5pm", "09:00 to 17:00"),
        ("2024/25", "2024–2025"),
        ("1-555-123-4567", "(555) 123-4567"),
        ("v3.11", "version 3.11"),
        ("daily", "4 g per day"),
    ],
)
def test_the_same_value_in_another_form_is_exact(claimed, stated):
    assert match(claimed, stated) is Match.EXACT


@pytest.mark.parametrize(
    ("claimed", "stated"),
    [
        ("62 kg", "62.3 kg"),
        ("about 2 litres", "1.8 litres"),
        ("33 ft-lb", "45 Nm"),
        ("$1.2 million", "$1,234,000"),
        ("5 kg", "about 5 kg"),
        ("over 100 seats", "120 seats"),
        ("2 doses", "twice a day"),
        ("1960s", "1964"),
        ("$12", "$12 per month"),
        ("5M users", "5 million users"),
        ("10,000 users", "10K users"),
        ("5:30", "5:30 pm"),
        ("50 cents", "€0.50"),
        ("minus 10%", "10%"),
    ],
)
def test_a_rounded_or_implied_value_is_derived(claimed, stated):
    assert match(claimed, stated) is Match.DERIVED


@pytest.mark.parametrize(
    ("claimed", "stated"),
    [
        ("2000 rpm", "12,000 rpm"),
        ("2 litres", "1.8 litres"),
        ("100%", "99.9%"),
        ("101 MHz", "101.3 MHz"),
        ("5 mg", "5 mcg"),
        ("5 mg", "5 mg/kg"),
        ("18 °C", "-18 °C"),
        ("100 MB/s", "100 Mb/s"),
        ("$5", "€5"),
        ("5%", "5 percentage points"),
        ("3 days", "3 working days"),
        ("5 to 12 kg", "5 to 10 kg"),
        ("twice a day", "twice a week"),
        ("125 mg", "twice a day"),
        ("2 mg", "twice a day"),
        ("twice a day", "125 mg"),
        ("over $25", "over $50"),
        ("5 March 2025", "4 March 2025"),
        ("KX-300", "KX-200"),
        ("KX-200", "KXL-200"),
        ("v1.1", "v1.10"),
        ("3.1", "3.10"),
        ("minus 18 °C", "18 °C"),
        ("110/220 V", "120/240 V"),
        ("5 weeks", "five (5) days"),
        ("2 minutes", "2 minutes 30 seconds"),
        ("345", "12\u00a0345"),
        ("5 MPa", "5 mPa"),
        ("5 kg", "5 m"),
        ("5 Nm", "5 nm"),
        ("5 users", "5K users"),
        ("5%", "v5"),
        ("1 second", "$5 per user"),
        ("1.500 mg", "1,500 mg"),
    ],
)
def test_another_value_is_missing(claimed, stated):
    assert match(claimed, stated) is Match.MISSING


@pytest.mark.parametrize(
    ("claimed", "stated"),
    [
        ("7 kg", "5 to 10 kg"),
        ("4 March 2025", "March 2025"),
        ("4 March 2025", "03/04/2025"),
        ("under 50 mg", "60 kg"),
    ],
)
def test_a_value_that_says_more_is_missing(claimed, stated):
    assert match(claimed, stated) is Match.MISSING


@pytest.mark.parametrize(
    ("claimed", "stated"),
    [
        ("at least 5 kg", "at most 5 kg"),
        ("before 2020", "after 2020"),
        ("5 tablets", "5 mg"),
        ("4 tablets", "4 March"),
        ("1 month", "$12 per month"),
    ],
)
def test_the_same_figure_in_another_sense_is_never_exact(claimed, stated):
    assert match(claimed, stated) is Match.DERIVED


@given(st.integers(1, 10**6), st.integers(1, 10**6))
def test_whole_amounts_are_exact_only_when_equal(claimed, stated):
    assert match(f"{claimed * 1000:,} g", f"{claimed} kg") is Match.EXACT
    assert (match(f"{claimed} kg", f"{stated:,} kg") is Match.EXACT) == (claimed == stated)
