"""Running Python in bubblewrap: no network, none of the server's files or variables, and capped time and memory."""

import os
import platform
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from grading.checks import seccomp
from truthlock.core.errors import UnavailableError

SECONDS = 10
MEMORY_BYTES = 512 << 20
OUTPUT_BYTES = 1 << 20

_SCRATCH_BYTES = 16 << 20
_HINDERED = 125
"""The exit code when the sandbox, rather than the snippet, may be to blame."""
_STARTED = b"started\n"

# With no capability, nothing in the sandbox can raise a hard limit again.
_LAUNCHER = f"""
import os, resource, sys, traceback
for name, most in dict(AS={MEMORY_BYTES}, FSIZE={OUTPUT_BYTES}, NOFILE=64, CORE=0).items():
    resource.setrlimit(getattr(resource, "RLIMIT_" + name), (most, most))
source = sys.stdin.buffer.read()
os.write(2, {_STARTED!r})
main = sys.modules["__main__"] = type(sys)("__main__")
__import__("site").setquit()
try:
    exec(compile(source, "snippet", "exec"), vars(main))
except Exception as error:
    lacking = ("new thread", "No time zone found", "unsupported locale")
    hindered = any(
        isinstance(link, (ImportError, MemoryError, OSError, EOFError)) or any(sign in str(link) for sign in lacking)
        for link in (error, error.__cause__)
    )
    sys.stderr.writelines(traceback.format_exception_only(error))
    sys.exit({_HINDERED} if hindered else 1)
"""

_slots = threading.BoundedSemaphore(2)


@dataclass(frozen=True)
class SandboxResult:
    exit_code: int
    output: str
    last_error: str
    """The last line on standard error."""


def run_python(source: str, private: Path) -> SandboxResult:
    """Raise UnavailableError unless the snippet ran to an end of its own. `private` is hidden wherever it lies."""
    bubblewrap = shutil.which("bwrap")
    refusals = seccomp.program(platform.machine())
    if not bubblewrap or not refusals:
        raise UnavailableError("There is no sandbox: it needs bubblewrap, on Linux for x86-64 or ARM64.")
    if not _slots.acquire(timeout=SECONDS):
        raise UnavailableError("Every sandbox is busy. Try again soon.")
    with ExitStack() as stack:
        stack.callback(_slots.release)
        given, rules, output, errors = (stack.enter_context(TemporaryFile()) for _ in range(4))
        for file, data in ((given, source.encode()), (rules, refusals)):
            file.write(data)
            file.seek(0)
        command = [bubblewrap, "--seccomp", str(rules.fileno()), *_arguments(private.resolve())]
        try:
            ended = subprocess.run(
                command, stdin=given, stdout=output, stderr=errors, pass_fds=[rules.fileno()], env={}, timeout=SECONDS
            )
        except subprocess.TimeoutExpired:
            raise UnavailableError(f"The snippet did not end within {SECONDS} seconds.") from None
        except OSError as error:
            raise UnavailableError(f"There is no sandbox: bubblewrap did not start. {error.strerror}.") from None
        return _outcome(ended.returncode, _contents(output), _contents(errors))


def _arguments(private: Path) -> list[str]:
    """Only the interpreter and the libraries are shown. There is no /proc, /dev or /etc."""
    python = Path(os.path.realpath(sys.executable))
    libraries = [Path(prefix, name) for prefix in ("/", "/usr", sys.base_prefix) for name in ("lib", "lib64")]
    shown = [library for library in dict.fromkeys(libraries) if library.is_dir()]
    holders = [folder for folder in shown if private.is_relative_to(folder.resolve()) and private.exists()]
    masked = [folder / private.relative_to(folder.resolve()) for folder in holders]
    return [
        *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL", "--uid", "65534"),
        *("--die-with-parent", "--new-session", "--hostname", "sandbox"),
        *("--setenv", "PYTHONHOME", sys.base_prefix, "--setenv", "PYTHONHASHSEED", "0"),
        *("--size", str(_SCRATCH_BYTES), "--tmpfs", "/tmp", "--chdir", "/tmp"),
        *(part for path in (*shown, python) for part in ("--ro-bind", str(path), str(path))),
        *(part for path in masked for part in ("--tmpfs", str(path), "--remount-ro", str(path))),
        *("--remount-ro", "/", "--", str(python), "-S", "-B", "-X", "utf8", "-c", _LAUNCHER),
    ]


def _contents(file: IO[bytes]) -> bytes:
    file.seek(0)
    return file.read(OUTPUT_BYTES)


def _outcome(exit_code: int, output: bytes, errors: bytes) -> SandboxResult:
    last_error = errors.partition(_STARTED)[2].decode(errors="replace").strip().rpartition("\n")[2][:300]
    if _STARTED not in errors:
        cause = errors.decode(errors="replace").strip().partition("\n")[0][:300]
        raise UnavailableError(f"There is no sandbox: bubblewrap could not make one. {cause}")
    if len(output) >= OUTPUT_BYTES:
        raise UnavailableError(f"The snippet printed more than {OUTPUT_BYTES:,} bytes.")
    if exit_code == _HINDERED or not 0 <= exit_code < 128:
        raise UnavailableError(f"The snippet needs something that the sandbox does not give. {last_error}".strip())
    return SandboxResult(exit_code, output.decode(errors="replace"), last_error)
