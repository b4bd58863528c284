"""Which elements of a page its reader never sees, sees struck out, or sees raised, and what styles each."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import count
from typing import NamedTuple

from lxml.html import HtmlElement

from connectors.reading.allowance import Allowance
from connectors.reading.html.rules import rules_in
from connectors.reading.html.selectors import CssSelector, names_of

UNSURE = "?"
"""The value of a property that a rule may or may not set."""

_NEVER_EVIDENCE = frozenset(
    "head script style template noscript nav iframe svg canvas audio video datalist del s strike".split()  # noqa: SIM905
)
_BOILERPLATE_ROLES = frozenset({"navigation", "search", "menu", "menubar", "banner", "contentinfo"})
_HIDING_CLASSES = frozenset({"hidden", "d-none", "sr-only", "visually-hidden", "headerlink", "mw-editsection"})
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:(?:sm|md|lg|xl):(?:block|flex|grid|inline|table)|d-(?:sm|md|lg|xl)-(?!none))")
_HIDING = re.compile(
    r"(?:^|;)(?:display:none|visibility:(?:hidden|collapse)"
    r"|opacity:0(?:\.0+)?%?(?:;|!|$)"
    r"|(?:left|top|text-indent):-\d{4}|text-decoration(?:-line)?:[^;]{0,60}line-through)"
)
_CAN_HIDE = frozenset({"display", "visibility", "opacity", "left", "top", "text-indent", "text-decoration"})
_RULES_PER_BYTE = 20
"""How many rules and ancestors may be tried for each character of the page."""
_RAISING = re.compile(r"vertical-align\s*:\s*super", re.I)
_SIMPLE_SELECTOR = re.compile(r"[a-z0-9]*(?:[.#][\w-]+)?", re.I)
_QUALIFIER = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_FONT_SIZE = re.compile(r"(?<![\w./])(?:0|[\d.]{1,20}(?:[a-z]{2,3}|%))(?![\w.])")
_ATTRIBUTES = {"bgcolor": "background-color", "background": "background-image"}
_BARE_HEX = re.compile(r"[0-9a-f]{6}")
_LOOKS = frozenset(
    """color background-color background-image font-size opacity position margin-top box-shadow text-shadow filter
    mix-blend-mode -webkit-text-stroke -webkit-text-fill-color background-clip -webkit-background-clip display
    visibility""".split()  # noqa: SIM905
)
"""The properties that bear on whether text can be made out."""
_BY_ATTRIBUTE, _BY_RULE, _MAYBE, _INLINE, _IMPORTANT = range(5)

_Declared = dict[str, tuple[tuple[int, ...], str]]
"""By property: how strongly it is set, and to what."""


class _VisibilityRule(NamedTuple):
    """What a rule says of one property that can hide text or strike it out."""

    selector: CssSelector
    name: str
    hides: bool
    strength: tuple[int, ...]


class HtmlStyles:
    """Knows inline styles, and the page's own rules that select by tags, classes and ids."""

    def __init__(self, root: HtmlElement, size: int) -> None:
        self._root = root
        self._visibility_rules: dict[str, list[_VisibilityRule]] = defaultdict(list)
        """By one name of their subject."""
        self._allowance = Allowance(size, _RULES_PER_BYTE)
        self._raising: set[str] = set()
        self._rules: dict[str, _Declared] = defaultdict(dict)
        self._order = count()
        self.has_unread_rules = any(map(_brings_rules, root.iter("link", "script", "style")))
        self.has_scripts = next(root.iter("script"), None) is not None
        for sheet in root.iter("style"):
            if sheet.get("media") != "print" and next(sheet.iterancestors("noscript"), None) is None:
                self._read(sheet.text or "")
        hiding = {rule.name for rules in self._visibility_rules.values() for rule in rules if rule.hides}
        for rules in self._visibility_rules.values():  # A property that never hides anything need not be followed.
            rules[:] = [rule for rule in rules if rule.name in hiding]

    def hides(self, element: HtmlElement) -> bool:
        return self.is_boilerplate(element) or self.conceals(element)

    def is_boilerplate(self, element: HtmlElement) -> bool:
        tag = element.tag
        if not isinstance(tag, str) or tag in _NEVER_EVIDENCE:
            return True
        return tag not in {"html", "body"} and element.get("role") in _BOILERPLATE_ROLES

    def conceals(self, element: HtmlElement) -> bool:
        if element.tag in {"html", "body"}:  # Pages hide themselves until a script has run.
            return False
        if self._visibility_rules and self._is_hidden_by_rule(element):
            return True
        if not element.attrib:
            return False
        classes = element.get("class", "").split()
        return (
            element.get("hidden") not in {None, "until-found"}
            or _is_hiding(element.get("style", ""))
            or (not _HIDING_CLASSES.isdisjoint(classes) and not _SHOWN_WHEN_WIDE.search(element.get("class")))
        )

    def _is_hidden_by_rule(self, element: HtmlElement) -> bool:
        rules = [rule for name in names_of(element) for rule in self._visibility_rules.get(name, ())]
        self._allowance.spend(len(rules))
        if not any(rule.hides for rule in rules):
            return False
        lineage = list(map(names_of, (element, *element.iterancestors())))
        self._allowance.spend(len(rules) * len(lineage))
        matching = sorted((rule for rule in rules if rule.selector.matches(lineage)), key=lambda rule: rule.strength)
        hides_by_property = {rule.name: rule.hides for rule in matching}  # The strongest rule comes last, and wins.
        return any(hides_by_property.values())

    def _add_visibility_rules(self, selectors: str, declarations: str) -> None:
        named = {}
        for declaration in declarations.lower().split(";"):
            name = declaration.partition(":")[0].strip().removesuffix("-line")
            named[name] = declaration
        said = [(name, _is_hiding(named[name]), "!" in named[name]) for name in _CAN_HIDE & named.keys()]
        order = next(self._order)
        for selector in filter(None, map(CssSelector.parse, selectors.split(",") if said else ())):
            if self._present.issuperset(selector.names):
                self._visibility_rules[min(selector.subject)] += [
                    _VisibilityRule(selector, name, hides, (is_important, *selector.weight, order))
                    for name, hides, is_important in said
                ]

    @cached_property
    def _present(self) -> set[str]:
        """Most of a large style sheet's rules are for other pages."""
        return {name for element in self._root.iter() for name in names_of(element)}

    def raises(self, element: HtmlElement) -> bool:
        return (
            element.tag == "sup" or bool(_RAISING.search(element.get("style", ""))) or _matches(element, self._raising)
        )

    def declared(self, element: HtmlElement) -> dict[str, str]:
        """Return what is set on the element itself, of the properties that bear on how its text looks."""
        if not self._rules and not element.attrib:
            return {}
        found: _Declared = {}
        for name, value in _presentation(element):
            _set(found, name, (_BY_ATTRIBUTE,), value)
        names = _names(element)
        if names and self.has_unread_rules:
            for name in ("color", "background-color", "font-size"):
                _set(found, name, (_BY_ATTRIBUTE, 1), UNSURE)
        for selector in ("*", element.tag, *names, *(element.tag + name for name in names)):
            for name, (strength, value) in self._rules.get(selector, {}).items():
                _set(found, name, strength, value)
        for name, value, is_important in _declarations(element.get("style", "")):
            _set(found, name, (_IMPORTANT + 1 if is_important else _INLINE,), value)
        return {name: value for name, (_, value) in found.items()}

    def _add_rule(self, selectors: str, declarations: str, *, is_conditional: bool) -> None:
        """Of a rule that is not simple, only what it might apply to is known. That is enough to keep such text."""
        looks = {name: (value, is_important) for name, value, is_important in _declarations(declarations)}
        order = next(self._order)
        for selector in map(str.strip, _QUALIFIER.sub(":", selectors).split(",")):
            if not selector or selector.startswith(("@", "::")):
                continue
            is_sure = not is_conditional and (selector == "*" or bool(_SIMPLE_SELECTOR.fullmatch(selector)))
            weight = ("#" in selector, "." in selector, selector[0].isalpha(), order)
            usual_rank = _BY_RULE if is_sure else _MAYBE
            for name, (value, is_important) in looks.items():
                rank = _IMPORTANT if is_important else usual_rank
                _set(self._rules[_subject(selector)], name, (rank, *weight), value if is_sure else UNSURE)

    def _read(self, css: str) -> None:
        for selectors, declarations, is_conditional in rules_in(css):
            self._allowance.spend(len(selectors))
            self._add_rule(selectors, declarations, is_conditional=is_conditional)
            if is_conditional:
                continue
            self._add_visibility_rules(selectors, declarations)
            if _RAISING.search(declarations):
                self._raising |= set(filter(_SIMPLE_SELECTOR.fullmatch, map(str.strip, selectors.split(","))))


