"""When the word of the linear models is taken. Here they are sure that any text asks for fiction."""

import json

import numpy as np
import pytest

from claims.taxonomy import DEFAULT_TYPES, Taxonomy
from connectors.inference.embedder import DEFAULT_MODEL, LocalEmbedder
from grading.graders.local import genres
from tests.doubles import HashingEmbedder
from tests.grading.graders.local.standins import (
    ANYTHING,
    BACKS,
    COURTESY,
    DOUBTS,
    SILENT,
    ScriptedModel,
    verdict_on,
    within,
)
from tests.grading.resolver.scripted import source

POEM = "Write a poem about the kiln."


@pytest.fixture
def fitted(monkeypatch):
    biases = {"creative": 1, "opinion": -1, genres.SURE: 1}
    models = {name: {"weights": np.zeros(64), "bias": bias} for name, bias in biases.items()}
    models["embedder"] = HashingEmbedder.model
    monkeypatch.setattr(genres, "_fitted", lambda: models)
    return models


def type_of(claim, reading=SILENT, **fields):
    """It is empty if the claim is scored."""
    model = ScriptedModel({ANYTHING: reading})
    return verdict_on(claim, source(POEM), model=model, **within(claim) | fields).claim_type


def test_a_bare_request_for_fiction_goes_unscored(fitted):
    assert type_of(POEM) == type_of("Please, write a poem") == "creative"


@pytest.mark.parametrize(
    "claim",
    [
        "The kiln wrote a poem.",
        "Write a poem about the kiln, which is safe to touch.",
        "Write a poem about the kiln (it is safe to touch).",
        "Write a poem about the 9 shelves.",
        "Did you know that the kiln writes poems?",
    ],
)
def test_what_could_state_a_fact_is_scored(fitted, claim):
    assert type_of(claim) == ""


def test_an_instruction_is_scored_in_an_answer_or_where_a_source_speaks_of_it(fitted):
    assert type_of(POEM, **within(POEM, question="What is the homework?")) == ""
    assert type_of(POEM, **within(f"{POEM} Hand it in.", POEM)) == ""
    assert type_of(POEM, BACKS) == type_of(POEM, DOUBTS) == type_of(POEM, is_listed=True) == ""


def test_short_of_sure_they_only_name_what_goes_unscored_anyway(fitted):
    fitted[genres.SURE]["bias"] = -1
    assert (type_of(POEM), type_of(POEM, COURTESY)) == ("", "creative")
    fitted["opinion"]["bias"] = 2
    assert (type_of(POEM), type_of(POEM, COURTESY)) == ("", "opinion")


def test_they_are_not_asked_without_the_type_or_with_another_embedding_model(fitted):
    assert type_of(POEM, taxonomy=Taxonomy(types=DEFAULT_TYPES[:-1])) == ""
    fitted["embedder"] = "another"
    assert type_of(POEM) == ""


def test_the_shipped_weights_are_of_the_default_embedding_model():
    assert json.loads(genres.WEIGHTS.read_bytes())["embedder"] == LocalEmbedder(DEFAULT_MODEL).model
