"""The real models, on sentences that the support score was not fitted to."""

import json

import pytest
from grading.local.language import is_english

from connectors.embedder import LocalEmbedder
from grading.local import DEFAULT_MODEL, LocalGrader
from grading.local.entailment import OnnxEntailment
from grading.resolver import resolve
from tests.grading.resolver.scripted import case_of
from truthlock.core.errors import ModelUnavailableError
from truthlock.core.grades import Grade
from truthlock.core.hub import ModelRef

MANUAL = """# K2 kiln

The K2 kiln burns natural gas. Never open the door during firing. The shelves are made of cordierite.

| Part | Mass (kg) |
|---|---|
| Door | 12 |
| Shelf | 3 |
"""


@pytest.fixture(scope="module")
def grade():
    grader = LocalGrader(LocalEmbedder())

    def graded(claim, text=MANUAL):
        case = case_of(claim, text)
        return resolve(grader.grade(case), case).grade

    return graded


@pytest.fixture(scope="module")
def model():
    return OnnxEntailment(ModelRef(DEFAULT_MODEL))


@pytest.mark.model
@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("The K2 kiln burns natural gas.", Grade.VERIFIED),
        ("Never open the door during firing.", Grade.VERIFIED),
        ("The K2 shelves are made of cordierite.", Grade.VERIFIED),
        ("The mass of the K2 door is 12 kg.", Grade.VERIFIED),
        ("The mass of the K2 door is 3 kg.", Grade.CONTRADICTED),
        ("Open the door during firing.", Grade.CONTRADICTED),
        ("The K2 kiln burns natural gas and wood pellets.", Grade.UNCONFIRMED),
        ("The K2 kiln comes with a warranty.", Grade.UNCONFIRMED),
    ],
)
def test_grades(grade, claim, expected):
    assert grade(claim) is expected


@pytest.mark.model
def test_a_subject_from_one_section_gets_no_property_from_another(grade):
    text = "# Basic\n\nThe Basic plan is billed monthly.\n\n# Support\n\nPhone support is included for large customers."
    assert not grade("The Basic plan includes phone support.", text).passes


@pytest.mark.model
def test_a_source_cannot_write_the_models_markers(model):
    assert model.size("[SEP]") > 1


@pytest.mark.model
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tighten impeller nut.", True),
        ("Gabriel García Márquez was born in Aracataca.", True),
        ("Dexamethasone suppresses hypothalamic signalling.", True),
        ("La caldera debe revisarse cada seis meses.", False),
        ("Kattilan säiliöön mahtuu neljäkymmentä litraa.", False),
        ("Zbiornik mieści czterdzieści litrów wody.", False),
        ("Tanki hubeba lita arobaini za maji.", False),
    ],
)
def test_english_is_told_from_other_languages(model, text, expected):
    assert is_english(text, model.size) is expected


@pytest.mark.parametrize(
    ("config", "advice"),
    [("{", "cannot be read"), (json.dumps({"id2label": {"0": "positive"}}), "no label `entailment`")],
)
def test_a_folder_that_holds_no_entailment_model_is_named(tmp_path, config, advice):
    (tmp_path / "config.json").write_text(config)
    with pytest.raises(ModelUnavailableError, match=advice):
        LocalGrader(LocalEmbedder(), str(tmp_path)).prepare()
