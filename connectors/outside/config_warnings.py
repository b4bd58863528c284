"""Signs of a mistake that a correct store can show too. A connector's test reports them, and no search fails on one."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_warnings: ContextVar[dict[str, str] | None] = ContextVar("warnings", default=None)


@contextmanager
def gathered() -> Iterator[dict[str, str]]:
    """Yield the warnings that searches within the block raise, each under the setting that it is about."""
    warnings: dict[str, str] = {}
    token = _warnings.set(warnings)
    try:
        yield warnings
    finally:
        _warnings.reset(token)


def are_gathered() -> bool:
    return _warnings.get() is not None


def note(setting: str, warning: str) -> None:
    if (warnings := _warnings.get()) is not None:
        warnings[setting] = warning


def dismiss(setting: str) -> None:
    if warnings := _warnings.get():
        warnings.pop(setting, None)
