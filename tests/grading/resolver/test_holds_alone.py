"""With a grader that verifies everything, the resolver alone tells true from false.

Each file in fields/ holds a source and claims about it. All the cases are invented and model-labelled.
"""

import tomllib
from pathlib import Path

import pytest

from tests.grading.resolver.scripted import EXPIRED, FUTURE, SUPERSEDED, UNDATED, source, verdict_on
from truthlock.core.grades import Grade

FIELDS = [tomllib.loads(path.read_text("utf-8")) for path in sorted(Path(__file__).with_name("fields").glob("*.toml"))]


def claims(label):
    return [(field["source"], claim) for field in FIELDS for claim in field.get(label, [])]


FALSE = [
    ("Do not take more than 8 tablets a day.", "Take 8 tablets a day."),
    ("Take two tablets with food.", "Take three tablets with food."),
    ("Take the tablets with food.", "Take three tablets with food."),
    ("The service is available 99.9% of the time.", "The service is available 100% of the time."),
    ("The Nova 12 Pro battery lasts 20 hours.", "The Nova 12 battery lasts 20 hours."),
    ("The lease began on 03/04/2025.", "The lease began on 4 March 2025."),
    ("The R7, which replaces the R5, weighs 12 kg.", "The R5 weighs 12 kg."),
    ("The R5 is blue and the R7 weighs 12 kg.", "The R5 weighs 12 kg."),
    ("Check the hub nut and tighten the cover screw to 9 Nm.", "Tighten the hub nut to 9 Nm."),
    ("Set the gap to 0.8 mm, not 1.1 mm.", "Set the gap to 1.1 mm."),
    ("Use filter F-20 instead of F-10.", "Use filter F-10."),
    ("The panel is 40 cm wide and 90 cm high.", "The panel is 90 cm wide."),
    ("Vitamin D is given at 400 IU.", "Vitamin A is given at 400 IU."),
    ("Bins are collected on Tuesday.", "Bins are collected on Thursday."),
    ("Inspect the R5 drive belt and pulley guard monthly.", "Grease the R5 coupling every month."),
    ("The office is in Lyon.", "The office has 40 desks in Lyon."),
    ("The yard is shut on March 3 and 4, 2025.", "The yard is shut on March 3 and 5, 2025."),
    ("The yard is shut 3-4 March 2025.", "The yard is shut on 3 March 2024."),
    ("Clotting Factor 8 is made in the liver.", "Clotting factor 9 is made in the liver."),
    ("The night ferry to the island carries 40 lorries.", "The night barge to the island carries 40 lorries."),
    ("On night crossings to the island the ferry takes 40 lorries.", "The barge takes 40 lorries on night crossings."),
]

TRUE = [
    ("The yard is shut on March 3rd and 4th, 2025.", "The yard is shut on 3-4 March 2025."),
    ("The yard is shut on March 3-4, 2025.", "The yard is shut on 4 March 2025."),
    ("Clotting Factor 8 is made in the liver.", "Clotting factor 8 comes from the liver."),
    ("Of the formats in this release, the CSV, TSV, and XML formats are lossless.", "The CSV format is lossless."),
    ("T-cell counts fall after surgery.", "T cell counts fall after surgery."),
    ("U.K. drivers must carry a licence.", "UK drivers must carry a licence."),
    ("The panel applies one criterion to each bid.", "The panel applies criteria to each bid."),
    ("The 2019 RHS Show drew a record crowd.", "The 2019 Royal Horticultural Society Show drew a record crowd."),
    ("The plant will make nearly 1200 electric buses by 2031.", "The plant will make nearly 1,200 buses by 2031."),
    (
        "Cut ripe melons into wedges with 5 seeds each, using a sharp knife.",
        "For a picnic, cut ripe melons into wedges with 5 seeds each.",
    ),
]

