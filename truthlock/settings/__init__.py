"""Django's settings. What an operator can change is in `environment`; what calls what is in `WIRING`."""

from truthlock.settings.base import *  # noqa: F403
from truthlock.settings.console import *  # noqa: F403
