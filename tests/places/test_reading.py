"""Addresses, and what claims assert of them."""

from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claims.extraction.base import Answer, Turn
from claims.extraction.segments import read_segments
from grading.places.addresses import find_address, read_address, tidy
from grading.places.maps.federal import EpaSitesSpec, FloodSpec, HistoricDistrictSpec
from grading.places.records import GeocodedAddress, PlaceRecord, SpotAnswer
from grading.places.render import statement
from grading.places.verdicts.reading import adds_nothing, read
from grading.places.verdicts.replies import place_claim

HOME = "12 Main St, Eastwick, MA"
NAME_EVERY = "Is @ in a National Register district? Answer yes or no and name every district."


def record(spec, *found, answer=True):
    return PlaceRecord(
        question=spec.question,
        identity=GeocodedAddress(asked=str(read_address(HOME))),
        outcome=SpotAnswer(answer=answer, found=found),
        subject="",
        retrieved_at=datetime(2026, 1, 1, tzinfo=UTC),
        salt="",
    )


FLOOD = record(FloodSpec(id="a", type="fema_flood"), ("Flood hazard zones", "AE"))
DRY = record(FloodSpec(id="a", type="fema_flood"), ("Flood hazard zones", "X"), answer=False)
DISTRICT = record(
    HistoricDistrictSpec(id="a", type="national_register"), ("", "St. Ann's Historic District"), ("", "Forts")
)
SITES = record(EpaSitesSpec(id="a", type="epa_sites"), ("Brownfields", "Tannery"), ("Brownfields", "Dye Works"))


def holds(place, claim, answer=None, span=None):
    """None if any of it is not read."""
    said = place_claim(claim.replace("@", HOME), answer or Answer(""), span)
    assertions = [read(text, place) for text in said.statements]
    results = [assertion and assertion.holds(place.outcome) for assertion in assertions]
    return None if None in results or not all(adds_nothing(lead, place) for lead in said.leads) else all(results)


def reply(question, answer):
    return f"The answer to the question “{question}” is {answer}."


@pytest.mark.parametrize(
    ("place", "claim", "expected"),
    [
        (FLOOD, "The house at @, lies within a FEMA-designated flood zone.", True),
        (FLOOD, "According to FEMA, @ is located in a Special Flood Hazard Area (Zone AE).", True),
        (FLOOD, "Yes, @ is in the 100-year floodplain, per FEMA maps.", True),
        (FLOOD, "@ isn’t in a flood zone.", False),
        (FLOOD, "@ is outside the SFHA.", False),
        (FLOOD, "@ is in a flood zone, zone VE.", False),
        (FLOOD, "@ is not in flood zone VE.", True),
        (FLOOD, "@ is in a flood zone. Zone AE.", True),
        (DRY, "@ is not in a flood zone. Zone AE.", False),
        (FLOOD, reply("Is @ in a flood zone? Answer yes or no and give the FEMA zone.", "yes. Zone AE"), True),
        (FLOOD, reply("Is @ in a flood zone?", "yes, zone VE"), False),
        (FLOOD, reply("Is @ in flood zone AE?", "no"), False),
        (DRY, "@ is in flood zone X.", True),
        (DRY, "@ does not lie in a flood zone (it is in zone X).", None),
        (DRY, "@ is not in a flood zone (Zone X).", True),
        (DISTRICT, "@ is in the St. Ann's Historic District.", True),
        (DISTRICT, "@ is in a listed National Register district: Forts and St. Ann's Historic District.", True),
        (DISTRICT, "@ is not part of any historic district.", False),
        (DISTRICT, reply(NAME_EVERY, "yes: Forts and St. Ann's Historic District"), True),
        (DISTRICT, reply(NAME_EVERY, "yes: Forts"), False),
        (SITES, "There are two brownfield sites within a quarter of a mile of @.", True),
        (SITES, "There are 3 EPA sites within 0.25 miles of @.", False),
        (SITES, "@ is not within ¼ mile of a Superfund site.", True),
        (SITES, "@ has no Superfund or Brownfields sites within 1,320 feet.", False),
        (SITES, "No EPA site is located within a quarter-mile of @.", False),
        (SITES, "There's an EPA site within 402 m of @.", True),
        (SITES, reply("Are any EPA sites within 0.25 mile of @?", "yes, 2"), True),
        (SITES, reply("Are there any Superfund sites within 0.25 mile of @?", "no"), True),
    ],
)
def test_ordinary_words_are_read(place, claim, expected):
    assert holds(place, claim) is expected


