"""Loaded by every Python that a shell sample starts, so that the real command has stand-ins and stays on loopback."""

import tests.integrations.offline.sitecustomize  # noqa: F401
from interfaces import wiring

wiring.EMBEDDER = "tests.doubles.HashingEmbedder"
wiring.GRADERS["local"] = "tests.doubles.installed_grader"
