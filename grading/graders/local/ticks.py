"""Tick boxes and ticks in words. The model does not know the signs, and takes an empty box for a chosen one."""

import re

_CELL = re.compile(r"(?<=: )[☐☒☑✓✔✅✗✘❌](?=;|$)")
_BOX = re.compile("[☐☒☑]")
_BOX_AND_LABEL = re.compile(r"([☐☒☑]) ?([^☐☒☑;]*)")
_ENDS_IN_BOX = re.compile(r"[☐☒☑] ?(?:[.;]|$)")


def in_words(text: str) -> str:
    text = _CELL.sub(lambda sign: "no" if sign[0] in "☐✗✘❌" else "yes", text)
    if _ENDS_IN_BOX.search(text):  # Each box follows its label, as in "Yes ☒ No ☐".
        return _BOX.sub(lambda box: f"{_state(box[0])}.", text)
    return _BOX_AND_LABEL.sub(lambda box: f"{box[2].rstrip('. ')} {_state(box[1])}. ", text).strip()


def _state(box: str) -> str:
    return "is not selected" if box == "☐" else "is selected"
