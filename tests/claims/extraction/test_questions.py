import pytest

from tests.claims.extraction.reading import scored


@pytest.mark.parametrize(
    ("question", "response", "expected"),
    [
        ("Is ibuprofen safe for children?", "Yes.", "Ibuprofen is safe for children."),
        ("Is Pluto a planet?", "No, it isn't.", "Pluto is not a planet."),
        ("Do I need a visa for Japan?", "**No.**", "You do not need a visa for Japan."),
        ("Can I freeze the vaccine?", "Of course!", "You can freeze the vaccine."),
        ("Can I freeze the vaccine?", "You can't.", "You cannot freeze the vaccine."),
        ("Can I freeze the vaccine?", "The answer is no.", "You cannot freeze the vaccine."),
        ("Can I freeze the vaccine?", "Yes you can", "You can freeze the vaccine."),
        ("Can I freeze the vaccine?", "No problem!", "You can freeze the vaccine."),
        ("Can I freeze rice?", "Yes – for up to 1 month.", "You can freeze rice, for up to 1 month."),
        ("Has the FDA approved Zolvex?", "Yes", "The FDA has approved Zolvex."),
        ("Does the plan cover teeth?", "Yes, but only after a year.", "The plan covers teeth, but only after a year."),
        ("If I resign, do I keep my bonus?", "Yes.", "If you resign, you keep your bonus."),
        ("What is the capital of Peru?", "Lima.", "The capital of Peru is Lima."),
        ("What's the capital of Peru?", "It's Lima.", "The capital of Peru is Lima."),
        ("What is the daily limit for paracetamol?", "It is 4 g.", "The daily limit for paracetamol is 4 g."),
        ("Who wrote Emma?", "Jane Austen", "Jane Austen wrote Emma."),
        ("When was the tower built?", "1889.", "The tower was built in 1889."),
        ("When did World War I end?", "11 November 1918", "World War I ended on 11 November 1918."),
        ("Where is the head office?", "Leeds.", "The head office is in Leeds."),
        ("How much fuel does the X200 tank hold?", "9 litres.", "The X200 tank holds 9 litres of fuel."),
        ("How many moons does Mars have?", "Two.", "Mars has two moons."),
        ("How many people live in Oslo?", "About 700,000.", "About 700,000 people live in Oslo."),
        ("How long should I boil an egg?", "7 minutes.", "You should boil an egg for 7 minutes."),
        ("How tall is the mast?", "30 m.", "The mast is 30 m tall."),
        ("At what age does the pension start?", "67.", "The age at which the pension starts is 67."),
        ("Which oil does the X200 use?", "SAE 30.", "The oil that the X200 uses is SAE 30."),
        ("What colour is the cap?", "Red.", "The colour of the cap is red."),
        ("Which port uses TLS?", "443", "The port that uses TLS is 443."),
        ("Tell me the capital of Peru.", "Lima.", "The capital of Peru: Lima."),
        ("Summarize the side effects of Zolvex.", "- nausea", "The side effects of Zolvex: nausea."),
        (
            "How do I cook rice?",
            "Place pan over low heat and simmer.",
            "To cook rice, place pan over low heat and simmer.",
        ),
        ("Why did the engine fail?", "Fuel starvation.", "The engine failed because of fuel starvation."),
    ],
)
def test_a_fragment_is_completed_from_the_question(question, response, expected):
    assert scored(response, question) == [expected]


@pytest.mark.parametrize(
    "question", ["Is it red or blue?", "Isn't the fee waived?", "Is it red? Is it big?", "x200 ok", "State pension age"]
)
def test_a_question_that_fits_no_rule_is_kept_word_for_word(question):
    assert scored("No.", question) == [f"The answer to the question “{question}” is no."]


@pytest.mark.parametrize("response", ["Yes.", "9 litres."])
def test_a_fragment_with_no_question_cannot_pass_on_its_value_alone(response):
    assert scored(response) == [f"The answer to an unstated question is {response.lower()}"]


def test_a_yes_is_graded_beside_the_true_sentence_after_it():
    assert scored("Yes, the vaccine is a liquid.", "Can I freeze the vaccine?") == [
        "You can freeze the vaccine.",
        "The vaccine is a liquid.",
    ]


@pytest.mark.parametrize(
    "request_", ["Summarize the following news article.", "Please write a short summary of this: Is the mill shut?"]
)
def test_a_request_for_a_summary_completes_nothing(request_):
    assert scored("Sure! Job losses at the mill.", request_) == ["Job losses at the mill."]
    assert scored("It shut in May.", request_) == ["It shut in May."]


def test_assent_to_a_request_is_a_courtesy():
    assert scored("Sure! The fee is $5.", "Can you tell me the fee?") == ["The fee is $5."]
