import pytest

from tests.connectors.reading.files import passages, refusal, rows, texts


@pytest.mark.parametrize(
    "hidden",
    [
        "<script>no</script>",
        "<nav><a href=/>no</a></nav>",
        "<div role=navigation>no</div>",
        "<p hidden>no</p>",
        "<p style='DISPLAY: none'>no</p>",
        "<p style='font-size:0'>no</p>",
        "<p style='position:absolute; left:-9999px'>no</p>",
        "<p style='text-decoration: line-through'>no</p>",
        "<style>/* old */ h1, p.old { display: none }</style><p class='x old'>no</p>",
        "<del>no</del><!-- no -->",
    ],
)
def test_what_is_not_shown_is_not_evidence(hidden):
    assert texts("a.html", f"<body>{hidden}Yes.</body>") == ["Yes."]


@pytest.mark.parametrize(
    "page",
    [
        "<style>@media print { p { display: none } }</style><p>Yes.",
        "<p style='font-size:0.9em; opacity:0.8'>Yes.",
        "<p class='hidden md:block'>Yes.",
        "<details><summary></summary>Yes.</details>",
        "<html><body></body></html><p>Yes.",
        "<?xml version='1.0' encoding='utf-16'?><html><p>Yes.</p></html>",
    ],
)
def test_what_can_be_seen_is_read(page):
    assert texts("a.html", page) == ["Yes."]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("10<sup>-3</sup> on the 2<sup>nd</sup>", "10⁻³ on the 2nd"),
        ("in 2019<sup><a href=#n>4</a></sup>", "in 2019 [4]"),
        ("2<sup>n</sup> and 101<sub>2</sub>", "2^n and 101₂"),
        ("$19<span class=cents>99</span>", "$19 99"),
        ("un<b>safe</b> <i>at</i>\n 5", "unsafe at 5"),
    ],
)
def test_values_stay_as_they_are(markup, text):
    assert texts("a.html", markup) == [text]


def test_spanning_cells():
    page = """<table><caption>Fares</caption>
      <tr><th rowspan=2>Zone<th rowspan=2>Time<th colspan=2>Fare</tr><tr><th>Adult<th>Child</tr>
      <tr><td colspan=4>Weekdays</tr>
      <tr><td rowspan=2>A<td>Peak<td>4<td>2</tr><tr><td>Night<td colspan=2>1</tr></table>"""
    header = ("Zone", "Time", "Fare Adult", "Fare Child")
    assert rows("a.html", page) == [(header, "A | Peak | 4 | 2"), (header, "A | Night | 1 | 1")]
    assert passages("a.html", page)[-1].lead_in == "Fares Weekdays"


@pytest.mark.parametrize(
    "cells",
    [
        "<tr><th>Colour<td>Red<tr><th>Mass<td>3 kg<tr><th>Width<td>2 m",
        "<tr><td>Colour<td>Red<tr><td>Mass<td>3 kg<tr><td>Width<td>2 m",
    ],
)
def test_properties_have_no_header(cells):
    assert rows("a.html", f"<table>{cells}</table>") == [
        (("", ""), text) for text in ("Colour | Red", "Mass | 3 kg", "Width | 2 m")
    ]


def test_a_layout_table_is_read_as_text():
    page = "<table><tr><td><h1>Fees</h1><p>None.</p></tr><tr><td><table><tr><th>A<th>B<tr><td>x<td>1</table></table>"
    assert [(passage.headings, passage.table_header, passage.text) for passage in passages("a.html", page)] == [
        (("Fees",), (), "None."),
        (("Fees",), ("A", "B"), "x | 1"),
    ]


def test_lists():
    page = "<dl><dt>Excess<dd>The first $200.<dt>Term<dd>A year.</dl><ol type=i start=4><li>Sign.<li><p>Pay.</ol>"
    assert [(passage.lead_in, passage.text) for passage in passages("a.html", page)] == [
        ("", "Excess"),
        ("Excess", "The first $200."),
        ("", "Term"),
        ("Term", "A year."),
        ("", "iv. Sign."),
        ("", "v. Pay."),
    ]


def test_a_page_that_only_a_script_fills_is_refused():
    assert refusal("a.html", "<div id=app></div><script>start()</script>").code == "no_text"


@pytest.mark.parametrize("depth", [900, 5000])
def test_markup_too_deep_to_follow_is_refused(depth):
    assert refusal("a.html", "Start" + "<div>" * depth + "End").code == "damaged_document"


@pytest.mark.parametrize(
    ("page", "heading"),
    [
        ("<aside><h2>Children</h2><p>Pay 2.</aside>", "Children"),
        ("<details><summary>Children</summary>Pay 2.</details>", "Children"),
        ("<fieldset><legend>Children</legend>Pay 2.</fieldset>", "Children"),
        ("<button aria-controls=c>Children</button><div id=c>Pay 2.</div>", "Children"),
        ("<blockquote><p><b>Young people</b><p>Pay 2.</blockquote>", "Young people"),
    ],
)
def test_the_heading_of_a_box_ends_with_the_box(page, heading):
    found = passages("a.html", f"<h2>Fares</h2>{page}<p>Pay 4.")
    assert [(passage.headings, passage.text) for passage in found] == [
        (("Fares", heading), "Pay 2."),
        (("Fares",), "Pay 4."),
    ]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<input type=checkbox> Dogs <input type=checkbox checked> Bikes", "☐ Dogs ☒ Bikes"),
        ("Seats: <input value=40><input type=hidden value=9>", "Seats: 40"),
        ("Deck: <select><option>Upper<option selected>Lower</select>", "Deck: Lower"),
        ("Pay <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "Pay (1)/(2)"),
        ("<p>Press <button>Stop</button> twice.</p><div><button>Share</button></div>", "Press Stop twice."),
        ("<style>.up { vertical-align: super }</style>10<span class=up>3</span>", "10³"),
        ("1<sup>1</sup>/<sub>2</sub> hours", "1 1/2 hours"),
    ],
)
def test_fields_and_formulas_read_as_they_are_shown(markup, text):
    assert texts("a.html", markup) == [text]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<ol><li>a<li value=7>b<li>c</ol>", ["1. a", "7. b", "8. c"]),
        ("<ol reversed><li>a<li>b</ol>", ["2. a", "1. b"]),
    ],
)
def test_items_get_the_numbers_that_a_browser_shows(markup, expected):
    assert texts("a.html", markup) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<tr><td>A<td hidden>9<td>2", ["A |  | 2"]),
        ("<form><tr><td>A<td>4<td>2</tr></form>", ["A | 4 | 2"]),
        ("<tbody><tr><td rowspan=9>A<td>4<td>2<tbody><tr><td>B<td>5<td>3", ["A | 4 | 2", "B | 5 | 3"]),
        ("<tr><td rowspan=2>A<td>4<td>2<tr></tr><tr><td>B<td>5<td>3", ["A | 4 | 2", "A |  | ", "B | 5 | 3"]),
        ("<p>Dogs go free.</p><tr><td>A<td>4<td>2", ["Dogs go free.", "A | 4 | 2"]),
        ("<tr><td>A<td>1<br>200<td>2", ["A | 1; 200 | 2"]),
    ],
)
def test_cells_stand_where_a_browser_puts_them(body, expected):
    assert texts("a.html", f"<table><tr><th>Zone<th>Adult<th>Child</tr>{body}</table>") == expected
