"""The `truthlock` command, with a bare view to compare with, a clock on the models, and quick ways to fill it.

usage: python -m benchmarks.rig.command [--stand-ins] (ARGUMENTS... | fill-passages SLUG N | fill-records SLUG N)
"""

import os
import sys
import time
from importlib import import_module

import django

from connectors.inference.hub import Network
from interfaces.cli.main import run
from truthlock import settings


def clock_the_models(path):
    """Append the start and the end of each model call to a file."""
    unclocked = Network.run
    clock = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)

    def clocked(*arguments, **options):
        started = time.perf_counter()
        result = unclocked(*arguments, **options)
        os.write(clock, f"{started} {time.perf_counter()}\n".encode())
        return result

    Network.run = clocked


def main(arguments):
    settings.ROOT_URLCONF = "benchmarks.rig.urls"
    clock_the_models(settings.HOME / "model-seconds")
    if arguments[0] == "--stand-ins":
        settings.WIRING = "tests.wiring"
        arguments = arguments[1:]
    if not arguments[0].startswith("fill-"):
        return run(arguments)
    os.environ["DJANGO_SETTINGS_MODULE"] = "truthlock.settings"
    django.setup()
    return import_module("benchmarks.rig.filling").fill(*arguments)


sys.exit(main(sys.argv[1:]))
