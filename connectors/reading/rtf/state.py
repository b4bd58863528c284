"""The formatting in force at a place in an RTF document. It ends with the group that set it."""

from connectors.reading.rtf.header import RtfHeader
from connectors.reading.rtf.syntax import ControlWord
from connectors.reading.runs import RunRole
from connectors.reading.styled import Look
from connectors.reading.visibility import BLACK, Colour

State = dict[str, int]
"""The number of each control word that was given. One with no number has 1."""

_REMOVING = ("v", "strike", "striked", "deleted", "mvf")
_GROUNDS = ("highlight", "chcbpat", "cb", "cbpat")
_OF_TEXT = frozenset({*_REMOVING, "b", "f", "fs", "cf", "highlight", "chcbpat", "chshdng", "cb", "up", "dn", "script"})
_OF_PARAGRAPH = frozenset({"s", "outlinelevel", "intbl", "ls", "ilvl", "cbpat", "shading"})
_SCRIPTS = {"super": 1, "sub": -1, "nosupersub": 0}
_CLEAR_SHIFT = 3  # Half points. Converters move type by less than this for no reason.
_BODY_LEVEL = 9


def update(state: State, word: ControlWord) -> None:
    if word.name in {"plain", "pard"}:
        for name in state.keys() & (_OF_TEXT if word.name == "plain" else _OF_PARAGRAPH):
            del state[name]
    elif word.name in _SCRIPTS:
        state["script"] = 0 if word.number == 0 else _SCRIPTS[word.name]
    elif word.name in {"up", "dn"}:
        state[word.name] = 6 if word.number is None else word.number
    elif word.name in _OF_TEXT or word.name in _OF_PARAGRAPH or word.name == "uc":
        state[word.name] = 1 if word.number is None else word.number


def is_removed(state: State) -> bool:
    return any(map(state.get, _REMOVING))


def look(state: State, header: RtfHeader, behind: Colour | None) -> Look:
    shift = state.get("up", 0) - state.get("dn", 0)
    height = state.get("script") or (shift if abs(shift) >= _CLEAR_SHIFT else 0)
    grounds = (header.colour(state.get(name) or None) for name in _GROUNDS)
    is_patterned = state.get("shading") or state.get("chshdng")
    return Look(
        is_removed=is_removed(state),
        is_bold=bool(state.get("b")),
        role=RunRole.at_height(height),
        font=header.font(state.get("f", header.default_font)),
        points=(state.get("fs") or 24) / 2,
        # Type of no set colour turns white on dark shading, though not on a highlight.
        ink=header.colour(state.get("cf")) or (BLACK if state.get("highlight") else None),
        ground=None if is_patterned else next(filter(None, grounds), behind),
    )


def heading_level(state: State, header: RtfHeader) -> int | None:
    outline = state.get("outlinelevel", _BODY_LEVEL)
    return header.levels.get(state.get("s", 0), outline + 1 if outline < _BODY_LEVEL else None)