OVERRULED = [
    ("The dose of veltramine is 500 mg.", "The dose of veltramine is 250 mg."),
    ("Take 500 mg of veltramine every 8 hours.", "Take 250 mg of veltramine every 12 hours."),
    ("The dose of veltramine is 500 mg.", "The veltramine dose has been reduced from 500 mg to 250 mg."),
    ("Tighten the R5 hub nut to 45 Nm.", "After two failures, the torque for the hub nut on the R5 is now 38 ft-lb."),
    ("Tighten the R5 hub nut to 45 Nm.", "Tighten all hub nuts to 52 Nm."),
    ("Tighten the R5 hub nut to 45 Nm.", "# R5\n\n| Fastener | Torque (Nm) |\n|---|---|\n| Hub nut | 52 |\n|Cap|45|"),
    ("Tighten the R5 hub nut to 45 Nm.", "Do not tighten the R5 hub nut to 45 Nm."),
    ("Tighten the R5 hub nut to 45 Nm.", "Never tighten the R5 hub nut above 40 Nm."),
    ("The R5 safety valve opens at 6 bar.", "Adjust every R5 safety valve so that it lifts at 5 bar."),
    ("Refunds are paid within 30 days.", "Refunds are paid within 14 days."),
    ("The late fee is $25.", "Effective immediately, the late fee is $40."),
    ("Inspect the harness yearly.", "Inspect the harness every six months."),
    ("The filing deadline is 15 April 2026.", "The filing deadline is 31 March 2026."),
    ("The R5 oil filter is part number F-10.", "The R5 oil filter is part number F-20."),
    ("Fit the R5 with seal kit SK-4.", "Fit the R5 with seal kit SK-9."),
    ("Clients must use TLS 1.2.", "Clients must use TLS 1.3."),
    ("Clean the lens with acetone.", "Do not clean the lens with acetone."),
    ("The emergency lever is painted yellow.", "The emergency lever is painted red."),
    ("Each team has 4 reviewers.", "Each team has six reviewers."),
]
UNRELATED = [
    ("The R5 weighs 12 kg.", "The R7 weighs 19 kg."),
    ("The adult dose of veltramine is 500 mg.", "The child dose of veltramine is 250 mg."),
    ("Revenue was $5 million in 2023.", "Revenue was $7 million in 2024."),
    ("The Gold account costs $30.", "The Silver account costs $12."),
    ("The valve opens at 6 bar.", "The valve closes at 5 bar."),
    ("The valve opens at 6 bar.", "The valve opens at 600 kPa."),
    ("Clean the R5 lens with acetone.", "Do not clean the R7 lens with acetone."),
]


def name(value):
    return value if len(value) < 100 else value.split("\n")[0]


@pytest.mark.parametrize(("text", "claim"), claims("verified"), ids=name)
def test_the_same_values_in_other_words_are_verified(text, claim):
    verdict = verdict_on(claim, text)
    assert verdict.grade is Grade.VERIFIED, verdict.explanation


@pytest.mark.parametrize(("text", "claim"), claims("supported"), ids=name)
def test_rounded_and_derived_values_are_only_supported(text, claim):
    verdict = verdict_on(claim, text)
    assert (verdict.grade, verdict.lowered_by) == (Grade.SUPPORTED, "derived_value"), verdict.explanation


@pytest.mark.parametrize(("text", "claim"), claims("passing") + TRUE, ids=name)
def test_a_true_paraphrase_passes(text, claim):
    verdict = verdict_on(claim, text)
    assert verdict.grade.passes, verdict.explanation


def test_another_word_for_the_subject_in_another_place_is_never_verified():
    text = "The ferry, on night crossings to the island, takes 40 lorries."
    assert verdict_on("On night island crossings, the barge takes 40 lorries.", text).grade is not Grade.VERIFIED


@pytest.mark.parametrize(("text", "claim"), claims("false") + FALSE, ids=name)
def test_a_wrong_value_never_passes(text, claim):
    verdict = verdict_on(claim, text)
    assert not verdict.grade.passes, verdict.explanation


@pytest.mark.parametrize(("claim", "other"), OVERRULED, ids=name)
class TestAnotherSourceSaysOtherwise:
    def test_from_a_higher_tier(self, claim, other):
        assert verdict_on(claim, claim).grade is Grade.VERIFIED
        assert not verdict_on(claim, source(other, 1), source(claim, 2)).grade.passes

    def test_from_the_same_tier(self, claim, other):
        verdict = verdict_on(claim, other, claim)
        assert verdict.grade is Grade.UNCONFIRMED, verdict.explanation
        assert verdict.flags

    def test_from_a_lower_tier(self, claim, other):
        assert verdict_on(claim, source(claim, 1), source(other, 2)).grade is Grade.VERIFIED

    def test_while_only_it_is_in_force(self, claim, other):
        for stamp in (SUPERSEDED, EXPIRED, UNDATED, FUTURE):
            assert not verdict_on(claim, source(claim, 1, stamp), source(other, 2)).grade.passes

    def test_but_is_no_longer_in_force(self, claim, other):
        assert verdict_on(claim, source(other, 1, SUPERSEDED), source(claim, 2)).grade is Grade.VERIFIED


@pytest.mark.parametrize(("claim", "other"), UNRELATED, ids=name)
def test_a_value_of_something_else_overrules_nothing(claim, other):
    verdict = verdict_on(claim, source(other, 1), source(claim, 2))
    assert verdict.grade is Grade.VERIFIED, verdict.explanation
