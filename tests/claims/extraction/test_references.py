import pytest

from tests.claims.extraction.reading import scored


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("The X200 is red. It weighs 5 kg.", "The X200 weighs 5 kg."),
        ("The X200 is red. Its tank holds 2 L.", "The X200's tank holds 2 L."),
        ("Refunds are free. They take 5 days.", "Refunds take 5 days."),
        ("Ada Okafor was born in Lagos. She founded the firm.", "Ada Okafor founded the firm."),
        ("Find the axle nut. Tighten it to 45 Nm.", "Tighten the axle nut to 45 Nm."),
        ("The travel policy is new. This policy covers theft.", "The travel policy covers theft."),
        ("The X200 is red. It is important to rest.", "For the X200, it is important to rest."),
        ("The rule is new. It remains to be seen if it works.", "It remains to be seen if it works."),
        ("Form 7 is new. It is clear that the form is used to claim.", "It is clear that the form is used to claim."),
    ],
)
def test_a_pronoun_with_one_candidate_is_replaced(response, expected):
    assert scored(response)[-1] == expected


@pytest.mark.parametrize(
    "response",
    [
        "The X200 replaces the X100. It weighs 5 kg.",
        "Warfarin interacts with aspirin. It should be stopped 5 days before surgery.",
        "The boat has an engine. It weighs 90 kg.",
        "Ada Okafor sued Bea Lund. She won.",
        "Refunds are free. It takes a week.",
        "On Monday, at noon, sirens will sound. It is a drill.",
        "Take 2 tablets. Unless you are pregnant.",
        "Hold the button for 5 s. Otherwise, call support.",
    ],
)
def test_a_sentence_that_leans_on_something_unclear_takes_the_one_before_along(response):
    assert scored(response)[-1] == response


@pytest.mark.parametrize(
    ("question", "response", "expected"),
    [
        ("How much does the X300 weigh?", "It weighs 62 kg.", "The X300 weighs 62 kg."),
        ("Tell me about the X300.", "The tank holds 2 L.", "For the X300, the tank holds 2 L."),
        ("Tell me about the X300.", "The X200 tank holds 2 L.", "The X200 tank holds 2 L."),
        ("How do I drain the X300?", "Wait 10 minutes.", "To drain the X300, wait 10 minutes."),
        ("What is the dose of codeine?", "Take 30 mg.", "For codeine, take 30 mg."),
        ("What does the Cessna 172 weigh?", "The weight is 767 kg.", "For the Cessna 172, the weight is 767 kg."),
        ("How do I reset the Acme router?", "Unplug it.", "Unplug the Acme router."),
        ("Can I freeze rice?", "Rice is a grain. So yes.", "You can freeze rice."),
        ("", "The Gold card costs $95. The late fee is $30.", "For the Gold card, the late fee is $30."),
        ("", "The Gold card has a fee of $95. It earns 2%.", "The Gold card earns 2%."),
        ("", "The X300 is red. The tank holds 2 L.", "For the X300, the tank holds 2 L."),
        ("", "The Avogadro constant is 6.022e23 per mole. The neutron mass is 1 u.", "The neutron mass is 1 u."),
        (
            "",
            "The Eiffel Tower is 330 m tall. The base is 125 m wide.",
            "For the Eiffel Tower, the base is 125 m wide.",
        ),
        ("", "In Texas, the limit is 75 mph. The fine is $200.", "In Texas, the fine is $200."),
        ("", "In Texas, the limit is 75 mph.\n\nThe fine is $200.", "The fine is $200."),
    ],
)
def test_figures_and_instructions_say_what_they_are_for(question, response, expected):
    assert scored(response, question)[-1] == expected


@pytest.mark.parametrize(
    ("before", "sentence"),
    [
        ("For rye, use a tin.", "Never add salt to the yeast."),
        ("Bleach is corrosive.", "Do not store food in the shed."),
        ("For rye, use a tin. The shop is in Leeds. The staff are kind.", "The fee is $5."),
        ("For rye, use a tin.", "Elsewhere, the fee is $5."),
        ("Delivery is free.", "The warranty lasts 2 years."),
    ],
)
def test_a_topic_is_not_carried_to_what_is_unrelated(before, sentence):
    assert scored(f"{before} {sentence}")[-1] == sentence


@pytest.mark.parametrize(
    ("before", "sentence", "topic"),
    [
        ("For children, give 5 mg. Shake the bottle. Wait an hour.", "Never exceed 20 mg.", "For children"),
        ("For children, give 5 mg.", "Never give more than one dose.", "For children"),
        ("For children, give 5 mg.", "Crush the tablet.", "For children"),
        ("Aspirin is a painkiller.", "Do not take with alcohol.", "For aspirin"),
        ("Aspirin is a painkiller. The dose is 300 mg.", "The effect lasts 4 hours.", "For aspirin"),
        ("Delivery is quick.", "The fee is $5.", "For delivery"),
        ("The X300 is red.", "Never add oil to the tank.", "For the X300"),
        ("In Texas, the limit is 75 mph. Police are strict.", "The fine is $200.", "In Texas"),
        ("## Codeine\nFor children, give 5 mg.", "Never exceed 20 mg.", "For children, for codeine"),
    ],
)
def test_a_topic_stays_with_what_may_depend_on_it(before, sentence, topic):
    assert scored(f"{before} {sentence}")[-1] == f"{topic}, {sentence.lower()}"


@pytest.mark.parametrize(
    "sentence", ["The side panel lifts off without tools.", "The alarm sounds at night.", "Each seat folds flat."]
)
def test_a_sentence_whose_verb_could_be_a_noun_stands_alone(sentence):
    assert scored(f"Oil the hinge every spring. {sentence}")[-1] == sentence


@pytest.mark.parametrize("fragment", ["The door seals.", "The red switches on the left.", "The two bolts at the back."])
def test_a_noun_phrase_is_read_with_the_sentence_before_it(fragment):
    assert scored(f"Replace one part. {fragment}")[-1] == f"Replace one part. {fragment}"
