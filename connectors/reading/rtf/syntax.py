"""RTF's braces, control words and escapes, into a tree."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from connectors.reading.errors import Fault, UnreadableFileError, damaged
from connectors.reading.office import MAX_NODES

_TOKEN = re.compile(
    rb"(?P<brace>[{}])|\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?"
    rb"|\\'(?P<byte>[0-9a-fA-F]{2})|\\(?P<sign>[^'])|(?P<text>[^\\{}]+)"
)


class ControlWord(NamedTuple):
    name: str
    number: int | None = None


class RtfGroup(list["ControlWord | bytes | RtfGroup"]):
    """Text in it is still in the code page of its font."""

    @property
    def name(self) -> str:
        """Its first control word, which may say what it holds."""
        first = next((child for child in self[:2] if child != ControlWord("*")), None)
        return first.name if isinstance(first, ControlWord) else ""

    @property
    def is_optional(self) -> bool:
        """Whether a reader that does not know it is to pass over it."""
        return self[:1] == [ControlWord("*")]

    @property
    def words(self) -> dict[str, int | None]:
        return {child.name: child.number for child in self if isinstance(child, ControlWord)}

    @property
    def groups(self) -> list["RtfGroup"]:
        return [child for child in self if isinstance(child, RtfGroup)]

    def text(self) -> bytes:
        return b"".join(
            child.text() if isinstance(child, RtfGroup) else child
            for child in self
            if not isinstance(child, ControlWord)
        )

    def find(self, name: str) -> Iterator["RtfGroup"]:
        """Yield the outermost groups of this name."""
        for group in self.groups:
            yield from [group] if group.name == name else group.find(name)


def parse(data: bytes) -> RtfGroup:
    stack = [RtfGroup()]
    at = data.index(b"{") + 1
    for _ in range(MAX_NODES):
        if not (token := _TOKEN.match(data, at)):
            raise damaged("RTF")
        at = token.end()
        if token["brace"] == b"{":
            stack[-1].append(group := RtfGroup())
            stack.append(group)
        elif token["brace"] and len(stack) > 1:
            stack.pop()
        elif token["brace"]:
            if re.search(rb"\w", data[at:]):  # One brace too many would end the document early.
                raise damaged("RTF")
            return stack[0]
        elif token["word"] == b"bin":
            at += max(int(token["number"] or 0), 0)
        elif child := _word_or_text(token):
            stack[-1].append(child)
    raise UnreadableFileError(Fault.TOO_LARGE, f"The file has more than {MAX_NODES:,} RTF codes; split it up.")


def _word_or_text(token: re.Match[bytes]) -> ControlWord | bytes:
    if token["word"]:
        return ControlWord(token["word"].decode(), int(token["number"]) if token["number"] else None)
    if token["byte"]:
        return bytes.fromhex(token["byte"].decode())
    if token["text"]:
        return token["text"].translate(None, b"\r\n")
    if token["sign"] in b"\\{}":
        return token["sign"]
    return ControlWord("par" if token["sign"] in b"\r\n" else token["sign"].decode("latin-1"))
