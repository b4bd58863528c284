"""What an RTF field shows, where the file does not hold that as text."""

import re

from connectors.reading.characters import tick_box
from connectors.reading.rtf.syntax import RtfGroup
from connectors.reading.symbol_fonts import as_shown, is_symbol_font

_SYMBOL = re.compile(r'\s*SYMBOL\s+(0x[0-9a-f]{1,4}|\d{1,5})(?:.{0,40}?\\f\s*"([^"]*)")?', re.I)
_UNSET = 25  # A form field's result, where its default holds.


def computed_text(field: RtfGroup) -> str | None:
    """Return None for a field whose saved result is to be read."""
    code = b"".join(group.text() for group in field.groups if group.name == "fldinst").decode("latin-1")
    if symbol := _SYMBOL.match(code):
        char = chr(int(symbol[1], 16 if "x" in symbol[1].lower() else 10))
        font = symbol[2] or ""
        return as_shown(char, font) if is_symbol_font(font) else char
    if code.split()[:1] == ["TOC"]:
        return ""
    if not code.lstrip().startswith(("FORMCHECKBOX", "FORMDROPDOWN")):
        return None
    form = next(field.find("formfield"), RtfGroup())
    words = form.words | {name: number for group in form.groups for name, number in group.words.items()}
    chosen = (words.get("ffdefres") if words.get("ffres", _UNSET) == _UNSET else words["ffres"]) or 0
    if "FORMCHECKBOX" in code:
        return f"{tick_box(bool(chosen))} "
    entries = [entry.text().decode("cp1252", "replace") for entry in form.find("ffl")]
    return entries[chosen] if 0 <= chosen < len(entries) else None
