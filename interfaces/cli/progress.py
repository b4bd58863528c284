"""Progress on standard error: a bar on a terminal, and otherwise a line now and then."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TaskID

_SECONDS_BETWEEN_LINES = 15


class Bars:
    def __init__(self, display: Progress) -> None:
        self._display = display
        self._task: TaskID | None = None
        self._last_line = time.monotonic()

    def begin(self, what: str, total: int) -> None:
        self._task = self._display.add_task(what, total=total) if total else None

    def advance(self, amount: float) -> None:
        if self._task is None:
            return
        self._display.advance(self._task, amount)
        if self._display.disable and time.monotonic() > self._last_line + _SECONDS_BETWEEN_LINES:
            task = self._display.tasks[self._task]
            self._last_line = time.monotonic()
            self._display.console.print(
                f"{task.description}: {task.completed:,.0f} of {task.total:,.0f}", highlight=False
            )


@contextmanager
def progress_bars() -> Iterator[Bars]:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as display:
        yield Bars(display)
