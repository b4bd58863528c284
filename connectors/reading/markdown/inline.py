"""The text of one Markdown paragraph, heading or cell, as HTML."""

import re
from html import escape

from markdown_it.token import Token

from connectors.reading.wrapping import joints

_TAG = re.compile(r"</?(\w+)")
_EMPTY_TAGS = frozenset({"br", "img"})
_RAW_TAGS = frozenset({"script", "style"})  # Within a sentence, these are being talked about.
_DUNDER = re.compile(r"[a-z_]+")


def render_inline(tokens: list[Token], tags: frozenset[str]) -> str:
    """Render the tokens. `tags` are the HTML tags that count as markup in this document."""
    tokens = [token for token in tokens if token.type != "text" or token.content]
    literal = _literal_emphasis(tokens)
    breaks = iter(joints(_lines(tokens)))
    parts = []
    for index, token in enumerate(tokens):
        if token.type == "softbreak":
            parts.append(next(breaks).replace("\n", "<br>"))
        elif index in literal:
            parts.append(token.markup)
        else:
            parts.append(_render(token, tags))
    return "".join(parts)


def _render(token: Token, tags: frozenset[str]) -> str:
    match token.type:
        case "hardbreak":
            return "<br>"
        case "code_inline":
            return f"<code>{escape(token.content)}</code>"
        case "image":
            return f" {escape(token.content)} "
        case "html_inline":
            return token.content if _is_markup(token.content, tags) else escape(token.content)
        case "text_special" if token.markup == "\\\\":
            return token.markup  # The start of a network path.
        case "s_open" | "link_open" | "strong_open":
            return f"<{token.tag}>"
        case "s_close" | "link_close" | "strong_close":
            return f"</{token.tag}>"
    return escape(token.content)


def _is_markup(html: str, tags: frozenset[str]) -> bool:
    if not (tag := _TAG.match(html)):
        return html.startswith("<!--")
    name = tag[1].lower()
    return name in _EMPTY_TAGS or (name in tags and name not in _RAW_TAGS)


def _lines(tokens: list[Token]) -> list[str]:
    lines: list[list[str]] = [[]]
    for token in tokens:
        if token.type == "softbreak":
            lines.append([])
        else:
            lines[-1].append(token.content)
    return ["".join(line) for line in lines]


def _literal_emphasis(tokens: list[Token]) -> set[int]:
    """Return the places of the marks that are no emphasis, as in 2*3*4, COUNT(*) and __init__."""

    def text(index: int) -> str:
        return tokens[index].content if 0 <= index < len(tokens) else ""

    literal = set()
    opened = []
    for index, token in enumerate(tokens):
        if token.type in {"em_open", "strong_open"}:
            opened.append(index)
        elif token.type in {"em_close", "strong_close"} and opened:
            start = opened.pop()
            before = text(start - 1)[-1:]
            first = text(start + 1)[:1]
            last = text(index - 1)[-1:]
            after = text(index + 1)[:1]
            joins_digits = (before.isdigit() and first.isdigit()) or (last.isdigit() and after.isdigit())
            is_operator = token.markup == "*" and (before.isalnum() or after.isalnum() or first in {")", ".", "/", ","})
            is_name = token.markup == "__" and index == start + 2 and _DUNDER.fullmatch(text(start + 1))
            if joins_digits or is_operator or is_name:
                literal |= {start, index}
    return literal
