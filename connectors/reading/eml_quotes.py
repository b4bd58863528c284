"""Leaving out the earlier messages that an email quotes. A reply may well correct them."""

import re
from dataclasses import replace

from connectors.reading import plain
from connectors.reading.blocks import Block, Options, Paragraph, Row, text_of
from connectors.reading.html import html_blocks
from connectors.reading.notices import NoticeKind

_RULE = re.compile(
    r"-{2,40} ?(?:original|forwarded|ursprüngliche|weitergeleitete|message d['’]origine|message transféré|mensaje)"
    r"[^-]{0,100}-{2,40}|begin forwarded message:",
    re.I,
)
_SENDER = re.compile(r"\*?(?:from|von|de|da|van|från|fra|od|от|发件人|差出人)\*? ?[:：]", re.I)
_OTHER_HEADER = re.compile(
    r"\*?(?:sent|date|to|subject|gesendet|datum|an|betreff|envoyé|objet|enviad[oa](?: el)?|asunto|para|inviato"
    r"|verzonden|skickat|sendt|wysłano|отправлено|发送时间|送信日時)\*? ?[:：]",
    re.I,
)
_WROTE = re.compile(r"\b(?:wrote|writes|schrieb|a écrit|escribió|ha scritto|schreef|escreveu|skrev)\b", re.I)
_OPENS_ATTRIBUTION = re.compile(r"(?:On|Am|Le|El|Il|Op|Em|Den) .{0,60}\d")
_BOUND = re.compile(r">=|> ?[$€£]?\d")
_LONGEST_ATTRIBUTION = 300
_HEADER_LINES = 4

_TAG = re.compile(r"<(/?)(blockquote|div)\b([^<>]*)>", re.I)
_QUOTING = re.compile(r"gmail_quote|yahoo_quoted|protonmail_quote|moz-forward-container")
_STAND_IN = "\ufdd2"  # Unicode sets it aside for a program's own use.


def own_text_blocks(text: str, options: Options) -> list[Block]:
    lines = [line.strip() for line in text.split("\n")]
    quoted = _marked_lines(lines)
    end = _history_start([_STAND_IN if at in quoted else line for at, line in enumerate(lines)])
    if quoted or end < len(lines):
        options.notices.add(NoticeKind.QUOTED)
    dropped = quoted | _attributions(lines, quoted)
    kept = ["" if at in dropped else line for at, line in enumerate(text.split("\n")[:end])]
    return plain.read_blocks("\n".join(kept).replace("\f", "\n").encode(), options)


def own_html_blocks(markup: str, options: Options) -> list[Block]:
    blocks = html_blocks(_without_quotes(markup), options.notices)
    places = [(at, line.strip()) for at, block in enumerate(blocks) for line in _lines(block)]
    lines = [line for _, line in places]
    quoted = {at for at, line in enumerate(lines) if _STAND_IN in line} | _marked_lines(lines)
    end = _history_start([_STAND_IN if at in quoted else line for at, line in enumerate(lines)])
    dropped = quoted | _attributions(lines, quoted) | set(range(end, len(lines)))
    if dropped:
        options.notices.add(NoticeKind.QUOTED)
    left: dict[int, list[str]] = {places[at][0]: [] for at in dropped}
    for at, (block, line) in enumerate(places):
        if block in left and at not in dropped:
            left[block].append(line)
    return [_with_lines(block, left[at]) if at in left else block for at, block in enumerate(blocks)]


def _lines(block: Block) -> list[str]:
    """A row counts as one line. Its first cell may start with "greater than", which marks no quote."""
    return [text_of(block).lstrip(">")] if isinstance(block, Row) else text_of(block).split("\n")


def _with_lines(block: Block, lines: list[str]) -> Block:
    return Paragraph("") if isinstance(block, Row) else replace(block, text="\n".join(lines))


def _without_quotes(markup: str) -> str:
    """Put a stand-in for each blockquote, and for each box in which a mail program wraps an earlier message."""
    kept: list[str] = []
    position = 0
    depth = 0
    name = ""
    for tag in _TAG.finditer(markup):
        is_closing = bool(tag[1])
        if depth and tag[2].lower() == name:
            depth += -1 if is_closing else 1
            position = tag.end()
        elif not depth and not is_closing and (tag[2].lower() == "blockquote" or _QUOTING.search(tag[3])):
            kept += [markup[position : tag.start()], f"<p>{_STAND_IN}</p>"]
            depth = 1
            name = tag[2].lower()
    return "".join(kept) + ("" if depth else markup[position:])


def _marked_lines(lines: list[str]) -> set[int]:
    """Find the lines that start with ">". A lone "> 50 mg" is a bound, unless the line above says who wrote it."""
    marked = {at for at, line in enumerate(lines) if line.startswith(">")}
    if any(not _BOUND.match(lines[at]) for at in marked) or any(map(_is_attribution, lines)):
        return marked
    return set()


def _is_attribution(line: str) -> bool:
    return len(line) < _LONGEST_ATTRIBUTION and line.endswith(":") and bool(_WROTE.search(line))


def _attributions(lines: list[str], quoted: set[int]) -> set[int]:
    """Find each "On Monday, Ann wrote:" over a quote. Without its quote it would introduce the sender's answer."""
    filled = [at for at, line in enumerate(lines) if line]
    found = set()
    for index, at in enumerate(filled[:-1]):
        if filled[index + 1] in quoted and _is_attribution(lines[at]):
            found.add(at)
            if at and _OPENS_ATTRIBUTION.match(lines[at - 1]) and not _OPENS_ATTRIBUTION.match(lines[at]):
                found.add(at - 1)  # It was wrapped.
    return found


def _history_start(lines: list[str]) -> int:
    """Find where earlier messages start that have no mark on each line, and so run to the end."""
    filled = [(at, line) for at, line in enumerate(lines) if line]
    for index, (at, line) in enumerate(filled):
        following = [text for _, text in filled[index + 1 : index + _HEADER_LINES]]
        if _RULE.fullmatch(line) or (_SENDER.match(line) and _are_headers(line, following)):
            return at
        if _is_attribution(line) and following and following[0] != _STAND_IN:
            if _OPENS_ATTRIBUTION.match(line):
                return at
            if at and _OPENS_ATTRIBUTION.match(lines[at - 1]):
                return at - 1
    return len(lines)


def _are_headers(sender: str, following: list[str]) -> bool:
    """A journey has a "From:" and a "To:" as well, so it takes an address or a third line."""
    needed = 1 if "@" in sender else 2
    return sum(bool(_OTHER_HEADER.match(line)) for line in following) >= needed