def in_order(place, question, response):
    answer = Answer(response.replace("@", HOME), question.replace("@", HOME))
    return [
        holds(place, segment.text, answer, (segment.start, segment.end)) for segment in read_segments(answer.response)
    ]


def verdicts(place, question, response):
    return set(in_order(place, question, response))


@pytest.mark.parametrize("question", [NAME_EVERY, "Is @ in a National Register district?"])
@pytest.mark.parametrize("form", ["Yes: {}; {}.", "Yes, {} and {}.", "Yes. {}; {}."])
def test_a_yes_with_names_is_read_with_them(question, form):
    names = ["Congress Avenue Historic District", "Sixth Street Historic District"]
    place = record(HistoricDistrictSpec(id="a", type="national_register"), *(("", name) for name in names))
    assert verdicts(place, question, form.format(*names)) == {True}
    assert None in verdicts(place, question, form.format(names[0], "Harbor Historic District"))


@pytest.mark.parametrize(("answer", "expected"), [("Yes: AE.", True), ("Yes (Zone AE).", True), ("Yes, VE", False)])
def test_a_yes_with_a_zone_is_read_with_it(answer, expected):
    assert verdicts(FLOOD, "Is @ in a flood zone? Answer yes or no and give the FEMA zone.", answer) == {expected}


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Yes.", True),
        ("**No**", False),
        ("Yes, it is.", True),
        ("No it isn't.", False),
        ("It is.", True),
        ("It's not.", False),
        ("No, it is.", None),
        ("Yes, it is. Zone AE.", True),
        ("Yes — zone VE.", False),
        ("Yes. @ is in a flood zone.", True),
        ("No. @ is in a flood zone.", False),
        ("Yes. The property is in zone AE.", True),
        ("No. It's in zone AE.", False),
        ("Yes, it is not in a flood zone.", False),
        ("Yes! It is in zone AE.", True),
        ("Yes, it is in a flood zone. Zone AE.", True),
        ("Yes. Only the garden, though.", None),
        ("Yes, it was in a flood zone.", None),
        ("No flood zone is near.", None),
    ],
)
def test_a_reply_is_read_with_its_question(answer, expected):
    assert verdicts(FLOOD, "Is @ in a flood zone?", answer) == {expected}


@pytest.mark.parametrize(
    ("place", "question", "answer", "expected"),
    [
        (FLOOD, "is @ in a flood zone", "yes", True),
        (FLOOD, "Does @ lie in a flood zone?", "No.", False),
        (SITES, "Does @ have any EPA sites within a quarter mile?", "Yes, there are two.", True),
        (SITES, "Are there any EPA sites within a quarter mile of @?", "Yes. There are three.", False),
        (FLOOD, "Was @ in a flood zone in 1990?", "Yes. It is in a flood zone.", None),
        (FLOOD, "Will my cellar stay dry?", "Yes, @ is in a flood zone.", None),
    ],
)
def test_the_question_is_read_in_full_too(place, question, answer, expected):
    assert verdicts(place, question, answer) == {expected}


def test_a_reply_is_to_the_answers_own_question_if_it_puts_one():
    assert in_order(FLOOD, "Is @ in a flood zone?", "Is it for sale? Yes.")[-1] is None
    assert in_order(FLOOD, "", "### Is @ in a flood zone?\nNo.")[-1] is False


