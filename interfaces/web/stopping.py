"""A server that is told to stop finishes its requests first, so it answers those that are only waiting."""

import signal
import socket
import threading

from orgs.jobs import notifications

_STOPS = {signal.SIGINT, signal.SIGTERM}


def dismiss_waiters_on_stop() -> None:
    """Call it on a web process's main thread.

    The server sets its own signal handlers later, and has no hook for this. A wakeup socket hears of every signal.
    """
    heard, told = socket.socketpair()
    told.setblocking(False)
    signal.set_wakeup_fd(told.detach(), warn_on_full_buffer=False)

    def listen() -> None:
        while _STOPS.isdisjoint(heard.recv(64)):
            pass
        notifications.wake_for_shutdown()

    threading.Thread(target=listen, name="stopping", daemon=True).start()
