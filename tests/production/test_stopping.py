import signal
import subprocess
import sys

SERVER = """
import signal, django
django.setup()
from orgs.jobs import notifications
from interfaces.web.stopping import dismiss_waiters_on_stop

dismiss_waiters_on_stop()
signal.signal({stop}, lambda *details: None)  # As the server does, afterwards.
print(notifications.wait_for(lambda: signal.raise_signal({stop}) or "queued", lambda _: False, 3600, "topic"))
"""


def test_a_signal_to_stop_ends_a_wait_whoever_handles_it(monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "truthlock.settings")
    script = SERVER.format(stop=int(signal.SIGTERM))
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=60) == "queued\n"
