"""Finding a server's program, and running it for the length of a `with`."""

import atexit
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

INSTALLED = Path(os.environ.get("TRUTHLOCK_TEST_STACK") or Path(__file__).parents[2] / ".stack").absolute()
"""Each folder in it is a conda or Python environment."""

_PORTS = range(20_000, 30_000)
"""Below those that the system gives to whoever asks for any port."""


def program(name):
    path = shutil.which(name, path=os.pathsep.join(map(str, sorted(INSTALLED.glob("*/bin")))))
    if path is None:
        raise FileNotFoundError(f"{name} is not installed. Run `make servers`.")
    return path


def free_port():
    """Return a port that stays free while its server starts, or is down.

    This process holds the UDP port of the same number until it ends, which keeps other test processes off it.
    """
    for port in _PORTS:
        with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as claim, socket.socket() as probe:
            claim.bind(("127.0.0.1", port))
            probe.bind(("127.0.0.1", port))
            atexit.register(claim.dup().close)
            return port
    raise RuntimeError("No port is free.")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} seconds for {what}.")
        time.sleep(0.05)
    return result


class Process:
    """A server with a scratch folder. It can be stopped and started again on the same port, with its data."""

    stop_signal = signal.SIGTERM
    user = None

    def __init__(self, command=(), *, port=None, environ=None):
        """In `command`, {port} and {folder} are filled in."""
        self.port = port or free_port()
        self._command = command
        self._environ = environ or {}
        self.folder = Path(tempfile.mkdtemp(prefix="truthlock-server-"))
        self._process = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def pid(self):
        return self._process.pid

    @property
    def log(self):
        return (self.folder / "log").read_text(errors="replace")

    def is_ready(self):
        return is_listening(self.port)

    def start(self):
        command = [
            str(word).replace("{port}", str(self.port)).replace("{folder}", str(self.folder)) for word in self._command
        ]
        with (self.folder / "log").open("ab") as log:
            self._process = subprocess.Popen(
                command,
                env=os.environ | self._environ,
                cwd=self.folder,
                user=self.user,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        wait_until(lambda: self._process.poll() is not None or self.is_ready(), command[0])
        if self._process.poll() is not None:
            raise RuntimeError(f"{command[0]} did not start:\n{self.log[-2000:]}")

    def send(self, number):
        """Signal the server and its children."""
        with suppress(ProcessLookupError):
            os.killpg(self.pid, number)

    def stop(self):
        if self._process:
            self._process.send_signal(self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(10)
            self.kill()

    def kill(self):
        self.send(signal.SIGKILL)
        self._process.wait()
        self._process = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)
