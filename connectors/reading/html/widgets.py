"""The text of what a browser draws by itself: form fields and formulas."""

from lxml.html import HtmlElement

from connectors.reading.characters import tick_box

WIDGETS = frozenset({"input", "select", "math"})

_SILENT_INPUTS = frozenset({"hidden", "password", "submit", "reset", "button", "image", "file", "search"})
_FORMULAS = {
    "mfrac": "({})/({})",
    "msup": "{}^({})",
    "msub": "{}_({})",
    "msubsup": "{}_({})^({})",
    "mroot": "({})^(1/({}))",
}


def widget_text(element: HtmlElement) -> str:
    if element.tag == "math":
        return _formula(element)
    if element.tag == "select":  # With nothing chosen it is a menu.
        return " ".join(option.text_content() for option in element.iterfind(".//option[@selected]"))
    kind = element.get("type", "").lower()
    if kind in {"checkbox", "radio"}:
        return tick_box(element.get("checked") is not None)
    return "" if kind in _SILENT_INPUTS else str(element.get("value", ""))


def _formula(element: HtmlElement) -> str:
    """Write MathML on one line, so that a half does not come out as 12."""
    parts = [_formula(part) for part in element if not part.tag.startswith(("annotation", "mphantom"))]
    if (pattern := _FORMULAS.get(element.tag)) and pattern.count("{}") == len(parts):
        return pattern.format(*parts)
    text = " ".join(filter(None, [(element.text or "").strip(), *parts]))
    return f"√({text})" if element.tag == "msqrt" else text
