"""Has one sender's burst of requests run one at a time.

A process's threads share one interpreter, so hundreds that run at once leave other organizations almost none of it.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from truthlock.core.errors import NoRoomError

MOST_QUEUED = 128
"""Each queued request holds a thread, and this is half of a server's threads."""

_RETRY_SECONDS = 2


@dataclass
class _SenderQueue:
    length: int = 0
    running: threading.Lock = field(default_factory=threading.Lock)


_queues: dict[str, _SenderQueue] = {}
_lock = threading.Lock()


@contextmanager
def one_at_a_time(sender: str) -> Iterator[None]:
    """Raises NoRoomError if the queue is full."""
    with _lock:
        queue = _queues.setdefault(sender, _SenderQueue())
        if queue.length >= MOST_QUEUED:
            message = f"This key is sending {MOST_QUEUED} answers at once, which is the most. Send fewer together."
            raise NoRoomError(message, code="busy", retry_after=_RETRY_SECONDS)
        queue.length += 1
    try:
        with queue.running:
            yield
    finally:
        with _lock:
            queue.length -= 1
            if not queue.length:
                del _queues[sender]
