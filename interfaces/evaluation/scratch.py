"""Work in a throwaway installation, so that sources can be indexed without the real one keeping any trace.

Django's settings are fixed for a process, so this takes another. It imports this module before they are chosen.
"""

import multiprocessing
import os
import re
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import TypeVar

import django
from django.conf import settings
from django.core.management import call_command

from truthlock.core.errors import TruthLockError

T = TypeVar("T")

_CARRIED_OVER = re.compile(
    r"TRUTHLOCK_(\w+_MODEL|MAX_\w+|ALLOWED_PRIVATE_HOSTS|OUTBOUND_PROXY|CONNECTOR_FOLDERS|REPO_ROOTS|RUN_CODE)"
)
"""The operator's settings that bear on a grade. All others are dropped, so none can point at real storage."""


def in_scratch_installation(work: Callable[[], T]) -> T:
    """`work` and its result must be picklable."""
    with (
        tempfile.TemporaryDirectory(prefix="truthlock-scratch-") as home,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start, (home, settings.SETTINGS_MODULE)) as pool,
    ):
        return pool.submit(_run, work).result()


def _start(home: str, settings_module: str) -> None:
    for name in list(os.environ):
        if name.startswith("TRUTHLOCK_") and not _CARRIED_OVER.fullmatch(name):
            del os.environ[name]
    os.environ.update(TRUTHLOCK_HOME=home, DJANGO_SETTINGS_MODULE=settings_module)
    django.setup()


def _run(work: Callable[[], T]) -> T:
    if Path(str(settings.DATABASES["default"]["NAME"])).parent != settings.HOME:
        raise TruthLockError("The settings name a database of their own, so no scratch installation can be made.")
    call_command("migrate", verbosity=0)
    try:
        return work()
    except TruthLockError as error:
        raise TruthLockError(error.message) from None  # Not every subclass survives pickling.
