"""Counting numbered items and headings, since a clause is cited by a number that the file does not hold."""

from xml.etree.ElementTree import Element

from connectors.reading.numerals import numeral

DEEPEST = 10


class ListCounter:
    def __init__(self, style: Element | None) -> None:
        levels = [] if style is None else style[:DEEPEST]
        self._levels = {int(level.get("level", "1")) - 1: level for level in levels}
        self._counts: dict[int, int] = {}

    def restart(self, depth: int) -> None:
        self._counts = {at: count for at, count in self._counts.items() if at < depth}

    def advance(self, depth: int, start: str | None = None) -> str:
        """Return the next item's label, which is empty for a bullet."""
        self.restart(depth + 1)
        self._counts[depth] = int(start) if start else self._counts.get(depth, self._start(depth) - 1) + 1
        level = self._levels.get(depth)
        if level is None or not level.get("num-format"):
            return ""
        first = max(0, depth + 1 - int(level.get("display-levels", "1")))
        number = ".".join(filter(None, map(self._numeral, range(first, depth + 1))))
        return level.get("num-prefix", "") + number + level.get("num-suffix", "")

    def _start(self, depth: int) -> int:
        return int(self._levels[depth].get("start-value", "1")) if depth in self._levels else 1

    def _numeral(self, depth: int) -> str:
        style = self._levels[depth].get("num-format", "") if depth in self._levels else ""
        return numeral(self._counts.get(depth, self._start(depth)), style) if style else ""
