"""The product's wiring, with stand-ins for the two models."""

from interfaces.wiring import *  # noqa: F403
from interfaces.wiring import GRADERS

EMBEDDER = "tests.doubles.HashingEmbedder"
GRADERS = GRADERS | {"local": "tests.doubles.installed_grader"}
