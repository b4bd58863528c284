"""Abstracts come as plain text, JATS, MathML or HTML. The reader gets HTML, in which 10⁶ does not turn into 106."""

import re
from html import escape
from typing import Any

import lxml.html

from connectors.outside.documents import printable_line

_KEPT = {"p": "p", "sec": "div", "list-item": "p", "li": "p", "sup": "sup", "sub": "sub", "title": "h4", "h4": "h4"}
_FORMS = {
    "msup": "{}<sup>{}</sup>",
    "msub": "{}<sub>{}</sub>",
    "msubsup": "{}<sub>{}</sub><sup>{}</sup>",
    "mfrac": "({})/({})",
    "mroot": "({})^(1/{})",
}
_LAYOUTS = ("math", "mrow", "mstyle", "mmultiscripts", "munder", "mover", "munderover", "mfenced", "msqrt")


def as_html(text: str | None) -> str:
    return inner_html(_parsed(text)) if text and _has_markup(text) else escape(printable_line(text or ""))


def as_line(text: str | None) -> str:
    return printable_line(_parsed(text).text_content() if text and _has_markup(text) else text or "")


def inner_html(element: Any) -> str:
    children = "".join(_outer_html(child) + escape(child.tail or "") for child in element)
    return escape(element.text or "") + children


def _outer_html(element: Any) -> str:
    if not isinstance(element.tag, str):  # A comment, or an entity that was not loaded.
        return " "
    name = re.split(r"[}:]", element.tag)[-1]
    if name in _KEPT:
        return f"<{_KEPT[name]}>{inner_html(element)}</{_KEPT[name]}>"
    if name in _LAYOUTS or name in _FORMS:
        parts = [_outer_html(child).strip() for child in element]
        if name in _FORMS and len(parts) == _FORMS[name].count("{}"):
            return _FORMS[name].format(*parts)
        return f"√({' '.join(parts)})" if name == "msqrt" else " ".join(parts)
    return "" if name.startswith("annotation") else inner_html(element) or " "


def _has_markup(text: str) -> bool:
    return bool(re.search(r"</[A-Za-z][\w:-]*>", text))


def _parsed(text: str) -> Any:
    return lxml.html.fragment_fromstring(printable_line(text), create_parent="div")
