"""`python -m tests.released.freeze VERSION` keeps what today's code stores and offers, for later releases' tests."""

import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

import django

from tests.released import FOLDER


def main(arguments):
    if len(arguments) != 1 or not re.fullmatch(r"\d+\.\d+\.\d+", arguments[0]):
        sys.exit("Usage: python -m tests.released.freeze MAJOR.MINOR.PATCH")
    release = FOLDER / arguments[0]
    if release.exists():
        sys.exit(f"{release.name} is frozen already, and is never written again.")
    os.environ.pop("TRUTHLOCK_TEST_DATABASE", None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.released.recording import record

    with tempfile.TemporaryDirectory() as scratch:
        record(draft := Path(scratch, release.name), Path(scratch))
        shutil.move(draft, release)
    print(f"Froze {release.name}. Run the tests in tests/released, and commit the folder.")


if __name__ == "__main__":
    main(sys.argv[1:])
