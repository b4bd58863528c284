"""The words in which claims put a layer's question. Pure."""

import re
from collections.abc import Iterable

from pydantic import Field

from truthlock.core.schema import Name, Spec


def plain(text: str) -> str:
    """Lower case, with no quotation marks, emphasis, hyphens or full stops in abbreviations."""
    text = re.sub(r"[\"“”*_`]|(?<=[^\W\d])\.", "", text.lower().replace("’", "'"))
    return " ".join(re.sub(r"(?<=\w)[-‐‑–]+(?=\w)", " ", text).split())


def any_of(phrases: Iterable[str], *, plural: bool = False) -> str:
    """Return a pattern for any of the phrases in a `plain` text. With none, it matches nothing."""
    spelt = {plain(phrase).removesuffix("s") if plural else plain(phrase) for phrase in phrases}
    options = "|".join(map(re.escape, sorted(spelt, key=lambda phrase: (-len(phrase), phrase)))) or "(?!)"
    return f"(?:{options})s?" if plural else f"(?:{options})"


class Wording(Spec):
    terms: tuple[Name, ...] = Field(min_length=1, description="What the layer maps, in the singular: flood zone.")
    wider_terms: tuple[Name, ...] = Field((), description="Terms for more than it maps. A denial is not verified.")
    modifiers: tuple[Name, ...] = Field((), description="Words that may stand before a term, and change nothing.")
    agencies: tuple[Name, ...] = Field((), description="Who keeps the layer, as in: according to FEMA.")
    codes: tuple[Name, ...] = Field((), description="Every value of the name field, if those are zone codes.")
    mentions: tuple[Name, ...] = Field((), description="Other words that make a claim this layer's to grade.")

    def is_mentioned(self, text: str) -> bool:
        topics = any_of((*self.terms, *self.wider_terms, *self.mentions), plural=True)
        return bool(re.search(rf"\b{topics}\b", plain(text)))
