"""JSON in the middle of Markdown, as a tool's result comes.

A stand-in takes its place while the text around it is read, so that markup which hides it still does.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from connectors.reading.allowance import Allowance
from connectors.reading.blocks import Block, ListItem, Paragraph, Row
from connectors.reading.json_data import record_blocks

EDGE = "\ufdd2"
"""Unicode sets it aside for a program's own use."""

_STAND_IN = re.compile(f"{EDGE}(\\d+){EDGE}")
_OPENING = re.compile(r'(?:\[\s*)?\{\s*"')
_PIECE = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|[\[\]{}]')
_LINE_END = re.compile(r"[ \t]*(?:</[\w:-]{1,40}>[ \t]*)?(?:\n|\Z)")
_LABEL_END = ("\n", ":", ">", "=", "→", ")", "]")
_RESULT = re.compile(
    r"(?:\b|_)(?:tool|function)(?:\b|_).{0,60}(?:result|output|response|return)|\breturned\W*$"
    r"|^\W*(?:(?:api|query|search) )?(?:results?|observation)\b[^.]{0,60}$",
    re.I,
)
_BARE_RESULT = re.compile(r"\W*(?:(?:api|tool) )?(?:response|output|data|context|tool)\W*", re.I)
_EXAMPLE = re.compile(r"example|sample|e\.g\.|config|setting|looks? like|such as|\breturns\b", re.I)
_LONGEST_LABEL = 120
_LABEL_TOKENS = 3  # A paragraph or a heading opens, holds its text, and closes.


class EmbeddedJson:
    """The JSON in one text."""

    def __init__(self, allowance: Allowance) -> None:
        self._allowance = allowance
        self._pieces: list[tuple[str, list[Block]]] = []
        """Each as it was typed, and as it reads."""

    def stand_in(self, text: str) -> str:
        """Return nothing if the text is not JSON."""
        if not (blocks := record_blocks(text, self._allowance)):
            return ""
        self._pieces.append((text, blocks))
        return f"{EDGE}{len(self._pieces) - 1}{EDGE}"

    def put_back(self, blocks: list[Block]) -> list[Block]:
        return [filled for block in blocks for filled in self._filled(block)] if self._pieces else blocks

    def _filled(self, block: Block) -> Iterator[Block]:
        if isinstance(block, Row):
            cells = tuple(map(self._as_typed, block.cells))
            header = tuple(map(self._as_typed, block.header))
            yield replace(block, cells=cells, header=header, caption=self._as_typed(block.caption))
        elif isinstance(block, Paragraph | ListItem):
            for at, piece in enumerate(_STAND_IN.split(block.text)):
                if at % 2:  # Splitting gives text and the numbers of stand-ins by turns.
                    _, blocks = self._pieces[int(piece)]
                    yield from blocks
                else:
                    yield replace(block, text=piece)
        else:
            yield replace(block, text=self._as_typed(block.text))

    def _as_typed(self, text: str) -> str:
        return _STAND_IN.sub(lambda match: self._pieces[int(match[1])][0], text)


def set_json_aside(state: StateCore) -> None:
    """Run after the blocks are found, and before a star or a backslash in the JSON is taken for markup."""
    found: EmbeddedJson = state.env["json"]
    tokens = state.tokens
    for at, token in enumerate(tokens):
        if token.type == "inline" and tokens[at - 1].type == "paragraph_open":
            token.content = "".join(_with_stand_ins(token.content, found))
        elif token.type == "fence" and _holds_result(tokens, at) and (stand_in := found.stand_in(token.content)):
            token.type = "html_block"
            token.content = f"<p>{stand_in}</p>"


def _holds_result(tokens: list[Token], at: int) -> bool:
    """A fenced block is data if it is the whole text or is labelled as a result. A manual's example stays code."""
    if at < _LABEL_TOKENS:
        return len(tokens) == 1
    label = tokens[at - 2].content.rpartition("\n")[2] if tokens[at - 2].type == "inline" else ""
    if len(label) > _LONGEST_LABEL or _EXAMPLE.search(label):
        return False
    return bool(_RESULT.search(label) or (at == _LABEL_TOKENS and _BARE_RESULT.fullmatch(label)))


def _with_stand_ins(text: str, found: EmbeddedJson) -> Iterator[str]:
    """JSON counts where it ends its line and follows at most a label. Within a sentence it is part of the sentence."""
    done = 0
    at = 0
    while (opening := _OPENING.search(text, at)) and (at := _end(text, opening.start())):
        start = opening.start()
        before = text[max(0, start - _LONGEST_LABEL) : start].rstrip(" \t")
        is_apart = not before or before.endswith(_LABEL_END) or _RESULT.search(before.rpartition("\n")[2])
        is_a_field = before.endswith('":')
        if is_apart and not is_a_field and _LINE_END.match(text, at) and (stand_in := found.stand_in(text[start:at])):
            yield text[done:start] + stand_in
            done = at
    yield text[done:]


def _end(text: str, start: int) -> int:
    """Return where the bracket at `start` is closed, or 0. What is inside broken JSON is never read on its own."""
    depth = 0
    for piece in _PIECE.finditer(text, start):
        depth += (piece[0] in {"[", "{"}) - (piece[0] in {"]", "}"})
        if not depth:
            return piece.end()
    return 0
