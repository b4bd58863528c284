"""The `truthlock` command, with the tests' stand-ins for the two models."""

from interfaces import wiring
from interfaces.cli.main import main

wiring.EMBEDDER = "tests.doubles.HashingEmbedder"
wiring.GRADERS["local"] = "tests.doubles.installed_grader"

main()