def _names(element: HtmlElement) -> list[str]:
    classes = [f".{name}" for name in element.get("class", "").split()]
    return [*classes, f"#{element.get('id')}"] if element.get("id") else classes


def _matches(element: HtmlElement, selectors: set[str]) -> bool:
    return any(name in selectors or element.tag + name in selectors for name in _names(element))


def _brings_rules(element: HtmlElement) -> bool:
    if element.tag == "style":
        return any(sign in (element.text or "") for sign in ("@import", "color-scheme"))
    return "stylesheet" in element.get("rel", "").lower() or bool(element.get("src"))


def _subject(selector: str) -> str:
    """Return a simple selector that holds for all that this one holds for."""
    last = re.split(r"[\s>+~]", selector.replace(":root", "html"))[-1]
    simple = _SIMPLE_SELECTOR.match(last)
    name = simple[0] if simple else ""
    return (name.lower() if name.isalnum() else name) or "*"


def _set(found: _Declared, name: str, strength: tuple[int, ...], value: str) -> None:
    if name not in found or strength >= found[name][0]:
        found[name] = strength, value


def _presentation(element: HtmlElement) -> Iterator[tuple[str, str]]:
    """Yield what the attributes from before CSS set."""
    inks = {"font": {"color": "color"}, "body": {"text": "color"}}.get(element.tag, {})
    for attribute, name in (_ATTRIBUTES | inks).items():
        if value := element.get(attribute, "").strip().lower():
            yield name, f"#{value}" if _BARE_HEX.fullmatch(value) else value
    if element.tag == "font" and element.get("size"):
        yield "font-size", UNSURE


def _declarations(text: str) -> Iterator[tuple[str, str, bool]]:
    """Yield each property that bears on looks, its value, and whether it is marked important."""
    for declaration in text.lower().split(";"):
        name, _, rest = map(str.strip, declaration.partition(":"))
        value, mark, _ = map(str.strip, rest.partition("!"))
        if name == "background":  # If this shorthand holds more than a colour, it is read as an unknown colour.
            yield "background-color", value, bool(mark)
        elif name == "font" and value != "inherit":
            yield "font-size", size[0] if (size := _FONT_SIZE.search(value)) else UNSURE, bool(mark)
        elif name in _LOOKS:
            yield name, value, bool(mark)


def _is_hiding(declarations: str) -> bool:
    return bool(_HIDING.search("".join(declarations.lower().split())))
