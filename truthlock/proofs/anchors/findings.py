"""What the check of an anchor finds. A proof that is wrong is not a finding: it raises a ProofError."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto
from importlib.util import find_spec

from truthlock.proofs.errors import ProofError, UnreadableError


class AnchorOutcome(StrEnum):
    CONFIRMED = auto()
    UNCHECKED = auto()
    """Nothing that the user trusts can vouch for the proof."""
    PENDING = auto()
    OFF = auto()


@dataclass(frozen=True)
class AnchorFinding:
    outcome: AnchorOutcome
    detail: str = ""
    time: datetime | None = None
    """When the proof says that the message existed. It is worth nothing unless the outcome is CONFIRMED."""

    @property
    def confirmed(self) -> bool:
        return self.outcome == AnchorOutcome.CONFIRMED

    def __str__(self) -> str:
        when = f" at {self.time:%Y-%m-%d %H:%M:%S} UTC" if self.confirmed and self.time else ""
        outcome = "NOT CHECKED" if self.outcome == AnchorOutcome.UNCHECKED else self.outcome
        return f"{outcome}{when}" + (f" ({self.detail})" if self.detail else "")


UNKNOWN_LOG = AnchorFinding(AnchorOutcome.UNCHECKED, "no trust root was given for its Rekor log")


class MissingLibraryError(ProofError):
    """The proof may be good or bad. It could not be looked at."""

    exit_code = 1


def has_library(module: str) -> bool:
    return find_spec(module) is not None


def require_library(module: str, extra: str) -> None:
    if not has_library(module):
        raise MissingLibraryError(f"This anchor needs {module}. Run: pip install 'truthlock-server[{extra}]'")


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Turn whatever a parser makes of a stranger's bytes into one error."""
    try:
        yield
    except ProofError:
        raise
    except Exception as error:
        raise UnreadableError(f"{what} cannot be read.") from error
