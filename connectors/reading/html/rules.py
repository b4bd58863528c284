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
            yield from [outer._replace(declarations=declarations)] if declarations and outer.selectors else []
            opened.append(_within(outer, prelude.strip()))
        elif token == "}":
            yield from [outer._replace(declarations=text)] if text.strip() and outer.selectors else []
            del opened[max(1, len(opened) - 1) :]
        else:
            text = token


def _within(outer: CssRule, prelude: str) -> CssRule:
    if prelude.startswith("@"):
        return outer._replace(is_conditional=outer.is_conditional or not _ON_EVERY_SCREEN.fullmatch(prelude))
    if not outer.selectors:
        return outer._replace(selectors=prelude)
    if len(outer.selectors) * len(prelude) > _LONGEST_NESTED:  # Each level multiplies them.
        return CssRule(prelude, "", is_conditional=True)
    inner = [each if "&" in each else f"& {each}" for each in prelude.split(",")]
    return outer._replace(
        selectors=",".join(each.replace("&", parent.strip()) for parent in outer.selectors.split(",") for each in inner)
    )
