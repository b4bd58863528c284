"""Tells English from other languages. The model reads those too, confidently and wrongly."""

import re
import unicodedata
from collections.abc import Callable

_WORD = re.compile(r"(?<![\w./@=-])[^\W\d_]+(?![\w/@=]|\.\w)")
_CODE = re.compile(r"`[^`\n]{1,200}`")

_MOST_OTHER_SCRIPT = 0.2
"""An English sentence may give a name in its own script."""

_ENGLISH = frozenset(
    """after all and any are at be been before between but by can does during each every from had has have he her his
    if into it its may more must never not of only or shall she should than that the their there these they this to
    under until were when which while who with within without would you your""".split()  # noqa: SIM905
)
_ALSO_ENGLISH = frozenset({"is", "was"})
"""Dutch has these too, so they count only for a text that shows no other language."""

# The commonest words of other languages in Latin script, less those that are also English.
_OTHER = frozenset(
    """aan af alle al als att au auch auf aus aux av avec bei ce cette che cada com como con da dalam dan dans darf das
    de deben debe degli dei del della delle dem den dengan der des deve di dla doit dos du een ein eine einem einen
    einer eller el els en er es est esta este ett ei för für gli har hat het hvor ikke il ile inte ist ja je jest kann
    la las le les los med mit moet muss na nach nao não ne nel nem nicht nie niet non não och oder og op ou på para pas
    por pour qua que qui se ser się sind son sono sont su sur și tidak til um uma un una und une untuk van ve vom von
    voor werden wird wordt yang za ze zijn zu zum zur är è é à bir için của và là không""".split()  # noqa: SIM905
)


def is_english(text: str, size: Callable[[str], int]) -> bool:
    """`size` counts the model's tokens in a word. It knows most English words whole, and others only in pieces."""
    text = _CODE.sub(" ", text)
    letters = [letter for letter in text if letter.isalpha()]
    if sum(map(_is_other_script, letters)) > max(2, _MOST_OTHER_SCRIPT * len(letters)):
        return False
    plain = _plain_words(text)
    english, other = (sum(word in known for word in plain) for known in (_ENGLISH, _OTHER))
    if english:
        return other <= 2 * english
    long = [word for word in plain if len(word) > 3 and word not in _OTHER]
    strange = [word for word in long if size(word) > 1]
    signs = other + sum(not word.isascii() for word in strange)
    if signs:
        return other < 3 and 2 * len(strange) < max(len(long), 1)
    return len(strange) < 3 or 4 * len(strange) < 3 * len(long)


def may_be_foreign(text: str, size: Callable[[str], int]) -> bool:
    """Whether a text shows no sign of English. "Rauchen verboten" is too short for `is_english` to tell."""
    plain = _plain_words(_CODE.sub(" ", text))
    long = [word for word in plain if len(word) > 3]
    return bool(long) and not _ALSO_ENGLISH.union(_ENGLISH).intersection(plain) and all(size(word) > 1 for word in long)


def _plain_words(text: str) -> list[str]:
    """Capitals mark names, which are of any language."""
    found = enumerate(_WORD.findall(text))
    return [word.lower() for at, word in found if word.islower() or (not at and word.istitle())]


def _is_other_script(letter: str) -> bool:
    return not letter.isascii() and not unicodedata.name(letter, "").startswith(("LATIN", "MICRO"))