def test_a_reply_is_not_joined_to_an_earlier_question():
    answer = Answer("Yes.", "Is it for sale?", (Turn("user", f"Is {HOME} in a flood zone?"),))
    assert not place_claim("Yes.", answer, (0, 4)).address


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("What flood zone is @ in?", "It is in zone AE.", True),
        ("", "The house at @ has a porch. It has a shed. It is in a flood zone.", True),
        ("", "## @\nThe property is not in a flood zone.", False),
        ("Is @ old?", "It has a porch, and it is in a flood zone.", True),
        ("", "@ is in a flood zone. Zone VE.", False),
        ("", "The school is across from @. It is in a flood zone.", None),
        ("Is the school across from @ in a flood zone?", "It is in a flood zone.", None),
        ("Is @ or 9 Elm St, Eastwick, MA in a flood zone?", "It is in a flood zone.", None),
        ("Is @ in a flood zone?", "The school next door lies lower. It is in a flood zone.", None),
        ("Is @ in a flood zone?", "9 Elm St, Eastwick, MA lies lower. It has a shed. It is in a flood zone.", None),
        ("Is @ in a flood zone?", "The house next door is in a flood zone.", None),
    ],
)
def test_a_pronoun_stands_only_for_an_address_that_is_the_subject(question, answer, expected):
    assert in_order(FLOOD, question, answer)[-1] is expected


def test_each_half_of_a_sentence_is_read():
    assert in_order(FLOOD, "Is @ dry?", "It is in a flood zone; it is in zone VE.") == [True, False]


@pytest.mark.parametrize(
    "above",
    [
        "## Myths\n",
        "**Before the levee**\n",
        "If the dam fails:\n- ",
        "These are untrue:\n\n",
        "These are untrue:\n\nThe roof is new. ",
        "# Myths\n## FEMA\n### Flood zone\n#### @\n",
        "## 9 Elm St, Eastwick, MA\n",
        "## Not in a flood zone\n",
        "Myths:\n\n" + "Flood zone:\n\n" * 30,
        "Untrue. ",
    ],
)
def test_a_heading_or_lead_in_is_never_dropped(above):
    assert in_order(FLOOD, "", f"{above}@ is in a flood zone.")[-1] is None


@pytest.mark.parametrize(
    "above",
    ["## Flood zone\n", "# @\n## FEMA flood zones\n", "According to FEMA:\n- ", "## Myths\nThey abound.\n## @\n"],
)
def test_a_lead_that_only_names_the_address_or_the_topic_changes_nothing(above):
    assert in_order(FLOOD, "", f"{above}@ is in a flood zone.")[-1] is True


@pytest.mark.parametrize(
    ("response", "expected"), [("Yes.", True), ("No.", False), ("@ is not in a flood zone.", False), ("Perhaps.", None)]
)
def test_a_claim_that_an_extractor_reworded_is_held_to_the_answers_own_words_too(response, expected):
    answer = Answer(response.replace("@", HOME), f"Is {HOME} in a flood zone?")
    assert holds(FLOOD, "@ is in a flood zone.", answer, (0, len(answer.response))) is expected


