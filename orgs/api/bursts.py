"""Has one sender's burst of requests run one at a time.

A process's threads share one interpreter, so hundreds that run at once leave other organizations almost none of it.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from truthlock.core.errors import NoRoomError

MOST_IN_LINE = 128
"""Each holds a request thread. This is half of them."""

_RETRY_SECONDS = 2


@dataclass
class _Line:
    length: int = 0
    turn: threading.Lock = field(default_factory=threading.Lock)


_lines: dict[str, _Line] = {}
_lock = threading.Lock()


@contextmanager
def in_turn(sender: str) -> Iterator[None]:
    """Raises NoRoomError if the line is full."""
    with _lock:
        line = _lines.setdefault(sender, _Line())
        if line.length >= MOST_IN_LINE:
            message = f"This key is sending {MOST_IN_LINE} answers at once, which is the most. Send fewer together."
            raise NoRoomError(message, code="busy", retry_after=_RETRY_SECONDS)
        line.length += 1
    try:
        with line.turn:
            yield
    finally:
        with _lock:
            line.length -= 1
            if not line.length:
                del _lines[sender]
