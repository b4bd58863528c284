"""Why a document was refused."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum

from truthlock.core.errors import InvalidInputError


class Fault(StrEnum):
    UNSUPPORTED = "unsupported_format"
    ENCODING = "unknown_encoding"
    DAMAGED = "damaged_document"
    ENCRYPTED = "encrypted_document"
    TOO_LARGE = "document_too_large"
    SCANNED = "scanned_document"
    GARBLED = "garbled_text"
    NO_TEXT = "no_text"
    UNCALCULATED = "uncalculated_formulas"


class UnreadableFileError(InvalidInputError):
    """The message leaves the file unnamed, so that the caller can put its name in front."""

    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(message, code=fault.value)


def encrypted() -> UnreadableFileError:
    return UnreadableFileError(Fault.ENCRYPTED, "The file is encrypted; save a copy without the password.")


def damaged(kind: str) -> UnreadableFileError:
    return UnreadableFileError(Fault.DAMAGED, f"The {kind} file is damaged or cut short; save or export it again.")


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Wrap a call into a parser. On a damaged file, parsers raise errors of every type."""
    try:
        yield
    except (UnreadableFileError, MemoryError):
        raise
    except Exception as error:
        raise damaged(kind) from error
