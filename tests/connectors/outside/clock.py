"""A clock for several threads, which moves only when all of them sleep."""

import threading
import time
from functools import partial

from connectors.outside.resilience import deadlines


class Clock:
    def __init__(self, traveller):
        self._traveller = traveller
        self._changed = threading.Condition()
        self._running = 0
        self._alarms = []

    def time(self):
        return time.time()

    monotonic = time

    def sleep(self, seconds):
        """A server's thread may call this for the client that waits on it."""
        with self._changed:
            alarm = time.time() + seconds
            self._alarms.append(alarm)
            self._move_on()
            assert self._changed.wait_for(lambda: time.time() >= alarm, timeout=120), "The clock is stuck."
            self._alarms.remove(alarm)

    def side_by_side(self, calls):
        """Return what each call returns."""

        def run(call):
            try:
                return call()
            finally:
                with self._changed:
                    self._running -= 1
                    self._move_on()

        self._running = len(calls)
        return [finish() for finish in [deadlines.begin(partial(run, call), 600) for call in calls]]

    def _move_on(self):
        if self._alarms and len(self._alarms) == self._running:
            if (wait := min(self._alarms) - time.time()) > 0:
                self._traveller.shift(wait + 1e-5)
            self._changed.notify_all()