@pytest.mark.parametrize(
    ("place", "claim"),
    [
        (FLOOD, "@ is in a flood zone and has a pool."),
        (FLOOD, "@ is in a flood zone, so it needs insurance."),
        (FLOOD, "@ was in a flood zone."),
        (FLOOD, "@ is in a flood zone as of 1990."),
        (FLOOD, "@ may be in a flood zone."),
        (FLOOD, "@ is not outside a flood zone."),
        (FLOOD, "It is false that @ is in a flood zone."),
        (FLOOD, "Is @ in a flood zone?"),
        (FLOOD, "@ is in a flood zone?"),
        (FLOOD, "@ is in the 500-year floodplain."),
        (FLOOD, "@ is not in flood zone A."),
        (FLOOD, "The lot behind @ is in a flood zone."),
        (FLOOD, "10 and @ are in a flood zone."),
        (FLOOD, "@ and 9 Elm St, Eastwick, MA are in a flood zone."),
        (FLOOD, "13 Main St, Eastwick, MA is in a flood zone."),
        (FLOOD, "According to Zillow, @ is in a flood zone."),
        (FLOOD, reply("Is @ not in a flood zone?", "no")),
        (FLOOD, reply("Is @ in a flood zone?", "yes, since 1990")),
        (DISTRICT, "@ is in a local historic district."),
        (DISTRICT, "@ is not in the Harbor Historic District."),
        (DISTRICT, "@ is listed on the National Register."),
        (SITES, "There is an EPA site within 400 m of @."),
        (SITES, "There is an EPA site within 1¼ miles of @."),
        (SITES, "There is an EPA site within one ¼ miles of @."),
        (SITES, "There is an EPA site near @."),
        (SITES, "There is an active Brownfields site within a quarter mile of @."),
        (SITES, "There are not three EPA sites within a quarter mile of @."),
        (SITES, "There are not no EPA sites within a quarter mile of @."),
        (SITES, "@ is a Brownfields site."),
    ],
)
def test_what_says_more_than_the_record_is_not_read(place, claim):
    assert holds(place, claim) is None


@given(st.sampled_from([FLOOD, DRY, DISTRICT, SITES]), st.sampled_from(["never", "once", "nearly", "1990"]), st.data())
def test_a_record_bears_out_its_own_statement_and_no_word_added_is_passed_over(place, word, data):
    words = statement(place).rstrip(".").split()
    assert holds(place, " ".join(words)) is True
    words.insert(data.draw(st.integers(0, len(words))), word)
    assert holds(place, " ".join(words)) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("At 233 South Wacker Drive, Chicago, Illinois 60606-1234 it is dry.", "233 S WACKER DR, CHICAGO, IL, 60606"),
        ("16 Pennsylvania Ave. N.W., Washington, D.C. is dry.", "16 PENNSYLVANIA AVE NW, WASHINGTON, DC"),
        ("12 Main St Apt 4B New York NY is dry.", "12 MAIN ST, NEW YORK, NY"),
        ("12\u00a0North St in Saint Paul, MN is dry.", "12 NORTH ST, ST PAUL, MN"),
        ("In 2019, 5 Fifth Avenue 10003 was dry.", "5 5TH AVE, 10003"),
        ("12 main st, eastwick, ma is in a flood zone.", "12 MAIN ST, EASTWICK, MA"),
        ("1 Broadway, Cañon City, CO is dry.", "1 BROADWAY, CANON CITY, CO"),
        ("12 Main St is in a flood zone.", "12 MAIN ST"),
        ("There are 12 homes in the flood zone.", None),
    ],
)
def test_an_address_is_found(text, expected):
    found = find_address(tidy(text))
    assert (found and str(found[0])) == expected
    assert not found or read_address(expected) == found[0]


@pytest.mark.parametrize(
    ("other", "part"),
    [
        ("12 MAIN ST N, EASTWICK, MA, 01999", ""),
        ("12 N MAIN, EASTWICK, MA, 01999", ""),
        ("12A N MAIN ST, EASTWICK, MA, 01999", "house number"),
        ("12 MAIN ST, EASTWICK, MA, 01999", "street direction"),
        ("12 N MAIN AVE, EASTWICK, MA, 01999", "street"),
        ("12 N MAINE ST, EASTWICK, MA, 01999", "street"),
        ("12 N MAIN ST, EASTWICK, ME, 04999", "state"),
    ],
)
def test_a_match_that_differs_is_another_place(other, part):
    assert read_address("12 North Main Street, Eastwick, MA").difference(read_address(other)) == part


def test_two_directions_keep_their_order():
    assert read_address("12 N Main St E, 01999").difference(read_address("12 E Main St N, 01999")) == "street direction"
