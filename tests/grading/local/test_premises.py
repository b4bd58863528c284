from tests.grading.local.standins import premise_for, proposal_on
from tests.grading.resolver.scripted import source


def test_sentences_are_taken_until_they_cover_the_claim_and_keep_their_order():
    text = "The kiln burns gas. Visitors sign in at reception. The kiln has a steel door."
    assert premise_for("The kiln has a steel door and burns gas.", text) == (
        "The kiln burns gas. The kiln has a steel door."
    )


def test_a_pronoun_brings_the_sentence_before_it():
    assert premise_for("It burns gas.", "The kiln is new. It burns gas.") == "The kiln is new. It burns gas."


def test_a_sentence_that_takes_it_back_comes_too():
    text = "The kiln burns gas. However, that stopped in winter."
    assert premise_for("The kiln burns gas.", text) == text


def test_headings_come_once():
    text = "# Kiln\n\nThe door is steel.\n\nThe fuel is gas."
    assert premise_for("The kiln has a steel door and gas fuel.", text) == "Kiln. The door is steel. The fuel is gas."


def test_a_heading_that_the_title_repeats_is_left_out():
    page = source("# New kiln opens\n\nThe door is steel.", title="New kiln opens - Town News")
    assert premise_for("The kiln door is steel.", page) == "New kiln opens - Town News. The door is steel."


def test_a_table_row_is_put_in_words():
    table = "| Part | Mass (kg) |\n|---|---|\n| Door | 12 |\n| Shelf | 3 |"
    assert premise_for("The door has a mass of 12 kg.", table) == "For Part Door, the Mass is 12 kg."


def test_a_sentence_that_does_not_fit_is_left_out_whole():
    text = f"The kiln burns gas. The steel door is {'very ' * 40}heavy."
    assert premise_for("The kiln burns gas behind a steel door.", text, capacity=50) == "The kiln burns gas."


def test_a_short_claim_is_not_pieced_together_from_two_sections():
    text = "# Bowls\n\nThe bowl is rustproof.\n\n# Blades\n\nThe chopper is fitted to the drive shaft."
    assert not proposal_on("The chopper is rustproof.", text).grade.passes
    assert proposal_on("The bowl is rustproof, and the chopper is fitted to the drive shaft.", text).grade.passes
