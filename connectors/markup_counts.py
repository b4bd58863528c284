"""What makes Markdown costly to read, counted without reading it."""

import re

_MARKS = "\n!#$%&*+-:<=>@[\\]^_`{}~"
"""The parser stops at each of these, and passes over all else at once."""

_GAP = re.compile(r"\n(?:[ \t]*\n)+")
_MARKER = r"(?:>|(?:[-+*]|\d{1,9}[.)]|#{1,6})(?!\S)|```|~~~|(?:[-=]++|[*_]{3,}+) *+$)"
_OPENING = re.compile(rf"^(?:[ \t]*+{_MARKER})++", re.MULTILINE)
_ONE_MARKER = re.compile(_MARKER)
_TAG = re.compile(r"<[A-Za-z]")
_COLUMN_SPAN = re.compile(r"colspan\W{1,9}(\d{1,9})")
_TABLE_RULE = re.compile(r"^[ \t>|:]*+-[-|: \t]*+$", re.MULTILINE)


def count_marks(text: str) -> int:
    """Count line breaks, and the characters that Markdown may give a meaning."""
    return sum(map(_with_plain_lines(text).count, _MARKS))


def count_blocks(text: str) -> int:
    """Count paragraphs, list items, headings, quotations, tags and table cells. It is quick if marks are few."""
    text = _with_plain_lines(text)
    tags = len(_TAG.findall(text))
    html_tables = text.lower().split("<table")[1:]
    html_cells = sum(map(_html_cells_in, html_tables))
    return max(tags, html_cells) + sum(map(_blocks_in, _GAP.split(text)))


def _blocks_in(lines: str) -> int:
    markers = sum(len(_ONE_MARKER.findall(opening)) for opening in _OPENING.findall(lines))
    return max(1, markers + _cells_in(lines))


def _cells_in(lines: str) -> int:
    """A short row is filled up with empty cells, and a long one keeps all of its own."""
    if "|" not in lines or not (rules := _TABLE_RULE.findall(lines)):
        return 0
    columns = max(rule.strip(" \t>|").count("|") + 1 for rule in rules)
    return sum(max(columns, line.count("|") - 1) for line in lines.split("\n"))


def _html_cells_in(table: str) -> int:
    rows = table.split("<tr")[1:]
    widths = (row.count("<td") + row.count("<th") + sum(map(int, _COLUMN_SPAN.findall(row))) for row in rows)
    return len(rows) * max(widths, default=0)


def _with_plain_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ").replace("\0", " ")
