#!/usr/bin/env python
"""Django's own commands, for development. Users run `truthlock`."""

import os
import sys

from django.core.management import execute_from_command_line

from interfaces.operations.home import make_home

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "truthlock.settings")
    make_home()
    execute_from_command_line(sys.argv)
