"""A style sheet into its rules, with those that are nested written out in full."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ON_EVERY_SCREEN = re.compile(r"@media\s+(?:only\s+)?(?:screen|all)|@layer\b.*", re.IGNORECASE)
_LONGEST_NESTED = 2000


class CssRule(NamedTuple):
    selectors: str
    declarations: str
    is_conditional: bool
    """Whether it holds only for some screens."""


def rules_in(css: str) -> Iterator[CssRule]:
    head, *commented = css.replace("<!--", "").split("/*")
    css = head + "".join(part.partition("*/")[2] for part in commented)
    opened = [CssRule("", "", is_conditional=False)]
    text = ""
    for token in re.split("([{}])", css):
        outer = opened[-1]
        if token == "{":
            declarations, _, prelude = text.rpartition(";")
            if declarations and outer.selectors:
                yield outer._replace(declarations=declarations)
            opened.append(_within(outer, prelude.strip()))
        elif token == "}":
            if text.strip() and outer.selectors:
                yield outer._replace(declarations=text)
            if len(opened) > 1:
                opened.pop()
        else:
            text = token


def _within(outer: CssRule, prelude: str) -> CssRule:
    if prelude.startswith("@"):
        return outer._replace(is_conditional=outer.is_conditional or not _ON_EVERY_SCREEN.fullmatch(prelude))
    if not outer.selectors:
        return outer._replace(selectors=prelude)
    if len(outer.selectors) * len(prelude) > _LONGEST_NESTED:  # Each level multiplies them.
        return CssRule(prelude, "", is_conditional=True)
    children = [child if "&" in child else f"& {child}" for child in prelude.split(",")]
    parents = [parent.strip() for parent in outer.selectors.split(",")]
    selectors = [child.replace("&", parent) for parent in parents for child in children]
    return outer._replace(selectors=",".join(selectors))
