"""Values that are compared by their spelling: models, parts, versions, addresses, flags, code and quotations."""

import re
import unicodedata
from collections.abc import Iterator

from grading.exactness.numbers import ORDINALS
from grading.exactness.values import Identifier

_CODE = re.compile(r"```[^\n`]{0,20}\n([^`]{1,10000})```|(?<!`)`([^`\n]{1,300})`(?!`)")
_QUOTATION = re.compile(r"""(?<![^\s(\[:])(?:["“]([^\s"“”][^"“”]{0,600})["”]|['‘]([^\s'‘’][^'‘’]{0,80})['’](?!\w))""")
_QUOTED_RUN = re.compile(r"(?:(?!\.\.\.)[^…\[\]])+(?![^\[\]]{0,40}\])")
"""The words between a quotation's gaps and insertions."""
_ADDRESS = re.compile(
    r"(?<![\w@./-])(?:(?P<url>https?://[^\s<>()\[\]\"'`]{1,300}[\w/])|(?P<email>[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4})"
    r"|(?P<flag>--[A-Za-z][\w-]{0,60}|(?<![^\s`(\[|])-[A-Za-z]{1,3}\b)"
    r"|(?P<path>(?<![^\s`(\"'])~?(?:/[\w.{}-]{0,60}[\w]){1,12})"
    r"|(?P<file>[\w.-]{1,60}\.(?:com|org|net|gov|io|json|ya?ml|toml|ini|conf|cfg|xml|txt|csv|log|py|js|sh|exe)\b"
    r"(?:\.[a-z]{2,8}\b){0,2})"
    r"|(?P<phone>(?<!\d )(?:\+\d{1,3}|0\d{2,4}|\(\d{3,5}\))(?:[ -]\d{2,6}){2,4}\b"
    r"|(?:1[-. ])?\d{3}[-.]\d{3}[-.]\d{4}\b(?![-.]\d)|1 \d{3} \d{3} \d{4}\b)"
    r"|(?P<statute>(?<![\d,])\d{3}\([a-zA-Z]\))"
    r"|(?P<symbol>[A-Za-z][A-Za-z0-9]{0,40}(?:_[A-Za-z0-9]{1,40}){1,8}))"
)
_QUARTER = re.compile(r"\b(first|second|third|fourth)[ -]quarter\b", re.IGNORECASE)
_TOKEN = re.compile(r"(?<![A-Za-z0-9])[A-Za-z0-9]+(?:(?:[-‑–.]|(?<=\d)[/:,\u00c0-\u024f\ufffd](?=\d))[A-Za-z0-9]+)*")
_ORDINARY_END = re.compile(r"(?:-[a-z]{4,})+$|(?<=\d)\.[A-Z][a-z]+$")
_VERSION_MARK = re.compile(r"^v(?=\d[\d.]*$)")
_SPELLED_WORD = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)*")
_LONGEST_TOKEN = 200


def normal(text: str) -> str:
    """Return the letters and digits of a text, with what stands between two digits kept: 1.10 is not 11.0."""
    return "".join(_SPELLED_WORD.findall(_folded(text).casefold()))


def is_spelled_in(identifier: Identifier, text: str) -> bool:
    """Whether a text has it whole, with any spacing and punctuation: "UN 1845" has UN1845, and "R5X" has no R5."""
    key = identifier.key
    if key.startswith("-"):  # A flag's case and dashes matter.
        return bool(re.search(rf"(?<![\w-]){re.escape(key)}(?![\w-])", text))
    if "@" in key:
        return any(address.key == key for address in find_addresses(text))
    pieces = _SPELLED_WORD.findall(_folded(identifier.text if identifier.is_literal else key))
    if not pieces:
        return identifier.text in text
    pattern = r"[\W_]*".join(re.escape(piece) + (r"(?!\d)" if piece[0].isdigit() else "") for piece in pieces)
    if _VERSION_MARK.match(identifier.text.lower()) and not identifier.is_literal:
        pattern = rf"v(?:ersion)?\W*{pattern}"
    longer = r"[a-z\d_]|\.\d"
    if "." in key and key[-1].isalpha():
        longer += r"|\.[a-z]"  # example.com is not example.com.au.
    plural = "(?-i:s)?" if key[-1].isdigit() else ""
    # Only Latin letters join on, since other scripts put no space around a name.
    return bool(re.search(rf"(?<![a-z\d_])(?<!\d\.){pattern}{plural}(?!{longer})", _folded(text), re.IGNORECASE))


def _folded(text: str) -> str:
    """Make a full stop of any mark between two digits."""
    return re.sub(r"(?<=\d)[^\sa-zA-Z\d](?=\d)", ".", unicodedata.normalize("NFKC", text))


def _identifier(text: str, start: int, key: str, *, is_literal: bool = False, essential: bool = True) -> Identifier:
    return Identifier(
        text=text, start=start, end=start + len(text), key=key, is_literal=is_literal, essential=essential
    )


def find_literals(text: str) -> Iterator[Identifier]:
    """Yield code and quotations. Other values may lie within them.

    A true command is often put together from the source's parts, so only its flags, names and figures are essential.
    """
    for found in _CODE.finditer(text):
        at = found.start(1 if found[1] else 2)
        for line in re.finditer(r"[^\s$>](?:[^\n]*\S)?", found[1] or found[2]):
            yield _identifier(line[0], at + line.start(), normal(line[0]), is_literal=True, essential=False)
    for found in _QUOTATION.finditer(_CODE.sub(lambda code: " " * len(code[0]), text)):
        for run in _QUOTED_RUN.finditer(found[1] or found[2]):
            # A short one is as often a turn of phrase, and one in capitals is a title.
            words = run[0].split()
            is_speech = sum(word[0].islower() for word in words) > max(2, len(words) // 2)
            if key := normal(run[0]):
                yield _identifier(run[0], found.start() + 1 + run.start(), key, is_literal=True, essential=is_speech)


def find_addresses(text: str) -> Iterator[Identifier]:
    for found in _ADDRESS.finditer(text):
        if found["flag"]:
            key = found[0]
        elif found["phone"]:
            key = re.sub(r"^1(?=\d{10}$)", "", re.sub(r"\D", "", found[0]))  # North America's 1 is often left out.
        elif found["statute"]:
            key = normal(found[0])
        else:
            key = re.sub(r"^https?://(?:www\.)?|/$", "", found[0]).casefold()
        yield _identifier(found[0], found.start(), key)


def find_quarters(text: str) -> Iterator[Identifier]:
    """Read "third quarter" as Q3. A source may give its months instead, so it is not essential."""
    for found in _QUARTER.finditer(text):
        yield _identifier(found[0], found.start(), f"q{ORDINALS.get(found[1].lower())}", essential=False)


def find_codes(text: str) -> Iterator[Identifier]:
    """Yield every token with a digit in it that was not read as something else."""
    for found in _TOKEN.finditer(text):
        token = _ORDINARY_END.sub("", found[0][:_LONGEST_TOKEN])
        if any(map(str.isdigit, token)):
            yield _identifier(token, found.start(), _VERSION_MARK.sub("", normal(token)))
