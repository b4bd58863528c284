"""Reading a file that a user names. What goes wrong is reported with its name."""

from pathlib import Path

from connectors.reading.decoding import decode, unfenced
from truthlock.core.errors import InvalidInputError


def read_file(path: Path, most_bytes: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most_bytes)
    except OSError as error:
        raise InvalidInputError(f"{path}: {error.strerror}.") from None
    except ValueError:
        raise InvalidInputError(f"{str(path)!r} is not a file name.") from None


def read_text(path: Path) -> str:
    return text_of(str(path), read_file(path))


def text_of(name: str, data: bytes) -> str:
    try:
        return unfenced(decode(data).lstrip("\ufeff"))
    except InvalidInputError as error:
        raise InvalidInputError(f"{name}: {error.message}") from None
