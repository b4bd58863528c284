"""Text in pieces of different type, as word processors and PDFs hold it, into plain text."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from itertools import groupby

from connectors.reading.characters import code_span, subscript, superscript

_MONOSPACE = re.compile(r"mono(?!type)|courier|consol|menlo|monaco|typewriter|cmtt|sftt|sourcecode|nimbusmon", re.I)


class RunRole(Enum):
    PLAIN = auto()
    CODE = auto()
    RAISED = auto()
    LOWERED = auto()

    @classmethod
    def at_height(cls, height: float) -> "RunRole":
        """Return the role of text that is moved this far up from its line."""
        if height > 0:
            return cls.RAISED
        return cls.LOWERED if height < 0 else cls.PLAIN


SCRIPT_ROLES = {"superscript": RunRole.RAISED, "subscript": RunRole.LOWERED}
"""By the names that Office files use."""


def is_monospace(font: str) -> bool:
    return bool(_MONOSPACE.search(font))


def join_runs(runs: Iterable[tuple[str, RunRole]]) -> str:
    parts = [""]
    for role, group in groupby((run for run in runs if run[0]), key=lambda run: run[1]):
        text = "".join(piece for piece, _ in group)
        match role:
            case RunRole.CODE:
                text = code_span(text)
            case RunRole.RAISED:
                text = superscript(text)
            case RunRole.LOWERED:
                text = subscript(text, parts[-1])
        parts.append(text)
    return "".join(parts)
