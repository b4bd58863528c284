"""Word's styles and automatic numbering. Tags and attributes here have lost their namespaces."""

import re
from xml.etree.ElementTree import Element

from connectors.reading.numerals import numeral

_HEADING = re.compile(r"heading ([1-9])")
_NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_OFF = frozenset({"0", "false", "off"})


def value(parent: Element | None, path: str, default: str = "") -> str:
    found = None if parent is None else parent.find(path)
    return default if found is None else found.get("val", default)


def is_on(setting: Element | None) -> bool:
    return setting is not None and setting.get("val") not in _OFF


class DocxStyles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in root.iter("style")}
        defaults = (
            key for key, style in self._styles.items() if style.get("default") and style.get("type") == "paragraph"
        )
        self._default = next(defaults, "")
        self._base = root.findall("docDefaults/rPrDefault")

    def name(self, paragraph: Element) -> str:
        return value(self._styles.get(value(paragraph, "pPr/pStyle")), "name").lower()

    def of_paragraph(self, paragraph: Element, path: str) -> Element | None:
        return _first([paragraph, *self._chain(value(paragraph, "pPr/pStyle", self._default))], f"pPr/{path}")

    def of_run(self, run: Element, paragraph: Element) -> dict[str, Element]:
        """Return a run's settings by tag, each from the nearest place that sets it."""
        inherited = self._chain(value(run, "rPr/rStyle")) + self._chain(value(paragraph, "pPr/pStyle", self._default))
        holders = reversed([run, *inherited, *self._base])
        settings: dict[str, Element] = {}
        for holder in holders:
            for group in holder.findall("rPr"):
                settings |= {setting.tag: setting for setting in group}
        return settings

    def of_table(self, table: Element) -> list[Element]:
        return self._chain(value(table, "tblPr/tblStyle"))

    def heading_level(self, paragraph: Element) -> int | None:
        name = self.name(paragraph)
        if named := _HEADING.fullmatch(name):
            return int(named[1])
        if name == "title":
            return 0
        outline = value(self.of_paragraph(paragraph, "outlineLvl"), ".", "9")
        return None if outline == "9" else int(outline) + 1

    def _chain(self, key: str) -> list[Element]:
        chain: list[Element] = []
        while (style := self._styles.get(key)) is not None and style not in chain:
            chain.append(style)
            key = value(style, "basedOn")
        return chain


def _first(holders: list[Element], path: str) -> Element | None:
    return next((found for holder in holders if (found := holder.find(path)) is not None), None)


class Numbering:
    """Counts numbered paragraphs as Word does, since a clause is cited by a number that the file does not hold."""

    def __init__(self, root: Element) -> None:
        self._lists = {instance.get("numId"): instance for instance in root.findall("num")}
        self._definitions = {definition.get("abstractNumId"): definition for definition in root.findall("abstractNum")}
        self._counts: dict[str, dict[int, int]] = {}
        self._started: set[tuple[str, int]] = set()

    def advance(self, list_id: str, depth: int) -> str | None:
        """Return the next item's label: empty for a bullet, and None if there is no such list."""
        if (instance := self._lists.get(list_id)) is None or not 0 <= depth <= 8:
            return None
        key = value(instance, "abstractNumId")

        def level(at: int) -> Element | None:
            holders = [*instance.findall("lvlOverride"), self._definitions.get(key, instance)]
            return _first(holders, f"lvl[@ilvl='{at}']")

        def start(at: int) -> int:
            return int(value(level(at), "start", "1"))

        counts = {at: count for at, count in self._counts.get(key, {}).items() if at <= depth}
        self._counts[key] = counts
        restart = value(instance, f"lvlOverride[@ilvl='{depth}']/startOverride")
        if restart and (list_id, depth) not in self._started:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts.get(depth, start(depth) - 1) + 1
        self._started.add((list_id, depth))

        is_all_decimal = (own := level(depth)) is not None and is_on(own.find("isLgl"))

        def shown(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            style = "" if is_all_decimal else value(level(at), "numFmt")
            return numeral(counts.get(at, start(at)), _NUMERALS.get(style, "1"))

        if value(level(depth), "numFmt", "none") in {"bullet", "none"}:
            return ""
        return re.sub(r"%([1-9])", shown, value(level(depth), "lvlText"))
