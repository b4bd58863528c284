"""Markdown into blocks, by way of HTML.

Much of what arrives as Markdown is prose or scraped text that never meant to be. So wherever CommonMark would drop or
join characters that may be content (2*3*4, <name>, > 5 mg, a third cell in a table of two), they are kept.
"""

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block, paragraph
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from connectors.reading.blocks import Block, Options
from connectors.reading.characters import without_colours
from connectors.reading.html import html_blocks
from connectors.reading.json_data import allowance_for, record_blocks
from connectors.reading.markdown.inline import render_inline
from connectors.reading.markdown.json_blocks import EDGE, EmbeddedJson, set_json_aside
from truthlock.core import latex

_DEEPEST = 40
_KNOWN_TAGS = frozenset(
    """a b blockquote caption center code dd del details div dl dt em font h1 h2 h3 h4 h5 h6 i ins kbd li mark ol p pre
    s script small span strike strong style sub summary sup table tbody td tfoot th thead tr u ul""".split()  # noqa: SIM905
)
_CLOSING_TAG = re.compile(r"</(\w{1,10})>")
_RAW_BLOCK = re.compile(r"<(!--|pre\b|script\b|style\b)", re.I)
_NOT_MARKUP = re.compile(
    r">=|> ?[$€£]?\d"  # Greater than.
    r"|[-+] [\d.,]{1,20}(?: ?[°%]|$)"  # A sign.
    r"|\d{4,9}[.)]|\d{1,3}[.)]$"  # A year, or a number that ends a sentence.
    r"|# of "
)
_FRONT_MATTER = re.compile(r"\A---\n((?:[\w-]+:.*\n)(?:[\w \t-].*\n){0,100}?)---\n")
_LINK_START = re.compile(r"!?\[(?:[^\[\]]|\[[^\[\]]{0,300}\]){0,500}\]\(")
_EDGE = re.compile(f"{EDGE}|&#(?:x0*{ord(EDGE):x}|0*{ord(EDGE)});?", re.I)
_ADDRESS = re.compile(r"[/#:]|\.[a-z]{2}|^$", re.I)


def read_blocks(data: bytes, options: Options) -> list[Block]:
    source = _FRONT_MATTER.sub(r"\1\n", without_colours(data.decode()).replace("\0", " ").replace("\xa0", " "))
    allowance = allowance_for(source)
    if records := record_blocks(source, allowance):  # Blank lines in it would cut it into paragraphs.
        return records
    source = _EDGE.sub("", source)
    tags = _KNOWN_TAGS & {name.lower() for name in _CLOSING_TAG.findall(source)}  # One never closed is a word.
    found = EmbeddedJson(allowance)
    tokens = _PARSER.parse(source, {"tags": tags, "json": found})
    return found.put_back(html_blocks(_render(tokens, source.split("\n"), tags), options.notices))


def _render(tokens: list[Token], lines: list[str], tags: frozenset[str]) -> str:
    parts = []
    row = ""
    cells = 0
    for token in tokens:
        if token.type == "inline":
            parts.append(render_inline(token.children or [], tags))
        elif token.type == "fence":
            is_language = token.content and " " not in token.info.strip()
            words = "" if is_language else token.info
            parts.append(f"<pre>{escape(words)}\n{escape(token.content)}</pre>")
        elif token.type == "html_block":
            parts.append(token.content)
        elif token.type == "list_item_open" and token.info:
            parts.append(f'<li data-marker="{token.info}{token.markup} ">')
        elif token.type == "tr_open" and token.map:
            row = lines[token.map[0]]
            cells = 0
            parts.append("<tr>")
        elif token.type == "tr_close":
            surplus = escapedSplit(row.strip().lstrip("> ").removeprefix("|"))[cells:]
            parts.extend([*(f"<td>{escape(cell)}</td>" for cell in surplus), "</tr>"])
        else:
            cells += token.type in {"td_open", "th_open"}
            tag = "ul" if token.tag == "ol" else token.tag  # Items keep the numbers that were typed.
            parts.append(f"</{tag}>" if token.nesting < 0 else f"<{tag}>")
    return f"<body>{''.join(parts)}"


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _literal_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read as a paragraph what only looks like markup, and what is nested deeper than the parser would follow."""
    is_literal = state.level >= _DEEPEST or bool(_NOT_MARKUP.match(_line(state, start)))
    return is_literal and paragraph(state, start, end, silent)


def _raw_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Pass through only the HTML whose end is certain. Other tags are read inline."""
    if not (opening := _RAW_BLOCK.match(_line(state, start))):
        return False
    if "last_comment_end" not in state.env:
        state.env["last_comment_end"] = state.src.rfind("-->")
    if opening[1] == "!--":
        is_closed = state.env["last_comment_end"] > state.bMarks[start]
    else:
        is_closed = opening[1].lower() in state.env["tags"]
    return is_closed and html_block(state, start, end, silent)


def _literal_bracket(state: StateInline, silent: bool) -> bool:
    """Pass over a bracket that opens no link. The parser would search the rest of the paragraph from each one."""
    if state.src[state.pos] not in "![" or _LINK_START.match(state.src, state.pos):
        return False
    if not silent:
        state.pending += state.src[state.pos]
    state.pos += 1
    return True


def _formula(state: StateInline, silent: bool) -> bool:
    """Take LaTeX whole, before its backslashes and underscores are taken for markup."""
    if not (found := latex.FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += latex.as_shown(found[0])
    state.pos = found.end()
    return True


class _Parser(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("commonmark", {"maxNesting": _DEEPEST + 10})
        self.enable(["table", "strikethrough"])
        # Indented text is prose far more often than code, and "[1]: text" is a note as often as a link.
        self.disable(["code", "reference", "text_join"])
        self.block.ruler.before("fence", "literal_line", _literal_line)
        self.inline.ruler.before("link", "literal_bracket", _literal_bracket)
        self.inline.ruler.before("escape", "formula", _formula)
        self.core.ruler.after("block", "json", set_json_aside)
        self.block.ruler.at("html_block", _raw_block, {"alt": ["paragraph", "blockquote"]})

    def validateLink(self, url: str) -> bool:  # noqa: N802
        """Leave rates[i](x) and [1](2019) as they are."""
        return bool(_ADDRESS.search(url))


_PARSER = _Parser()
